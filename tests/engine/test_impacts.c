/* Blows pass along chains of balls, slow balls bounce, and bouncy bodies still come to rest. */
#include "base/text.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

#define STEEL "'density': 7800, 'restitution': 1, 'friction': 0"

static void last_of_a_row_of_touching_balls_takes_the_blow(Dice *dice)
{
    const int count = (int)dice_scale(dice, 3, 150);
    const double radius = dice_scale(dice, 0.005, 0.3), speed = dice_scale(dice, 0.05, 5);
    const double gap = radius * dice_between(dice, 0.1, 1);
    const Vec way = dice_direction(dice);
    Text balls = {0};
    for (int i = 0; i == 0 || i < count; i++)
        text_printf(&balls,
                    "%s{'shape': {'sphere': %.17g}, " STEEL ", 'position': " VEC
                    ", 'velocity': " VEC "}",
                    i ? ", " : "", radius, XYZ(times(way, i ? 2 * radius * i : -gap)),
                    XYZ(times(way, i ? 0 : speed)));
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [%s]}", balls.data);
    crowd_run(&crowd, gap / speed + 0.2 + 0.003 * count);
    for (int i = 0; i < count; i++)
        assert_below(
            distance(times(crowd.bodies[i].velocity, 1 / speed), times(way, i == count - 1)), 0.02);
    text_free(&balls);
    crowd_free(&crowd);
}

static void cradle_sends_out_as_many_balls_as_came_in(Dice *dice)
{
    const int count = 4 + dice_roll(dice, 4), lifted = 1 + dice_roll(dice, 2);
    const double radius = dice_scale(dice, 0.008, 0.1), cord = radius * dice_between(dice, 8, 16);
    const double angle = dice_between(dice, 10, 45) * DEGREE;
    Text balls = {0}, joints = {0};
    for (int i = 0; i < count; i++) {
        const Vec hook = vec(2 * radius * i, 0, 0);
        const Vec down = rotate(rotation(vec(0, 1, 0), i < lifted ? angle : 0), vec(0, 0, -cord));
        text_printf(&balls,
                    "%s{'name': 'b%d', 'shape': {'sphere': %.17g}, " STEEL ", 'position': " VEC "}",
                    i ? ", " : "", i, radius, XYZ(plus(hook, down)));
        text_printf(
            &joints,
            "%s{'type': 'hinge', 'a': 'world', 'b': 'b%d', 'axis': [0, 1, 0], 'anchor': " VEC "}",
            i ? ", " : "", i, XYZ(hook));
    }
    Crowd crowd = CROWD("{'bodies': [%s], 'joints': [%s]}", balls.data, joints.data);
    crowd_run(&crowd, M_PI * sqrt(cord / GRAVITY) * (1 + angle * angle / 16));
    for (int i = 0; i < count; i++)
        assert_near((crowd.bodies[i].position.x - 2 * radius * i) / (cord * sin(angle)),
                    i >= count - lifted, 0.04);
    text_free(&balls);
    text_free(&joints);
    crowd_free(&crowd);
}

static void unlike_balls_in_a_row_keep_momentum_and_energy(Dice *dice)
{
    const int count = 3 + dice_roll(dice, 4);
    const double radius = dice_scale(dice, 0.01, 0.3), speed = dice_scale(dice, 0.1, 5);
    Text balls = {0};
    for (int i = 0; i < count; i++)
        text_printf(&balls,
                    "%s{'shape': {'sphere': %.17g}, 'restitution': 1, 'density': %g, "
                    "'position': [%.17g, 0, 0], 'velocity': [%.17g, 0, 0]}",
                    i ? ", " : "", radius, dice_scale(dice, 1000, 1e4),
                    i ? 2 * radius * i : -0.025 * speed, i ? 0 : speed);
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [%s]}", balls.data);
    crowd_run(&crowd, 0.3);
    double momentum = 0, energy = 0;
    for (const Solid *ball = crowd.bodies; ball < crowd.bodies + count; ball++) {
        momentum += ball->mass * ball->velocity.x;
        energy += solid_kinetic_energy(ball);
    }
    assert_relative(momentum, crowd.bodies->mass * speed, 0.001);
    assert_relative(energy, crowd.bodies->mass * speed * speed / 2, 0.02);
    text_free(&balls);
    crowd_free(&crowd);
}

