/* URDF files as they are published: what their authors meant, and what has to be mended. */
#include <stdio.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "model/scene.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/robot_text.h"
#include "support/scratch.h"
#include "support/workshop.h"

#define WORLD "<link name='world'/>"
#define WEIGHED(inertia) "<inertial><mass value='2'/><inertia " inertia "/></inertial>"
#define PART(tag, shape) "<" tag "><geometry>" shape "</geometry></" tag ">"

static const char *warnings_of(const ShoalScene *scene)
{
    return scene && scene->warnings.data ? scene->warnings.data : "";
}

/* Sliders along x, listed in any order, each of which mimics an earlier one. */
static void mimics_follow_their_whole_chain_in_any_order(UNUSED void **state)
{
    enum {
        COUNT = 5
    };
    Dice dice = {1};
    for (int trial = 0; trial < 30; trial++) {
        double expected[COUNT] = {0.25 * dice_roll(&dice, 3)};
        char joints[COUNT][384];
        for (int i = 0; i < COUNT; i++) {
            const int driver = i ? dice_roll(&dice, i) : 0, multiplier = dice_roll(&dice, 5) - 2,
                      offset = dice_roll(&dice, 5) - 2;
            char mimic[96] = "";
            if (i > 0) {
                expected[i] = multiplier * expected[driver] + offset;
                snprintf(mimic, sizeof mimic, "<mimic joint='j%d' multiplier='%d' offset='%d'/>",
                         driver, multiplier, offset);
            }
            snprintf(joints[i], sizeof joints[i],
                     LINK("%d") "<joint name='j%d' type='prismatic'><parent link='world'/>"
                                "<child link='%d'/>%s</joint>",
                     i, i, i, mimic);
        }
        Text file = {0};
        text_printf(&file, "<robot>" WORLD);
        for (int i = 0, stride = 1 + dice_roll(&dice, COUNT - 1); i < COUNT; i++)
            text_printf(&file, "%s", joints[(trial + i * stride) % COUNT]);
        text_printf(&file, "</robot>");
        scratch_write("chain.urdf", file.data);
        ShoalScene *scene = scene_printf(
            "{'robots': [{'name': 'r', 'type': 'chain.urdf', 'angles': {'j0': %g}}]}", expected[0]);
        for (size_t i = 1; i <= COUNT; i++)
            assert_near(scene->bodies[i].state.position[0],
                        expected[scene->bodies[i].name[strlen("r.")] - '0'], 1e-9);
        shoal_scene_free(scene);
        text_free(&file);
    }
}

static void follower_keeps_limits_that_leave_room_and_loses_those_that_jam(UNUSED void **state)
{
    ShoalScene *scene = load_robot(
        "hand.urdf",
        WORLD LINK("a") LINK("b") LINK("c")
            JOINT("prismatic", "world", "a", "<limit lower='0' upper='1'/>")
                JOINT("prismatic", "world", "b",
                      "<limit lower='0' upper='1'/><mimic joint='worlda' multiplier='-1'/>")
                    JOINT("prismatic", "world", "c",
                          "<limit lower='0.5' upper='1'/><mimic joint='worlda' multiplier='2'/>"));
    assert_near(scene->bodies[1].state.position[0], 0.25, 1e-9);
    assert_near(scene->bodies[2].state.position[0], -0.25, 1e-9);
    assert_near(scene->bodies[3].state.position[0], 0.5, 1e-9);
    assert_near(scene->next_type->mechanism.joints[1].lower, -1, 0);
    assert_contains(warnings_of(scene), "the limits of \"worldb\" would jam \"worlda\"");
    shoal_scene_free(scene);
}

static void bounds_of_a_limit_default_to_zero(UNUSED void **state)
{
    ShoalScene *scene =
        load_robot("r.urdf", WORLD LINK("a") LINK("b") LINK("c")
                                 JOINT("revolute", "world", "a", "<limit effort='1'/>")
                                     JOINT("prismatic", "world", "b", "<limit upper='2'/>")
                                         JOINT("continuous", "world", "c", "<limit effort='1'/>"));
    const SceneJoint *joints = scene->next_type->mechanism.joints;
    assert_true(joints[0].lower == 0 && joints[0].upper == 0);
    assert_true(joints[1].lower == 0 && joints[1].upper == 2);
    assert_true(joints[2].upper >= MECHANISM_UNLIMITED);
    assert_contains(warnings_of(scene), "cannot move: worlda\n");
    shoal_scene_free(scene);
}

