/* What commands warn of, such as runs that were cut off or burst, in text, JSON and plots. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

static void assert_file_has(const char *path, const char *words)
{
    char *text = scratch_read(path);
    assert_contains(text, words);
    free(text);
}

/* Returns how many warnings the JSON has. */
static int assert_printed_too(const Outcome *json, const Outcome *text)
{
    const cJSON *warning;
    cJSON_ArrayForEach(warning, member_of(json->json, "warnings"))
    {
        assert_true(strstr(text->out, warning->valuestring) ||
                    strstr(text->err, warning->valuestring));
    }
    return cJSON_GetArraySize(member_of(json->json, "warnings"));
}

static void sound_run_has_an_empty_list_of_warnings(UNUSED void **state)
{
    Outcome json = program_succeed("assemble wrench --runs 1 --json");
    Outcome text = program_succeed("assemble wrench --runs 1");
    assert_true(cJSON_IsArray(member_of(json.json, "warnings")));
    assert_int_equal(assert_printed_too(&json, &text), 0);
    assert_contains(text.out, "o hole");
    assert_contains(text.out, "Runs: 1 finished growing.\nHoles are normal with greedy");
    outcome_free(&json);
    outcome_free(&text);
}

#define DOUBTFUL                                                                                   \
    "assemble " SOURCE_DIR                                                                         \
    "/tests/fixtures/shapes/tripod.obj --size 4 --runs 2 --duration 1 --set timestep=0.04"

static void every_warning_of_assemble_is_in_its_json(UNUSED void **state)
{
    Outcome json = program_launch((Launch){.line = DOUBTFUL " --json"}),
            text = program_launch((Launch){.line = DOUBTFUL});
    assert_int_equal(assert_printed_too(&json, &text), 4);
    assert_contains(json.out, "longer than the automatic 0.02 s");
    assert_contains(json.out, "2 of 2 runs were cut off while still growing");
    assert_contains(json.out, "No run placed a cube");
    assert_near(number_of(json.json, "cut_off_runs"), 2, 0);
    outcome_free(&json);
    outcome_free(&text);
}

static void notes_on_a_shape_are_warnings_that_no_terminal_obeys(UNUSED void **state)
{
    static const char *const lines[] = {"plan \033[2J.csv --json",
                                        "assemble \033[2J.csv --runs 1 --duration 1 --json"};
    scratch_write("\033[2J.csv", "x,y,z,hue\n0,0,0,1\n0,0,1,1\n");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Outcome outcome = program_launch((Launch){.line = lines[i]});
        assert_contains(outcome.err, "\\x1b[2J");
        assert_null(strchr(outcome.err, '\033'));
        int found = 0;
        const cJSON *warning;
        cJSON_ArrayForEach(warning, member_of(outcome.json, "warnings"))
        {
            found += strstr(warning->valuestring, "hue") != NULL;
        }
        assert_int_equal(found, 1);
        outcome_free(&outcome);
    }
}

static void other_commands_have_a_list_of_warnings(UNUSED void **state)
{
    static const char *const lines[] = {"devices --json", "plan wrench --json",
                                        "shape wrench --json", "module superbot --json",
                                        "bench dilute --sizes 1000 --json"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Outcome outcome = program_succeed(lines[i]);
        assert_true(cJSON_IsArray(member_of(outcome.json, "warnings")));
        outcome_free(&outcome);
    }
}

static void plan_says_when_its_file_cannot_hold_the_order(UNUSED void **state)
{
    Outcome outcome = program_launch((Launch){.line = "plan arch --out arch.vox --json"});
    assert_contains(cJSON_GetStringValue(member_of(outcome.json, "warnings")->child),
                    "cannot hold the seeds or the order");
    outcome_free(&outcome);
}

