/* A user's strategy on the command line, in a scene and in a study. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "support/check.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

#define GREEDY "for _, cell in ipairs(tank:frontier()) do tank:open(cell) end "

static int enter(void **state)
{
    if (scratch_enter(state) != 0 || !directory_make("lab", NULL))
        return -1;
    scratch_write("lab/bar.txt", "#S#\n");
    scratch_write("lab/lib.lua", "return function(tank) " GREEDY "end");
    scratch_write("lab/mine.lua", "wake = require 'lib'");
    scratch_write("lab/mine.cl", "void wake(Tank *tank) {}");
    return 0;
}

static size_t count_in(const char *path, const char *words)
{
    char *text = scratch_read(path);
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, words)); at++)
        count++;
    free(text);
    return count;
}

static void a_saved_scene_runs_the_same_file(UNUSED void **state)
{
    Outcome tank = program_succeed(
        "assemble lab/bar.txt --strategy lab/mine.lua --runs 1 --save-scene lab/t.json --json");
    Outcome scene = program_succeed("run lab/t.json --json");
    assert_string_equal(string_of(tank.json, "strategy"), "lab/mine.lua");
    assert_string_equal(string_of(member_of(tank.json, "runs")->child, "state_hash"),
                        string_of(scene.json, "state_hash"));
    assert_near(number_of(member_of(scene.json, "measures"), "completion"), 1, 0);
    outcome_free(&tank);
    outcome_free(&scene);
}

static void no_scene_or_study_loads_opencl_unasked(UNUSED void **state)
{
    scratch_write("lab/s.json",
                  "{\"assembly\": {\"target\": \"bar.txt\", \"strategy\": \"mine.cl\"}}");
    scratch_write("lab/a.json", "{\"shape\": \"bar.txt\", \"strategy\": \"mine.cl\"}");
    scratch_write("lab/b.json", "{\"scene\": \"s.json\"}");
    program_refuse("run lab/s.json", "--allow-opencl");
    program_refuse("sweep lab/a.json --out a", "--allow-opencl");
    program_refuse("sweep lab/b.json --out b", "--allow-opencl");
    scratch_write("lab/mine.cl", "void wake(Tank *tank) { oops; }");
    program_refuse("run lab/s.json --allow-opencl", "lab/mine.cl:1: use of undeclared");
    program_refuse("assemble lab/bar.txt --strategy lab/mine.cl", "lab/mine.cl:1: use of");
}

static void a_study_knows_a_strategy_by_its_contents(UNUSED void **state)
{
    scratch_write("lab/study.json",
                  "{\"shape\": \"bar.txt\", \"runs\": 3, \"vary\": {\"strategy\": "
                  "[\"greedy\", \"mine.lua\"]}}");
    Outcome outcome = program_succeed("sweep lab/study.json --out swept --json");
    const cJSON *greedy = member_of(outcome.json, "points")->child;
    assert_string_equal(string_of(member_of(greedy->next, "parameters"), "strategy"), "mine.lua");
    assert_near(number_of(member_of(greedy, "seconds_per_cube"), "mean"),
                number_of(member_of(greedy->next, "seconds_per_cube"), "mean"), 0);
    outcome_free(&outcome);

    scratch_write("lab/lib.lua", "return function(tank) tank:pump(0.5) " GREEDY "end");
    outcome = program_succeed("sweep lab/study.json --out swept --json");
    greedy = member_of(outcome.json, "points")->child;
    assert_true(number_of(member_of(greedy, "seconds_per_cube"), "mean") !=
                number_of(member_of(greedy->next, "seconds_per_cube"), "mean"));
    outcome_free(&outcome);
}

/* A tenth of the tanks do nothing, and fail long after the others are complete. */
static void finished_runs_outlive_a_bad_strategy(UNUSED void **state)
{
    scratch_write("lab/late.lua", "local is_bad = math.random() < 0.1\n"
                                  "function wake(tank)\n"
                                  "  if not is_bad then " GREEDY "return end\n"
                                  "  if tank:time() > 0 then tank:open({7, 7, 7}) end\n"
                                  "  tank:wake_after(5000)\n"
                                  "end");
    Outcome outcome = program_launch(
        (Launch){.line = "assemble lab/bar.txt --strategy lab/late.lua --runs 30 --out kept"});
    assert_int_equal(outcome.exit_code, 2);
    assert_contains(outcome.err, "lab/late.lua:4: the cell 7,7,7 has no valve");
    const size_t complete = count_in("shoal-aside-1/kept/runs.csv", ",complete,");
    assert_between((double)complete, 20, 29);
    assert_int_equal(complete + count_in("shoal-aside-1/kept/runs.csv", ",unfinished,"), 30);
    outcome_free(&outcome);

    scratch_write("lab/late.json",
                  "{\"shape\": \"bar.txt\", \"runs\": 30, \"strategy\": \"late.lua\"}");
    outcome = program_launch((Launch){.line = "sweep lab/late.json --out late"});
    assert_int_equal(outcome.exit_code, 2);
    assert_contains(outcome.err, "lab/late.lua:4: the cell 7,7,7 has no valve");
    assert_int_equal(count_in("late/runs.csv", ",complete,"), complete);
    outcome_free(&outcome);
}

static void a_coroutine_is_refused_at_once_if_checkpoints_are_wanted(UNUSED void **state)
{
    scratch_write("lab/co.lua", "wake = coroutine.wrap(function(tank) while true do " GREEDY
                                "coroutine.yield() end end)");
    Outcome outcome = program_succeed("assemble lab/bar.txt --strategy lab/co.lua --runs 1");
    outcome_free(&outcome);
    outcome = program_launch((Launch){
        .line = "assemble lab/bar.txt --strategy lab/co.lua --runs 1 --checkpoint co.ckpt"});
    assert_int_equal(outcome.exit_code, 2);
    assert_contains(outcome.err, "the variable `wake` keeps a coroutine");
    assert_contains(outcome.err, "after 0 s");
    outcome_free(&outcome);

    scratch_write("co.json", "{\"duration\": 1e6, \"script\": {\"lua\": \"function step(self) "
                             "self.plan = self.plan or coroutine.create(step) end\"}}");
    program_refuse("run co.json --checkpoint co.ckpt", "`self.plan` keeps a coroutine");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_scene_runs_the_same_file),
        cmocka_unit_test(no_scene_or_study_loads_opencl_unasked),
        cmocka_unit_test(a_study_knows_a_strategy_by_its_contents),
        cmocka_unit_test(finished_runs_outlive_a_bad_strategy),
        cmocka_unit_test(a_coroutine_is_refused_at_once_if_checkpoints_are_wanted)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
