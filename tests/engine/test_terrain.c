/* Bodies on heightfields and meshes, against the plane, closed forms and brute force. */
#include <stdio.h>

#include "base/text.h"
#include "support/crowd.h"
#include "support/ground.h"

static const Quat unturned = {1, {0, 0, 0}};

static double flat(UNUSED double x, UNUSED double y)
{
    return 0;
}

static double valley(double x, UNUSED double y)
{
    return fabs(x) * tan(30 * DEGREE);
}

static double roof(double x, double y)
{
    return -valley(x, y);
}

static double low_roof(double x, UNUSED double y)
{
    return -0.05 * fabs(x);
}

static double spike(double x, double y)
{
    return x == 0 && y == 0 ? 0 : -0.1;
}

static double dimpled_bowl(double x, double y)
{
    return 0.15 * (x * x + y * y) + 0.02 * sin(7 * x) * cos(6 * y);
}

/* Body 1 on the ground, which is body 0, or on the plane if there is no relief. */
static Trial *body_on(ColliderKind kind, Relief *relief, int cells, const char *body)
{
    return trial_of(scene_printf("{%s 'bodies': [{%s, 'static': true}, {%s}]}",
                                 relief ? "" : "'ground': {},",
                                 relief ? ground_json(kind, relief, 4, cells)
                                        : "'shape': {'sphere': 1}, 'position': [0, 0, -9]",
                                 body));
}

static void set_down(Trial *trial)
{
    trial_move(trial, 1, vec(0, 0, trial_reach(trial, 1, vec(0, 0, -1))));
}

static void sliding_and_rolling_are_as_on_the_plane(UNUSED void **state)
{
    static const char *const motions[] = {
        "'friction': 0.02, 'velocity': [2, 0.7, 0], 'angular_velocity': [0, 0, 1]",
        "'friction': 0.02, 'velocity': [2, 0, 0]", /* Right along inner edges. */
        "'orientation': [1, 1, 0, 0], 'velocity': [2, 0, 0], 'friction': 0.1"};
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++)
        for (SolidSample sample = 0; sample < SAMPLE_TETRAHEDRON; sample++)
            for (int motion = 2 * (sample == SAMPLE_CAPSULE); motion < 3; motion++) {
                char body[3 * sizeof(Json)];
                snprintf(body, sizeof body, "%s, 'position': [-1.5, 0, 0], %s",
                         sample_json(sample, 0.25).text, motions[motion]);
                Trial *trial = body_on(kind, flat, 40, body), *plane = body_on(kind, NULL, 0, body);
                set_down(trial);
                set_down(plane);
                for (int step = 0; step < 100; step += 2) {
                    trial_step(trial, 2);
                    trial_step(plane, 2);
                    assert_near(trial->bodies[1].position.z, plane->bodies[1].position.z, 5e-5);
                    assert_below(distance(trial->bodies[1].velocity, plane->bodies[1].velocity),
                                 5e-3);
                    assert_in_range(shoal_sim_usage(trial->sim).contacts, 0, 2);
                }
                assert_below(distance(trial->bodies[1].position, plane->bodies[1].position), 2e-3);
                trial_free(trial);
                trial_free(plane);
            }
}

static void turned_ground_is_a_slope(UNUSED void **state)
{
    const double angle = 25 * DEGREE, sine = sin(angle);
    const Quat turn = rotation(vec(1, 2, 0), angle);
    const Vec place = vec(3, -2, 5), up = rotate(turn, basis(2));
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++)
        for (int is_ball = 0; is_ball < 2; is_ball++) {
            Trial *trial = trial_of(scene_printf(
                "{'bodies': [{%s, %s, 'friction': 0.2}, {'shape': %s, %s, 'friction': 0.2}]}",
                ground_json(kind, flat, 4, 30), pose_json(place, turn).text,
                is_ball ? "{'sphere': 0.1}" : "{'box': [0.3, 0.3, 0.2]}",
                pose_json(plus(place, times(up, 0.1)), turn).text));
            trial_step(trial, 80);
            const double rate = is_ball ? 5.0 / 7 * sine : sine - 0.2 * cos(angle);
            assert_relative(length(trial->bodies[1].velocity), 0.8 * GRAVITY * rate, 0.005);
            assert_near(dot(minus(trial->bodies[1].position, place), up), 0.1, 1e-4);
            trial_free(trial);
        }
}