static void times_after_damage_count_from_it(UNUSED void **state)
{
    scratch_write("row.txt", "S###\n");
    Outcome outcome = program_launch(
        (Launch){.line = "assemble row.txt --strategy planned --runs 1 --set damage=25% --json"});
    const cJSON *run = member_of(outcome.json, "runs")->child;
    assert_near(
        number_of(cJSON_GetArrayItem(member_of(outcome.json, "seconds_to_count"), 3), "mean"),
        number_of(run, "last_lock_seconds") - number_of(run, "reconfigured_seconds"), 1e-3);
    outcome_free(&outcome);
}

static void benchmark_warns_once_of_a_long_timestep(UNUSED void **state)
{
    Outcome outcome = program_launch((Launch){
        .line = "bench tanks --sizes 100,200 --steps 8 --no-profile --set timestep=0.04 --json"});
    const cJSON *warnings = member_of(outcome.json, "warnings");
    assert_int_equal(cJSON_GetArraySize(warnings), 1);
    const char *warning = cJSON_GetStringValue(cJSON_GetArrayItem(warnings, 0));
    assert_contains(warning, "tanks: The timestep of 0.04 s is longer");
    assert_contains(outcome.err, warning);
    outcome_free(&outcome);
}

static void assemble_that_bursts_fails_and_keeps_its_results(UNUSED void **state)
{
    Outcome outcome = program_launch((Launch){
        .line = "assemble wrench --fit-tank --duration 60 --runs 3 --set cube_size=0.5mm --set "
                "agitation=1e-13J --set near_field=35pN --set sink_radius=1mm --set timestep=5ms "
                "--out burst --json"});
    assert_int_equal(outcome.exit_code, SHOAL_FAILURE);
    assert_contains(outcome.err, "3 of 3 runs burst");
    assert_near(number_of(outcome.json, "burst_runs"), 3, 0);
    assert_true(cJSON_IsNull(member_of(member_of(outcome.json, "completion"), "mean")));
    assert_file_has("burst/runs.csv", "\n2,3,burst,");
    outcome_free(&outcome);
}

static const cJSON *point_of(const Outcome *outcome, int index)
{
    return cJSON_GetArrayItem(member_of(outcome->json, "points"), index);
}

static void sweep_counts_what_was_cut_off_and_leaves_out_what_burst(UNUSED void **state)
{
    scratch_write("gain.json",
                  "{\"shape\": \"wrench\", \"duration\": 10, \"runs\": 4, "
                  "\"timestep\": 0.02, \"flow\": 700, \"vary\": {\"sink_gain\": [0.1, 1000]}}");
    Outcome json = program_launch((Launch){.line = "sweep gain.json --out gain --no-plots --json"});
    Outcome text = program_launch((Launch){.line = "sweep gain.json --out gain --no-plots"});
    assert_int_equal(json.exit_code, SHOAL_FAILURE);
    assert_int_equal(text.exit_code, SHOAL_FAILURE);
    assert_contains(text.err, "4 runs burst at point 1, sink_gain 1000");
    assert_int_equal(assert_printed_too(&json, &text), 3);
    assert_near(number_of(point_of(&json, 0), "cut_off_runs"), 4, 0);
    assert_near(number_of(point_of(&json, 1), "burst_runs"), 4, 0);
    assert_near(number_of(member_of(point_of(&json, 1), "completion"), "runs"), 0, 0);
    assert_contains(text.out, "  4 cut off\n");
    assert_file_has("gain/runs.csv", ",burst,");
    assert_file_has("gain/report.html", "4 of 8 runs were cut off while still growing");
    assert_file_has("gain/report.html", "; cut off while still growing</figcaption>");
    assert_file_has("gain/plots/curves-completion.gp", "4 of 8 runs cut off while still growing");
    assert_file_has("gain/plots/growth.gp", "4 of 8 runs burst");
    outcome_free(&json);
    outcome_free(&text);
}

/* Of the lock of that number, in the locks.csv of one run. */
static double seconds_of_lock(const char *path, int number)
{
    char *csv = scratch_read(path);
    const char *row = csv;
    for (int i = 0; i < number; i++)
        row = strchr(row, '\n') + 1;
    const double seconds = strtod(strchr(strchr(row, ',') + 1, ',') + 1, NULL);
    free(csv);
    return seconds;
}

