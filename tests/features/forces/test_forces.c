/* The force laws against closed forms. */
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"

#define UP vec(0, 0, 1)
#define WEIGHTLESS "'gravity': [0, 0, 0], "

static void constant_force_and_torque_give_a_parabola(Dice *dice)
{
    const double mass = dice_scale(dice, 1e-3, 1e3);
    const Vec push = times(dice_direction(dice), 3), twist = times(dice_direction(dice), 2);
    Crowd crowd = CROWD("{'bodies': [{'shape': {'sphere': 0.5}, 'mass': %.17g, 'force': " VEC
                        ", 'torque': " VEC "}]}",
                        mass, XYZ(times(push, mass)), XYZ(times(twist, 0.1 * mass)));
    crowd_run(&crowd, 1);
    const Vec total = minus(push, times(UP, GRAVITY));
    assert_below(distance(crowd.bodies->velocity, total), 1e-3);
    assert_below(distance(crowd.bodies->position, times(total, 0.5)), 1e-3);
    assert_below(distance(solid_axis(crowd.bodies, 0), rotate(rotation(unit(twist), 1), basis(0))),
                 1e-3);
    crowd_free(&crowd);
}

static void pushed_box_holds_until_friction_gives_out(Dice *dice)
{
    const double mass = dice_scale(dice, 1e-2, 1e2), limit = 0.5 * mass * GRAVITY;
    Crowd crowd = CROWD("{'ground': {}, 'bodies': ["
                        "{'shape': {'box': [0.2, 0.2, 0.05]}, 'position': [0, 0, 0.025], 'mass': "
                        "%.17g, 'force': [%.17g, 0, 0]},"
                        "{'shape': {'box': [0.2, 0.2, 0.05]}, 'position': [0, 1, 0.025], 'mass': "
                        "%.17g, 'force': [%.17g, 0, 0]}]}",
                        mass, 0.9 * limit, mass, 1.2 * limit);
    crowd_run(&crowd, 2);
    assert_below(fabs(crowd.bodies[0].position.x), 1e-3);
    assert_relative(crowd.bodies[1].velocity.x, 2 * 0.2 * 0.5 * GRAVITY, 0.02);
    crowd_free(&crowd);
}

static void thruster_off_centre_spins_its_body_up(Dice *dice)
{
    const double arm = dice_between(dice, 0.1, 0.5);
    Crowd crowd = CROWD("{" WEIGHTLESS
                        "'bodies': [{'shape': {'sphere': 0.5}, 'mass': 10}], 'forces': [{'type': "
                        "'thruster', 'force': [2, 0, 0], 'position': [0, %.17g, 0]}]}",
                        -arm);
    crowd_run(&crowd, 2);
    Vec velocity = vec(0, 0, 0);
    for (int i = 0; i < 2000; i++) {
        const double angle = arm * pow(1e-3 * (i + 0.5), 2);
        velocity = plus(velocity, times(vec(cos(angle), sin(angle), 0), 0.2e-3));
    }
    assert_relative(crowd.bodies->spin.z, 4 * arm, 1e-3);
    assert_below(distance(crowd.bodies->velocity, velocity), 1e-3);
    crowd_free(&crowd);
}

static void waves_and_pulses_give_their_impulse(Dice *dice)
{
    const double period = dice_between(dice, 0.3, 3);
    Crowd crowd =
        CROWD("{" WEIGHTLESS "'bodies': [{'shape': {'sphere': 0.5}, 'mass': 2}], 'forces': ["
              "{'type': 'load', 'force': [2, 0, 0], 'period': %.17g, 'phase': 0.25},"
              "{'type': 'load', 'acceleration': [0, 1, 0], 'period': 0.5, 'duty': '20%%'},"
              "{'type': 'load', 'force': [0, 0, 1], 'strength': -4, 'start': 0.5, 'stop': 1.25}]}",
              period);
    crowd_run(&crowd, 2);
    assert_near(crowd.bodies->velocity.x, sin(4 * M_PI / period) * period / (2 * M_PI), 1e-3);
    assert_near(crowd.bodies->velocity.y, 0.4, 1e-4);
    assert_near(crowd.bodies->velocity.z, -1.5, 1e-4);
    crowd_free(&crowd);
}

