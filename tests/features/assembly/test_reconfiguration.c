/* Growing a second shape from what it shares with a first. */
#include "support/shared_device.h"
#include "support/tank_rig.h"

#define QUICK                                                                                      \
    "concentration=5% tank_radius=4.5cm tank_height=7cm flow=30 lock_distance=3mm "                \
    "lock_angle=30deg "

/* The far foot of the arch is in both, but only the top joins it to the seed. */
static const char arch[] = "S.#\n\n#.#\n\n###\n";
static const char sofa[] = "S##\n\n#..\n";

static ShoalReconfiguration change_of(const TankRig *rig, uint32_t run)
{
    ShoalError error;
    ShoalReconfiguration change;
    assert_succeeds(shoal_assembly_reconfiguration(rig->assembly, run, &change, &error), error);
    return change;
}

static bool has_cube_at(const Solid *cubes, uint32_t count, int x, int z)
{
    bool has = false;
    for (uint32_t i = 0; i < count; i++)
        has |= distance(cubes[i].position, vec((x - 1) * EDGE, 0, (z + 0.5) * EDGE)) < 1e-7;
    return has;
}

static void cubes_that_the_seed_does_not_hold_are_released_where_they_stood(UNUSED void **state)
{
    TankRig rig = tank_start((TankPlan){.shape = sofa, .from = arch, .free_cubes = 10});
    tank_step(&rig, 1);
    assert_int_equal(change_of(&rig, 0).kept, 2);
    assert_int_equal(change_of(&rig, 0).released, 5);
    Solid cubes[MOST_CUBES];
    assert_int_equal(tank_cubes(&rig, 0, cubes), 15);
    static const int released[][2] = {{2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    for (int i = 0; i < 5; i++)
        assert_true(has_cube_at(cubes, 15, released[i][0], released[i][1]));
    tank_run(&rig, 5);
    const uint32_t count = tank_cubes(&rig, 0, cubes);
    for (int i = 0; i < 5; i++)
        assert_false(has_cube_at(cubes, count, released[i][0], released[i][1]));
    tank_free(&rig);
}

static void closed_tank_keeps_its_cubes_through_both_shapes(UNUSED void **state)
{
    static const char *const strategies[] = {"greedy", "raster", "cycling", "skeleton"};
    for (size_t i = 0; i < 4; i++) {
        TankRig rig = tank_finish((TankPlan){.shape = sofa,
                                             .from = arch,
                                             .strategy = strategies[i],
                                             .settings = QUICK "replenish=off grow_first=on",
                                             .free_cubes = 16,
                                             .runs = 4});
        for (uint32_t run = 0; run < rig.runs; run++) {
            const ShoalRun result = tank_result(&rig, run);
            const ShoalReconfiguration change = change_of(&rig, run);
            assert_int_equal(result.end, SHOAL_RUN_COMPLETE);
            assert_int_equal(result.placed, 4);
            assert_int_equal(result.free_cubes, 12);
            assert_int_equal(change.kept, 2);
            assert_between(change.released, 1, 5); /* The arch may have stalled. */
            assert_relative(result.seconds_per_cube,
                            (result.simulated_seconds - change.seconds) / 2, 1e-9);
        }
        tank_free(&rig);
    }
}

static void no_cube_is_added_while_released_ones_are_to_spare(UNUSED void **state)
{
    TankRig rig = tank_finish(
        (TankPlan){.shape = sofa, .from = arch, .settings = QUICK, .free_cubes = 16, .runs = 4});
    for (uint32_t run = 0; run < rig.runs; run++)
        assert_int_equal(tank_result(&rig, run).free_cubes, 16 + 5 - 2);
    tank_free(&rig);
}

static void first_shape_that_stalls_is_left_unfinished(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){
        .shape = sofa, .from = arch, .settings = "flow=0 near_field=0 grow_first=on stall_time=4"});
    assert_near(change_of(&rig, 0).seconds, 4, 1e-9);
    assert_int_equal(change_of(&rig, 0).released, 0);
    assert_near(tank_result(&rig, 0).simulated_seconds, 8, 1e-9);
    tank_free(&rig);
}

static void free_cubes_start_clear_of_a_built_shape(UNUSED void **state)
{
    TankRig rig = tank_start(
        (TankPlan){.shape = "wrench", .from = "wrench", .settings = "concentration=8%", .runs = 3});
    Solid cubes[MOST_CUBES];
    ShoalLock locks[MOST_CUBES];
    for (uint32_t run = 0; run < rig.runs; run++) {
        const uint32_t count = tank_cubes(&rig, run, cubes);
        assert_int_equal(tank_locks(&rig, run, locks), 104);
        for (uint32_t k = 0; k < 104; k++) {
            const Solid placed = tank_placed_cube(&rig, &locks[k]);
            for (uint32_t i = 0; i < count; i++)
                assert_below(solid_overlap(&cubes[i], &placed), 1e-6);
        }
    }
    tank_free(&rig);
}

static void shapes_keep_their_drawn_places_unless_the_seed_would_miss(UNUSED void **state)
{
    static const struct {
        const char *first, *last;
        uint32_t kept;
    } cases[] = {
        {"S###..\n", "..#S##\n", 2}, {"S#....\n", "...#S#\n", 2}, {"#S....\n", "....S#\n", 1}};
    for (size_t i = 0; i < 3; i++) {
        TankRig rig = tank_start((TankPlan){.shape = cases[i].last, .from = cases[i].first});
        tank_step(&rig, 1);
        ShoalLock locks[MOST_CUBES];
        assert_int_equal(tank_locks(&rig, 0, locks), cases[i].kept);
        assert_int_equal(locks[0].cell[0], i == 1);
        tank_free(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cubes_that_the_seed_does_not_hold_are_released_where_they_stood),
        cmocka_unit_test(closed_tank_keeps_its_cubes_through_both_shapes),
        cmocka_unit_test(no_cube_is_added_while_released_ones_are_to_spare),
        cmocka_unit_test(first_shape_that_stalls_is_left_unfinished),
        cmocka_unit_test(free_cubes_start_clear_of_a_built_shape),
        cmocka_unit_test(shapes_keep_their_drawn_places_unless_the_seed_would_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
