/* Reading and writing whole files, growing text and CSV fields. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/file.h"
#include "io/text/csv.h"
#include "support/message.h"
#include "support/scratch.h"

static void assert_file_holds(const char *path, const char *expected)
{
    char *text = scratch_read(path);
    assert_string_equal(text, expected);
    free(text);
}

static void file_may_fill_its_limit_but_not_pass_it(UNUSED void **state)
{
    scratch_write("five", "12345");
    size_t size;
    ShoalError error;
    free(file_read("five", 5, &size, &error));
    assert_int_equal(size, 5);
    assert_null(file_read("five", 4, &size, &error));
    assert_bad_input(error, "five: larger than the limit");
}

static void endless_stream_is_refused(UNUSED void **state)
{
    ShoalError error;
    assert_null(file_read("/dev/zero", 1 << 20, NULL, &error));
    assert_bad_input(error, "limit of 1 MiB");
}

static void pipe_reads_like_a_file(UNUSED void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "piped", 5), 5);
    close(ends[1]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_file_holds(path, "piped");
    close(ends[0]);
}

static void missing_file_and_directory_are_bad_input(UNUSED void **state)
{
    ShoalError error;
    assert_null(file_read("absent", 100, NULL, &error));
    assert_bad_input(error, "absent: cannot read: No such file");
    assert_null(file_read(".", 100, NULL, &error));
    assert_bad_input(error, "Is a directory");
}

static void write_swaps_in_a_new_file_with_the_old_mode(UNUSED void **state)
{
    scratch_write("swapped", "old");
    assert_int_equal(chmod("swapped", 0640), 0);
    assert_int_equal(link("swapped", "held"), 0);
    scratch_write("swapped", "new");
    assert_file_holds("swapped", "new");
    assert_file_holds("held", "old");
    struct stat status;
    assert_int_equal(stat("swapped", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

static void write_replaces_what_a_symbolic_link_leads_to(UNUSED void **state)
{
    scratch_write("target", "something longer");
    assert_int_equal(symlink("target", "pointer"), 0);
    assert_int_equal(link("target", "reader"), 0);
    scratch_write("pointer", "new");
    assert_file_holds("target", "new");
    assert_file_holds("reader", "something longer");
}

static void full_device_is_a_failure(UNUSED void **state)
{
    ShoalError error;
    assert_false(file_write("/dev/full", "x", 1, &error));
    assert_int_equal(error.status, SHOAL_FAILURE);
    assert_contains(error.message, "No space left");
}

static void directories_are_made_with_their_parents(UNUSED void **state)
{
    assert_true(directory_make("a//b/c/", NULL));
    assert_true(directory_make("a/b/c", NULL));
    scratch_write("a/b/c/file", "");
    assert_false(directory_make("a/b/c/file", NULL));
    assert_false(directory_make("", NULL));
}

static void checking_a_path_leaves_nothing_behind(UNUSED void **state)
{
    assert_true(file_check_writable("later.csv", NULL));
    assert_true(directory_check_writable("later/deeper", NULL));
    glob_t found;
    assert_int_equal(glob("later*", 0, NULL, &found), GLOB_NOMATCH);
    assert_int_equal(glob(".shoal*", 0, NULL, &found), GLOB_NOMATCH);
}

static void paths_that_cannot_be_written_are_found_in_advance(UNUSED void **state)
{
    scratch_write("plain", "");
    assert_false(file_check_writable("absent/file", NULL));
    assert_false(file_check_writable("absent/", NULL));
    assert_false(file_check_writable(".", NULL));
    assert_false(directory_check_writable("plain", NULL));
    assert_false(directory_check_writable("plain/below", NULL));
}

static void text_grows_across_every_boundary(UNUSED void **state)
{
    Text text = {0};
    size_t length = 0;
    for (int width = 1; width < 300; width++) {
        text_printf(&text, "%*s", width, "x");
        length += (size_t)width;
        assert_int_equal(text.length, length);
        assert_int_equal(strlen(text.data), length);
    }
    text_free(&text);
}

static void text_that_ran_out_of_memory_is_not_saved(UNUSED void **state)
{
    Text text = {0};
    text_append(&text, "", SIZE_MAX / 2);
    text_printf(&text, "later");
    ShoalError error;
    assert_false(text_save(&text, "partial", &error));
    assert_contains(error.message, "partial: out of memory");
    assert_false(scratch_exists("partial"));
}

static void csv_text_is_quoted_and_never_a_formula(UNUSED void **state)
{
    static const char *const cases[][2] = {{"arm", "arm"},       {"a,b", "\"a,b\""},
                                           {"6\"", "\"6\"\"\""}, {"a\nb", "\"a\nb\""},
                                           {"=1+1", "'=1+1"},    {"@a,b", "\"'@a,b\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text csv = {0};
        csv_append_text(&csv, cases[i][0]);
        assert_string_equal(csv.data, cases[i][1]);
        text_free(&csv);
    }
}

static void csv_number_has_nine_digits_and_nan_is_empty(UNUSED void **state)
{
    Text csv = {0};
    csv_append_number(&csv, -1 / 3.0);
    csv_append_number(&csv, NAN);
    assert_string_equal(csv.data, "-0.333333333");
    text_free(&csv);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_may_fill_its_limit_but_not_pass_it),
        cmocka_unit_test(endless_stream_is_refused),
        cmocka_unit_test(pipe_reads_like_a_file),
        cmocka_unit_test(missing_file_and_directory_are_bad_input),
        cmocka_unit_test(write_swaps_in_a_new_file_with_the_old_mode),
        cmocka_unit_test(write_replaces_what_a_symbolic_link_leads_to),
        cmocka_unit_test(full_device_is_a_failure),
        cmocka_unit_test(directories_are_made_with_their_parents),
        cmocka_unit_test(checking_a_path_leaves_nothing_behind),
        cmocka_unit_test(paths_that_cannot_be_written_are_found_in_advance),
        cmocka_unit_test(text_grows_across_every_boundary),
        cmocka_unit_test(text_that_ran_out_of_memory_is_not_saved),
        cmocka_unit_test(csv_text_is_quoted_and_never_a_formula),
        cmocka_unit_test(csv_number_has_nine_digits_and_nan_is_empty),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
