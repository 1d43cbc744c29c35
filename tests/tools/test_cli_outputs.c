/* No output replaces an input, a file of another kind, or more work with less, unless forced. */
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/file.h"
#include "base/hash.h"
#include "io/trajectory/trajectory_file.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

#define TANKS "assemble wrench --runs 2 "
#define ENDLESS "run scene.json --steps 1e9 "

static int enter(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    scratch_write("scene.json", "{\"ground\": {}, \"bodies\": [{\"shape\": {\"sphere\": 0.2}, "
                                "\"position\": [0, 0, 1]}]}");
    return 0;
}

static void succeed(const char *line)
{
    Outcome outcome = program_succeed(line);
    outcome_free(&outcome);
}

static uint64_t hash_of(const char *path)
{
    size_t size = 0;
    char *bytes = file_read(path, 1 << 26, &size, NULL);
    assert_non_null(bytes);
    const uint64_t hash = hash_bytes(HASH_START, bytes, size);
    free(bytes);
    return hash;
}

static size_t count_matches(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_only_force_replaces(const char *line, const char *path, const char *message)
{
    const uint64_t before = hash_of(path);
    program_refuse(line, message);
    assert_int_equal(hash_of(path), before);
    Text forced = {0};
    text_printf(&forced, "%s --force", line);
    succeed(forced.data);
    assert_int_not_equal(hash_of(path), before);
    text_free(&forced);
}

static void a_file_of_another_kind_is_kept(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"run scene.json --steps 2 --final notes.csv", "notes.csv"},
        {"run scene.json --steps 2 --final-particles notes.csv", "notes.csv"},
        {"run scene.json --steps 2 --checkpoint notes.txt", "notes.txt"},
        {"run scene.json --steps 2 --trajectory water.xyz", "water.xyz"},
        {TANKS "--duration 1 --checkpoint notes.txt", "notes.txt"},
        {TANKS "--duration 1 --out .", "runs.csv"},
        {"shape wrench --out part.stl", "part.stl"},
        {"plan wrench --out notes.txt", "notes.txt"},
        {"bench tanks --sizes 100 --steps 2 --no-profile --out notes.json", "notes.json"},
        {"bench --from " SOURCE_DIR "/tests/fixtures/bench-v1.json --plot logo.svg", "logo.svg"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write(cases[i][1], "3\nA year of notes\n");
        assert_only_force_replaces(cases[i][0], cases[i][1], "add --force");
    }
    succeed("run scene.json --steps 2 --final bodies.csv");
    assert_only_force_replaces("run scene.json --steps 2 --final-particles bodies.csv",
                               "bodies.csv", "is not a table from --final-particles");
}

static void a_shape_replaces_only_one_that_shoal_wrote_on_its_own(UNUSED void **state)
{
    static const char *const files[][2] = {
        {"scene.vox", "art.vox"}, {"tripod.vox", "art.vox"}, {"tripod.json", "art.json"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Text path = {0}, line = {0};
        size_t size = 0;
        text_printf(&path, SOURCE_DIR "/tests/fixtures/shapes/%s", files[i][0]);
        char *bytes = file_read(path.data, 1 << 20, &size, NULL);
        assert_true(bytes && file_write(files[i][1], bytes, size, NULL));
        text_printf(&line, "shape wrench --out %s", files[i][1]);
        assert_only_force_replaces(line.data, files[i][1], "is not a shape that shoal wrote");
        succeed(line.data);
        free(bytes);
        text_free(&path);
        text_free(&line);
    }
    succeed(TANKS "--duration 1 --out kept");
    succeed("shape arch --out kept/other.txt");
    program_refuse("plan arch --out kept/from.txt", "belongs to the results");
    assert_only_force_replaces("shape arch --out kept/target.txt", "kept/target.txt",
                               "belongs to the results of `shoal assemble`");
    succeed("shape wrench --out target.txt");
    succeed("shape arch --out target.txt");
}

static void a_shape_with_a_users_own_words_is_kept(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"shape arch --out mine.txt", "mine.txt", "; shoal shape 2\n; my bracket\nS#\n"},
        {"plan arch --out mine.csv", "mine.csv", "x,y,z,seed,note\n0,0,0,1,glued\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write(cases[i][1], cases[i][2]);
        assert_only_force_replaces(cases[i][0], cases[i][1], "is not a shape that shoal wrote");
        succeed(cases[i][0]);
    }
}

