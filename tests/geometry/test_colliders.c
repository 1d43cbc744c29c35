/* Colliders on the host: reading them, their hulls, and their mass and inertia. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/text.h"
#include "geometry/hull.h"
#include "support/scratch.h"
#include "support/trial.h"

#define FIXTURE SOURCE_DIR "/tests/fixtures/scene-v1-colliders.json"
#define SHAPED(shape) "{'bodies': [{'shape': " shape "}]}"

static Vec as_vec(Vector v)
{
    return vec(v.at[0], v.at[1], v.at[2]);
}

static ShoalScene *hull_scene(const Vec *points, size_t count, const char *format,
                              ShoalError *error)
{
    Text json = {0};
    text_printf(&json, "{'bodies': [{'shape': {'hull': [");
    for (size_t i = 0; i < count; i++) {
        text_printf(&json, "%s", i ? ", " : "");
        text_printf(&json, format, points[i].x, points[i].y, points[i].z);
    }
    text_printf(&json, "]}}]}");
    ShoalScene *scene = scene_try(json.data, error);
    text_free(&json);
    return scene;
}

#define EXACTLY "[%.17g, %.17g, %.17g]"

static void file_with_colliders_gives_every_value(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(FIXTURE, NULL);
    const SceneBody *bodies = scene->bodies;
    assert_relative(bodies[0].mass, 1000 * (M_PI / 2 + M_PI / 6), 1e-14);
    assert_relative(bodies[1].mass, 1000 * M_PI / 2, 1e-14);
    assert_relative(bodies[2].mass, 1000.0, 1e-14);
    assert_relative(bodies[3].mass, 7000.0, 1e-14);
    assert_int_equal(bodies[2].collider.hull->vertex_count, 4);
    assert_near(collider_reach(&bodies[0].collider, (double[]){0, 0, 1}), 1.5, 0);
    assert_near(collider_reach(&bodies[3].collider, (double[]){1, 0, 0}), 5, 1e-14);
    const Vec centre = as_vec(collider_moments(&bodies[3].collider).centre);
    assert_below(distance(centre, times(vec(24.25, 0.5, 0.75), 1 / 7.0)), 1e-14);
    shoal_scene_free(scene);
}

/* By thin discs along the axis. */
static void rods_have_the_inertia_of_their_slices(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(FIXTURE, NULL);
    for (int has_caps = 0; has_caps < 2; has_caps++) {
        double mass = 0, axial = 0, across = 0;
        for (int i = 0; i < 30000; i++) {
            const double z = (i + 0.5) / 20000,
                         r2 = z < 1 ? 0.25 : has_caps * (0.25 - pow(z - 1, 2));
            mass += r2;
            axial += r2 * r2 / 2;
            across += r2 * (r2 / 4 + z * z);
        }
        const Moments moments = collider_moments(&scene->bodies[!has_caps].collider);
        const PrincipalFrame frame = principal_frame(&moments);
        assert_true(frame.turn.w == 1);
        assert_below(distance(as_vec(frame.inertia), times(vec(across, across, axial), 1 / mass)),
                     1e-8);
    }
    shoal_scene_free(scene);
}

static void hull_of_a_box_is_the_box_wherever_it_lies(UNUSED void **state)
{
    Dice dice = {1};
    for (int trial = 0; trial < 200; trial++) {
        const double scale = pow(10, dice_between(&dice, -3, 1));
        const Vec edges = times(vec(1, trial % 2 ? 1 : 2, dice_between(&dice, 0.01, 9)), scale);
        Solid box = solid_box(edges, times(dice_direction(&dice), 50 * scale));
        box.orientation = dice_rotation(&dice);
        Vec points[BOX_CORNERS + 2] = {box.position, solid_corner(&box, 3)};
        for (int i = 0; i < BOX_CORNERS; i++)
            points[2 + i] = solid_corner(&box, i);
        ShoalScene *scene = hull_scene(points, COUNT_OF(points), EXACTLY, NULL);
        const Hull *hull = scene->bodies[0].collider.hull;
        assert_int_equal(hull->vertex_count, 8);
        assert_int_equal(hull->corner_count, 4 * hull->face_count);
        assert_relative(scene->bodies[0].mass, box.mass, 1e-10);
        assert_relative(hull->inner_radius, 0.5 * fmin(edges.x, edges.z), 1e-10);

        /* The two inertia tensors do the same to any spin. */
        const PrincipalFrame frame = principal_frame(&hull->moments);
        const Quat turn = {frame.turn.w, as_vec(frame.turn.v)};
        const Vec spin = dice_direction(&dice);
        const Vec got =
            rotate(turn, times_each(rotate(inverse(turn), spin), as_vec(frame.inertia)));
        const Vec wanted =
            rotate(box.orientation, times_each(rotate(inverse(box.orientation), spin),
                                               times(solid_inertia(&box), 1 / box.mass)));
        assert_below(distance(got, wanted) / length(wanted), 1e-9);
        assert_below(distance(as_vec(frame.centre), box.position) / scale, 1e-10);
        shoal_scene_free(scene);
    }
}

