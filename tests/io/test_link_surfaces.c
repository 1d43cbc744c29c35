/* URDF links that are fixed to each other make one body, and each keeps its own material. */
#include <string.h>

#include "base/count_of.h"
#include "support/check.h"
#include "support/crowd.h"
#include "support/matter.h"
#include "support/robot_text.h"
#include "support/scratch.h"
#include "support/trial.h"

#define PART(name, place, shape, contact)                                                          \
    "<link name='" name "'><collision><origin xyz='" place "'/><geometry><" shape                  \
    "/></geometry></collision><contact>" contact "</contact></link>"
#define FRICTION(value) "<lateral_friction value='" value "'/>"
#define PAIR(first, second) first second JOINT("fixed", "a", "b", "")
#define SKID "box size='0.1 0.4 0.1'"

/* Skids 1 m apart, under a centre of mass that is 5 cm high. The rough one is behind. */
static const char sled[] =
    PAIR(PART("a", "0.5 0 0", SKID, FRICTION("0")), PART("b", "-0.5 0 0", SKID, FRICTION("0.64")));

/* Braking shifts weight onto the front skid. `floor` has a friction of 1, and its top at z = 0. */
static void assert_brakes(const char *floor, const char *keys, double front, double rear,
                          const char *schedule)
{
    Crowd crowd = crowd_start(scene_printf("{%s, 'robots': [{'type': 'r.urdf', 'position': [0, 0, "
                                           "0.05], 'velocity': [3, 0, 0]%s}]}",
                                           floor, keys),
                              schedule);
    const Solid *body = &crowd.bodies[crowd.count - 1];
    crowd_run(&crowd, 0.1);
    const double speed = body->velocity.x, time = crowd_run(&crowd, 0.3);
    assert_relative((speed - body->velocity.x) / time,
                    GRAVITY * (front + rear) / 2 / (1 + (rear - front) * 0.05), 0.01);
    crowd_free(&crowd);
}

static void sled_brakes_by_both_its_skids_on_any_floor(UNUSED void **state)
{
#define FLOOR(shape) "'bodies': [{'static': true, 'friction': 1, 'shape': " shape "}]"
    static const char *const floors[] = {
        "'ground': {'friction': 1}", FLOOR("{'box': [9, 9, 1]}, 'position': [0, 0, -0.5]"),
        FLOOR("{'compound': [{'shape': {'sphere': 1}, 'position': [0, 0, -9]}, "
              "{'shape': {'box': [9, 9, 1]}, 'position': [0, 0, -0.5]}]}"),
        FLOOR("{'mesh': {'vertices': [[-9, -9, 0], [9, -9, 0], [0, 9, 0]], 'triangles': [[0, 1, "
              "2]]}}"),
        FLOOR("{'heightfield': {'size': [9, 9], 'heights': [[0, 0], [0, 0]]}}")};
    shoal_scene_free(load_robot("r.urdf", sled));
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        assert_brakes(floors[i], "", 0, 0.8, NULL);
    assert_brakes(floors[0], "", 0, 0.8, "grid");
    assert_brakes(floors[0], ", 'links': {'a': {'friction': 0.04}}", 0.2, 0.8, NULL);
    assert_brakes(floors[0], ", 'friction': 0.09, 'links': {'b': {'friction': 1}}", 0.3, 1, NULL);
}

/* The heavy table moves freely, and with many boxes on it the solver splits it as a hub. */
static void boxes_brake_by_the_half_of_a_table_that_they_are_on(UNUSED void **state)
{
    shoal_scene_free(
        load_robot("r.urdf", PAIR(PART("a", "0 1 0", "box size='4 2 0.2'", FRICTION("0.04")),
                                  PART("b", "0 -1 0", "box size='4 2 0.2'", FRICTION("0.25")))));
    for (int count = 2; count <= 12; count += 10) {
        Crowd crowd =
            CROWD("{'ground': {}, 'robots': [{'type': 'r.urdf', 'position': [0, 0, 0.1]}], "
                  "'generators': [{'grid': {'count': [1, %d, 1], 'spacing': [1, 0.3, 1]}, "
                  "'body': {'shape': {'box': [0.1, 0.1, 0.1]}, 'friction': 1, "
                  "'position': [0, %g, 0.25], 'velocity': [3, 0, 0]}}]}",
                  count, -0.15 * (count - 1));
        const double time = crowd_run(&crowd, 0.4);
        int boxes = 0;
        for (const Solid *box = crowd.bodies; box < crowd.bodies + crowd.count; box++)
            if (box->position.z > 0.2) {
                assert_relative((3 - box->velocity.x) / time,
                                GRAVITY * (box->position.y > 0 ? 0.2 : 0.5), 0.03);
                boxes++;
            }
        assert_int_equal(boxes, count);
        crowd_free(&crowd);
    }
}

