/* The rules on what each folder may include and call, checked on the source text. */
#include <ctype.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "support/check.h"

typedef struct Layer {
    const char *name;
    int rank;
} Layer;

/* Of the kernels, the host sees only `shared`. */
static const Layer host_layers[] = {{"shared", 0},
                                    {"base", 1},
                                    {"device", 2},
                                    {"geometry", 2},
                                    {"model", 3},
                                    {"io/text", 4},
                                    {"engine", 4},
                                    {"control/planner", 4},
                                    {"io/mesh", 5},
                                    {"io/shapes", 5},
                                    {"isolated", 6},
                                    {"features", 6},
                                    {"control/modules", 7},
                                    {"control/strategies", 7},
                                    {"control/lua", 8},
                                    {"io", 9},
                                    {"simulation", 10},
                                    {"tools/viewer/playback", 11},
                                    {"tools/bench", 11},
                                    {"tools/sweep", 11},
                                    {"tools/viewer/edit", 12},
                                    {"tools/viewer/render", 12},
                                    {"tools/sweep/report", 12},
                                    {"tools/schema", 12},
                                    {"tools/cli", 13},
                                    {"tools/viewer/window", 14},
                                    {"tools/sweep/mpi", 14},
                                    {NULL, 0}};

/* Joints are solved among the contacts, and decide which bodies collide. */
static const Layer kernel_layers[] = {{"shared", 0},
                                      {"core", 1},
                                      {"solve", 2},
                                      {"collide/convex", 2},
                                      {"features/joints", 3},
                                      {"collide/terrain", 3},
                                      {"collide", 4},
                                      {"features", 5},
                                      {"motion", 6},
                                      {"schedule", 7},
                                      {"view", 7},
                                      {NULL, 0}};

typedef struct Line {
    const char *folder; /* The one that holds the file, from host/ or kernels/. */
    const char *text;
    char header[128]; /* The path that the line includes, or "". */
    char header_folder[128];
    bool is_own_header; /* In quotes, not in angle brackets. */
} Line;

typedef bool Rule(const Line *line);

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static Line parse_line(const char *folder, const char *text)
{
    Line line = {.folder = folder, .text = text};
    char opening = 0;
    if (sscanf(text, " # include %c%127[^\">]", &opening, line.header) == 2 &&
        strchr(line.header, '/'))
        snprintf(line.header_folder, sizeof line.header_folder, "%.*s",
                 (int)(strrchr(line.header, '/') - line.header), line.header);
    line.is_own_header = opening == '"';
    return line;
}

static int count_breaches(char *path, Rule *rule)
{
    char *text = file_read(path, 1 << 20, NULL, NULL);
    assert_non_null(text);
    char *name = strrchr(path, '/');
    *name++ = '\0';
    int breaches = 0;
    for (const char *next = strtok(text, "\n"); next; next = strtok(NULL, "\n")) {
        const Line line = parse_line(strchr(path + sizeof SOURCE_DIR, '/') + 1, next);
        if (!rule(&line)) {
            print_error("%s/%s: %s\n", path, name, next);
            breaches++;
        }
    }
    free(text);
    return breaches;
}

static void assert_obeyed(const char *folder, Rule *rule)
{
    glob_t files;
    static const char *const depths[] = {"", "/*", "/*/*", "/*/*/*"};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        char pattern[512];
        snprintf(pattern, sizeof pattern, "%s%s/*.[ch]*", folder, depths[i]);
        glob(pattern, i ? GLOB_APPEND : 0, NULL, &files);
    }
    assert_true(files.gl_pathc > 0);
    int breaches = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        breaches += count_breaches(files.gl_pathv[i], rule);
    globfree(&files);
    assert_int_equal(breaches, 0);
}

/* That of the nearest listed folder that holds it. NaN for none, which fails every comparison. */
static double rank_of(const Layer *layers, const char *folder)
{
    const Layer *nearest = NULL;
    for (; layers->name; layers++)
        if (strncmp(layers->name, folder, strlen(layers->name)) == 0 &&
            (!nearest || strlen(layers->name) > strlen(nearest->name)))
            nearest = layers;
    return nearest ? (double)nearest->rank : NAN;
}

