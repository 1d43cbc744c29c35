/* Robots from URDF files, against closed forms, and files that are wrong. */
#include <stdio.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "base/file.h"
#include "model/scene.h"
#include "shoal/module.h"
#include "support/message.h"
#include "support/program.h"
#include "support/robot_text.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"

#define ARM SOURCE_DIR "/tests/fixtures/arm.urdf"

/* The inertial frame is rolled a quarter turn, so its izz is the moment about the hinge's axis. */
static void a_pendulum_swings_with_the_period_of_its_inertial_frame(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene =
        load_robot("pendulum.urdf",
                   "<link name='world'/><link name='bob'>" BALL
                   "<inertial><origin xyz='0.03 0 -0.4' rpy='1.5707963 0 0'/><mass value='2'/>"
                   "<inertia ixx='0.25' iyy='0.1' izz='0.3'/></inertial></link>" JOINT(
                       "continuous", "world", "bob", "<origin xyz='0 0 2'/><axis xyz='0 1 0'/>"));
    ShoalSim *sim = shoal_sim_create(scene, shared_device(), &error);
    assert_succeeds(sim != NULL, error);
    const double arm = hypot(0.03, 0.4), rest = atan2(0.03, 0.4);
    double crossings[3], before = -rest;
    for (int step = 0, count = 0; count < 3; step++) {
        ShoalJointState joint = {0};
        assert_below(step, 400);
        assert_succeeds(
            shoal_sim_step(sim, 1, &error) &&
                shoal_module_joint(shoal_sim_module(sim, 0, 1, &error), 0, &joint, &error),
            error);
        const double now = joint.position - rest;
        if (now * before < 0)
            crossings[count++] = 0.01 * (step + before / (before - now));
        before = now;
    }
    assert_relative(crossings[2] - crossings[0],
                    2 * M_PI * sqrt((0.3 + 2 * arm * arm) / (2 * 9.81 * arm)), 0.005);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

/* The mount takes the base's x, y and z to the world's y, z and x. */
static void poses_follow_from_origins_axes_and_angles(UNUSED void **state)
{
    ShoalScene *scene = scene_printf(
        "{'robots': [{'type': '%s', 'angles': {'shoulder': 0.6, 'reach': 0.2}}]}", ARM);
    const Pose finger = scene_body_pose(scene, 3);
    const Vector expected = {{0.1, 0.7 * cos(0.6), 1 + 0.7 * sin(0.6)}};
    assert_int_equal(scene->body_count, 4);
    assert_true(scene->bodies[0].is_static && scene->bodies[2].is_ghost);
    assert_below(vector_length(vector_sub(finger.at, expected)), 1e-9);
    assert_near(pose_axis(finger, 1).at[0], sin(0.25 - 2 * 0.6), 1e-9);
    const Mechanism *own = module_mechanism(&scene->population.modules[1]);
    assert_true(own->gear_count == 1 && own->gears->driver == 0 && own->gears->driven == 2 &&
                own->gears->ratio == -2);
    assert_true(own->joints->motor.most_effort == 50 && own->joints->motor.top_speed == 2 &&
                own->joints->damping == 0.1);
    assert_int_equal(scene->bodies[0].appearance.looks->parts[0].colour, COLOUR_GIVEN | 0xff8000);
    shoal_scene_free(scene);
}

static void fixed_links_make_one_body_that_stands_on_the_ground(UNUSED void **state)
{
    ShoalScene *scene = load_robot(
        "pair.urdf", "<link name='world'/>" LINK("a") LINK("b") JOINT("floating", "world", "a", "")
                         JOINT("fixed", "a", "b", "<origin xyz='0 0 -1'/>"));
    const SceneBody *body = scene->bodies;
    assert_true(scene->body_count == 1 && scene->has_ground && !body->is_static);
    assert_relative(body->mass, 2 * 1000 * 4 * M_PI / 3 * 0.001, 1e-9);
    assert_near(body->inertia->centre.at[2], -0.5, 1e-9);
    assert_near(body->inertia->inertia.at[0], 0.4 * 0.01 + 0.25, 1e-9);
    assert_near(body->state.position[2], 1.1, 1e-9);
    shoal_scene_free(scene);
}

static void a_joint_starts_within_its_limits(UNUSED void **state)
{
    ShoalScene *scene =
        load_robot("lift.urdf", LINK("a") LINK("b")
                                    JOINT("prismatic", "a", "b", "<limit lower='0.5' upper='1'/>"));
    assert_near(scene->bodies[1].state.position[0], 0.5, 1e-9);
    shoal_scene_free(scene);
}

static void meshes_are_found_in_packages_and_beside_the_file(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"src/kit/urdf/r.urdf", MESH("package://kit/m.obj"), NULL},
        {"src/kit/urdf/r.urdf", MESH("package://renamed/m.obj"), NULL},
        {"src/kit/urdf/r.urdf", MESH("file://../m.obj"), NULL},
        {"r.urdf", MESH("src\\kit\\m.obj"), NULL},
        {"r.urdf", MESH("package://kit/m.obj"), "nowhere::src"},
        {"r.urdf", MESH("package://kit/m.obj"), "src/kit"}};
    assert_true(directory_make("src/kit/urdf", NULL));
    scratch_write("src/kit/m.obj",
                  "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("ROS_PACKAGE_PATH", cases[i][2] ? cases[i][2] : "", 1);
        ShoalError error;
        ShoalScene *scene = try_robot(cases[i][0], cases[i][1], &error);
        if (!scene) {
            assert_contains(error.message, "install libassimp-dev");
            skip();
            return;
        }
        assert_relative(scene->bodies[0].mass, 1000 * 8 / 6.0, 1e-6);
        assert_contains(shoal_scene_notes(scene), "taken from the <visual>: a");
        shoal_scene_free(scene);
    }
    scratch_write("decal.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    ShoalScene *scene =
        load_robot("r.urdf", MESH("decal.obj") LINK("b") JOINT("fixed", "a", "b", ""));
    assert_int_equal(scene->bodies[0].collider.kind, COLLIDER_SPHERE);
    assert_contains(shoal_scene_notes(scene), "does not collide: a");
    shoal_scene_free(scene);
}

