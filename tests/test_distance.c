/* Small, slow things are as right 10 km from the origin as at it. */
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

static Vec far_place(Dice *dice)
{
    const double bearing = dice_between(dice, 0, 2 * M_PI);
    return times(vec(cos(bearing), sin(bearing), 0), dice_scale(dice, 1000, 1e4));
}

static void slow_body_drifts_at_its_speed(Dice *dice)
{
    const Vec start = far_place(dice), way = dice_direction(dice);
    const double speed = dice_scale(dice, 1e-3, 0.1), timestep = dice_scale(dice, 1e-3, 0.01);
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'timestep': %g, 'bodies': [{'shape': {'box': [0.1, "
                        "0.1, 0.1]}, 'position': " VEC ", 'velocity': " VEC "}]}",
                        timestep, XYZ(start), XYZ(times(way, speed)));
    const double travel = speed * crowd_run(&crowd, 1);
    assert_below(distance(minus(crowd.bodies->position, start), times(way, travel)) / travel, 0.01);
    crowd_free(&crowd);
}

static void box_slides_its_distance_and_stops(Dice *dice)
{
    const double edge = dice_scale(dice, 0.01, 0.3), reach = edge * dice_scale(dice, 1, 5);
    const double speed = sqrt(2 * 0.2 * GRAVITY * reach);
    const Vec start = plus(far_place(dice), vec(0, 0, edge / 2)), way = unit(far_place(dice));
    Crowd crowd = CROWD("{'ground': {'friction': 0.2}, 'bodies': [{'shape': {'box': " VEC
                        "}, 'friction': 0.2, 'position': " VEC ", 'velocity': " VEC "}]}",
                        edge, edge, edge, XYZ(start), XYZ(times(way, speed)));
    crowd_run(&crowd, 3 * reach / speed);
    assert_below(distance(minus(crowd.bodies->position, start), times(way, reach)) / reach, 0.02);
    crowd_free(&crowd);
}

static void stack_stands_on_a_high_table(Dice *dice)
{
    const double edge = dice_scale(dice, 0.01, 0.3);
    const Vec way = dice_direction(dice), table = times(way, dice_scale(dice, 1000, 1e4));
    Crowd crowd = CROWD(
        "{'bodies': [{'shape': {'box': [1, 1, %.17g]}, 'static': true, 'position': " VEC "}], "
        "'generators': [{'grid': {'count': [1, 1, 5]}, 'body': {'shape': {'box': " VEC
        "}, 'position': " VEC "}}]}",
        edge, XYZ(table), edge, edge, edge, XYZ(plus(table, vec(0, 0, edge))));
    crowd_run(&crowd, 1);
    assert_below(crowd_deepest_overlap(&crowd) / edge, 0.01);
    assert_below(distance(crowd.bodies[5].position, plus(table, vec(0, 0, 5 * edge))) / edge, 0.05);
    assert_below(crowd_top_speed(&crowd) / edge, 0.01);
    crowd_free(&crowd);
}

static void balls_glance_off_each_other_at_their_angle(Dice *dice)
{
    const double radius = dice_scale(dice, 0.01, 0.1), speed = radius * dice_scale(dice, 2, 5);
    const double angle = dice_between(dice, 0, 60 * DEGREE);
    const Vec place = far_place(dice), normal = vec(cos(angle), sin(angle), 0);
    const Vec start = minus(place, plus(times(normal, 2 * radius), vec(0.2 * speed, 0, 0)));
    Crowd crowd = CROWD(
        "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'sphere': %.17g}, 'position': " VEC "}, "
        "{'shape': {'sphere': %.17g}, 'restitution': 1, 'friction': 0, 'position': " VEC
        ", 'velocity': [%.17g, 0, 0]}]}",
        radius, XYZ(place), radius, XYZ(start), speed);
    crowd_run(&crowd, 0.5);
    assert_below(distance(times(crowd.bodies->velocity, 1 / speed), times(normal, cos(angle))),
                 0.02);
    crowd_free(&crowd);
}

/* Where the lower of two rods is after a while, from the hook that they swing on. */
static Vec swing_from(Vec hook, double rod)
{
    Crowd crowd =
        CROWD("{'bodies': [{'name': 'a', 'shape': {'box': " VEC "}, 'position': " VEC "}, "
              "{'name': 'b', 'shape': {'box': " VEC "}, 'position': " VEC "}], 'joints': ["
              "{'type': 'hinge', 'a': 'world', 'b': 'a', 'axis': [0, 1, 0], 'anchor': " VEC "}, "
              "{'type': 'ball', 'a': 'a', 'b': 'b', 'anchor': " VEC "}]}",
              rod, rod / 5, rod / 5, XYZ(plus(hook, vec(rod / 2, 0, 0))), rod, rod / 5, rod / 5,
              XYZ(plus(hook, vec(1.5 * rod, 0, 0))), XYZ(hook), XYZ(plus(hook, vec(rod, 0, 0))));
    crowd_run(&crowd, 2 * sqrt(rod / GRAVITY));
    const Vec place = minus(crowd.bodies[1].position, hook);
    crowd_free(&crowd);
    return place;
}

static void double_pendulum_swings_as_at_the_origin(Dice *dice)
{
    const double rod = dice_scale(dice, 0.03, 1);
    const Vec near = swing_from(vec(0, 0, 0), rod), far = swing_from(far_place(dice), rod);
    assert_below(near.z, -rod);
    assert_below(distance(near, far) / rod, 0.002);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(slow_body_drifts_at_its_speed, 4),
        PROPERTY(box_slides_its_distance_and_stops, 4),
        PROPERTY(stack_stands_on_a_high_table, 4),
        PROPERTY(balls_glance_off_each_other_at_their_angle, 4),
        PROPERTY(double_pendulum_swings_as_at_the_origin, 4),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
