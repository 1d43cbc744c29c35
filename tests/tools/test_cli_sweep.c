/* `shoal sweep`: its rows against `shoal assemble`, after kills, and over ranks. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "support/check.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"

#define TANK "\"tank_radius\": \"3cm\", \"tank_height\": \"4cm\", \"lock_angle\": \"30deg\", "

/* More runs than a pool has tanks, of very different lengths, in two kinds of pool. */
static const char study[] =
    "{\"shape\": \"ell.txt\", " TANK "\"stall_time\": 60, \"runs\": 40, \"seed\": 5, \"vary\": {"
    "\"concentration\": [\"4%\", \"8%\"], \"flow\": [1, 30],"
    "\"strategy\": [\"greedy\", \"cycling\", \"raster\"]}}";

static int set_up(void **state)
{
    scratch_enter(state);
    scratch_write("ell.txt", "S##\n\n#..\n\n#..\n");
    scratch_write("study.json", study);
    Outcome outcome = program_succeed("sweep study.json --out alone --no-plots");
    outcome_free(&outcome);
    return 0;
}

static void assert_same_tables(const char *folder)
{
    static const char *const names[] = {"runs.csv", "points.csv", "locks.csv"};
    for (size_t i = 0; i < 3; i++) {
        char path[2][64];
        snprintf(path[0], sizeof path[0], "alone/%s", names[i]);
        snprintf(path[1], sizeof path[1], "%s/%s", folder, names[i]);
        char *expected = scratch_read(path[0]), *found = scratch_read(path[1]);
        assert_true(strcmp(expected, found) == 0);
        free(expected);
        free(found);
    }
}

static int count_in_file(const char *path, const char *words)
{
    char *text = scratch_read(path);
    int count = 0;
    for (const char *at = text; (at = strstr(at, words)); at++)
        count++;
    free(text);
    return count;
}

static void counts_of_faults_reach_both_tables_of_runs(UNUSED void **state)
{
    scratch_write("faulty.json",
                  "{\"shape\": \"ell.txt\", " TANK "\"concentration\": \"8%\", "
                  "\"strategy\": \"planned\", \"dead_module_rate\": 0.3, \"runs\": 4}");
    Outcome sweep = program_succeed("sweep faulty.json --out faulty --no-plots");
    Outcome one =
        program_succeed("assemble ell.txt "
                        "--set tank_radius=3cm --set tank_height=4cm --set lock_angle=30deg"
                        " --set concentration=8% --strategy planned "
                        "--set dead_module_rate=0.3 --runs 4 --out assembled --json");
    const cJSON *run;
    double faults = 0;
    cJSON_ArrayForEach(run, member_of(one.json, "runs"))
    {
        char counts[64], row[128];
        snprintf(counts, sizeof counts, "%g,%g,%g,", number_of(run, "faults"),
                 number_of(run, "faults_left"), number_of(run, "clearings"));
        snprintf(row, sizeof row, ",%g,%s,%s", number_of(run, "released"),
                 string_of(run, "state_hash"), counts);
        assert_int_equal(count_in_file("faulty/runs.csv", row), 1);
        snprintf(row, sizeof row, ",%s,%g,%s", string_of(run, "state_hash"),
                 number_of(run, "released"), counts);
        assert_int_equal(count_in_file("assembled/runs.csv", row), 1);
        faults += number_of(run, "faults");
    }
    assert_above(faults, 2);
    outcome_free(&sweep);
    outcome_free(&one);
}

