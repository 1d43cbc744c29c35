/* Drag, buoyancy, stirring and sinks on the bodies of any scene, and the containers that hold them.
 */
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

/* From drag that takes many steps to act, to drag that takes a small part of one. */
static void ball_settles_as_stokes_found_however_stiff_the_drag(Dice *dice)
{
    const double radius = dice_scale(dice, 1e-4, 0.1), density = dice_between(dice, 300, 3000);
    const double rate = dice_scale(dice, 0.1, 1e5),
                 viscosity = rate * density * radius * radius / 4.5;
    const double terminal = GRAVITY * (1 - 1000 / density) / rate;
    Crowd crowd = CROWD("{'fluid': {'viscosity': %.17g}, 'bodies': [{'shape': {'sphere': %.17g}, "
                        "'density': %.17g}]}",
                        viscosity, radius, density);
    crowd_run(&crowd, 1);
    assert_relative(-crowd.bodies->velocity.z, terminal * -expm1(-rate), 1e-3);
    assert_relative(-crowd.bodies->position.z, terminal * (1 + expm1(-rate) / rate), 0.006);
    crowd_free(&crowd);
}

static void cube_has_the_published_drag_and_a_rod_falls_faster_end_on(Dice *dice)
{
    const double edge = dice_scale(dice, 0.005, 0.02), decay = 12 * 0.01 / (1000 * edge * edge);
    Crowd crowd =
        CROWD("{'fluid': {'viscosity': 0.01}, 'bodies': [{'shape': {'box': " VEC
              "}, 'velocity': [0, 0.01, 0], 'angular_velocity': [0.1, 0, 0]},"
              "{'shape': {'box': [1e-3, 1e-3, 1e-2]}, 'density': 1100, 'position': [1, 0, 0]}, "
              "{'shape': {'box': [1e-2, 1e-3, 1e-3]}, 'density': 1100, 'position': [2, 0, 0]}]}",
              edge, edge, edge);
    crowd_run(&crowd, 0.3);
    assert_relative(crowd.bodies->velocity.y, 0.01 * exp(-0.3 * decay), 1e-3);
    assert_relative(crowd.bodies->spin.x, 0.1 * exp(-0.3 * 3.6 * decay), 1e-3);
    assert_near(crowd.bodies->position.z, 0, 1e-6);
    /* Perrin's figure for a spheroid ten times as long as it is thick. */
    assert_relative(crowd.bodies[1].velocity.z / crowd.bodies[2].velocity.z, 1.44, 0.01);
    crowd_free(&crowd);
}

static void float_and_sinker_that_are_joined_hang_still(Dice *dice)
{
    const double excess = dice_between(dice, 100, 900);
    Crowd crowd =
        CROWD("{'fluid': {'viscosity': %g}, 'bodies': [{'name': 'a', 'shape': {'sphere': 0.02}, "
              "'density': %.17g, 'position': [0, 0, 0.05]}, {'name': 'b', 'shape': {'sphere': "
              "0.01}, 'density': %.17g}], 'joints': [{'type': 'ball', 'a': 'a', 'b': 'b'}]}",
              dice_scale(dice, 0.1, 100), 1000 - excess, 1000 + 8 * excess);
    crowd_run(&crowd, 2);
    assert_near(crowd.bodies[1].position.z, 0, 2e-4);
    assert_near(crowd.bodies[1].velocity.z, 0, 1e-4);
    crowd_free(&crowd);
}

static void stirring_gives_unlike_bodies_the_same_energy(Dice *dice)
{
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'seed': %d, 'fluid': {'viscosity': 0.05, "
                        "'agitation': 1e-7, 'agitation_torque': 0.5}, 'generators': ["
                        "{'grid': {'count': [16, 1, 1], 'spacing': [1, 1, 1]}, 'body': {'shape': "
                        "{'sphere': 0.004}, 'density': 3000}},"
                        "{'grid': {'count': [16, 1, 1], 'spacing': [1, 1, 1]}, 'body': {'shape': "
                        "{'box': [0.02, 0.01, 0.005]}, 'position': [0, 1, 0]}}]}",
                        (int)dice_between(dice, 1, 1e6));
    double moving[2] = {0}, turning[2] = {0};
    for (int sample = 0; sample < 200; sample++) {
        crowd_run(&crowd, 0.4);
        for (size_t i = 0; i < 32; i++) {
            const Solid *body = &crowd.bodies[i];
            const double own = 0.5 * body->mass * dot(body->velocity, body->velocity);
            moving[i / 16] += own / (16 * 200);
            turning[i / 16] += (solid_kinetic_energy(body) - own) / (16 * 200);
        }
    }
    for (int kind = 0; kind < 2; kind++) {
        assert_relative(moving[kind], 1e-7, 0.07);
        assert_relative(turning[kind], 0.5e-7, 0.07);
    }
    crowd_free(&crowd);
}

