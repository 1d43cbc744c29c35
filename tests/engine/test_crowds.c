/* Thousands of bodies, and huge ones among small ones. */
#include "support/crowd.h"
#include "support/shared_device.h"

static Vec momentum_of(const Crowd *crowd)
{
    Vec sum = vec(0, 0, 0);
    for (const Solid *body = crowd->bodies; body < crowd->bodies + crowd->count; body++)
        sum = plus(sum, times(body->velocity, body->mass));
    return sum;
}

static double energy_of(const Crowd *crowd)
{
    double sum = 0;
    for (const Solid *body = crowd->bodies; body < crowd->bodies + crowd->count; body++)
        sum += solid_kinetic_energy(body);
    return sum;
}

static void ten_thousand_overlapping_bodies_separate_without_exploding(UNUSED void **state)
{
    Crowd crowd = crowd_start(
        scene_printf(
            "{'gravity': [0, 0, 0], 'generators': [{'grid': {'count': [25, 20, 20], 'spacing': "
            "[0.9, 0.9, 0.9], 'jitter': 0.1}, 'random_orientation': true, 'body': {'shape': "
            "{'box': [1, 1, 1]}, 'position': [-10.8, -8.55, -8.55]}}]}"),
        NULL);
    assert_above(crowd_deepest_overlap(&crowd), 0.6);
    for (int look = 0; look < 14; look++) {
        crowd_step(&crowd, 10);
        assert_below(crowd_top_speed(&crowd), 0.2);
    }
    assert_below(crowd_deepest_overlap(&crowd), 0.01);
    /* Tumbled cubes pack to about 40%, which takes 1.5 times the starting width. */
    for (size_t i = 0; i < crowd.count; i++)
        assert_below(fabs(crowd.bodies[i].position.x), 1.7 * 10.8);
    crowd_free(&crowd);
}

static void overlapping_crowd_is_not_pressed_through_a_thin_wall(UNUSED void **state)
{
    Crowd crowd = crowd_start(
        scene_printf(
            "{'ground': {}, 'bodies': [{'shape': {'box': [0.01, 40, 40]}, 'position': [-0.6, 0, "
            "20], "
            "'static': true}], 'generators': [{'grid': {'count': [8, 8, 5], 'spacing': [0.6, 0.6, "
            "0.6], 'jitter': 0.05}, 'body': {'shape': {'box': [1, 1, 1]}, 'position': [0, 0, "
            "0.55]}}]}"),
        NULL);
    for (int look = 0; look < 20; look++) {
        crowd_step(&crowd, 10);
        for (size_t i = 1; i < crowd.count; i++) {
            assert_above(crowd.bodies[i].position.x, -0.3);
            assert_above(crowd.bodies[i].position.z, 0.3);
        }
    }
    assert_below(crowd_deepest_overlap(&crowd), 0.02);
    crowd_free(&crowd);
}

static Crowd cubes_on_a_plate(int across, double plate_mass)
{
    return crowd_start(
        scene_printf(
            "{'ground': {}, 'bodies': [{'shape': {'box': [%d, %d, 1]}, 'mass': %g, 'position': "
            "[%g, %g, 0.5]}], "
            "'generators': [{'grid': {'count': [%d, %d, 1], 'spacing': [1.2, 1.2, 1]}, 'body': "
            "{'shape': {'box': [1, 1, 1]}, 'mass': 1, 'position': [0, 0, 1.6]}}]}",
            across * 5 / 4, across * 5 / 4, plate_mass, 0.6 * (across - 1), 0.6 * (across - 1),
            across, across),
        NULL);
}

static void plate_under_thousands_of_cubes_takes_few_colours(UNUSED void **state)
{
    Crowd crowd = cubes_on_a_plate(48, 3600);
    crowd_step(&crowd, 100);
    assert_int_equal(shoal_sim_usage(crowd.sim).contacts, 48 * 48 + 1);
    assert_below(shoal_sim_usage(crowd.sim).colours, 2);
    assert_below(crowd_top_speed(&crowd), 1e-3);
    for (size_t i = 0; i < crowd.count; i++)
        assert_near(crowd.bodies[i].position.z, i ? 1.5 : 0.5, 2e-3);
    crowd_free(&crowd);
}

static void light_plate_comes_to_rest_under_ten_times_its_mass(UNUSED void **state)
{
    Crowd crowd = cubes_on_a_plate(20, 40);
    crowd_step(&crowd, 400);
    assert_below(crowd_top_speed(&crowd), 1e-3);
    assert_below(crowd_deepest_overlap(&crowd), 0.01);
    crowd_free(&crowd);
}

