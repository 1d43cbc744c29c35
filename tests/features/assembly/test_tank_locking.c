/* Which cubes lock, where, and in what order. */
#include <string.h>

#include "support/tank_rig.h"

enum {
    LARGEST_SIDE = 32
};

/* Padded by a cell on each side. */
typedef struct Structure {
    const ShoalShape *target;
    bool filled[LARGEST_SIDE + 2][LARGEST_SIDE + 2][LARGEST_SIDE + 2];
} Structure;

static bool *filled_at(Structure *structure, int x, int y, int z)
{
    return &structure->filled[z + 1][y + 1][x + 1];
}

static bool can_take_a_cube(Structure *s, int x, int y, int z)
{
    const ShoalCell cell = shoal_shape_cell(s->target, x, y, z);
    if (cell == SHOAL_CELL_EMPTY || *filled_at(s, x, y, z))
        return false;
    bool touches = cell == SHOAL_CELL_SEED;
    for (int side = -1; side <= 1; side += 2)
        touches |= *filled_at(s, x + side, y, z) || *filled_at(s, x, y + side, z) ||
                   *filled_at(s, x, y, z + side);
    return touches;
}

static int raster_rank(int x, int y, int z)
{
    return (z * LARGEST_SIDE + y) * LARGEST_SIDE + x;
}

static int first_rank_that_can_take_a_cube(Structure *structure)
{
    for (int z = 0; z < LARGEST_SIDE; z++)
        for (int y = 0; y < LARGEST_SIDE; y++)
            for (int x = 0; x < LARGEST_SIDE; x++)
                if (can_take_a_cube(structure, x, y, z))
                    return raster_rank(x, y, z);
    return -1;
}

static void replay_locks(const TankRig *rig, bool is_raster)
{
    Structure structure = {.target = rig->shape};
    ShoalLock locks[MOST_CUBES];
    const uint32_t count = tank_locks(rig, 0, locks);
    assert_above(count, 20);
    for (uint32_t i = 0; i < count; i++) {
        const int x = locks[i].cell[0], y = locks[i].cell[1], z = locks[i].cell[2];
        assert_true(can_take_a_cube(&structure, x, y, z));
        if (is_raster)
            assert_int_equal(raster_rank(x, y, z), first_rank_that_can_take_a_cube(&structure));
        assert_true(locks[i].seconds >= (i ? locks[i - 1].seconds : TIMESTEP));
        *filled_at(&structure, x, y, z) = true;
    }
}

static void check_locks(const char *strategy, double duration)
{
    const char *shapes[] = {"wrench", "legged-robot"};
    for (int i = 0; i < 2; i++) {
        TankRig rig = tank_finish((TankPlan){.shape = shapes[i],
                                             .settings = "concentration=2%",
                                             .strategy = strategy,
                                             .duration = duration});
        replay_locks(&rig, strcmp(strategy, "raster") == 0);
        tank_free(&rig);
    }
}

static void each_lock_fills_an_empty_target_cell_beside_the_structure(UNUSED void **state)
{
    check_locks("greedy", 1000);
}

static void raster_locks_in_layer_row_column_order(UNUSED void **state)
{
    check_locks("raster", 3000);
}

/* The far arm of a U comes early in raster order, but is joined only through a later row. */
static void raster_goes_back_for_cells_that_it_could_not_reach(UNUSED void **state)
{
    const int order[][3] = {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}, {2, 0, 0}};
    TankRig rig = tank_finish((TankPlan){.shape = "S.#\n###\n", .strategy = "raster", .runs = 4});
    ShoalLock locks[MOST_CUBES];
    uint32_t most = 0;
    for (uint32_t run = 0; run < rig.runs; run++) {
        const uint32_t count = tank_locks(&rig, run, locks);
        for (uint32_t i = 0; i < count; i++)
            assert_memory_equal(locks[i].cell, order[i], sizeof order[i]);
        most = count > most ? count : most;
    }
    assert_int_equal(most, 5);
    tank_free(&rig);
}

/* The trace of a rotation is 1 + 2 cos(angle); the best match of axes gives the largest. */
static double angle_from_lattice(const Solid *cube)
{
    double best = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (i != j)
                best = fmax(best, fabs(solid_axis(cube, i).x) + fabs(solid_axis(cube, j).y) +
                                      fabs(solid_axis(cube, 3 - i - j).z));
    return acos(fmin((best - 1) / 2, 1));
}

static Solid nearest_cube(const TankRig *rig, Vec point)
{
    static Solid cubes[MOST_CUBES];
    const Solid *nearest = cubes;
    for (uint32_t i = tank_cubes(rig, 0, cubes); i-- > 0;)
        if (distance(cubes[i].position, point) < distance(nearest->position, point))
            nearest = &cubes[i];
    return *nearest;
}

