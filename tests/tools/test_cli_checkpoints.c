/* --checkpoint and --resume, as a user meets them. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#include "base/count_of.h"
#include "base/text.h"
#include "support/message.h"
#include "support/program.h"
#include "support/recordings.h"
#include "support/scratch.h"

#define TANKS "assemble target.txt --runs 5 --preset recommended --json "

static int enter(void **state)
{
    const int failure = scratch_enter(state);
    copy_file(RECORDINGS "scene.json", "scene.json");
    copy_file(RECORDINGS "target.txt", "target.txt");
    copy_file(RECORDINGS "scene.ckpt", "saved.ckpt");
    return failure;
}

static Outcome succeed_on(const char *threads, const char *line)
{
    setenv("POCL_MAX_PTHREAD_COUNT", threads, 1);
    const Outcome outcome = program_succeed(line);
    unsetenv("POCL_MAX_PTHREAD_COUNT");
    return outcome;
}

static void assert_agree_on(const char *key, const Outcome *a, const Outcome *b)
{
    assert_true(cJSON_Compare(member_of(a->json, key), member_of(b->json, key), true));
}

static void steps_are_added_to_the_checkpoint_on_any_number_of_threads(UNUSED void **state)
{
    setenv("SHOAL_SCHEDULE", "grid", 1);
    Outcome whole = succeed_on("2", "run scene.json --set duration=1.6 --json");
    Outcome first = succeed_on("2", "run scene.json --steps 70 --checkpoint c");
    Outcome second = succeed_on("1", "run scene.json --resume c --checkpoint c --steps 30 --json");
    Outcome third = succeed_on("2", "run scene.json --resume c --set duration=1.6 --json");
    unsetenv("SHOAL_SCHEDULE");
    assert_contains(first.out, "--resume c\n");
    assert_contains(first.out, "iB, on the grid schedule\n");
    assert_near(number_of(second.json, "steps"), 100, 0);
    assert_near(number_of(third.json, "resumed_steps"), 100, 0);
    assert_above(number_of(third.json, "device_bytes"), RECORDED_BODIES * 64);
    assert_agree_on("steps", &whole, &third);
    assert_agree_on("state_hash", &whole, &third);
    outcome_free(&whole);
    outcome_free(&first);
    outcome_free(&second);
    outcome_free(&third);
}

static void tanks_go_on_to_a_longer_duration_on_any_number_of_threads(UNUSED void **state)
{
    Outcome whole = succeed_on("2", TANKS "--duration 60");
    Outcome first = succeed_on("2", TANKS "--duration 30 --checkpoint t --checkpoint-every 700");
    Outcome second = succeed_on("1", TANKS "--duration 60 --resume t --strategy GREEDY");
    assert_above(number_of(member_of(first.json, "completion"), "mean"), 0.01);
    assert_near(number_of(second.json, "resumed_steps"), number_of(first.json, "steps"), 0);
    assert_string_equal(string_of(second.json, "strategy"), "greedy");
    assert_agree_on("runs", &whole, &second);
    program_refuse(TANKS "--resume t --seed 2", "its seed is 1, and this one's is 2");
    program_refuse(TANKS "--resume t --set flow=1", "its flow is 7, and this one's is 1");
    outcome_free(&whole);
    outcome_free(&first);
    outcome_free(&second);
}

static void controllers_resume_in_mid_cycle(UNUSED void **state)
{
    static const char *const cases[] = {
        "--strategy cycling --set cycle_period=7 --set reverse_period=9",
        "--strategy skeleton --from tower.txt",
        "--strategy raster --from tower.txt --set grow_first=true"};
    static const char *const legs[] = {"--duration 60", "--duration 26 --checkpoint r",
                                       "--duration 60 --resume r"};
    scratch_write("tower.txt", "S\n\n#\n\n#\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcomes[COUNT_OF(legs)];
        for (size_t leg = 0; leg < COUNT_OF(legs); leg++) {
            char line[256];
            snprintf(line, sizeof line, TANKS "%s %s", cases[i], legs[leg]);
            outcomes[leg] = program_succeed(line);
        }
        assert_agree_on("runs", &outcomes[0], &outcomes[2]);
        for (size_t leg = 0; leg < COUNT_OF(legs); leg++)
            outcome_free(&outcomes[leg]);
    }
}

static void sigterm_saves_a_checkpoint(UNUSED void **state)
{
    Outcome stopped = program_launch((Launch){"run scene.json --steps 1e9 --checkpoint s --json",
                                              .signal_at = "of 1000000000", .signal = SIGTERM});
    assert_int_equal(stopped.exit_code, SHOAL_FAILURE);
    Outcome resumed = program_succeed("run scene.json --resume s --steps 0 --json");
    assert_above(number_of(resumed.json, "steps"), 1);
    assert_agree_on("steps", &stopped, &resumed);
    assert_agree_on("state_hash", &stopped, &resumed);
    outcome_free(&stopped);
    outcome_free(&resumed);
}

static bool is_half_written(void)
{
    glob_t found = {0};
    struct stat old, new;
    const bool is_writing = stat("k", &old) == 0 && glob(".shoal-*.tmp", 0, NULL, &found) == 0 &&
                            stat(found.gl_pathv[0], &new) == 0;
    globfree(&found);
    return is_writing && new.st_size > 0 && new.st_size < old.st_size / 2;
}

/* Looks only while the program is stopped, so what it sees is what the kill leaves. */
static void kill_in_mid_write(pid_t child)
{
    for (;;) {
        int status = 0;
        kill(child, SIGSTOP);
        assert_true(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
        const bool is_time = is_half_written();
        kill(child, is_time ? SIGKILL : SIGCONT);
        if (is_time)
            return;
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    }
}

static void kill_in_mid_write_leaves_the_previous_checkpoint(UNUSED void **state)
{
    scratch_write("rain.json",
                  "{\"generators\": [{\"grid\": {\"count\": [20, 20, 20], \"spacing\": "
                  "[9, 9, 9]}, \"body\": {\"shape\": {\"sphere\": 1}}}]}");
    Outcome killed =
        program_launch((Launch){"run rain.json --steps 1e6 --checkpoint k --checkpoint-every 1",
                                .meddle = kill_in_mid_write});
    assert_int_equal(killed.exit_code, -1);
    assert_true(is_half_written());

    Outcome resumed = program_succeed("run rain.json --resume k --steps 3 --json");
    assert_above(number_of(resumed.json, "resumed_steps"), 1);
    Text line = {0};
    text_printf(&line, "run rain.json --json --steps %.0f", number_of(resumed.json, "steps"));
    Outcome whole = program_succeed(line.data);
    assert_agree_on("state_hash", &whole, &resumed);
    text_free(&line);
    outcome_free(&killed);
    outcome_free(&resumed);
    outcome_free(&whole);
}

static void bad_files_and_flags_are_refused_and_nothing_is_lost(UNUSED void **state)
{
    scratch_write("cut", "SHOALCKP\r\n\032\n\001");
    scratch_write("other.json", "{\"bodies\": [{\"shape\": {\"sphere\": 1}}]}");
    static const char *const cases[][2] = {
        {"run scene.json --resume none", "none: cannot read"},
        {"run scene.json --resume cut", "cut: the checkpoint is damaged or cut short"},
        {"run scene.json --resume target.txt", "target.txt: not a checkpoint"},
        {"run other.json --resume saved.ckpt --checkpoint saved.ckpt",
         "its number of bodies is 7, and this one's is 1"},
        {"assemble wrench --resume saved.ckpt", "its kind is scene, and this one's is assembly"},
        {"run scene.json --checkpoint ./scene.json", "which this command reads"},
        {"assemble target.txt --checkpoint target.txt", "which this command reads"},
        {"assemble wrench --from target.txt --checkpoint target.txt", "which this command reads"},
        {"run scene.json --final saved.ckpt --resume saved.ckpt", "also the file of --resume"},
        {"run scene.json --trajectory a.gsd --checkpoint ./a.gsd", "also the file of --trajectory"},
        {"run scene.json --checkpoint nowhere/c", "nowhere/c: cannot write"},
        {"run scene.json --checkpoint-every 5", "does nothing without --checkpoint FILE"},
        {"run scene.json --checkpoint c --checkpoint-every 0", "must be a whole number from 1"},
        {"run scene.json --checkpoint c --checkpoint-every 5kg", "--checkpoint-every: "},
        {"run scene.json --every 5", "does nothing without --trajectory FILE"},
        {"run scene.json --trajectory a.dcd", "end it with .gsd, .xyz, or .pvd"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        program_refuse(cases[i][0], cases[i][1]);
    Outcome kept = program_succeed("run scene.json --resume saved.ckpt --steps 0 --json");
    assert_near(number_of(kept.json, "steps"), 100, 0);
    outcome_free(&kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_added_to_the_checkpoint_on_any_number_of_threads),
        cmocka_unit_test(tanks_go_on_to_a_longer_duration_on_any_number_of_threads),
        cmocka_unit_test(controllers_resume_in_mid_cycle),
        cmocka_unit_test(sigterm_saves_a_checkpoint),
        cmocka_unit_test(bad_files_and_flags_are_refused_and_nothing_is_lost),
        cmocka_unit_test(kill_in_mid_write_leaves_the_previous_checkpoint),
    };
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
