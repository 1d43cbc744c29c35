/* Moving, copying and changing what a scene holds. */
#include <string.h>

#include "desk.h"
#include "geometry/region.h"
#include "support/dice.h"
#include "tools/viewer/edit/palette.h"
#include "tools/viewer/edit/property.h"

static const char machine[] =
    "{'ground': {}, 'bodies': ["
    "{'name': 'post', 'shape': {'box': [0.1, 0.1, 1]}, 'position': ['0cm', 0, '50cm']},"
    "{'shape': {'sphere': 0.1}, 'position': [3, 0, 1]},"
    "{'shape': {'box': [0.5, 0.1, 0.1]}, 'position': [0.3, 0, 1]}],"
    "'generators': [{'grid': {'count': [2, 1, 1]}, 'body': {'name': 'bead', 'shape': {'sphere': "
    "0.1}, 'position': [5, 0, 1]}}],"
    "'joints': [{'name': 'elbow', 'type': 'hinge', 'a': 'post', 'b': 'body2', 'anchor': [0.05, 0, "
    "1], 'axis': [0, 1, 0]},"
    "{'name': 'spin', 'type': 'hinge', 'a': 'world', 'b': 'bead4'}],"
    "'gears': [{'driver': 'elbow', 'driven': 'spin'}],"
    "'connectors': [{'name': 'tip', 'body': 'body2', 'position': [0.55, 0, 1], 'normal': [1, 0, "
    "0]}],"
    "'sensors': [{'name': 'angle', 'type': 'joint', 'joint': 'elbow'}, {'name': 'eye', 'type': "
    "'range', 'body': 'body2'}],"
    "'particles': [{'name': 'line', 'type': 'rope', 'position': [0.55, 0, 1], 'to': [1, 0, 1], "
    "'pins': [{'at': [0.55, 0, 1], 'body': 'body2'}]}]}";

static const Mechanism *mechanism(void)
{
    return &desk.now->scene->mechanism;
}

static const char *moved_by(size_t joint)
{
    return desk.now->scene->bodies[mechanism()->joints[joint].b].name;
}

static void bodies_carry_their_joints_and_fittings(UNUSED void **state)
{
    desk_start(machine);
    const Pose motion = {{{1, -2, 0.5}},
                         rotation_about(vector_direction((Vector){{1, 2, 3}}), 0.7)};
    const Pose tip = thing_pose(desk.now, desk_thing("tip")),
               eye = thing_pose(desk.now, desk_thing("eye"));
    const Pose elbow = thing_pose(desk.now, desk_thing("elbow")), ball = desk_body("body1");
    desk_select("post");
    DO(document_select_assemblies, &desk);
    DO(edit_move, &desk, motion);
    assert_same_pose(thing_pose(desk.now, desk_thing("tip")), pose_product(motion, tip));
    assert_same_pose(thing_pose(desk.now, desk_thing("eye")), pose_product(motion, eye));
    const Pose moved =
        pose_within(pose_product(motion, elbow), thing_pose(desk.now, desk_thing("elbow")));
    assert_below(vector_length(moved.at), 1e-7);
    assert_near(pose_axis(moved, 2).at[2], 1, 1e-9);
    assert_same_pose(desk_body("body1"), ball);
}

static void deleting_takes_what_hangs_on_it_and_keeps_other_names_true(UNUSED void **state)
{
    desk_start(machine);
    desk_select("body1");
    DO(edit_delete, &desk);
    assert_string_equal(moved_by(0), "body2");
    assert_near(desk_body(moved_by(1)).at.at[0], 5.2, 1e-6);
    desk_select("body2");
    DO(edit_delete, &desk);
    assert_int_equal(mechanism()->joint_count, 1);
    assert_int_equal(
        mechanism()->gear_count + mechanism()->connector_count + mechanism()->sensor_count, 0);
    assert_int_equal(desk.now->scene->particles.groups[0].pin_count, 0);
    assert_near(desk_body(moved_by(0)).at.at[0], 5.2, 1e-6);
}

