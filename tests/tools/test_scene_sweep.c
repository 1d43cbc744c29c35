/* `shoal sweep` on scenes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

#define RELAY SOURCE_DIR "/examples/relay.json"
#define OF_RELAY "{\"scene\": \"" RELAY "\", "

/* The score is minus the ball's height, plus the seed's own noise. */
static const char drop[] =
    "{\"duration\": 0.1, \"seed\": 7, \"parameters\": {\"score\": 1},"
    "\"bodies\": [{\"name\": \"<b>`touch ran`'\", \"shape\": {\"sphere\": 0.1}}],"
    "\"script\": {\"lua\": \"function step(scene) scene:set_score(scene.parameters.score * "
    "math.random() - scene:body(\\\"<b>`touch ran`'\\\").position[3]) end\"}}";

static int set_up(void **state)
{
    scratch_enter(state);
    scratch_write("drop.json", drop);
    scratch_write("lossy.json", OF_RELAY "\"runs\": 5, \"seed\": 3, \"duration\": 0.2, "
                                         "\"vary\": {\"message_loss\": [\"30%\", 0.1]}}");
    return 0;
}

static void assert_file_has(const char *path, const char *words)
{
    char *text = scratch_read(path);
    assert_contains(text, words);
    free(text);
}

static double simulated_by(const char *line)
{
    Outcome outcome = program_succeed(line);
    const double runs = number_of(outcome.json, "simulated_runs");
    outcome_free(&outcome);
    return runs;
}

/* An order reaches the tail if none of four docks loses it. */
static void success_falls_with_message_loss_as_the_closed_form_says(UNUSED void **state)
{
    Outcome outcome = program_succeed("sweep " SOURCE_DIR "/examples/studies/message-loss.json "
                                      "--set orders=3 --runs 32 --out loss --no-plots --json");
    const cJSON *point;
    double successes = 0, expected = 0, variance = 0, last = 1;
    assert_int_equal(cJSON_GetArraySize(member_of(outcome.json, "points")), 7);
    cJSON_ArrayForEach(point, member_of(outcome.json, "points"))
    {
        const double loss = number_of(member_of(point, "parameters"), "message_loss");
        const double chance = 1 - pow(1 - pow(1 - loss, 4), 3);
        const double found = number_of(member_of(point, "goal_reached"), "mean");
        assert_near(found, chance, 3 * sqrt(chance * (1 - chance) / 32));
        assert_below(found, last);
        last = found;
        successes += found;
        expected += chance;
        variance += chance * (1 - chance) / 32;
    }
    assert_near(successes, expected, 3 * sqrt(variance));
    outcome_free(&outcome);
}

static void replicate_has_the_bits_of_run_with_its_seed(UNUSED void **state)
{
    assert_near(simulated_by("sweep lossy.json --out lossy --no-plots --json --quick"), 4, 0);
    assert_near(simulated_by("sweep lossy.json --out lossy --no-plots --json"), 6, 0);
    char hashes[2][20];
    for (int i = 0; i < 2; i++) {
        char line[512], row[64];
        snprintf(line, sizeof line,
                 "run " RELAY " --json --set duration=0.2 --set message_loss=0.3 --set seed=%d",
                 4 + 3 * i);
        Outcome one = program_succeed(line);
        snprintf(hashes[i], sizeof hashes[i], "%s", string_of(one.json, "state_hash"));
        snprintf(row, sizeof row, ",0.3,%d,20,%s,%g,", 4 + 3 * i, hashes[i],
                 number_of(one.json, "score"));
        assert_file_has("lossy/runs.csv", row);
        outcome_free(&one);
    }
    assert_string_not_equal(hashes[0], hashes[1]);
}

static void negative_scores_are_plotted_and_keys_stay_text(UNUSED void **state)
{
    scratch_write(
        "heights.json",
        "{\"scene\": \"drop.json\", \"runs\": 3, \"gravity\": [0, 0, 0], \"vary\": {"
        "\"bodies.<b>`touch ran`'.position[2]\": {\"from\": \"2m\", \"to\": \"400cm\", "
        "\"count\": 2}}, \"cases\": [{\"score\": 0}], \"measures\": [\"score\", \"scor\"]}");
    Outcome outcome = program_succeed("sweep heights.json --out heights");
    assert_contains(outcome.out, "did you mean \"score\"");
    assert_false(scratch_exists("ran"));
    assert_file_has("heights/plots/curves-score.dat", "200 -2 0 0\n400 -4 0 0\n");
    assert_file_has("heights/plots/curves-score.gp", "set yrange [-4.32:0]");
    assert_file_has("heights/plots/curves-score.svg", "touch ran");
    assert_file_has("heights/report.html", "<th>bodies.&#60;b&#62;");
    assert_file_has("heights/runs.csv", "drop.json,4,9,10,");
    outcome_free(&outcome);
}

static void runs_are_done_again_only_if_their_scene_has_changed(UNUSED void **state)
{
    const char *line = "sweep edited.json --out edited --no-plots --json";
    scratch_write("edited.json",
                  "{\"scene\": \"own.json\", \"runs\": 2, \"vary\": {\"score\": [1, 2]}}");
    scratch_write("own.json", "{\"duration\": 0.1, \"script\": \"own.lua\", \"parameters\": "
                              "{\"score\": 0}, \"bodies\": [{\"shape\": {\"sphere\": 0.1}}]}");
    scratch_write("own.lua", "function step(s) s:set_score(s.parameters.score) end");
    assert_near(simulated_by(line), 4, 0);
    assert_near(simulated_by(line), 0, 0);
    assert_file_has("edited/points.csv", "point,case,scene,parameters.score,runs,score,");
    scratch_write("own.lua", "function step(s) s:set_score(10 * s.parameters.score) end");
    assert_near(simulated_by(line), 4, 0);
    assert_file_has("edited/points.csv", "1,,own.json,2,2,20,0,2,");
    scratch_write("own.lua", "function step(s) assert(s.parameters.score < 2) end");
    Outcome outcome = program_launch((Launch){.line = line});
    assert_int_equal(outcome.exit_code, 2);
    assert_contains(outcome.err, "edited: point 1, score 2: own.lua:1:");
    outcome_free(&outcome);
}

static void released_journal_resumes_without_simulating(UNUSED void **state)
{
    char *journal = scratch_read(SOURCE_DIR "/tests/fixtures/scene-sweep-v1/journal/runs.txt");
    assert_true(directory_make("old/journal", NULL));
    scratch_write("old/journal/runs.txt", journal);
    free(journal);
    assert_near(simulated_by("sweep " SOURCE_DIR "/tests/fixtures/scene-sweep-v1/study.json "
                             "--out old --no-plots --json"),
                0, 0);
    assert_file_has("old/report.html", "<th>Goal reached, %");
}

static void flag_for_shapes_is_refused(UNUSED void **state)
{
    program_refuse("sweep lossy.json --out none --shape wrench",
                   "has a \"scene\", but the command line gives \"shape\"");
    assert_false(scratch_exists("none"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(success_falls_with_message_loss_as_the_closed_form_says),
        cmocka_unit_test(replicate_has_the_bits_of_run_with_its_seed),
        cmocka_unit_test(negative_scores_are_plotted_and_keys_stay_text),
        cmocka_unit_test(runs_are_done_again_only_if_their_scene_has_changed),
        cmocka_unit_test(released_journal_resumes_without_simulating),
        cmocka_unit_test(flag_for_shapes_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