static void slow_ball_bounces_off_a_cushion(Dice *dice)
{
    const double radius = dice_scale(dice, 0.01, 0.1), speed = dice_scale(dice, 0.01, 1);
    const double restitution = dice_between(dice, 0.2, 1), time = dice_between(dice, 0.1, 0.2);
    Crowd crowd =
        CROWD("{'ground': {'friction': 0}, 'bodies': [{'shape': {'sphere': %.17g}, 'friction': 0, "
              "'restitution': %.17g, 'position': " VEC ", 'velocity': [%.17g, 0, 0]}, "
              "{'shape': {'box': [1, 1, 1]}, 'position': [0.5, 0, 0], 'static': true}]}",
              radius, restitution, -radius - speed * time, 0.0, radius, speed);
    crowd_run(&crowd, 0.4);
    assert_near(crowd.bodies->velocity.x / speed, -restitution, 0.02);
    assert_near(crowd.bodies->position.z / radius, 1, 0.02);
    crowd_free(&crowd);
}

static void assert_stays_still(Crowd *crowd, double size)
{
    double fastest = 0;
    for (int step = 0; step < 30; step++) {
        crowd_step(crowd, 1);
        fastest = fmax(fastest, crowd_top_speed(crowd));
    }
    assert_below(fastest / size, 0.01);
}

static void bouncing_ball_stops_when_its_bounces_add_up(Dice *dice)
{
    const double radius = dice_scale(dice, 0.005, 0.3), drop = dice_scale(dice, 0.01, 1);
    const double restitution = dice_between(dice, 0.3, 0.9);
    Crowd crowd = CROWD("{'ground': {}, 'bodies': [{'shape': {'sphere': %.17g}, 'restitution': "
                        "%.17g, 'position': [0, 0, %.17g]}]}",
                        radius, restitution, radius + drop);
    crowd_run(&crowd, 1.1 * sqrt(2 * drop / GRAVITY) * (1 + restitution) / (1 - restitution) + 0.2);
    assert_stays_still(&crowd, radius);
    assert_near(crowd.bodies->position.z / radius, 1, 0.02);
    crowd_free(&crowd);
}

static void bouncy_box_that_is_dropped_comes_to_rest(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 0.5), restitution = dice_between(dice, 0.3, 0.8);
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'shape': {'box': " VEC "}, 'restitution': %.17g, %s}]}",
              edge, 0.8 * edge, 0.6 * edge, restitution,
              pose_json(vec(0, 0, 2 * edge), dice_rotation(dice)).text);
    crowd_run(&crowd, 1 + 40 * sqrt(edge / GRAVITY));
    assert_stays_still(&crowd, edge);
    crowd_free(&crowd);
}

static void stack_of_bouncy_cubes_stays_still(Dice *dice)
{
    const int count = 2 + dice_roll(dice, 7);
    const double edge = dice_scale(dice, 0.01, 1), restitution = dice_scale(dice, 0.5, 1);
    Crowd crowd =
        CROWD("{'ground': {}, 'generators': [{'grid': {'count': [1, 1, %d]}, 'body': "
              "{'shape': {'box': " VEC "}, 'position': [0, 0, %.17g], 'restitution': %g}}]}",
              count, edge, edge, edge, edge / 2, restitution);
    crowd_run(&crowd, 1.5);
    assert_stays_still(&crowd, edge);
    assert_relative(crowd.bodies[count - 1].position.z, (count - 0.5) * edge, 0.01);
    crowd_free(&crowd);
}

