/* A world of many bodies that takes its steps in slices carries its convex contacts between them.
 * That must show neither in its mechanics nor in the sameness of its bits. */
#include "support/check.h"
#include "support/crowd.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/shared_device.h"

#define SLICES 16

/* A table whose top is at 0, and a top that spins so fast that it needs the slices. */
#define STAGE_BODIES                                                                               \
    "{'shape': {'box': [4, 4, 0.2]}, 'static': true, 'position': [0, 0, -0.1]}, "                  \
    "{'shape': {'box': [0.1, 0.1, 0.2]}, 'position': [0, 50, 0], 'angular_velocity': [0, 0, 350]}"

#define PLANK                                                                                      \
    "'shape': {'hull': [[-0.2, -0.05, -0.01], [-0.2, 0.05, -0.01], [0.2, -0.05, -0.01], "          \
    "[0.2, 0.05, -0.01], [-0.2, -0.05, 0.01], [-0.2, 0.05, 0.01], [0.2, -0.05, 0.01], "            \
    "[0.2, 0.05, 0.01]]}"

/* The body comes first. Bystanders make the world a pile. */
static Crowd on_table(Vec gravity, const char *body)
{
    return CROWD("{'timestep': 0.02, 'gravity': " VEC ", 'bodies': [{%s}, " STAGE_BODIES "], "
                 "'generators': [{'grid': {'count': [25, 20, 1], 'spacing': [1, 1, 1]}, 'body': "
                 "{'shape': {'sphere': 0.1}, 'static': true, 'position': [100, 0, 0]}}]}",
                 XYZ(gravity), body);
}

static void assert_sliced(const Crowd *crowd)
{
    ShoalError error;
    uint32_t substeps = 0;
    assert_succeeds(shoal_sim_most_substeps(crowd->sim, 0, &substeps, &error), error);
    assert_above(substeps, 4 * SLICES);
}

/* A point that turned with the cylinder would drive it as much as this slope does. */
static void cylinder_rolls_down_a_faint_slope(UNUSED void **state)
{
    const double pull = 0.03;
    Crowd crowd =
        on_table(vec(pull, 0, -GRAVITY), "'shape': {'cylinder': {'radius': 0.1, 'length': 0.2}}, "
                                         "'position': [0, 0, 0.1], 'orientation': [1, 1, 0, 0]");
    const double time = crowd_run(&crowd, 2);
    assert_sliced(&crowd);
    assert_relative(crowd.bodies->velocity.x, 2 * pull * time / 3, 0.01);
    crowd_free(&crowd);
}

static void plank_slides_its_distance(UNUSED void **state)
{
    const double speed = 0.1, friction = 0.005;
    Crowd crowd =
        on_table(vec(0, 0, -GRAVITY), PLANK ", 'position': [0, 0, 0.01], 'friction': 0.00005, "
                                            "'velocity': [0.1, 0, 0]");
    crowd_run(&crowd, 2.5);
    assert_sliced(&crowd);
    assert_relative(crowd.bodies->position.x, speed * speed / (2 * friction * GRAVITY), 0.01);
    crowd_free(&crowd);
}

/* Its raised corners are in no contact until they are about to land. */
static void plank_that_tips_over_lands_on_its_face(UNUSED void **state)
{
    for (int i = 0; i < 5; i++) {
        const double lean = 0.02 + 0.004 * i;
        Text body = {0};
        text_printf(&body, PLANK ", 'position': [0, 0, %g], 'orientation': [%g, 0, %g, 0]",
                    0.2 * sin(lean) + 0.01 * cos(lean), cos(lean / 2), sin(lean / 2));
        Crowd crowd = on_table(vec(0, 0, -0.2), body.data);
        crowd_run(&crowd, 0.6);
        assert_sliced(&crowd);
        assert_below(solid_tilt(crowd.bodies), 1e-3);
        assert_below(shoal_sim_info(crowd.sim).peak_penetration, 0.01 * 0.02);
        crowd_free(&crowd);
        text_free(&body);
    }
}

static ShoalScene *heap(void)
{
    return scene_printf(
        "{'timestep': 0.02, 'bodies': [" STAGE_BODIES "], 'generators': ["
        "{'grid': {'count': [12, 12, 2], 'spacing': [0.13, 0.13, 0.13]}, 'random_orientation': "
        "true, 'body': {'shape': {'cylinder': {'radius': 0.05, 'length': 0.08}}, "
        "'position': [-0.7, -0.7, 0.07]}}, "
        "{'grid': {'count': [12, 12, 2], 'spacing': [0.13, 0.13, 0.13]}, 'random_orientation': "
        "true, 'body': {'shape': {'hull': [[0.06, 0, 0], [-0.06, 0, 0], [0, 0.06, 0], "
        "[0, -0.06, 0], [0, 0, 0.06], [0, 0, -0.06]]}, 'position': [-0.7, -0.7, 0.33]}}]}");
}

static void heap_is_the_same_on_both_schedules_and_after_a_checkpoint(UNUSED void **state)
{
    ShoalError error;
    Crowd whole = crowd_start(heap(), "resident"), resumed = crowd_start(heap(), "grid");
    crowd_step(&whole, 25);
    assert_succeeds(shoal_sim_save_checkpoint(whole.sim, "heap.ckpt", &error) &&
                        shoal_sim_load_checkpoint(resumed.sim, "heap.ckpt", &error),
                    error);
    crowd_step(&whole, 10);
    crowd_step(&resumed, 10);
    Crowd grid = crowd_start(heap(), "grid");
    crowd_step(&grid, 35);
    assert_sliced(&whole);
    assert_int_equal(crowd_hash(&resumed), crowd_hash(&whole));
    assert_int_equal(crowd_hash(&grid), crowd_hash(&whole));
    crowd_free(&whole);
    crowd_free(&resumed);
    crowd_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cylinder_rolls_down_a_faint_slope),
        cmocka_unit_test(plank_slides_its_distance),
        cmocka_unit_test(plank_that_tips_over_lands_on_its_face),
        cmocka_unit_test(heap_is_the_same_on_both_schedules_and_after_a_checkpoint),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
