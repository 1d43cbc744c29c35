/* Each demonstration in examples/, judged here from the state as well as by its own script. */
#include <stdio.h>
#include <string.h>

#include "base/count_of.h"
#include "support/message.h"
#include "support/workshop.h"

typedef struct Demonstration {
    Workshop *shop;
    uint64_t steps;
} Demonstration;

static Demonstration begin(const char *name)
{
    char path[512];
    snprintf(path, sizeof path, SOURCE_DIR "/examples/%s.json", name);
    ShoalError error;
    ShoalScene *scene = shoal_scene_load(path, &error);
    assert_succeeds(scene, error);
    const uint64_t steps = shoal_scene_info(scene).steps;
    return (Demonstration){workshop_open(scene, 1), steps};
}

static bool go_on(Demonstration demo, uint64_t steps)
{
    const uint64_t left = demo.steps - shoal_sim_info(demo.shop->sim).steps;
    workshop_step(demo.shop, steps < left ? steps : left);
    return left > 0;
}

static void finish(Demonstration demo)
{
    assert_true(shoal_sim_info(demo.shop->sim).goal_reached);
    workshop_close(demo.shop);
}

/* Each dock once, as "1.front-2.back ", and holds on surfaces as "1.back-* ". Returns how many. */
static size_t describe_docks(Workshop *shop, Text *graph)
{
    size_t count = 0;
    for (size_t id = 1; id <= shoal_sim_info(shop->sim).modules; id++) {
        const char *name;
        for (size_t i = 0;
             (name = shoal_module_part_name(workshop_module(shop, id), SHOAL_CONNECTOR, i)); i++) {
            const ShoalConnectorState own = workshop_connector(shop, id, name);
            if (own.dock == SHOAL_UNDOCKED || (own.dock == SHOAL_DOCKED && own.module < id))
                continue;
            count++;
            if (graph && own.dock == SHOAL_DOCKED)
                text_printf(graph, "%zu.%s-%zu.%s ", id, name, own.module,
                            shoal_module_part_name(workshop_module(shop, own.module),
                                                   SHOAL_CONNECTOR, own.part));
            else if (graph)
                text_printf(graph, "%zu.%s-* ", id, name);
        }
    }
    return count;
}

static double mean_x(Workshop *shop)
{
    const size_t count = shoal_sim_info(shop->sim).modules;
    double sum = 0;
    for (size_t id = 1; id <= count; id++) {
        ShoalBodyState body;
        assert_true(shoal_module_body(workshop_module(shop, id), 0, &body, NULL));
        assert_above(body.position[2], 0);
        sum += body.position[0];
    }
    return sum / (double)count;
}

static void three_superbots_dock_at_the_exact_pose_but_not_from_further(UNUSED void **state)
{
    Demonstration demo = begin("docking");
    assert_above(distance_between(workshop_connector(demo.shop, 1, "front").position,
                                  workshop_connector(demo.shop, 2, "back").position),
                 0.005);
    go_on(demo, demo.steps);
    assert_int_equal(describe_docks(demo.shop, NULL), 2);
    assert_below(distance_between(workshop_connector(demo.shop, 1, "front").position,
                                  workshop_connector(demo.shop, 2, "back").position),
                 1e-4);
    assert_below(distance_between(workshop_connector(demo.shop, 1, "back").position,
                                  workshop_connector(demo.shop, 3, "front").position),
                 1e-4);
    finish(demo);

    Workshop *apart =
        WORKSHOP("{'ground': {}, 'robots': [{'type': 'superbot', 'position': [0, 0, 0.042], "
                 "'repeat': {'count': [3, 1, 1], 'spacing': [0.1765, 0, 0]}}]}");
    workshop_run(apart, 0.5);
    assert_int_equal(describe_docks(apart, NULL), 0);
    workshop_close(apart);
}

static void twist_swings_every_joint_each_hundred_steps(UNUSED void **state)
{
    static const char *const joints[] = {"pitch_a", "roll", "pitch_b"};
    Demonstration demo = begin("twist");
    for (int turn = 0; go_on(demo, 100); turn++)
        for (size_t i = 0; i < 6; i++)
            assert_near(workshop_joint(demo.shop, 1 + i / 3, joints[i % 3]).position,
                        turn % 2 ? -M_PI / 4 : M_PI / 4, 0.01);
    finish(demo);
}

static void assert_travels_in_one_piece(const char *name, double distance, size_t docks)
{
    Demonstration demo = begin(name);
    const double start = mean_x(demo.shop);
    while (go_on(demo, 50))
        assert_int_equal(describe_docks(demo.shop, NULL), docks);
    assert_above(mean_x(demo.shop) - start, distance);
    finish(demo);
}

static void snake_crawls_its_length_over_hills(UNUSED void **state)
{
    assert_travels_in_one_piece("snake", 6 * 0.168, 5);
}