static void tags_of_other_tools_pass(UNUSED void **state)
{
    ShoalScene *scene = load_robot(
        "r.urdf",
        "<link name='a' drake:nam='x'><drake:visul/>" BALL WEIGHED(
            "ixx='1' iyy='1' izz='1'") "</link><gazebo><orgin/><link><colision/></link></gazebo>"
                                       "<transmission><joint nam='j'/></transmission>");
    assert_string_equal(warnings_of(scene), "");
    shoal_scene_free(scene);
    scene = load_robot("r.urdf",
                       "<link name='a'><collision_checking/><origin xyz='0 0 1'/>" BALL WEIGHED(
                           "ixx='1' iyy='1' izz='1' ixy='0' ixz='0' iyz='0' iyx='0'") "</link>");
    assert_contains(
        warnings_of(scene),
        "ignored: <collision_checking> in <link>, <origin> in <link>, iyx= in <inertia>\n");
    shoal_scene_free(scene);
    scene = load_robot("r.urdf", LINK("a") "<point/><point name='p'><origin xyz='0 0 1'/></point>"
                                           "<line/><line name='l' from='p'/><sensors/>");
    assert_contains(warnings_of(scene),
                    "ignored: <point> in <robot>, <line> in <robot>, <sensors> in <robot>\n");
    shoal_scene_free(scene);
}

static void shapes_of_no_size_and_lost_pictures_are_mended(UNUSED void **state)
{
    static const struct {
        const char *link, *warning;
        double volume;
    } cases[] = {
#define CUBE_AND(more) "<link name='a'>" PART("collision", "<box size='1 1 1'/>") more "</link>"
        {CUBE_AND(PART("visual", "<sphere radius='0'/>")), "of no size, which was left out: a", 1},
        {CUBE_AND(PART("visual", "<box size='0 0 0'/>")), "of no size", 1},
        {CUBE_AND(PART("visual", "")), "of no size", 1},
        {CUBE_AND(PART("visual", "<mesh filename='x.stl' scale='0 0 0'/>")), "of no size", 1},
        {CUBE_AND(PART("collision", "<cylinder radius='1e-7' length='1'/>")), "of no size", 1},
        {CUBE_AND(PART("visual", "<cylinder radius='1' length='0'/>")), "given a thickness: a", 1},
        {CUBE_AND(PART("collision", "<box size='2 0 2'/>")), "given a thickness: a", 1.003},
        {CUBE_AND(PART("visual", "<mesh filename='x.stl'/>")),
         "r.urdf: left out a <visual>: line 2: link \"a\": the mesh \"x.stl\" is missing", 1},
        {CUBE_AND(PART("visual", "<mesh filename='r.urdf'/>")), "expected a .obj", 1},
        {CUBE_AND(PART("visual", "<mesh filename=''/>")),
         "a <visual>: line 2: link \"a\": <mesh> needs", 1},
        {CUBE_AND("<inertial/>"), "as if it were water: a", 1},
        {CUBE_AND(PART("visual", "<mesh/>")), "<mesh> needs filename", 1},
        {CUBE_AND(PART("visual", "<box/>")), "<box> needs size", 1},
        {CUBE_AND(PART("visual", "<box>1 1 1</box>")), "<box> needs size", 1},
        {CUBE_AND(PART("visual", "<mesh filename='x.stl' scale='0.001'/>")), "expected 3", 1},
        {CUBE_AND(PART("visual", "<sphere radius='-0.1'/>")), "must not be negative", 1},
        {CUBE_AND("<visual><origin xyz='1'/></visual>"), "expected 3", 1},
#define CUBE_IN(colour)                                                                            \
    "<link name='a'><visual><geometry><box size='1 1 1'/></geometry><material>" colour             \
    "</material></visual></link>"
        {CUBE_IN("<color/>"), "left out a colour: line 2", 1},
        {CUBE_IN("<color rgba='1 0 0'/>"), "expected 4", 1},
        {"<link name='a'>" PART("visual", "<box/>") PART("visual", "<box size='1 1 1'/>") "</link>",
         "<box> needs size", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalScene *scene = load_robot("r.urdf", cases[i].link);
        assert_contains(warnings_of(scene), cases[i].warning);
        assert_relative(collider_volume(&scene->bodies->collider), cases[i].volume, 1e-9);
        assert_above((double)scene->bodies->appearance.looks->count, 1);
        shoal_scene_free(scene);
    }
}

static void faults_that_would_change_the_robot_are_refused(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"<link name='a'>" WEIGHED("ixx='1'") PART("visual", "<box/>") "</link>",
         "needs this <visual>"},
        {CUBE_AND(PART("collision", "<box/>")), "<box> needs size"},
        {CUBE_AND(PART("visual", "<mesh filename='$(find a)/b.stl'/>")), "is xacro"},
        {CUBE_IN("<color rgba='${red}'/>"), "is xacro"},
        {CUBE_AND("<colision><geometry/></colision>"), "did you mean <collision>?"},
        {CUBE_AND("<inertial><orgin xzy='0 0 1'/></inertial>"), "did you mean <origin>?"},
        {LINK("a") "<jiont name='j' type='fixed'/>", "did you mean <joint>?"},
        {LINK("a") "<point><parent link='a'/></point>", "did you mean <joint>?"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalError error;
        assert_null(try_robot("bad.urdf", cases[i][0], &error));
        assert_bad_input(error, cases[i][1]);
    }
}

