/* Concave meshes on bodies that move, and the seams of those that do not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "geometry/mesh_search.h"
#include "geometry/mesh_solid.h"
#include "geometry/region.h"
#include "geometry/seams.h"
#include "support/check.h"
#include "support/crowd.h"
#include "support/robot_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/trial.h"

#define RING "'shape': {'mesh': {'file': 'ring.obj'}}"
#define CUP "'shape': {'mesh': {'file': 'cup.obj'}}"

enum {
    SIDES = 8
};

/* A closed outline of radii and heights, turned about z in flat sides. */
static void write_turned(const char *path, const double outline[][2], int count)
{
    Text text = {0};
    for (int i = 0; i < SIDES * count; i++) {
        const int side = i / count;
        const double angle = 2 * M_PI * side / SIDES, *point = outline[i % count];
        text_printf(&text, "v %.9f %.9f %.9f\n", point[0] * cos(angle), point[0] * sin(angle),
                    point[1]);
    }
    for (int i = 0; i < SIDES * count; i++) {
        const int a = i, b = i - i % count + (i + 1) % count, all = SIDES * count;
        const int c = (b + count) % all, d = (a + count) % all;
        text_printf(&text, "f %d %d %d\nf %d %d %d\n", a + 1, d + 1, c + 1, a + 1, c + 1, b + 1);
    }
    scratch_write(path, text.data);
    text_free(&text);
}

static int write_meshes(void **state)
{
    const int status = scratch_enter(state);
    write_turned("ring.obj",
                 (const double[][2]){{0.4, -0.05}, {0.5, -0.05}, {0.5, 0.05}, {0.4, 0.05}}, 4);
    write_turned(
        "cup.obj",
        (const double[][2]){{0, 0}, {0.4, 0}, {0.4, 0.6}, {0.3, 0.6}, {0.3, 0.1}, {0, 0.1}}, 6);
    return status;
}

static double octagon_area(double radius)
{
    return 2 * sqrt(2) * radius * radius;
}

static void ring_has_the_mass_and_inertia_of_its_mesh(UNUSED void **state)
{
    ShoalScene *scene = scene_printf("{'bodies': [{" RING ", 'density': 500}]}");
    const Moments moments = collider_moments(&scene->bodies->collider);
    assert_relative(scene->bodies->mass, 500 * 0.1 * (octagon_area(0.5) - octagon_area(0.4)), 1e-6);
    assert_relative(principal_frame(&moments).inertia.at[2],
                    (0.5 * 0.5 + 0.4 * 0.4) * (2 + cos(2 * M_PI / SIDES)) / 6, 1e-6);
    assert_false(scene->bodies->is_static);
    assert_int_equal(scene->bodies->appearance.looks->parts->part.collider.kind, COLLIDER_MESH);
    assert_contains(shoal_scene_notes(scene), "the mesh of \"body0\" moves as ");
    assert_string_equal(shoal_scene_warnings(scene), "");
    shoal_scene_free(scene);
}

static Crowd after_two_seconds(ShoalScene *scene)
{
    Crowd crowd = crowd_start(scene, NULL);
    crowd_step(&crowd, 200);
    return crowd;
}

static void falling_cup_holds_a_ball(UNUSED void **state)
{
    Crowd crowd = after_two_seconds(
        scene_printf("{'ground': {}, 'bodies': [{" CUP ", 'mass': 2, 'position': [0, 0, 0.2]}, "
                     "{'shape': {'sphere': 0.2}, 'mass': 1, 'position': [0.03, 0, 1.2]}]}"));
    assert_near(crowd.bodies[0].position.z, 0, 0.005);
    assert_near(crowd.bodies[1].position.z, 0.3, 0.01);
    crowd_free(&crowd);
}

