#include "support/workshop.h"

#include <stdlib.h>
#include <string.h>

static void keep_line(const char *line, void *log)
{
    text_printf(log, "%s\n", line);
}

Workshop *workshop_open(ShoalScene *scene, uint32_t worlds)
{
    Workshop *shop = calloc(1, sizeof *shop);
    ShoalError error;
    assert_non_null(shop);
    text_append(&shop->log, "", 0);
    shop->timestep = shoal_scene_info(scene).timestep;
    shop->sim = shoal_sim_create_with(
        scene, shared_device(), (ShoalSimOptions){worlds, keep_line, .log_context = &shop->log},
        &error);
    shoal_scene_free(scene);
    assert_succeeds(shop->sim, error);
    return shop;
}

void workshop_close(Workshop *shop)
{
    shoal_sim_free(shop->sim);
    text_free(&shop->log);
    free(shop);
}

void workshop_step(Workshop *shop, uint64_t steps)
{
    ShoalError error;
    assert_succeeds(shoal_sim_step(shop->sim, steps, &error), error);
}

void workshop_run(Workshop *shop, double seconds)
{
    workshop_step(shop, (uint64_t)round(seconds / shop->timestep));
}

uint64_t workshop_hash(const Workshop *shop)
{
    uint64_t hash = 0;
    ShoalError error;
    assert_succeeds(shoal_sim_state_hash(shop->sim, &hash, &error), error);
    return hash;
}

ShoalModule *workshop_module(Workshop *shop, size_t number)
{
    ShoalError error;
    ShoalModule *module = shoal_sim_module(shop->sim, shop->world, number, &error);
    assert_succeeds(module, error);
    return module;
}

size_t workshop_part(Workshop *shop, size_t module, ShoalPart part, const char *name)
{
    size_t index = 0;
    ShoalError error;
    assert_succeeds(shoal_module_find(workshop_module(shop, module), part, name, &index, &error),
                    error);
    return index;
}

ShoalBodyState workshop_body(Workshop *shop, const char *name)
{
    ShoalBodyState state;
    ShoalError error;
    assert_succeeds(shoal_module_body(workshop_module(shop, 0),
                                      workshop_part(shop, 0, SHOAL_BODY, name), &state, &error),
                    error);
    return state;
}

ShoalJointState workshop_joint(Workshop *shop, size_t module, const char *name)
{
    ShoalJointState state;
    ShoalError error;
    assert_succeeds(shoal_module_joint(workshop_module(shop, module),
                                       workshop_part(shop, module, SHOAL_JOINT, name), &state,
                                       &error),
                    error);
    return state;
}

ShoalConnectorState workshop_connector(Workshop *shop, size_t module, const char *name)
{
    ShoalConnectorState state;
    ShoalError error;
    assert_succeeds(shoal_module_connector(workshop_module(shop, module),
                                           workshop_part(shop, module, SHOAL_CONNECTOR, name),
                                           &state, &error),
                    error);
    return state;
}

double workshop_sense(Workshop *shop, size_t module, const char *name, size_t index)
{
    double values[SHOAL_SENSOR_VALUES] = {0};
    ShoalError error;
    const size_t count =
        shoal_module_sense(workshop_module(shop, module),
                           workshop_part(shop, module, SHOAL_SENSOR, name), values, &error);
    assert_succeeds(count > 0, error);
    assert_true(index < count);
    return values[index];
}

double workshop_measure(const Workshop *shop, const char *name)
{
    ShoalMeasures measures;
    ShoalError error;
    assert_succeeds(shoal_sim_measures(shop->sim, shop->world, &measures, &error), error);
    for (size_t i = 0; i < measures.count; i++)
        if (strcmp(measures.list[i].name, name) == 0)
            return measures.list[i].value;
    fail_msg("nothing measures \"%s\"", name);
    return NAN;
}

void workshop_drive(Workshop *shop, size_t module, const char *joint, ShoalMotorMode mode,
                    double value)
{
    ShoalError error;
    assert_succeeds(shoal_module_drive(workshop_module(shop, module),
                                       workshop_part(shop, module, SHOAL_JOINT, joint),
                                       (ShoalDrive){.mode = mode, .value = value}, &error),
                    error);
}