static void track_rolls_and_stays_closed(UNUSED void **state)
{
    assert_travels_in_one_piece("rolling-track", 0.5, 36);
}

#define TRUNK "1.front-2.back "
#define SNAKE "2.front-3.back 3.front-4.front "

static void tree_becomes_a_snake_walks_and_lifts_a_box_as_a_tree(UNUSED void **state)
{
    static const char *const stages[] = {TRUNK "2.front-3.back 2.left_b-4.back ",
                                         TRUNK SNAKE,
                                         "1.back-* " TRUNK SNAKE "4.back-* ",
                                         TRUNK SNAKE "4.back-* ",
                                         "1.back-* " TRUNK SNAKE,
                                         TRUNK SNAKE "4.back-* ",
                                         "1.back-* " TRUNK SNAKE,
                                         "1.back-* " TRUNK "2.front-3.back 2.right_b-4.back ",
                                         "1.back-* " TRUNK
                                         "2.front-3.back 2.right_b-4.back 4.front-* "};
    Demonstration demo = begin("reconfigure");
    size_t reached = 0;
    double first_footing = 0;
    while (go_on(demo, 5) && reached < COUNT_OF(stages)) {
        Text graph = {0};
        describe_docks(demo.shop, &graph);
        if (strcmp(graph.data, stages[reached]) == 0 && ++reached == 3)
            first_footing = workshop_connector(demo.shop, 1, "back").position[0];
        text_free(&graph);
    }
    go_on(demo, demo.steps);
    assert_int_equal(reached, COUNT_OF(stages));
    assert_near(workshop_connector(demo.shop, 1, "back").position[0] - first_footing, 2 * 0.09,
                0.03);
    assert_contains(demo.shop->log.data, "1.front-2.back 2.front-3.back 2.left_b-4.back");
    assert_above(workshop_body(demo.shop, "box").position[2], 0.2);
    finish(demo);
}

static void tree_of_six_puts_each_object_on_its_goal(UNUSED void **state)
{
    static const char *const objects[] = {"a", "b", "c", "d"};
    static const double bearings[] = {30, 210, 90, 270};
    Demonstration demo = begin("pick-and-place");
    double highest[4] = {0};
    while (go_on(demo, 20))
        for (size_t i = 0; i < 4; i++)
            highest[i] = fmax(highest[i], workshop_body(demo.shop, objects[i]).position[2]);
    for (size_t i = 0; i < 4; i++) {
        const double goal[] = {0.22 * cos(bearings[i] * M_PI / 180),
                               0.22 * sin(bearings[i] * M_PI / 180), 0.03};
        assert_below(distance_between(workshop_body(demo.shop, objects[i]).position, goal), 0.01);
        assert_above(highest[i], 0.1);
    }
    finish(demo);
}

static void manipulator_brings_its_tip_to_the_ball(UNUSED void **state)
{
    Demonstration demo = begin("manipulator");
    go_on(demo, demo.steps);
    assert_below(distance_between(workshop_connector(demo.shop, 4, "front").position,
                                  (double[]){0.38, 0.09, 0.18}),
                 0.006);
    finish(demo);
}

static void loose_smores_drive_to_the_tree_and_dock(UNUSED void **state)
{
    Demonstration demo = begin("smores-tree");
    assert_int_equal(describe_docks(demo.shop, NULL), 23);
    go_on(demo, demo.steps);
    Text graph = {0};
    assert_int_equal(describe_docks(demo.shop, &graph), 27);
    static const char *const joined[] = {" 8.top-25.top", " 10.top-26.top", " 16.top-27.top",
                                         " 22.top-28.top"};
    for (size_t i = 0; i < COUNT_OF(joined); i++)
        assert_contains(graph.data, joined[i]);
    text_free(&graph);
    finish(demo);
}

static void rover_leaves_the_maze_without_touching_it(UNUSED void **state)
{
    Demonstration demo = begin("maze");
    while (go_on(demo, 5))
        assert_near(workshop_sense(demo.shop, 1, "bumper", 0), 0, 0);
    assert_above(workshop_body(demo.shop, "rover.chassis").position[0], 2.25);
    finish(demo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_superbots_dock_at_the_exact_pose_but_not_from_further),
        cmocka_unit_test(twist_swings_every_joint_each_hundred_steps),
        cmocka_unit_test(snake_crawls_its_length_over_hills),
        cmocka_unit_test(track_rolls_and_stays_closed),
        cmocka_unit_test(tree_becomes_a_snake_walks_and_lifts_a_box_as_a_tree),
        cmocka_unit_test(tree_of_six_puts_each_object_on_its_goal),
        cmocka_unit_test(manipulator_brings_its_tip_to_the_ball),
        cmocka_unit_test(loose_smores_drive_to_the_tree_and_dock),
        cmocka_unit_test(rover_leaves_the_maze_without_touching_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
