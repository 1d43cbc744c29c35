/* The automatic timestep is short enough, and a run whose step is too long is not believed. */
#include <stdio.h>

#include "support/dice.h"
#include "support/message.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

#define SMALL_CUBES                                                                                \
    "cube_size=0.5mm tank_radius=3mm tank_height=8mm agitation=1e-13J near_field=35pN"
/* So that a run places many cubes in few steps. */
#define SMALL_TANK "tank_radius=3cm tank_height=4cm "

static const char slab[] = "###\n#S#\n###\n\n...\n.#.\n...\n";

static ShoalAssemblySummary summary_at(const char *settings, double timestep, double duration)
{
    char words[256];
    snprintf(words, sizeof words, SMALL_TANK "%s timestep=%.17g", settings, timestep);
    TankRig rig = tank_finish((TankPlan){
        .shape = slab, .settings = words, .free_cubes = 5, .runs = 64, .duration = duration});
    const ShoalAssemblySummary summary = tank_summary(&rig);
    tank_free(&rig);
    return summary;
}

static double errors_apart(ShoalEstimate a, ShoalEstimate b)
{
    return fabs(a.mean - b.mean) / hypot(a.standard_error, b.standard_error);
}

static double automatic_timestep(const char *settings)
{
    char words[256];
    snprintf(words, sizeof words, SMALL_TANK "%s", settings);
    ShoalTank *tank = tank_with(words);
    const double timestep = tank_setting(tank, "timestep");
    shoal_tank_free(tank);
    return timestep;
}

static void halving_the_automatic_step_moves_no_result(UNUSED void **state)
{
    Dice dice = {1};
    for (int trial = 0; trial < 6; trial++) {
        const int radius = 1 + dice_roll(&dice, 5), agitation = 2 + dice_roll(&dice, 8);
        const int density = 1000 + dice_roll(&dice, 4), near_field = 7 << dice_roll(&dice, 4);
        char settings[128];
        snprintf(settings, sizeof settings,
                 "sink_radius=%dmm agitation=%de-4mJ cube_density=%d near_field=%de-3mN", radius,
                 agitation, density, near_field);
        const double step = automatic_timestep(settings);
        const ShoalAssemblySummary usual = summary_at(settings, step, 3000 * step),
                                   halved = summary_at(settings, step / 2, 3000 * step);
        assert_below(errors_apart(usual.completion, halved.completion), 3);
        assert_below(errors_apart(usual.seconds_per_cube, halved.seconds_per_cube), 3);
    }
}

/* At 20 ms friction holds the cubes that crowd the sink, and the clog never clears. */
static void strong_sink_does_not_clog_at_the_automatic_step(UNUSED void **state)
{
    const char *settings = "sink_radius=0.5cm";
    const double step = automatic_timestep(settings);
    const ShoalEstimate usual = summary_at(settings, step, 20).completion;
    assert_below(errors_apart(usual, summary_at(settings, step / 2, 20).completion), 3);
    assert_above(errors_apart(usual, summary_at(settings, 0.02, 20).completion), 3);
}

static void sink_that_dwarfs_its_cubes_is_refused(UNUSED void **state)
{
    ShoalError error;
    ShoalShape *shape = tank_shape("wrench");
    ShoalTank *tank = tank_with(SMALL_CUBES " sink_radius=1mm");
    assert_null(shoal_assembly_create(shape, tank, NULL, shared_device(), &error));
    assert_bad_input(error, "try --set sink_radius=5e-05m");
    shoal_tank_free(tank);
    shoal_shape_free(shape);
}

