/* The friction of robots and their links, and what the host does for kinematic bodies. */
#include <stdio.h>

#include "base/count_of.h"
#include "model/identity.h"
#include "support/check.h"
#include "support/crowd.h"
#include "support/robot_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/trial.h"

#define SLAB(name, more)                                                                           \
    "<link name='" name "'><collision><geometry><box size='1 1 0.1'/></geometry></collision>" more \
    "</link>"
#define GAZEBO(name, inside) "<gazebo reference='" name "'>" inside "</gazebo>"
/* Two bodies, the second of two links. */
static const char sleds[] =
    SLAB("left", "") LINK("right") SLAB("sole", "") JOINT("fixed", "right", "sole", "")
        JOINT("prismatic", "left", "right", "<origin xyz='0 2 0'/>");

static void assert_slides(const char *inside, const char *keys, double friction)
{
    shoal_scene_free(load_robot("r.urdf", inside));
    Crowd crowd = crowd_start(
        scene_printf(
            "{'ground': {'friction': 1}, 'robots': [{'type': 'r.urdf', 'position': [0, 0, 0.05], "
            "'velocity': [3, 0, 0]%s}]}",
            keys),
        NULL);
    crowd_step(&crowd, 200);
    assert_relative(crowd.bodies->position.x, 3 * 3 / (2 * sqrt(friction) * 9.81), 0.03);
    crowd_free(&crowd);
}

static void link_slides_as_far_as_its_friction_lets_it(UNUSED void **state)
{
    assert_slides(SLAB("a", ""), "", 0.5);
    assert_slides(SLAB("a", "") GAZEBO("a", "<mu1> 0.1\n</mu1><mu2>0.1</mu2>"), "", 0.1);
    assert_slides(SLAB("a", "") GAZEBO("a", "<mu1 value='0.2'/>"), "", 0.2);
    assert_slides(SLAB("a", "<contact><lateral_friction value='0.3'/></contact>"), "", 0.3);
    assert_slides(SLAB("a", "") GAZEBO("a", "<mu1>0.1</mu1>"), ", 'friction': 0.8", 0.8);
    assert_slides(SLAB("a", ""), ", 'friction': 0.8, 'links': {'a': {'friction': 0.06}}", 0.06);
}

static Material material_of(const char *inside, const char *warning)
{
    ShoalScene *scene = load_robot("r.urdf", inside);
    const Material material = scene->bodies->material;
    assert_contains(shoal_scene_warnings(scene), warning);
    shoal_scene_free(scene);
    return material;
}

static void tags_of_other_simulators_give_a_material(UNUSED void **state)
{
    const Material all = material_of(
        SLAB("a", "<contact><rolling_friction value='0.01'/><spinning_friction value='0.02'/>"
                  "<restitution value='0.4'/><friction_anchor/></contact>")
            GAZEBO("a", "<collision><surface><friction><ode><mu>1e6</mu></ode></friction></"
                        "surface></collision>"),
        "<friction_anchor> in <contact>");
    assert_memory_equal(&all, (&(Material){100, 0.4, 0.01, 0.02}), sizeof all);
    assert_true(material_of("<link name='a'><collision><geometry><sphere radius='1'/></geometry>"
                            "<contact_coefficients mu='0' kp='1e3' kd='1'/></collision></link>",
                            "")
                    .friction == 0);
    assert_true(
        material_of(LINK("a") GAZEBO("a", "<mu1>1</mu1><mu2>2</mu2>"), "several values").friction ==
        1);
    assert_true(
        material_of(LINK("a") GAZEBO("camera", "<mu1>1</mu1>"), "was ignored: camera").friction ==
        0.5);
}

