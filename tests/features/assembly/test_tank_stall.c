/* When a run with no duration ends, and which runs count as cut off. */
#include "support/shared_device.h"
#include "support/tank_rig.h"

static ShoalGrowth growth_of_run(const TankRig *rig, uint32_t run)
{
    ShoalError error;
    ShoalGrowth growth;
    assert_succeeds(shoal_assembly_growth(rig->assembly, run, &growth, &error), error);
    return growth;
}

/* This run waits over 3,000 s for its thirtieth cube. */
static void slow_raster_is_left_to_finish(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){
        .shape = "wrench", .strategy = "raster", .settings = "concentration=0.25%", .seed = 6});
    assert_int_equal(tank_result(&rig, 0).end, SHOAL_RUN_COMPLETE);
    assert_false(growth_of_run(&rig, 0).is_cut_off);
    tank_free(&rig);
}

/* One cube in the whole tank takes 1,200 s on average to find a sink, and one in twelve 3,000 s. */
static void first_wait_of_a_dilute_tank_is_not_a_stall(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){.shape = "S#\n", .free_cubes = 1, .runs = 64});
    double longest = 0;
    for (uint32_t run = 0; run < rig.runs; run++) {
        ShoalLock locks[MOST_CUBES];
        assert_int_equal(tank_locks(&rig, run, locks), 2);
        longest = fmax(longest, locks[0].seconds);
    }
    assert_above(longest, 3000);
    tank_free(&rig);
}

/* The flow is reversed from the second 100 until the second 10,000, and so on. */
static void reverse_flow_is_not_a_stall(UNUSED void **state)
{
    TankPlan plan = {.shape = "S###\n",
                     .strategy = "raster",
                     .settings = "reverse_period=10000s reverse_fraction=99%",
                     .free_cubes = 20,
                     .runs = 2};
    TankRig rig = tank_finish(plan);
    assert_near(tank_summary(&rig).completion.mean, 1, 0);
    assert_above(tank_summary(&rig).simulated_seconds.mean, 10000);
    tank_free(&rig);
    plan.duration = 9999;
    rig = tank_finish(plan);
    assert_true(growth_of_run(&rig, 0).is_cut_off);
    tank_free(&rig);
}

static void stalled_runs_would_have_grown_no_further(UNUSED void **state)
{
    TankPlan plan = {.shape = "#####\n##S##\n#####\n\n#####\n#####\n#####\n",
                     .settings = "tank_radius=4cm tank_height=4cm",
                     .free_cubes = 4,
                     .runs = 3};
    TankRig stalled = tank_finish(plan);
    plan.duration = 2 * tank_summary(&stalled).simulated_seconds.mean;
    TankRig longer = tank_finish(plan);
    for (uint32_t run = 0; run < plan.runs; run++) {
        ShoalLock locks[MOST_CUBES];
        const uint32_t placed = tank_locks(&stalled, run, locks);
        assert_false(growth_of_run(&stalled, run).is_cut_off);
        assert_near(growth_of_run(&stalled, run).last_lock_seconds, locks[placed - 1].seconds, 0);
    }
    assert_below(tank_summary(&stalled).completion.mean, 0.95);
    assert_near(tank_summary(&stalled).completion.mean, tank_summary(&longer).completion.mean,
                0.01);
    tank_free(&stalled);
    tank_free(&longer);
}

static void assert_cut_off(TankPlan plan, bool expected)
{
    plan.shape = "wrench";
    plan.runs = 4;
    TankRig rig = tank_finish(plan);
    for (uint32_t run = 0; run < rig.runs; run++)
        assert_int_equal(growth_of_run(&rig, run).is_cut_off, expected);
    tank_free(&rig);
}

static void runs_that_a_limit_ends_early_are_cut_off(UNUSED void **state)
{
    assert_cut_off((TankPlan){.duration = 500}, true);
    assert_cut_off((TankPlan){.settings = "stall_time=100"}, true);
    assert_cut_off((TankPlan){.settings = "replenish=off", .free_cubes = 1}, false);
}

#define NEVER_LOCKS "near_field=0 lock_distance=1e-8 "

/* In the same water, lengths over 20 make times over 400. */
static void patience_scales_with_the_tank(UNUSED void **state)
{
    TankRig large =
        tank_finish((TankPlan){.settings = NEVER_LOCKS "tank_radius=3cm tank_height=4cm"});
    TankRig small = tank_finish((TankPlan){
        .settings = NEVER_LOCKS "cube_size=0.5mm tank_radius=1.5mm tank_height=2mm "
                                "sink_radius=0.05mm timestep=50us flow=140m/s agitation=2e-5mJ"});
    assert_int_equal(tank_result(&large, 0).end, SHOAL_RUN_STALLED);
    assert_relative(400 * tank_result(&small, 0).simulated_seconds,
                    tank_result(&large, 0).simulated_seconds, 0.05);
    tank_free(&large);
    tank_free(&small);
}

static void run_outlasts_its_controller_s_timer(UNUSED void **state)
{
    TankRig rig = tank_finish(
        (TankPlan){.strategy = "cycling",
                   .settings = NEVER_LOCKS "tank_radius=3cm tank_height=4cm cycle_period=10h"});
    assert_above(tank_result(&rig, 0).simulated_seconds, 2 * 36000);
    tank_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_raster_is_left_to_finish),
        cmocka_unit_test(first_wait_of_a_dilute_tank_is_not_a_stall),
        cmocka_unit_test(reverse_flow_is_not_a_stall),
        cmocka_unit_test(run_outlasts_its_controller_s_timer),
        cmocka_unit_test(stalled_runs_would_have_grown_no_further),
        cmocka_unit_test(runs_that_a_limit_ends_early_are_cut_off),
        cmocka_unit_test(patience_scales_with_the_tank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
