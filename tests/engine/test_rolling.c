/* Rolling and twisting friction against closed forms. */
#include "base/text.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

/* A ball, or a cylinder that lies across its way. */
typedef struct Roller {
    double radius, friction;
    double inertia; /* Over mass times radius squared, about the point that it touches. */
    Vec way;
    Text body; /* Its keys. */
} Roller;

static Roller random_roller(Dice *dice)
{
    const double radius = dice_scale(dice, 0.005, 0.5), bearing = dice_between(dice, 0, 2 * M_PI);
    const bool is_ball = dice_roll(dice, 2);
    Roller roller = {radius, radius * dice_scale(dice, 0.005, 0.1), is_ball ? 1.4 : 1.5,
                     .way = vec(cos(bearing), sin(bearing), 0)};
    if (is_ball)
        text_printf(&roller.body, "'shape': {'sphere': %.17g}", radius);
    else
        text_printf(&roller.body, "'shape': {'cylinder': {'radius': %.17g, 'length': %g}}", radius,
                    3 * radius);
    text_printf(&roller.body, ", %s, 'density': %g, 'rolling_friction': %.17g",
                pose_json(vec(0, 0, radius), rotation(roller.way, M_PI / 2)).text,
                dice_scale(dice, 100, 1e4), roller.friction);
    return roller;
}

static void roller_stops_in_its_distance_and_stays(Dice *dice)
{
    Roller roller = random_roller(dice);
    const double braking = GRAVITY * roller.friction / (roller.radius * roller.inertia);
    const double time = dice_between(dice, 0.5, 1.5), reach = braking * time * time / 2;
    const Vec velocity = times(roller.way, braking * time);
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{%s, 'velocity': " VEC ", 'angular_velocity': " VEC "}]}",
              roller.body.data, XYZ(velocity), XYZ(cross(vec(0, 0, 1 / roller.radius), velocity)));
    crowd_run(&crowd, time + 0.5);
    assert_relative(dot(crowd.bodies->position, roller.way), reach, 0.02);
    assert_below(crowd_top_speed(&crowd) / length(velocity), 0.001);
    text_free(&roller.body);
    crowd_free(&crowd);
}

static double speed_down(const Roller *roller, double slope)
{
    const Vec gravity = times(plus(times(roller->way, slope), vec(0, 0, -1)), GRAVITY);
    Crowd crowd = CROWD("{'ground': {}, 'gravity': " VEC ", 'bodies': [{%s}]}", XYZ(gravity),
                        roller->body.data);
    crowd_run(&crowd, 1);
    const double speed = dot(crowd.bodies->velocity, roller->way);
    crowd_free(&crowd);
    return speed;
}

static void roller_holds_on_a_slope_up_to_its_limit(Dice *dice)
{
    Roller roller = random_roller(dice);
    const double limit = roller.friction / roller.radius, unit = GRAVITY * limit / roller.inertia;
    assert_near(speed_down(&roller, 0.9 * limit) / unit, 0, 0.001);
    assert_relative(speed_down(&roller, 1.5 * limit) / unit, 0.5, 0.02);
    text_free(&roller.body);
}

/* The larger of the two coefficients applies, whichever has it. */
static void spinning_ball_slows_evenly_and_stops(Dice *dice)
{
    const double radius = dice_scale(dice, 0.005, 0.5);
    const double friction = radius * dice_scale(dice, 0.002, 0.1);
    const double spin = friction * GRAVITY / (0.4 * radius * radius);
    const bool is_of_ground = dice_roll(dice, 2);
    Crowd crowd = CROWD("{'ground': {'twisting_friction': %.17g}, 'bodies': [{'shape': {'sphere': "
                        "%.17g}, 'position': [0, 0, %.17g], 'twisting_friction': %.17g, "
                        "'angular_velocity': [0, 0, %.17g]}]}",
                        friction / (is_of_ground ? 1 : 3), radius, radius,
                        friction / (is_of_ground ? 3 : 1), spin);
    crowd_run(&crowd, 0.5);
    assert_relative(crowd.bodies->spin.z, spin / 2, 0.02);
    crowd_run(&crowd, 0.6);
    assert_near(crowd.bodies->spin.z / spin, 0, 0.001);
    crowd_free(&crowd);
}

static void twisting_friction_leaves_rolling_alone(Dice *dice)
{
    const double radius = dice_scale(dice, 0.005, 0.5), speed = radius * dice_scale(dice, 1, 50);
    Crowd crowd = CROWD("{'ground': {'twisting_friction': %g}, 'bodies': [{'shape': {'sphere': "
                        "%.17g}, 'position': [0, 0, %.17g], 'velocity': [%.17g, 0, 0], "
                        "'angular_velocity': [0, %.17g, 0]}]}",
                        radius / 10, radius, radius, speed, speed / radius);
    crowd_run(&crowd, 1);
    assert_relative(crowd.bodies->velocity.x, speed, 0.005);
    crowd_free(&crowd);
}

/* Of a ball on a loose box, after so many seconds. */
static double travel_on_a_box(Dice *dice, double ratio, double speed, double seconds)
{
    const double radius = dice_scale(dice, 0.02, 0.2), height = dice_scale(dice, 0.02, 0.2);
    const Vec start =
        vec(dice_between(dice, -0.08, 0), dice_between(dice, -0.08, 0.08), height + radius);
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'shape': {'sphere': %.17g}, 'mass': %g, "
              "'position': " VEC ", 'velocity': [%g, 0, 0], 'angular_velocity': [0, %.17g, 0]}, "
              "{'shape': {'box': [0.2, 0.2, %.17g]}, 'position': [0, 0, %.17g], 'mass': 1}]}",
              radius, ratio, XYZ(start), speed, speed / radius, height, height / 2);
    crowd_run(&crowd, seconds);
    const double travel =
        hypot(crowd.bodies->position.x - start.x, crowd.bodies->position.y - start.y);
    crowd_free(&crowd);
    return travel;
}

static void heavy_ball_stays_where_it_rests_on_a_light_box(Dice *dice)
{
    assert_below(travel_on_a_box(dice, dice_scale(dice, 1, 1e4), 0, 5), 0.002);
}

static void slow_ball_keeps_rolling_on_a_loose_box(Dice *dice)
{
    const double speed = dice_scale(dice, 0.01, 0.08);
    assert_relative(travel_on_a_box(dice, dice_scale(dice, 0.01, 1), speed, 1), speed, 0.03);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(roller_stops_in_its_distance_and_stays, 6),
        PROPERTY(roller_holds_on_a_slope_up_to_its_limit, 4),
        PROPERTY(spinning_ball_slows_evenly_and_stops, 4),
        PROPERTY(twisting_friction_leaves_rolling_alone, 2),
        PROPERTY(heavy_ball_stays_where_it_rests_on_a_light_box, 4),
        PROPERTY(slow_ball_keeps_rolling_on_a_loose_box, 4),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
