/* What the fluid does to a cube far from any sink: drag, buoyancy, agitation and weighting. */
#include <stdio.h>

#include "support/tank_rig.h"

#define STILL "agitation=0 flow=0 near_field=0 "
/* In water a cube coasts for 13 cm. Here, the walls take under 0.5% of its energy. */
#define VAST "flow=0 tank_radius=15 tank_height=30 "

static const double drag = 12 * VISCOSITY * EDGE;
static const double inertia = CUBE_MASS * EDGE * EDGE / 6;

/* `excess` is the cube's density less the fluid's. */
static void check_terminal_velocity(double excess, double viscosity)
{
    const double expected = -excess * pow(EDGE, 3) * 9.81 / (12 * viscosity * EDGE);
    const double relaxation = CUBE_MASS / (12 * viscosity * EDGE);
    char settings[128];
    snprintf(settings, sizeof settings, STILL "tank_height=10 cube_density=%g viscosity=%g",
             1000 + excess, viscosity);
    TankRig rig = tank_start((TankPlan){.settings = settings, .free_cubes = 1, .runs = 8});
    uint32_t run = 0;
    while (fabs(tank_only_cube(&rig, run).position.z - 5) > 3)
        run++;
    tank_run(&rig, 12 * relaxation);
    const Solid before = tank_only_cube(&rig, run);
    tank_run(&rig, 10);
    assert_relative(before.velocity.z, expected, 1e-3);
    assert_relative((tank_only_cube(&rig, run).position.z - before.position.z) / 10, expected,
                    0.01);
    tank_free(&rig);
}

static void cube_sinks_or_rises_at_terminal_velocity(UNUSED void **state)
{
    check_terminal_velocity(0.1, VISCOSITY);
    check_terminal_velocity(-0.1, VISCOSITY);
}

static void terminal_velocity_holds_in_a_thick_fluid(UNUSED void **state)
{
    check_terminal_velocity(20, 100 * VISCOSITY);
}

/* The energy forgets itself in 4 s, so 1,024 cubes over 400 s give it to 0.4%. */
static void mean_energy_is_the_agitation_at_three_timesteps(UNUSED void **state)
{
    const char *settings[] = {VAST "timestep=0.01", VAST "timestep=0.02", VAST "timestep=0.2"};
    for (uint64_t i = 0; i < 3; i++) {
        TankRig rig = tank_finish((TankPlan){.settings = settings[i],
                                             .free_cubes = 256,
                                             .runs = 4,
                                             .seed = 10 * i,
                                             .duration = 400});
        assert_relative(tank_summary(&rig).mean_kinetic_energy.mean, AGITATION, 0.02);
        tank_free(&rig);
    }
}

/* A step is 2.4 relaxation times, so each of 51,200 samples is nearly independent. */
static void energy_is_shared_equally_even_when_drag_outpaces_the_step(UNUSED void **state)
{
    const int samples = 200;
    TankRig rig = tank_start((TankPlan){.settings = VAST "viscosity=1", .free_cubes = 256});
    Solid cubes[MOST_CUBES];
    Vec sum = {0};
    for (int sample = 0; sample < samples; sample++) {
        tank_step(&rig, 1);
        for (uint32_t i = tank_cubes(&rig, 0, cubes); i-- > 0;)
            sum = plus(sum, times_each(cubes[i].velocity, cubes[i].velocity));
    }
    const Vec energy = times(sum, 0.5 * CUBE_MASS / (256 * samples));
    for (int axis = 0; axis < 3; axis++)
        assert_relative(dot(energy, basis(axis)), AGITATION / 3, 0.025);
    assert_relative(tank_result(&rig, 0).mean_kinetic_energy, energy.x + energy.y + energy.z, 1e-4);
    tank_free(&rig);
}

static void agitation_torque_gives_its_share_of_energy_to_the_spin(UNUSED void **state)
{
    TankRig rig =
        tank_start((TankPlan){.settings = VAST "agitation_torque=50%", .free_cubes = 256});
    Solid cubes[MOST_CUBES];
    double sum = 0;
    for (int sample = 0; sample < 50; sample++) {
        tank_run(&rig, 5);
        for (uint32_t i = tank_cubes(&rig, 0, cubes); i-- > 0;)
            sum += 0.5 * inertia * dot(cubes[i].spin, cubes[i].spin);
    }
    assert_relative(sum / (256 * 50), 0.5 * AGITATION, 0.03);
    tank_free(&rig);
}