static void keys_of_a_module_are_laid_over_its_robots(UNUSED void **state)
{
    shoal_scene_free(load_robot("r.urdf", sleds));
    ShoalScene *scene = scene_printf(
        "{'robots': [{'type': 'r.urdf', 'restitution': 0.25, 'links': {'sole': {'friction': 2}}, "
        "'modules': "
        "['one', {'position': [0, 0, 9], 'links': {'left': {'rolling_friction': '1m'}}}]}]}");
    const Material wanted[] = {
        {0.5, 0.25, 0, 0}, {2, 0.25, 0, 0}, {0.5, 0.25, 1, 0}, {2, 0.25, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        assert_memory_equal(&scene->bodies[i].material, &wanted[i], sizeof *wanted);
    assert_memory_equal(scene->bodies[1].part_materials, &wanted[0], sizeof *wanted);
    shoal_scene_free(scene);
}

static void slips_are_refused_with_the_near_miss(UNUSED void **state)
{
    static const char *const files[][2] = {
        {LINK("wheel") GAZEBO("whel", "<mu1>1</mu1>"),
         "r.urdf:2: <gazebo> gives friction to the unknown link \"whel\"; did you mean \"wheel\"?"},
        {LINK("a") GAZEBO("a", "<mu1>0,5</mu1>"), "<mu1>: expected a number"},
        {LINK("a") GAZEBO("a", "<mu1>${mu}</mu1>"), "xacro"},
        {SLAB("a", "<contact><lateral_fricton value='1'/></contact>"),
         "did you mean <lateral_friction>?"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ShoalError error;
        assert_null(try_robot("r.urdf", files[i][0], &error));
        assert_bad_input(error, files[i][1]);
    }
    shoal_scene_free(load_robot("r.urdf", sleds));
#define LINKS(entries) "{'robots': [{'type': 'r.urdf', 'links': " entries "}]}"
    static const char *const scenes[][2] = {
        {LINKS("{'soel': {}}"), "did you mean \"sole\"?"},
        {LINKS("{'sole': 1}"), "links.sole: expected an object such as"},
        {LINKS("{'sole': {'friction': -1}}"), "links.sole.friction: must not be negative"},
        {"{'robots': [{'type': {'bodies': [{'shape': {'sphere': 1}, 'kinematic': true}]}}]}",
         "cannot be kinematic"}};
    assert_each_refused(scenes, COUNT_OF(scenes));
}

static void each_new_key_is_part_of_a_runs_identity(UNUSED void **state)
{
    static const char *const keys[][3] = {{"", "", ""},
                                          {"'tolerance': 0, ", "", ""},
                                          {"", "'twisting_friction': 1", ""},
                                          {"", "", ", 'kinematic': true"},
                                          {"", "", ", 'static': true"},
                                          {"", "", ", 'rolling_friction': 1"},
                                          {"", "", ", 'surface_velocity': [1, 0, 0]"}};
    uint64_t hashes[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        ShoalScene *scene =
            scene_printf("{%s'ground': {%s}, 'bodies': [{'shape': {'sphere': 1}%s}]}", keys[i][0],
                         keys[i][1], keys[i][2]);
        Text lines = {0};
        identity_of_scene(&lines, scene);
        hashes[i] = identity_hash(lines.data);
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(hashes[i], hashes[k]);
        text_free(&lines);
        shoal_scene_free(scene);
    }
}

#define LIFT_AND_WALL                                                                              \
    "'bodies': [{'name': 'lift', 'shape': {'sphere': 1}, 'kinematic': true}, "                     \
    "{'name': 'wall', 'shape': {'sphere': 1}, 'static': true, 'position': [9, 0, 0]}]"

static void library_may_steer_a_kinematic_body_but_no_static_one(UNUSED void **state)
{
    Crowd crowd = crowd_start(scene_printf("{" LIFT_AND_WALL "}"), NULL);
    ShoalError error;
    ShoalBodyState states[2];
    assert_succeeds(shoal_sim_read(crowd.sim, states, &error), error);
    states[0].velocity[2] = 2;
    assert_succeeds(shoal_sim_write_worlds(crowd.sim, 0, 1, states, &error), error);
    states[1].velocity[2] = 2;
    assert_false(shoal_sim_write_worlds(crowd.sim, 0, 1, states, &error));
    assert_bad_input(error, "body 1 of world 0: it is static");
    crowd_step(&crowd, 3);
    assert_near(crowd.bodies[0].velocity.z, 2, 0);
    crowd_free(&crowd);
}

static void script_may_steer_a_kinematic_body(UNUSED void **state)
{
    scratch_write("lift.lua",
                  "function step(scene)\n"
                  "  scene:steer('lift', {velocity = {0, 0, 2}})\n"
                  "  assert(not pcall(scene.steer, scene, 'wall', {velocity = {0, 0, 2}}))\n"
                  "end\n");
    Crowd crowd = crowd_start(scene_printf("{'script': 'lift.lua', " LIFT_AND_WALL "}"), NULL);
    crowd_step(&crowd, 3);
    assert_near(crowd.bodies[0].velocity.z, 2, 0);
    crowd_free(&crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(link_slides_as_far_as_its_friction_lets_it),
        cmocka_unit_test(tags_of_other_simulators_give_a_material),
        cmocka_unit_test(keys_of_a_module_are_laid_over_its_robots),
        cmocka_unit_test(slips_are_refused_with_the_near_miss),
        cmocka_unit_test(each_new_key_is_part_of_a_runs_identity),
        cmocka_unit_test(library_may_steer_a_kinematic_body_but_no_static_one),
        cmocka_unit_test(script_may_steer_a_kinematic_body),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
