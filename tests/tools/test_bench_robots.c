/* The benchmark's scenes of robots, and the referee that judges every engine on them. */
#include <stdio.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/program.h"
#include "support/property.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/verdicts.h"
#include "tools/bench/convex_overlap.h"
#include "tools/bench/overlap.h"
#include "tools/bench/robot_quality.h"
#include "tools/bench/verdict.h"

typedef struct Stage {
    Workload workload;
    Linkage linkage;
    ShoalBodyState *states; /* Of the moving bodies, at the start. */
} Stage;

static Stage stage_of(WorkloadKind kind, size_t modules)
{
    Stage stage;
    assert_true(
        workload_plan(&(WorkloadRequest){.kind = kind, .bodies = modules}, &stage.workload, NULL));
    assert_true(linkage_create(&stage.linkage, workload_scene(&stage.workload, NULL), NULL));
    const ShoalScene *scene = stage.linkage.scene;
    stage.states = calloc(scene->body_count, sizeof *stage.states);
    size_t moving = 0;
    for (size_t i = 0; i < scene->body_count; i++)
        if (!scene->bodies[i].is_static)
            stage.states[moving++] = scene->bodies[i].state;
    assert_int_equal(moving, stage.workload.testbed.cubes);
    return stage;
}

static Quality judge(const Stage *stage)
{
    Quality quality = {0};
    assert_true(robot_quality_sample(&quality, &stage->linkage, &stage->workload.testbed,
                                     stage->states, NULL));
    return quality;
}

static void stage_free(Stage *stage)
{
    linkage_free(&stage->linkage);
    free(stage->states);
}

