/* Building robots out of modules. A SuperBot is 168 mm long and 84 mm wide. */
#include <string.h>

#include "desk.h"
#include "tools/viewer/edit/palette.h"

#define SNAKE                                                                                      \
    "{'name': 's', 'type': 'superbot', 'modules': 4, 'chain': {'a': 'front', 'b': 'back'}, "       \
    "'position': [0, 0, 0.042]"

static const Population *population(void)
{
    return &desk.now->scene->population;
}

static bool drag_new(const char *type, Pose motion)
{
    Stock stock = {.shelf = SHELF_MODULES};
    bool has_docked = false;
    memcpy(stock.name.text, type, strlen(type));
    DO(edit_add_stock, &desk, &stock);
    DO(edit_move_and_dock, &desk, motion, &has_docked);
    return has_docked;
}

static void a_module_near_a_free_connector_docks_flush_and_takes_the_gait(UNUSED void **state)
{
    desk_start("{'robots': [" SNAKE ", 'behaviour': 'caterpillar'}]}");
    assert_true(
        drag_new("superbot", (Pose){{{0.69, 0.02, 0.05}}, rotation_about(vector_axis(2), 0.2)}));
    assert_int_equal(population()->robot_count, 1);
    assert_int_equal(population()->connection_count, 4);
    assert_same_pose(thing_pose(desk.now, document_lead(&desk)), shift_by(4 * 0.168, 0, 0.042));
    assert_string_equal(desk_thing("s.5")->module->setup->behaviour->name, "caterpillar");
    assert_int_equal(desk_overlaps(), 0);
}

static void one_that_is_far_or_does_not_fit_only_moves(UNUSED void **state)
{
    desk_start("{'robots': [" SNAKE "}]}");
    assert_false(drag_new("superbot", shift_by(0.9, 0, 0.042)));
    assert_false(drag_new("cube", shift_by(-0.12, 0, 0.042)));
    assert_int_equal(population()->robot_count, 3);
    assert_same_pose(thing_pose(desk.now, desk_thing("cube")), shift_by(-0.12, 0, 0.042));
}

static void it_docks_in_the_nearest_turn_and_cycles_through_the_rest(UNUSED void **state)
{
    desk_start("{'robots': [" SNAKE "}]}");
    assert_true(
        drag_new("superbot", (Pose){{{0.68, 0, 0.042}}, rotation_about(vector_axis(0), 1.4)}));
    const Pose start = {{{0.672, 0, 0.042}}, rotation_about(vector_axis(0), M_PI / 2)};
    for (int turns = 0; turns <= 4; turns++) {
        const Pose pose = thing_pose(desk.now, desk_thing("s.5"));
        assert_near(rotation_angle(pose_within(start, pose).turn),
                    (2 - fabs(turns - 2.0)) * M_PI / 2, 1e-7);
        assert_below(vector_length(vector_sub(pose.at, start.at)), 1e-7);
        DO(edit_next_turn, &desk);
    }
    DO(edit_next_face, &desk);
    assert_contains(desk.now->text.data, "\"b\": \"5.left_a\"");
    assert_near(pose_axis(thing_pose(desk.now, desk_thing("s.5")), 0).at[0], 0, 1e-7);
}

static void turning_a_joint_swings_all_that_is_beyond_it(UNUSED void **state)
{
    desk_start("{'robots': [" SNAKE "}]}");
    const Pose first = desk_body("s.1.end_a"), last = desk_body("s.4.end_b");
    desk_select("s.2");
    DO(edit_angle, &desk, "pitch_b", 9);
    const Pose hinge = shift_by(0.168 + 0.042, 0, 0.042),
               swing = {.turn = rotation_about(vector_axis(1), -M_PI / 2)};
    assert_same_pose(desk_body("s.1.end_a"), first);
    assert_same_pose(desk_body("s.4.end_b"),
                     pose_product(pose_product(hinge, swing), pose_within(hinge, last)));
}

static void a_robot_that_folds_into_itself_overlaps(UNUSED void **state)
{
    desk_start("{'ground': {}, 'robots': [" SNAKE "}]}");
    desk_select("s.1 s.2 s.3 s.4");
    DO(edit_angle, &desk, "pitch_b", M_PI / 2);
    assert_int_equal(desk_overlaps(), 0);
    DO(edit_angle, &desk, "pitch_a", M_PI / 2);
    assert_above((double)desk_overlaps(), 2);
}

