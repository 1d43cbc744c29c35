/* The mass of a compound whose parts overlap. */
#include "geometry/inertia.h"
#include "support/check.h"
#include "support/trial.h"

static Moments moments_of(ShoalScene *scene)
{
    const Moments moments = collider_moments(&scene->bodies->collider);
    assert_near(scene->bodies->mass, 1000 * moments.volume, 1e-9 * scene->bodies->mass);
    shoal_scene_free(scene);
    return moments;
}

static Moments of_pair(const char *first, const char *second, const char *pose)
{
    return moments_of(scene_printf("{'bodies': [{'shape': {'compound': [{%s}, {%s, %s}]}}]}", first,
                                   second, pose));
}

static void two_boxes_that_overlap_weigh_as_the_one_that_they_fill(UNUSED void **state)
{
    const Moments both = of_pair("'shape': {'box': [2, 1, 3]}", "'shape': {'box': [1, 2, 3]}",
                                 "'position': [0.5, 0, 0], 'orientation': [1, 0, 0, 1]");
    const double size[3] = {2.5, 1, 3};
    assert_near(both.volume, 7.5, 1e-6);
    for (int i = 0; i < 3; i++) {
        assert_near(both.centre.at[i], i == 0 ? 0.25 : 0, 1e-4);
        assert_near(both.spread[i][i], size[i] * size[i] / 12, 1e-3);
    }
}

static void two_balls_lose_their_lens(UNUSED void **state)
{
    Dice dice = {1};
    for (int i = 0; i < 40; i++) {
        const double apart = dice_between(&dice, 0.05, 1.95);
        const Json pose = pose_json(times(dice_direction(&dice), apart), dice_rotation(&dice));
        const double lens = M_PI / 12 * (4 + apart) * (2 - apart) * (2 - apart);
        assert_near(of_pair("'shape': {'sphere': 1}", "'shape': {'sphere': 1}", pose.text).volume,
                    8 * M_PI / 3 - lens, 0.01 * lens);
    }
}

static void crossed_cylinders_lose_steinmetz_solid(UNUSED void **state)
{
    const char *rod = "'shape': {'cylinder': {'radius': 1, 'length': 4}}";
    assert_near(of_pair(rod, rod, "'orientation': [1, 1, 0, 0]").volume, 8 * M_PI - 16.0 / 3, 0.02);
}

static void part_that_is_hidden_adds_nothing_in_either_order(UNUSED void **state)
{
    Dice dice = {2};
    for (SolidSample sample = 0; sample < SAMPLE_HAMMER; sample++) {
        const Json hidden = sample_json(sample, 1),
                   pose = pose_json(times(dice_direction(&dice), 0.05), dice_rotation(&dice));
        const char *cover = "'shape': {'box': [2.2, 2.2, 2.2]}";
        assert_near(of_pair(cover, hidden.text, pose.text).volume, pow(2.2, 3), 0.02);
        assert_near(of_pair(hidden.text, cover, pose.text).volume, pow(2.2, 3), 0.02);
    }
}

static void parts_that_only_touch_add_up_exactly(UNUSED void **state)
{
    const char *cube = "'shape': {'box': [1, 1, 1]}";
    assert_near(of_pair(cube, cube, "'position': [1, 0, 0], 'orientation': [9, 1, 0, 0]").volume, 2,
                1e-14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_boxes_that_overlap_weigh_as_the_one_that_they_fill),
        cmocka_unit_test(two_balls_lose_their_lens),
        cmocka_unit_test(crossed_cylinders_lose_steinmetz_solid),
        cmocka_unit_test(part_that_is_hidden_adds_nothing_in_either_order),
        cmocka_unit_test(parts_that_only_touch_add_up_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
