/* What the commands that simulate print and save. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

static const char falling_ball[] =
    "{\"bodies\": [{\"name\": \"ball\", \"shape\": {\"sphere\": 0.1}, \"velocity\": [1, 0, 0]}]}";

static void assert_is_hash(const char *text)
{
    assert_int_equal(strlen(text), 16);
    assert_int_equal(strspn(text, "0123456789abcdef"), 16);
}

static const cJSON *run_of(const Outcome *outcome, int index)
{
    return cJSON_GetArrayItem(member_of(outcome->json, "runs"), index);
}

static void devices_have_names(UNUSED void **state)
{
    Outcome listed = program_succeed("devices --json"), printed = program_succeed("devices");
    const cJSON *first = cJSON_GetArrayItem(member_of(listed.json, "devices"), 0);
    assert_contains(printed.out, string_of(first, "name"));
    outcome_free(&listed);
    outcome_free(&printed);
}

static void assemble_json_has_the_promised_keys(UNUSED void **state)
{
    Outcome outcome = program_succeed("assemble wrench --runs 2 --seed 7 --duration 0.5min --json");
    assert_near(number_of(outcome.json, "target_cubes"), 104, 0);
    assert_near(number_of(outcome.json, "free_cubes"), 18, 0);
    assert_near(number_of(outcome.json, "timestep"), 0.02, 0);
    assert_near(number_of(outcome.json, "steps"), 3000, 0);
    assert_above(number_of(outcome.json, "wall_seconds"), 1e-9);
    assert_between(number_of(member_of(outcome.json, "completion"), "mean"), 0, 1);
    assert_between(number_of(member_of(outcome.json, "completion"), "stderr"), 0, 1);
    member_of(member_of(outcome.json, "seconds_per_cube"), "mean");
    assert_true(cJSON_IsFalse(member_of(outcome.json, "interrupted")));

    const cJSON *run = run_of(&outcome, 1);
    assert_near(number_of(run, "seed"), 8, 0);
    assert_between(number_of(run, "placed"), 0, 104);
    assert_near(number_of(run, "simulated_seconds"), 30, 1e-9);
    assert_between(number_of(run, "mean_kinetic_energy"), 1e-7, 1e-6);
    assert_string_equal(string_of(run, "end"), "duration");
    assert_is_hash(string_of(run, "state_hash"));
    outcome_free(&outcome);
}

static void large_seed_is_exact_and_a_missing_estimate_is_null(UNUSED void **state)
{
    Outcome outcome =
        program_succeed("assemble wrench --runs 1 --seed 18446744073709551615 --duration 1 --json");
    assert_contains(outcome.out, "\"seed\": 18446744073709551615,");
    assert_true(cJSON_IsNull(member_of(member_of(outcome.json, "completion"), "stderr")));
    outcome_free(&outcome);
}

static void assemble_marks_missing_cubes_and_saves_its_files(UNUSED void **state)
{
    Outcome outcome = program_succeed("assemble wrench --runs 3 --duration 20ms --out new/results");
    assert_contains(outcome.out, "No run placed a cube");
    assert_contains(outcome.out, "oo....oo");
    assert_contains(outcome.out, "o not placed yet");
    assert_true(scratch_exists("new/results/runs.csv") && scratch_exists("new/results/locks.csv"));
    assert_true(scratch_exists("new/results/parameters.json"));
    outcome_free(&outcome);
}

static void finished_structure_has_no_holes(UNUSED void **state)
{
    scratch_write("pair.txt", "S#\n");
    Outcome outcome = program_succeed("assemble pair.txt --runs 1 --preset recommended");
    assert_contains(outcome.out, "Runs: 1 complete.");
    assert_contains(outcome.out, "placed 2 of 2:\n\n1\n##\n");
    outcome_free(&outcome);
}

static void run_covers_the_duration_and_saves_the_last_state(UNUSED void **state)
{
    scratch_write("ball.json", falling_ball);
    Outcome outcome = program_succeed("run ball.json --set duration=2s --final last.csv --json");
    assert_near(number_of(outcome.json, "bodies"), 1, 0);
    assert_near(number_of(outcome.json, "particles"), 0, 0);
    assert_near(number_of(outcome.json, "steps"), 200, 0);
    assert_near(number_of(outcome.json, "max_penetration"), 0, 0);
    assert_above(number_of(outcome.json, "wall_seconds"), 1e-9);
    assert_is_hash(string_of(outcome.json, "state_hash"));
    char *csv = scratch_read("last.csv");
    assert_contains(csv, "wz\nball,");
    assert_near(strtod(strstr(csv, "ball,") + strlen("ball,"), NULL), 2, 1e-3);

    Outcome counted = program_succeed("run ball.json --steps 2e2");
    assert_contains(counted.out, string_of(outcome.json, "state_hash"));
    free(csv);
    outcome_free(&counted);
    outcome_free(&outcome);
}

static Outcome interrupt(const char *line, const char *progress, int signal)
{
    const Outcome outcome =
        program_launch((Launch){.line = line, .signal_at = progress, .signal = signal});
    assert_contains(outcome.err, "shoal: interrupted");
    assert_int_equal(outcome.exit_code, SHOAL_FAILURE);
    assert_true(cJSON_IsTrue(member_of(outcome.json, "interrupted")));
    assert_above(number_of(outcome.json, "steps"), 1);
    return outcome;
}

static void ctrl_c_keeps_what_was_assembled(UNUSED void **state)
{
    Outcome outcome =
        interrupt("assemble wrench --runs 2 --duration 100h --set flow=0 --out kept --json",
                  "0/2 tanks finished", SIGINT);
    assert_string_equal(string_of(run_of(&outcome, 0), "end"), "unfinished");
    assert_true(scratch_exists("kept/runs.csv"));
    outcome_free(&outcome);
}

static void sigterm_keeps_the_state_of_a_scene(UNUSED void **state)
{
    scratch_write("ball.json", falling_ball);
    Outcome outcome =
        interrupt("run ball.json --set gravity=0,0,0 --steps 1e9 --final kept.csv --json",
                  "of 1000000000", SIGTERM);
    assert_true(scratch_exists("kept.csv"));
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_have_names),
        cmocka_unit_test(assemble_json_has_the_promised_keys),
        cmocka_unit_test(large_seed_is_exact_and_a_missing_estimate_is_null),
        cmocka_unit_test(assemble_marks_missing_cubes_and_saves_its_files),
        cmocka_unit_test(finished_structure_has_no_holes),
        cmocka_unit_test(run_covers_the_duration_and_saves_the_last_state),
        cmocka_unit_test(ctrl_c_keeps_what_was_assembled),
        cmocka_unit_test(sigterm_keeps_the_state_of_a_scene),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
