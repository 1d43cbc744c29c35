/* How runs end, and the figures that they give. */
#include "support/tank_rig.h"

static void assert_estimates(ShoalEstimate estimate, const double *values, int count)
{
    double mean = 0, variance = 0;
    for (int i = 0; i < count; i++)
        mean += values[i] / count;
    for (int i = 0; i < count; i++)
        variance += pow(values[i] - mean, 2) / (count - 1);
    assert_relative(estimate.mean, mean, 1e-9);
    assert_relative(estimate.standard_error, sqrt(variance / count), 1e-9);
}

static double seconds_per_cube_from_locks(const TankRig *rig, uint32_t run)
{
    ShoalLock locks[MOST_CUBES];
    const uint32_t placed = tank_locks(rig, run, locks);
    uint32_t timed = 1;
    while (100 * timed < 95 * placed)
        timed++;
    return placed ? locks[timed - 1].seconds / timed : NAN;
}

static void check_figures(const TankRig *rig)
{
    enum {
        MOST_RUNS = 32
    };
    double completions[MOST_RUNS], rates[MOST_RUNS], energies[MOST_RUNS];
    int rate_count = 0;
    for (uint32_t run = 0; run < rig->runs; run++) {
        const ShoalRun result = tank_result(rig, run);
        completions[run] = result.placed / (double)shoal_shape_info(rig->shape).cubes;
        energies[run] = result.mean_kinetic_energy;
        assert_relative(result.completion, completions[run], 1e-12);
        assert_int_equal(!isnan(result.seconds_per_cube), result.placed > 0);
        if (result.placed == 0)
            continue;
        rates[rate_count] = seconds_per_cube_from_locks(rig, run);
        assert_relative(result.seconds_per_cube, rates[rate_count], 1e-12);
        rate_count++;
    }
    const ShoalAssemblySummary summary = tank_summary(rig);
    assert_estimates(summary.completion, completions, (int)rig->runs);
    assert_estimates(summary.mean_kinetic_energy, energies, (int)rig->runs);
    assert_estimates(summary.seconds_per_cube, rates, rate_count);
}

/* Early on, some runs have placed nothing and have no rate. */
static void figures_follow_from_the_locks(UNUSED void **state)
{
    TankRig rig = tank_start((TankPlan){.shape = "wrench", .runs = 8});
    tank_run(&rig, 100);
    check_figures(&rig);
    tank_run(&rig, 900);
    check_figures(&rig);
    tank_free(&rig);
}

/* The ranges surround what the same model gives on ODE. */
static void greedy_builds_most_of_the_wrench_at_the_published_rate(UNUSED void **state)
{
    TankRig rig =
        tank_finish((TankPlan){.shape = "wrench", .runs = 20, .seed = 1, .duration = 6000});
    assert_between(tank_summary(&rig).completion.mean, 0.78, 0.94);
    assert_between(tank_summary(&rig).seconds_per_cube.mean, 17, 50);
    check_figures(&rig);
    tank_free(&rig);
}

/* In the same water, lengths over 20 make times over 400 and leave forces as they are. */
static void half_millimetre_cubes_assemble_like_centimetre_ones(UNUSED void **state)
{
    const char *scaled = "cube_size=0.5mm tank_radius=3mm tank_height=8mm sink_radius=0.05mm "
                         "timestep=50us flow=140m/s agitation=2e-5mJ near_field=7e-3mN";
    TankRig large = tank_finish((TankPlan){.shape = "wrench", .runs = 8, .duration = 1200});
    TankRig small =
        tank_finish((TankPlan){.shape = "wrench", .settings = scaled, .runs = 8, .duration = 3});
    const ShoalAssemblySummary expected = tank_summary(&large), found = tank_summary(&small);
    const double error = hypot(expected.completion.standard_error, found.completion.standard_error);
    assert_above(found.completion.mean, 0.15);
    assert_near(found.completion.mean, expected.completion.mean, 3 * error);
    assert_relative(20 * found.mean_kinetic_energy.mean, expected.mean_kinetic_energy.mean, 0.05);
    tank_free(&large);
    tank_free(&small);
}

static void half_millimetre_cubes_assemble_with_no_other_key(UNUSED void **state)
{
    TankRig rig = tank_finish(
        (TankPlan){.shape = "wrench", .settings = "cube_size=0.5mm", .runs = 4, .duration = 80});
    assert_between(tank_summary(&rig).completion.mean, 0.72, 0.94);
    tank_free(&rig);
}

static void run_ends_with_the_lock_that_completes_it(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){.shape = "S#\n", .runs = 4, .duration = 5000});
    ShoalLock locks[MOST_CUBES];
    uint64_t steps = 0;
    for (uint32_t run = 0; run < rig.runs; run++) {
        const ShoalRun result = tank_result(&rig, run);
        assert_int_equal(result.end, SHOAL_RUN_COMPLETE);
        assert_int_equal(tank_locks(&rig, run, locks), 2);
        assert_near(result.simulated_seconds, locks[1].seconds, 1e-9);
        steps += result.steps;
    }
    const ShoalAssemblyInfo info = shoal_assembly_info(rig.assembly);
    assert_int_equal(info.finished_runs, 4);
    assert_int_equal(info.steps, steps);
    assert_near(info.progress, 1, 0);
    tank_free(&rig);
}

static void run_with_a_duration_lasts_exactly_that_long(UNUSED void **state)
{
    TankRig rig =
        tank_start((TankPlan){.shape = "wrench", .settings = "stall_time=1", .duration = 10});
    tank_step(&rig, 499);
    assert_int_equal(tank_result(&rig, 0).end, SHOAL_RUN_UNFINISHED);
    tank_step(&rig, 1);
    const ShoalRun ended = tank_result(&rig, 0);
    assert_int_equal(ended.end, SHOAL_RUN_DURATION);
    tank_step(&rig, 100);
    assert_int_equal(tank_result(&rig, 0).steps, 500);
    assert_int_equal(tank_result(&rig, 0).state_hash, ended.state_hash);
    tank_free(&rig);
}

static void run_with_no_duration_ends_a_stall_time_after_its_last_lock(UNUSED void **state)
{
    TankRig rig =
        tank_finish((TankPlan){.shape = "wrench", .settings = "stall_time=80", .runs = 8});
    ShoalLock locks[MOST_CUBES];
    for (uint32_t run = 0; run < rig.runs; run++) {
        const uint32_t placed = tank_locks(&rig, run, locks);
        const double last_lock = placed ? locks[placed - 1].seconds : 0;
        assert_int_equal(tank_result(&rig, run).end, SHOAL_RUN_STALLED);
        assert_near(tank_result(&rig, run).simulated_seconds, last_lock + 80, 1e-9);
    }
    assert_true(shoal_assembly_info(rig.assembly).placed > 0);
    tank_free(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_follow_from_the_locks),
        cmocka_unit_test(greedy_builds_most_of_the_wrench_at_the_published_rate),
        cmocka_unit_test(half_millimetre_cubes_assemble_like_centimetre_ones),
        cmocka_unit_test(half_millimetre_cubes_assemble_with_no_other_key),
        cmocka_unit_test(run_ends_with_the_lock_that_completes_it),
        cmocka_unit_test(run_with_a_duration_lasts_exactly_that_long),
        cmocka_unit_test(run_with_no_duration_ends_a_stall_time_after_its_last_lock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