static void a_wrong_file_is_told_where_and_why(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {LINK("base") "\n" JOINT("fixed", "base", "bsae", ""),
         "bad.urdf:3: joint \"basebsae\": unknown link \"bsae\""},
        {LINK("a") LINK("b") JOINT("fixed", "a", "b", "") JOINT("fixed", "b", "a", ""),
         "loop in the tree: \"a\""},
        {LINK("a") LINK("b") LINK("c") JOINT("fixed", "a", "c", "") JOINT("fixed", "b", "c", ""),
         "\"c\" is already the child"},
        {LINK("a") LINK("b"), "must be one tree"},
        {LINK("a") LINK("a"), "has this name already"},
        {"<link name='a'><inertial>\n<mass value='-1'/></inertial></link>",
         "bad.urdf:3: link \"a\": <mass value> must not be negative"},
        {"<link name='a'><collision><geometry><mesh filename='gone.stl'/></geometry></collision>"
         "<inertial><mass value='1'/></inertial></link>",
         "the mesh \"gone.stl\" is missing"},
        {MESH("package://no/such.stl"), "the mesh \"package://no/such.stl\" is missing"},
        {"<xacro:include filename='x'/>", "\"xacro:include\" is xacro"},
        {"<link name='a'><inertial><mass value='${m}'/></inertial></link>", "\"${m}\" is xacro"},
        {LINK("a") LINK("b") LINK("c") JOINT("revolute", "a", "b", "<mimic joint='ac'/>")
             JOINT("revolute", "a", "c", "<mimic joint='ab'/>"),
         "in a circle of mimics"},
        {LINK("a") LINK("b") JOINT("fixed", "a", "b", "<orign xyz='0 0 1'/>"),
         "bad.urdf:2: joint \"ab\": unknown tag <orign> in <joint>; did you mean <origin>?"},
        {LINK("a") LINK("b") JOINT("revolute", "a", "b", "<Limit/>"), "did you mean <limit>?"},
        {LINK("a") LINK("b") JOINT("revolute", "a", "b", "<limit lower='0' uper='1'/>"),
         "unknown attribute \"uper\" in <limit>; did you mean \"upper\"?"},
        {LINK("a") LINK("b") JOINT("fixed", "a", "b", "<origin ryp='0 0 1'/>"), "mean \"rpy\"?"},
        {LINK("a") LINK("b") JOINT("fixed", "a", "b", "<origin>0 0 1</origin>"), "needs xyz="},
        {"<link name='a'><colision/></link>", "did you mean <collision>?"},
        {"<link name='a'><inertia ixx='1'/></link>", "did you mean <inertial>?"},
        {LINK("a") "<lnik name='b'/>", "did you mean <link>?"},
        {"<link name='a'><collision><geometry><cone/></geometry></collision></link>",
         "needs a <geometry> with a <box>"},
        {"<link name='caf\xe9'/>", "not in the file's declared encoding"},
        {LINK("a") LINK("b") JOINT("floating", "a", "b", ""), "a floating joint must be"},
        {LINK("a") LINK("b") JOINT("revolute", "a", "b", "<axis xyz='0,0,1'/>"),
         "expected 3 numbers"},
        {LINK("a") LINK("b") JOINT("revolute", "a", "b", "<mimic joint='x'/>"), "mimics \"x\""},
        {LINK("a") LINK("b") JOINT("revolute", "a", "b", "<axis>0 0 1</axis>"),
         "<axis> needs xyz="},
        {LINK("a") LINK("b") JOINT("fixed", "a", "b", "<origin rpy='0 0 1' quat_xyzw='0 0 0 1'/>"),
         "both rpy and quat_xyzw"},
        {"<link name='a'/>", "no link has a mass or a shape"},
        {"<link name='a'>\n", "bad.urdf:3: is not valid XML"}};
    ShoalError error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(try_robot("bad.urdf", cases[i][0], &error));
        assert_bad_input(error, cases[i][1]);
    }
    Text deep = {0};
    for (int i = 0; i < 100; i++)
        text_printf(&deep, "<a>");
    assert_null(try_robot("bad.urdf", deep.data, &error));
    assert_bad_input(error, "over 64 inside each other");
    text_free(&deep);
    scratch_write("bad.urdf", "<!-- Cut\nshort -->\n<robot>");
    assert_null(shoal_scene_load("bad.urdf", &error));
    assert_bad_input(error, "bad.urdf:3: is not valid XML: it ends before </robot>");
    scratch_write("bad.urdf", "\n<?xml version='1.0'?>\n<!DOCTYPE robot [<!ENTITY e SYSTEM "
                              "'own.txt'>]><robot>&e;</robot>");
    assert_null(shoal_scene_load("bad.urdf", &error));
    assert_bad_input(error, "bad.urdf:3: entities are not read");
}

