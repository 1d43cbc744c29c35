/* Contacts and joints under a steady load give by under 1% of the thinner body. */
#include "base/text.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

#define TOLERANCE 0.01

/* The deepest overlap after any step, with the ground too. */
static double deepest_over(Crowd *crowd, int steps)
{
    double deepest = 0;
    for (int step = 0; step < steps; step++) {
        crowd_step(crowd, 1);
        deepest = fmax(deepest, crowd_deepest_overlap(crowd));
        for (const Solid *body = crowd->bodies;
             crowd->scene->has_ground && body < crowd->bodies + crowd->count; body++)
            deepest = fmax(deepest, solid_reach(body, vec(0, 0, -1)) - body->position.z);
    }
    return deepest;
}

static void jaws_hold_a_cube_at_any_force(Dice *dice)
{
    const double edge = dice_scale(dice, 0.01, 0.3), thickness = edge / 4;
    const double mass = dice_scale(dice, 200, 8000) * pow(edge, 3);
    const double jaw = mass * dice_scale(dice, 0.1, 10), at = (edge + thickness) / 2;
    const double force = mass * GRAVITY * dice_scale(dice, 10, 1e4);
    const Vec size = vec(thickness, 0.75 * edge, 0.75 * edge);
    Crowd crowd = CROWD(
        "{'bodies': [{'shape': {'box': " VEC "}, 'mass': %.17g}, "
        "{'name': 'l', 'shape': {'box': " VEC "}, 'mass': %.17g, 'position': [%.17g, 0, 0]}, "
        "{'name': 'r', 'shape': {'box': " VEC "}, 'mass': %.17g, 'position': [%.17g, 0, 0]}], "
        "'joints': [{'name': 'a', 'type': 'slider', 'a': 'world', 'b': 'l', 'axis': [1, 0, 0], "
        "'motor': {'position': %g, 'max_speed': %g, 'max_force': %.17g}}, "
        "{'name': 'b', 'type': 'slider', 'a': 'world', 'b': 'r', 'axis': [-1, 0, 0]}], "
        "'gears': [{'driver': 'a', 'driven': 'b', 'ratio': 1}]}",
        edge, edge, edge, mass, XYZ(size), jaw, -at, XYZ(size), jaw, at, edge / 2,
        edge * dice_scale(dice, 1, 10), force);
    assert_below(deepest_over(&crowd, 20) / thickness, TOLERANCE);
    const Vec held = crowd.bodies[0].position;
    assert_below(length(held) / edge, 0.25);
    assert_below(deepest_over(&crowd, 60) / thickness, TOLERANCE);
    assert_below(distance(crowd.bodies[0].position, held) / edge, TOLERANCE);
    crowd_free(&crowd);
}

static void lever_does_not_press_a_cube_into_the_ground(Dice *dice)
{
    const double edge = dice_scale(dice, 0.01, 0.3), reach = edge * dice_between(dice, 2, 6);
    const double force = 1000 * pow(edge, 3) * GRAVITY * dice_scale(dice, 10, 1e4);
    Crowd crowd = CROWD(
        "{'ground': {}, 'bodies': [{'shape': {'box': " VEC "}, 'position': " VEC "}, "
        "{'name': 'lever', 'shape': {'box': " VEC "}, 'position': " VEC "}], "
        "'joints': [{'type': 'hinge', 'a': 'world', 'b': 'lever', 'axis': [0, 1, 0], 'anchor': " VEC
        ", 'motor': {'torque': %.17g}}]}",
        edge, edge, edge, reach, 0.0, edge / 2, reach + edge, edge, edge, (reach + edge) / 2, 0.0,
        1.5 * edge, 0.0, 0.0, 1.5 * edge, force * reach);
    assert_below(deepest_over(&crowd, 60) / edge, TOLERANCE);
    assert_below(distance(crowd.bodies[0].position, vec(reach, 0, edge / 2)) / edge, 2 * TOLERANCE);
    crowd_free(&crowd);
}

static void crate_stands_on_light_feet(Dice *dice)
{
    const double foot = dice_scale(dice, 0.01, 0.2), edge = foot * dice_between(dice, 5, 20);
    const double mass = 1000 * pow(foot, 3) * dice_scale(dice, 100, 1e4);
    const Vec start = vec(edge * dice_between(dice, -0.05, 0.05), 0, foot + edge / 2);
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'shape': {'box': " VEC "}, 'position': " VEC
              ", 'mass': %.17g}], 'generators': [{'grid': {'count': [2, 2, 1], 'spacing': " VEC
              "}, 'body': {'shape': {'box': " VEC "}, 'position': " VEC "}}]}",
              edge, edge, edge, XYZ(start), mass, 0.7 * edge, 0.7 * edge, foot, foot, foot, foot,
              -0.35 * edge, -0.35 * edge, foot / 2);
    assert_below(deepest_over(&crowd, 100) / foot, TOLERANCE);
    /* There is a contact under each foot and one over it. */
    assert_below(distance(crowd.bodies[0].position, start) / foot, 2 * TOLERANCE);
    assert_below(crowd_top_speed(&crowd) / foot, 0.01);
    crowd_free(&crowd);
}