static void valley_holds_a_ball_on_both_sides(UNUSED void **state)
{
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++) {
        Trial *trial =
            body_on(kind, valley, 20,
                    "'shape': {'sphere': 0.3}, 'friction': 0, 'position': [0.05, -1, 0.4], "
                    "'velocity': [0, 1, 0]");
        trial_step(trial, 200);
        assert_below(distance(trial->bodies[1].position, vec(0, 1, 0.3 / cos(30 * DEGREE))), 3e-4);
        assert_below(distance(trial->bodies[1].velocity, vec(0, 1, 0)), 1e-3);
        trial_free(trial);
    }
}

static void ridges_and_peaks_bear_a_flat_face(UNUSED void **state)
{
    Relief *const reliefs[] = {roof, low_roof, spike};
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++)
        for (int i = 0; i < 3; i++)
            for (SolidSample sample = SAMPLE_BOX; sample <= SAMPLE_COIN; sample += SAMPLE_COIN) {
                const double speed = reliefs[i] == spike ? 0 : 2;
                char body[3 * sizeof(Json)];
                snprintf(body, sizeof body, "%s, 'friction': 0, 'velocity': [0, %g, 0]",
                         sample_json(sample, 0.4).text, speed);
                Trial *trial = body_on(kind, reliefs[i], 20, body);
                set_down(trial);
                const Vec start = trial->bodies[1].position;
                trial_step(trial, 30);
                const Vec off =
                    minus(trial->bodies[1].position, plus(start, vec(0, 0.3 * speed, 0)));
                assert_below(hypot(off.y, off.z), 1e-4);
                assert_near(off.x, 0, 2e-3); /* Its balance is unstable. */
                trial_free(trial);
            }
}

/* With no friction, it leaves a sharp edge where the cosine from upright is 2/3 + v²/3gr. */
static void ball_swings_over_an_edge_and_leaves_it(UNUSED void **state)
{
    Trial *trial = trial_of(scene_printf(
        "{'timestep': 0.001, 'bodies': [{%s}, {'shape': {'sphere': 0.5}, 'friction': 0, "
        "'position': [1.9, 0.03, 0.5], 'velocity': [1, 0, 0]}]}",
        ground_json(COLLIDER_MESH, flat, 4, 20)));
    trial_step(trial, 800);
    const double cosine = 2.0 / 3 + 1 / (3 * GRAVITY * 0.5);
    assert_relative(trial->bodies[1].velocity.x, cosine * sqrt(GRAVITY * 0.5 * cosine), 0.01);
    assert_near(trial->bodies[1].velocity.y, 0, 1e-3);
    trial_free(trial);
}

/* An open surface: a tread at z = 0 up to x = 0, a riser, and a floor 0.3 below. */
static const char step[] = "'shape': {'mesh': {'vertices': [[-3,-1,0], [-3,1,0], [0,-1,0], "
                           "[0,1,0], [0,-1,-0.3], [0,1,-0.3], "
                           "[3,-1,-0.3], [3,1,-0.3]], 'triangles': [[0,2,1], [1,2,3], [2,4,3], "
                           "[3,4,5], [4,6,5], [5,6,7]]}}";