static void strong_forces_leave_only_shallow_overlaps(UNUSED void **state)
{
    static const struct {
        const char *settings;
        double duration;
    } cases[] = {{SMALL_CUBES " sink_radius=0.05mm", 2},
                 {SMALL_CUBES " sink_radius=0.25mm", 0.3},
                 {"cube_density=8000", 1},
                 {"cube_density=100", 0.3},
                 {"flow=1000 sink_gain=20", 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        TankRig rig = tank_finish((TankPlan){.shape = "wrench",
                                             .settings = cases[i].settings,
                                             .runs = 4,
                                             .duration = cases[i].duration});
        for (uint32_t run = 0; run < rig.runs; run++)
            assert_below(tank_result(&rig, run).peak_penetration,
                         0.4 * tank_setting(rig.tank, "cube_size"));
        tank_free(&rig);
    }
}

static void runs_that_burst_fail_and_stay_out_of_the_means(UNUSED void **state)
{
    TankRig rig = tank_finish((TankPlan){
        .shape = "wrench", .settings = "sink_gain=800 timestep=20ms", .runs = 16, .duration = 10});
    double sound = 0, completion = 0;
    for (uint32_t run = 0; run < rig.runs; run++) {
        const ShoalRun result = tank_result(&rig, run);
        const bool is_sound = result.peak_penetration < 0.5 * EDGE;
        assert_int_equal(result.end, is_sound ? SHOAL_RUN_DURATION : SHOAL_RUN_BURST);
        sound += is_sound;
        completion += is_sound ? result.placed / 104.0 : 0;
    }
    assert_between(sound, 2, 14);
    ShoalError error;
    ShoalAssemblySummary summary;
    assert_false(shoal_assembly_summary(rig.assembly, &summary, &error));
    assert_int_equal(error.status, SHOAL_FAILURE);
    assert_contains(error.message, "try --set timestep=");
    assert_relative(summary.completion.mean, completion / sound, 1e-12);
    assert_relative(summary.simulated_seconds.mean, 10, 1e-12);
    tank_free(&rig);
}

/* The fixture has the sink and the stirring of 1 cm cubes, and it stopped at 1 s. */
static void checkpoint_keeps_the_defaults_that_it_began_with(UNUSED void **state)
{
    const char *path = SOURCE_DIR "/tests/fixtures/recordings-v1/small-cubes.ckpt";
    const char *settings[] = {"cube_size=8mm concentration=0.2%",
                              "cube_size=8mm concentration=0.2% agitation=4e-4mJ sink_radius=1mm "
                              "near_field=7e-3mN cycle_period=160 clearing_time=2"};
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        ShoalError error;
        TankRig rig = tank_start(
            (TankPlan){.shape = "wrench", .settings = settings[i], .seed = 1, .duration = 2});
        assert_succeeds(shoal_assembly_load_checkpoint(rig.assembly, path, &error), error);
        tank_step(&rig, UINT64_MAX);
        hashes[i] = tank_result(&rig, 0).state_hash;
        tank_free(&rig);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* The fixture's automatic step was 20 ms, and it stopped at 1 s. */
static void checkpoint_keeps_the_automatic_step_that_it_began_with(UNUSED void **state)
{
    const char *path = SOURCE_DIR "/tests/fixtures/recordings-v1/long-step.ckpt";
    ShoalError error;
    TankPlan plan = {.shape = "wrench", .settings = "sink_radius=0.5cm", .seed = 1, .duration = 2};
    TankRig rig = tank_start(plan);
    assert_succeeds(shoal_assembly_load_checkpoint(rig.assembly, path, &error), error);
    tank_step(&rig, UINT64_MAX);
    assert_int_equal(tank_result(&rig, 0).steps, 100);
    assert_near(tank_result(&rig, 0).simulated_seconds, 2, 1e-9);
    tank_free(&rig);

    plan.seed = 2;
    rig = tank_start(plan);
    assert_false(shoal_assembly_load_checkpoint(rig.assembly, path, &error));
    assert_bad_input(error, "its seed is 1");
    tank_step(&rig, UINT64_MAX);
    TankRig fresh = tank_finish(plan);
    assert_int_equal(tank_result(&rig, 0).state_hash, tank_result(&fresh, 0).state_hash);
    tank_free(&rig);
    tank_free(&fresh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halving_the_automatic_step_moves_no_result),
        cmocka_unit_test(strong_sink_does_not_clog_at_the_automatic_step),
        cmocka_unit_test(sink_that_dwarfs_its_cubes_is_refused),
        cmocka_unit_test(strong_forces_leave_only_shallow_overlaps),
        cmocka_unit_test(runs_that_burst_fail_and_stay_out_of_the_means),
        cmocka_unit_test(checkpoint_keeps_the_automatic_step_that_it_began_with),
        cmocka_unit_test(checkpoint_keeps_the_defaults_that_it_began_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
