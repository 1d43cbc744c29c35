/* Reading joints, modules and robots: the poses that follow, and what is refused. */
#include <string.h>

#include "base/count_of.h"
#include "model/scene.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/scene_text.h"
#include "support/scratch.h"

#define TWO_BODIES                                                                                 \
    "'bodies': [{'name': 'a', 'shape': {'sphere': 1}}, {'name': 'b', 'shape': {'sphere': 1}}]"
#define JOINT(keys) "{" TWO_BODIES ", 'joints': [{'a': 'a', 'b': 'b', " keys "}]}"
#define ROBOT(keys) "{'robots': [{'type': 'superbot', " keys "}]}"

static void bad_joints_and_robots_are_refused_by_name(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {JOINT("'type': 'hing'"),
         "joints[0].type: unknown type of joint \"hing\"; did you mean \"hinge\"?"},
        {JOINT("'type': 'hinge', 'axis': [0, 0, 0]"), "joints[0].axis: must not be zero"},
        {JOINT("'type': 'hinge', 'lower': 1, 'upper': 0"), "\"lower\" is above \"upper\""},
        {JOINT("'type': 'slider', 'upper': '5deg'"), "joints[0].upper"},
        {JOINT("'type': 'fixed', 'motor': {}"), "joints[0].motor: only a hinge or a slider"},
        {JOINT("'type': 'hinge', 'motor': {'position': 1, 'velocity': 2}"),
         "has both a position and a velocity"},
        {JOINT("'type': 'hinge', 'motor': {'table': []}"), "joints[0].motor.table: needs 1 to"},
        {"{" TWO_BODIES ", 'joints': [{'type': 'ball', 'a': 'a', 'b': 'c'}]}",
         "joints[0].b: unknown body \"c\""},
        {"{" TWO_BODIES ", 'joints': [{'type': 'ball', 'a': 'a', 'b': 'a'}]}",
         "joins a body to itself"},
        {"{" TWO_BODIES ", 'gears': [{'driver': 'x', 'driven': 'y'}]}",
         "gears[0].driver: there is no joint named \"x\""},
        {"{" TWO_BODIES ", 'sensors': [{'type': 'imu'}]}", "sensors[0].body: missing"},
        {"{" TWO_BODIES ", 'connectors': [{'body': 'a', 'up': [0, 0, 2]}]}",
         "must not lie along the normal"},
        {"{'bodies': [{'shape': {'sphere': 1}, 'ghost': true}]}", "no joint to hold it"},
        {"{'robots': [{}]}", "robots[0].type: missing"},
        {"{'robots': [{'type': 'superbott'}]}", "did you mean \"superbot\"?"},
        {"{'robots': [{'type': 'absent.json'}]}", "robots[0].type: absent.json"},
        {"{'robots': [{'type': {" TWO_BODIES "}}]}", "no joints lead from \"a\" to \"b\""},
        {"{'robots': [{'type': {'version': 2}}]}", "module is in format version 2"},
        {"{'robots': [{'type': {'bodies': [{'shape': {'sphere': 1}, 'mass': -1}]}}]}",
         "bodies[0].mass: must be positive"},
        {ROBOT("'modules': 2"), "robots[0]: module 2 is not connected to the first"},
        {ROBOT("'modules': ['x', 'x']"), "\"x\" is already the name"},
        {ROBOT("'modules': 3, 'chain': {'a': 'front', 'b': 'back', 'closed': true}"),
         "the loop does not close"},
        {ROBOT("'modules': 3, 'chain': {'a': 'front', 'b': 'front'}"),
         "\"front\" of module 2 is connected already"},
        {ROBOT("'modules': 2, 'connections': [{'a': '1.fron', 'b': '2.back'}]"),
         "connections[0].a: unknown connector \"fron\""},
        {ROBOT(
             "'modules': [{}, {'type': 'cube'}], 'connections': [{'a': '1.front', 'b': '2.top'}]"),
         "so they do not fit"},
        {ROBOT("'angles': {'pitch_a': 45}"), "robots[0].angles.pitch_a: must be from"},
        {ROBOT("'motors': {'roll': {'max_torque': 9}}"), "\"max_torque\" belongs to the module"},
        {ROBOT("'motors': {'pitch_a': {'position': 45}}"),
         "motors.pitch_a: aims at 45 rad, far beyond the joint's limits; for degrees write "
         "\"45deg\""},
        {ROBOT("'motors': {'pitch_a': {'amplitude': 30}}"), "aims at 30 rad"},
        {JOINT("'type': 'hinge', 'lower': -1, 'motor': {'table': [90, -90]}"), "aims at -90 rad"},
        {"{'about': 'An arm'}", "name its file in a scene"},
        {ROBOT("'behaviour': '/etc/hostname'"), "is not a .lua file"},
        {ROBOT("'repeat': {'count': [999, 999, 999], 'spacing': [1, 1, 1]}"),
         "a scene holds fewer than"}};
    assert_each_refused(cases, COUNT_OF(cases));
}