static void chain_of_two_rings_hangs_on_a_peg(UNUSED void **state)
{
    Crowd crowd = after_two_seconds(scene_printf(
        "{'linear_damping': 2, 'angular_damping': 2, 'bodies': ["
        "{'shape': {'cylinder': {'radius': 0.05, 'length': 2}}, 'static': true, 'orientation': [1, "
        "1, 0, 0]},"
        "{" RING ", 'mass': 1, 'position': [0, 0, -0.25], 'orientation': [1, 1, 0, 0]},"
        "{" RING ", 'mass': 1, 'position': [0, 0, -0.9], 'orientation': [1, 0, 1, 0]}]}"));
    /* Each bears between the middle of a side, at 0.37, and a corner, at 0.4. */
    assert_between(crowd.bodies[1].position.z, -0.355, -0.31);
    assert_between(crowd.bodies[2].position.z - crowd.bodies[1].position.z, -0.805, -0.72);
    crowd_free(&crowd);
}

static void module_and_link_that_is_called_concave_keep_the_hole(UNUSED void **state)
{
#define HOOP(more)                                                                                 \
    "<link name='a'><collision" more                                                               \
    "><geometry><mesh filename='ring.obj'/></geometry></collision></link>"
    ShoalScene *scenes[] = {load_robot("r.urdf", HOOP("")),
                            load_robot("r.urdf", HOOP(" concave='yes'")),
                            scene_printf("{'robots': [{'type': {'bodies': [{" RING "}]}}]}")};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const SceneBody *body = scenes[i]->bodies;
        assert_int_equal(collider_distance(&body->collider, (Vector){{0}}) > 0.3, i > 0);
        assert_relative(body->mass, 100 * (octagon_area(0.5) - (i > 0) * octagon_area(0.4)), 1e-6);
        shoal_scene_free(scenes[i]);
    }
}

static void hulls_are_the_same_without_the_cache_and_need_the_library(UNUSED void **state)
{
    scratch_write("s.json",
                  "{\"bodies\": [{\"shape\": {\"mesh\": {\"file\": \"ring.obj\"}}, \"mass\": 1}]}");
    const char *usual = getenv("SHOAL_CACHE_DIR");
    char *kept = usual ? strdup(usual) : NULL;
    ShoalError error;
    ShoalScene *cached = shoal_scene_load("s.json", &error);
    setenv("SHOAL_CACHE_DIR", "/dev/null/none", true);
    ShoalScene *fresh = shoal_scene_load("s.json", &error);
    setenv("SHOAL_COACD", "missing.so", true);
    assert_null(shoal_scene_load("s.json", &error));
    unsetenv("SHOAL_COACD");
    kept ? setenv("SHOAL_CACHE_DIR", kept, true) : unsetenv("SHOAL_CACHE_DIR");
    free(kept);
    assert_contains(error.message, "bodies[0].shape: a mesh that moves needs CoACD");
    const Compound *a = cached->bodies->collider.compound, *b = fresh->bodies->collider.compound;
    assert_int_equal(a->part_count, b->part_count);
    for (size_t i = 0; i < a->part_count; i++)
        assert_true(collider_volume(&a->parts[i].collider) ==
                    collider_volume(&b->parts[i].collider));
    shoal_scene_free(cached);
    shoal_scene_free(fresh);
}

/* With about one triangle in five wound the wrong way. */
static void add_box(Triangle *triangles, Vec low, Vec size, Dice *dice)
{
    static const int corners[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6},
                                       {0, 1, 4}, {1, 5, 4}, {2, 6, 3}, {3, 6, 7},
                                       {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};
    const int wrong = dice_roll(dice, 5);
    for (int i = 0; i < 12; i++)
        for (int k = 0; k < 3; k++) {
            const int bits = corners[i][i % 5 == wrong ? 2 - k : k];
            const Vec at = plus(low, times_each(size, vec(bits & 1, bits >> 1 & 1, bits >> 2)));
            memcpy(triangles[i].corners[k], (float[]){(float)at.x, (float)at.y, (float)at.z},
                   sizeof(float[3]));
        }
}

static MeshSolid solid_of(const Triangle *triangles, size_t count)
{
    ShoalError error;
    MeshSolid solid = {0};
    Terrain *mesh = trimesh_create(triangles, count, &error);
    assert_succeeds(mesh && mesh_solid_find(mesh, &solid, &error), error);
    free(solid.triangles);
    free(mesh);
    return (MeshSolid){.is_closed = solid.is_closed, .moments = solid.moments};
}

