/* Scene files. The JSON in this file has ' for ", to stay readable. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/text.h"
#include "model/scene.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/scene_text.h"
#include "support/scratch.h"

#define FIXTURE SOURCE_DIR "/tests/fixtures/scene-v1.json"
#define BALL_WITH(members) "{'bodies': [{'shape': {'sphere': 1}, " members "}]}"

static void version_1_file_gives_every_value(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(FIXTURE, NULL);
    assert_non_null(scene);
    assert_true(scene->gravity[2] == -1.62 && scene->timestep == 0.005 && scene->substeps == 4);
    assert_true(scene->linear_damping == 0.25 && scene->angular_damping == 0.75);
    assert_true(scene->has_ground && scene->ground.friction == 0.8 &&
                scene->ground.restitution == 0.1);
    assert_int_equal(shoal_scene_info(scene).steps, 14);
    assert_int_equal(scene->body_count, 3);

    const SceneBody *arm = &scene->bodies[0], *ball = &scene->bodies[1];
    assert_true(arm->collider.kind == COLLIDER_BOX && arm->collider.size[1] == 0.1);
    assert_true(arm->mass == 2 && arm->material.friction == 0.3 &&
                arm->material.restitution == 0.6);
    assert_true(ball->collider.kind == COLLIDER_SPHERE && ball->collider.radius == 0.5);
    assert_relative(ball->mass, 2000 * M_PI / 6, 1e-14);
    assert_true(!arm->is_static && scene->bodies[2].is_static);
    assert_null(shoal_scene_body_name(scene, 3));
    shoal_scene_free(scene);
}

static void saved_states_are_one_row_per_body_in_order(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(FIXTURE, NULL);
    const ShoalBodyState states[] = {scene->bodies[0].state, scene->bodies[1].state,
                                     scene->bodies[2].state};
    assert_true(shoal_scene_save_states(scene, states, "states.csv", NULL));
    char *csv = scratch_read("states.csv");
    assert_string_equal(csv, "name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz\n"
                             "arm,0.5,0,2,0,0.6,0,0.8,1,2,3,4,5,6\n"
                             "body1,3,0,1,1,0,0,0,0,0,0,0,0,0\n"
                             "\"wall, north\",0,5,0.5,1,0,0,0,0,0,0,0,0,0\n");
    free(csv);
    shoal_scene_free(scene);
}

static void everything_but_the_shape_has_a_default(UNUSED void **state)
{
    ShoalScene *scene = scene_try("{'bodies': [{'shape': {'box': [1, 2, 3]}}]}", NULL);
    assert_true(scene->gravity[2] == -9.81 && scene->timestep == 0.01 && scene->substeps == 0);
    assert_true(scene->linear_damping == 0 && scene->angular_damping == 0 && !scene->has_ground);
    assert_int_equal(shoal_scene_info(scene).steps, 1000);
    const SceneBody *body = &scene->bodies[0];
    assert_true(body->mass == 6000 && body->material.friction == 0.5 && !body->is_static);
    assert_string_equal(body->name, "body0");
    shoal_scene_free(scene);
}

static void unusual_but_clear_scenes_are_accepted(UNUSED void **state)
{
    static const char *const scenes[] = {
        "{}",
        "{'version': '1', 'bodies': [], 'joints': []}",
        "\ufeff{\r\n'Ground': {},\r\n'TIMESTEP': '5 ms'\r\n}\r\n",
        BALL_WITH("'mass': 0, 'static': true, 'velocity': [0, 0, 0]"),
        BALL_WITH("'name': 'a \\' // [,] \\\\', 'angularVelocity': [0, 0, '90deg/s']"),
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        ShoalError error;
        ShoalScene *scene = scene_try(scenes[i], &error);
        if (!scene)
            fail_msg("%s", error.message);
        shoal_scene_free(scene);
    }
}

static void every_example_loads(UNUSED void **state)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/examples/*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ShoalScene *scene = shoal_scene_load(found.gl_pathv[i], NULL);
        assert_non_null(scene);
        shoal_scene_free(scene);
    }
    globfree(&found);
}

static void syntax_errors_give_the_line_and_column(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {" \n", "pile.json: the file is empty"},
        {"{\n  'timestep': NaN\n}", "pile.json:2:15: not valid JSON at `NaN`"},
        {"{'bodies': [],\n}", "pile.json:1:14: JSON allows no comma after the last item"},
        {"{\n// note\n}", "pile.json:2:1: JSON has no comments"},
        {"{'bodies: []}", "pile.json:1:2: this string has no closing quote"},
        {"{}\n{}", "pile.json:2:1: text after the end"},
        {"{'bodies': [", "the JSON ends too soon"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "pile.json:1:33: nested more than 32"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

static void bad_top_level_values_give_their_path(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"[]", "pile.json: expected an object"},
        {"{'terrain': 1, 'version': 2}", "version: the scene is in format version 2"},
        {"{'version': 0.5}", "version: must be a whole number"},
        {"{'gravty': 1}", "pile.json: unknown key \"gravty\"; did you mean \"gravity\"?"},
        {"{'timestep': 1, 'Timestep': 1}", "timestep: given twice"},
        {"{'timestep': 1e999}", "timestep: must be from"},
        {"{'gravity': -9.81}", "gravity: expected a list of 3 numbers, got a number"},
        {"{'ground': true}", "ground: expected an object, got true"},
        {"{'ground': {'restitution': 2}}", "ground.restitution: must be from 0 to 1, got 2"},
        {"{'bodies': {}}", "bodies: expected a list, got an object"},
        {"{'joints': [{}]}", "joints[0].type: missing"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

static void bad_bodies_give_their_path(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {BALL_WITH("'mass': -2"), "pile.json: bodies[0].mass: must be positive, got -2"},
        {BALL_WITH("'mass': 0"), "bodies[0].mass: must be positive, got 0"},
        {BALL_WITH("'mass': null"), "bodies[0].mass: expected a number, got null"},
        {BALL_WITH("'mass': '2m'"), "bodies[0].mass: wrong unit"},
        {BALL_WITH("'mass': 1, 'density': 1"), "bodies[0]: has both a mass and a density"},
        {BALL_WITH("'position': [0, 0]"), "position: expected a list of 3 numbers, got 2"},
        {BALL_WITH("'position': [0, 0, 1e30]"), "bodies[0].position[2]: must be from"},
        {BALL_WITH("'orientation': [0, 0, 0, 0]"), "orientation: must not be zero"},
        {BALL_WITH("'static': 1"), "static: expected true or false"},
        {BALL_WITH("'static': true, 'velocity': [1, 0, 0]"), "a static body cannot move"},
        {BALL_WITH("'static': true, 'kinematic': true"), "is both static and kinematic"},
        {BALL_WITH("'waiting': true, 'kinematic': true"), "is both kinematic and waiting"},
        {BALL_WITH("'rolling_friction': '-1mm'"), "bodies[0].rolling_friction: must not be"},
        {BALL_WITH("'name': ''"), "bodies[0].name: must be 1 to 255"},
        {BALL_WITH("'name': 'body1'}, {'shape': {'sphere': 1}"), "already the name of bodies[0]"},
        {"{'bodies': [{}]}", "bodies[0].shape: missing"},
        {"{'bodies': [{'shape': {}}]}", "bodies[0].shape: expected exactly one key"},
        {"{'bodies': [{'shape': {'cone': 1}}]}", "sphere, capsule, cylinder, hull, compound"},
        {"{'bodies': [{'shape': {'box': [1, 0, 1]}}]}", "shape.box[1]: must be positive"},
        {"{'bodies': [{'shape': {'sphere': 1e4}, 'density': 1e9}]}", "mass from its density"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

static ShoalScene *parse_balls(int count, ShoalError *error)
{
    Text json = {0};
    text_printf(&json, "{'bodies': [");
    for (int i = 0; i < count; i++)
        text_printf(&json, "%s{'shape': {'sphere': 1}}", i ? "," : "");
    text_printf(&json, "]}");
    ShoalScene *scene = scene_try(json.data, error);
    text_free(&json);
    return scene;
}

static void long_list_of_bodies_is_read_whole(UNUSED void **state)
{
    ShoalScene *scene = parse_balls(70000, NULL);
    assert_string_equal(shoal_scene_body_name(scene, 69999), "body69999");
    shoal_scene_free(scene);
}

static void vector_is_set_whole_or_not_at_all(UNUSED void **state)
{
    ShoalScene *scene = scene_try("{}", NULL);
    assert_true(shoal_scene_set(scene, "gravity", "[1, 2, -300cm/s2]", NULL));
    assert_false(shoal_scene_set(scene, "gravity", "7,8,x", NULL));
    assert_false(shoal_scene_set(scene, "gravity", "7,8", NULL));
    assert_true(scene->gravity[0] == 1 && scene->gravity[1] == 2 && scene->gravity[2] == -3);
    shoal_scene_free(scene);
}

static void damaged_scene_is_read_or_refused_as_bad_input(UNUSED void **state)
{
    char *clean = scratch_read(FIXTURE);
    Dice dice = {4};
    for (int trial = 0; trial < 10000; trial++) {
        char *text = string_copy(clean, NULL);
        dice_mutate(&dice, text, "0123456789e-.,:\"\\[]{} ");
        ShoalError error;
        ShoalScene *scene = shoal_scene_parse(text, "damaged", &error);
        if (!scene)
            assert_bad_input(error, "damaged:");
        for (size_t i = 0; scene && i < scene->body_count; i++)
            assert_between(scene->bodies[i].mass, 1e-20, 1e25);
        shoal_scene_free(scene);
        free(text);
    }
    free(clean);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_file_gives_every_value),
        cmocka_unit_test(saved_states_are_one_row_per_body_in_order),
        cmocka_unit_test(everything_but_the_shape_has_a_default),
        cmocka_unit_test(unusual_but_clear_scenes_are_accepted),
        cmocka_unit_test(every_example_loads),
        cmocka_unit_test(syntax_errors_give_the_line_and_column),
        cmocka_unit_test(bad_top_level_values_give_their_path),
        cmocka_unit_test(bad_bodies_give_their_path),
        cmocka_unit_test(long_list_of_bodies_is_read_whole),
        cmocka_unit_test(vector_is_set_whole_or_not_at_all),
        cmocka_unit_test(damaged_scene_is_read_or_refused_as_bad_input),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