static void heavy_box_lands_dead_on_a_light_one(Dice *dice)
{
    const double edge = dice_scale(dice, 0.01, 1), ratio = dice_scale(dice, 100, 1e4);
    const double speed = sqrt(2 * GRAVITY * edge * dice_scale(dice, 0.3, 30));
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'shape': {'box': " VEC
              "}, 'mass': 1, 'position': [0, 0, %.17g]}, "
              "{'shape': {'box': " VEC
              "}, 'mass': %.17g, 'position': [0, 0, %.17g], 'velocity': [0, 0, %.17g]}]}",
              edge, edge, edge, edge / 2, 2 * edge, 2 * edge, 2 * edge, ratio, 2.1 * edge, -speed);
    for (int step = 0; step < 15; step++) {
        crowd_step(&crowd, 1);
        const Vec velocity = crowd.bodies[1].velocity;
        assert_below(length(vec(velocity.x, velocity.y, fmax(velocity.z, 0))) / speed, 0.05);
    }
    assert_below(length(crowd.bodies[1].velocity) / speed, 0.05);
    assert_near(crowd.bodies[1].position.z / edge, 2, 0.05);
    assert_below(shoal_sim_info(crowd.sim).peak_penetration / edge, 0.01);
    crowd_free(&crowd);
}

/* Galperin's billiard: the light ball rattles to and fro, and the heavy one turns back. */
static void ball_that_rattles_before_a_heavy_one_keeps_the_energy(Dice *dice)
{
    const double ratio = dice_scale(dice, 30, 1e4);
    Crowd crowd = CROWD("{'gravity': [0, 0, 0], 'bodies': [{'shape': {'sphere': 0.1}, 'mass': "
                        "%.17g, 'restitution': 1, "
                        "'position': [0.4, 0, 0], 'velocity': [-0.5, 0, 0]}, {'shape': {'sphere': "
                        "0.02}, 'mass': 1, "
                        "'restitution': 1, 'position': [0.2, 0, 0]}, {'shape': {'box': [1, 1, 1]}, "
                        "'static': true, 'position': [-0.5, 0, 0]}]}",
                        ratio);
    crowd_run(&crowd, 2);
    const double energy =
        solid_kinetic_energy(crowd.bodies) + solid_kinetic_energy(crowd.bodies + 1);
    assert_above(crowd.bodies->velocity.x, 0);
    assert_relative(energy, 0.125 * ratio, 0.05);
    crowd_free(&crowd);
}

static void heavy_box_bounces_back_off_an_elastic_ball(Dice *dice)
{
    const double ratio = dice_scale(dice, 10, 1e4), drop = dice_scale(dice, 0.05, 1);
    const bool is_fixed = dice_roll(dice, 2);
    Crowd crowd = CROWD(
        "{'ground': {}, 'bodies': [{'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': %.17g, "
        "'position': [0, 0, %.17g]}, {'shape': {'sphere': 0.02}, 'mass': 0.03, 'restitution': 1, "
        "'position': [0, 0, 0.12]}, {'shape': {'box': [1, 1, 0.1]}, 'position': [0, 0, 0.05], "
        "%s}]}",
        0.03 * ratio, 0.19 + drop, is_fixed ? "'static': true" : "'mass': 100");
    crowd_run(&crowd, sqrt(2 * drop / GRAVITY) + 0.08);
    const Solid *box = crowd.bodies;
    assert_above(box->velocity.z, 0);
    assert_relative(box->position.z - 0.19 + solid_kinetic_energy(box) / (box->mass * GRAVITY),
                    drop, 0.05);
    crowd_free(&crowd);
}

static double energy_of(const Crowd *crowd)
{
    double sum = 0;
    for (const Solid *body = crowd->bodies; body < crowd->bodies + crowd->count; body++)
        sum += solid_kinetic_energy(body) + body->mass * GRAVITY * body->position.z;
    return sum;
}