static void the_pieces_of_a_robot_stay_where_and_as_they_were(UNUSED void **state)
{
    desk_start(
        "{'robots': [" SNAKE
        ", 'fixed': true, 'angles': {'pitch_a': '20deg', 'roll': 0.3}, 'behaviour': 'twist'}],"
        "'joints': [{'type': 'ball', 'a': 'world', 'b': 's.4.end_b'}, {'type': 'ball', 'a': "
        "'world', 'b': 's.2.end_b'}]}");
    const Pose last = desk_body("s.4.end_b");
    desk_select("s.2");
    DO(edit_delete, &desk);
    assert_int_equal(population()->robot_count, 2);
    assert_same_pose(desk_body("s2.2.end_b"), last);
    assert_true(desk.now->scene->bodies[0].is_static && !desk.now->scene->bodies[4].is_static);
    assert_string_equal(desk_thing("s2.1")->module->setup->behaviour->name, "twist");
    assert_int_equal(desk.now->scene->mechanism.joint_count, 1);
    desk_select("s2.2");
    DO(edit_disconnect, &desk);
    assert_int_equal(population()->connection_count, 0);
    assert_same_pose(desk_body("s3.end_b"), last);
    assert_string_equal(desk.now->scene->bodies[desk.now->scene->mechanism.joints[0].b].name,
                        "s3.end_b");
    REFUSE("docked to nothing", edit_next_turn, &desk);
}

static void a_behaviour_goes_to_the_selected_modules_alone(UNUSED void **state)
{
    desk_start("{'robots': [" SNAKE ", 'behaviour': 'twist'}]}");
    desk_select("s.2 s.3");
    DO(edit_behaviour, &desk, NULL);
    assert_null(desk_thing("s.2")->module->setup->behaviour);
    assert_non_null(desk_thing("s.4")->module->setup->behaviour);
    DO(document_select_assemblies, &desk);
    DO(edit_behaviour, &desk, "caterpillar");
    assert_contains(desk.now->text.data, "\"modules\": 4");
    desk_set("parameters/period", "2");
    assert_contains(desk_thing("s.1")->module->setup->parameters, "\"period\":2");
    REFUSE("missing.lua", edit_behaviour, &desk, "missing.lua");
}

static void an_edit_that_would_tear_a_loop_is_refused(UNUSED void **state)
{
    DO(document_open, &desk, SOURCE_DIR "/examples/rolling-track.json");
    const Revision *before = desk.now;
    document_select(&desk, (Address){THING_MODULE, 0, 3}, true);
    REFUSE("does not close", edit_angle, &desk, "tilt", -1);
    assert_ptr_equal(desk.now, before);
    assert_false(desk.is_modified);
}

static void a_designed_module_goes_onto_the_palette_and_docks(UNUSED void **state)
{
    DO(document_create, &desk, DOCUMENT_MODULE);
    DO(edit_add_stock, &desk, stock_named("box"));
    DO(edit_duplicate, &desk);
    REFUSE("one piece", palette_save, &desk, "link");
    REFUSE("a module holds only", edit_add_stock, &desk, stock_named("water"));
    desk_select("box box2");
    DO(edit_add_joint, &desk, "hinge");
    assert_below(vector_length(vector_sub(thing_pose(desk.now, document_lead(&desk)).at,
                                          (Vector){{0, 0.0625, 0}})),
                 1e-9);
    DO(edit_add_connector, &desk, 1, (Vector){{0.01, 0.175, 0.02}});
    DO(edit_add_connector, &desk, 0, (Vector){{-0.03, -0.05, 0}});
    DO(palette_save, &desk, "link");
    REFUSE("there already", palette_save, &desk, "link");

    const Stock saved = {SHELF_SAVED, {"link.json"}, NULL};
    bool has_docked = false;
    DO(document_create, &desk, DOCUMENT_SCENE);
    DO(edit_add_stock, &desk, &saved);
    DO(edit_add_stock, &desk, &saved);
    DO(edit_move_and_dock, &desk, shift_by(0.01, 0.24, 0), &has_docked);
    assert_same_pose(desk_body("link.2.box"), shift_by(0, 0.225, 0));
    assert_true(module_mechanism(desk_thing("link.2")->module)->joints[0].has_motor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_near_a_free_connector_docks_flush_and_takes_the_gait),
        cmocka_unit_test(one_that_is_far_or_does_not_fit_only_moves),
        cmocka_unit_test(it_docks_in_the_nearest_turn_and_cycles_through_the_rest),
        cmocka_unit_test(turning_a_joint_swings_all_that_is_beyond_it),
        cmocka_unit_test(a_robot_that_folds_into_itself_overlaps),
        cmocka_unit_test(the_pieces_of_a_robot_stay_where_and_as_they_were),
        cmocka_unit_test(a_behaviour_goes_to_the_selected_modules_alone),
        cmocka_unit_test(an_edit_that_would_tear_a_loop_is_refused),
        cmocka_unit_test(a_designed_module_goes_onto_the_palette_and_docks),
    };
    return cmocka_run_group_tests(tests, desk_enter, desk_leave);
}
