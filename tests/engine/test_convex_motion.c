/* Capsules, cylinders, hulls and compounds resting, rolling and tumbling, against closed forms. */
#include <stdio.h>

#include "base/count_of.h"
#include "base/text.h"
#include "support/property.h"
#include "support/trial.h"

#define DRUM "'shape': {'cylinder': {'radius': 0.5, 'length': 2}}"
#define ALONG_Y "'orientation': [1, 1, 0, 0]"

/* The members of a scene up to its last body, for floors whose top is z = 0. Each has one body. */
static const char *const floors[] = {
    "'ground': {}, 'bodies': [{'shape': {'sphere': 1}, 'position': [0, 0, -5], 'static': true}",
    "'bodies': [{'shape': {'box': [2000, 2000, 2]}, 'position': [0, 0, -1], 'static': true}",
    "'bodies': [{'shape': {'cylinder': {'radius': 60, 'length': 2}}, 'position': [0, 0, -1], "
    "'static': true}",
    "'bodies': [{'shape': {'hull': [[-60, -60, 0], [60, -60, 0], [0, 60, 0], [0, 0, -9]]}, "
    "'static': true}",
};

/* Gravity leans toward +x by `slope`. The members are those of body 1. */
static Trial *on_slope(size_t floor, double slope, const char *members)
{
    return trial_of(scene_printf("{'gravity': [%.17g, 0, %.17g], %s, {%s}]}", GRAVITY * sin(slope),
                                 -GRAVITY * cos(slope), floors[floor], members));
}

static void every_kind_comes_to_rest_on_every_floor_at_every_scale(UNUSED void **state)
{
    static const double scales[] = {0.001, 0.03, 1, 10};
    Dice dice = {1};
    for (size_t i = 0; i < COUNT_OF(floors) * COUNT_OF(scales); i++) {
        const double scale = scales[i / COUNT_OF(floors)], fall_time = sqrt(scale / GRAVITY);
        for (SolidSample sample = SAMPLE_CAPSULE; sample < SAMPLES; sample++) {
            Trial *trial = trial_of(scene_printf(
                "{'timestep': %g, 'angular_damping': %g, %s, {%s, %s}]}", 0.03 * fall_time,
                1 / fall_time, floors[i % COUNT_OF(floors)], sample_json(sample, scale).text,
                pose_json(vec(0, 0, 1.2 * scale), dice_rotation(&dice)).text));
            trial_step(trial, 2000);
            const double speed =
                length(trial->bodies[1].velocity) + scale * length(trial->bodies[1].spin);
            assert_near(trial_reach(trial, 1, vec(0, 0, -1)) / scale, 0, 0.002);
            assert_below(speed * fall_time / scale, 0.002);
            trial_free(trial);
        }
    }
}

static void round_bodies_roll_down_a_slope_as_their_inertia_says(UNUSED void **state)
{
    /* The capsule's side is 3/4 of its mass, with 1/2 m r², and its caps have 2/5 m r². */
    static const struct {
        const char *members;
        double inertia;
    } cases[] = {
        {DRUM ", " ALONG_Y ", 'position': [0, 0, 0.5]", 0.5},
        {"'shape': {'cylinder': {'radius': 0.5, 'length': 0.2}}, " ALONG_Y
         ", 'position': [0, 0, 0.5]",
         0.5},
        {"'shape': {'capsule': {'radius': 0.5, 'length': 2}}, " ALONG_Y ", 'position': [0, 0, 0.5]",
         0.75 * 0.5 + 0.25 * 0.4},
    };
    for (size_t floor = 0; floor < COUNT_OF(floors); floor++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            Trial *trial = on_slope(floor, 15 * DEGREE, cases[i].members);
            const Solid *body = &trial->bodies[1];
            trial_step(trial, 20);
            const double height = body->position.z;
            double bump = 0;
            for (int step = 0; step < 28; step++) {
                trial_step(trial, 10);
                bump = fmax(bump, fabs(body->position.z - height));
            }
            assert_relative(body->velocity.x,
                            3 * GRAVITY * sin(15 * DEGREE) / (1 + cases[i].inertia), 1e-3);
            assert_relative(0.5 * body->spin.y, body->velocity.x, 1e-3);
            assert_near(height, 0.5, 2e-4);
            assert_below(bump, 1e-5);
            assert_near(body->position.y, 0, 1e-3);
            trial_free(trial);
        }
    }
}