static void faces_that_rounding_has_split_are_whole(UNUSED void **state)
{
    Dice dice = {2};
    for (int trial = 0; trial < 50; trial++) {
        const Quat turn = dice_rotation(&dice);
        Vec points[64];
        for (int i = 0; i < 64; i++)
            points[i] = rotate(turn, vec(cos(i * M_PI / 16), sin(i * M_PI / 16), i < 32 ? 1 : -1));
        ShoalScene *scene = hull_scene(points, COUNT_OF(points), "[%.4f, %.4f, %.4f]", NULL);
        const Hull *hull = scene->bodies[0].collider.hull;
        assert_relative(hull->moments.volume, 32 * sin(M_PI / 16), 2e-4);
        for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
            const double lean = fabs(dot(as_vec(face->normal), rotate(turn, basis(2))));
            if (lean < 0.1 || lean > 1 - 1e-7)
                assert_int_equal(face->corner_count, lean < 0.1 ? 4 : 32);
        }
        shoal_scene_free(scene);
    }
}

static void hull_holds_its_limit_of_corners_and_no_more(UNUSED void **state)
{
    Dice dice = {3};
    Vec points[HULL_MAX_VERTICES + 1];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = dice_direction(&dice);
    ShoalError error;
    ShoalScene *scene = hull_scene(points, HULL_MAX_VERTICES, EXACTLY, &error);
    assert_int_equal(scene->bodies[0].collider.hull->face_count, 2 * HULL_MAX_VERTICES - 4);
    shoal_scene_free(scene);
    assert_null(hull_scene(points, COUNT_OF(points), EXACTLY, &error));
    assert_bad_input(error, "bodies[0].shape.hull: has 257 corners; the limit is 256");
}