static void shells_weigh_what_they_enclose_however_they_are_wound(UNUSED void **state)
{
    Dice dice = {5};
    for (int i = 0; i < 4; i++) {
        Triangle triangles[24];
        const Vec shift = times(dice_direction(&dice), 0.8);
        const double shared = (1 - fabs(shift.x)) * (1 - fabs(shift.y)) * (1 - fabs(shift.z));
        add_box(triangles, vec(0, 0, 0), vec(1, 1, 1), &dice);
        add_box(triangles + 12, shift, vec(1, 1, 1), &dice);
        assert_near(solid_of(triangles, 24).moments.volume, 2 - shared, 2e-3);
        assert_false(solid_of(triangles, 11).is_closed);
        /* With negative sides it is inside out, and so a cavity. */
        add_box(triangles + 12, vec(0.9, 0.9, 0.9), vec(-0.5, -0.5, -0.5), &dice);
        assert_near(solid_of(triangles, 24).moments.volume, 0.875, 1e-6);
    }
}

static double open_length(const Terrain *mesh)
{
    double sum = 0;
    for (const TerrainTriangle *t = mesh_triangles(mesh);
         t < mesh_triangles(mesh) + mesh->triangle_count; t++)
        for (int i = 0; i < 3; i++)
            if (t->corner[i].w == OPEN_BEND)
                sum += vector_length(vector_sub(mesh_corner(t, i + 1), mesh_corner(t, i)));
    return sum;
}

/* Strips across a unit square, each cut in its own places, with corners that miss by rounding. */
static void floor_of_unmatched_tiles_is_open_only_at_its_rim(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Dice dice = {seed};
        Triangle triangles[32];
        for (int tile = 0; tile < 16; tile++) {
            const int strip = tile / 4, place = tile % 4;
            const double lean = 0.05 * (double)((strip * 7 + (int)seed) % 3);
            const double x[2] = {place ? place / 4.0 + lean : 0,
                                 place < 3 ? (place + 1) / 4.0 + lean : 1};
            for (int k = 0; k < 6; k++) {
                const int bits = (int[]){0, 1, 3, 0, 3, 2}[k];
                float *corner = triangles[2 * tile + k / 3].corners[k % 3];
                corner[0] = (float)(x[bits & 1] + dice_between(&dice, -1e-5, 1e-5));
                corner[1] = (float)((strip + (bits >> 1)) / 4.0 + dice_between(&dice, -1e-5, 1e-5));
                corner[2] = (float)dice_between(&dice, -1e-6, 1e-6);
            }
        }
        ShoalError error;
        Terrain *mesh = trimesh_create(triangles, 32, &error), *joined = NULL, *again = NULL;
        assert_succeeds(
            mesh && seams_join(mesh, &joined, &error) && seams_join(joined, &again, &error), error);
        assert_near(open_length(joined), 4, 1e-3);
        assert_null(again);
        free(joined);
        free(mesh);
    }
}

static void put_corner(Triangle *triangle, int index, Vec at)
{
    for (int axis = 0; axis < 3; axis++)
        triangle->corners[index][axis] = (float)dot(at, basis(axis));
}

