/* Grids, fills and emitters, as the scene holds them before anything runs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/text.h"
#include "model/scene.h"
#include "shoal/sim.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/solid.h"

#define FIXTURE SOURCE_DIR "/tests/fixtures/scene-v1-generators.json"
#define BALLS(rule, members)                                                                       \
    "{'generators': [{" rule ", 'body': {'shape': {'sphere': 1}" members "}}]}"

static Solid solid_of(const SceneBody *body)
{
    const double *size = body->collider.size;
    Solid solid = body->collider.kind == COLLIDER_SPHERE
                      ? solid_ball(body->collider.radius, vec(0, 0, 0))
                      : solid_box(vec(size[0], size[1], size[2]), vec(0, 0, 0));
    solid_take_state(&solid, &body->state);
    return solid;
}

/* Between each body from `first` on and all before it. */
static double deepest_overlap(const ShoalScene *scene, size_t first)
{
    double deepest = -INFINITY;
    for (size_t i = first; i < scene->body_count; i++) {
        const Solid a = solid_of(&scene->bodies[i]);
        for (size_t j = 0; j < i; j++) {
            const Solid b = solid_of(&scene->bodies[j]);
            deepest = fmax(deepest, solid_overlap(&a, &b));
        }
    }
    return deepest;
}

static double number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

static void file_with_generators_gives_every_value(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(FIXTURE, NULL);
    assert_true(scene->sleep);
    assert_int_equal(scene->body_count, 1 + 12 + 20 + 10);
    for (int i = 0; i < 12; i++) {
        const SceneBody *brick = &scene->bodies[1 + i];
        const int cell[3] = {i % 3, i / 3 % 2, i / 6};
        for (int k = 0; k < 3; k++)
            assert_near(brick->state.position[k], 10 * (k + 1) + (k + 2) * cell[k], 0.25);
        assert_true(brick->mass == 3 && brick->birth == 0);
    }
    for (int i = 13; i < 33; i++) {
        const SceneBody *ball = &scene->bodies[i];
        assert_relative(ball->collider.radius, 0.25, 0.1);
        assert_relative(ball->mass, 4000 * M_PI / 3 * pow(ball->collider.radius, 3), 1e-12);
    }
    assert_near(scene->bodies[42].birth, 2 + 9 / 4.0, 0);
    assert_string_equal(shoal_scene_body_name(scene, 1), "brick1");
    assert_string_equal(shoal_scene_body_name(scene, 13), "m8_13");
    assert_string_equal(shoal_scene_body_name(scene, 42), "body42");
    shoal_scene_free(scene);
}

/* The first output of Philox4x32-10 for a zero key and counter, as Random123 publishes it. */
static void random_numbers_are_those_of_philox(UNUSED void **state)
{
    static const double published[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c};
    ShoalScene *scene =
        scene_printf(BALLS("'grid': {'count': [1, 1, 1], 'jitter': 1}, 'seed': 0", ""));
    for (int k = 0; k < 3; k++)
        assert_near(scene->bodies[0].state.position[k], published[k] / 0x1p31 - 1, 1e-9);
    shoal_scene_free(scene);
}

static void grid_bodies_just_touch_by_default(UNUSED void **state)
{
    ShoalScene *scene =
        scene_printf("{'generators': [{'grid': {'count': [3, 3, 3]}, 'body': "
                     "{'shape': {'box': [1, 2, 3]}, 'orientation': [1, 1, 0, 0]}}]}");
    assert_near(distance(solid_of(&scene->bodies[26]).position, vec(2, 6, 4)), 0, 1e-12);
    assert_near(deepest_overlap(scene, 0), 0, 1e-12);
    shoal_scene_free(scene);
}

static void spreads_and_orientations_are_uniform(UNUSED void **state)
{
    ShoalScene *scene = scene_printf(BALLS("'grid': {'count': [30, 30, 30]}, 'velocity_spread': 3, "
                                           "'spin_spread': 6, 'random_orientation': true",
                                           ", 'velocity': [10, 0, 0]"));
    const double share = 1.0 / (double)scene->body_count;
    double speed = 0, speed2 = 0, spin2 = 0, up = 0, up4 = 0;
    for (size_t i = 0; i < scene->body_count; i++) {
        const Solid ball = solid_of(&scene->bodies[i]);
        speed += share * ball.velocity.x;
        speed2 += share * pow(ball.velocity.y, 2);
        spin2 += share * pow(ball.spin.z, 2);
        up += share * solid_axis(&ball, 0).z;
        up4 += share * pow(solid_axis(&ball, 0).z, 4);
    }
    assert_near(speed, 10, 0.04);
    assert_relative(speed2, 9 / 3.0, 0.02);
    assert_relative(spin2, 36 / 3.0, 0.02);
    assert_near(up, 0, 0.015);
    assert_near(up4, 1 / 5.0, 0.006);
    shoal_scene_free(scene);
}