static void bad_shapes_give_their_path(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {SHAPED("{'capsule': [1, 2]}"), "shape.capsule: expected {\"radius\": 0.5, \"length\": 2}"},
        {SHAPED("{'capsule': {'radius': 1}}"), "shape.capsule: needs \"length\""},
        {SHAPED("{'cylinder': {'radius': 1, 'length': 0}}"), "cylinder.length: must be positive"},
        {SHAPED("{'cylinder': {'radius': 1, 'height': 1}}"), "unknown key \"height\""},
        {SHAPED("{'hull': 'rock.obj'}"), "shape.hull: expected a list of points"},
        {SHAPED("{'hull': [[0, 0, 0]]}"), "shape.hull: needs 4 to 100000 points [x, y, z], got 1"},
        {SHAPED("{'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1]]}"),
         "hull[3]: expected a list of 3"},
        {SHAPED("{'hull': [[1, 1, 1], [1, 1, 1], [1, 1, 1], [1, 1, 1]]}"), "lie in one place"},
        {SHAPED("{'hull': [[0, 0, 0], [1, 1, 1], [2, 2, 2], [3, 3, 3]]}"), "lie on one line"},
        {SHAPED("{'hull': [[0, 0, 0], [1, 0, 1], [0, 1, 0], [1, 1, 1.000001]]}"),
         "lie in one plane"},
        {SHAPED("{'hull': [[0, 0, 0], [1e-6, 0, 0], [0, 1e-6, 0], [0, 0, 1e-6]]}"), "is too thin"},
        {SHAPED("{'compound': []}"), "shape.compound: needs 1 to 256 parts, got 0"},
        {SHAPED("{'compound': [{'sphere': 1}]}"), "compound[0]: unknown key \"sphere\""},
        {SHAPED("{'compound': [{}]}"), "compound[0].shape: missing"},
        {SHAPED("{'compound': [{'shape': {'compound': []}}]}"),
         "compound[0].shape.compound: cannot be a part"},
        {SHAPED("{'compound': [{'shape': {'sphere': 1}, 'orientation': [0, 0, 0, 0]}]}"),
         "compound[0].orientation: must not be zero"},
        {"{'generators': [{'grid': {'count': [1, 1, 1]}, 'size_spread': 0.1, 'body': {'shape': "
         "{'compound': [{'shape': {'sphere': 1}}]}}}]}",
         "size_spread cannot resize"},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

static void damaged_colliders_are_read_or_refused_as_bad_input(UNUSED void **state)
{
    char *clean = scratch_read(FIXTURE);
    Dice dice = {4};
    for (int trial = 0; trial < 3000; trial++) {
        char *text = string_copy(clean, NULL);
        dice_mutate(&dice, text, "0123456789e-.,:\"[]{} ");
        ShoalError error;
        ShoalScene *scene = shoal_scene_parse(text, "damaged", &error);
        if (!scene)
            assert_bad_input(error, "damaged:");
        for (size_t i = 0; scene && i < scene->body_count; i++)
            assert_between(collider_inner_radius(&scene->bodies[i].collider), 1e-6, 1e4);
        shoal_scene_free(scene);
        free(text);
    }
    free(clean);
}

static void generated_bodies_keep_apart_wherever_their_origin_is(UNUSED void **state)
{
    Trial *trial = trial_of(
        scene_printf("{'generators': [{'fill': {'count': 12, 'min': [0, 0, 0], 'max': [8, 8, 8]}, "
                     "'random_orientation': true, 'body': {'shape': {'hull': [[9, 0, 0], [11, 0, "
                     "0], [9, 1, 0], [9, 0, 1]]}}}]}"));
    for (size_t i = 0; i < 12; i++) {
        for (int k = 0; k < 3; k++) {
            assert_below(trial_reach(trial, i, basis(k)), 8);
            assert_below(trial_reach(trial, i, times(basis(k), -1)), 0);
        }
        for (size_t j = 0; j < i; j++)
            assert_below(trial_overlap(trial, i, j, NULL), 0);
    }
    trial_free(trial);
}

static void scene_for_gpu_checks_has_every_pair_of_kinds_touching(UNUSED void **state)
{
    Trial *trial = trial_of(shoal_scene_load(SOURCE_DIR "/tests/gpu/colliders.json", NULL));
    bool touches[COLLIDER_COMPOUND + 1][COLLIDER_COMPOUND + 1] = {{false}};
    for (size_t i = 1; i < trial->scene->body_count; i++) {
        const ColliderKind a = trial->scene->bodies[i - 1].collider.kind;
        const ColliderKind b = trial->scene->bodies[i].collider.kind;
        if (trial_overlap(trial, i - 1, i, NULL) > 0)
            touches[a][b] = touches[b][a] = true;
    }
    for (ColliderKind a = COLLIDER_CAPSULE; a <= COLLIDER_COMPOUND; a++)
        for (ColliderKind b = 0; b <= a; b++)
            assert_true(touches[a][b]);
    trial_free(trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_with_colliders_gives_every_value),
        cmocka_unit_test(rods_have_the_inertia_of_their_slices),
        cmocka_unit_test(hull_of_a_box_is_the_box_wherever_it_lies),
        cmocka_unit_test(faces_that_rounding_has_split_are_whole),
        cmocka_unit_test(hull_holds_its_limit_of_corners_and_no_more),
        cmocka_unit_test(bad_shapes_give_their_path),
        cmocka_unit_test(damaged_colliders_are_read_or_refused_as_bad_input),
        cmocka_unit_test(generated_bodies_keep_apart_wherever_their_origin_is),
        cmocka_unit_test(scene_for_gpu_checks_has_every_pair_of_kinds_touching),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
