/* Capsules, cylinders, hulls and compounds meeting every other kind, at scales from 1 mm to 10 m.
 */
#include "support/trial.h"

static const Quat unturned = {1, {0, 0, 0}};

static double dice_scale(Dice *dice)
{
    return pow(10, dice_between(dice, -3, 1));
}

static bool are_plain(SolidSample a, SolidSample b)
{
    return a <= SAMPLE_SPHERE && b <= SAMPLE_SPHERE;
}

/* Half of them square to the axes, or all but, since those are where ties arise. */
static Quat dice_pose(Dice *dice)
{
    if (dice_roll(dice, 2))
        return dice_rotation(dice);
    const Vec axis = basis(dice_roll(dice, 3));
    const double lean = dice_roll(dice, 2) * 0.01;
    return rotation(axis, dice_roll(dice, 4) * M_PI / 2 + lean);
}

/* Two bodies in space, with no friction, that overlap by about `depth` times the scale. */
static Trial *touching_pair(Dice *dice, SolidSample a, SolidSample b, double scale, double depth)
{
    const Vec place = times(dice_direction(dice), 2 * scale);
    const Json pose_a = pose_json(place, dice_pose(dice));
    const Json pose_b = pose_json(vec(0, 0, 0), dice_pose(dice));
    Trial *trial = trial_of(scene_printf(
        "{'gravity': [0, 0, 0], 'bodies': [{%s, %s, 'friction': 0}, {%s, %s}]}",
        sample_json(a, scale).text, pose_a.text, sample_json(b, scale).text, pose_b.text));
    Vec way;
    const double overlap = trial_overlap(trial, 0, 1, &way);
    trial_move(trial, 0, times(way, overlap - depth * scale));
    return trial;
}

static void overlap_and_normal_are_those_of_brute_force(UNUSED void **state)
{
    Dice dice = {1};
    double worst_depth = 0, worst_normal = 0;
    for (int round = 0; round < 5; round++) {
        for (SolidSample a = 0; a < SAMPLE_HAMMER; a++) {
            for (SolidSample b = a <= SAMPLE_SPHERE ? SAMPLE_CAPSULE : 0; b < SAMPLE_HAMMER; b++) {
                const double scale = dice_scale(&dice);
                Trial *trial = touching_pair(&dice, a, b, scale, 0.01);
                Vec way;
                const double overlap = trial_overlap(trial, 0, 1, &way);
                const Vec closing = times(way, -0.1 * scale);
                for (int i = 0; i < 3; i++)
                    trial->scene->bodies[0].state.velocity[i] = dot(closing, basis(i));
                const Trial before = *trial;
                trial_step(trial, 1);
                const double found = shoal_sim_info(trial->sim).max_penetration;
                const Vec n = unit(minus(trial->bodies[0].velocity, closing));
                const double along =
                    trial_reach(&before, 0, times(n, -1)) + trial_reach(&before, 1, n);
                worst_depth = fmax(worst_depth, fabs(found - overlap) / scale);
                worst_normal = fmax(worst_normal, (along - overlap) / scale);
                trial_free(trial);
            }
        }
    }
    assert_below(worst_depth, 0.003);
    assert_below(worst_normal, 0.003);
}

/* A block whose top is all but flat, as one of a mesh's is. */
static void add_faceted_block(Text *text, Dice *dice)
{
    const double roughness = pow(10, dice_between(dice, -2.5, -1.3));
    text_printf(text, "'shape': {'hull': [[-1, -1, -1], [1, -1, -1], [-1, 1, -1], [1, 1, -1]");
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            text_printf(text, ", [%d, %d, %g]", x, y,
                        roughness * (dice_between(dice, 0, 1) - 0.5 * (x * x + y * y)));
    text_printf(text, "]}");
}