static void fill_stays_in_its_box_and_clear_of_everything(UNUSED void **state)
{
    for (int seed = 0; seed < 4; seed++) {
        ShoalScene *scene = scene_printf(
            "{'bodies': [{'shape': {'box': [40, 40, 0.5]}, 'orientation': [4, 1, 1, 0]}, "
            "{'shape': {'sphere': 3}, 'position': [4, 4, 4]}], 'generators': ["
            "{'fill': {'count': 150, 'min': [-6, -6, -6], 'max': [6, 6, 6]}, 'seed': %d, "
            "'random_orientation': %s, 'body': {'shape': {'box': [1, 0.5, 1.2]}}}, "
            "{'fill': {'count': 200, 'min': [-6, -6, -6], 'max': [6, 6, 6]}, 'seed': %d, "
            "'size_spread': 0.3, 'body': {'shape': {'sphere': 0.4}}}]}",
            seed, seed % 2 ? "true" : "false", seed);
        assert_below(deepest_overlap(scene, 2), 0);
        for (size_t i = 2; i < scene->body_count; i++) {
            const Solid body = solid_of(&scene->bodies[i]);
            for (int k = 0; k < 3; k++)
                assert_below(fabs(dot(body.position, basis(k))) + solid_reach(&body, basis(k)), 6);
        }
        shoal_scene_free(scene);
    }
}

static void fill_keeps_neighbours_together(UNUSED void **state)
{
    ShoalScene *scene = scene_printf(
        BALLS("'fill': {'count': 27000, 'min': [0, 0, 0], 'max': [300, 300, 300]}", ""));
    double path = 0;
    for (size_t i = 1; i < scene->body_count; i++)
        path += distance(solid_of(&scene->bodies[i]).position,
                         solid_of(&scene->bodies[i - 1]).position);
    assert_below(path / 27000, 25); /* In a random order it is 198. */
    shoal_scene_free(scene);
}

static void overfull_fill_says_how_many_fit(UNUSED void **state)
{
#define CROWD(count)                                                                               \
    BALLS("'fill': {'count': " count ", 'min': [0, 0, 0], 'max': [20, 20, 20]}", "")
    ShoalError error;
    assert_null(scene_try(CROWD("16000000"), &error));
    const double fit = number_after(error.message, "generators[0]: fill.count: only ");
    assert_between(fit * 4 * M_PI / 3 / 8000, 0.25, 0.385); /* Random addition jams at 0.384. */
    shoal_scene_free(scene_printf(CROWD("%g"), fit));
}

/* Each body is born at the first step after its time, and then flies on a parabola. */
static double least_gap_at_births(const ShoalScene *scene)
{
    double least = INFINITY;
    for (size_t i = 0; i < scene->body_count; i++) {
        const Solid newborn = solid_of(&scene->bodies[i]);
        for (size_t j = 0; j < i; j++) {
            Solid older = solid_of(&scene->bodies[j]);
            const double age =
                0.01 * (ceil(scene->bodies[i].birth / 0.01) - ceil(scene->bodies[j].birth / 0.01));
            older.position = plus(older.position, times(older.velocity, age));
            older.position.z -= 0.5 * 9.81 * age * age;
            if (age < 1) /* A fountain falls back in the end. */
                least = fmin(least, -solid_overlap(&newborn, &older));
        }
    }
    return least;
}

static void emitter_keeps_bodies_apart_at_the_rate_it_offers(UNUSED void **state)
{
#define JET(rate, velocity)                                                                        \
    BALLS("'emitter': {'count': 300, 'rate': " rate ", 'radius': 7}, 'velocity_spread': 0.2",      \
          ", 'velocity': " velocity)
    static const char *const velocities[] = {"[0, 0, -9]", "[0, 0, 12]", "[9, 0, 0]", "[6, 6, 6]"};
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        char json[256];
        snprintf(json, sizeof json, JET("1e6", "%s"), velocities[i]);
        ShoalError error;
        assert_null(scene_try(json, &error));
        ShoalScene *scene =
            scene_printf(JET("%g", "%s"), number_after(error.message, "at most "), velocities[i]);
        assert_between(least_gap_at_births(scene), 0, 0.6);
        for (size_t k = 0; k < scene->body_count; k++)
            assert_below(length(solid_of(&scene->bodies[k]).position), 7);
        shoal_scene_free(scene);
    }
}

