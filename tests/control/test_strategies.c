/* Each strategy's locks, replayed against its rule. */
#include <stdlib.h>
#include <string.h>

#include "control/planner/skeleton.h"
#include "geometry/topology.h"
#include "support/random_shape.h"
#include "support/tank_rig.h"

#define QUICK                                                                                      \
    "concentration=5% tank_radius=4.5cm tank_height=7cm flow=30 lock_distance=3mm "                \
    "lock_angle=30deg "

enum {
    WIDTH = 5,
    VOLUME = WIDTH * WIDTH * WIDTH,
    CUBES = 24,
    RUNS = 4
};

typedef struct Replay {
    const ShoalShape *shape;
    bool is_filled[VOLUME];
    ShoalLock locks[MOST_CUBES];
    uint32_t count;
} Replay;

static size_t cell_of(const Replay *replay, uint32_t lock)
{
    const int *at = replay->locks[lock].cell;
    return shape_index(replay->shape->size, at[0], at[1], at[2]);
}

static bool is_reachable(const Replay *replay, size_t cell)
{
    size_t next[CUBE_FACES];
    bool touches = replay->shape->cells[cell] == SHOAL_CELL_SEED;
    for (size_t i = 0, count = shape_neighbours(replay->shape, cell, next); i < count; i++)
        touches |= replay->is_filled[next[i]];
    return touches && replay->shape->cells[cell] && !replay->is_filled[cell];
}

static ShoalShape *shape_with_priorities(Dice *dice)
{
    ShoalShape *shape = random_shape(dice, WIDTH, CUBES);
    shape->marks.priorities = calloc(VOLUME, sizeof(int32_t));
    for (size_t i = 0; i < VOLUME; i++)
        shape->marks.priorities[i] = dice_roll(dice, 4) - 1;
    return shape;
}

/* No lock may be of a cell that costs more than another that was reachable when its step began. */
static void check_cheapest_first(TankRig rig, const int costs[VOLUME])
{
    uint32_t checked = 0;
    for (uint32_t run = 0; run < rig.runs; run++) {
        Replay replay = {.shape = rig.shape};
        replay.count = tank_locks(&rig, run, replay.locks);
        for (uint32_t i = 0, applied = 0; i < replay.count; i++, checked++) {
            for (; replay.locks[applied].seconds < replay.locks[i].seconds; applied++)
                replay.is_filled[cell_of(&replay, applied)] = true;
            assert_true(is_reachable(&replay, cell_of(&replay, i)));
            for (size_t cell = 0; cell < shape_volume(rig.shape->size); cell++)
                assert_false(is_reachable(&replay, cell) &&
                             costs[cell] < costs[cell_of(&replay, i)]);
        }
    }
    assert_above(checked, 8 * rig.runs);
    tank_free(&rig);
}

static TankRig grown(ShoalShape *shape, const char *strategy, const char *settings)
{
    return tank_finish((TankPlan){
        .made = shape, .strategy = strategy, .settings = settings, .runs = RUNS, .duration = 300});
}

static void priorities_come_before_each_strategys_own_order(UNUSED void **state)
{
    static const char *const strategies[] = {"greedy", "raster", "cycling"};
    for (uint64_t i = 0; i < 3; i++) {
        ShoalShape *shape = shape_with_priorities(&(Dice){i + 1});
        int costs[VOLUME];
        for (int cell = 0; cell < VOLUME; cell++)
            costs[cell] = shape->marks.priorities[cell] * VOLUME + (i == 1 ? cell : 0);
        check_cheapest_first(grown(shape, strategies[i], QUICK "cycle_period=15"), costs);
    }
}

static void skeleton_goes_in_raster_order_before_the_rest(UNUSED void **state)
{
    for (int is_marked = 0; is_marked < 2; is_marked++) {
        Dice dice = {7};
        ShoalShape *shape = random_shape(&dice, WIDTH, CUBES);
        shape->marks.is_skeleton = is_marked ? calloc(VOLUME, 1) : NULL;
        for (int cell = 0; is_marked && cell < VOLUME; cell++)
            shape->marks.is_skeleton[cell] = dice_roll(&dice, 3) == 0;
        uint8_t *automatic = skeleton_of(shape, NULL);
        int costs[VOLUME] = {0};
        for (size_t cell = 0; cell < shape_volume(shape->size); cell++)
            costs[cell] =
                (is_marked ? shape->marks.is_skeleton : automatic)[cell] ? (int)cell : VOLUME;
        free(automatic);
        check_cheapest_first(grown(shape, "skeleton", QUICK), costs);
    }
}

static int distance_between(const ShoalShape *shape, size_t first, size_t second)
{
    int a[3], b[3], most = 0;
    shape_coordinates(shape->size, first, a);
    shape_coordinates(shape->size, second, b);
    for (int axis = 0; axis < 3; axis++)
        most = abs(a[axis] - b[axis]) > most ? abs(a[axis] - b[axis]) : most;
    return most;
}

