/* The grid schedule keeps bodies sorted in space. The resident one never moves them, so it shows
 * what the results must be. */
#include <stdlib.h>

#include "simulation/sim.h"
#include "support/crowd.h"
#include "support/scratch.h"
#include "support/shared_device.h"

/* Sorted before every launch. */
static Crowd start_restless(ShoalScene *scene)
{
    Crowd crowd = crowd_start(scene, "grid");
    crowd.sim->batch->reorder.interval = 1;
    return crowd;
}

/* As the device has them. */
static Float4 *read_slots(const Crowd *crowd)
{
    const Storage *storage = &crowd->sim->batch->storage;
    const Buffer buffer = storage->buffers[FIELD_position];
    Float4 *positions = malloc(buffer.size);
    assert_true(buffer_read(storage->device, buffer, positions, buffer.size, NULL));
    return positions;
}

static size_t count_moved(const Crowd *crowd)
{
    const uint32_t *shifts = storage_fetch(&crowd->sim->batch->storage, FIELD_to_id, NULL);
    size_t moved = 0;
    for (size_t slot = 0; slot < crowd->count; slot++)
        moved += shifts[slot] != 0;
    return moved;
}

/* The scene lists three sizes in turn, and each size runs the whole length. */
static void bodies_of_all_sizes_lie_in_order_along_the_longest_axis(UNUSED void **state)
{
    for (int axis = 0; axis < 3; axis++) {
        Text text = {0};
        for (int size = 0; size < 3; size++)
            text_printf(&text,
                        "%s{'grid': {'count': [%d, %d, %d], 'spacing': [3, 3, 3]}, 'body': "
                        "{'shape': {'sphere': %g}, 'position': [%d, %d, 0]}}",
                        size ? ", " : "", axis == 0 ? 100 : 2, axis == 1 ? 100 : 2,
                        axis == 2 ? 100 : 2, 0.03 * pow(4, size), size, size);
        Crowd crowd =
            start_restless(scene_printf("{'gravity': [0, 0, 0], 'generators': [%s]}", text.data));
        text_free(&text);
        crowd_step(&crowd, 1);
        crowd_step(&crowd, 1);
        Float4 *positions = read_slots(&crowd);
        double furthest = -INFINITY;
        for (size_t slot = 0; slot < crowd.count; slot++) {
            const float along[] = {positions[slot].x, positions[slot].y, positions[slot].z};
            assert_above(along[axis], furthest - 0.05 * 300);
            furthest = fmax(furthest, along[axis]);
        }
        free(positions);
        crowd_free(&crowd);
    }
}

static void step_both(Crowd *one, Crowd *other, int steps)
{
    for (int step = 0; step < steps; step++) {
        crowd_step(one, 1);
        crowd_step(other, 1);
        assert_int_equal(crowd_hash(one), crowd_hash(other));
    }
}

static void sorting_changes_no_bit(UNUSED void **state)
{
    for (size_t scene = 0; scene < BUSY_SCENES; scene++) {
        Crowd still = crowd_start(busy_scene(scene), "resident");
        Crowd sorted = start_restless(busy_scene(scene));
        step_both(&still, &sorted, 120);
        assert_true(count_moved(&sorted) > sorted.count / 2);
        crowd_free(&still);
        crowd_free(&sorted);
    }
}

static void throw_body(Crowd *crowd, size_t body)
{
    ShoalError error;
    ShoalBodyState *states = calloc(crowd->count, sizeof *states);
    assert_succeeds(shoal_sim_read(crowd->sim, states, &error), error);
    states[body].position[2] += 20;
    states[body].velocity[0] = 2;
    assert_succeeds(shoal_sim_write_worlds(crowd->sim, 0, 1, states, &error), error);
    free(states);
    const Spring spring = {.body = (uint32_t)body + 2, .goal = {0, 0, 5}};
    assert_succeeds(batch_set_spring(crowd->sim->batch, 0, spring, &error), error);
}

static void writing_and_dragging_reach_the_body_that_was_named(UNUSED void **state)
{
    Crowd still = crowd_start(busy_scene(0), "resident"), sorted = start_restless(busy_scene(0));
    step_both(&still, &sorted, 20);
    throw_body(&still, 100);
    throw_body(&sorted, 100);
    step_both(&still, &sorted, 20);
    assert_above(sorted.bodies[100].position.z, 15);
    crowd_free(&still);
    crowd_free(&sorted);
}

/* Scene 2 has sleepers by then, whose islands name bodies too. */
static void checkpoint_does_not_depend_on_the_order(UNUSED void **state)
{
    for (size_t scene = 0; scene <= 2; scene += 2) {
        ShoalError error;
        Crowd still = crowd_start(busy_scene(scene), "resident");
        Crowd sorted = start_restless(busy_scene(scene)), later = start_restless(busy_scene(scene));
        step_both(&still, &sorted, 60);
        assert_succeeds(shoal_sim_save_checkpoint(sorted.sim, "sorted.checkpoint", &error), error);
        crowd_step(&still, 3);
        crowd_step(&later, 100);
        assert_succeeds(shoal_sim_load_checkpoint(still.sim, "sorted.checkpoint", &error) &&
                            shoal_sim_load_checkpoint(later.sim, "sorted.checkpoint", &error),
                        error);
        step_both(&still, &sorted, 50);
        crowd_step(&later, 50);
        assert_int_equal(crowd_hash(&later), crowd_hash(&sorted));
        crowd_free(&still);
        crowd_free(&sorted);
        crowd_free(&later);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_of_all_sizes_lie_in_order_along_the_longest_axis),
        cmocka_unit_test(sorting_changes_no_bit),
        cmocka_unit_test(writing_and_dragging_reach_the_body_that_was_named),
        cmocka_unit_test(checkpoint_does_not_depend_on_the_order),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
