/* Scenes with containers, fluids, forces, bonds and assemblies. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "desk.h"
#include "tools/viewer/edit/portrait.h"

static const char *word_at(const char *path)
{
    const char *word = cJSON_GetStringValue(tree_at(desk.now->tree, path));
    assert_non_null(word);
    return word;
}

static void forces_follow_their_bodies_and_go_with_them(UNUSED void **state)
{
    desk_start(
        "{'fluid': {}, 'bodies': [{'name': 'a', 'shape': {'sphere': 1}}, {'name': 'b', "
        "'shape': {'sphere': 1}}], 'connectors': [{'name': 'mouth', 'body': 'a'}], 'forces': "
        "[{'type': 'sink', 'connector': 'mouth'}, {'type': 'thruster', 'body': 'b'}, "
        "{'type': 'current'}]}");
    desk_select("b");
    desk_set("name", "boat");
    desk_select("mouth");
    desk_set("name", "gill");
    assert_string_equal(word_at("forces/0/connector"), "gill");
    assert_string_equal(word_at("forces/1/body"), "boat");
    desk_select("a");
    DO(edit_delete, &desk);
    assert_int_equal(cJSON_GetArraySize(tree_member(desk.now->tree, "forces")), 2);
    assert_string_equal(word_at("forces/0/name"), "thruster1");
    assert_null(tree_at(desk.now->tree, "forces/1/body"));
}

static void an_assembly_follows_the_robot_that_gives_its_parts(UNUSED void **state)
{
    DO(document_open, &desk, SOURCE_DIR "/examples/assemble-and-crawl.json");
    desk_select("bot-1");
    desk_set("name", "crawler");
    assert_string_equal(word_at("assembly/parts"), "crawler");
    REFUSE("named \"crawler\"", edit_delete, &desk);
    document_select_none(&desk);
    desk_set("container/length", "2 m");
    desk_set("fluid/density", "750");
    desk_set("assembly/clearance", "3%");
    assert_near(desk.now->scene->container.length, 2, 0);
    assert_string_equal(word_at("forces/0/name"), "ballast");
}

static void parts_belong_to_no_thing_and_the_target_is_shown(UNUSED void **state)
{
    desk_start(
        "{'container': {'width': 1, 'height': 0.5}, 'robots': [{'name': 'r', 'type': 'cube', "
        "'position': [0.4, 0.4, 0.1]}], 'assembly': {'cube_size': 0.05, 'free_cubes': 5, "
        "'target': ['S#'], 'when_complete': 'release'}}");
    assert_near(thing_pose(desk.now, desk_thing("r")).at.at[0], 0.4, 1e-12);
    assert_int_equal(desk_overlaps(), 0);
    desk_select("r");
    DO(edit_rest, &desk);
    Portrait portrait = {0};
    Snapshot snapshot = {0};
    DO(portrait_update, &portrait, &desk);
    DO(session_capture, &portrait.session, &(Wishes){0}, &snapshot);
    assert_near(snapshot.backdrop.bounds.high.at[2], 0.5, 0);
    assert_int_equal(snapshot.fixtures[FIXTURE_TARGET].count, 10);
    size_t hidden = 0;
    for (uint32_t i = 0; i < portrait.pieces.count; i++)
        hidden += portrait.pieces.instances[i].tag >> GUISE_SHIFT == GUISE_HIDDEN;
    assert_int_equal(hidden, 1);
    snapshot_free(&snapshot);
    portrait_free(&portrait);
}

static void shapes_stay_within_reach_of_a_scene_that_is_saved_elsewhere(UNUSED void **state)
{
    DO(directory_make, "one");
    DO(directory_make, "two");
    scratch_write("one/pair.txt", "S#\n");
    scratch_write("one/a.json",
                  "{\"assembly\": {\"target\": \"pair.txt\", \"from\": \"pair.txt\"}}");
    scratch_write("one/b.json",
                  "{\"robots\": [{\"type\": \"cube\", \"repeat\": {\"count\": [2, 1, 1], "
                  "\"spacing\": [1, 0, 0]}}], \"bonds\": {\"structure\": \"pair.txt\"}}");
    DO(document_open, &desk, "one/a.json");
    DO(document_save, &desk, "two/a.json");
    assert_string_equal(word_at("assembly/target"), "../one/pair.txt");
    assert_string_equal(word_at("assembly/from"), "../one/pair.txt");
    DO(document_open, &desk, "one/b.json");
    DO(document_save, &desk, "two/b.json");
    assert_string_equal(word_at("bonds/structure"), "../one/pair.txt");
}

static void a_module_with_a_sink_opens_and_is_played_in_a_fluid(UNUSED void **state)
{
    scratch_write("pump.json", "{\"about\": \"\", \"bodies\": [{\"shape\": {\"sphere\": 0.1}}], "
                               "\"forces\": [{\"type\": \"sink\"}]}");
    Document stage = {0};
    DO(document_open, &desk, "pump.json");
    DO(document_stage_module, &desk, &stage);
    assert_non_null(tree_member(stage.now->tree, "fluid"));
    assert_null(tree_member(desk.now->tree, "fluid"));
    document_free(&stage);
}

static void coded_modules_keep_their_codes_when_a_robot_is_split(UNUSED void **state)
{
    DO(document_open, &desk, SOURCE_DIR "/examples/coded-cubes.json");
    desk_select("cube.8");
    DO(edit_disconnect, &desk);
    const cJSON *codes = tree_at(desk.now->tree, "robots/0/codes");
    assert_string_equal(tree_member(codes, "east")->valuestring, "1-5");
    assert_string_equal(tree_member(codes, "west")->valuestring, "blank");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forces_follow_their_bodies_and_go_with_them),
        cmocka_unit_test(an_assembly_follows_the_robot_that_gives_its_parts),
        cmocka_unit_test(parts_belong_to_no_thing_and_the_target_is_shown),
        cmocka_unit_test(shapes_stay_within_reach_of_a_scene_that_is_saved_elsewhere),
        cmocka_unit_test(a_module_with_a_sink_opens_and_is_played_in_a_fluid),
        cmocka_unit_test(coded_modules_keep_their_codes_when_a_robot_is_split),
    };
    return cmocka_run_group_tests(tests, desk_enter, desk_leave);
}