/* The flow is q / r^2, so r^3 falls at the rate 3 q. */
static void sink_draws_a_speck_in_front_of_it_and_none_behind(Dice *dice)
{
    const Vec normal = dice_direction(dice), start = times(normal, 0.02);
    Crowd crowd = CROWD(
        "{'fluid': {'viscosity': 10}, 'bodies': [{'shape': {'sphere': 0.004}, 'position': " VEC
        "}, {'shape': {'sphere': 0.004}, 'position': " VEC
        "}], 'forces': [{'type': 'sink', 'normal': " VEC ", 'flow': 1, 'radius': '1mm'}]}",
        XYZ(start), XYZ(times(start, -1)), XYZ(normal));
    crowd_run(&crowd, 4);
    assert_below(distance(crowd.bodies[0].position, times(normal, cbrt(8e-6 - 3 * 0.5e-6 * 4))),
                 1e-4);
    assert_below(distance(crowd.bodies[1].position, times(start, -1)), 1e-7);
    crowd_free(&crowd);
}

static void sink_on_a_connector_docks_a_part_and_then_shuts(Dice *dice)
{
    Crowd crowd = CROWD(
        "{'fluid': {'viscosity': 1, 'density': 800}, 'bodies': [{'name': 'post', 'shape': {'box': "
        "[0.05, 0.05, 0.05]}, 'static': true}, {'shape': {'sphere': 0.01}, 'density': 800, "
        "'position': [0.6, 0, 0]}], "
        "'connectors': [{'name': 'port', 'body': 'post', 'position': [0.025, 0, 0], 'normal': [1, "
        "0, 0], 'standard': 'cube'}], 'robots': [{'type': 'cube', 'position': [0.15, %.17g, 0]}], "
        "'forces': [{'type': 'sink', 'connector': 'port', 'flow': 3, 'radius': '1cm'}]}",
        dice_between(dice, -0.01, 0.01));
    crowd_run(&crowd, 6);
    assert_below(distance(crowd.bodies[2].position, vec(0.05, 0, 0)), 5e-4);
    assert_between(crowd.bodies[1].position.x, 0.59, 0.5999);
    assert_below(length(crowd.bodies[1].velocity), 1e-6);
    crowd_free(&crowd);
}

static void fluid_refuses_a_second_drag(UNUSED Dice *dice)
{
    static const char *const cases[][2] = {
        {"{'linear_damping': 1, 'fluid': {}}", "\"fluid\" and a \"linear_damping\""}};
    assert_each_refused(cases, COUNT_OF(cases));
}

/* On the axis, the speck drifts at flow * radius^2 / 2 r^2 toward the face at x = 0.084. */
static void scene_puts_a_sink_on_a_connector_of_a_module(UNUSED Dice *dice)
{
    Crowd crowd = CROWD(
        "{'gravity': [0, 0, 0], 'fluid': {'viscosity': 1}, 'bodies': [{'shape': {'sphere': 1e-3}, "
        "'position': [0.184, 0, 0]}], 'robots': [{'name': 'bot', 'type': 'superbot'}], 'forces': "
        "[{'type': 'sink', 'connector': 'bot.front', 'flow': 0.1, 'radius': '1cm'}]}");
    crowd_run(&crowd, 0.1);
    assert_relative(crowd.bodies[0].velocity.x, -5e-4, 0.01);
    crowd_free(&crowd);
}

