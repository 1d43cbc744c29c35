/* Reading study files. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "tools/sweep/study.h"

#define WRENCH "{\"shape\": \"wrench\", "

static Programme parsed(const char *text, Overrides overrides)
{
    ShoalError error;
    Programme programme = {0};
    assert_succeeds(
        programme_parse(&programme, text, strlen(text), "study.json", &overrides, &error), error);
    return programme;
}

static void lists_and_ranges_make_a_grid_whose_last_key_runs_fastest(UNUSED void **state)
{
    Programme programme = parsed(
        WRENCH
        "\"Vary\": {\"Near-Field\": {\"from\": \"7e-4mN\", \"to\": \"7e-2mN\", \"count\": 3, "
        "\"scale\": \"log\"},"
        "\"friction\": {\"from\": 0.1, \"to\": 0.75, \"step\": 0.2}, \"flow\": [7, \"350cm/s\"]},"
        "\"cases\": [{\"strategy\": \"RASTER\", \"runs\": 1}, {\"preset\": \"recommended\"}]}",
        (Overrides){0});
    const Point *point = programme.studies->points;
    assert_int_equal(programme.point_count, 48);
    assert_int_equal(programme.run_count, 24 + 24 * 20);
    for (int i = 0; i < 48; i++, point++) {
        const int decade = i / 16, notch = i / 4 % 4;
        assert_relative(point->tank.near_field, 7e-7 * pow(10, decade), 1e-11);
        assert_relative(point->tank.friction, 0.1 + 0.2 * notch, 1e-11);
        assert_near(point->tank.flow, i / 2 % 2 ? 7 : 3.5, 1e-12);
        assert_string_equal(point->options.strategy, i % 2 ? "greedy" : "raster");
        assert_int_equal(point->kind.free_cubes, i % 2 ? 72 : 18);
    }
    programme_free(&programme);
}

static void range_may_fall_and_whole_numbers_are_rounded(UNUSED void **state)
{
    Programme programme = parsed(
        "{\"shape\": \" wrench \", \"vary\": {\"flow\": {\"from\": 10, \"to\": 1, \"step\": 4},"
        "\"substeps\": {\"from\": 1, \"to\": 4, \"count\": 6, \"scale\": \"log\"}}}",
        (Overrides){0});
    assert_int_equal(programme.point_count, 3 * 4);
    for (int i = 0; i < 12; i++) {
        const int row = i / 4;
        assert_near(programme.studies->points[i].tank.flow, 2 + 4 * row, 1e-12);
        assert_int_equal(programme.studies->points[i].tank.substeps, 1 + i % 4);
    }
    programme_free(&programme);
}

static void command_line_overrules_the_file_but_not_a_fixed_shape(UNUSED void **state)
{
    const Overrides overrides = {.settings.values[KEY_SHAPE] = "legged-robot", .most_runs = 2};
    Programme programme =
        parsed("{\"vary\": {\"shape\": [\"a\", \"b\"], \"flow\": [1, 2, 3]}}", overrides);
    assert_int_equal(programme.run_count, 6);
    assert_int_equal(programme.studies->points->shape->cubes, 174);
    programme_free(&programme);
    programme = parsed(WRENCH "\"fixed_shape\": true}", overrides);
    assert_int_equal(programme.studies->points->shape->cubes, 104);
    programme_free(&programme);
}

static void published_study_has_twenty_runs_a_point_under_one_preset(UNUSED void **state)
{
    ShoalError error;
    Programme programme = {0};
    assert_succeeds(programme_load(&programme, SOURCE_DIR "/examples/studies/published.json",
                                   &(Overrides){0}, &error),
                    error);
    assert_int_equal(programme.study_count, 11);
    for (const Study *study = programme.studies; study < programme.studies + 11; study++)
        for (const Point *point = study->points; point < study->points + study->point_count;
             point++) {
            assert_string_equal(point->tank.preset, "reference");
            assert_true(point->options.runs >= 20 || point->tank.agitation == 0);
        }
    programme_free(&programme);
}

#define THOUSAND "{\"from\": 0.1, \"to\": 0.9, \"count\": 1000}"

static void bad_studies_name_the_key_and_the_cause(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"{}", "needs a \"shape\""},
        {"{\"version\": 2, \"new\": 1}", "update shoal"},
        {WRENCH "\"flwo\": 1}", "did you mean \"flow\""},
        {WRENCH "\"flow\": [1, 2]}", "flow: expected one number (lists and ranges go under"},
        {WRENCH "\"vary\": {\"flow\": [1, -2]}}", "vary.flow[1]: must not be negative"},
        {WRENCH "\"vary\": {\"flow\": [7, \"700cm/s\"]}}", "twice"},
        {WRENCH "\"vary\": {\"flow\": []}}", "needs 1 to 1000 values"},
        {WRENCH "\"vary\": {\"seed\": [1, 2]}}", "cannot be varied"},
        {WRENCH "\"vary\": {\"strategy\": [\"rastr\"]}}", "vary.strategy[0]: unknown strategy"},
        {WRENCH "\"vary\": {\"strategy\": {\"from\": \"greedy\", \"to\": \"raster\"}}}",
         "only numbers"},
        {WRENCH "\"vary\": {\"flow\": {\"from\": 0, \"to\": 1, \"count\": 3, \"scale\": \"log\"}}}",
         "above 0"},
        {WRENCH "\"vary\": {\"flow\": {\"from\": 0, \"to\": 1}}}",
         "either a \"count\" or a \"step\""},
        {WRENCH "\"vary\": {\"flow\": {\"from\": 0, \"to\": 1, \"step\": 1e-20}}}",
         "needs 1 to 1000 values"},
        {WRENCH "\"vary\": {\"flow\": " THOUSAND ", \"friction\": " THOUSAND "}}",
         "over 100000 points"},
        {WRENCH "\"runs\": 1e6, \"vary\": {\"flow\": [1, 2]}}", "over 1000000 runs"},
        {WRENCH "\"vary\": {\"tank_height\": [\"5cm\"]}}",
         "at tank_height 5 cm: wrench: 14 cubes tall"},
        {WRENCH "\"vary\": {\"flow\": [1]}, \"cases\": [{\"flow\": 2}]}", "cases[0]: sets flow"},
        {WRENCH "\"trace\": 1}", "trace: needs a probe_distance"},
        {WRENCH "\"measures\": [\"speed\"]}", "measures[0]"},
        {"{\"shape\": \"nowhere.txt\"}", "nowhere.txt"},
        {"{\"studies\": [\"loop.json\"]}", "is a collection too"},
        {"{\"studies\": [\"plain.json\", \"../Plain.json\"]}", "is taken"}};
    scratch_write("loop.json", "{\"studies\": [\"loop.json\"]}");
    scratch_write("plain.json", WRENCH "\"runs\": 1}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalError error;
        Programme programme = {0};
        assert_false(programme_parse(&programme, cases[i][0], strlen(cases[i][0]), "study.json",
                                     &(Overrides){0}, &error));
        assert_int_equal(error.status, SHOAL_BAD_INPUT);
        assert_contains(error.message, "study.json: ");
        assert_contains(error.message, cases[i][1]);
        programme_free(&programme);
    }
}

static void damaged_studies_are_read_or_refused_as_bad_input(UNUSED void **state)
{
    const char *path = SOURCE_DIR "/tests/fixtures/sweep-v1/study.json";
    Dice dice = {1};
    int read = 0;
    for (int i = 0; i < 1000; i++) {
        char *text = scratch_read(path);
        dice_mutate(&dice, text, "0123456789-e.\"[]{},: ");
        ShoalError error;
        Programme programme = {0};
        if (programme_parse(&programme, text, strlen(text), path, &(Overrides){0}, &error))
            read++;
        else
            assert_int_equal(error.status, SHOAL_BAD_INPUT);
        programme_free(&programme);
        free(text);
    }
    assert_between(read, 5, 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_ranges_make_a_grid_whose_last_key_runs_fastest),
        cmocka_unit_test(range_may_fall_and_whole_numbers_are_rounded),
        cmocka_unit_test(command_line_overrules_the_file_but_not_a_fixed_shape),
        cmocka_unit_test(published_study_has_twenty_runs_a_point_under_one_preset),
        cmocka_unit_test(bad_studies_name_the_key_and_the_cause),
        cmocka_unit_test(damaged_studies_are_read_or_refused_as_bad_input),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