static void emitted_bodies_wait_and_then_fly_from_their_birth(UNUSED void **state)
{
    ShoalScene *scene = scene_printf(
        BALLS("'emitter': {'count': 5, 'rate': 4, 'start': 0.1}", ", 'velocity': [20, 0, 0]"));
    ShoalSim *sim = shoal_sim_create(scene, NULL, NULL);
    ShoalBodyState states[5] = {0};
    assert_true(sim && shoal_sim_step(sim, 70, NULL) && shoal_sim_read(sim, states, NULL));
    for (int i = 0; i < 5; i++) {
        const double age = fmax(0.7 - (0.1 + i / 4.0), 0);
        assert_near(states[i].position[0], 20 * age, 1e-4);
        assert_near(states[i].position[2], -0.5 * 9.81 * age * age, 1e-4);
    }
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void bad_generators_give_their_path(UNUSED void **state)
{
#define ONE "'grid': {'count': [1, 1, 1]}"
#define BOX "'min': [0, 0, 0], 'max': [9, 9, 9]"
#define STREAM "'emitter': {'count': 5, 'rate': 0.1}"
    static const char *const cases[][2] = {
        {"{'generators': {}}", "generators: expected a list"},
        {"{'generators': [{" ONE "}]}", "generators[0].body: missing"},
        {BALLS("'seed': 1", ""), "generators[0]: expected exactly one of"},
        {BALLS(ONE ", 'fill': {}", ""), "generators[0]: expected exactly one of"},
        {BALLS(ONE ", 'seed': 0.5", ""), "generators[0].seed: must be a whole number"},
        {BALLS(ONE, ", 'mass': -1"), "generators[0].body.mass: must be positive"},
        {BALLS(ONE ", 'spin_spread': 1", ", 'static': true"), "a static body cannot"},
        {BALLS("'grid': {}", ""), "generators[0].grid: needs \"count\""},
        {BALLS("'grid': {'count': [1, 0, 1]}", ""), "grid.count[1]: must be positive"},
        {BALLS("'grid': {'count': [1, 1.5, 1]}", ""), "grid.count[1]: must be a whole number"},
        {BALLS("'grid': {'count': [1e7, 1e7, 1e7]}", ""), "the limit is 16777216"},
        {BALLS("'grid': {'count': [97, 257, 673]}", ""), "16777217 bodies; the limit"},
        {BALLS("'grid': {'count': [1, 1, 1e6]}", ""), "grid: reaches z = 2e+06 m"},
        {BALLS("'fill': {'count': 1, 'min': [0, 0, 0]}", ""), "fill: needs \"max\""},
        {BALLS("'fill': {'count': 1, 'min': [0, 0, 0], 'max': [9, 1, 9]}", ""),
         "fill.max[1]: must be at least 2 m above min"},
        {BALLS("'fill': {'count': 1, " BOX "}", ", 'position': [1, 1, 1]"), "a fill chooses"},
        {BALLS(STREAM, ""), "body.velocity: an emitter needs one"},
        {BALLS(STREAM, ", 'velocity': [0, 0, 6]"), "needs more than 6.26 m/s"},
        {"{'bodies': [{'name': 'body1', 'shape': {'sphere': 1}}], "
         "'generators': [{" ONE ", 'body': {'shape': {'sphere': 1}}}]}",
         "bodies[0].name: \"body1\" is also the name of a generated body"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

static void damaged_generators_are_read_or_refused_as_bad_input(UNUSED void **state)
{
    char *clean = scratch_read(FIXTURE);
    Dice dice = {5};
    for (int trial = 0; trial < 3000; trial++) {
        char *text = string_copy(clean, NULL);
        dice_mutate(&dice, text, "0123456789-.,:\"\\[]{} ");
        ShoalError error;
        ShoalScene *scene = shoal_scene_parse(text, "damaged", &error);
        if (!scene)
            assert_bad_input(error, "damaged:");
        for (size_t i = 0; scene && i < scene->body_count; i++)
            assert_below(length(solid_of(&scene->bodies[i]).position), 2e6);
        shoal_scene_free(scene);
        free(text);
    }
    free(clean);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_with_generators_gives_every_value),
        cmocka_unit_test(random_numbers_are_those_of_philox),
        cmocka_unit_test(grid_bodies_just_touch_by_default),
        cmocka_unit_test(spreads_and_orientations_are_uniform),
        cmocka_unit_test(fill_stays_in_its_box_and_clear_of_everything),
        cmocka_unit_test(fill_keeps_neighbours_together),
        cmocka_unit_test(overfull_fill_says_how_many_fit),
        cmocka_unit_test(emitter_keeps_bodies_apart_at_the_rate_it_offers),
        cmocka_unit_test(emitted_bodies_wait_and_then_fly_from_their_birth),
        cmocka_unit_test(bad_generators_give_their_path),
        cmocka_unit_test(damaged_generators_are_read_or_refused_as_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