static Vec field_of_dipole(Vec moment, Vec at)
{
    return times(minus(times(unit(at), 3 * dot(moment, unit(at))), moment),
                 1e-7 / pow(length(at), 3));
}

/* The force is the gradient of the energy, which is taken numerically. */
static void two_dipoles_feel_the_force_and_torque_of_theory(Dice *dice)
{
    const double size = dice_scale(dice, 1e-4, 1), strength = 1e3 * pow(size, 3),
                 mass = 4e3 * pow(size, 3);
    const Vec apart = times(dice_direction(dice), size * dice_between(dice, 2.5, 10));
    const Vec moments[] = {times(dice_direction(dice), strength),
                           times(dice_direction(dice), strength)};
    const Quat turn = dice_rotation(dice);
    Crowd crowd =
        CROWD("{" WEIGHTLESS
              "'timestep': 1e-4, 'bodies': [{'name': 'a', 'shape': {'sphere': %.17g}, 'mass': "
              "%.17g}, {'name': 'b', 'shape': {'sphere': %.17g}, 'mass': %.17g, %s}], "
              "'forces': [{'type': 'dipole', 'body': 'a', 'moment': " VEC
              "}, {'type': 'dipole', 'body': 'b', 'moment': " VEC "}]}",
              size, mass, size, mass, pose_json(apart, turn).text, XYZ(moments[0]),
              XYZ(rotate(inverse(turn), moments[1])));
    crowd_run(&crowd, 1e-4);
    for (int i = 0; i < 2; i++) {
        const Vec at = times(apart, i ? 1 : -1),
                  torque = cross(moments[i], field_of_dipole(moments[!i], at));
        Vec force = vec(0, 0, 0);
        for (int axis = 0; axis < 3; axis++) {
            const Vec nudge = times(basis(axis), 1e-4 * size);
            const Vec change = minus(field_of_dipole(moments[!i], plus(at, nudge)),
                                     field_of_dipole(moments[!i], minus(at, nudge)));
            force = plus(force, times(basis(axis), dot(moments[i], change) / (2e-4 * size)));
        }
        assert_below(distance(times(crowd.bodies[i].velocity, mass / 1e-4), force) / length(force),
                     1e-3);
        assert_below(
            distance(times(crowd.bodies[i].spin, 0.4 * mass * size * size / 1e-4), torque) /
                length(torque),
            1e-3);
    }
    crowd_free(&crowd);
}

static void compass_keeps_its_energy_at_the_automatic_timestep(Dice *dice)
{
    const double field = dice_scale(dice, 1e-4, 1e-2), inertia = 0.4 * 0.004 * 0.005 * 0.005;
    Crowd crowd = CROWD(
        "{" WEIGHTLESS
        "'bodies': [{'shape': {'sphere': 0.005}, 'mass': 0.004}], 'forces': [{'type': 'dipole', "
        "'moment': [0.5, 0, 0]}, {'type': 'magnetic_field', 'field': [0, %.17g, 0]}]}",
        field);
    crowd_run(&crowd, 100 * sqrt(inertia / (0.5 * field)) * 2 * M_PI);
    const double energy = 0.5 * inertia * pow(length(crowd.bodies->spin), 2) -
                          0.5 * field * solid_axis(crowd.bodies, 0).y;
    assert_near(energy / (0.5 * field), 0, 0.02);
    crowd_free(&crowd);
}

static void magnet_lags_a_turning_field_by_the_angle_that_balances_drag(Dice *dice)
{
    const double share = dice_between(dice, 0.2, 0.9),
                 turning = share * 0.01 * 1e-3 / (8 * M_PI * 1e-6);
    Crowd crowd = CROWD("{'fluid': {'viscosity': 1}, 'bodies': [{'shape': {'sphere': 0.01}}], "
                        "'forces': [{'type': 'dipole', 'moment': [0.01, 0, 0]}, {'type': "
                        "'magnetic_field', 'field': ['1mT', 0, 0], 'rotation': [0, 0, %.17g]}]}",
                        turning);
    crowd_run(&crowd, 40);
    const Vec field = vec(cos(40 * turning), sin(40 * turning), 0);
    assert_relative(cross(solid_axis(crowd.bodies, 0), field).z, share, 0.01);
    crowd_free(&crowd);
}

