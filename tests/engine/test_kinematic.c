/* Kinematic bodies and conveyors move other bodies as mechanics says, and nothing moves them. */
#include <stdio.h>

#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

#define UP vec(0, 0, 1)
#define DRAG (0.5 * GRAVITY) /* At the default friction. */

static void kinematic_body_keeps_its_course_through_a_wall(Dice *dice)
{
    const Vec way = dice_direction(dice), axis = dice_direction(dice);
    const double speed = dice_scale(dice, 0.01, 10), spin = dice_scale(dice, 0.1, 100);
    Crowd crowd = CROWD("{'ground': {}, 'linear_damping': 1, 'angular_damping': 1, 'bodies': ["
                        "{'shape': {'box': [0.3, 0.2, 0.1]}, 'kinematic': true, 'velocity': " VEC
                        ", 'angular_velocity': " VEC "}, "
                        "{'shape': {'box': [0.1, 2, 2]}, 'static': true}]}",
                        XYZ(times(way, speed)), XYZ(times(axis, spin)));
    crowd_run(&crowd, 1);
    assert_below(distance(times(crowd.bodies->position, 1 / speed), way), 1e-4);
    for (int i = 0; i < 2; i++)
        assert_below(distance(solid_axis(crowd.bodies, i), rotate(rotation(axis, spin), basis(i))),
                     0.01 * spin);
    crowd_free(&crowd);
}

static void lift_carries_a_crate_of_any_weight(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 1), speed = dice_scale(dice, 0.01, 3);
    const Vec velocity = times(dice_direction(dice), speed);
    Crowd crowd =
        CROWD("{'bodies': [{'shape': {'box': " VEC "}, 'kinematic': true, 'velocity': " VEC "}, "
              "{'shape': {'box': " VEC "}, 'position': [0, 0, %.17g], 'velocity': " VEC
              ", 'density': %g}]}",
              3 * edge, 3 * edge, edge, XYZ(velocity), edge, edge, edge, edge, XYZ(velocity),
              dice_scale(dice, 10, 1e7));
    crowd_run(&crowd, 1);
    assert_below(distance(crowd.bodies[0].position, velocity) / speed, 1e-4);
    assert_below(distance(crowd.bodies[1].position, plus(velocity, times(UP, edge))) / edge, 0.01);
    crowd_free(&crowd);
}

static void pusher_drives_a_row_of_boxes_before_it(Dice *dice)
{
    const int count = 1 + dice_roll(dice, 6);
    const double edge = dice_scale(dice, 0.02, 0.5), speed = edge * dice_scale(dice, 0.5, 5);
    Crowd crowd = CROWD(
        "{'ground': {}, 'bodies': [{'shape': {'box': " VEC "}, 'kinematic': true, 'position': "
        "[%.17g, 0, 0], 'velocity': [%.17g, 0, 0]}], 'generators': [{'grid': {'count': [%d, 1, "
        "1]}, "
        "'body': {'shape': {'box': " VEC "}, 'position': [0, 0, %.17g]}}]}",
        edge, 3 * edge, 3 * edge, -edge - 0.105 * speed, speed, count, edge, edge, edge, edge / 2);
    crowd_run(&crowd, 1);
    assert_below(crowd_deepest_overlap(&crowd) / edge, 0.01);
    assert_relative(crowd.bodies[count].position.x - crowd.bodies[0].position.x, count * edge,
                    0.01);
    assert_relative(crowd.bodies[count].velocity.x, speed, 0.01);
    crowd_free(&crowd);
}

static void bat_sends_a_ball_off_as_an_endless_mass_would(Dice *dice)
{
    const double radius = dice_scale(dice, 0.01, 0.2), speed = dice_scale(dice, 0.1, 30);
    const double restitution = dice_between(dice, 0, 1), time = dice_between(dice, 0.05, 0.1);
    Crowd crowd =
        CROWD("{'gravity': [0, 0, 0], 'bodies': [{'shape': {'sphere': %.17g}, "
              "'restitution': %.17g}, {'shape': {'box': [0.02, 1, 1]}, 'kinematic': true, "
              "'position': [%.17g, 0, 0], 'velocity': [%.17g, 0, 0]}]}",
              radius, restitution, -radius - 0.01 - speed * time, speed);
    crowd_run(&crowd, 0.3);
    assert_relative(crowd.bodies->velocity.x, (1 + restitution) * speed, 0.02);
    crowd_free(&crowd);
}

