/* Sleeping and waking, against the same scene kept awake. */
#include "support/crowd.h"
#include "support/shared_device.h"

/* Two stacks of ten, and `others`. */
static Crowd stacks(bool can_sleep, const char *others)
{
    return crowd_start(scene_printf("{'ground': {}, 'sleep': %s, 'bodies': [%s], 'generators': "
                                    "[{'grid': {'count': [2, 1, 10], "
                                    "'spacing': [5, 1, 1]}, 'body': {'shape': {'box': [1, 1, 1]}, "
                                    "'position': [0, 0, 0.5]}}]}",
                                    can_sleep ? "true" : "false", others),
                       NULL);
}

static uint64_t sleepers(const Crowd *crowd)
{
    return shoal_sim_usage(crowd->sim).sleeping_bodies;
}

static double furthest_apart(const Crowd *a, const Crowd *b)
{
    double furthest = 0;
    for (size_t i = 0; i < a->count; i++)
        furthest = fmax(furthest, length(minus(a->bodies[i].position, b->bodies[i].position)));
    return furthest;
}

static void resting_stacks_sleep_where_they_stood(UNUSED void **state)
{
    Crowd sleepy = stacks(true, ""), awake = stacks(false, "");
    crowd_step(&sleepy, 300);
    crowd_step(&awake, 300);
    assert_int_equal(sleepers(&sleepy), 20);
    assert_int_equal(sleepers(&awake), 0);
    assert_int_equal(shoal_sim_usage(sleepy.sim).contacts, 0);
    assert_below(furthest_apart(&sleepy, &awake), 0.01);
    const uint64_t hash = crowd_hash(&sleepy);
    crowd_step(&sleepy, 100);
    assert_int_equal(crowd_hash(&sleepy), hash);
    crowd_free(&sleepy);
    crowd_free(&awake);
}

/* A marble rolls up after 5 s. Had the stack forgotten its load, it would sag at 5 cm/s. */
static void touch_wakes_one_whole_island_with_its_load_borne(UNUSED void **state)
{
    Crowd crowd =
        stacks(true, "{'shape': {'sphere': 0.3}, 'mass': 0.01, 'position': [-5.8, 0, 0.3], "
                     "'velocity': [1, 0, 0], 'angular_velocity': [0, 3.3333, 0]}");
    crowd_step(&crowd, 480);
    assert_int_equal(sleepers(&crowd), 20);
    for (int step = 0; step < 40; step++) {
        crowd_step(&crowd, 1);
        for (size_t i = 1; i < crowd.count; i++)
            assert_below(fabs(crowd.bodies[i].velocity.z), 1e-3);
    }
    assert_int_equal(sleepers(&crowd), 10);
    crowd_free(&crowd);
}

/* The struck cube is unstable, and slips out sideways in the last five steps. Under a centred blow
 * rounding decides which way, so that slip is left out of the last comparison. */
static void compare_blows(double off_centre)
{
    Text ram = {0};
    text_printf(&ram,
                "{'shape': {'box': [0.8, 0.8, 0.8]}, 'mass': 3000, 'friction': 0, 'position': "
                "[-40.02, %g, 0.4], 'velocity': [10, 0, 0]}",
                off_centre);
    Crowd sleepy = stacks(true, ram.data), awake = stacks(false, ram.data);
    crowd_step(&sleepy, 380);
    assert_int_equal(sleepers(&sleepy), 20);
    crowd_step(&sleepy, 20);
    crowd_step(&awake, 400);
    assert_below(furthest_apart(&sleepy, &awake), 0.02);
    crowd_step(&sleepy, 5);
    crowd_step(&awake, 5);
    assert_above(awake.bodies[1].position.x, 0.5);
    for (size_t i = 0; off_centre == 0 && i < sleepy.count; i++)
        sleepy.bodies[i].position.y = awake.bodies[i].position.y;
    assert_below(furthest_apart(&sleepy, &awake), 0.02);
    crowd_free(&sleepy);
    crowd_free(&awake);
    text_free(&ram);
}

static void blow_moves_sleepers_as_it_would_waking_bodies(UNUSED void **state)
{
    compare_blows(0.05);
    compare_blows(0);
}

static void slow_drift_and_a_moving_island_do_not_sleep(UNUSED void **state)
{
    Crowd drifting =
        crowd_start(scene_printf("{'gravity': [0, 0, 0], 'sleep': true, 'bodies': [{'shape': "
                                 "{'sphere': 1}, 'velocity': [1e-4, 0, 0]}]}"),
                    NULL);
    crowd_step(&drifting, 300);
    assert_relative(drifting.bodies[0].position.x, 3e-4, 1e-3);
    crowd_free(&drifting);

    Crowd crowd =
        stacks(true, "{'shape': {'sphere': 0.3}, 'friction': 0, 'position': [0, 0, 10.3], "
                     "'angular_velocity': [0, 0, 1]}");
    crowd_step(&crowd, 300);
    assert_int_equal(sleepers(&crowd), 10);
    assert_relative(crowd.bodies[0].spin.z, 1.0, 1e-3);
    crowd_free(&crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resting_stacks_sleep_where_they_stood),
        cmocka_unit_test(touch_wakes_one_whole_island_with_its_load_borne),
        cmocka_unit_test(blow_moves_sleepers_as_it_would_waking_bodies),
        cmocka_unit_test(slow_drift_and_a_moving_island_do_not_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
