/* What a viewer changes while a run goes on: the spring, and a tank's settings. */
#include <stdlib.h>

#include "features/assembly/assembly.h"
#include "simulation/sim.h"
#include "support/scene_text.h"
#include "support/shared_device.h"

static ShoalError error;

static ShoalSim *start_crate(const char *schedule)
{
    ShoalScene *scene =
        scene_printf("{'ground': {}, 'timestep': 0.01, 'substeps': 4, 'sleep': true, 'bodies': "
                     "[{'shape': {'box': [1, 2, 1]}, 'position': [0, 0, 0.5]}]}");
    setenv("SHOAL_SCHEDULE", schedule, 1);
    ShoalSim *sim = shoal_sim_create(scene, shared_device(), &error);
    unsetenv("SHOAL_SCHEDULE");
    assert_succeeds(sim, error);
    shoal_scene_free(scene);
    return sim;
}

static ShoalBodyState step_crate(ShoalSim *sim, uint64_t steps)
{
    ShoalBodyState crate = {0};
    assert_succeeds(shoal_sim_step(sim, steps, &error) && shoal_sim_read(sim, &crate, &error),
                    error);
    return crate;
}

static void lift_by_corner(ShoalSim *sim)
{
    const Spring spring = {1, {0.5f, 1.0f, 0.5f}, {2.0f, 0.0f, 4.0f}};
    assert_succeeds(batch_set_spring(sim->batch, 0, spring, &error), error);
}

static void a_sleeper_lifted_by_a_corner_hangs_below_it_and_falls_when_let_go(UNUSED void **state)
{
    ShoalSim *sim = start_crate("resident");
    step_crate(sim, 200);
    assert_int_equal(shoal_sim_usage(sim).sleeping_bodies, 1);
    lift_by_corner(sim);
    const ShoalBodyState hanging = step_crate(sim, 3000);
    /* The spring's rate is 0.08 radians in each substep of 2.5 ms. Its damper adds to the sag,
     * since gravity acts after it in a step. */
    const double rate = 32.0, sag = 9.81 / (rate * rate);
    assert_near(hanging.position[0], 2.0, 0.02);
    assert_near(hanging.position[1], 0.0, 0.02);
    assert_between(4.0 - sqrt(1.5) - hanging.position[2], sag, 2.0 * sag);

    assert_succeeds(batch_set_spring(sim->batch, 0, (Spring){0}, &error), error);
    assert_near(step_crate(sim, 50).velocity[2] - hanging.velocity[2], -0.5 * 9.81, 0.1);
    shoal_sim_free(sim);
}

static void both_schedules_drag_with_the_same_bits(UNUSED void **state)
{
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        ShoalSim *sim = start_crate(i ? "grid" : "resident");
        step_crate(sim, 100);
        lift_by_corner(sim);
        assert_above(step_crate(sim, 40).position[2], 2.0);
        assert_succeeds(shoal_sim_state_hash(sim, &hashes[i], &error), error);
        shoal_sim_free(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static ShoalAssembly *start_tanks(const ShoalTank *tank)
{
    ShoalShape *shape = shoal_shape_load("wrench", &error);
    const ShoalAssemblyOptions options = {.runs = 4, .seed = 1, .duration = 1e4};
    ShoalAssembly *assembly = shoal_assembly_create(shape, tank, &options, shared_device(), &error);
    assert_succeeds(assembly, error);
    shoal_shape_free(shape);
    return assembly;
}

static uint64_t hash_after(ShoalAssembly *assembly, uint64_t steps)
{
    ShoalRun run = {0};
    assert_succeeds(shoal_assembly_step(assembly, steps, &error) &&
                        shoal_assembly_run(assembly, 3, &run, &error),
                    error);
    shoal_assembly_free(assembly);
    return run.state_hash;
}

static void retuned_tanks_match_those_that_started_so(UNUSED void **state)
{
    static const char *const changes[][2] = {{"friction", "0.2"},      {"restitution", "0.3"},
                                             {"viscosity", "30mPa.s"}, {"flow", "2m/s"},
                                             {"fluid_density", "990"}, {"near_field", "2e-5"},
                                             {"weight_offset", "2mm"}};
    ShoalTank *tank = shoal_tank_create(NULL, &error);
    ShoalAssembly *retuned = start_tanks(tank);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        assert_succeeds(shoal_tank_set(tank, changes[i][0], changes[i][1], &error), error);
    assert_true(assembly_can_retune(retuned, tank, STRATEGY_GREEDY));
    assert_succeeds(assembly_retune(retuned, tank, STRATEGY_GREEDY, &error), error);
    assert_above(retuned->batch->stepping.substeps, 2);
    assert_succeeds(shoal_tank_set(tank, "cube_size", "2cm", &error), error);
    assert_false(assembly_can_retune(retuned, tank, STRATEGY_GREEDY));
    assert_succeeds(shoal_tank_set(tank, "cube_size", "1cm", &error), error);
    assert_int_equal(hash_after(retuned, 500), hash_after(start_tanks(tank), 500));
    shoal_tank_free(tank);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleeper_lifted_by_a_corner_hangs_below_it_and_falls_when_let_go),
        cmocka_unit_test(both_schedules_drag_with_the_same_bits),
        cmocka_unit_test(retuned_tanks_match_those_that_started_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