static void scenes_have_their_modules_and_start_whole_and_apart(UNUSED void **state)
{
    static const struct {
        WorkloadKind kind;
        size_t size, modules, links;
    } cases[] = {{WORKLOAD_SNAKE_120, 0, 120, 479},      {WORKLOAD_SNAKE_300, 1000, 300, 1199},
                 {WORKLOAD_SNAKE_500, 0, 500, 1999},     {WORKLOAD_DOUBLE_SNAKES, 0, 240, 1060},
                 {WORKLOAD_MIXED_PILE, 0, 1050, 2450},   {WORKLOAD_MIXED_PILE, 105, 105, 245},
                 {WORKLOAD_SUPERBOT_PILE, 0, 500, 1500}, {WORKLOAD_SUPERBOT_PILE, 101, 101, 303},
                 {WORKLOAD_SMORES_PILE, 0, 1000, 4000},  {WORKLOAD_ROOMBOT_PILE, 0, 2000, 2000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stage stage = stage_of(cases[i].kind, cases[i].size);
        const Quality quality = judge(&stage);
        assert_int_equal(stage.linkage.scene->population.module_count - 1, cases[i].modules);
        assert_int_equal(stage.linkage.link_count, cases[i].links);
        assert_int_equal(quality.lost, 0);
        assert_below(quality.joint_gap, 1e-9);
        assert_below(quality.penetration, 1e-9);
        stage_free(&stage);
    }
}

static void piles_of_any_size_fit_their_bins(UNUSED void **state)
{
    Dice dice = {7};
    for (int i = 0; i < 24; i++) {
        Stage stage = stage_of((WorkloadKind)(WORKLOAD_MIXED_PILE + i % 4),
                               100 + (size_t)dice_roll(&dice, 300));
        assert_int_equal(judge(&stage).lost, 0);
        stage_free(&stage);
    }
}

static void gaps_travel_and_motors_are_measured_from_poses(UNUSED void **state)
{
    Stage stage = stage_of(WORKLOAD_SNAKE_120, 0);
    stage.states[41].position[0] += 0.003;
    Quality quality = judge(&stage);
    assert_near(quality.joint_gap, 0.003, 1e-9);
    assert_near(quality.mean_joint_gap, 2 * 0.003 / 479, 1e-9);
    assert_near(quality.travel, 0.003 / 480, 1e-9);

    const Testbed *testbed = &stage.workload.testbed;
    PackedPose *before = quality_copy_poses(testbed, stage.states, NULL);
    double *tail = stage.states[0].orientation;
    rotation_store(rotation_product(rotation_about(vector_axis(1), 0.4), rotation_of(tail)), tail);
    robot_quality_measure_motors(&quality, &stage.linkage, testbed, before, stage.states);
    assert_relative(quality.motor_speed, 0.4 * 60 / 240, 1e-3);
    free(before);
    stage_free(&stage);
}

/* Takes over the scene. */
static double deepest_in(ShoalScene *scene)
{
    Linkage linkage;
    assert_true(linkage_create(&linkage, scene, NULL));
    const Pose poses[] = {scene_body_pose(scene, 0), scene_body_pose(scene, scene->body_count - 1)};
    double depth;
    assert_true(convex_overlap_deepest(&linkage, poses, &depth, NULL));
    linkage_free(&linkage);
    return depth;
}

#define UNIT_HULL                                                                                  \
    "{'hull': [[-0.5,-0.5,-0.5], [0.5,-0.5,-0.5], [-0.5,0.5,-0.5], [0.5,0.5,-0.5], "               \
    "[-0.5,-0.5,0.5], [0.5,-0.5,0.5], [-0.5,0.5,0.5], [0.5,0.5,0.5]]}"

static void cubes_overlap_as_deeply_as_boxes_or_as_hulls(UNUSED void **state)
{
    Dice dice = {3};
    for (int i = 0; i < 200; i++) {
        double v[7];
        for (int k = 0; k < 7; k++)
            v[k] = (dice_roll(&dice, 2001) - 1000.5) / 1000;
        ShoalScene *scene = scene_printf(
            "{'bodies': [{'shape': %s}, {'shape': " UNIT_HULL
            ", 'position': [%g, %g, %g], 'orientation': [%g, %g, %g, %g]}]}",
            i % 2 ? UNIT_HULL : "{'box': [1, 1, 1]}", v[0], v[1], v[2], v[3], v[4], v[5], v[6]);
        const double expected =
            fmax(overlap_of_cubes(&scene->bodies[0].state, &scene->bodies[1].state, 1), 0);
        assert_near(deepest_in(scene), expected, 1e-6);
    }
}

static void cylinders_and_slopes_have_their_depths(UNUSED void **state)
{
    assert_near(deepest_in(scene_printf(
                    "{'bodies': [{'shape': {'cylinder': {'radius': 1, 'length': 4}}}, {'shape': "
                    "{'cylinder': {'radius': 0.5, "
                    "'length': 4}}, 'position': [1.4, 0.7, 0.3], 'orientation': [1, 1, 0, 0]}]}")),
                0.1, 1e-6);
    assert_near(deepest_in(scene_printf("{'ground': {}, 'bodies': [{'shape': {'cylinder': "
                                        "{'radius': 1, 'length': 4}}, 'position': [0, 0, 1.8]}]}")),
                0.2, 1e-9);
    assert_near(
        deepest_in(scene_printf("{'bodies': [{'shape': {'heightfield': {'size': [4, 4], 'heights': "
                                "[[0, 0.4], [0.8, 1.2]]}}}, "
                                "{'shape': {'box': [1, 1, 1]}, 'position': [0.5, 0, 1.2]}]}")),
        0.1, 1e-6);
}

static Measurement sound(WorkloadKind kind)
{
    Measurement measurement = {
        .quality = {.mean_height = 0.4, .motor_speed = 1, .travel = 0.5, .shoved = 1400}};
    assert_true(workload_plan(&(WorkloadRequest){.kind = kind}, &measurement.workload, NULL));
    assert_true(verdict_accepts(&measurement, NULL));
    return measurement;
}

static void each_check_can_fail(UNUSED void **state)
{
    assert_rejected(WORKLOAD_SNAKE_120, quality.joint_gap, 0.0017, "gap of a joint");
    assert_rejected(WORKLOAD_SNAKE_120, peak_joint_gap, 0.0017, "gap of a joint");
    assert_rejected(WORKLOAD_SNAKE_120, quality.travel, 0.01, "crawled");
    assert_rejected(WORKLOAD_DOUBLE_SNAKES, quality.shoved, 100, "obstacles");
    assert_rejected(WORKLOAD_MIXED_PILE, quality.joint_gap, 0.005, "gap of a joint");
    assert_rejected(WORKLOAD_MIXED_PILE, quality.motor_speed, NAN, "motors");
    assert_rejected(WORKLOAD_MIXED_PILE, quality.mean_height, 1.2, "mean height");
    assert_rejected(WORKLOAD_MIXED_PILE, quality.worst_penetration, 0.04, "deepest overlap");
    assert_rejected(WORKLOAD_MIXED_PILE, quality.lost, 2, "left the scene");
}

static void snake_crawls_with_its_joints_shut(UNUSED void **state)
{
    Outcome outcome = program_succeed("bench snake-120 --no-profile --json");
    const cJSON *result = cJSON_GetArrayItem(member_of(outcome.json, "results"), 0);
    assert_string_equal(string_of(result, "name"), "snake-120");
    assert_near(number_of(result, "modules"), 120, 0);
    assert_near(number_of(result, "published_steps_per_second"), 19, 0);
    assert_relative(number_of(result, "steps_per_second") * number_of(result, "ms_per_step"), 1e3,
                    1e-9);
    assert_between(number_of(result, "joint_gap"), 1e-6, 1.1 * number_of(result, "peak_joint_gap"));
    assert_above(number_of(result, "travel"), 0.168);
    /* The mean speed of a sine is four amplitudes a period. */
    assert_relative(number_of(result, "motor_speed"), 4 * 0.5 / 2, 0.1);
    outcome_free(&outcome);
}

/* Robots that fall onto each other, in every step of their landing and writhing. */
static void pile_of_robots_overlaps_by_under_3_mm(UNUSED void **state)
{
    for (int seed = 0; seed < seeds_or(1); seed++) {
        char line[64];
        snprintf(line, sizeof line, "bench superbot-pile --sizes %d --no-profile --json",
                 200 + seed);
        Outcome outcome = program_succeed(line);
        const cJSON *result = cJSON_GetArrayItem(member_of(outcome.json, "results"), 0);
        assert_below(number_of(result, "peak_penetration"), 0.003);
        outcome_free(&outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_have_their_modules_and_start_whole_and_apart),
        cmocka_unit_test(piles_of_any_size_fit_their_bins),
        cmocka_unit_test(gaps_travel_and_motors_are_measured_from_poses),
        cmocka_unit_test(cubes_overlap_as_deeply_as_boxes_or_as_hulls),
        cmocka_unit_test(cylinders_and_slopes_have_their_depths),
        cmocka_unit_test(each_check_can_fail),
        cmocka_unit_test(snake_crawls_with_its_joints_shut),
        cmocka_unit_test(pile_of_robots_overlaps_by_under_3_mm),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