/* The last four fall back on the ball, with 2/5 m r^2 = 0.008. */
static void impossible_inertia_becomes_a_possible_one_nearby(UNUSED void **state)
{
    static const struct {
        const char *link;
        double least, sum;
    } cases[] = {
#define BALL_WITH(inertia) "<link name='a'>" BALL WEIGHED(inertia) "</link>"
        {BALL_WITH("ixx='1' iyy='1' izz='3'"), 1.5, 6},
        {BALL_WITH("ixx='2' iyy='2' izz='1' ixy='1'"), 1.5, 6},
        {BALL_WITH("ixx='-1' iyy='2' izz='1'"), 0.5, 4},
        {BALL_WITH("ixx='-1' iyy='-1' izz='-1'"), 0.008, 0.024},
        {BALL_WITH("ixx='1' iyy='-nan(ind)' izz='1'"), 0.008, 0.024},
        {BALL_WITH("ixx='inf' iyy='1' izz='1'"), 0.008, 0.024},
        {BALL_WITH("ixx='1e12' iyy='1e12' izz='1e12'"), 0.008, 0.024}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalScene *scene = load_robot("r.urdf", cases[i].link);
        const Vector moments = vector_scale(scene->bodies->inertia->inertia, 2);
        const double *own = moments.at;
        assert_relative(fmin(own[0], fmin(own[1], own[2])), cases[i].least, 1e-6);
        assert_relative(own[0] + own[1] + own[2], cases[i].sum, 1e-6);
        assert_contains(warnings_of(scene), "\"a\" has an impossible inertia");
        shoal_scene_free(scene);
    }
}

static void assert_names_its_link(const char *bytes, size_t size, const char *warning)
{
    ShoalError error;
    assert_true(file_write("bytes.urdf", bytes, size, NULL));
    ShoalScene *scene = shoal_scene_load("bytes.urdf", &error);
    assert_succeeds(scene != NULL, error);
    assert_string_equal(scene ? scene->bodies->name : "", "robot.é€");
    assert_contains(warnings_of(scene), warning);
    shoal_scene_free(scene);
}

static void file_is_read_in_its_own_encoding_and_up_to_its_end(UNUSED void **state)
{
    static const char ended[] = "<robot><!-- \xe9 -->" LINK("é€") "</robot>\n";
    static const char western[] =
        "<?xml version='1.0' encoding='windows-1252'?><robot>" LINK("\xe9\x80") "</robot>";
    static const uint16_t wide[] = u"\ufeff<robot>" LINK("é€") "</robot>\r\n";
    assert_names_its_link(ended, sizeof ended, "ignored 1 stray byte, such as a NUL");
    assert_names_its_link(western, sizeof western - 1, "");
    assert_names_its_link((const char *)wide, sizeof wide - 2, "");
    static const char python[] =
        "<?xml version='1.0' encoding='utf8'?>\n<robot>" LINK("é€") "</robot>";
    static const uint16_t wide_python[] =
        u"\ufeff<?xml version='1.0' encoding='utf16'?><robot>" LINK("é€") "</robot>";
    assert_names_its_link(python, sizeof python - 1, "");
    assert_names_its_link((const char *)wide_python, sizeof wide_python - 2, "");
}