static void a_copy_has_its_own_joints_and_stands_clear(UNUSED void **state)
{
    desk_start(machine);
    desk_select("post body2 line");
    DO(edit_duplicate, &desk);
    assert_int_equal(mechanism()->joint_count, 3);
    assert_int_equal(mechanism()->gear_count, 1);
    assert_string_equal(moved_by(2), "body3");
    assert_near(desk_body(moved_by(1)).at.at[0], 5.2, 1e-6);
    assert_int_equal(mechanism()->sensors[2].subject, 2);
    assert_string_equal(
        desk.now->scene->bodies[desk.now->scene->particles.groups[1].pins[0].body].name, "body3");
    assert_int_equal(desk_overlaps(), 0);
    DO(document_undo, &desk);
    assert_false(desk.is_modified);
}

static void a_saved_assembly_comes_back_whole_in_another_scene(UNUSED void **state)
{
    desk_start(machine);
    desk_select("post");
    DO(document_select_assemblies, &desk);
    DO(palette_save, &desk, "crane");
    REFUSE("no slash", palette_save, &desk, "../crane");
    DO(document_create, &desk, DOCUMENT_SCENE);
    Stocks stocks = {0};
    palette_list(DOCUMENT_SCENE, &stocks);
    DO(edit_add_stock, &desk, stocks.items + stocks.count - 1);
    assert_int_equal(desk.now->scene->body_count, 2);
    assert_int_equal(
        mechanism()->joint_count + mechanism()->connector_count + mechanism()->sensor_count, 4);
    FOR_EACH_ITEM (const Stock, stock, &stocks) {
        DO(edit_add_stock, &desk, stock);
        DO(edit_rest, &desk);
        assert_near(document_selection_bounds(&desk).low.at[2], 0, 0.011);
    }
    array_free(&stocks.any);
}

static void fields_take_numbers_as_people_type_them(UNUSED void **state)
{
    desk_start(machine);
    desk_select("body2");
    desk_set("position", "1 m; 20cm  -0.5");
    desk_set("orientation", "90, 0, 1.5707963268rad");
    assert_same_pose(desk_body("body2"), (Pose){{{1, 0.2, -0.5}}, {0.5, {{0.5, 0.5, 0.5}}}});
    desk_set("density", "2 g/cm3");
    assert_near(desk.now->scene->bodies[2].mass, 10, 1e-9);
    desk_set("mass", "3");
    desk_set("name", "arm");
    assert_string_equal(moved_by(0), "arm");
    REFUSE("mass", desk_try_set, "mass", "-3");
    REFUSE("three numbers", desk_try_set, "position", "1, 2");
    REFUSE("already the name", desk_try_set, "name", "post");
    desk_set("mass", "");
    assert_near(desk.now->scene->bodies[2].mass, 5, 1e-9);
    desk_select("post body1");
    desk_set("friction", "0.9");
    desk_set("shape/box", "1, 1, 1");
    assert_true(desk.now->scene->bodies[1].material.friction == 0.9);
    desk_select("");
    desk_set("ground", "false");
    assert_false(desk.now->scene->has_ground);
}

static void typing_a_field_as_it_is_shown_changes_nothing(UNUSED void **state)
{
    desk_start(machine);
    desk_select("body2");
    for (int pitch = -90; pitch <= 90; pitch += 45) {
        const Rotation tilt = rotation_product(rotation_about(vector_axis(1), pitch * M_PI / 180),
                                               rotation_about(vector_axis(0), M_PI / 6));
        DO(edit_move, &desk, pose_product((Pose){.turn = tilt}, pose_inverse(desk_body("body2"))));
        const Pose pose = desk_body("body2");
        Properties properties = {0};
        properties_list(&desk, &properties);
        FOR_EACH_ITEM (const Property, property, &properties)
            DO(edit_property, &desk, property, property->text);
        array_free(&properties.any);
        assert_same_pose(desk_body("body2"), pose);
    }
}

static double height_at(double x, double y)
{
    return -collider_distance(&desk.now->scene->bodies[0].collider, (Vector){{x, y, 0}});
}