static void a_file_that_the_scene_names_is_an_input_too(UNUSED void **state)
{
    scratch_write("judge.lua", "function step(scene) end\n");
    scratch_write("judged.json",
                  "{\"bodies\": [{\"shape\": {\"sphere\": 1}}], \"script\": \"judge.lua\"}");
    assert_int_equal(symlink("judge.lua", "link.csv"), 0);
    program_refuse("run judged.json --checkpoint judge.lua", "which this command reads");
    program_refuse("run judged.json --final link.csv", "judge.lua, which this command reads");
    succeed(TANKS "--duration 1 --out results");
    program_refuse("assemble results/target.txt --out results",
                   "target.txt, which this command reads");
    succeed("shape wrench --out mine.txt");
    assert_only_force_replaces("shape mine.txt --skeleton --out mine.txt", "mine.txt", "reads");
}

static void more_work_is_kept_and_as_much_is_replaced(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"run scene.json --checkpoint c --steps 20", "run scene.json --checkpoint c --steps 19",
         "c"},
        {"run scene.json --trajectory t.gsd --steps 20",
         "run scene.json --trajectory t.gsd --steps 19", "t.gsd"},
        {"run scene.json --trajectory t.pvd --steps 30",
         "run scene.json --trajectory t.pvd --steps 9", "t.pvd"},
        {"run scene.json --trajectory f.gsd --steps 20 --every 3",
         "run scene.json --trajectory f.gsd --steps 20 --every 4", "f.gsd"},
        {"run " SOURCE_DIR "/tests/gpu/particles.json --trajectory p.gsd --steps 2",
         "run scene.json --trajectory p.gsd --steps 99", "p.gsd"},
        {"bench pile --no-profile --out b.json --sizes 200 --steps 8",
         "bench pile --no-profile --out b.json --sizes 100 --steps 8", "b.json"},
        {TANKS "--checkpoint k --duration 2.011", TANKS "--checkpoint k --duration 1 --seed 5",
         "k"},
        {TANKS "--trajectory k.xyz --duration 2.011", TANKS "--trajectory k.xyz --duration 1",
         "k.xyz"},
        {TANKS "--out r --duration 2.011", TANKS "--out r --duration 1", "r/runs.csv"},
        {TANKS "--out r --duration 2", TANKS "--out r --duration 9 --runs 1", "r/runs.csv"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        succeed(cases[i][0]);
        succeed(cases[i][0]);
        assert_only_force_replaces(cases[i][1], cases[i][2], " holds ");
    }
    assert_int_equal(
        count_matches("shoal-aside-*") + count_matches(".shoal*") + count_matches("r/.s*"), 0);
}

static void a_run_with_no_duration_is_measured_by_its_target(UNUSED void **state)
{
    scratch_write("two.txt", "##\n");
    succeed(TANKS "--duration 600 --out r --trajectory t.gsd");
    assert_only_force_replaces("assemble two.txt --runs 2 --out r", "r/runs.csv", "placed cubes");
    assert_only_force_replaces("assemble two.txt --trajectory t.gsd", "t.gsd", "placed cubes");
}

static void misplaced_cubes_do_not_bar_the_same_command(UNUSED void **state)
{
    scratch_write("two.txt", "S#\n");
    for (int i = 0; i < 2; i++)
        succeed(
            "assemble two.txt --runs 1 --set misplace_rate=90% --duration 3000 --trajectory t.gsd");
}

static void assert_is_kept_from(const char *line, int exit_code, const char *path)
{
    const uint64_t before = hash_of(path);
    Outcome outcome = program_launch((Launch){.line = line});
    assert_int_equal(outcome.exit_code, exit_code);
    assert_contains(outcome.err, "as it was; this run's is in");
    assert_int_equal(hash_of(path), before);
    outcome_free(&outcome);
}

#define BURSTING "--set timestep=0.4s "

