/* A module's calls, for the same part in each of many worlds. */
#include <stdlib.h>

#include "base/error.h"
#include "control/modules/push.h"
#include "engine/readout.h"
#include "simulation/part_names.h"

typedef struct Found {
    ShoalModule *module;
    size_t part;
} Found;

static bool find(ShoalSim *sim, ShoalPartName name, ShoalPart kind, uint32_t world, Found *found,
                 ShoalError *error)
{
    size_t number;
    return (design_find_module(sim->worlds[world].design, name, &number, error) &&
            (found->module = shoal_sim_module(sim, world, number, error)) &&
            shoal_module_find(found->module, kind, name.part ? name.part : "", &found->part,
                              error)) ||
           sim_blame_scene(sim, world, error);
}

/* For the caller to free. */
static Found *find_each(ShoalSim *sim, ShoalPartName name, ShoalPart kind, const uint32_t *worlds,
                        size_t count, ShoalError *error)
{
    Found *found =
        sim_check_worlds(sim, worlds, count, error) ? allocate(count, sizeof *found, error) : NULL;
    bool ok = found;
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t world = chosen_world(worlds, i);
        if (i == 0 ||
            sim->worlds[world].design != sim->worlds[chosen_world(worlds, i - 1)].design) {
            ok = find(sim, name, kind, world, &found[i], error);
            continue;
        }
        found[i].part = found[i - 1].part;
        ok = (found[i].module =
                  shoal_sim_module(sim, world, module_number(found[i - 1].module), error));
    }
    if (!ok)
        free(found);
    return ok ? found : NULL;
}

static bool blame(const ShoalSim *sim, const uint32_t *worlds, size_t index, ShoalError *error)
{
    if (sim->world_count > 1)
        error_prefix(error, "world %u", chosen_world(worlds, index));
    return false;
}

bool shoal_sim_drive(ShoalSim *sim, ShoalPartName joint, const uint32_t *worlds, size_t count,
                     const ShoalDrive *drives, ShoalError *error)
{
    Found *found = find_each(sim, joint, SHOAL_JOINT, worlds, count, error);
    bool ok = found;
    for (size_t i = 0; ok && i < count; i++)
        ok = module_check_drive(found[i].module, found[i].part, drives[i], error) ||
             blame(sim, worlds, i, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = shoal_module_drive(found[i].module, found[i].part, drives[i], error);
    free(found);
    return ok;
}

bool shoal_sim_set_docking(ShoalSim *sim, ShoalPartName connector, const uint32_t *worlds,
                           size_t count, const ShoalDocking *modes, ShoalError *error)
{
    Found *found = find_each(sim, connector, SHOAL_CONNECTOR, worlds, count, error);
    bool ok = found;
    for (size_t i = 0; ok && i < count; i++)
        ok = module_check_docking(modes[i], error) || blame(sim, worlds, i, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = shoal_module_set_docking(found[i].module, found[i].part, modes[i], error);
    free(found);
    return ok;
}

bool shoal_sim_read_joints(ShoalSim *sim, ShoalPartName joint, const uint32_t *worlds, size_t count,
                           ShoalJointState *states, ShoalError *error)
{
    Found *found = find_each(sim, joint, SHOAL_JOINT, worlds, count, error);
    bool ok = found;
    for (size_t i = 0; ok && i < count; i++)
        ok = shoal_module_joint(found[i].module, found[i].part, &states[i], error);
    free(found);
    return ok;
}

bool shoal_sim_read_connectors(ShoalSim *sim, ShoalPartName connector, const uint32_t *worlds,
                               size_t count, ShoalConnectorState *states, ShoalError *error)
{
    Found *found = find_each(sim, connector, SHOAL_CONNECTOR, worlds, count, error);
    bool ok = found;
    for (size_t i = 0; ok && i < count; i++)
        ok = shoal_module_connector(found[i].module, found[i].part, &states[i], error);
    free(found);
    return ok;
}

bool shoal_sim_sense(ShoalSim *sim, ShoalPartName sensor, const uint32_t *worlds, size_t count,
                     double *values, size_t *used, ShoalError *error)
{
    Found *found = find_each(sim, sensor, SHOAL_SENSOR, worlds, count, error);
    bool ok = found;
    *used = 0;
    for (size_t i = 0; ok && i < count; i++, values += SHOAL_SENSOR_VALUES) {
        size_t own = shoal_module_sense(found[i].module, found[i].part, values, error);
        ok = own > 0;
        *used = own > *used ? own : *used;
        while (own < SHOAL_SENSOR_VALUES)
            values[own++] = 0;
    }
    free(found);
    return ok;
}

static bool check_pushes(const Design *design, const ShoalPush *pushes, ShoalError *error)
{
    bool ok = design_check_scene(design, error);
    for (size_t body = 0; ok && body < design->scene.body_count; body++)
        ok = push_check(&design->scene.bodies[body], pushes[body].force, error) &&
             push_check(&design->scene.bodies[body], pushes[body].torque, error);
    return ok;
}

bool shoal_sim_push(ShoalSim *sim, const uint32_t *worlds, size_t count, const ShoalPush *pushes,
                    ShoalError *error)
{
    bool ok = sim_check_whole(sim, error) && sim_check_worlds(sim, worlds, count, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = check_pushes(sim->worlds[chosen_world(worlds, i)].design,
                          pushes + i * sim->most_bodies, error) ||
             blame(sim, worlds, i, error);
    for (size_t i = 0; ok && i < count; i++, pushes += sim->most_bodies) {
        const SimWorld *world = &sim->worlds[chosen_world(worlds, i)];
        for (size_t body = 0; ok && body < world->design->scene.body_count; body++)
            ok = push_body(world->design->batch, world_place(world), body, pushes[body].force,
                           pushes[body].torque, error);
    }
    return ok;
}

bool shoal_sim_read_pushes(ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalPush *pushes,
                           ShoalError *error)
{
    if (!sim_check_worlds(sim, worlds, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const SimWorld *world = &sim->worlds[chosen_world(worlds, i)];
        Storage *storage = &world->design->batch->storage;
        const size_t held = storage->lengths[FIELD_pushes] ? world->design->batch->body_count : 0;
        const Push *all = storage_fetch(storage, FIELD_pushes, error);
        if (!all)
            return false;
        for (size_t body = 0; body < sim->most_bodies; body++, pushes++) {
            const Push own =
                body < held ? all[(size_t)world_place(world) * storage->layout.body_slots + body]
                            : (Push){.force = {0}};
            vector_store(unpacked_vector(own.force), pushes->force);
            vector_store(unpacked_vector(own.torque), pushes->torque);
        }
    }
    return true;
}