static Pose face_of(const ShoalScene *scene, uint32_t connector)
{
    const SceneModule *module =
        &scene->population.modules[MODULE_WITH(&scene->population, connector, connector)];
    const Mounting *mounting =
        &module_mechanism(module)->connectors[connector - module->first_connector].mounting;
    return pose_product(scene_body_pose(scene, module->first_body + mounting->body),
                        mounting->pose);
}

static void connected_faces_of_random_trees_meet_at_their_turn(UNUSED void **state)
{
    static const char *const faces[] = {"top", "bottom", "left", "right"};
    for (uint64_t seed = 0; seed < 30; seed++) {
        Dice dice = {seed};
        Text links = {0};
        for (int i = 2, taken = 0; i <= 9; i++) {
            const int own = (taken + 1 + dice_roll(&dice, 3)) % 4;
            taken = dice_roll(&dice, 4);
            text_printf(&links, "%s{'%s': '%d.%s', '%s': '%d.%s', 'turn': %d}", i > 2 ? "," : "",
                        i % 2 ? "a" : "b", i - 1, faces[own], i % 2 ? "b" : "a", i, faces[taken],
                        i);
        }
        ShoalScene *scene = scene_printf(
            "{'robots': [{'type': 'smores', 'modules': 9, 'orientation': [1, 2, 3, 4], 'angles': "
            "{'tilt': 0.7, 'pan': 2, 'left': -1}, 'connections': [%s]}]}",
            links.data);
        for (size_t i = 0; i < 8; i++) {
            const Pose a = face_of(scene, scene->population.connections[i].a),
                       b = face_of(scene, scene->population.connections[i].b);
            assert_below(vector_length(vector_sub(a.at, b.at)), 1e-12);
            assert_near(vector_dot(pose_axis(a, 2), pose_axis(b, 2)), -1, 1e-12);
            assert_near(vector_dot(pose_axis(a, 1), pose_axis(b, 0)),
                        sin((double)(i + 2) * M_PI / 2), 1e-12);
        }
        text_free(&links);
        shoal_scene_free(scene);
    }
}

static void first_version_of_a_module_file_opens_and_says_what_it_derived(UNUSED void **state)
{
    ShoalScene *scene = scene_printf("{'robots': [{'name': 'arm', 'type': '%s', 'angles': "
                                     "{'elbow': '90deg'}, 'position': [0, 0, 1]}]}",
                                     SOURCE_DIR "/tests/fixtures/module-v1.json");
    assert_string_equal(shoal_scene_body_name(scene, 1), "arm.forearm");
    assert_below(vector_length(vector_sub(scene_body_pose(scene, 1).at, (Vector){{0.1, 0.1, 1}})),
                 1e-12);
    assert_contains(shoal_scene_notes(scene), "\"forearm\" has no mass; took 0.5 kg");
    const Mechanism *own = module_mechanism(&scene->population.modules[1]);
    assert_true(own->joint_count == 2 && own->gear_count == 1 && own->connector_count == 1 &&
                own->sensor_count == 2);
    assert_near(own->joints[0].motor.most_effort, 2, 0);
    shoal_scene_free(scene);
}

static void built_in_modules_have_their_published_sizes(UNUSED void **state)
{
    static const struct {
        const char *name;
        size_t joints, connectors;
        double length;
    } types[] = {{"superbot", 3, 6, 0.168},    {"smores", 4, 4, 0.08}, {"roombot", 3, 10, 0.22},
                 {"roombot-half", 1, 6, 0.11}, {"cube", 0, 6, 0.05},   {"rover", 10, 0, 0.24}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        ShoalScene *scene = scene_printf("{'robots': [{'type': '%s'}]}", types[i].name);
        assert_int_equal(scene->population.joint_count, types[i].joints);
        assert_int_equal(scene->population.connector_count, types[i].connectors);
        assert_string_equal(shoal_scene_notes(scene), "");
        double reach = 0;
        for (size_t k = 0; k < scene->body_count; k++) {
            const Pose pose = scene_body_pose(scene, k);
            reach =
                fmax(reach, pose.at.at[0] + collider_reach(&scene->bodies[k].collider,
                                                           pose_axis(pose_inverse(pose), 0).at));
        }
        assert_near(2 * reach, types[i].length, 1e-6);
        shoal_scene_free(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_joints_and_robots_are_refused_by_name),
        cmocka_unit_test(connected_faces_of_random_trees_meet_at_their_turn),
        cmocka_unit_test(first_version_of_a_module_file_opens_and_says_what_it_derived),
        cmocka_unit_test(built_in_modules_have_their_published_sizes),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