static void other_multibyte_encoding_is_named(UNUSED void **state)
{
    ShoalError error;
    scratch_write("r.urdf",
                  "<?xml version='1.0' encoding='GBK'?><robot>" LINK("\xb1\xdb") "</robot>");
    assert_null(shoal_scene_load("r.urdf", &error));
    assert_bad_input(error, "is in GBK, and of the encodings with several bytes to a letter");
}

/* Gravity's part along the plane acts in full, and its normal part not at all. */
static void planar_joint_slides_down_a_slope_without_friction(UNUSED void **state)
{
    shoal_scene_free(load_robot(
        "puck.urdf", WORLD LINK("a") JOINT("planar", "world", "a", "<axis xyz='1 2 2'/>")));
    Workshop *shop =
        WORKSHOP("{'gravity': [0, 0, -9], 'robots': [{'name': 'r', 'type': 'puck.urdf'}]}");
    workshop_run(shop, 1);
    assert_below(distance_between(workshop_body(shop, "r.a").position, (double[]){1, 2, -2.5}),
                 0.01);
    assert_near(workshop_joint(shop, 1, "worlda").position, 0, 1e-3);
    assert_relative(hypot(workshop_joint(shop, 1, "worlda_x").position,
                          workshop_joint(shop, 1, "worlda_y").position),
                    sqrt(11.25), 0.005);
    workshop_close(shop);
}

/* It starts level on a diagonal, about which no hinge on an axis could swing. */
static void spherical_joint_swings_any_way_at_its_length(UNUSED void **state)
{
    shoal_scene_free(
        load_robot("bob.urdf", WORLD
                   "<link name='a'><inertial><origin xyz='0.6 0.8 0'/><mass value='1'/>"
                   "<inertia ixx='0.01' iyy='0.01' izz='0.01'/></inertial></link>" LINK("b")
                       JOINT("spherical", "world", "a", "<axis xyz='0 0 0'/><limit effort='9'/>")
                           JOINT("fixed", "world", "b", "<origin xyz='9 0 0'/>")));
    Workshop *shop = WORKSHOP("{'robots': [{'name': 'r', 'type': 'bob.urdf'}]}");
    /* A quarter of the period at an amplitude of 90 degrees is 1.854 sqrt(I / m g l). */
    workshop_run(shop, 1.854 * sqrt(1.01 / 9.81));
    const ShoalBodyState bob = workshop_body(shop, "r.a");
    const Vector centre =
        pose_apply(pose_of(bob.position, bob.orientation), (Vector){{0.6, 0.8, 0}});
    assert_below(distance_between(centre.at, (double[]){0, 0, -1}), 0.05);
    workshop_close(shop);
}

/* A rod starts level along the axis, and droops until it lies on its cone. */
static void spherical_joint_stops_at_its_limit(UNUSED void **state)
{
    shoal_scene_free(load_robot(
        "rod.urdf", WORLD
        "<link name='a'><inertial><origin xyz='0 1 0'/><mass value='1'/>"
        "<inertia ixx='0.01' iyy='0.01' izz='0.01'/></inertial></link>" JOINT(
            "spherical", "world", "a", "<axis xyz='0 1 0'/><limit lower='-0.5' upper='0.4'/>")));
    Workshop *shop = WORKSHOP("{'robots': [{'name': 'r', 'type': 'rod.urdf'}]}");
    workshop_run(shop, 1);
    const ShoalBodyState rod = workshop_body(shop, "r.a");
    const Vector tip = pose_axis(pose_of(rod.position, rod.orientation), 1);
    assert_below(distance_between(tip.at, (double[]){0, cos(0.5), -sin(0.5)}), 0.01);
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mimics_follow_their_whole_chain_in_any_order),
        cmocka_unit_test(follower_keeps_limits_that_leave_room_and_loses_those_that_jam),
        cmocka_unit_test(bounds_of_a_limit_default_to_zero),
        cmocka_unit_test(tags_of_other_tools_pass),
        cmocka_unit_test(shapes_of_no_size_and_lost_pictures_are_mended),
        cmocka_unit_test(impossible_inertia_becomes_a_possible_one_nearby),
        cmocka_unit_test(file_is_read_in_its_own_encoding_and_up_to_its_end),
        cmocka_unit_test(other_multibyte_encoding_is_named),
        cmocka_unit_test(faults_that_would_change_the_robot_are_refused),
        cmocka_unit_test(planar_joint_slides_down_a_slope_without_friction),
        cmocka_unit_test(spherical_joint_stops_at_its_limit),
        cmocka_unit_test(spherical_joint_swings_any_way_at_its_length),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