static void step_lets_a_body_off_and_stops_one_from_below(UNUSED void **state)
{
    for (SolidSample sample = 0; sample < SAMPLE_TETRAHEDRON; sample++)
        for (int way = -1; way <= 1; way += 2) {
            Trial *trial = trial_of(scene_printf("{'bodies': [{%s}, {%s, 'friction': 0, "
                                                 "'position': [%g, 0, 0], 'velocity': [%d, 0, 0], "
                                                 "'orientation': [1, %d, 0, 0]}]}",
                                                 step, sample_json(sample, 0.2).text, -0.5 * way,
                                                 way, sample == SAMPLE_CAPSULE));
            set_down(trial);
            trial_move(trial, 1, vec(0, 0, way < 0 ? -0.3 : 0));
            double furthest = -INFINITY;
            for (int i = 0; i < 80; i++) {
                trial_step(trial, 1);
                furthest = fmax(furthest, trial_reach(trial, 1, vec(-1, 0, 0)));
                assert_above(way > 0 ? trial->bodies[1].velocity.x : 1, 0.998);
            }
            if (way < 0)
                assert_near(furthest, 0, 5e-4);
            else
                assert_below(trial->bodies[1].position.z, -0.05);
            trial_free(trial);
        }
}

static Trial *samples_over_bowl(ColliderKind kind, int count)
{
    Dice dice = {1};
    Text bodies = {0};
    for (int i = 0; i < count; i++) {
        const int row = i / 4;
        text_printf(
            &bodies, ", {%s, %s}", sample_json((SolidSample)(i % SAMPLES), 0.15).text,
            pose_json(vec(0.4 * (i % 4) - 0.6, 0.4 * row - 0.6, 0.35), dice_rotation(&dice)).text);
    }
    Trial *trial =
        trial_of(scene_printf("{'angular_damping': 3, 'linear_damping': 1, 'bodies': [{%s}%s]}",
                              ground_json(kind, dimpled_bowl, 3, 24), bodies.data));
    text_free(&bodies);
    return trial;
}

static void every_kind_comes_to_rest_on_rough_ground(UNUSED void **state)
{
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++) {
        Trial *trial = samples_over_bowl(kind, 16);
        trial_step(trial, 1200);
        assert_below(trial_top_speed(trial), 2e-3);
        for (size_t i = 1; i <= 16; i++)
            assert_between(ground_depth(trial, i), -5e-3, 3e-4);
        trial_free(trial);
    }
}

static void both_schedules_give_the_same_bits(UNUSED void **state)
{
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++) {
        uint64_t hashes[2];
        for (int i = 0; i < 2; i++) {
            force_schedule(i ? "grid" : "resident");
            Trial *trial = samples_over_bowl(kind, 16);
            trial_step(trial, 120);
            assert_true(shoal_sim_state_hash(trial->sim, &hashes[i], NULL));
            trial_free(trial);
        }
        force_schedule(NULL);
        assert_int_equal(hashes[0], hashes[1]);
    }
}

static void nothing_passes_through_at_100_m_s(UNUSED void **state)
{
    Relief *const reliefs[] = {flat, valley, roof, dimpled_bowl};
    Dice dice = {2};
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++)
        for (int shot = 0; shot < 8; shot++)
            for (SolidSample sample = 0; sample < SAMPLES; sample++) {
                const Vec place =
                    vec(dice_between(&dice, -0.3, 0.3), dice_between(&dice, -0.3, 0.3),
                        dice_between(&dice, 0.5, 1.5));
                char body[3 * sizeof(Json)];
                snprintf(body, sizeof body, "%s, %s, 'velocity': [%g, 0, -100], 'friction': %g",
                         sample_json(sample, 0.1).text, pose_json(place, dice_rotation(&dice)).text,
                         dice_between(&dice, -20, 20), shot < 4 ? 0.5 : 0.01);
                Trial *trial = body_on(kind, reliefs[shot % 4], 16, body);
                for (int i = 0; i < 5; i++) {
                    trial_step(trial, 1);
                    const Vec at = trial->bodies[1].position;
                    if (fmax(fabs(at.x), fabs(at.y)) > 1.9)
                        break;
                    assert_below(ground_ray(trial, 0, at, vec(0, 0, -1)), 10);
                }
                trial_free(trial);
            }
}

