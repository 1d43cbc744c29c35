/* The pull of sinks on one cube in still water. */
#include "support/tank_rig.h"

#define STILL "agitation=0 near_field=0 "

typedef struct Pump {
    double flow; /* Times the gain. */
    int sink_count;
    Vec sinks[2]; /* In the floor. */
} Pump;

typedef struct Path {
    Vec position, velocity;
} Path;

/* A cube is still clear of the floor at this height, however it is turned. */
static const double arrival_height = EDGE;

static Path rate_of(const Pump *pump, Path at)
{
    const double sink_radius = 1e-3;
    const double strength =
        6 * VISCOSITY * EDGE * pump->flow * sink_radius * sink_radius / pump->sink_count;
    Vec force = times(at.velocity, -12 * VISCOSITY * EDGE);
    for (int i = 0; i < pump->sink_count; i++) {
        const Vec to_sink = minus(pump->sinks[i], at.position);
        force = plus(force, times(unit(to_sink), strength / dot(to_sink, to_sink)));
    }
    return (Path){at.velocity, times(force, 1 / CUBE_MASS)};
}

static Path advanced(Path at, Path rate, double time)
{
    return (Path){plus(at.position, times(rate.position, time)),
                  plus(at.velocity, times(rate.velocity, time))};
}

/* By the midpoint rule, at a twentieth of the tank's step. */
static double integrate_to_arrival(const Pump *pump, Path *path)
{
    const double h = TIMESTEP / 20;
    int steps = 0;
    for (; path->position.z > arrival_height; steps++)
        *path = advanced(*path, rate_of(pump, advanced(*path, rate_of(pump, *path), h / 2)), h);
    return steps * h;
}

static void check_approach(const char *shape, const char *settings, Pump pump)
{
    int checked = 0;
    for (uint64_t seed = 1; checked < 4; seed++) {
        TankRig rig = tank_start(
            (TankPlan){.shape = shape, .settings = settings, .free_cubes = 1, .seed = seed});
        const Solid start = tank_only_cube(&rig, 0);
        if (start.position.z > 2 * arrival_height) {
            Path path = {start.position, start.velocity};
            const double expected = integrate_to_arrival(&pump, &path);
            tank_run(&rig, 0.98 * expected);
            for (int step = 0; step < 2000 && tank_only_cube(&rig, 0).position.z > arrival_height;
                 step++)
                tank_step(&rig, 1);
            assert_relative(tank_result(&rig, 0).simulated_seconds, expected, 0.005);
            assert_below(distance(tank_only_cube(&rig, 0).position, path.position), 0.05 * EDGE);
            checked++;
        }
        tank_free(&rig);
    }
}

static void approach_time_matches_a_double_precision_integration(UNUSED void **state)
{
    check_approach("S\n", STILL, (Pump){.flow = 7, .sink_count = 1});
}

static void pull_follows_flow_times_gain(UNUSED void **state)
{
    check_approach("S\n", STILL "flow=280cm/s sink_gain=2", (Pump){.flow = 5.6, .sink_count = 1});
}

static void open_sinks_share_the_pump(UNUSED void **state)
{
    check_approach("S.....S\n", STILL, (Pump){7, 2, {{-3 * EDGE, 0, 0}, {3 * EDGE, 0, 0}}});
}

/* Once the seed has locked, the one sink faces +x from the plane x = 0, and a new cube waits at
 * rest under the lid. */
static void only_cubes_in_front_of_a_sink_feel_it(UNUSED void **state)
{
    TankRig rig = tank_start((TankPlan){
        .shape = "S#\n", .settings = "agitation=0 friction=0.1", .free_cubes = 1, .runs = 32});
    int behind = 0, in_front = 0;
    for (int sample = 0; sample < 20; sample++) {
        tank_run(&rig, 30);
        for (uint32_t run = 0; run < rig.runs; run++) {
            const Solid cube = tank_only_cube(&rig, run);
            if (tank_result(&rig, run).placed != 1 || cube.position.z < TANK_HEIGHT / 2)
                continue;
            assert_int_equal(cube.velocity.z<0, cube.position.x> 0);
            ++*(cube.position.x > 0 ? &in_front : &behind);
        }
    }
    assert_true(behind > 0 && in_front > 0);
    tank_free(&rig);
}

/* Forward for 7 s of each 10, from 3 cm above a sink on top of two cubes. */
static void reversed_sink_pushes_as_hard_as_it_pulled(UNUSED void **state)
{
    TankRig rig = tank_start((TankPlan){
        .shape = "S\n\n#\n\n#\n",
        .from = "S\n\n#\n",
        .settings = STILL
        "flow=20cm/s probe_distance=3cm probe_angle=30deg reverse_period=10 reverse_fraction=30%"});
    const Vec sink = {0, 0, 2 * EDGE}, start = plus(sink, vec(1.5 * EDGE, 0, 1.5 * sqrt(3) * EDGE));
    assert_below(distance(tank_only_cube(&rig, 0).position, start), 1e-8);
    Path path = {start, {0, 0, 0}};
    const double h = TIMESTEP / 20;
    for (int step = 20; step < 40000; step++) {
        const Pump pump = {step % 10000 < 7000 ? 0.2 : -0.2, 1, {sink}};
        path = advanced(path, rate_of(&pump, advanced(path, rate_of(&pump, path), h / 2)), h);
    }
    tank_run(&rig, 40);
    assert_below(distance(tank_only_cube(&rig, 0).position, path.position),
                 0.005 * distance(path.position, start));
    tank_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(approach_time_matches_a_double_precision_integration),
        cmocka_unit_test(pull_follows_flow_times_gain),
        cmocka_unit_test(open_sinks_share_the_pump),
        cmocka_unit_test(only_cubes_in_front_of_a_sink_feel_it),
        cmocka_unit_test(reversed_sink_pushes_as_hard_as_it_pulled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
