/* Settings laid over a scene's file. */
#include "base/count_of.h"
#include "model/scene.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/shared_device.h"

static const char scene_text[] =
    "{\"Message-Loss\": 0.5, \"script\": {\"lua\": \"-- period lag\"},"
    "\"parameters\": {\"period\": 1, \"tag\": \"a\", \"duration\": 7},"
    "\"bodies\": [{\"name\": \"ball\", \"shape\": {\"sphere\": 0.1}, \"mass\": 1},"
    "{\"name\": \"ball.2\", \"shape\": {\"sphere\": 0.1}, \"position\": [1, 2, 3]}],"
    "\"robots\": [{\"name\": \"snake\", \"type\": \"cube\", \"position\": [5, 0, 0],"
    "\"parameters\": {\"period\": 2}}]}";

static int set_up(void **state)
{
    scratch_enter(state);
    scratch_write("scene.json", scene_text);
    return 0;
}

#define LOAD(...)                                                                                  \
    load("scene.json", (ShoalSetting[]){__VA_ARGS__}, COUNT_OF(((ShoalSetting[]){__VA_ARGS__})))

static ShoalScene *load(const char *path, const ShoalSetting *settings, size_t count)
{
    ShoalError error;
    ShoalScene *scene = shoal_scene_load_with(path, settings, count, &error);
    assert_succeeds(scene, error);
    return scene;
}

static const char *parameters_of(const ShoalScene *scene, size_t module)
{
    return scene->population.modules[module].setup->parameters;
}

static void paths_reach_items_by_name_and_by_index(UNUSED void **state)
{
    ShoalScene *scene = LOAD({"bodies.ball.mass", "250g"}, {"bodies.ball.2.position[2]", "5cm"},
                             {"bodies[0].velocity", "1,2cm/s,3"}, {"bodies[1].static", "yes"},
                             {"bodies[1].shape", "{\"box\": [1, 1, 1]}"}, {"message_loss", "10%"});
    assert_near(scene->bodies[0].mass, 0.25, 0);
    assert_near(scene->bodies[0].state.velocity[1], 0.02, 0);
    assert_near(scene->bodies[1].state.position[1], 2, 0);
    assert_near(scene->bodies[1].state.position[2], 0.05, 0);
    assert_true(scene->bodies[1].is_static);
    assert_int_equal(scene->bodies[1].collider.kind, COLLIDER_BOX);
    assert_near(scene->signalling.dock_loss, 0.1, 0);
    shoal_scene_free(scene);
}

static void what_the_file_leaves_out_starts_from_its_default(UNUSED void **state)
{
    ShoalScene *scene = LOAD({"gravity[0]", "1"}, {"ground.friction", "0.9"}, {"sleep", "on"},
                             {"bodies.ball.position[2]", "4"}, {"message_loss", "null"});
    assert_near(scene->gravity[0], 1, 0);
    assert_near(scene->gravity[2], -9.81, 0);
    assert_true(scene->has_ground && scene->sleep);
    assert_near(scene->ground.friction, 0.9, 0);
    assert_near(scene->bodies[0].state.position[2], 4, 0);
    assert_near(scene->signalling.dock_loss, 0, 0);
    shoal_scene_free(scene);
}

static void bare_parameter_is_set_for_every_script_that_has_it_in_si(UNUSED void **state)
{
    ShoalScene *scene = LOAD({"period", "500ms"}, {"tag", "7"}, {"duration", "3"},
                             {"robots.snake.parameters.lag", "[1cm, 2]"});
    assert_string_equal(parameters_of(scene, 0), "[{\"period\":0.5,\"tag\":\"7\",\"duration\":7}]");
    assert_string_equal(parameters_of(scene, 1), "[{\"period\":0.5,\"lag\":[0.01,2]}]");
    assert_near(scene->duration, 3, 0);
    assert_string_equal(shoal_scene_warnings(scene), "");
    shoal_scene_free(scene);
}

static void new_parameter_that_no_script_mentions_gets_a_warning(UNUSED void **state)
{
    ShoalScene *scene = LOAD({"parameters.perod", "2"});
    assert_contains(shoal_scene_warnings(scene), "\"perod\" is set, but no script mentions it");
    shoal_scene_free(scene);
}

static void urdf_file_takes_settings_too(UNUSED void **state)
{
    ShoalScene *scene = load(SOURCE_DIR "/tests/fixtures/arm.urdf",
                             &(ShoalSetting){"robots.robot.position[0]", "2"}, 1);
    assert_near(scene->bodies[0].state.position[0], 2, 1e-9);
    shoal_scene_free(scene);
}

static void bad_settings_name_the_key_and_the_cause(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"gravty", "0,0,0", "did you mean \"gravity\""},
        {"bodies.ball.mas", "1", "bodies[0]: unknown key \"mas\"; did you mean \"mass\""},
        {"bodies.ball.mass", "2cm", "bodies[0].mass: wrong unit"},
        {"bodies.bal.mass", "1", "no item is named \"bal\"; did you mean \"ball\""},
        {"bodies[2].mass", "1", "there is no item 2 in a list of 2"},
        {"bodies[99999999999999999999].mass", "1", "there is no item"},
        {"bodies[-1].mass", "1", "an index is a whole number"},
        {"bodies[0", "1", "an index is a whole number"},
        {"bodies.ball.mass.x", "1", "is one value, with no parts"},
        {"joints[0].lower", "1", "the scene has no \"joints\""},
        {"parameters[0]", "1", "only a list has items"},
        {"ground..friction", "1", "expected a name"},
        {"", "1", "expected a name"},
        {"ground", "{\"friction\": }", "the value"},
        {"gravity", "1,2", "expected a list of 3 numbers"},
        {"message_loss", "0,5", "message_loss"},
        {"timestep", "", "timestep: expected a number"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalError error;
        const ShoalSetting setting = {cases[i][0], cases[i][1]};
        assert_null(shoal_scene_load_with("scene.json", &setting, 1, &error));
        assert_bad_input(error, cases[i][2]);
        assert_contains(error.message, "scene.json");
        assert_contains(error.message, cases[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_reach_items_by_name_and_by_index),
        cmocka_unit_test(what_the_file_leaves_out_starts_from_its_default),
        cmocka_unit_test(bare_parameter_is_set_for_every_script_that_has_it_in_si),
        cmocka_unit_test(new_parameter_that_no_script_mentions_gets_a_warning),
        cmocka_unit_test(urdf_file_takes_settings_too),
        cmocka_unit_test(bad_settings_name_the_key_and_the_cause),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