static void unlike_bodies_tumble_onto_each_other_and_gain_no_energy(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 0.3), heaviest = dice_scale(dice, 10, 1e4);
    Text bodies = {0};
    for (int i = 0; i < 4; i++) {
        const double mass = i < 3 ? dice_scale(dice, 1, heaviest) : heaviest;
        const Vec place =
            vec(dice_between(dice, -0.2, 0.2), dice_between(dice, -0.2, 0.2), 1 + 2 * i);
        text_printf(&bodies, "%s{'mass': %g, %s, 'shape': ", i ? ", " : "", mass,
                    pose_json(times(place, edge), dice_rotation(dice)).text);
        if (dice_roll(dice, 2))
            text_printf(&bodies, "{'sphere': %g}}", edge / 2);
        else
            text_printf(&bodies, "{'box': " VEC "}}", 1.6 * edge, edge, 0.4 * edge);
    }
    Crowd crowd = CROWD("{'ground': {}, 'bodies': [%s]}", bodies.data);
    crowd_step(&crowd, 1);
    const double start = energy_of(&crowd);
    double least = start;
    for (int step = 0; step < 160 * sqrt(edge); step++) {
        crowd_step(&crowd, 1);
        least = fmin(least, energy_of(&crowd));
        assert_below((energy_of(&crowd) - least) / start, 0.01);
    }
    text_free(&bodies);
    crowd_free(&crowd);
}

static void lid_does_not_press_marbles_into_each_other(Dice *dice)
{
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'shape': {'box': [0.098, 0.098, 0.05]}, 'mass': %g, "
              "'position': [0, 0, 0.12]}, {'static': true, 'shape': {'compound': ["
              "{'shape': {'box': [0.02, 0.3, 0.6]}, 'position': [0.06, 0, 0]}, "
              "{'shape': {'box': [0.02, 0.3, 0.6]}, 'position': [-0.06, 0, 0]}, "
              "{'shape': {'box': [0.3, 0.02, 0.6]}, 'position': [0, 0.06, 0]}, "
              "{'shape': {'box': [0.3, 0.02, 0.6]}, 'position': [0, -0.06, 0]}]}}], "
              "'generators': [{'seed': %d, 'grid': {'count': [4, 4, 3], 'spacing': [0.024, 0.024, "
              "0.024], "
              "'jitter': 0.0015}, 'body': {'shape': {'sphere': 0.01}, 'mass': 0.01, "
              "'position': [-0.036, -0.036, 0.013]}}]}",
              dice_scale(dice, 1, 100), dice_roll(dice, 1000));
    crowd_step(&crowd, 20);
    assert_below(shoal_sim_info(crowd.sim).peak_penetration / 0.02, 0.1);
    crowd_free(&crowd);
}

static void coin_clatters_without_dipping_through_the_floor(Dice *dice)
{
    const Vec spin = times(dice_direction(dice), dice_between(dice, 0, 60));
    Crowd crowd = CROWD(
        "{'ground': {}, 'bodies': [{'shape': {'cylinder': {'radius': 0.012, "
        "'length': 0.002}}, %s, 'angular_velocity': " VEC "}]}",
        pose_json(vec(0, 0, dice_between(dice, 0.03, 0.5)), dice_rotation(dice)).text, XYZ(spin));
    crowd_run(&crowd, 1);
    assert_below(shoal_sim_info(crowd.sim).peak_penetration / 0.002, 0.25);
    crowd_free(&crowd);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(last_of_a_row_of_touching_balls_takes_the_blow, 24),
        PROPERTY(cradle_sends_out_as_many_balls_as_came_in, 6),
        PROPERTY(unlike_balls_in_a_row_keep_momentum_and_energy, 6),
        PROPERTY(heavy_box_lands_dead_on_a_light_one, 6),
        PROPERTY(ball_that_rattles_before_a_heavy_one_keeps_the_energy, 4),
        PROPERTY(heavy_box_bounces_back_off_an_elastic_ball, 4),
        PROPERTY(unlike_bodies_tumble_onto_each_other_and_gain_no_energy, 8),
        PROPERTY(lid_does_not_press_marbles_into_each_other, 2),
        PROPERTY(coin_clatters_without_dipping_through_the_floor, 4),
        PROPERTY(slow_ball_bounces_off_a_cushion, 6),
        PROPERTY(bouncing_ball_stops_when_its_bounces_add_up, 6),
        PROPERTY(bouncy_box_that_is_dropped_comes_to_rest, 4),
        PROPERTY(stack_of_bouncy_cubes_stays_still, 4),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