/* A disc whose slivers all meet at its middle, with a ring of loose flaps just off its rim. */
static void seams_round_a_fan_of_slivers_are_all_joined(UNUSED void **state)
{
    enum {
        SLIVERS = 30000,
        SLIVERS_PER_FLAP = 100,
        FLAPS = SLIVERS / SLIVERS_PER_FLAP
    };
    static Triangle triangles[SLIVERS + FLAPS];
    for (int i = 0; i < SLIVERS; i++) {
        const double from = 2 * M_PI * i / SLIVERS, to = 2 * M_PI * ((i + 1) % SLIVERS) / SLIVERS;
        const Vec a = vec(cos(from), sin(from), 0), b = vec(cos(to), sin(to), 0);
        put_corner(&triangles[i], 1, a);
        put_corner(&triangles[i], 2, b);
        if (i % SLIVERS_PER_FLAP == 0) {
            Triangle *flap = &triangles[SLIVERS + i / SLIVERS_PER_FLAP];
            put_corner(flap, 0, plus(a, vec(0, 0, 1e-6)));
            put_corner(flap, 1, times(a, 1.01));
            put_corner(flap, 2, plus(b, vec(0, 0, 1e-6)));
        }
    }
    ShoalError error;
    Terrain *mesh = trimesh_create(triangles, SLIVERS + FLAPS, &error), *joined = NULL;
    assert_succeeds(mesh && seams_join(mesh, &joined, &error), error);
    assert_int_equal(mesh->vertex_count, 1 + SLIVERS + 3 * FLAPS);
    assert_int_equal(joined->vertex_count, 1 + SLIVERS + FLAPS);
    free(joined);
    free(mesh);
}

/* Loose triangles, each with a corner within a gap's width of all the others. */
static void tangle_whose_seams_cannot_be_found_is_refused(UNUSED void **state)
{
    static Triangle triangles[20000];
    Dice dice = {1};
    for (size_t i = 0; i < 3 * COUNT_OF(triangles); i++)
        put_corner(&triangles[i / 3], (int)(i % 3), times(dice_direction(&dice), i % 3 ? 1 : 1e-5));
    ShoalError error;
    Terrain *mesh = trimesh_create(triangles, COUNT_OF(triangles), &error), *joined = NULL;
    assert_succeeds(mesh, error);
    assert_false(seams_join(mesh, &joined, &error));
    assert_bad_input(error, "weld its vertices");
    free(mesh);
}

static void thin_plate_keeps_both_its_faces(UNUSED void **state)
{
    Triangle triangles[12];
    add_box(triangles, vec(0, 0, 0), vec(2, 2, 1e-4), &(Dice){1});
    ShoalError error;
    Terrain *mesh = trimesh_create(triangles, 12, &error), *joined = NULL;
    assert_succeeds(mesh && seams_join(mesh, &joined, &error), error);
    assert_null(joined);
    free(mesh);
}

static void box_slides_over_a_seam_as_on_one_slab(UNUSED void **state)
{
    Crowd crowd = after_two_seconds(scene_printf(
        "{'bodies': [{'shape': {'mesh': {'vertices': [[-3, -1, 0], [0, -1, 0], [0, 1, 0], [-3, 1, "
        "0], "
        "[0.0001, -1, 0], [5, -1, 0], [5, 1, 0], [0.0001, 1, 0], [0.0001, 0.02, 0]], 'triangles': "
        "[[0, 1, 2], "
        "[0, 2, 3], [4, 5, 8], [8, 5, 6], [8, 6, 7]]}}}, {'shape': {'box': [0.2, 0.2, 0.2]}, "
        "'position': [-0.5, 0, 0.1], 'velocity': [4, 0, 0]}]}"));
    assert_relative(crowd.bodies[1].position.x + 0.5, 4 * 4 / (2 * 0.5 * 9.81), 0.02);
    crowd_free(&crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ring_has_the_mass_and_inertia_of_its_mesh),
        cmocka_unit_test(falling_cup_holds_a_ball),
        cmocka_unit_test(chain_of_two_rings_hangs_on_a_peg),
        cmocka_unit_test(module_and_link_that_is_called_concave_keep_the_hole),
        cmocka_unit_test(hulls_are_the_same_without_the_cache_and_need_the_library),
        cmocka_unit_test(shells_weigh_what_they_enclose_however_they_are_wound),
        cmocka_unit_test(floor_of_unmatched_tiles_is_open_only_at_its_rim),
        cmocka_unit_test(seams_round_a_fan_of_slivers_are_all_joined),
        cmocka_unit_test(tangle_whose_seams_cannot_be_found_is_refused),
        cmocka_unit_test(thin_plate_keeps_both_its_faces),
        cmocka_unit_test(box_slides_over_a_seam_as_on_one_slab),
    };
    return cmocka_run_group_tests(tests, write_meshes, scratch_leave);
}
