/* Sand, rope, cloth and soft bodies against closed forms, and all particles with bodies. */
#include "base/count_of.h"
#include "model/scene.h"
#include "support/dice.h"
#include "support/matter.h"
#include "support/message.h"
#include "support/scratch.h"

#define G 9.81

/* Of the wedge against the wall that has the same centre of mass. */
static double slope_of(Cloud heap)
{
    return heap.centre.at[2] / heap.centre.at[0];
}

static void heap_keeps_a_slope_that_rises_with_friction(UNUSED void **state)
{
    double last = 0.05;
    for (int i = 0; i < 3; i++) {
        Workshop *shop =
            WORKSHOP("{'ground': {'friction': 2}, 'bodies': [%s], 'particles': [{'type': 'sand', "
                     "'friction': %g, 'shape': {'box': [0.162, 0.093, 0.35]}, "
                     "'position': [0.082, 0.05, 0.176]}]}",
                     walls_round(2, 0.1), 0.1 * (i + 1));
        workshop_run(shop, 2);
        const double slope = slope_of(cloud_of(shop, 0));
        workshop_run(shop, 1);
        assert_relative(slope_of(cloud_of(shop, 0)), slope, 0.005);
        assert_between(slope, 1.15 * last, 1.2);
        last = slope;
        workshop_close(shop);
    }
}

static void grain_holds_below_its_friction_angle_and_slides_above(UNUSED void **state)
{
    for (int slides = 0; slides < 2; slides++) {
        Workshop *shop =
            WORKSHOP("{'gravity': [%g, 0, -10], 'ground': {}, 'particles': [{'type': 'sand', "
                     "'friction': 0.5, 'shape': {'sphere': 0.012}, 'position': [0, 0, 0.016]}]}",
                     slides ? 6 : 4.8);
        workshop_run(shop, 1);
        const double before = cloud_of(shop, 0).particles[0].velocity[0];
        workshop_run(shop, 0.5);
        assert_near(cloud_of(shop, 0).particles[0].velocity[0], slides ? before + 0.5 : 0,
                    slides ? 0.01 : 1e-4);
        workshop_close(shop);
    }
}

static void rope_hangs_as_a_catenary(UNUSED void **state)
{
    const double a = 0.4, sag = a * (cosh(0.5 / a) - 1);
    Workshop *shop = WORKSHOP("{'particles': [{'type': 'rope', 'position': [-0.5, 0, 0], 'to': "
                              "[0.5, 0, 0], 'length': %.9g, 'drag': 5, "
                              "'pins': [{'at': [-0.5, 0, 0]}, {'at': [0.5, 0, 0]}]}]}",
                              2 * a * sinh(0.5 / a));
    workshop_run(shop, 2);
    const Cloud rope = cloud_of(shop, 0);
    for (size_t i = 0; i < rope.count; i++)
        assert_near(rope.particles[i].position[2],
                    a * (cosh(rope.particles[i].position[0] / a) - 1) - sag, 0.02 * sag);
    workshop_close(shop);
}