/* With no restitution the plate leaves at the speed of the centre of mass. */
static void hail_on_a_free_plate_keeps_momentum(UNUSED void **state)
{
    Crowd crowd = crowd_start(
        scene_printf(
            "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': [30, 30, 1]}, 'mass': 300}], "
            "'generators': [{'grid': {'count': [20, 20, 1], 'spacing': [1.2, 1.2, 1]}, 'body': "
            "{'shape': "
            "{'sphere': 0.5}, 'mass': 1, 'position': [-11.4, -11.4, 1.2], 'velocity': [0, 0, "
            "-1]}}]}"),
        NULL);
    const Vec before = momentum_of(&crowd);
    crowd_step(&crowd, 40);
    assert_below(length(minus(momentum_of(&crowd), before)), 1e-5 * length(before));
    assert_relative(crowd.bodies[0].velocity.z, -400.0 / 700, 0.02);
    crowd_free(&crowd);
}

static void glancing_hail_keeps_angular_momentum_and_adds_no_energy(UNUSED void **state)
{
    Crowd crowd = crowd_start(
        scene_printf(
            "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': [20, 12, 2]}, 'mass': 200}], "
            "'generators': [{'grid': {'count': [8, 8, 1], 'spacing': [1.1, 1.1, 1]}, 'body': "
            "{'shape': "
            "{'sphere': 0.5}, 'mass': 1, 'position': [0, -3, 1.6], 'velocity': [0.5, 0, -1]}}]}"),
        NULL);
    Vec spins[2];
    const double energy = energy_of(&crowd);
    for (int look = 0; look < 2; look++) {
        spins[look] = vec(0, 0, 0);
        for (size_t i = 0; i < crowd.count; i++)
            spins[look] = plus(spins[look], solid_angular_momentum(crowd.bodies + i));
        crowd_step(&crowd, 40);
    }
    assert_above(length(crowd.bodies[0].spin), 0.01);
    assert_below(length(minus(spins[1], spins[0])), 0.005 * length(spins[0]));
    assert_below(energy_of(&crowd), energy);
    crowd_free(&crowd);
}

static void thousand_kilograms_rest_on_ten(UNUSED void **state)
{
    Crowd crowd = crowd_start(
        scene_printf("{'ground': {}, 'bodies': [{'shape': {'box': [1, 1, 1]}, 'mass': 10, "
                     "'position': [0, 0, 0.5]}, "
                     "{'shape': {'box': [1, 1, 1]}, 'mass': 1000, 'position': [0, 0, 1.5]}]}"),
        "grid");
    crowd_step(&crowd, 600);
    assert_below(crowd_top_speed(&crowd), 1e-3);
    assert_below(length(minus(crowd.bodies[1].position, vec(0, 0, 1.5))), 0.015);
    crowd_free(&crowd);
}

/* The square pyramid of 9,455 is `shoal bench pyramid`. */
static void flat_pyramid_of_base_30_stands_for_a_minute(UNUSED void **state)
{
    ShoalScene *scene =
        scene_printf("{'ground': {}, 'timestep': 0.016666667, 'generators': [{'grid': {'count': "
                     "[465, 1, 1]}, 'body': {'shape': {'box': [1, 1, 1]}}}]}");
    SceneBody *body = scene->bodies;
    for (int layer = 0; layer < 30; layer++)
        for (int i = 0; i < 30 - layer; i++, body++) {
            body->state.position[0] = i + 0.5 * layer;
            body->state.position[2] = layer + 0.5;
        }
    Crowd crowd = crowd_start(scene, NULL);
    crowd_step(&crowd, 3600);
    for (size_t i = 0; i < crowd.count; i++) {
        const double *start = scene->bodies[i].state.position;
        assert_below(length(minus(crowd.bodies[i].position, vec(start[0], start[1], start[2]))),
                     0.02);
    }
    assert_below(crowd_top_speed(&crowd), 1e-3);
    crowd_free(&crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_overlapping_bodies_separate_without_exploding),
        cmocka_unit_test(overlapping_crowd_is_not_pressed_through_a_thin_wall),
        cmocka_unit_test(plate_under_thousands_of_cubes_takes_few_colours),
        cmocka_unit_test(light_plate_comes_to_rest_under_ten_times_its_mass),
        cmocka_unit_test(hail_on_a_free_plate_keeps_momentum),
        cmocka_unit_test(glancing_hail_keeps_angular_momentum_and_adds_no_energy),
        cmocka_unit_test(thousand_kilograms_rest_on_ten),
        cmocka_unit_test(flat_pyramid_of_base_30_stands_for_a_minute),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