/* A prism would tip sooner toward a side than toward a corner. */
static void standing_cylinder_tips_at_the_same_slope_in_any_direction(UNUSED void **state)
{
    for (int turn = 0; turn < 8; turn++) {
        for (int tips = 0; tips < 2; tips++) {
            char members[4096];
            snprintf(
                members, sizeof members, "%s, %s, 'friction': 4", DRUM,
                pose_json(vec(0, 0, 1), rotation(basis(2), turn * 0.8 + 0.03 * turn * turn)).text);
            Trial *trial =
                on_slope((size_t)turn % COUNT_OF(floors), atan(tips ? 0.52 : 0.48), members);
            trial_step(trial, 250);
            if (tips) {
                assert_above(fabs(trial->bodies[1].position.x), 0.5);
            } else {
                assert_below(solid_tilt(&trial->bodies[1]), 0.003);
                assert_below(trial_top_speed(trial), 1e-3);
            }
            trial_free(trial);
        }
    }
}

static void stacks_stand_still(UNUSED void **state)
{
    static const char *const layers[] = {
        "{'cylinder': {'radius': 0.5, 'length': 0.5}}",
        ("{'hull': [[0.5, 0, -0.25], [0.25, 0.433, -0.25], [-0.25, 0.433, -0.25], [-0.5, 0, "
         "-0.25], "
         "[-0.25, -0.433, -0.25], [0.25, -0.433, -0.25], [0.5, 0, 0.25], [0.25, 0.433, 0.25], "
         "[-0.25, 0.433, 0.25], [-0.5, 0, 0.25], [-0.25, -0.433, 0.25], [0.25, -0.433, 0.25]]}"),
        ("{'compound': [{'shape': {'box': [0.5, 1, 0.5]}, 'position': [-0.25, 0, 0]}, "
         "{'shape': {'box': [0.5, 1, 0.5]}, 'position': [0.25, 0, 0]}]}"),
        "{'box': [1, 1, 0.5]}",
    };
    Dice dice = {2};
    for (int stack = 0; stack < 8; stack++) {
        const double disorder = stack / 4 ? 1 : 0;
        Text json = {0};
        for (int i = 0; i < 10; i++) {
            const Vec place = vec(dice_between(&dice, -0.05, 0.05) * disorder, 0, 0.25 + 0.5 * i);
            text_printf(
                &json, "%s{'shape': %s, %s}", i ? ", " : "",
                layers[stack % 4 < 3 ? stack % 4 : i % 4],
                pose_json(place, rotation(basis(2), disorder * dice_between(&dice, 0, 6))).text);
        }
        Trial *trial = trial_of(scene_printf("{'ground': {}, 'bodies': [%s]}", json.data));
        const Vec top = trial->bodies[9].position;
        trial_step(trial, 1000);
        assert_below(distance(trial->bodies[9].position, top), 0.01);
        assert_below(trial_top_speed(trial), 1e-3);
        trial_free(trial);
        text_free(&json);
    }
}

static void log_rests_in_the_groove_between_two_others(UNUSED void **state)
{
    static const char *const kinds[] = {"cylinder", "capsule"};
    for (int i = 0; i < 4; i++) {
#define LOG "{'shape': {'%s': {'radius': 0.5, 'length': 3}}, " ALONG_Y ", "
        Trial *trial = trial_of(scene_printf(
            "{'bodies': [" LOG "'position': [-0.6, 0, 0], 'static': true}, " LOG
            "'position': [0.6, 0, 0], 'static': true}, " LOG "'position': [0.02, 0.7, 0.85]}]}",
            kinds[i / 2], kinds[i / 2], kinds[i % 2]));
        trial_step(trial, 300);
        assert_below(distance(trial->bodies[2].position, vec(0, 0.7, 0.8)), 1e-3);
        assert_below(trial_top_speed(trial), 1e-3);
        trial_free(trial);
    }
}

