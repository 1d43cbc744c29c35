/* The planned strategy in the tank: scaffolds, faults, damage and repair. */
#include "support/inspector.h"
#include "support/random_shape.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

#define QUICK                                                                                      \
    "concentration=4% tank_radius=5cm tank_height=7cm flow=30 lock_distance=3mm lock_angle=30deg "

static const char block[] = "###\n#S#\n###\n\n###\n###\n###\n\n###\n###\n###\n";

static ShoalRepairs repairs_of(const TankRig *rig, uint32_t run)
{
    ShoalError error;
    ShoalRepairs repairs;
    assert_succeeds(shoal_assembly_repairs(rig->assembly, run, &repairs, &error), error);
    return repairs;
}

/* Every run is complete, and its cubes locked in an order that has a way in for each. */
static ShoalRepairs check_perfect(TankRig rig, bool is_from_nothing)
{
    static Site site;
    ShoalRepairs sum = {0};
    for (uint32_t run = 0; run < rig.runs; run++) {
        ShoalLock locks[MOST_CUBES];
        const uint32_t count = tank_locks(&rig, run, locks);
        assert_int_equal(tank_result(&rig, run).end, SHOAL_RUN_COMPLETE);
        assert_int_equal(count, rig.shape->cubes);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(!is_from_nothing ||
                        site_has_way_out(&site, locks[i].cell, rig.shape->size));
            site_set(&site, locks[i].cell, true);
        }
        for (uint32_t i = 0; i < count; i++)
            site_set(&site, locks[i].cell, false);
        const ShoalRepairs repairs = repairs_of(&rig, run);
        assert_int_equal(repairs.faults_left, 0);
        sum = (ShoalRepairs){sum.faults + repairs.faults, 0, sum.released + repairs.released,
                             sum.clearings + repairs.clearings};
    }
    tank_free(&rig);
    return sum;
}

static TankRig planned(TankPlan plan)
{
    plan.strategy = "planned";
    plan.runs = 4;
    return tank_finish(plan);
}

static void random_shapes_are_completed(UNUSED void **state)
{
    Dice dice = {4};
    uint32_t clearings = 0;
    for (int i = 0; i < 3; i++)
        clearings +=
            check_perfect(
                planned((TankPlan){.made = random_tangle(&dice, 4, 28), .settings = QUICK}), true)
                .clearings;
    assert_above(clearings, 1);
}

static void hanging_foot_gets_a_seed_or_a_scaffold_that_is_released(UNUSED void **state)
{
    const char *hook = "S.#\n\n#.#\n\n###\n";
    assert_int_equal(
        check_perfect(planned((TankPlan){.shape = hook, .settings = QUICK}), true).released, 0);
    assert_int_equal(
        check_perfect(planned((TankPlan){.shape = hook, .settings = QUICK "extra_seeds=off"}), true)
            .released,
        4 * 3);
}

static void each_faulty_cube_is_released_and_no_other(UNUSED void **state)
{
    const ShoalRepairs sum = check_perfect(
        planned(
            (TankPlan){.shape = block, .settings = QUICK "misplace_rate=15% dead_module_rate=10%"}),
        true);
    assert_above(sum.faults, 10);
    assert_int_equal(sum.released, sum.faults);
}

static void other_strategies_keep_their_faults_at_the_stated_rates(UNUSED void **state)
{
    for (int is_dead = 0; is_dead < 2; is_dead++) {
        TankRig rig = tank_finish((TankPlan){.shape = "S#\n",
                                             .runs = 200,
                                             .duration = 100,
                                             .settings = is_dead ? QUICK "dead_module_rate=25%"
                                                                 : QUICK "misplace_rate=25%"});
        double locks = 0, faults = 0;
        for (uint32_t run = 0; run < rig.runs; run++) {
            const ShoalRun result = tank_result(&rig, run);
            const ShoalRepairs repairs = repairs_of(&rig, run);
            assert_int_equal(repairs.faults_left, repairs.faults);
            assert_int_equal(result.end == SHOAL_RUN_COMPLETE,
                             result.placed == 2 && !repairs.faults);
            locks += result.placed + (is_dead ? repairs.faults : 0);
            faults += repairs.faults;
        }
        /* A run can end before a leak has drawn its cube. */
        assert_between(faults / locks, is_dead ? 0.2 : 0.04, 0.3);
        tank_free(&rig);
    }
}

static void damage_is_mended_without_releasing_everything(UNUSED void **state)
{
    TankRig rig = planned((TankPlan){.shape = block, .from = block, .settings = QUICK "damage=7%"});
    for (uint32_t run = 0; run < rig.runs; run++) {
        ShoalReconfiguration change;
        assert_true(shoal_assembly_reconfiguration(rig.assembly, run, &change, NULL));
        assert_below(change.kept, 27 - 2);
        assert_above(change.kept + change.released, 27 - 2);
    }
    assert_below(check_perfect(rig, false).released, 4 * 20);
}

static void reconfiguration_releases_kept_cubes_that_are_in_the_way(UNUSED void **state)
{
    const char *gapped = "#S#\n\n#.#\n\n###\n", *solid = "#S#\n\n###\n\n###\n";
    assert_between(
        check_perfect(planned((TankPlan){.shape = solid, .from = gapped, .settings = QUICK}), false)
            .released,
        4 * 2, 4 * 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_shapes_are_completed),
        cmocka_unit_test(hanging_foot_gets_a_seed_or_a_scaffold_that_is_released),
        cmocka_unit_test(each_faulty_cube_is_released_and_no_other),
        cmocka_unit_test(other_strategies_keep_their_faults_at_the_stated_rates),
        cmocka_unit_test(damage_is_mended_without_releasing_everything),
        cmocka_unit_test(reconfiguration_releases_kept_cubes_that_are_in_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
