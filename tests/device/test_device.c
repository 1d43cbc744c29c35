/* The device layer: choosing a device, building programs and caching them. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/file.h"
#include "device/kernel.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

/* On a device of its own, as at a fresh start. */
static void assert_program_works(int answer)
{
    ShoalDevice *device = shoal_device_open(NULL, NULL);
    assert_non_null(device);
    char source[128];
    snprintf(source, sizeof source, "__kernel void answer(__global int *out) { *out = %d; }",
             answer);
    ShoalError error;
    Program program = {0};
    Kernel kernel = {0};
    Buffer buffer = {0};
    int found = 0;
    assert_succeeds(program_build(device, source, 1, &program, &error) &&
                        kernel_create(device, program, "answer", &kernel, &error) &&
                        buffer_create(device, sizeof found, &buffer, &error) &&
                        kernel_bind(kernel, 0, &BUFFER_ARGUMENT(buffer), 1, &error) &&
                        kernel_launch(device, kernel, 1, &error) &&
                        buffer_read(device, buffer, &found, sizeof found, &error),
                    error);
    assert_int_equal(found, answer);
    buffer_free(&buffer);
    kernel_free(&kernel);
    program_free(&program);
    shoal_device_close(device);
}

typedef struct Entry {
    char path[256];
    struct stat status;
} Entry;

/* Returns the first. */
static Entry assert_cache_holds(size_t count)
{
    Entry entry;
    glob_t found;
    snprintf(entry.path, sizeof entry.path, "%s/*", getenv("SHOAL_CACHE_DIR"));
    assert_int_equal(glob(entry.path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, count);
    snprintf(entry.path, sizeof entry.path, "%s", found.gl_pathv[0]);
    globfree(&found);
    assert_int_equal(stat(entry.path, &entry.status), 0);
    return entry;
}

static Entry fill_new_cache(const char *folder)
{
    setenv("SHOAL_CACHE_DIR", folder, 1);
    assert_program_works(42);
    return assert_cache_holds(1);
}

/* Entries are written by renaming a new file, so a new inode tells of a new compilation. */
static bool next_build_replaces(const Entry *entry)
{
    assert_program_works(42);
    return assert_cache_holds(1).status.st_ino != entry->status.st_ino;
}

static void cache_entry_is_written_once_and_reused(UNUSED void **state)
{
    const Entry entry = fill_new_cache("new/nested");
    assert_true(entry.status.st_size > 0);
    assert_false(next_build_replaces(&entry));
}

static void changed_source_gets_its_own_entry(UNUSED void **state)
{
    fill_new_cache("changed");
    assert_program_works(43);
    assert_cache_holds(2);
    assert_program_works(42);
}

static void truncated_entry_is_rebuilt(UNUSED void **state)
{
    const off_t size = fill_new_cache("truncated").status.st_size;
    const off_t lengths[] = {size / 2, 8, 0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const Entry entry = assert_cache_holds(1);
        assert_int_equal(truncate(entry.path, lengths[i]), 0);
        assert_true(next_build_replaces(&entry));
    }
}

static void corrupted_entry_is_rebuilt(UNUSED void **state)
{
    const Entry entry = fill_new_cache("corrupted");
    size_t size;
    char *bytes = file_read(entry.path, SIZE_MAX / 2, &size, NULL);
    assert_non_null(bytes);
    bytes[size / 2] ^= 1;
    assert_true(file_write(entry.path, bytes, size, NULL));
    free(bytes);
    const Entry damaged = assert_cache_holds(1);
    assert_true(next_build_replaces(&damaged));
}

/* Permissions do not stop root, but a file in place of a folder stops everyone. */
static void programs_build_when_the_cache_cannot_be_written(UNUSED void **state)
{
    scratch_write("file", "");
    assert_int_equal(mkdir("read-only", 0555), 0);
    const char *folders[] = {"file", "file/below", "read-only"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        setenv("SHOAL_CACHE_DIR", folders[i], 1);
        assert_program_works(42);
    }
}

static ShoalError failure_to_build(const char *source)
{
    ShoalError error;
    Program program;
    assert_false(program_build(shared_device(), source, 1, &program, &error));
    assert_int_equal(error.status, SHOAL_FAILURE);
    return error;
}

static void build_error_names_the_call_the_file_and_the_line(UNUSED void **state)
{
    ShoalError error =
        failure_to_build("#include \"core/lanes.cl\"\n\nint f(void) { return oops; }\n");
    assert_contains(error.message, "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE");
    assert_contains(error.message, "program:3:");
    assert_contains(error.message, "oops");
    error = failure_to_build("typedef char Real;\n#include \"core/lanes.cl\"\n");
    assert_contains(error.message, "core/lanes.cl:");
    error = failure_to_build("#include \"core/missing.cl\"\n");
    assert_contains(error.message, "core/missing.cl");
}

static void bad_device_choice_says_what_there_is(UNUSED void **state)
{
    const char *choices[] = {"fpga", "", "-1", "0.5", "999", "99999999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        ShoalError error;
        assert_null(shoal_device_open(choices[i], &error));
        assert_bad_input(error, "`shoal devices`");
    }
}

static void bad_width_or_group_size_names_its_variable(UNUSED void **state)
{
    const char *cases[][2] = {{"SHOAL_WIDTH", "2"},
                              {"SHOAL_WIDTH", "32"},
                              {"SHOAL_WIDTH", "wide"},
                              {"SHOAL_GROUP_SIZE", "0"},
                              {"SHOAL_GROUP_SIZE", "48"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalError error;
        setenv(cases[i][0], cases[i][1], 1);
        const ShoalDevice *device = shoal_device_open(NULL, &error);
        unsetenv(cases[i][0]);
        assert_null(device);
        assert_bad_input(error, cases[i][0]);
    }
}

static void batch_too_large_for_the_device_is_refused_with_its_size(UNUSED void **state)
{
    ShoalError error;
    ShoalShape *shape = shoal_shape_load("wrench", NULL);
    ShoalTank *tank = tank_with("tank_radius=1 tank_height=1");
    const ShoalAssemblyOptions options = {.strategy = "greedy", .runs = 1000000};
    assert_null(shoal_assembly_create(shape, tank, &options, shared_device(), &error));
    assert_contains(error.message, " GiB of device memory");
    assert_contains(error.message, "fewer runs");
    /* Each of 31,416 cubes has 13 floats of state at the least. */
    assert_above(strtod(error.message + strcspn(error.message, "0123456789"), NULL),
                 1e6 * 31416 * 52 / 0x1p30);
    shoal_tank_free(tank);
    shoal_shape_free(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cache_entry_is_written_once_and_reused),
        cmocka_unit_test(changed_source_gets_its_own_entry),
        cmocka_unit_test(truncated_entry_is_rebuilt),
        cmocka_unit_test(corrupted_entry_is_rebuilt),
        cmocka_unit_test(programs_build_when_the_cache_cannot_be_written),
        cmocka_unit_test(build_error_names_the_call_the_file_and_the_line),
        cmocka_unit_test(bad_device_choice_says_what_there_is),
        cmocka_unit_test(bad_width_or_group_size_names_its_variable),
        cmocka_unit_test(batch_too_large_for_the_device_is_refused_with_its_size),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