/* A 1 by 2 by 3 box whose corner is its origin, and the same box in two unequal pieces. */
static const char *const boxes_in_disguise[] = {
    "{'hull': [[0, 0, 0], [1, 0, 0], [0, 2, 0], [1, 2, 0], [0, 0, 3], [1, 0, 3], [0, 2, 3], [1, 2, "
    "3]]}",
    "{'compound': [{'shape': {'box': [1, 2, 1]}, 'position': [0.5, 1, 0.5]}, "
    "{'shape': {'box': [2, 1, 2]}, 'position': [0.5, 1, 2], 'orientation': [1, 0, 0, 1]}]}",
};

static void assert_moves_as_the_box(const char *settings, Vec centre, Quat turn, const char *motion,
                                    double tolerance)
{
    const Vec corner = vec(-0.5, -1, -1.5);
    Trial *box = trial_of(scene_printf("{%s, 'bodies': [{'shape': {'box': [1, 2, 3]}, %s, %s}]}",
                                       settings, pose_json(centre, turn).text, motion));
    trial_step(box, 150);
    const Solid *wanted = box->bodies;
    for (size_t i = 0; i < COUNT_OF(boxes_in_disguise); i++) {
        Trial *trial = trial_of(
            scene_printf("{%s, 'bodies': [{'shape': %s, %s, %s}]}", settings, boxes_in_disguise[i],
                         pose_json(plus(centre, rotate(turn, corner)), turn).text, motion));
        trial_step(trial, 150);
        const Solid *got = trial->bodies;
        assert_below(
            distance(got->position, plus(wanted->position, rotate(wanted->orientation, corner))),
            tolerance);
        assert_below(distance(solid_axis(got, 0), solid_axis(wanted, 0)), tolerance);
        assert_below(distance(got->velocity, wanted->velocity), tolerance);
        assert_below(distance(got->spin, wanted->spin), tolerance);
        trial_free(trial);
    }
    trial_free(box);
}

static void hull_or_compound_of_a_box_moves_as_the_box(UNUSED void **state)
{
    assert_moves_as_the_box("'gravity': [0, 0, -1]", vec(1, 2, 3), rotation(vec(1, 2, 3), 1),
                            "'velocity': [1, 0, 2], 'angular_velocity': [1, 3, -2]", 1e-4);
    assert_moves_as_the_box("'ground': {}", vec(0, 0, 0.5), rotation(basis(1), M_PI / 2),
                            "'velocity': [9, 0, 0]", 1e-3);
    assert_moves_as_the_box("'ground': {}", vec(0, 0, 1.6), rotation(basis(1), 0.4),
                            "'friction': 2", 0.02);
}

/* The same solid, given in axes that are not principal, so that the device's frame differs. */
static void turned_part_tumbles_as_the_turned_body(UNUSED void **state)
{
    const Quat turn = rotation(vec(3, -1, 2), 2);
    const char *motion = "'angular_velocity': [1, 3, -2]";
    Trial *trial = trial_of(scene_printf(
        "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': [1, 2, 3]}, %s, %s}, "
        "{'shape': {'compound': [{'shape': {'box': [1, 2, 3]}, %s}]}, %s}]}",
        pose_json(vec(0, 9, 0), turn).text, motion, pose_json(vec(4, 0, 0), turn).text, motion));
    trial_step(trial, 100);
    const Solid *box = &trial->bodies[0], *holder = &trial->bodies[1];
    assert_below(
        distance(plus(holder->position, rotate(holder->orientation, vec(4, 0, 0))), vec(4, 0, 0)),
        1e-5);
    for (int i = 0; i < 3; i++)
        assert_below(
            distance(rotate(holder->orientation, rotate(turn, basis(i))), solid_axis(box, i)),
            1e-3);
    trial_free(trial);
}

/* 4 m square inside. The damping stops balls from spinning on the spot for ever. */
#define BIN                                                                                        \
    "'ground': {}, 'angular_damping': 0.5, 'bodies': [{'static': true, 'shape': {'compound': ["    \
    "{'shape': {'box': [0.1, 4, 60]}, 'position': [-2.05, 0, 0]}, "                                \
    "{'shape': {'box': [0.1, 4, 60]}, 'position': [2.05, 0, 0]}, "                                 \
    "{'shape': {'box': [4, 0.1, 60]}, 'position': [0, -2.05, 0]}, "                                \
    "{'shape': {'box': [4, 0.1, 60]}, 'position': [0, 2.05, 0]}]}}]"