static void facets_that_lie_almost_flush_have_a_contact(UNUSED void **state)
{
    Dice dice = {7};
    double worst = 0;
    for (int round = 0; round < 200; round++) {
        Text bodies = {0};
        const Vec place = vec(dice_between(&dice, -1, 1), dice_between(&dice, -1, 1), 0.1);
        const double twist = dice_between(&dice, 0, M_PI);
        const Vec axis = unit(vec(cos(twist), sin(twist), dice_between(&dice, -0.005, 0.005)));
        text_printf(&bodies, "{%s, ", pose_json(place, rotation(axis, M_PI)).text);
        add_faceted_block(&bodies, &dice);
        text_printf(&bodies, "}, {");
        add_faceted_block(&bodies, &dice);
        Trial *trial =
            trial_of(scene_printf("{'gravity': [0, 0, 0], 'bodies': [%s}]}", bodies.data));
        Vec way;
        const double depth = dice_between(&dice, 0.005, 0.02);
        const double apart = trial_overlap(trial, 0, 1, &way);
        trial_move(trial, 0, times(way, apart - depth));
        const double overlap = trial_overlap(trial, 0, 1, NULL);
        trial_step(trial, 1);
        worst = fmax(worst, overlap - shoal_sim_info(trial->sim).peak_penetration);
        trial_free(trial);
        text_free(&bodies);
    }
    assert_below(worst, 0.003);
}

static void deep_overlaps_open_without_exploding(UNUSED void **state)
{
    Dice dice = {2};
    for (SolidSample a = 0; a < SAMPLES; a++) {
        for (SolidSample b = 0; b < SAMPLES; b++) {
            if (are_plain(a, b))
                continue;
            const double scale = dice_scale(&dice);
            const Vec place = times(dice_direction(&dice), a == b ? 0 : 0.1 * scale);
            Trial *trial = trial_of(scene_printf(
                "{'gravity': [0, 0, 0], 'bodies': [{%s, %s}, {%s}]}", sample_json(a, scale).text,
                pose_json(place, a == b ? unturned : dice_pose(&dice)).text,
                sample_json(b, scale).text));
            trial_step(trial, 150);
            assert_below(trial_overlap(trial, 0, 1, NULL) / scale, 0.002);
            assert_below(0.01 * trial_top_speed(trial) / scale, 0.03); /* Of its size, in a step. */
            trial_free(trial);
        }
    }
}

static void collisions_keep_momentum_and_add_no_energy(UNUSED void **state)
{
    Dice dice = {3};
    for (SolidSample a = 0; a < SAMPLES; a++) {
        for (SolidSample b = 0; b < SAMPLES; b++) {
            if (are_plain(a, b))
                continue;
            const double scale = dice_scale(&dice), speed = 5 * scale;
            const Json pose_a = pose_json(vec(-2.1 * scale, 0.1 * scale, 0), dice_pose(&dice));
            const Json pose_b = pose_json(vec(0, 0, 0), dice_pose(&dice));
            Trial *trial = trial_of(scene_printf(
                "{'gravity': [0, 0, 0], 'bodies': [{%s, %s, 'mass': 1, 'velocity': [%.17g, 0, 0]}, "
                "{%s, %s, 'mass': 3}]}",
                sample_json(a, scale).text, pose_a.text, speed, sample_json(b, scale).text,
                pose_b.text));
            trial_step(trial, 60);
            const Vec first = times(trial->bodies[0].velocity, 1 / speed);
            const Vec second = times(trial->bodies[1].velocity, 1 / speed);
            assert_below(distance(plus(first, times(second, 3)), vec(1, 0, 0)), 1e-5);
            assert_between(dot(first, first) + 3 * dot(second, second), 0.2499, 0.95);
            assert_below(shoal_sim_info(trial->sim).peak_penetration / scale, 0.02);
            trial_free(trial);
        }
    }
}

