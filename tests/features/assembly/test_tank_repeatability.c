/* A run depends on its seed and settings, and on nothing else. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/tank_rig.h"

/* Crowded enough that cubes collide, lock and are replaced within a short run. */
static TankPlan crowded(uint64_t seed, uint32_t runs)
{
    return (TankPlan){.shape = "wrench",
                      .settings = "concentration=4%",
                      .runs = runs,
                      .seed = seed,
                      .duration = 100};
}

static uint64_t hash_in_batch(TankPlan plan, uint64_t seed)
{
    TankRig rig = tank_finish(plan);
    const ShoalRun result = tank_result(&rig, (uint32_t)(seed - plan.seed));
    assert_int_equal(result.seed, seed);
    tank_free(&rig);
    return result.state_hash;
}

static void run_is_the_same_alone_and_in_any_batch(UNUSED void **state)
{
    TankRig all = tank_finish(crowded(1, 15));
    assert_above(tank_summary(&all).completion.mean, 0.02);
    const uint32_t batches[][2] = {{1, 1}, {7, 1}, {15, 1}, {6, 2}, {3, 5}};
    for (size_t i = 0; i < COUNT_OF(batches); i++) {
        TankRig part = tank_finish(crowded(batches[i][0], batches[i][1]));
        for (uint32_t run = 0; run < part.runs; run++)
            assert_int_equal(tank_result(&part, run).state_hash,
                             tank_result(&all, batches[i][0] - 1 + run).state_hash);
        tank_free(&part);
    }
    tank_free(&all);
}

/* More runs than the device takes at once, which end at different times. */
static void run_is_the_same_while_its_neighbours_finish(UNUSED void **state)
{
    TankPlan plan = {.shape = "S#\n", .strategy = "raster", .runs = 200, .duration = 100};
    TankRig all = tank_finish(plan);
    assert_between(tank_summary(&all).completion.mean, 0.1, 0.9);
    plan.runs = 1;
    for (plan.seed = 4; plan.seed < all.runs; plan.seed += 39)
        assert_int_equal(hash_in_batch(plan, plan.seed),
                         tank_result(&all, (uint32_t)plan.seed).state_hash);
    tank_free(&all);
}

static void run_is_the_same_however_steps_are_split(UNUSED void **state)
{
    const uint64_t whole = hash_in_batch(crowded(3, 1), 3);
    const uint64_t strides[] = {1, 7, 1999};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        TankRig rig = tank_start(crowded(3, 1));
        while (tank_result(&rig, 0).end == SHOAL_RUN_UNFINISHED)
            tank_step(&rig, strides[i]);
        assert_int_equal(tank_result(&rig, 0).state_hash, whole);
        tank_free(&rig);
    }
}

static void run_is_the_same_on_one_thread_or_two(UNUSED void **state)
{
    TankRig rig = tank_finish(crowded(1, 3));
    const char *thread_counts[] = {"1", "2"};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        setenv("POCL_MAX_PTHREAD_COUNT", thread_counts[i], 1);
        Outcome outcome = program_succeed(
            "assemble wrench --set concentration=4% --runs 3 --seed 1 --duration 100 --json");
        for (uint32_t run = 0; run < rig.runs; run++) {
            char hash[17];
            snprintf(hash, sizeof hash, "%016" PRIx64, tank_result(&rig, run).state_hash);
            const cJSON *printed = cJSON_GetArrayItem(member_of(outcome.json, "runs"), (int)run);
            assert_string_equal(string_of(printed, "state_hash"), hash);
        }
        outcome_free(&outcome);
    }
    tank_free(&rig);
}

static void other_seeds_give_other_runs(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){.runs = 50, .duration = 1});
    for (uint32_t run = 0; run < rig.runs; run++)
        for (uint32_t other = 0; other < run; other++)
            assert_int_not_equal(tank_result(&rig, run).state_hash,
                                 tank_result(&rig, other).state_hash);
    const uint64_t high_bit = UINT64_C(1) << 32;
    assert_int_not_equal(hash_in_batch((TankPlan){.seed = high_bit, .duration = 1}, high_bit),
                         tank_result(&rig, 0).state_hash);
    tank_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_is_the_same_alone_and_in_any_batch),
        cmocka_unit_test(run_is_the_same_while_its_neighbours_finish),
        cmocka_unit_test(run_is_the_same_however_steps_are_split),
        cmocka_unit_test(run_is_the_same_on_one_thread_or_two),
        cmocka_unit_test(other_seeds_give_other_runs),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