static void fast_body_is_not_stopped_by_a_hill_that_it_only_passes(UNUSED void **state)
{
    Dice dice = {3};
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++)
        for (SolidSample sample = 0; sample < SAMPLES; sample++) {
            char body[3 * sizeof(Json)];
            snprintf(
                body, sizeof body, "%s, %s, 'velocity': [100, 0, 0]", sample_json(sample, 0.1).text,
                pose_json(vec(dice_between(&dice, -1.9, -1), 0, 0), dice_rotation(&dice)).text);
            Trial *trial = body_on(kind, roof, 16, body);
            set_down(trial);
            trial_move(trial, 1, vec(0, 0, 0.005));
            trial_step(trial, 4);
            assert_below(distance(trial->bodies[1].velocity, vec(100, 0, -0.04 * GRAVITY)), 1e-3);
            trial_free(trial);
        }
}

static void body_under_a_heightfield_is_pushed_up(UNUSED void **state)
{
    for (SolidSample sample = 0; sample < SAMPLES; sample++) {
        char body[3 * sizeof(Json)];
        snprintf(body, sizeof body, "%s, %s", sample_json(sample, 0.1).text,
                 pose_json(vec(0.03, 0.02, -0.2), unturned).text);
        Trial *trial = body_on(COLLIDER_HEIGHTFIELD, dimpled_bowl, 24, body);
        trial_step(trial, 150);
        assert_between(ground_depth(trial, 1), -5e-3, 1e-3);
        trial_free(trial);
    }
}

static void rod_that_tips_over_the_rim_of_a_heightfield_falls(UNUSED void **state)
{
    Trial *trial =
        body_on(COLLIDER_HEIGHTFIELD, flat, 20,
                "'shape': {'capsule': {'radius': 0.03, 'length': 1}}, 'position': [2.15, 0, -0.2], "
                "'angular_velocity': [0, 3, 0]");
    trial_step(trial, 100);
    assert_below(shoal_sim_info(trial->sim).peak_penetration, 2e-3);
    assert_below(trial->bodies[1].position.z, -2);
    trial_free(trial);
}

static void sliver_in_a_mesh_holds_nothing(UNUSED void **state)
{
    Trial *trial = trial_of(
        scene_printf("{'bodies': [{'shape': {'mesh': {'vertices': [[-3, -3, 0], [3, -3, 0], [0, 3, "
                     "0], [0.3, 0, 1.2], "
                     "[0.6, 0, 0.96], [0.9, 0, 0.72]], 'triangles': [[0, 1, 2], [3, 4, 5]]}}}, "
                     "{'shape': {'sphere': 0.2}, 'position': [0.3, 0.1, 0.9]}]}"));
    trial_step(trial, 100);
    assert_below(distance(trial->bodies[1].position, vec(0.3, 0.1, 0.2)), 1e-4);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sliding_and_rolling_are_as_on_the_plane),
        cmocka_unit_test(turned_ground_is_a_slope),
        cmocka_unit_test(valley_holds_a_ball_on_both_sides),
        cmocka_unit_test(ridges_and_peaks_bear_a_flat_face),
        cmocka_unit_test(ball_swings_over_an_edge_and_leaves_it),
        cmocka_unit_test(step_lets_a_body_off_and_stops_one_from_below),
        cmocka_unit_test(every_kind_comes_to_rest_on_rough_ground),
        cmocka_unit_test(nothing_passes_through_at_100_m_s),
        cmocka_unit_test(fast_body_is_not_stopped_by_a_hill_that_it_only_passes),
        cmocka_unit_test(body_under_a_heightfield_is_pushed_up),
        cmocka_unit_test(rod_that_tips_over_the_rim_of_a_heightfield_falls),
        cmocka_unit_test(sliver_in_a_mesh_holds_nothing),
        cmocka_unit_test(both_schedules_give_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
