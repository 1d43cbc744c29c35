/* Setting the bodies of a running scene. */
#include <string.h>

#include "support/crowd.h"
#include "support/shared_device.h"

/* Writes every body as it was read, but for `body` shifted along x. */
static void shift(Crowd *crowd, size_t body, double distance)
{
    ShoalError error;
    ShoalBodyState states[3];
    assert_succeeds(shoal_sim_read(crowd->sim, states, &error), error);
    states[body].position[0] += distance;
    assert_succeeds(shoal_sim_write_worlds(crowd->sim, 0, 1, states, &error), error);
}

static Crowd stack(const char *schedule)
{
    return crowd_start(
        scene_printf("{'ground': {}, 'sleep': true, 'generators': [{'grid': {'count': [1, 1, 3]}, "
                     "'body': {'shape': {'box': [1, 1, 1]}, 'position': [0, 0, 0.5]}}]}"),
        schedule);
}

static void writing_what_was_read_changes_no_bit(UNUSED void **state)
{
    Crowd written = stack(NULL), left = stack(NULL);
    for (int i = 0; i < 20; i++) {
        crowd_step(&written, 7);
        shift(&written, 0, 0);
    }
    crowd_step(&left, 140);
    assert_int_equal(crowd_hash(&written), crowd_hash(&left));
    assert_int_equal(shoal_sim_usage(written.sim).sleeping_bodies, 3);
    crowd_free(&written);
    crowd_free(&left);
}

static void sleeping_stack_falls_when_its_base_is_taken_away(UNUSED void **state)
{
    static const char *const schedules[] = {"resident", "grid"};
    for (int i = 0; i < 2; i++) {
        Crowd crowd = stack(schedules[i]);
        crowd_step(&crowd, 150);
        assert_int_equal(shoal_sim_usage(crowd.sim).sleeping_bodies, 3);
        shift(&crowd, 0, 10);
        crowd_step(&crowd, 30);
        assert_near(crowd.bodies[2].position.z, 2.5 - 0.5 * 9.81 * 0.09, 0.01);
        crowd_step(&crowd, 200);
        assert_near(crowd.bodies[0].position.x, 10, 1e-3);
        assert_near(crowd.bodies[2].position.z, 1.5, 0.01);
        assert_int_equal(shoal_sim_usage(crowd.sim).sleeping_bodies, 3);
        crowd_free(&crowd);
    }
}

static void body_put_inside_a_distant_one_is_eased_out(UNUSED void **state)
{
    Crowd crowd =
        crowd_start(scene_printf("{'gravity': [0, 0, 0], 'bodies': [{'shape': {'sphere': 0.5}}, "
                                 "{'shape': {'sphere': 0.5}, 'position': [100, 0, 0]}]}"),
                    NULL);
    crowd_step(&crowd, 10);
    shift(&crowd, 1, -99.6);
    crowd_step(&crowd, 100);
    /* Each may overshoot by one nudge, a quarter of its radius. */
    assert_between(crowd.bodies[1].position.x - crowd.bodies[0].position.x, 0.99, 1.25);
    assert_below(length(crowd.bodies[1].velocity), 0.01);
    crowd_free(&crowd);
}

/* The ball's centre of mass is not its origin, so the device keeps it in another frame. */
static void each_world_flies_from_its_own_state_and_a_refusal_changes_none(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene =
        scene_printf("{'bodies': [{'shape': {'sphere': 0.5}, 'centre_of_mass': [0.1, 0, 0]}, "
                     "{'shape': {'sphere': 1}, 'position': [0, 50, 0], 'static': true}]}");
    ShoalSim *sim =
        shoal_sim_create_with(scene, shared_device(), (ShoalSimOptions){.worlds = 3}, &error);
    assert_succeeds(sim, error);
    ShoalBodyState states[3][2], got[2];
    for (uint32_t world = 0; world < 3; world++) {
        assert_succeeds(shoal_sim_read_world(sim, world, states[world], &error), error);
        states[world][0] = (ShoalBodyState){
            .position = {1, 2, 3}, .orientation = {0, 0, 0, 2}, .velocity = {world}};
    }
    states[2][1].position[0] = 1;
    assert_false(shoal_sim_write_worlds(sim, 0, 3, states[0], &error));
    assert_non_null(strstr(error.message, "body 1 of world 2: it is static"));
    states[2][1].position[0] = 0;
    states[0][0].velocity[1] = NAN;
    assert_false(shoal_sim_write_worlds(sim, 0, 3, states[0], &error));
    assert_false(shoal_sim_write_worlds(sim, 2, 2, states[1], &error));
    assert_succeeds(shoal_sim_write_worlds(sim, 1, 2, states[1], &error) &&
                        shoal_sim_step(sim, 100, &error),
                    error);
    for (uint32_t world = 0; world < 3; world++) {
        assert_succeeds(shoal_sim_read_world(sim, world, got, &error), error);
        assert_near(got[0].position[0], world ? 1.0 + world : 0, 1e-4);
        assert_near(got[0].position[2], (world ? 3 : 0) - 0.5 * 9.81, 1e-3);
        assert_near(fabs(got[0].orientation[3]), world ? 1 : 0, 1e-6);
    }
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_what_was_read_changes_no_bit),
        cmocka_unit_test(sleeping_stack_falls_when_its_base_is_taken_away),
        cmocka_unit_test(body_put_inside_a_distant_one_is_eased_out),
        cmocka_unit_test(each_world_flies_from_its_own_state_and_a_refusal_changes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