static Crowd stack_of(int count, Vec size, double density)
{
    return CROWD("{'ground': {}, 'generators': [{'grid': {'count': [1, 1, %d]}, 'body': {'shape': "
                 "{'box': " VEC "}, 'position': [0, 0, %.17g], 'density': %g}}]}",
                 count, XYZ(size), size.z / 2, density);
}

static void cards_keep_their_thickness(Dice *dice)
{
    const int count = 20 + dice_roll(dice, 41);
    const double thickness = dice_scale(dice, 2e-4, 2e-3), width = dice_scale(dice, 0.05, 0.2);
    Crowd crowd = stack_of(count, vec(width, 0.7 * width, thickness), dice_scale(dice, 500, 8000));
    assert_below(deepest_over(&crowd, 30) / thickness, TOLERANCE);
    assert_relative(crowd.bodies[count - 1].position.z, (count - 0.5) * thickness, TOLERANCE);
    crowd_free(&crowd);
}

static void check_tower(int count, double edge, double density)
{
    Crowd crowd = stack_of(count, vec(edge, edge, edge), density);
    /* A rod as tall would fall from a lean of 1e-5 rad in this time. */
    crowd_run(&crowd, 10 * sqrt(count * edge / GRAVITY));
    assert_below(deepest_over(&crowd, 1) / edge, TOLERANCE);
    const Vec top = crowd.bodies[count - 1].position;
    assert_relative(top.z, (count - 0.5) * edge, TOLERANCE);
    assert_below(hypot(top.x, top.y) / top.z, 0.005); /* It sways as it takes up its weight. */
    crowd_free(&crowd);
}

static void aligned_tower_stands(Dice *dice)
{
    const int count = 15 + dice_roll(dice, 36);
    const double edge = dice_scale(dice, 0.01, 1);
    check_tower(count, edge, dice_scale(dice, 100, 1e4));
}

static void aligned_tower_of_a_hundred_stands(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 1);
    check_tower(100, edge, dice_scale(dice, 100, 1e4));
}

static void welded_tower_bears_a_load_at_its_side(Dice *dice)
{
    const int count = 3 + dice_roll(dice, 6);
    const double edge = dice_scale(dice, 0.02, 0.5), ratio = dice_scale(dice, 10, 1e4);
    const Vec start = vec(edge, 0, (count - 1) * edge);
    Text bodies = {0}, joints = {0};
    for (int i = 0; i <= count; i++) {
        const Vec at = i < count ? vec(0, 0, i * edge) : start;
        text_printf(&bodies,
                    "%s{'name': 'b%d', 'shape': {'box': " VEC "}, 'position': " VEC
                    ", 'density': %g}",
                    i ? ", " : "", i, edge, edge, edge, XYZ(at), i < count ? 100 : 100 * ratio);
        if (i > 0)
            text_printf(&joints, ", {'type': 'fixed', 'a': 'b%d', 'b': 'b%d'}", i - 1, i);
    }
    Crowd crowd =
        CROWD("{'bodies': [%s], 'joints': [{'type': 'fixed', 'a': 'world', 'b': 'b0'}%s]}",
              bodies.data, joints.data);
    crowd_run(&crowd, 1);
    double furthest = 0;
    for (int step = 0; step < 50; step++) {
        crowd_step(&crowd, 1);
        furthest = fmax(furthest, distance(crowd.bodies[count].position, start));
    }
    assert_below(furthest / edge, TOLERANCE);
    assert_below(shoal_sim_info(crowd.sim).peak_joint_gap / edge, TOLERANCE);
    text_free(&bodies);
    text_free(&joints);
    crowd_free(&crowd);
}

static Vec end_of(const Solid *link, double side)
{
    return plus(link->position, times(solid_axis(link, 2), side * link->edges.z / 2));
}