static void the_module_command_gives_the_counts_of_the_file(UNUSED void **state)
{
    char *text = scratch_read(ARM);
    scratch_write("ARM.URDF", text);
    free(text);
    Outcome arm = program_succeed("module ARM.URDF --json"),
            own = program_succeed("module superbot");
    assert_contains(
        string_of(arm.json, "notes"),
        "5 links, 1 with a mass; joints: 1 continuous, 1 fixed, 1 prismatic, 1 revolute\n");
    assert_contains(string_of(arm.json, "notes"), "as if it were water: finger\n");
    assert_contains(cJSON_GetStringValue(member_of(arm.json, "warnings")->child), "offset of 0.25");
    assert_int_equal(cJSON_GetArraySize(member_of(arm.json, "joints")), 3);
    assert_contains(own.out, "hinge from core_a to core_b");
    program_refuse("module superbto", "superbot");
    outcome_free(&arm);
    outcome_free(&own);
}

static void a_file_that_ros_reads_is_read_alike(UNUSED void **state)
{
    scratch_write("robot.xml",
                  "<!-- A licence -->\n<?xml version='1.0'?><robot><!------ Links "
                  "------><gazebo><![CDATA[<!--]]></gazebo>" LINK("world") LINK("b")
                      JOINT("continuous", "world", "b",
                            "<origin quat_xyzw='0 0 2 2'/>") "<!-- <link name='c'/> --></robot>");
    ShoalError error;
    ShoalScene *scene = shoal_scene_load("robot.xml", &error);
    assert_succeeds(scene != NULL, error);
    assert_int_equal(shoal_scene_info(scene).bodies, 2);
    assert_near(pose_axis(scene_body_pose(scene, 1), 0).at[1], 1, 1e-12);
    shoal_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_follow_from_origins_axes_and_angles),
        cmocka_unit_test(fixed_links_make_one_body_that_stands_on_the_ground),
        cmocka_unit_test(a_joint_starts_within_its_limits),
        cmocka_unit_test(meshes_are_found_in_packages_and_beside_the_file),
        cmocka_unit_test(a_wrong_file_is_told_where_and_why),
        cmocka_unit_test(the_module_command_gives_the_counts_of_the_file),
        cmocka_unit_test(a_pendulum_swings_with_the_period_of_its_inertial_frame),
        cmocka_unit_test(a_file_that_ros_reads_is_read_alike),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
