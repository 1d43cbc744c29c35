/* Bodies with a centre of mass, an inertia or looks of their own. */
#include "base/count_of.h"
#include "engine/draft_body.h"
#include "engine/draft_colliders.h"
#include "model/identity.h"
#include "support/shared_device.h"
#include "support/trial.h"

#define BODY(more) "{'bodies': [{'shape': {'box': [1, 1, 1]}, 'mass': 2, " more "}]}"

/* Euler's equations: a symmetric top's axis circles its angular momentum at |L| / Ixx. */
static void a_cube_precesses_as_its_given_inertia_says(UNUSED void **state)
{
    ShoalError error;
    ShoalBodyState top = {0};
    ShoalScene *scene =
        scene_printf("{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': [1, 1, 1]}, 'mass': 2, "
                     "'inertia': [0.2, 0.2, 0.35], 'angular_velocity': [1, 0, 1]}]}");
    assert_true(is_plain(scene->bodies));
    ShoalSim *sim = shoal_sim_create(scene, shared_device(), &error);
    assert_succeeds(sim && shoal_sim_step(sim, 100, &error) && shoal_sim_read(sim, &top, &error),
                    error);
    const Vector momentum = {{0.2, 0, 0.35}};
    const Rotation circled =
        rotation_about(vector_direction(momentum), vector_length(momentum) / 0.2);
    const Vector miss = vector_sub(rotation_apply(rotation_of(top.orientation), vector_axis(2)),
                                   rotation_apply(circled, vector_axis(2)));
    assert_below(vector_length(miss), 0.01);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void a_weighted_ball_comes_to_rest_with_its_weight_down(UNUSED void **state)
{
    ShoalError error;
    ShoalBodyState ball = {0};
    ShoalScene *scene =
        scene_printf("{'ground': {}, 'angular_damping': 6, 'bodies': [{'shape': {'sphere': 0.2}, "
                     "'position': [0, 0, 0.2], 'centre_of_mass': [0.1, 0, 0]}]}");
    ShoalSim *sim = shoal_sim_create(scene, shared_device(), &error);
    assert_succeeds(sim && shoal_sim_step(sim, 500, &error) && shoal_sim_read(sim, &ball, &error),
                    error);
    assert_near(rotation_apply(rotation_of(ball.orientation), vector_axis(0)).at[2], -1, 1e-3);
    assert_near(ball.position[2], 0.2, 2e-3);
    assert_near(ball.position[0], 0.2 * M_PI / 2, 0.02);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void products_of_inertia_turn_the_principal_axes(UNUSED void **state)
{
    ShoalScene *scene = scene_printf(BODY("'inertia': [3, 3, 4, -1, 0, 0]"));
    const PrincipalFrame *frame = scene->bodies->inertia;
    const int least = frame->inertia.at[1] < frame->inertia.at[0];
    const Vector axis = rotation_apply(frame->turn, vector_axis(least));
    assert_near(2 * frame->inertia.at[least], 2, 1e-9);
    assert_near(axis.at[0] * axis.at[1], 0.5, 1e-9);
    assert_false(is_plain(scene->bodies));
    shoal_scene_free(scene);
}

static uint64_t identity_of(const char *json)
{
    Text lines = {0};
    ShoalScene *scene = scene_printf("%s", json);
    identity_of_scene(&lines, scene);
    const uint64_t hash = identity_hash(lines.data);
    text_free(&lines);
    shoal_scene_free(scene);
    return hash;
}

static void a_checkpoint_minds_inertia_but_not_looks(UNUSED void **state)
{
    const uint64_t usual = identity_of(BODY("'static': false"));
    assert_true(identity_of(BODY("'colour': '#102030', 'looks': []")) == usual);
    assert_true(identity_of(BODY("'inertia': [1, 1, 1]")) != usual);
}

static void looks_stand_in_for_a_missing_shape(UNUSED void **state)
{
    ShoalScene *scene =
        scene_printf("{'robots': [{'type': {'bodies': [{'name': 'a', 'looks': [{'shape': {'box': "
                     "[1, 1, 1]}}, {'position': [2, 0, 0], 'shape': {'mesh': "
                     "{'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], 'triangles': [[0, "
                     "1, 2], [0, 1, 3]]}}}]}]}}]}");
    assert_relative(scene->bodies->mass, 1000 * (1 + 1 / 6.0), 1e-6);
    assert_contains(shoal_scene_notes(scene), "\"a\" has no shape; took it from its looks");
    shoal_scene_free(scene);
}

static void copies_of_a_module_share_their_parts(UNUSED void **state)
{
    ShoalScene *scene = scene_printf("{'robots': [{'type': 'roombot-half', 'repeat': {'count': "
                                     "[10, 10, 1], 'spacing': [1, 1, 1]}}]}");
    Colliders colliders;
    BatchPlan plan = {0};
    assert_true(colliders_create(&colliders, scene, &plan, NULL));
    assert_int_equal(plan.lengths[FIELD_parts], 2);
    assert_above(colliders_frame(&colliders, 199).at.at[0], 0.01);
    assert_below(colliders_frame(&colliders, 198).at.at[0], -0.01);
    colliders_free(&colliders);
    shoal_scene_free(scene);
}

static void what_cannot_be_is_refused(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {BODY("'inertia': [1, 1, 3]"),
         "bodies[0].inertia: no body has the principal moments 1, 1 and 3"},
        {BODY("'inertia': [1, 1, 1, 2, 0, 0]"), "none may be negative"},
        {BODY("'inertia': [0, 1, 1]"), "radius of gyration"},
        {BODY("'inertia': [1, 1]"), "expected [xx, yy, zz]"},
        {BODY("'colour': 'red'"), "bodies[0].colour: expected a colour"},
        {BODY("'looks': [{}]"), "bodies[0].looks[0].shape: missing"},
        {"{'bodies': [{'looks': []}]}", "its looks cannot stand in"},
        {"{'robots': [{'type': {'bodies': [{'shape': {'heightfield': {'size': [1, 1, 1]}}}]}}]}",
         "a module cannot collide as"}};
    assert_each_refused(cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_inertia_turn_the_principal_axes),
        cmocka_unit_test(a_checkpoint_minds_inertia_but_not_looks),
        cmocka_unit_test(looks_stand_in_for_a_missing_shape),
        cmocka_unit_test(copies_of_a_module_share_their_parts),
        cmocka_unit_test(what_cannot_be_is_refused),
        cmocka_unit_test(a_cube_precesses_as_its_given_inertia_says),
        cmocka_unit_test(a_weighted_ball_comes_to_rest_with_its_weight_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