static void nothing_passes_a_thin_wall_at_100_m_s(UNUSED void **state)
{
    static const char *const walls[] = {
        "{'box': [60, 60, 0.002]}",
        "{'cylinder': {'radius': 30, 'length': 0.002}}",
        "{'hull': [[-30, -30, 0], [30, -30, 0], [0, 30, 0], [0, 0, -0.004]]}",
        ("{'compound': [{'shape': {'box': [30, 60, 0.002]}, 'position': [-15, 0, 0]}, "
         "{'shape': {'box': [30, 60, 0.002]}, 'position': [15, 0, 0]}]}"),
    };
    Dice dice = {4};
    for (int shot = 0; shot < 16; shot++) {
        for (SolidSample sample = 0; sample < SAMPLES; sample++) {
            const double scale = pow(10, dice_between(&dice, -3, 0));
            const double lean = dice_roll(&dice, 2) * dice_between(&dice, 0, 1);
            const Vec place = vec(0, 0, scale + dice_between(&dice, 0.01, 2));
            Trial *trial = trial_of(scene_printf(
                "{'gravity': [0, 0, 0], 'bodies': [{%s, %s, 'velocity': [%g, 0, %g], "
                "'restitution': %g}, "
                "{'shape': %s, 'static': true}]}",
                sample_json(sample, scale).text, pose_json(place, dice_pose(&dice)).text,
                100 * sin(lean), -100 * cos(lean), shot < 12 ? 0 : 0.5, walls[shot % 4]));
            trial_step(trial, 12);
            assert_above(trial->bodies[0].position.z / scale, 0);
            trial_free(trial);
        }
    }
}

static void fast_body_is_not_stopped_by_what_it_only_passes(UNUSED void **state)
{
    Dice dice = {5};
    for (SolidSample a = 0; a < SAMPLES; a++) {
        for (SolidSample b = 0; b < SAMPLES; b++) {
            const Json pose_a = pose_json(vec(dice_between(&dice, -2, -1), 0, 0), dice_pose(&dice));
            const Json pose_b = pose_json(vec(0, 0, 0), dice_pose(&dice));
            Trial *trial = trial_of(scene_printf(
                "{'gravity': [0, 0, 0], 'bodies': [{%s, %s, 'velocity': [100, 0, 0]}, {%s, %s, "
                "'static': true}]}",
                sample_json(a, 0.1).text, pose_a.text, sample_json(b, 0.1).text, pose_b.text));
            const double clear =
                trial_reach(trial, 0, vec(0, 0, -1)) + trial_reach(trial, 1, basis(2));
            trial_move(trial, 0, vec(0, 0, clear + 0.002));
            trial_step(trial, 4);
            assert_below(distance(trial->bodies[0].velocity, vec(100, 0, 0)), 1e-3);
            trial_free(trial);
        }
    }
}

static void body_buried_in_a_huge_box_leaves_by_the_nearest_face(UNUSED void **state)
{
    Dice dice = {6};
    for (SolidSample sample = 0; sample < SAMPLES; sample++) {
        Trial *trial = trial_of(scene_printf(
            "{'gravity': [0, 0, 0], 'bodies': [{%s, %s}, {'shape': {'compound': [{'shape': {'box': "
            "[2000, 2000, 2]}}]}, "
            "'position': [0, 0, -1], 'static': true}]}",
            sample_json(sample, 0.01).text, pose_json(vec(0, 0, -0.04), dice_pose(&dice)).text));
        trial_step(trial, 400);
        assert_below(trial_reach(trial, 0, vec(0, 0, -1)), 2e-5);
        assert_below(0.01 * trial_top_speed(trial) / 0.01, 0.03);
        assert_below(hypot(trial->bodies[0].position.x, trial->bodies[0].position.y), 0.01);
        trial_free(trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlap_and_normal_are_those_of_brute_force),
        cmocka_unit_test(facets_that_lie_almost_flush_have_a_contact),
        cmocka_unit_test(deep_overlaps_open_without_exploding),
        cmocka_unit_test(collisions_keep_momentum_and_add_no_energy),
        cmocka_unit_test(nothing_passes_a_thin_wall_at_100_m_s),
        cmocka_unit_test(fast_body_is_not_stopped_by_what_it_only_passes),
        cmocka_unit_test(body_buried_in_a_huge_box_leaves_by_the_nearest_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
