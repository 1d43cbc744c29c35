/* Small, slow things are as right 10 km from the origin as at it. */
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"
#include "support/workshop.h"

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

/* Balls about as small as a float's step out there. Enough of them are sorted into cells. */
static void tiny_balls_meet_before_they_overlap(Dice *dice)
{
    const double radius = dice_scale(dice, 5e-4, 5e-3);
    const int pairs = dice_roll(dice, 2) ? 10 : 400;
    const Vec place = times(unit(far_place(dice)), 1e4);
    Text bodies = {0};
    for (int i = 0; i < pairs; i++) {
        const Vec start = plus(place, vec(dice_between(dice, 0, 1), 0.1 * i, 0));
        text_printf(&bodies,
                    "%s{'shape': {'sphere': %.17g}, 'position': " VEC
                    ", 'velocity': [%.17g, 0, 0]}, "
                    "{'shape': {'sphere': %.17g}, 'position': " VEC "}",
                    i ? ", " : "", radius, XYZ(start), 4 * radius, radius,
                    XYZ(plus(start, vec(radius * dice_between(dice, 4, 5), 0, 0))));
    }
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [%s]}", bodies.data);
    crowd_run(&crowd, 1);
    assert_below(shoal_sim_info(crowd.sim).peak_penetration / radius, 0.01);
    assert_relative(crowd_top_speed(&crowd), 2 * radius, 0.01);
    crowd_free(&crowd);
    text_free(&bodies);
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

/* A wall, a small ball that the ray only grazes, and a slope of terrain, each `gap` away. */
static void range_sensors_read_to_a_micrometre(Dice *dice)
{
    const Vec eye = far_place(dice);
    const double gap = dice_scale(dice, 0.05, 0.3), radius = 0.002, miss = 0.9 * radius;
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'bodies': [{'name': 'eye', 'shape': {'sphere': 0.01}, "
        "'position': " VEC "}, {'shape': {'box': [0.02, 0.02, 0.02]}, 'position': " VEC "}, "
        "{'shape': {'sphere': %.17g}, 'position': " VEC "}, {'shape': {'mesh': {'vertices': "
        "[[-1, -1, -1], [1, -1, 1], [0, 1, 0]], 'triangles': [[0, 1, 2]]}}, 'position': " VEC "}], "
        "'sensors': [{'name': 'wall', 'type': 'range', 'body': 'eye', 'direction': [-1, 0, 0]}, "
        "{'name': 'ball', 'type': 'range', 'body': 'eye', 'direction': [0, 1, 0]}, "
        "{'name': 'slope', 'type': 'range', 'body': 'eye', 'direction': [1, 0, 0]}]}",
        XYZ(eye), XYZ(plus(eye, vec(-gap - 0.01, 0, 0))), radius,
        XYZ(plus(eye, vec(-miss, gap, 0))), XYZ(plus(eye, vec(gap, 0, 0))));
    assert_near(workshop_sense(shop, 0, "wall", 0), gap, 1e-6);
    assert_near(workshop_sense(shop, 0, "ball", 0), gap - sqrt(radius * radius - miss * miss),
                1e-6);
    assert_near(workshop_sense(shop, 0, "slope", 0), gap, 1e-6);
    workshop_close(shop);
}

static void reach_finds_the_angle_of_a_short_arm(Dice *dice)
{
    const Vec base = far_place(dice);
    const double arm = 0.05, angle = dice_between(dice, -1, 1);
    Workshop *shop = WORKSHOP(
        "{'robots': [{'position': " VEC ", 'type': {'bodies': [{'name': 'base', 'shape': "
        "{'sphere': 0.01}}, {'name': 'arm', 'shape': {'sphere': 0.01}, 'position': [%g, 0, 0]}], "
        "'joints': [{'type': 'hinge', 'a': 'base', 'b': 'arm', 'anchor': [0, 0, 0], 'motor': {}}], "
        "'connectors': [{'name': 'tip', 'body': 'arm', 'position': [%g, 0, 0], 'normal': [1, 0, "
        "0]}]}}]}",
        XYZ(base), arm, arm);
    const ShoalReachGoal goal = {
        .module = 1, .position = {base.x + arm * cos(angle), base.y + arm * sin(angle), base.z}};
    ShoalReach reach;
    assert_true(shoal_module_reach(workshop_module(shop, 1), 0, &goal, 1, &reach, NULL));
    assert_near(reach.targets[0].position, angle, 5e-4);
    workshop_close(shop);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(slow_body_drifts_at_its_speed, 4),
        PROPERTY(box_slides_its_distance_and_stops, 4),
        PROPERTY(stack_stands_on_a_high_table, 4),
        PROPERTY(balls_glance_off_each_other_at_their_angle, 4),
        PROPERTY(tiny_balls_meet_before_they_overlap, 6),
        PROPERTY(double_pendulum_swings_as_at_the_origin, 4),
        PROPERTY(range_sensors_read_to_a_micrometre, 8),
        PROPERTY(reach_finds_the_angle_of_a_short_arm, 4),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