static void every_run_is_the_one_that_assemble_gives(UNUSED void **state)
{
    Outcome sweep = program_succeed("sweep study.json --out alone --no-plots --json");
    assert_near(number_of(sweep.json, "simulated_runs"), 0, 0);
    assert_int_equal(count_in_file("alone/runs.csv", "\n"), 1 + 480);
    const cJSON *point;
    cJSON_ArrayForEach(point, member_of(sweep.json, "points"))
    {
        const cJSON *parameters = member_of(point, "parameters"), *run;
        char line[400];
        snprintf(line, sizeof line,
                 "assemble ell.txt --json --runs 40 --seed 5 --strategy %s --set flow=%g --set "
                 "concentration=%g "
                 "--set tank_radius=3cm --set tank_height=4cm --set lock_angle=30deg --set "
                 "stall_time=60",
                 string_of(parameters, "strategy"), number_of(parameters, "flow"),
                 number_of(parameters, "concentration"));
        Outcome one = program_succeed(line);
        cJSON_ArrayForEach(run, member_of(one.json, "runs"))
        {
            assert_above(count_in_file("alone/runs.csv", string_of(run, "state_hash")), 1);
        }
        for (int i = 0; i < 4; i++) {
            const char *measure = i < 2 ? "completion" : "seconds_per_cube",
                       *part = i % 2 ? "stderr" : "mean";
            assert_relative(number_of(member_of(point, measure), part),
                            number_of(member_of(one.json, measure), part), 1e-12);
        }
        outcome_free(&one);
    }
    outcome_free(&sweep);
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static void kill_once_it_has_written(pid_t child)
{
    const off_t before = size_of("killed/journal/runs.txt");
    for (int i = 0; i < 20000 && size_of("killed/journal/runs.txt") < before + 500; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    kill(child, SIGKILL);
}

static void killed_sweep_neither_loses_nor_repeats_a_run(UNUSED void **state)
{
    Outcome outcome = program_launch(
        (Launch){"sweep study.json --out killed --no-plots", .meddle = kill_once_it_has_written});
    assert_int_equal(outcome.exit_code, -1);
    outcome_free(&outcome);
    const int done = count_in_file("killed/journal/runs.txt", "\n") -
                     count_in_file("killed/journal/runs.txt", "#");
    assert_between(done, 1, 479);
    outcome = program_succeed("sweep study.json --out killed --no-plots --json");
    assert_near(number_of(outcome.json, "simulated_runs"), 480 - done, 0);
    assert_same_tables("killed");
    outcome_free(&outcome);
}

/* A kill at any moment leaves the journal cut at some byte. */
static void journal_cut_anywhere_gives_the_same_rows(UNUSED void **state)
{
    char *whole = scratch_read("alone/journal/runs.txt");
    Dice dice = {1};
    assert_true(directory_make("cut/journal", NULL));
    for (int i = 0; i < 3; i++) {
        const size_t length = i ? strlen(whole) - 1 - (size_t)dice_roll(&dice, 8000) : 9;
        assert_true(file_write("cut/journal/runs.txt", whole, length, NULL));
        Outcome outcome = program_succeed("sweep study.json --out cut --no-plots --json");
        assert_near(number_of(outcome.json, "damaged_lines"), 0, 0);
        assert_same_tables("cut");
        assert_int_equal(count_in_file("cut/journal/runs.txt", "\n") -
                             count_in_file("cut/journal/runs.txt", "#"),
                         480);
        outcome_free(&outcome);
    }
    whole[strlen(whole) - 30] ^= 1;
    scratch_write("cut/journal/runs.txt", whole);
    Outcome outcome = program_succeed("sweep study.json --out cut --no-plots");
    assert_contains(outcome.out, "1 damaged line");
    assert_same_tables("cut");
    outcome_free(&outcome);
    free(whole);
}

static void interrupted_sweep_shows_progress_and_keeps_its_runs(UNUSED void **state)
{
    Outcome outcome =
        program_launch((Launch){"sweep study.json --out stopped --no-plots --json --runs 4000",
                                .signal_at = " left", .signal = SIGINT});
    assert_int_equal(outcome.exit_code, 1);
    assert_true(cJSON_IsTrue(member_of(outcome.json, "interrupted")));
    assert_between(number_of(outcome.json, "finished_runs"), 1, 47999);
    assert_near(count_in_file("stopped/runs.csv", "\n") - 1,
                number_of(outcome.json, "finished_runs"), 0);
    outcome_free(&outcome);
}

static void two_ranks_give_the_same_rows_as_one(UNUSED void **state)
{
    if (access(SHOAL_PROGRAM "-mpi", X_OK) != 0) {
        assert_null(getenv("SHOAL_REQUIRE_MPI"));
        skip();
    }
    Outcome outcome =
        program_launch((Launch){"sweep study.json --out shared --no-plots --json", .ranks = "2"});
    assert_int_equal(outcome.exit_code, 0);
    assert_near(number_of(outcome.json, "ranks"), 2, 0);
    assert_near(number_of(outcome.json, "simulated_runs"), 480, 0);
    assert_int_equal(count_in_file("shared/journal/runs.txt", "# made by"), 2);
    assert_same_tables("shared");
    outcome_free(&outcome);

    outcome = program_launch((Launch){"sweep study.json --out ell.txt", .ranks = "2"});
    assert_int_equal(outcome.exit_code, 2);
    assert_int_equal(count_in_file("stderr.captured", "shoal: "), 1);
    outcome_free(&outcome);
}

static void full_sweep_reuses_a_quick_one_and_equal_points_share_runs(UNUSED void **state)
{
    scratch_write("twins.json", "{\"shape\": \"ell.txt\", \"duration\": 5, \"runs\": 5, \"cases\": "
                                "[{}, {\"flow\": \"700cm/s\"}]}");
    for (int is_full = 0; is_full < 2; is_full++) {
        Outcome outcome =
            program_succeed(is_full ? "sweep twins.json --out twins --no-plots --json"
                                    : "sweep twins.json --out twins --no-plots --json --quick");
        assert_near(number_of(outcome.json, "finished_runs"), is_full ? 10 : 4, 0);
        assert_near(number_of(outcome.json, "simulated_runs"), is_full ? 3 : 2, 0);
        outcome_free(&outcome);
    }
}

static void users_text_stays_text_in_plots_tables_and_the_report(UNUSED void **state)
{
    scratch_write(
        "odd.json",
        "{\"title\": \"<b>`touch ran`</b> \\\" 50%d\", \"shape\": \"ell.txt\", " TANK
        "\"concentration\": 0.08, \"duration\": 60, \"runs\": 2, \"measures\": [\"completion\"],"
        "\"cases\": [{\"name\": \"=1+1, x_2\"}, {\"name\": \"\\\"; system('touch ran') #\\n\"}]}");
    Outcome outcome = program_succeed("sweep odd.json --out odd");
    assert_false(scratch_exists("ran"));
    assert_int_equal(count_in_file("odd/points.csv", "\"'=1+1, x_2\""), 1);
    assert_int_equal(count_in_file("odd/report.html", "<b>"), 0);
    assert_int_equal(count_in_file("odd/report.html", "data:image/svg+xml"), 2 + 2);
    assert_int_equal(count_in_file("odd/plots/bars-completion.svg", "=1+1, x_2"), 1);
    assert_int_equal(count_in_file("odd/plots/growth.svg", "`touch ran`"), 1);
    assert_int_equal(count_in_file("odd/plots/growth.png", "PNG"), 1);
    outcome_free(&outcome);
}

static void grid_of_two_numbers_gives_maps_and_curves(UNUSED void **state)
{
    Outcome outcome = program_succeed("sweep study.json --out alone --strategy raster --force");
    assert_true(scratch_exists("alone/plots/map-completion.svg"));
    assert_int_equal(count_in_file("alone/plots/curves-completion.gp", "yerrorbars"), 2);
    outcome_free(&outcome);
}

/* From the sink. Drag, at 0.12 a second, brings the cube toward the speed of the flow. */
static double distance_after(double seconds)
{
    double distance = 0.02, speed = 0;
    for (long step = lround(seconds / 1e-3); step > 0; step--) {
        speed += 1e-3 * 0.12 * (0.1 * 1e-6 / (2 * distance * distance) - speed);
        distance -= 1e-3 * speed;
    }
    return distance;
}

static void probe_goes_straight_to_the_sink(UNUSED void **state)
{
    Outcome outcome = program_succeed(
        "sweep " SOURCE_DIR "/examples/studies/approach.json --out probe --set probe_angle=20deg");
    char *paths = scratch_read("probe/paths.csv");
    int rows = 0;
    for (char *row = strchr(paths, '\n'); row[1]; row = strchr(row + 1, '\n'), rows++) {
        double cells[6];
        for (int i = 0; i < 6; i++)
            cells[i] = strtod(row + 1, &row);
        const double x = cells[3], height = cells[5] - 0.02;
        assert_near(cells[2], 0.5 * rows, 1e-9);
        if (height > 0.006) {
            assert_near(atan2(x, height), 20 * M_PI / 180, 1e-3);
            assert_relative(hypot(x, height), distance_after(cells[2]), 0.005);
        }
        row--;
    }
    assert_above(rows, 100);
    assert_true(scratch_exists("probe/plots/paths.png"));
    free(paths);
    outcome_free(&outcome);
}

static void files_of_others_are_not_replaced(UNUSED void **state)
{
    assert_true(directory_make("mine", NULL));
    scratch_write("mine/points.csv", "x,y,z\n0,0,0\n");
    scratch_write("mine/study.json", "{\"shape\": \"points.csv\", \"duration\": 1}");
    program_refuse("sweep mine/study.json --out mine", "points.csv, which this command reads");
    Outcome outcome = program_succeed("assemble ell.txt --runs 1 --duration 1 --out grown");
    program_refuse("sweep study.json --out grown", "does not hold the results of `shoal sweep`");
    assert_false(scratch_exists("grown/journal"));
    outcome_free(&outcome);
}

static void version_1_resumes_without_simulating(UNUSED void **state)
{
    char *journal = scratch_read(SOURCE_DIR "/tests/fixtures/sweep-v1/journal/runs.txt");
    assert_true(directory_make("old/journal", NULL));
    scratch_write("old/journal/runs.txt", journal);
    Outcome outcome = program_launch((Launch){
        "sweep " SOURCE_DIR "/tests/fixtures/sweep-v1/study.json --out old --no-plots --json",
        .without_drivers = true});
    assert_int_equal(outcome.exit_code, 0);
    char *then = scratch_read(SOURCE_DIR "/tests/fixtures/sweep-v1/runs.csv"),
         *now = scratch_read("old/runs.csv");
    const char *row = now;
    for (char *line = strtok(then, "\n"); line;
         line = strtok(NULL, "\n"), row = strchr(row, '\n') + 1)
        assert_memory_equal(line, row, strlen(line));
    scratch_write("old/journal/runs.txt", "# shoal journal 2\n");
    program_refuse("sweep study.json --out old", "update shoal");
    outcome_free(&outcome);
    free(journal);
    free(then);
    free(now);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_of_faults_reach_both_tables_of_runs),
        cmocka_unit_test(every_run_is_the_one_that_assemble_gives),
        cmocka_unit_test(killed_sweep_neither_loses_nor_repeats_a_run),
        cmocka_unit_test(journal_cut_anywhere_gives_the_same_rows),
        cmocka_unit_test(interrupted_sweep_shows_progress_and_keeps_its_runs),
        cmocka_unit_test(two_ranks_give_the_same_rows_as_one),
        cmocka_unit_test(full_sweep_reuses_a_quick_one_and_equal_points_share_runs),
        cmocka_unit_test(users_text_stays_text_in_plots_tables_and_the_report),
        cmocka_unit_test(grid_of_two_numbers_gives_maps_and_curves),
        cmocka_unit_test(probe_goes_straight_to_the_sink),
        cmocka_unit_test(files_of_others_are_not_replaced),
        cmocka_unit_test(version_1_resumes_without_simulating),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