/* How far a puck strays from its spot in half a turn, in its distances from the middle. */
static double slip_on_turntable(double out, double spin)
{
    const Vec size = times(vec(0.1, 0.1, 0.03), out);
    Crowd crowd = CROWD(
        "{'bodies': [{'shape': {'box': " VEC "}, 'kinematic': true, 'position': [0, 0, %.17g], "
        "'angular_velocity': [0, 0, %.17g]}, {'shape': {'box': " VEC "}, 'position': " VEC
        ", 'velocity': [0, %.17g, 0], 'angular_velocity': [0, 0, %.17g]}]}",
        4 * out, 4 * out, out, -out / 2, spin, XYZ(size), out, 0.0, size.z / 2, spin * out, spin);
    const double time = crowd_run(&crowd, M_PI / spin);
    const Vec spot = rotate(rotation(UP, spin * time), vec(out, 0, size.z / 2));
    const double slip = distance(crowd.bodies[1].position, spot) / out;
    crowd_free(&crowd);
    return slip;
}

static void turntable_carries_a_puck_until_friction_gives_out(Dice *dice)
{
    const double out = dice_scale(dice, 0.1, 2), limit = sqrt(DRAG / out);
    assert_below(slip_on_turntable(out, 0.9 * limit), 0.01);
    assert_above(slip_on_turntable(out, 1.1 * limit), 0.2);
}

static Crowd on_belt(const char *body, Quat turn, double speed)
{
    return CROWD("{'bodies': [{%s}, {'shape': {'box': [20, 20, 1]}, 'static': true, %s, "
                 "'surface_velocity': [%.17g, 0, 0]}]}",
                 body, pose_json(vec(0, 0, -0.5), turn).text, speed);
}

static void belt_drags_a_box_up_to_its_speed(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 1), time = 0.02 * (5 + dice_roll(dice, 25));
    const Quat turn = rotation(UP, dice_between(dice, 0, 2 * M_PI));
    const Vec way = rotate(turn, basis(0));
    Json box;
    snprintf(box.text, sizeof box.text, "'shape': {'box': " VEC "}, 'position': [0, 0, %.17g]",
             edge, edge, edge / 2, edge / 4);
    Crowd crowd = on_belt(box.text, turn, DRAG * time);
    crowd_run(&crowd, time / 2);
    assert_below(distance(times(crowd.bodies->velocity, 2 / (DRAG * time)), way), 0.02);
    crowd_run(&crowd, time);
    assert_below(distance(times(crowd.bodies->velocity, 1 / (DRAG * time)), way), 0.001);
    assert_near(distance(crowd.bodies[1].position, vec(0, 0, -0.5)), 0, 0);
    crowd_free(&crowd);
}

static void ball_on_a_belt_ends_at_two_sevenths_of_its_speed(Dice *dice)
{
    const double radius = dice_scale(dice, 0.01, 0.5), speed = dice_scale(dice, 0.05, 3);
    Json ball;
    snprintf(ball.text, sizeof ball.text, "'shape': {'sphere': %.17g}, 'position': [0, 0, %.17g]",
             radius, radius);
    Crowd crowd = on_belt(ball.text, rotation(UP, 0), speed);
    crowd_run(&crowd, 0.5);
    assert_relative(crowd.bodies->velocity.x, 2 * speed / 7, 0.01);
    crowd_free(&crowd);
}

static void slow_belt_or_lift_lets_nothing_fall_asleep(Dice *dice)
{
    const double speed = dice_scale(dice, 1e-3, 3e-3);
    const char *drives[] = {"'static': true, 'surface_velocity'", "'kinematic': true, 'velocity'"};
    for (size_t i = 0; i < COUNT_OF(drives); i++) {
        Crowd crowd = CROWD("{'sleep': true, 'bodies': [{'shape': {'box': [1, 1, 1]}}, {'shape': "
                            "{'box': [3, 3, 1]}, 'position': [0, 0, -1], %s: [%.17g, 0, 0]}]}",
                            drives[i], speed);
        crowd_run(&crowd, 3);
        assert_relative(crowd.bodies->position.x, 3 * speed, 0.02);
        crowd_free(&crowd);
    }
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(kinematic_body_keeps_its_course_through_a_wall, 3),
        PROPERTY(lift_carries_a_crate_of_any_weight, 4),
        PROPERTY(pusher_drives_a_row_of_boxes_before_it, 4),
        PROPERTY(bat_sends_a_ball_off_as_an_endless_mass_would, 4),
        PROPERTY(turntable_carries_a_puck_until_friction_gives_out, 3),
        PROPERTY(belt_drags_a_box_up_to_its_speed, 4),
        PROPERTY(ball_on_a_belt_ends_at_two_sevenths_of_its_speed, 3),
        PROPERTY(slow_belt_or_lift_lets_nothing_fall_asleep, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