/* A second, equal run stops one step short of each lock of the first. */
static void cube_locks_only_within_the_lock_distance_and_angle(UNUSED void **state)
{
    const TankPlan plan = {.shape = "wrench", .duration = 2000};
    TankRig first = tank_finish(plan), second = tank_start(plan);
    ShoalLock locks[MOST_CUBES];
    const uint32_t count = tank_locks(&first, 0, locks);
    double furthest = 0, widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        tank_run(&second, locks[i].seconds - TIMESTEP - tank_result(&second, 0).simulated_seconds);
        const Vec cell = tank_placed_cube(&first, &locks[i]).position;
        const Solid cube = nearest_cube(&second, cell);
        furthest = fmax(furthest, distance(cube.position, cell));
        widest = fmax(widest, angle_from_lattice(&cube));
    }
    assert_between(furthest / EDGE, 0.13, 0.1501);
    assert_between(widest / DEGREE, 10, 15.01);
    tank_free(&first);
    tank_free(&second);
}

static double completion_with(const char *settings)
{
    TankRig rig = tank_finish((TankPlan){
        .shape = "wrench", .settings = settings, .free_cubes = 72, .runs = 6, .duration = 120});
    const double completion = tank_summary(&rig).completion.mean;
    tank_free(&rig);
    return completion;
}

/* The near field aligns a cube to a twentieth of a degree, so a tight angle is tighter still. */
static void few_cubes_lock_without_the_near_field_or_with_a_tight_angle(UNUSED void **state)
{
    const double reference = completion_with(NULL);
    assert_above(reference, 0.04);
    assert_below(completion_with("near_field=0"), reference / 5);
    assert_below(completion_with("lock_angle=0.01deg"), reference / 5);
}

/* The cubes are heavy, so a slot that a locked cube has left would gather speed if it could. */
static void mean_energy_counts_only_free_cubes(UNUSED void **state)
{
    static Solid cubes[MOST_CUBES];
    TankRig rig = tank_start((TankPlan){
        .shape = "wrench", .settings = "replenish=off cube_density=1001 concentration=2%"});
    double energy = 0, samples = 0;
    for (int i = 0; i < 3000; i++) {
        tank_step(&rig, 10);
        for (uint32_t cube = tank_cubes(&rig, 0, cubes); cube-- > 0; samples++)
            energy += 0.5 * 1.001 * CUBE_MASS * dot(cubes[cube].velocity, cubes[cube].velocity);
    }
    assert_above(tank_result(&rig, 0).placed, 2);
    assert_relative(tank_result(&rig, 0).mean_kinetic_energy, energy / samples, 0.03);
    tank_free(&rig);
}

static void run_ends_when_no_free_cube_is_left(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){
        .shape = "S##\n",
        .free_cubes = 1,
        .settings = "replenish=off tank_radius=3cm tank_height=3cm flow=70 stall_time=1e5"});
    ShoalLock locks[MOST_CUBES];
    assert_int_equal(tank_locks(&rig, 0, locks), 1);
    assert_int_equal(tank_result(&rig, 0).end, SHOAL_RUN_STALLED);
    assert_near(tank_result(&rig, 0).simulated_seconds, locks[0].seconds, 1e-9);
    tank_free(&rig);
}

static void without_replenishment_each_lock_costs_a_free_cube(UNUSED void **state)
{
    TankRig rig = tank_finish(
        (TankPlan){.shape = "wrench", .settings = "replenish=off", .runs = 4, .duration = 1000});
    for (uint32_t run = 0; run < rig.runs; run++) {
        const ShoalRun result = tank_result(&rig, run);
        assert_int_equal(result.free_cubes + result.placed, 18);
    }
    assert_above(tank_summary(&rig).completion.mean, 0.02);
    tank_free(&rig);
}

static void check_newcomer(const TankRig *rig)
{
    static Solid cubes[MOST_CUBES];
    assert_int_equal(tank_cubes(rig, 0, cubes), 18);
    const Solid *slowest = cubes;
    for (int i = 1; i < 18; i++)
        slowest = length(cubes[i].velocity) < length(slowest->velocity) ? &cubes[i] : slowest;
    assert_above(slowest->position.z, TANK_HEIGHT - 2 * EDGE);
    for (int i = 0; i < 18; i++)
        if (&cubes[i] != slowest)
            assert_below(solid_overlap(slowest, &cubes[i]), 0);
}

static void each_locked_cube_is_replaced_at_a_free_place_at_the_top(UNUSED void **state)
{
    const TankPlan plan = {.shape = "wrench", .seed = 1, .duration = 1500};
    TankRig first = tank_finish(plan), second = tank_start(plan);
    ShoalLock locks[MOST_CUBES];
    const uint32_t count = tank_locks(&first, 0, locks);
    assert_above(count, 10);
    for (uint32_t i = 0; i < count; i++) {
        tank_run(&second, locks[i].seconds - tank_result(&second, 0).simulated_seconds);
        check_newcomer(&second);
    }
    tank_free(&first);
    tank_free(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lock_fills_an_empty_target_cell_beside_the_structure),
        cmocka_unit_test(raster_locks_in_layer_row_column_order),
        cmocka_unit_test(raster_goes_back_for_cells_that_it_could_not_reach),
        cmocka_unit_test(cube_locks_only_within_the_lock_distance_and_angle),
        cmocka_unit_test(few_cubes_lock_without_the_near_field_or_with_a_tight_angle),
        cmocka_unit_test(mean_energy_counts_only_free_cubes),
        cmocka_unit_test(run_ends_when_no_free_cube_is_left),
        cmocka_unit_test(without_replenishment_each_lock_costs_a_free_cube),
        cmocka_unit_test(each_locked_cube_is_replaced_at_a_free_place_at_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