/* Some 28,000 displacements along an axis give it to 0.9%. */
static void cubes_diffuse_at_the_einstein_rate(UNUSED void **state)
{
    enum {
        RUNS = 4,
        CUBES = 256
    };
    static Solid before[RUNS][MOST_CUBES], after[MOST_CUBES];
    const double window = 40, relaxation = CUBE_MASS / drag;
    TankRig rig = tank_start(
        (TankPlan){.settings = VAST, .free_cubes = CUBES, .runs = RUNS, .duration = 1e4});
    double squares = 0, count = 0;
    for (int sample = 0; sample < 14; sample++) {
        for (uint32_t run = 0; run < RUNS; run++)
            tank_cubes(&rig, run, before[run]);
        tank_run(&rig, window);
        for (uint32_t run = 0; run < RUNS; run++)
            for (uint32_t i = tank_cubes(&rig, run, after); i-- > 0;)
                if (tank_clearance(before[run][i].position, 15, 30) > 2) {
                    squares += pow(distance(after[i].position, before[run][i].position), 2);
                    count++;
                }
    }
    const double diffusive_time = window + relaxation * expm1(-window / relaxation);
    assert_relative(squares / count / (6 * diffusive_time), 2 * AGITATION / 3 / drag, 0.03);
    tank_free(&rig);
}

/* Only the walls can spin a lone cube, so it is watched between its meetings with them. */
static void spin_decays_with_the_rotational_drag(UNUSED void **state)
{
    const double window = 0.2, rate = 7.2 * VISCOSITY * pow(EDGE, 3) / inertia;
    TankRig rig = tank_start((TankPlan){.settings = "flow=0 near_field=0", .free_cubes = 1});
    int checked = 0;
    for (int sample = 0; sample < 1000 && checked < 20; sample++) {
        const Solid before = tank_only_cube(&rig, 0);
        tank_run(&rig, window);
        if (length(before.spin) < 0.01 ||
            tank_clearance(before.position, TANK_RADIUS, TANK_HEIGHT) < 2.5 * EDGE)
            continue;
        assert_relative(log(length(before.spin) / length(tank_only_cube(&rig, 0).spin)) / window,
                        rate, 1e-3);
        checked++;
    }
    assert_int_equal(checked, 20);
    tank_free(&rig);
}

/* At any amplitude, through the arithmetic-geometric mean. */
static double pendulum_period(double frequency, double amplitude)
{
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 10; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * M_PI / (frequency * a);
}

/* When the cube's own z axis next swings through the vertical, in steps from now. */
static double steps_to_upright(const TankRig *rig, Vec lean, int crossings)
{
    double before = dot(lean, lean);
    for (int step = 1; step < 5000; step++) {
        tank_step(rig, 1);
        const Solid cube = tank_only_cube(rig, 0);
        const double after = dot(solid_axis(&cube, 2), lean);
        if (before * after < 0 && --crossings == 0)
            return step - after / (after - before);
        before = after;
    }
    return NAN;
}

static void weighted_cube_swings_with_the_pendulum_period(UNUSED void **state)
{
    const char *settings = STILL "weight_offset=1.5mm viscosity=1e-6 timestep=1ms";
    const double frequency = sqrt(CUBE_MASS * 9.81 * 1.5e-3 / inertia);
    for (uint64_t seed = 1; seed <= 3; seed++) {
        TankRig rig = tank_start((TankPlan){.settings = settings, .free_cubes = 1, .seed = seed});
        const Solid cube = tank_only_cube(&rig, 0);
        const Vec lean = times_each(solid_axis(&cube, 2), vec(1, 1, 0));
        const double expected = pendulum_period(frequency, solid_tilt(&cube));
        /* The third crossing ends a period and a quarter. */
        assert_relative(1e-3 * steps_to_upright(&rig, lean, 3) / 1.25, expected, 0.01);
        tank_free(&rig);
    }
}

static void weighted_cubes_come_to_float_upright(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){.settings = STILL "weight_offset=1.5mm", .duration = 60});
    Solid cubes[MOST_CUBES];
    for (uint32_t i = tank_cubes(&rig, 0, cubes); i-- > 0;)
        assert_below(solid_tilt(&cubes[i]), 0.1 * DEGREE);
    tank_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cube_sinks_or_rises_at_terminal_velocity),
        cmocka_unit_test(terminal_velocity_holds_in_a_thick_fluid),
        cmocka_unit_test(mean_energy_is_the_agitation_at_three_timesteps),
        cmocka_unit_test(energy_is_shared_equally_even_when_drag_outpaces_the_step),
        cmocka_unit_test(agitation_torque_gives_its_share_of_energy_to_the_spin),
        cmocka_unit_test(cubes_diffuse_at_the_einstein_rate),
        cmocka_unit_test(spin_decays_with_the_rotational_drag),
        cmocka_unit_test(weighted_cube_swings_with_the_pendulum_period),
        cmocka_unit_test(weighted_cubes_come_to_float_upright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