static void tanks_that_burst_or_are_cut_off_are_saved_beside_finished_ones(UNUSED void **state)
{
    succeed(TANKS "--duration 100 --out r --trajectory t.gsd");
    assert_is_kept_from(TANKS BURSTING "--duration 200 --out r", SHOAL_FAILURE, "r/runs.csv");
    assert_is_kept_from(TANKS "--set stall_time=1s --out r", 0, "r/runs.csv");
    assert_is_kept_from(TANKS "--set stall_time=1s --trajectory t.gsd", 0, "t.gsd");
    for (int i = 0; i < 2; i++)
        succeed(TANKS "--set stall_time=1s --out cut --trajectory cut.gsd");
    assert_int_equal(count_matches("shoal-aside-*/cut*"), 0);
}

static void a_sweep_with_no_duration_counts_what_it_simulated(UNUSED void **state)
{
    scratch_write("two.txt", "S#\n");
    scratch_write("study.json", "{\"shape\": \"two.txt\", \"runs\": 2}");
    for (int i = 0; i < 2; i++)
        succeed("sweep study.json --no-plots --out s");
    program_refuse("sweep study.json --duration 1 --out s", " simulated seconds");
    assert_is_kept_from("sweep study.json --no-plots --set stall_time=1s --out s", 0, "s/runs.csv");
    assert_is_kept_from(
        "sweep study.json --no-plots --shape wrench --duration 1e4 --out s " BURSTING,
        SHOAL_FAILURE, "s/runs.csv");
}

static void a_forgotten_resume_is_named(UNUSED void **state)
{
    succeed("run scene.json --checkpoint c --steps 20");
    program_refuse("run scene.json --checkpoint c --steps 5", "add --resume c");
    Outcome longer =
        program_launch((Launch){.line = "run scene.json --checkpoint c --steps 30 --json"});
    assert_int_equal(longer.exit_code, 0);
    assert_contains(cJSON_GetStringValue(member_of(longer.json, "warnings")->child), "--resume c");
    outcome_free(&longer);
}

static void a_longer_series_of_frames_leaves_none_of_the_old_one(UNUSED void **state)
{
    succeed("run scene.json --trajectory t.pvd --steps 20 --every 2");
    scratch_write("t_frames/mine.vtu", "mine");
    succeed("run scene.json --trajectory t.pvd --steps 36 --every 3");
    assert_int_equal(count_matches("t_frames/bodies_*"), 13);
    succeed("run scene.json --trajectory t.pvd --steps 30 --every 15 --force");
    assert_int_equal(count_matches("t_frames/bodies_*"), 3);
    assert_true(scratch_exists("t_frames/mine.vtu"));
    assert_int_equal(rename("t.pvd", "kept.pvd"), 0);
    program_refuse("run scene.json --trajectory t.pvd", "holds another recording's");
}

static void assemble_and_sweep_leave_each_others_folders_alone(UNUSED void **state)
{
    scratch_write("study.json", "{\"shape\": \"wrench\", \"duration\": 1, \"runs\": 3}");
    succeed("sweep study.json --no-plots --out swept");
    program_refuse(TANKS "--duration 9 --out swept",
                   "does not hold the results of `shoal assemble`");
    succeed(TANKS "--duration 1 --out grown");
    program_refuse("sweep study.json --no-plots --out grown", "add --force");
    assert_only_force_replaces("sweep study.json --no-plots --quick --out swept", "swept/runs.csv",
                               "holds 3 finished runs");
    program_refuse("sweep study.json --duration 0.1 --out swept", "holds 2 simulated seconds");
}

static void an_interrupted_run_is_saved_beside_finished_results(UNUSED void **state)
{
    static const char *const kept[] = {"f.csv", "t.gsd", "c"};
    uint64_t hashes[COUNT_OF(kept)];
    /* Another run, which reaches a time that the second does not in its first moments. */
    succeed("run scene.json --steps 20 --set timestep=1 --set gravity=0,0,0 --final f.csv");
    succeed("run scene.json --steps 2e5 --every 1e5 --set timestep=1 --set gravity=0,0,0 "
            "--trajectory t.gsd --checkpoint c");
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        hashes[i] = hash_of(kept[i]);
    Outcome stopped = program_launch(
        (Launch){ENDLESS "--every 1 --final f.csv --trajectory t.gsd --checkpoint c --json",
                 .signal_at = "of 1000000000", .signal = SIGINT});
    assert_int_equal(stopped.exit_code, SHOAL_FAILURE);
    assert_int_equal(cJSON_GetArraySize(member_of(stopped.json, "warnings")), 3);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_int_equal(hash_of(kept[i]), hashes[i]);
    assert_int_equal(count_matches("shoal-aside-1/*"), 3);
    succeed("run scene.json --resume shoal-aside-1/c --steps 2 --trajectory shoal-aside-1/t.gsd");
    outcome_free(&stopped);
}

