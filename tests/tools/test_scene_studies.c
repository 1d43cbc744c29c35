/* Reading studies of scenes. */
#include <string.h>

#include "base/count_of.h"
#include "model/scene.h"
#include "support/message.h"
#include "tools/sweep/runner.h"
#include "tools/sweep/scene_point.h"

#define RELAY SOURCE_DIR "/examples/relay.json"
#define OF_RELAY "{\"scene\": \"" RELAY "\", "

static void each_rank_gets_a_stretch_of_a_points_seeds(UNUSED void **state)
{
    Programme programme = {0};
    static const char study[] = OF_RELAY "\"runs\": 5, \"vary\": {\"orders\": [1, 2]}}";
    assert_true(programme_parse(&programme, study, strlen(study), "s.json", &(Overrides){0}, NULL));
    unsigned dealt = 0;
    for (size_t rank = 0; rank < 3; rank++) {
        Job jobs[10];
        for (uint32_t i = 0; i < 10; i++)
            jobs[i] = (Job){0, i / 5, i % 5};
        const size_t count = jobs_keep_share(&programme, jobs, 10, rank, 3);
        assert_in_range(count, 3, 4);
        for (size_t i = 0; i < count; i++) {
            assert_true(i == 0 || jobs[i].point != jobs[i - 1].point ||
                        jobs[i].run == jobs[i - 1].run + 1);
            dealt += 1u << (5 * jobs[i].point + jobs[i].run);
        }
    }
    assert_int_equal(dealt, (1u << 10) - 1);
    programme_free(&programme);
}

static void part_is_set_after_its_whole_and_an_idle_axis_gets_a_note(UNUSED void **state)
{
    static const char study[] =
        OF_RELAY "\"vary\": {\"ground.friction\": [0.1, 0.2], \"orders\": [1, 2]},"
                 "\"cases\": [{\"ground\": {\"restitution\": 0.5}, "
                 "\"robots[0].parameters.orders\": 4}]}";
    Programme programme = {0};
    Text notes = {0};
    assert_true(programme_parse(&programme, study, strlen(study), "s.json", &(Overrides){0}, NULL));
    ShoalScene *scene = scene_point_load(&programme.studies->points[2], 1, NULL);
    assert_near(scene->ground.friction, 0.2, 0);
    assert_near(scene->ground.restitution, 0.5, 0);
    programme_write_notes(&programme, &notes);
    assert_string_equal(notes.data, "Note on s: varying orders does not change the scene\n");
    text_free(&notes);
    shoal_scene_free(scene);
    programme_free(&programme);
}

static void bad_studies_name_the_key_and_the_cause(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {OF_RELAY "\"shape\": \"wrench\"}", "has both \"scene\" and \"shape\""},
        {"{\"shape\": \"wrench\", \"cases\": [{\"scene\": \"" RELAY "\"}]}", "has both"},
        {"{\"cases\": [{\"scene\": \"" RELAY "\"}, {}]}", "at case 2: needs a \"scene\""},
        {"{\"scene\": \"nowhere.json\"}", "nowhere.json"},
        {OF_RELAY "\"vary\": {\"mesage_loss\": [0]}}", "did you mean \"message_loss\""},
        {OF_RELAY "\"vary\": {\"message_loss\": [0, 2]}}", "at message_loss 2: "},
        {OF_RELAY "\"vary\": {\"message_loss\": [0.1, \"10%\"]}}", "twice"},
        {OF_RELAY "\"vary\": {\"timestep\": [\"1ms\", \"1cm\"]}}", "does not go with the ms"},
        {OF_RELAY "\"vary\": {\"timestep\": {\"from\": \"1mm\", \"to\": \"1cm\", \"count\": 2}}}",
         "wrong unit"},
        {OF_RELAY "\"vary\": {\"gravity\": {\"from\": [0, 0, 0], \"to\": [0, 0, 1]}}}",
         "only numbers"},
        {OF_RELAY "\"vary\": {\"seed\": [1, 2]}}", "cannot be varied"},
        {OF_RELAY "\"sleep\": true, \"sleep\": false}", "sleep: given twice"},
        {OF_RELAY "\"a\\nb\": 1}", "a key must be one line"},
        {OF_RELAY "\"duration\": 1e9}", "steps at most"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalError error;
        Programme programme = {0};
        assert_false(programme_parse(&programme, cases[i][0], strlen(cases[i][0]), "study.json",
                                     &(Overrides){0}, &error));
        assert_bad_input(error, cases[i][1]);
        programme_free(&programme);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rank_gets_a_stretch_of_a_points_seeds),
        cmocka_unit_test(part_is_set_after_its_whole_and_an_idle_axis_gets_a_note),
        cmocka_unit_test(bad_studies_name_the_key_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