static void strong_magnets_snap_together_and_stay(Dice *dice)
{
    Crowd crowd =
        CROWD("{'ground': {}, 'bodies': [{'name': 'a', 'shape': {'box': [0.01, 0.01, 0.01]}, "
              "'density': 7500, 'position': [0, 0, 0.005]}, {'name': 'b', 'shape': {'box': [0.01, "
              "0.01, 0.01]}, 'density': 7500, 'position': [0.03, %.17g, 0.005]}], "
              "'forces': [{'type': 'dipole', 'body': 'a', 'moment': [1, 0, 0]}, {'type': 'dipole', "
              "'body': 'b', 'moment': [1, 0, 0]}]}",
              dice_between(dice, -0.003, 0.003));
    crowd_run(&crowd, 0.5);
    assert_relative(distance(crowd.bodies[0].position, crowd.bodies[1].position), 0.01, 0.02);
    assert_below(length(crowd.bodies[0].velocity), 1e-3);
    crowd_free(&crowd);
}

static void script_steers_a_force_and_stops_the_stirring(Dice *dice)
{
    const double push = dice_between(dice, 1, 5);
    Crowd crowd =
        CROWD("{" WEIGHTLESS "'fluid': {'viscosity': 100, 'agitation': 1e-3}, 'bodies': [{'shape': "
              "{'sphere': 0.1}}], 'forces': [{'type': 'load', 'name': 'wind'}], "
              "'script': {'lua': 'function step(scene) scene:stir(0) scene:force([[wind]], {force "
              "= {0, %.17g, 0}, strength = 2}) end'}}",
              push);
    crowd_run(&crowd, 0.5);
    assert_below(distance(crowd.bodies->velocity, vec(0, 2 * push / (6 * M_PI * 100 * 0.1), 0)),
                 1e-5);
    crowd_free(&crowd);
}

#define BALL "'bodies': [{'name': 'ball', 'shape': {'sphere': 0.1}}]"

static void bad_forces_and_bad_combinations_are_named(UNUSED Dice *dice)
{
    static const char *const cases[][2] = {
        {"{'forces': [{'type': 'trhuster'}]}", "thruster"},
        {"{'forces': [{}]}", "forces[0].type"},
        {"{" BALL ", 'forces': [{'type': 'thruster', 'body': 'bal'}]}", "ball"},
        {"{" BALL ", 'forces': [{'type': 'sink'}]}", "is a \"sink\", which needs a \"fluid\""},
        {"{" BALL ", 'forces': [{'type': 'load', 'duty': 0.5}]}", "\"duty\" but no \"period\""},
        {"{" BALL ", 'forces': [{'type': 'dipole', 'position': [0.1, 0, 0]}]}", "on the surface"},
        {"{'bodies': [{'shape': {'sphere': 1}, 'static': true, 'force': [1, 0, 0]}]}",
         "static or kinematic, so no \"force\""},
        {"{'fluid': {}, 'particles': [{'type': 'water', 'shape': {'sphere': 0.1}}]}",
         "\"fluid\" does not act on \"particles\""},
        {"{'fluid': {'viscosity': 0, 'agitation': 1}}", "\"agitation\" acts through drag"},
        {"{'container': {'radius': 1, 'width': 1, 'height': 1}}", "either a \"radius\""},
        {"{'container': {'radius': 1}}", "needs \"height\""},
        {"{'container': {'radius': 1, 'height': 1}, 'bodies': [{'shape': {'sphere': 0.1}, "
         "'position': [2, 0, 0.5]}]}",
         "starts outside the \"container\""},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(constant_force_and_torque_give_a_parabola, 3),
        PROPERTY(pushed_box_holds_until_friction_gives_out, 2),
        PROPERTY(thruster_off_centre_spins_its_body_up, 2),
        PROPERTY(waves_and_pulses_give_their_impulse, 2),
        PROPERTY(two_dipoles_feel_the_force_and_torque_of_theory, 6),
        PROPERTY(compass_keeps_its_energy_at_the_automatic_timestep, 2),
        PROPERTY(magnet_lags_a_turning_field_by_the_angle_that_balances_drag, 2),
        PROPERTY(strong_magnets_snap_together_and_stay, 2),
        PROPERTY(script_steers_a_force_and_stops_the_stirring, 1),
        PROPERTY(bad_forces_and_bad_combinations_are_named, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