static void interrupted_tanks_are_saved_beside_finished_ones(UNUSED void **state)
{
    succeed(TANKS "--duration 1 --out r");
    const uint64_t before = hash_of("r/runs.csv");
    Outcome stopped =
        program_launch((Launch){TANKS "--duration 1e7 --set flow=0 --set near_field=0 --out r",
                                .signal_at = "tanks finished", .signal = SIGHUP});
    assert_int_equal(stopped.exit_code, SHOAL_FAILURE);
    assert_int_equal(hash_of("r/runs.csv"), before);
    assert_true(scratch_exists("shoal-aside-1/r/runs.csv"));
    outcome_free(&stopped);
}

static void wait_for(const char *path)
{
    for (int i = 0; i < 100000 && !scratch_exists(path); i++)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

static Outcome rival;

static void start_a_rival(pid_t child)
{
    wait_for("t.gsd");
    if (mkdir("elsewhere", 0777) == 0 && chdir("elsewhere") == 0) {
        rival = program_launch((Launch){.line = "run ../scene.json --force --trajectory ../t.gsd"});
        rival.exit_code += chdir("..");
    }
    kill(child, SIGINT);
}

static void two_runs_cannot_share_an_output(UNUSED void **state)
{
    Outcome first =
        program_launch((Launch){ENDLESS "--trajectory t.gsd --every 1e4", .meddle = start_a_rival});
    assert_int_equal(rival.exit_code, SHOAL_BAD_INPUT);
    assert_contains(rival.err, "another shoal is writing ../t.gsd");
    assert_contains(first.out, "t.gsd has ");
    program_refuse(TANKS "--out r --checkpoint r/runs.csv --force", "also the file of --out");
    outcome_free(&first);
    outcome_free(&rival);
}

static void kill_after_a_checkpoint(pid_t child)
{
    wait_for("c");
    kill(child, SIGKILL);
}

static void a_recording_over_an_older_one_survives_a_kill_whole(UNUSED void **state)
{
    succeed("run scene.json --steps 100 --every 100 --trajectory t.gsd");
    Outcome killed = program_launch(
        (Launch){ENDLESS "--every 100 --trajectory t.gsd --checkpoint c --checkpoint-every 1000",
                 .meddle = kill_after_a_checkpoint});
    TrajectoryFile *file = trajectory_file_open("t.gsd", NULL);
    assert_non_null(file);
    assert_int_equal(trajectory_file_step(file, 10), 1000);
    trajectory_file_free(file);
    outcome_free(&killed);
}

static void break_the_pipe(pid_t child)
{
    wait_for("t.gsd");
    kill(child, SIGPIPE);
    kill(child, SIGINT);
}

static void a_reader_that_has_gone_costs_no_result(UNUSED void **state)
{
    Outcome outcome = program_launch((Launch){
        ENDLESS "--trajectory t.gsd --every 1e4 --checkpoint c", .meddle = break_the_pipe});
    assert_int_equal(outcome.exit_code, SHOAL_FAILURE);
    assert_true(scratch_exists("c"));
    outcome_free(&outcome);
}

static void take_the_folder_away(pid_t child)
{
    wait_for("t.gsd");
    rename("disk", "unmounted");
    kill(child, SIGINT);
}

static void an_output_that_fails_at_the_end_costs_no_result(UNUSED void **state)
{
    assert_int_equal(mkdir("disk", 0777), 0);
    Outcome outcome = program_launch(
        (Launch){ENDLESS "--trajectory t.gsd --every 1e4 --final disk/f.csv --checkpoint c --json",
                 .meddle = take_the_folder_away});
    assert_int_equal(outcome.exit_code, SHOAL_FAILURE);
    assert_contains(outcome.err, "disk/f.csv: cannot write");
    assert_contains(cJSON_GetStringValue(member_of(outcome.json, "warnings")->child),
                    "shoal-aside-1/f.csv");
    assert_true(scratch_exists("shoal-aside-1/f.csv") && scratch_exists("c"));
    outcome_free(&outcome);
}

static void a_script_that_fails_at_the_end_costs_no_result(UNUSED void **state)
{
    scratch_write("judge.lua",
                  "local n = 0\nfunction step() n = n + 1; assert(n < 5, 'oops') end\n");
    scratch_write("judged.json",
                  "{\"bodies\": [{\"shape\": {\"sphere\": 1}}], \"script\": \"judge.lua\"}");
    Outcome outcome = program_launch((Launch){.line = "run judged.json --steps 5 --final f.csv"});
    assert_int_not_equal(outcome.exit_code, 0);
    assert_contains(outcome.err, "oops");
    assert_int_equal(count_matches("f.csv") + count_matches("shoal-aside-1/f.csv"), 1);
    outcome_free(&outcome);
}

static void a_result_that_a_device_refuses_stays_in_the_current_folder(UNUSED void **state)
{
    Outcome outcome =
        program_launch((Launch){.line = "run scene.json --steps 1 --final /dev/full"});
    assert_int_equal(outcome.exit_code, SHOAL_FAILURE);
    assert_true(scratch_exists("shoal-aside-1/full"));
    outcome_free(&outcome);
}

static void an_empty_file_or_a_device_holds_nothing_to_lose(UNUSED void **state)
{
    scratch_write("made-by-mktemp", "");
    succeed("run scene.json --steps 1 --checkpoint made-by-mktemp --final /dev/null "
            "--final-particles /dev/null");
    Outcome printed = program_succeed("run scene.json --steps 1 --final /dev/stdout");
    assert_contains(printed.out, "name,x,y,z,");
    outcome_free(&printed);
}

#define IN_A_NEW_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_NEW_FOLDER(a_file_of_another_kind_is_kept),
        IN_A_NEW_FOLDER(a_shape_replaces_only_one_that_shoal_wrote_on_its_own),
        IN_A_NEW_FOLDER(a_file_that_the_scene_names_is_an_input_too),
        IN_A_NEW_FOLDER(more_work_is_kept_and_as_much_is_replaced),
        IN_A_NEW_FOLDER(a_run_with_no_duration_is_measured_by_its_target),
        IN_A_NEW_FOLDER(a_recording_over_an_older_one_survives_a_kill_whole),
        IN_A_NEW_FOLDER(a_reader_that_has_gone_costs_no_result),
        IN_A_NEW_FOLDER(a_shape_with_a_users_own_words_is_kept),
        IN_A_NEW_FOLDER(misplaced_cubes_do_not_bar_the_same_command),
        IN_A_NEW_FOLDER(tanks_that_burst_or_are_cut_off_are_saved_beside_finished_ones),
        IN_A_NEW_FOLDER(a_sweep_with_no_duration_counts_what_it_simulated),
        IN_A_NEW_FOLDER(a_forgotten_resume_is_named),
        IN_A_NEW_FOLDER(a_longer_series_of_frames_leaves_none_of_the_old_one),
        IN_A_NEW_FOLDER(assemble_and_sweep_leave_each_others_folders_alone),
        IN_A_NEW_FOLDER(an_interrupted_run_is_saved_beside_finished_results),
        IN_A_NEW_FOLDER(interrupted_tanks_are_saved_beside_finished_ones),
        IN_A_NEW_FOLDER(two_runs_cannot_share_an_output),
        IN_A_NEW_FOLDER(an_output_that_fails_at_the_end_costs_no_result),
        IN_A_NEW_FOLDER(a_script_that_fails_at_the_end_costs_no_result),
        IN_A_NEW_FOLDER(a_result_that_a_device_refuses_stays_in_the_current_folder),
        IN_A_NEW_FOLDER(an_empty_file_or_a_device_holds_nothing_to_lose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