/* Iterations that ran away would throw the loads off. */
static void light_bench_bears_a_load_at_each_end(Dice *dice)
{
    const double edge = dice_scale(dice, 0.025, 0.4), mass = dice_scale(dice, 500, 1e4);
    const double thickness = 0.32 * edge, top = 1.5 * edge + thickness;
    Text bodies = {0};
    for (int side = -1; side <= 1; side += 2)
        text_printf(&bodies,
                    ", {'shape': {'box': " VEC "}, 'mass': %.17g, 'position': [%.17g, 0, %.17g]}"
                    ", {'shape': {'box': " VEC "}, 'mass': 1, 'position': [%.17g, 0, %.17g]}",
                    edge, edge, edge, mass, 6.4 * edge * side, top, edge, edge, edge,
                    4 * edge * side, edge / 2);
    Crowd crowd = CROWD("{'ground': {}, 'bodies': [{'shape': {'box': " VEC
                        "}, 'mass': 1, 'position': [0, 0, %.17g]}%s]}",
                        16 * edge, 1.5 * edge, thickness, edge + thickness / 2, bodies.data);
    crowd_run(&crowd, 0.5);
    for (int side = -1; side <= 1; side += 2)
        assert_below(distance(crowd.bodies[2 + side].position, vec(6.4 * edge * side, 0, top)) /
                         edge,
                     TOLERANCE);
    text_free(&bodies);
    crowd_free(&crowd);
}

static void chain_bears_a_swinging_weight(Dice *dice)
{
    const int count = 2 + dice_roll(dice, 7);
    const double width = dice_scale(dice, 0.01, 0.1), pitch = 4 * width;
    const double ratio = dice_scale(dice, 10, 1e4);
    const Quat turn = rotation(vec(0, 1, 0), dice_between(dice, 0, 45 * DEGREE));
    const Vec down = rotate(turn, vec(0, 0, -pitch));
    Text bodies = {0}, joints = {0};
    for (int i = 0; i <= count; i++) {
        const double across = i < count ? width : pitch;
        text_printf(&bodies, "%s{'name': 'b%d', 'shape': {'box': " VEC "}, %s, 'mass': %.17g}",
                    i ? ", " : "", i, across, across, pitch,
                    pose_json(times(down, i + 0.5), turn).text,
                    1000 * width * width * pitch * (i < count ? 1 : ratio));
        if (i > 0)
            text_printf(&joints, ", {'type': 'ball', 'a': 'b%d', 'b': 'b%d', 'anchor': " VEC "}",
                        i - 1, i, XYZ(times(down, i)));
    }
    Crowd crowd = CROWD("{'bodies': [%s], 'joints': [{'type': 'ball', 'a': 'world', 'b': 'b0', "
                        "'anchor': [0, 0, 0]}%s]}",
                        bodies.data, joints.data);
    double widest = 0;
    for (int step = 0; step < 80; step++) {
        crowd_step(&crowd, 1);
        for (int i = 0; i <= count; i++)
            widest = fmax(widest, distance(end_of(&crowd.bodies[i], 1),
                                           i ? end_of(&crowd.bodies[i - 1], -1) : vec(0, 0, 0)));
    }
    assert_below(widest / width, TOLERANCE);
    text_free(&bodies);
    text_free(&joints);
    crowd_free(&crowd);
}

static void friction_holds_a_heavy_box_on_a_light_pad(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 1), width = edge * dice_between(dice, 0.8, 1.4);
    const double slope = atan(0.5 * dice_between(dice, 0.3, 0.95));
    Crowd crowd =
        CROWD("{'ground': {}, 'gravity': " VEC ", 'bodies': [{'shape': {'box': " VEC
              "}, 'position': [0, 0, %.17g], 'mass': 1}, {'shape': {'box': " VEC
              "}, 'position': [0, 0, %.17g], 'mass': %g}]}",
              GRAVITY * sin(slope), 0.0, -GRAVITY * cos(slope), edge, edge, 0.2 * edge, 0.1 * edge,
              width, width, 0.4 * edge, 0.4 * edge, dice_scale(dice, 100, 1e4));
    crowd_run(&crowd, 3 * sqrt(edge) + 0.5);
    const Vec settled = crowd.bodies[1].position;
    crowd_run(&crowd, 1);
    assert_below(fabs(settled.x) / edge, 2 * TOLERANCE);
    assert_below(fabs(crowd.bodies[1].position.x - settled.x) / edge, 1e-3);
    crowd_free(&crowd);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(jaws_hold_a_cube_at_any_force, 4),
        PROPERTY(lever_does_not_press_a_cube_into_the_ground, 4),
        PROPERTY(crate_stands_on_light_feet, 4),
        PROPERTY(friction_holds_a_heavy_box_on_a_light_pad, 4),
        PROPERTY(cards_keep_their_thickness, 2),
        PROPERTY(aligned_tower_stands, 2),
        PROPERTY(aligned_tower_of_a_hundred_stands, 1),
        PROPERTY(welded_tower_bears_a_load_at_its_side, 3),
        PROPERTY(light_bench_bears_a_load_at_each_end, 4),
        PROPERTY(chain_bears_a_swinging_weight, 3),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