static bool includes_only_public_headers(const Line *line)
{
    return !line->is_own_header || is(line->header_folder, "shoal");
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Features may build on each other, and so may readers. */
static bool are_siblings(const char *a, const char *b)
{
    return rank_of(host_layers, a) == rank_of(host_layers, b) &&
           ((starts_with(a, "features") && starts_with(b, "features")) ||
            (starts_with(a, "io/") && starts_with(b, "io/")));
}

/* The records of the kernels' features are shared with the host, as is their list. */
static bool includes_records(const Line *line)
{
    return starts_with(line->header, "features/") &&
           (strstr(line->header, "/records.h") || strstr(line->header, "/fields.h"));
}

static bool includes_only_lower_ranks(const Line *line)
{
    return includes_records(line) || includes_only_public_headers(line) ||
           is(line->header_folder, line->folder) ||
           are_siblings(line->header_folder, line->folder) ||
           rank_of(host_layers, line->header_folder) < rank_of(host_layers, line->folder);
}

static bool includes_no_higher_kernel(const Line *line)
{
    return !line->is_own_header || includes_records(line) ||
           rank_of(kernel_layers, line->header_folder) <= rank_of(kernel_layers, line->folder);
}

static bool leaves_opencl_to_the_device(const Line *line)
{
    return is(line->folder, "device") ||
           !(is(line->header_folder, "CL") || is(line->header_folder, "OpenCL") ||
             is(line->header, "device/opencl.h") || is(line->header, "device/catalogue.h"));
}

static bool stays_out_of_the_engine(const Line *line)
{
    const char *folder = line->header_folder;
    return !is(folder, "engine") && !is(folder, "device") && !starts_with(folder, "features") &&
           !is(folder, "shared");
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word_starting(const char *text, const char *start)
{
    for (const char *at = text; (at = strstr(at, start)); at++)
        if (at == text || !is_word_character(at[-1]))
            return true;
    return false;
}

/* The host may have threads. */
static bool never_forks(const Line *line)
{
    return !has_word_starting(line->text, "fork(") && !has_word_starting(line->text, "vfork(");
}

static bool neither_prints_nor_exits(const Line *line)
{
    static const char *const banned[] = {
        "printf(", "vprintf(", "puts(",  "putchar(", "perror(",     "stdout)", "stdout,", "stderr)",
        "stderr,", "exit(",    "_exit(", "_Exit(",   "quick_exit(", "abort(",  "assert("};
    for (size_t i = 0; i < COUNT_OF(banned); i++)
        if (has_word_starting(line->text, banned[i]))
            return is(line->folder, "tools/cli");
    return true;
}

#define HOST_FILES SOURCE_DIR "/host"
#define PUBLIC_HEADERS SOURCE_DIR "/host/include"
#define KERNEL_FILES SOURCE_DIR "/kernels"

static void host_folders_include_only_lower_ranks(UNUSED void **state)
{
    assert_obeyed(HOST_FILES, includes_only_lower_ranks);
}

static void host_never_forks(UNUSED void **state)
{
    assert_obeyed(HOST_FILES, never_forks);
}

static void kernel_folders_include_no_higher_rank(UNUSED void **state)
{
    assert_obeyed(KERNEL_FILES, includes_no_higher_kernel);
}

static void public_headers_stand_alone(UNUSED void **state)
{
    assert_obeyed(PUBLIC_HEADERS, includes_only_public_headers);
}

static void only_the_device_layer_sees_opencl(UNUSED void **state)
{
    assert_obeyed(HOST_FILES, leaves_opencl_to_the_device);
    assert_obeyed(PUBLIC_HEADERS, leaves_opencl_to_the_device);
    assert_obeyed(KERNEL_FILES, leaves_opencl_to_the_device);
}

static void command_line_reaches_the_engine_through_public_headers(UNUSED void **state)
{
    assert_obeyed(SOURCE_DIR "/host/tools/cli", stays_out_of_the_engine);
}

static void only_the_command_line_prints_or_exits(UNUSED void **state)
{
    assert_obeyed(HOST_FILES, neither_prints_nor_exits);
    assert_obeyed(KERNEL_FILES, neither_prints_nor_exits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_folders_include_only_lower_ranks),
        cmocka_unit_test(host_never_forks),
        cmocka_unit_test(kernel_folders_include_no_higher_rank),
        cmocka_unit_test(public_headers_stand_alone),
        cmocka_unit_test(only_the_device_layer_sees_opencl),
        cmocka_unit_test(command_line_reaches_the_engine_through_public_headers),
        cmocka_unit_test(only_the_command_line_prints_or_exits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
