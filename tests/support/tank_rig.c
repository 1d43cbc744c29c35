#include "support/tank_rig.h"

#include <stdio.h>
#include <string.h>

#include "support/shared_device.h"

ShoalTank *tank_with(const char *settings)
{
    ShoalError error;
    ShoalTank *tank = shoal_tank_create(NULL, &error);
    assert_succeeds(tank != NULL, error);
    char words[512];
    snprintf(words, sizeof words, "%s", settings ? settings : "");
    for (const char *key = strtok(words, "="); key; key = strtok(NULL, "="))
        assert_succeeds(shoal_tank_set(tank, key, strtok(NULL, " "), &error), error);
    return tank;
}

double tank_setting(const ShoalTank *tank, const char *key)
{
    ShoalError error;
    double value;
    assert_succeeds(shoal_tank_get(tank, key, &value, &error), error);
    return value;
}

static void set_free_cubes(ShoalTank *tank, uint32_t count)
{
    const double volume =
        M_PI * pow(tank_setting(tank, "tank_radius"), 2) * tank_setting(tank, "tank_height");
    char share[32];
    snprintf(share, sizeof share, "%.9g", count * pow(tank_setting(tank, "cube_size"), 3) / volume);
    ShoalError error;
    assert_succeeds(shoal_tank_set(tank, "concentration", share, &error), error);
}

ShoalShape *tank_shape(const char *source)
{
    ShoalError error;
    ShoalShape *shape = strchr(source, '\n') ? shoal_shape_parse(source, "target", &error)
                                             : shoal_shape_load(source, &error);
    assert_succeeds(shape != NULL, error);
    return shape;
}

TankRig tank_start(TankPlan plan)
{
    ShoalError error;
    ShoalShape *first = plan.from ? tank_shape(plan.from) : NULL;
    TankRig rig = {
        .shape = plan.made ? plan.made : tank_shape(plan.shape ? plan.shape : "S\n"),
        .tank = tank_with(plan.settings),
        .runs = plan.runs ? plan.runs : 1,
    };
    if (plan.free_cubes)
        set_free_cubes(rig.tank, plan.free_cubes);
    const ShoalAssemblyOptions options = {.strategy = plan.strategy ? plan.strategy : "greedy",
                                          .runs = rig.runs,
                                          .seed = plan.seed,
                                          .duration = plan.duration};
    rig.assembly =
        shoal_assembly_create_from(first, rig.shape, rig.tank, &options, shared_device(), &error);
    shoal_shape_free(first);
    assert_succeeds(rig.assembly != NULL, error);
    return rig;
}

TankRig tank_finish(TankPlan plan)
{
    const TankRig rig = tank_start(plan);
    tank_step(&rig, UINT64_MAX);
    return rig;
}

void tank_free(TankRig *rig)
{
    shoal_assembly_free(rig->assembly);
    shoal_tank_free(rig->tank);
    shoal_shape_free(rig->shape);
}

void tank_step(const TankRig *rig, uint64_t steps)
{
    ShoalError error;
    assert_succeeds(shoal_assembly_step(rig->assembly, steps, &error), error);
}

void tank_run(const TankRig *rig, double seconds)
{
    tank_step(rig, (uint64_t)llround(seconds / tank_setting(rig->tank, "timestep")));
}

ShoalRun tank_result(const TankRig *rig, uint32_t run)
{
    ShoalError error;
    ShoalRun result;
    assert_succeeds(shoal_assembly_run(rig->assembly, run, &result, &error), error);
    return result;
}

ShoalAssemblySummary tank_summary(const TankRig *rig)
{
    ShoalError error;
    ShoalAssemblySummary summary;
    assert_succeeds(shoal_assembly_summary(rig->assembly, &summary, &error), error);
    return summary;
}

uint32_t tank_cubes(const TankRig *rig, uint32_t run, Solid cubes[MOST_CUBES])
{
    ShoalError error;
    ShoalBodyState states[MOST_CUBES];
    assert_true(shoal_assembly_info(rig->assembly).free_cubes <= MOST_CUBES);
    assert_succeeds(shoal_assembly_read_cubes(rig->assembly, run, states, &error), error);
    const Solid blank = solid_cube(tank_setting(rig->tank, "cube_size"), vec(0, 0, 0));
    const uint32_t count = tank_result(rig, run).free_cubes;
    for (uint32_t i = 0; i < count; i++) {
        cubes[i] = blank;
        solid_take_state(&cubes[i], &states[i]);
    }
    return count;
}

uint32_t tank_locks(const TankRig *rig, uint32_t run, ShoalLock locks[MOST_CUBES])
{
    ShoalError error;
    assert_true(tank_result(rig, run).placed <= MOST_CUBES);
    assert_succeeds(shoal_assembly_read_locks(rig->assembly, run, locks, &error), error);
    return tank_result(rig, run).placed;
}

Solid tank_only_cube(const TankRig *rig, uint32_t run)
{
    static Solid cubes[MOST_CUBES];
    assert_int_equal(tank_cubes(rig, run, cubes), 1);
    return cubes[0];
}

/* The shape's box stands on the middle of the floor. */
Solid tank_placed_cube(const TankRig *rig, const ShoalLock *lock)
{
    const ShoalShapeInfo shape = shoal_shape_info(rig->shape);
    const double edge = tank_setting(rig->tank, "cube_size");
    const Vec corner = {lock->cell[0] - 0.5 * shape.size[0], lock->cell[1] - 0.5 * shape.size[1],
                        lock->cell[2]};
    return solid_cube(edge, times(plus(corner, vec(0.5, 0.5, 0.5)), edge));
}

double tank_clearance(Vec point, double radius, double height)
{
    return fmin(radius - hypot(point.x, point.y), fmin(point.z, height - point.z));
}