static int count_moving(const Trial *trial, double speed)
{
    int moving = 0;
    for (size_t k = 0; k < trial->scene->body_count; k++)
        moving += length(trial->bodies[k].velocity) > speed;
    return moving;
}

static Trial *settled_heap_of_every_kind(int seed)
{
    Text json = {0};
    for (SolidSample sample = 0; sample < SAMPLES; sample++)
        text_printf(&json,
                    "%s{'fill': {'count': 8, 'min': [-2, -2, 0], 'max': [2, 2, 24]}, "
                    "'seed': %d, 'random_orientation': true, 'body': {%s}}",
                    sample ? ", " : "", seed, sample_json(sample, 0.8).text);
    Trial *trial = trial_of(scene_printf("{" BIN ", 'generators': [%s]}", json.data));
    text_free(&json);
    trial_step(trial, 1500);
    return trial;
}

static double deepest_in_bin(Trial *trial)
{
    double deepest = 0;
    for (size_t i = 1; i < trial->scene->body_count; i++) {
        deepest = fmax(deepest, trial_reach(trial, i, vec(0, 0, -1)));
        for (int k = 0; k < 4; k++)
            deepest = fmax(deepest, trial_reach(trial, i, times(basis(k / 2), k % 2 ? 1 : -1)) - 2);
        for (size_t j = 1; j < i; j++)
            if (distance(trial->bodies[i].position, trial->bodies[j].position) < 1.6)
                deepest = fmax(deepest, trial_overlap(trial, i, j, NULL));
    }
    return deepest;
}

static void heaps_of_every_kind_settle_in_a_bin(UNUSED void **state)
{
    for (int seed = 1; seed <= seeds_or(5); seed++) {
        Trial *trial = settled_heap_of_every_kind(seed);
        assert_below(deepest_in_bin(trial), 0.002);
        assert_below(trial_top_speed(trial), 0.01);
        trial_free(trial);
    }
}

/* Flat bodies land on each other's faces and rims, where a choice of points or a normal that
 * changes from step to step keeps a whole heap trembling. */
static void heaps_of_flat_bodies_come_to_rest(UNUSED void **state)
{
    static const char *const shapes[] = {
        "{'cylinder': {'radius': 0.72, 'length': 0.32}}",
        "{'compound': [{'shape': {'box': [1.1, 1.1, 0.32]}}]}",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Trial *trial = trial_of(scene_printf(
            "{" BIN ", 'generators': [{'grid': {'count': [2, 2, 15]}, 'random_orientation': true, "
            "'body': {'shape': %s, 'position': [-0.8, -0.8, 1]}}]}",
            shapes[i]));
        trial_step(trial, 1500);
        assert_below(count_moving(trial, 2e-3), 3); /* One may still be rolling in a hollow. */
        trial_free(trial);
    }
}

static void hull_slides_over_the_seams_of_a_compound(UNUSED void **state)
{
    Trial *trial = trial_of(scene_printf(
        "{'bodies': [{'shape': %s, 'velocity': [2, 0, 0], 'friction': 0}, {'static': true, "
        "'position': [0, 0, -0.5], 'shape': {'compound': [{'shape': {'box': [4, 9, 1]}}, "
        "{'shape': {'box': [2, 9, 1]}, 'position': [3, 0, 0]}, "
        "{'shape': {'box': [4, 9, 1]}, 'position': [6, 0, 0]}]}}]}",
        boxes_in_disguise[0]));
    trial_step(trial, 300);
    assert_below(distance(trial->bodies[0].position, vec(6, 0, 0)), 2e-3);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_comes_to_rest_on_every_floor_at_every_scale),
        cmocka_unit_test(round_bodies_roll_down_a_slope_as_their_inertia_says),
        cmocka_unit_test(standing_cylinder_tips_at_the_same_slope_in_any_direction),
        cmocka_unit_test(stacks_stand_still),
        cmocka_unit_test(log_rests_in_the_groove_between_two_others),
        cmocka_unit_test(hull_or_compound_of_a_box_moves_as_the_box),
        cmocka_unit_test(turned_part_tumbles_as_the_turned_body),
        cmocka_unit_test(heaps_of_every_kind_settle_in_a_bin),
        cmocka_unit_test(heaps_of_flat_bodies_come_to_rest),
        cmocka_unit_test(hull_slides_over_the_seams_of_a_compound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
