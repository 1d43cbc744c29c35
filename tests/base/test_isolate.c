/* Jobs in another program, from a host that has threads. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/file.h"
#include "base/isolate.h"
#include "shoal/shape.h"
#include "support/message.h"
#include "support/shape_checks.h"

static bool ask(const char *job, const char *words, Text *output, ShoalError *error)
{
    IsolatedProgram program;
    char *bytes = file_read(FAULTS_PROGRAM, 1 << 24, &program.size, error);
    program.bytes = (const unsigned char *)bytes;
    Text request = {0};
    text_append(&request, words, strlen(words) + 1);
    const bool ok = bytes && isolate_run(program, job, &request, "the job", output, error);
    text_free(&request);
    free(bytes);
    return ok;
}

static void assert_job_refused(const char *job, const char *message)
{
    Text output = {0};
    ShoalError error;
    assert_false(ask(job, "anything", &output, &error));
    assert_bad_input(error, message);
    assert_int_equal(output.length, 0);
}

static void crash_in_an_isolated_job_is_bad_input(UNUSED void **state)
{
    assert_job_refused("crash", "the job crashed");
}

static void hang_ends_though_the_host_blocks_and_ignores_its_signal(UNUSED void **state)
{
    sigset_t limit;
    sigemptyset(&limit);
    sigaddset(&limit, SIGXCPU);
    pthread_sigmask(SIG_BLOCK, &limit, NULL);
    signal(SIGXCPU, SIG_IGN);
    assert_job_refused("hang", "the job made no headway");
}

static void job_gets_only_the_memory_that_it_is_allowed(UNUSED void **state)
{
    assert_job_refused("eat", "got 1 of 4 blocks");
}

static void host_may_ignore_its_children_and_close_its_input(UNUSED void **state)
{
    static char words[200000];
    memset(words, 'w', sizeof words - 1);
    Text output = {0};
    const int input = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    signal(SIGCHLD, SIG_IGN);
    const bool ok = ask("echo", words, &output, NULL);
    signal(SIGCHLD, SIG_DFL);
    dup2(input, STDIN_FILENO);
    close(input);
    assert_true(ok);
    assert_string_equal(output.data, words);
    text_free(&output);
}

static atomic_int forks;

static void count_fork(void)
{
    forks++;
}

static void *read_tripod(void *error)
{
    return shoal_shape_import(SHAPE_FIXTURES "tripod.stl", &(ShoalShapeOptions){.size = 4}, error);
}

static void threads_read_meshes_at_once_and_nothing_forks(UNUSED void **state)
{
    pthread_t threads[4];
    ShoalError errors[COUNT_OF(threads)];
    void *shapes[COUNT_OF(threads)];
    assert_int_equal(pthread_atfork(count_fork, NULL, NULL), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_tripod, &errors[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], &shapes[i]);
    if (!*shapes && strstr(errors->message, "this build reads no meshes"))
        skip();
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        if (!shapes[i])
            fail_msg("%s", errors[i].message);
        assert_shape_is(shapes[i], TRIPOD);
    }
    assert_int_equal(forks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crash_in_an_isolated_job_is_bad_input),
        cmocka_unit_test(hang_ends_though_the_host_blocks_and_ignores_its_signal),
        cmocka_unit_test(job_gets_only_the_memory_that_it_is_allowed),
        cmocka_unit_test(host_may_ignore_its_children_and_close_its_input),
        cmocka_unit_test(threads_read_meshes_at_once_and_nothing_forks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