static void strategies_are_timed_to_the_same_count(UNUSED void **state)
{
    scratch_write("race.json", "{\"shape\": \"wrench\", \"runs\": 1, \"vary\": {\"strategy\": "
                               "[\"greedy\", \"planned\"]}}");
    Outcome sweep = program_succeed("sweep race.json --out race --no-plots --json");
    Outcome planned =
        program_succeed("assemble wrench --runs 1 --strategy planned --out planned --json");
    const double greedy = 104 * number_of(member_of(point_of(&sweep, 0), "completion"), "mean");
    const double count = number_of(point_of(&sweep, 1), "same_count");
    assert_between(count, 0.9 * greedy, greedy);
    assert_near(number_of(point_of(&sweep, 0), "same_count"), count, 0);
    assert_relative(number_of(member_of(point_of(&sweep, 1), "seconds_to_same_count"), "mean"),
                    seconds_of_lock("planned/locks.csv", (int)count), 1e-9);
    assert_relative(
        number_of(cJSON_GetArrayItem(member_of(planned.json, "seconds_to_count"), 2), "mean"),
        seconds_of_lock("planned/locks.csv", 78), 1e-9);
    assert_relative(number_of(member_of(point_of(&sweep, 1), "last_lock_seconds"), "mean"),
                    seconds_of_lock("planned/locks.csv", 104), 1e-9);
    assert_true(scratch_exists("race/plots/bars-seconds_to_same_count.gp"));
    outcome_free(&sweep);
    outcome_free(&planned);
}

static void slow_strategy_that_is_cut_off_is_still_compared(UNUSED void **state)
{
    scratch_write("short.json",
                  "{\"shape\": \"wrench\", \"runs\": 1, \"duration\": 2500, \"cases\": ["
                  "{\"name\": \"a\"}, {\"name\": \"b\", \"strategy\": \"raster\"}]}");
    Outcome sweep = program_succeed("sweep short.json --out short --no-plots --json");
    assert_above(number_of(member_of(point_of(&sweep, 1), "seconds_to_same_count"), "mean"),
                 number_of(member_of(point_of(&sweep, 0), "seconds_to_same_count"), "mean"));
    outcome_free(&sweep);
}

/* The fixture's runs all took 20 ms steps, which is no longer the automatic step at one point. */
static void journal_s_runs_at_too_long_a_step_are_done_again(UNUSED void **state)
{
    char *journal = scratch_read(SOURCE_DIR "/tests/fixtures/sweep-v1/long-step.txt");
    assert_true(directory_make("old/journal", NULL));
    scratch_write("old/journal/runs.txt", journal);
    scratch_write("old.json", "{\"shape\": \"wrench\", \"runs\": 2, \"duration\": 2, "
                              "\"vary\": {\"sink_radius\": [0.001, 0.005]}}");
    Outcome outcome = program_succeed("sweep old.json --out old --no-plots --json");
    assert_near(number_of(outcome.json, "simulated_runs"), 2, 0);
    assert_file_has("old/runs.csv", ",1600,");
    outcome_free(&outcome);
    free(journal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_run_has_an_empty_list_of_warnings),
        cmocka_unit_test(every_warning_of_assemble_is_in_its_json),
        cmocka_unit_test(notes_on_a_shape_are_warnings_that_no_terminal_obeys),
        cmocka_unit_test(other_commands_have_a_list_of_warnings),
        cmocka_unit_test(plan_says_when_its_file_cannot_hold_the_order),
        cmocka_unit_test(times_after_damage_count_from_it),
        cmocka_unit_test(benchmark_warns_once_of_a_long_timestep),
        cmocka_unit_test(assemble_that_bursts_fails_and_keeps_its_results),
        cmocka_unit_test(sweep_counts_what_was_cut_off_and_leaves_out_what_burst),
        cmocka_unit_test(strategies_are_timed_to_the_same_count),
        cmocka_unit_test(slow_strategy_that_is_cut_off_is_still_compared),
        cmocka_unit_test(journal_s_runs_at_too_long_a_step_are_done_again),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