/* Clamped at one end, it droops by w L^4 / 8 EI. */
static void rope_bends_as_a_beam(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'particles': [{'type': 'rope', 'position': [-0.02, 0, 0], 'to': "
                              "[0.3, 0, 0], 'bending': 0.05, 'drag': 30, "
                              "'pins': [{'min': [-1, -1, -1], 'max': [0, 1, 1]}]}]}");
    workshop_run(shop, 0.6);
    assert_relative(-cloud_of(shop, 0).low.at[2], 0.2 * G * pow(0.31, 4) / (8 * 0.05), 0.05);
    workshop_close(shop);
}

/* Each hangs from its top, with a weight pinned to its bottom. */
static void bar_cloth_and_rope_stretch_as_their_stiffness_says_at_any_timestep(UNUSED void **state)
{
    static const struct {
        const char *keys;
        double stiffness, own_mass;
    } cases[] = {{"'type': 'soft', 'modulus': '80kPa', 'shape': {'box': [0.06, 0.06, 0.4]}",
                  8e4 * 0.06 * 0.06, 1.44},
                 {"'type': 'cloth', 'stiffness': 2000, 'length': 0.1, 'width': 0.4, 'density': 2, "
                  "'orientation': [1, 1, 0, 0]",
                  200, 0.08},
                 {"'type': 'rope', 'stiffness': 200, 'position': [0, 0, 0.2], 'to': [0, 0, -0.2]",
                  200, 0.08}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        Workshop *shop =
            WORKSHOP("{'timestep': %g, 'linear_damping': 30, 'bodies': [{'name': 'weight', "
                     "'shape': {'sphere': 0.05}, 'mass': 0.5, 'position': [0, 0, -0.27]}], "
                     "'particles': [{%s, 'pins': [{'min': [-1, -1, 0.2], 'max': [1, 1, 1]}, "
                     "{'min': [-1, -1, -1], 'max': [1, 1, -0.2], 'body': 'weight'}]}]%s}",
                     i % 2 ? 0.002 : 0.01, cases[i / 2].keys, i % 2 ? ", 'substeps': 32" : "");
        workshop_run(shop, 0.5);
        assert_relative(-0.2 - cloud_of(shop, 0).low.at[2],
                        (0.5 + cases[i / 2].own_mass / 2) * G * 0.4 / cases[i / 2].stiffness, 0.1);
        workshop_close(shop);
    }
}

static void falling_box_is_caught_by_a_pinned_cloth(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'bodies': [{'name': 'box', 'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': 1, 'position': "
        "[0.01, 0, 0.6], 'orientation': [1, 0.3, 0.2, 0]}], "
        "'particles': [{'type': 'cloth', 'length': 0.6, 'width': 0.6, 'drag': 3, 'pins': [{'min': "
        "[-1, -1, 0], 'max': [-0.3, 1, 0]}, {'min': [0.3, -1, 0], 'max': [1, 1, 0]}, "
        "{'min': [-1, -1, 0], 'max': [1, -0.3, 0]}, {'min': [-1, 0.3, 0], 'max': [1, 1, 0]}]}]}");
    double lowest = 0;
    for (int i = 0; i < 60; i++) {
        workshop_step(shop, 2);
        const double box = workshop_body(shop, "box").position[2];
        assert_above(box, cloud_of(shop, 0).low.at[2] + 0.04);
        lowest = fmin(lowest, box);
    }
    assert_below(lowest, -0.01);
    assert_above(workshop_body(shop, "box").position[2], lowest + 0.05);
    workshop_close(shop);
}

static void cloth_that_piles_up_keeps_its_layers_apart(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'ground': {}, 'particles': [{'type': 'cloth', 'length': 0.2, 'width': 0.6, "
                 "'drag': 2, 'position': [0, 0, 0.32], 'orientation': [1, 0.98, 0, 0]}]}");
    workshop_run(shop, 1.5);
    const Cloud cloth = cloud_of(shop, 0);
    double nearest = INFINITY;
    for (size_t i = 0; i < cloth.count; i++)
        for (size_t j = i + 3 * (size_t)11; j < cloth.count; j++)
            nearest = fmin(nearest, distance_between(cloth.particles[i].position,
                                                     cloth.particles[j].position));
    assert_between(nearest, 0.018, 0.021);
    assert_above(cloth.low.at[2], 0.009);
    workshop_close(shop);
}

static void momentum_is_kept_when_a_body_strikes_particles_in_space(UNUSED void **state)
{
    static const char *const groups[] = {
        "'type': 'water', 'shape': {'sphere': 0.1}",
        "'type': 'sand', 'shape': {'box': [0.15, 0.15, 0.15]}",
        "'type': 'soft', 'shape': {'sphere': 0.08}",
        "'type': 'cloth', 'length': 0.4, 'width': 0.4, 'density': 3, 'orientation': [1, 0, 1, 0]",
        "'type': 'rope', 'position': [0, -0.4, 0], 'to': [0, 0.4, 0], 'density': 2"};
    static const char *const shapes[] = {
        "'sphere': 0.06", "'box': [0.1, 0.1, 0.1]", "'cylinder': {'radius': 0.06, 'length': 0.1}",
        "'hull': [[0.1, 0, -0.05], [-0.05, 0.1, -0.05], [-0.05, -0.1, -0.05], [0, 0, 0.1]]"};
    Dice dice = {5};
    for (size_t i = 0; i < 2 * COUNT_OF(groups); i++) {
        const double mass = pow(10, dice_roll(&dice, 3) - 1.5);
        Workshop *shop = WORKSHOP(
            "{'gravity': [0, 0, 0], 'bodies': [{'name': 'shot', 'shape': {%s}, 'mass': %.9g, "
            "'position': [-0.25, 0.0%d, 0], 'velocity': [2, 0, 0]}], "
            "'particles': [{%s}]}",
            shapes[dice_roll(&dice, COUNT_OF(shapes))], mass, dice_roll(&dice, 4), groups[i / 2]);
        workshop_run(shop, 0.25);
        const Vector gained = cloud_of(shop, 0).momentum;
        const Vector total =
            vector_add_scaled(gained, vector_of(workshop_body(shop, "shot").velocity), mass);
        assert_above(gained.at[0], 0.05 * 2 * mass);
        assert_below(distance_between(total.at, (double[]){2 * mass, 0, 0}), 1e-4 * 2 * mass);
        workshop_close(shop);
    }
}

#define OCTAHEDRON                                                                                 \
    "{'mesh': {'vertices': [[0.1, 0, 0], [-0.1, 0, 0], [0, 0.1, 0], [0, -0.1, 0], [0, 0, 0.1], "   \
    "[0, 0, -0.1]], "                                                                              \
    "'triangles': [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], "  \
    "[0, 3, 5]]}}"

static void mesh_gives_a_soft_body_its_volume_and_holds_a_liquid(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'particle_spacing': 0.01, 'bodies': [{'shape': " OCTAHEDRON
                 "}, {'position': [1, 0, -0.2], 'shape': {'heightfield': {'size': [1, 1], "
                 "'heights': [[0.1, 0.1, 0.1], [0.1, 0, 0.1], [0.1, 0.1, 0.1]]}}}], 'particles': "
                 "[{'type': 'water', 'shape': {'sphere': 0.04}}, "
                 "{'type': 'soft', 'drag': 3, 'position': [1, 0, 0], 'shape': " OCTAHEDRON "}]}");
    assert_relative(cloud_of(shop, 1).mass, 1000 * 4.0 / 3 * 0.001, 0.05);
    workshop_run(shop, 0.6);
    const Cloud water = cloud_of(shop, 0);
    for (size_t i = 0; i < water.count; i++)
        assert_below(vector_dot(vector_magnitudes(vector_of(water.particles[i].position)),
                                (Vector){{1, 1, 1}}),
                     0.1);
    assert_between(cloud_of(shop, 1).low.at[2], -0.2, -0.17);
    workshop_close(shop);
}

/* A jet of goo starts inside a ball of it, so their lists outgrow their slots. */
static const char medley[] =
    "{'ground': {}, 'bodies': [{'name': 'box', 'shape': {'box': [0.1, 0.1, 0.1]}, 'position': [0, "
    "0, 0.3]}], 'drains': [{'min': [0.6, -1, -1], 'max': [9, 1, 1]}], 'particles': ["
    "{'type': 'sand', 'shape': {'box': [0.2, 0.2, 0.1]}, 'position': [0, 0, 0.06]}, {'type': "
    "'goo', 'shape': {'sphere': 0.05}, 'position': [0.4, 0, 0.06]},"
    "{'type': 'goo', 'emitter': {'radius': 0.05, 'duration': 0.06}, 'velocity': [0, 0, 1], "
    "'position': [0.41, 0.01, 0.05]}, {'type': 'cloth', "
    "'density': 3, 'length': 0.3, 'width': 0.3, 'position': [0, 0, 0.2]},"
    "{'type': 'rope', 'position': [0, 0, 0.36], 'to': [0, 0.3, 0.5], 'pins': [{'at': [0, 0, 0.36], "
    "'body': 'box'}]},"
    "{'type': 'oil', 'position': [0, 0.3, 0.2], 'velocity': [0, -1, 0], 'emitter': {'radius': "
    "0.02, 'duration': 0.3}}]}";

static void checkpoint_and_any_split_of_steps_give_the_same_bits(UNUSED void **state)
{
    Workshop *whole = WORKSHOP("%s", medley), *first = WORKSHOP("%s", medley),
             *resumed = WORKSHOP("%s", medley);
    const uint64_t bytes = shoal_sim_usage(whole->sim).device_bytes;
    ShoalError error;
    workshop_step(whole, 40);
    assert_above((double)shoal_sim_usage(whole->sim).device_bytes, (double)bytes + 1e4);
    for (int i = 0; i < 25; i++)
        workshop_step(first, 1);
    assert_succeeds(shoal_sim_save_checkpoint(first->sim, "medley.ckpt", &error), error);
    assert_succeeds(shoal_sim_load_checkpoint(resumed->sim, "medley.ckpt", &error), error);
    workshop_step(resumed, 15);
    assert_int_equal(workshop_hash(resumed), workshop_hash(whole));
    workshop_close(whole);
    workshop_close(first);
    workshop_close(resumed);
}

/* It was saved at step 10, with the oil drained and the water falling. Never make it again. */
static void checkpoint_of_the_first_release_with_particles_goes_on(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene =
        shoal_scene_load(SOURCE_DIR "/tests/fixtures/particles-v1/scene.json", &error);
    assert_succeeds(scene, error);
    Workshop *shop = workshop_open(scene, 1);
    assert_succeeds(shoal_sim_load_checkpoint(
                        shop->sim, SOURCE_DIR "/tests/fixtures/particles-v1/step-10.ckpt", &error),
                    error);
    assert_int_equal(cloud_of(shop, ALL_GROUPS).count, 11 + cloud_of(shop, 1).count + 8);
    assert_near(cloud_of(shop, 2).centre.at[2], 1 - G * 0.1 * 0.1 / 2, 2e-3);
    workshop_step(shop, 20);
    assert_near(cloud_of(shop, 2).centre.at[2], 1 - G * 0.3 * 0.3 / 2, 5e-3);
    assert_between(cloud_of(shop, 1).centre.at[2], 0.005, 0.025);
    assert_between(workshop_body(shop, "bob").position[2], 0.77, 0.78);
    workshop_close(shop);
}

static void bad_particles_are_refused_with_a_remedy(UNUSED void **state)
{
    static const char *const unread[][2] = {
        {"{'particles': [{'type': 'watre'}]}",
         "particles[0].type: unknown type of particles \"watre\"; did you mean \"water\"?"},
        {"{'particles': [{'type': 'water'}]}", "particles[0].shape: missing"},
        {"{'particles': [{'type': 'sand', 'viscosity': 1}]}", "unknown key \"viscosity\""},
        {"{'particles': [{'type': 'oil', 'emitter': {'radius': 1, 'duration': 1}}]}",
         "needs a \"velocity\""},
        {"{'particles': [{'type': 'cloth', 'pins': [{'min': [0, 0, 0]}]}]}",
         "pins[0]: needs either"},
        {"{'particles': [{'type': 'rope', 'pins': [{'at': [0, 0, 0], 'body': 'hook'}]}]}",
         "no body named \"hook\""},
        {"{'drains': [{'min': [1, 0, 0], 'max': [0, 0, 0]}]}", "drains[0]: \"min\" is above"}};
    assert_each_refused(unread, COUNT_OF(unread));
    static const char *const unseeded[][2] = {
        {"{'type': 'water', 'shape': {'box': [99, 99, 99]}}", "try a particle_spacing of"},
        {"{'type': 'rope', 'stiffness': 1e7}", "\"rope0\" is too stiff for 256 substeps"},
        {"{'type': 'rope'}], 'substeps': 1, 'drains': [", "Try --set substeps=auto"},
        {"{'type': 'soft', 'modulus': '1GPa', 'shape': {'sphere': 0.1}}", "is too stiff"},
        {"{'type': 'goo', 'viscosity': 1e5, 'shape': {'sphere': 0.1}}", "is too thick"},
        {"{'type': 'cloth', 'pins': [{'at': [0, 0, 5]}]}",
         "particles[0]: pins[0]: the nearest particle starts 5 m"},
        {"{'type': 'soft', 'shape': {'mesh': {'vertices': [[0, 0, 0], [1, 1, 0], [0, 1, 1]], "
         "'triangles': [[0, 1, 2]]}}}",
         "the mesh has holes"}};
    for (size_t i = 0; i < COUNT_OF(unseeded); i++) {
        ShoalScene *scene = scene_printf("{'particles': [%s]}", unseeded[i][0]);
        ShoalError error;
        assert_null(shoal_sim_create(scene, shared_device(), &error));
        assert_bad_input(error, unseeded[i][1]);
        shoal_scene_free(scene);
    }
}

static void group_takes_a_colour_as_a_body_does(UNUSED void **state)
{
    ShoalScene *scene = scene_printf("{'particles': [{'type': 'rope', 'colour': '#ff3300'}]}");
    assert_near(distance_between(scene->particles.groups[0].colour, (double[]){1, 0.2, 0}), 0, 0);
    shoal_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_keeps_a_slope_that_rises_with_friction),
        cmocka_unit_test(grain_holds_below_its_friction_angle_and_slides_above),
        cmocka_unit_test(rope_hangs_as_a_catenary),
        cmocka_unit_test(rope_bends_as_a_beam),
        cmocka_unit_test(bar_cloth_and_rope_stretch_as_their_stiffness_says_at_any_timestep),
        cmocka_unit_test(falling_box_is_caught_by_a_pinned_cloth),
        cmocka_unit_test(cloth_that_piles_up_keeps_its_layers_apart),
        cmocka_unit_test(momentum_is_kept_when_a_body_strikes_particles_in_space),
        cmocka_unit_test(mesh_gives_a_soft_body_its_volume_and_holds_a_liquid),
        cmocka_unit_test(checkpoint_and_any_split_of_steps_give_the_same_bits),
        cmocka_unit_test(checkpoint_of_the_first_release_with_particles_goes_on),
        cmocka_unit_test(bad_particles_are_refused_with_a_remedy),
        cmocka_unit_test(group_takes_a_colour_as_a_body_does),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
