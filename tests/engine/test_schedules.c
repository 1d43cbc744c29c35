/* The two schedules run the same phases, so they must give the same bits. */
#include <stdlib.h>

#include "base/count_of.h"
#include "support/crowd.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

static void scenes_are_the_same_on_both(UNUSED void **state)
{
    for (size_t scene = 0; scene < BUSY_SCENES; scene++) {
        Crowd resident = crowd_start(busy_scene(scene), "resident");
        Crowd grid = crowd_start(busy_scene(scene), "grid");
        for (uint64_t steps = 1; steps <= 128; steps *= 2) {
            crowd_step(&resident, steps);
            crowd_step(&grid, steps);
            assert_int_equal(crowd_hash(&grid), crowd_hash(&resident));
            assert_int_equal(shoal_sim_usage(grid.sim).contacts,
                             shoal_sim_usage(resident.sim).contacts);
        }
        crowd_free(&resident);
        crowd_free(&grid);
    }
}

static void tanks_are_the_same_on_both(UNUSED void **state)
{
    const TankPlan plan = {.shape = "wrench",
                           .settings =
                               "concentration=8% lock_distance=4mm lock_angle=45deg flow=50",
                           .runs = 2,
                           .duration = 20};
    force_schedule("resident");
    TankRig resident = tank_finish(plan);
    force_schedule("grid");
    TankRig grid = tank_finish(plan);
    force_schedule(NULL);
    assert_string_equal(shoal_assembly_usage(grid.assembly).schedule, "grid");
    for (uint32_t run = 0; run < plan.runs; run++) {
        assert_above(tank_result(&grid, run).placed, 2);
        assert_int_equal(tank_result(&grid, run).state_hash,
                         tank_result(&resident, run).state_hash);
    }
    tank_free(&resident);
    tank_free(&grid);
}

/* Its forces, fluid, joints, bonds and assembly all name bodies. */
static void every_feature_follows_its_bodies_through_sorts(UNUSED void **state)
{
    const char *line = "run " SOURCE_DIR "/tests/gpu/features.json --steps 60 --json";
    force_schedule("resident");
    Outcome still = program_succeed(line);
    force_schedule("grid");
    setenv("SHOAL_SORT_INTERVAL", "1", 1);
    Outcome sorted = program_succeed(line);
    unsetenv("SHOAL_SORT_INTERVAL");
    force_schedule(NULL);
    assert_string_equal(string_of(sorted.json, "schedule"), "grid");
    assert_string_equal(string_of(sorted.json, "state_hash"), string_of(still.json, "state_hash"));
    outcome_free(&still);
    outcome_free(&sorted);
}

static void assert_same_on_any_number_of_threads(const char *line)
{
    const char *thread_counts[] = {"1", "2", "2", "3"};
    Outcome outcomes[COUNT_OF(thread_counts)];
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        setenv("POCL_MAX_PTHREAD_COUNT", thread_counts[i], 1);
        outcomes[i] = program_succeed(line);
        assert_string_equal(string_of(outcomes[i].json, "state_hash"),
                            string_of(outcomes[0].json, "state_hash"));
    }
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++)
        outcome_free(outcomes + i);
}

static void large_world_is_the_same_on_any_number_of_threads(UNUSED void **state)
{
    scratch_write(
        "pile.json",
        "{\"ground\": {}, \"generators\": [{\"grid\": {\"count\": [30, 30, 5], \"spacing\": "
        "[1.3, 1.3, 1.3]}, \"random_orientation\": true, \"body\": {\"shape\": {\"box\": "
        "[1, 1, 1]}, \"position\": [0, 0, 1]}}]}");
    assert_same_on_any_number_of_threads("run pile.json --steps 80 --json");
}

static void robots_are_the_same_on_any_number_of_threads(UNUSED void **state)
{
    force_schedule("grid");
    assert_same_on_any_number_of_threads("run " SOURCE_DIR
                                         "/examples/rolling-track.json --steps 40 --json");
    force_schedule(NULL);
}

static void particles_are_the_same_on_any_number_of_threads(UNUSED void **state)
{
    scratch_write(
        "pond.json",
        "{\"ground\": {}, \"bodies\": [{\"shape\": {\"box\": [0.1, 0.1, 0.1]}, \"density\": 500, "
        "\"position\": [0, 0, 0.3], \"velocity\": [0, 0, -1]}], \"particles\": ["
        "{\"type\": \"sand\", \"shape\": {\"box\": [0.5, 0.5, 0.06]}, \"position\": [0, 0, 0.03]}, "
        "{\"type\": \"water\", \"shape\": {\"box\": [0.5, 0.5, 0.14]}, \"position\": [0, 0, 0.13]},"
        "{\"type\": \"cloth\", \"length\": 0.4, \"width\": 0.4, \"position\": [0, 0, 0.23]}]}");
    assert_same_on_any_number_of_threads("run pond.json --steps 6 --json");
}

static void unknown_schedule_is_refused(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene = busy_scene(2);
    force_schedule("gird");
    assert_null(shoal_sim_create(scene, shared_device(), &error));
    force_schedule(NULL);
    assert_int_equal(error.status, SHOAL_BAD_INPUT);
    assert_contains(error.message, "grid");
    shoal_scene_free(scene);
}

static void run_that_cannot_fit_is_refused_with_its_size(UNUSED void **state)
{
    Outcome outcome = program_launch(
        (Launch){.line = "assemble wrench --runs 1000 --set tank_radius=4m --set tank_height=20m"});
    assert_int_equal(outcome.exit_code, 1);
    assert_contains(outcome.err, "GiB of device memory");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_are_the_same_on_both),
        cmocka_unit_test(tanks_are_the_same_on_both),
        cmocka_unit_test(every_feature_follows_its_bodies_through_sorts),
        cmocka_unit_test(large_world_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(robots_are_the_same_on_any_number_of_threads),
        cmocka_unit_test(particles_are_the_same_on_any_number_of_threads),
        cmocka_unit_test(unknown_schedule_is_refused),
        cmocka_unit_test(run_that_cannot_fit_is_refused_with_its_size),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