static void only_the_bumper_bounces(UNUSED void **state)
{
    shoal_scene_free(load_robot("r.urdf", PAIR(PART("a", "0 0 0.2", "sphere radius='0.2'", ""),
                                               PART("b", "0 0 -0.2", "sphere radius='0.1'",
                                                    "<restitution value='0.8'/>"))));
    Crowd crowd = CROWD(
        "{'gravity': [0, 0, 0], 'ground': {}, 'robots': [{'type': 'r.urdf', "
        "'position': [0, 0, 0.5], 'velocity': [0, 0, -2]}, {'name': 'over', 'type': 'r.urdf', "
        "'position': [3, 0, 0.5], 'orientation': [0, 1, 0, 0], 'velocity': [0, 0, -2]}]}");
    crowd_run(&crowd, 0.3);
    assert_near(crowd.bodies[0].velocity.z, 0.8 * 2, 0.02);
    assert_near(crowd.bodies[1].velocity.z, 0, 0.02);
    crowd_free(&crowd);
}

/* A top on a small tip, whose wide body would not resist. */
static void only_the_tip_resists_twisting(UNUSED void **state)
{
    shoal_scene_free(
        load_robot("r.urdf", PAIR(PART("a", "0 0 0.15", "cylinder radius='0.4' length='0.1'", ""),
                                  PART("b", "0 0 0.05", "box size='0.1 0.1 0.1'",
                                       FRICTION("0") "<spinning_friction value='0.01'/>"))));
    Crowd crowd = CROWD("{'ground': {}, 'robots': [{'type': 'r.urdf'}]}");
    ShoalBodyState top;
    assert_true(shoal_sim_read(crowd.sim, &top, NULL));
    top.angular_velocity[2] = 5;
    assert_true(shoal_sim_write_worlds(crowd.sim, 0, 1, &top, NULL));
    const double disc = M_PI * 0.4 * 0.4 * 0.1, tip = 0.001, time = crowd_run(&crowd, 1);
    assert_true(shoal_sim_read(crowd.sim, &top, NULL));
    assert_relative((5 - top.angular_velocity[2]) / time,
                    0.01 * GRAVITY * (disc + tip) / (disc * 0.4 * 0.4 / 2 + tip * 0.01 / 6), 0.02);
    crowd_free(&crowd);
}

static void sand_brakes_only_on_the_rough_half_of_a_table(UNUSED void **state)
{
    shoal_scene_free(
        load_robot("r.urdf", PAIR(PART("a", "0 1 0", "box size='4 2 0.2'", FRICTION("0")),
                                  PART("b", "0 -1 0", "box size='4 2 0.2'", FRICTION("1")))));
#define SAND(y)                                                                                    \
    "{'type': 'sand', 'shape': {'box': [0.1, 0.1, 0.02]}, 'position': [0, " y ", 0.21], "          \
    "'velocity': [0.5, 0, 0]}"
    Workshop *shop = WORKSHOP("{'ground': {}, 'robots': [{'type': 'r.urdf', 'position': [0, 0, "
                              "0.1]}], 'particles': [" SAND("0.2") ", " SAND("-0.2") "]}");
    workshop_run(shop, 0.3);
    for (size_t group = 0; group < 2; group++) {
        const Cloud sand = cloud_of(shop, group);
        assert_near(sand.momentum.at[0] / sand.mass, group ? 0 : 0.5, 0.01);
    }
    workshop_close(shop);
}

static void only_a_key_that_can_do_nothing_is_warned_of(UNUSED void **state)
{
    shoal_scene_free(load_robot("r.urdf", PAIR("<link name='a'/>", LINK("b"))));
    ShoalScene *scene = scene_printf(
        "{'robots': [{'type': 'r.urdf', 'links': {'a': {'friction': 1}, 'b': {'friction': 2}}}]}");
    assert_contains(shoal_scene_warnings(scene), "links.a: does nothing");
    assert_null(strstr(shoal_scene_warnings(scene), "links.b"));
    assert_null(scene->bodies->part_materials);
    assert_near(scene->bodies->material.friction, 2, 0);
    shoal_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sled_brakes_by_both_its_skids_on_any_floor),
        cmocka_unit_test(boxes_brake_by_the_half_of_a_table_that_they_are_on),
        cmocka_unit_test(only_the_bumper_bounces),
        cmocka_unit_test(only_the_tip_resists_twisting),
        cmocka_unit_test(sand_brakes_only_on_the_rough_half_of_a_table),
        cmocka_unit_test(only_a_key_that_can_do_nothing_is_warned_of),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