static void module_does_not_feel_a_sink_that_the_scene_gives_it(UNUSED Dice *dice)
{
    Crowd crowd =
        CROWD("{'gravity': [0, 0, 0], 'fluid': {'viscosity': 1}, 'robots': [{'name': 'bot', "
              "'type': 'superbot'}], 'forces': [{'type': 'sink', 'body': 'bot.end_a', 'normal': "
              "[1, 0, 0], "
              "'flow': 1, 'radius': '1cm'}]}");
    crowd_run(&crowd, 1);
    assert_below(length(crowd.bodies[0].velocity), 1e-5);
    crowd_free(&crowd);
}

static void container_holds_any_shape_in_a_strong_current(Dice *dice)
{
    for (int is_box = 0; is_box < 2; is_box++) {
        Text bodies = {0};
        for (int i = 0; i < SAMPLES; i++)
            text_printf(
                &bodies, "%s{%s, %s}", i ? ", " : "", sample_json((SolidSample)i, 0.05).text,
                pose_json(vec(i % 2 * 0.12 - 0.06, i / 2 % 2 * 0.12 - 0.06, i < 4 ? 0.06 : 0.18),
                          dice_rotation(dice))
                    .text);
        Trial *trial = trial_of(scene_printf(
            "{'container': {%s, 'height': 0.25}, 'fluid': {'viscosity': 1, 'agitation': 1e-3}, "
            "'bodies': [%s], 'forces': [{'type': 'current', 'velocity': " VEC ", 'period': 3}]}",
            is_box ? "'length': 0.3, 'width': 0.26" : "'radius': 0.15", bodies.data,
            XYZ(dice_direction(dice))));
        double deepest = -INFINITY;
        for (int sample = 0; sample < 30; sample++) {
            trial_step(trial, (uint64_t)ceil(0.1 / trial->scene->timestep));
            for (size_t i = 0; i < SAMPLES; i++) {
                deepest = fmax(deepest, fmax(trial_reach(trial, i, vec(0, 0, 1)) - 0.25,
                                             trial_reach(trial, i, vec(0, 0, -1))));
                for (int k = 0; k < 72; k += is_box ? 18 : 1)
                    deepest =
                        fmax(deepest,
                             trial_reach(trial, i, vec(cos(k * M_PI / 36), sin(k * M_PI / 36), 0)) -
                                 (is_box && k % 36 ? 0.13 : 0.15));
            }
        }
        assert_between(deepest, -1e-4, 1e-3);
        trial_free(trial);
        text_free(&bodies);
    }
}

static void range_sensors_see_the_container(UNUSED Dice *dice)
{
    Crowd crowd = CROWD("{'container': {'radius': 0.5, 'height': 2}, 'fluid': {}, 'bodies': "
                        "[{'shape': {'sphere': 0.1}, 'position': [0.3, 0, 0.5]}], "
                        "'sensors': [{'name': 'up', 'type': 'range'}, {'name': 'side', 'type': "
                        "'range', 'direction': [0, 1, 0]}], "
                        "'script': {'lua': 'function step(scene) scene:set_score(10 * "
                        "scene:sense([[up]]) + scene:sense([[side]])) end'}}");
    crowd_run(&crowd, 0.01);
    assert_near(shoal_sim_info(crowd.sim).score, 15.4, 1e-4);
    crowd_free(&crowd);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(ball_settles_as_stokes_found_however_stiff_the_drag, 8),
        PROPERTY(cube_has_the_published_drag_and_a_rod_falls_faster_end_on, 2),
        PROPERTY(float_and_sinker_that_are_joined_hang_still, 3),
        PROPERTY(stirring_gives_unlike_bodies_the_same_energy, 1),
        PROPERTY(sink_draws_a_speck_in_front_of_it_and_none_behind, 2),
        PROPERTY(sink_on_a_connector_docks_a_part_and_then_shuts, 1),
        PROPERTY(fluid_refuses_a_second_drag, 1),
        PROPERTY(scene_puts_a_sink_on_a_connector_of_a_module, 1),
        PROPERTY(module_does_not_feel_a_sink_that_the_scene_gives_it, 1),
        PROPERTY(container_holds_any_shape_in_a_strong_current, 1),
        PROPERTY(range_sensors_see_the_container, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