static void automatic_skeleton_is_thin_connected_and_near_every_cube(UNUSED void **state)
{
    for (Dice dice = {3}, rounds = {0}; rounds.state < 20; rounds.state++) {
        ShoalShape *shape = random_shape(&dice, 12, 300);
        uint8_t *bones = skeleton_of(shape, NULL);
        const size_t volume = shape_volume(shape->size);
        for (size_t cell = 0; cell < volume; cell++) {
            bool is_near = false;
            for (size_t bone = 0; shape->cells[cell] && bone < volume; bone++)
                is_near |= bones[bone] && distance_between(shape, cell, bone) <= SKELETON_REACH;
            assert_int_equal(is_near, shape->cells[cell] != SHOAL_CELL_EMPTY);
        }
        for (size_t cell = 0; cell < volume; cell++)
            bones[cell] = bones[cell] ? shape->cells[cell] : 0;
        ShoalShape *skeleton = shape_create("skeleton", shape->size, bones, NULL);
        assert_int_equal(skeleton->components, 1);
        assert_below((double)skeleton->cubes, 100);
        shoal_shape_free(skeleton);
        shoal_shape_free(shape);
        free(bones);
    }
}

typedef struct Queue {
    size_t cells[CUBE_FACES * CUBES]; /* Once for each sink that faces them. */
    size_t length;
} Queue;

static void join_after_lock(Queue *queue, Replay *replay, size_t filled)
{
    size_t next[CUBE_FACES], length = 0;
    replay->is_filled[filled] = true;
    for (size_t i = 0; i < queue->length; i++)
        if (queue->cells[i] != filled)
            queue->cells[length++] = queue->cells[i];
    for (size_t i = 0, count = shape_neighbours(replay->shape, filled, next); i < count; i++)
        if (!replay->is_filled[next[i]])
            queue->cells[length++] = next[i];
    queue->length = length;
}

/* Returns how many sinks timed out. */
static long replay_cycling(const TankRig *rig, uint32_t run, long period_steps)
{
    Replay replay = {.shape = rig->shape};
    replay.count = tank_locks(rig, run, replay.locks);
    assert_above(replay.count, 4);
    Queue queue = {{cell_of(&replay, 0)}, 1};
    long opened = 0, time_outs = 0;
    for (uint32_t i = 0; i < replay.count; i++) {
        const long step = lround(replay.locks[i].seconds / TIMESTEP);
        for (; period_steps && step - opened > period_steps; opened += period_steps, time_outs++) {
            const size_t oldest = queue.cells[0];
            memmove(queue.cells, queue.cells + 1, (queue.length - 1) * sizeof oldest);
            queue.cells[queue.length - 1] = oldest;
        }
        assert_int_equal(cell_of(&replay, i), queue.cells[0]);
        join_after_lock(&queue, &replay, cell_of(&replay, i));
        opened = step;
    }
    return time_outs;
}

static void cycling_opens_the_oldest_sink_until_its_time_is_up(UNUSED void **state)
{
    for (int times_out = 0; times_out < 2; times_out++) {
        TankRig rig = grown(random_shape(&(Dice){11}, WIDTH, CUBES), "cycling",
                            times_out ? QUICK "cycle_period=6" : QUICK "cycle_period=0");
        for (uint32_t run = 0; run < rig.runs; run++)
            assert_int_equal(replay_cycling(&rig, run, times_out ? 300 : 0) > 0, times_out);
        tank_free(&rig);
    }
}

static void nothing_locks_while_the_flow_is_reversed(UNUSED void **state)
{
    static const char *const strategies[] = {"greedy", "raster", "cycling", "skeleton"};
    for (size_t i = 0; i < 4; i++) {
        TankRig rig = grown(random_shape(&(Dice){5}, WIDTH, CUBES), strategies[i],
                            QUICK "reverse_period=10 reverse_fraction=30%");
        ShoalLock locks[MOST_CUBES];
        long latest = 0;
        for (uint32_t run = 0; run < rig.runs; run++)
            for (uint32_t k = tank_locks(&rig, run, locks); k-- > 0;) {
                const long phase = (lround(locks[k].seconds / TIMESTEP) - 1) % 500;
                latest = phase > latest ? phase : latest;
            }
        assert_between((double)latest, 280, 349);
        tank_free(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(priorities_come_before_each_strategys_own_order),
        cmocka_unit_test(skeleton_goes_in_raster_order_before_the_rest),
        cmocka_unit_test(automatic_skeleton_is_thin_connected_and_near_every_cube),
        cmocka_unit_test(cycling_opens_the_oldest_sink_until_its_time_is_up),
        cmocka_unit_test(nothing_locks_while_the_flow_is_reversed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