static void the_brush_raises_smooths_flattens_and_lowers(UNUSED void **state)
{
    DO(document_create, &desk, DOCUMENT_SCENE);
    DO(edit_paint, &desk, &(Dab){STROKE_RAISE, {{0.5, -1, 0}}, 0.4, 0.5});
    assert_near(height_at(0.5, -1), 0.2, 1e-4);
    assert_near(height_at(0.7, -1), 0.1, 1e-4);
    assert_near(height_at(0.5, 1), 0, 1e-9);
    DO(edit_add_stock, &desk, stock_named("ball"));
    DO(edit_move, &desk, shift_by(0.5, -1, 0.1));
    assert_int_equal(desk_overlaps(), 1);
    DO(edit_rest, &desk);
    assert_near(desk_body("ball").at.at[2], 0.25, 1e-3);
    DO(edit_paint, &desk, &(Dab){STROKE_SMOOTH, {{0.5, -1, 0}}, 0.4, 1});
    assert_between(height_at(0.5, -1), 0.18, 0.195);
    DO(edit_paint, &desk, &(Dab){STROKE_FLATTEN, {{0.5, -1, 0.05}}, 0.4, 1});
    assert_near(height_at(0.5, -1), 0.05, 1e-4);
    DO(edit_paint, &desk, &(Dab){STROKE_LOWER, {{0.5, -1, 0}}, 0.4, 1});
    assert_near(height_at(0.5, -1), 0, 1e-9);
}

/* A ball overlaps a solid if its centre is nearer to that than its radius. */
static void overlaps_agree_with_distances(UNUSED void **state)
{
    static const char *const solids[] = {"box", "cylinder", "capsule", "ball"};
    Dice dice = {5};
    int counts[2] = {0};
    for (int i = 0; i < 400; i++) {
        desk_start("{'bodies': [{'shape': {'sphere': 0.04}}]}");
        DO(edit_add_stock, &desk, stock_named(solids[i % 4]));
        Pose pose = {.turn = rotation_about(
                         vector_direction((Vector){{1, dice_roll(&dice, 5), dice_roll(&dice, 3)}}),
                         dice_roll(&dice, 100))};
        for (int axis = 0; axis < 3; axis++)
            pose.at.at[axis] = 0.001 * (dice_roll(&dice, 200) - 100);
        DO(edit_move, &desk, pose);
        const double gap =
            collider_distance(&desk.now->scene->bodies[1].collider, pose_inverse(pose).at) - 0.04;
        if (gap < 0 && gap > -0.003)
            continue;
        assert_int_equal(desk_overlaps(), gap < 0 ? 2 : 0);
        counts[gap < 0]++;
    }
    assert_true(counts[0] > 100 && counts[1] > 100);
}

static void a_mesh_in_millimetres_becomes_a_body_in_metres(UNUSED void **state)
{
    scratch_write("wedge.obj",
                  "v 0 0 0\nv 60 0 0\nv 0 60 0\nv 0 0 60\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    DO(document_create, &desk, DOCUMENT_MODULE);
    DO(edit_import, &desk, "wedge.obj");
    assert_relative(desk.now->scene->bodies[0].mass, 1000 * pow(0.06, 3) / 6, 1e-5);
    desk_set("looks/0/shape/mesh/scale", "0.002");
    assert_relative(desk.now->scene->bodies[0].mass, 1000 * pow(0.12, 3) / 6, 1e-5);
    DO(document_check_module, &desk);
    REFUSE("absent.stl", edit_import, &desk, "absent.stl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_carry_their_joints_and_fittings),
        cmocka_unit_test(deleting_takes_what_hangs_on_it_and_keeps_other_names_true),
        cmocka_unit_test(a_copy_has_its_own_joints_and_stands_clear),
        cmocka_unit_test(a_saved_assembly_comes_back_whole_in_another_scene),
        cmocka_unit_test(fields_take_numbers_as_people_type_them),
        cmocka_unit_test(typing_a_field_as_it_is_shown_changes_nothing),
        cmocka_unit_test(the_brush_raises_smooths_flattens_and_lowers),
        cmocka_unit_test(overlaps_agree_with_distances),
        cmocka_unit_test(a_mesh_in_millimetres_becomes_a_body_in_metres),
    };
    return cmocka_run_group_tests(tests, desk_enter, desk_leave);
}
