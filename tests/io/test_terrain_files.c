/* Heightfields, meshes and hulls in scene files, and in the files that a run writes. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "io/mesh/mesh_file.h"
#include "io/shapes/legend.h"
#include "model/identity.h"
#include "support/ground.h"
#include "support/program.h"
#include "support/scratch.h"

#define SHAPE(text) "{'bodies': [{'shape': " text "}]}"
#define TRIANGLE "'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0]]"

static const Terrain *terrain_of(const ShoalScene *scene)
{
    assert_true(scene->bodies[0].is_static);
    return scene->bodies[0].collider.terrain;
}

static void assert_vertex(const Terrain *terrain, size_t index, Vec expected)
{
    const Vector found = terrain_vertex(terrain, index);
    assert_below(distance(vec(found.at[0], found.at[1], found.at[2]), expected), 1e-6);
}

static void file_with_terrain_gives_every_value(UNUSED void **state)
{
    ShoalScene *scene = shoal_scene_load(SOURCE_DIR "/tests/fixtures/scene-v1-terrain.json", NULL);
    assert_non_null(scene);
    assert_vertex(terrain_of(scene), 1, vec(0, -0.5, 0.1));
    assert_vertex(terrain_of(scene), 5, vec(1, 0.5, -0.3));
    const Terrain *hills = scene->bodies[1].collider.terrain,
                  *mesh = scene->bodies[2].collider.terrain;
    assert_true(hills->head.columns == 9 && hills->head.rows == 5);
    assert_near(hills->centre.at[2], 0.25, 1e-7);
    assert_near(hills->half_edges.at[2], 0.25, 1e-7);
    assert_true(mesh->vertex_count == 4 && mesh->triangle_count == 2);
    assert_vertex(mesh, 3, vec(2, 3, 0.5));
    shoal_scene_free(scene);
}

static uint64_t identity_of(const char *shape)
{
    ShoalScene *scene = scene_printf(SHAPE("%s"), shape);
    Text lines = {0};
    identity_of_scene(&lines, scene);
    const uint64_t hash = identity_hash(lines.data);
    text_free(&lines);
    shoal_scene_free(scene);
    return hash;
}

static void identity_tells_apart_ground_with_the_same_bounds(UNUSED void **state)
{
    static const char *const shapes[] = {
        "{'heightfield': {'size': [2, 2, 1], 'seed': 1}}",
        "{'heightfield': {'size': [2, 2, 1], 'seed': 2}}",
        "{'heightfield': {'size': [2, 2], 'heights': [[0, 1], [0, 0]]}}",
        "{'heightfield': {'size': [2, 2], 'heights': [[0, 1], [1, 0]]}}",
        "{'mesh': {'vertices': [[0,0,0], [1,0,0], [0,1,0], [1,1,1]], 'triangles': [[0,1,2], "
        "[1,3,2]]}}",
        "{'mesh': {'vertices': [[0,0,0], [1,0,0], [0,1,0], [1,1,1]], 'triangles': [[0,1,2], "
        "[0,3,2]]}}"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (size_t j = 0; j <= i; j++)
            assert_int_equal(identity_of(shapes[i]) == identity_of(shapes[j]), i == j);
}

static void hills_are_about_a_wavelength_apart(UNUSED void **state)
{
    ShoalScene *scene =
        scene_printf(SHAPE("{'heightfield': {'size': [100, 4, 1], 'wavelength': 2}}"));
    const Terrain *field = terrain_of(scene);
    double tops = 0;
    for (size_t i = 1; i + 1 < field->vertex_count; i++)
        tops += field->rows[i].x > fmaxf(field->rows[i - 1].x, field->rows[i + 1].x);
    assert_relative(100 * field->head.rows / tops, 2.0, 0.3);
    shoal_scene_free(scene);
}

/* Two by two pixels: black and white above, then 20% and 40%. */
static void write_picture(const char *path, png_uint_32 format)
{
    static const png_uint_16 deep[] = {0, 65535, 13107, 26214};
    png_byte pixels[16];
    const size_t channels = PNG_IMAGE_PIXEL_CHANNELS(format);
    for (size_t i = 0; i < 4 * channels; i++)
        pixels[i] = (png_byte)(deep[i / channels] / 257);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format};
    const void *data = format == PNG_FORMAT_LINEAR_Y ? (const void *)deep : pixels;
    assert_true(png_image_write_to_file(&image, path, 0, data, 0, NULL));
}

static void pictures_of_any_depth_are_found_beside_the_scene(UNUSED void **state)
{
    static const png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB,
                                          PNG_FORMAT_RGBA, PNG_FORMAT_LINEAR_Y};
    assert_true(directory_make("far/away", NULL));
    scratch_write("far/scene.json",
                  "{\"bodies\": [{\"shape\": {\"heightfield\": {\"size\": [4, 2, 5], "
                  "\"file\": \"away/hills.png\"}}}]}");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        write_picture("far/away/hills.png", formats[i]);
        ShoalScene *scene = shoal_scene_load("far/scene.json", NULL);
        assert_non_null(scene);
        assert_vertex(terrain_of(scene), 0, vec(-2, -1, 1));
        assert_vertex(terrain_of(scene), 1, vec(2, -1, 2));
        assert_vertex(terrain_of(scene), 3, vec(2, 1, 5));
        shoal_scene_free(scene);
    }
}

static void mesh_files_give_ground_and_hulls(UNUSED void **state)
{
    scratch_write("corner.OBJ",
                  "v 0 0 0\nv 1000 0 0\nv 0 1000 0\nv 0 0 1000\nf 1 3 2\nf 1 2 4\nf 1 4 3\n");
    ShoalScene *scene = scene_printf(
        "{'bodies': [{'shape': {'mesh': {'file': 'corner.OBJ', 'scale': 0.001}}}, "
        "{'shape': {'hull': {'file': 'corner.OBJ', 'scale': [0.001, -0.002, 0.003]}}}]}");
    assert_true(terrain_of(scene)->vertex_count == 4 && terrain_of(scene)->triangle_count == 3);
    assert_near(terrain_of(scene)->half_edges.at[2], 0.5, 1e-7);
    assert_relative(scene->bodies[1].mass, 1000.0, 1e-6);
    shoal_scene_free(scene);
}

static void hull_of_too_many_corners_keeps_its_shape(UNUSED void **state)
{
    static Vector points[20000];
    Dice dice = {1};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const Vec way = dice_direction(&dice);
        points[i] = (Vector){{way.x, 2 * way.y, 3 * way.z}};
    }
    Hull *hull = hull_create_thinned(points, COUNT_OF(points), NULL);
    assert_non_null(hull);
    assert_in_range(hull->vertex_count, 240, HULL_MAX_VERTICES);
    assert_between(hull->moments.volume / (8 * M_PI), 0.96, 1);
    free(hull);
}

static double waves(double x, double y)
{
    return 0.2 * sin(2 * x) * cos(y);
}

static void recordings_hold_the_ground_or_a_likeness(UNUSED void **state)
{
    for (ColliderKind kind = COLLIDER_HEIGHTFIELD; kind <= COLLIDER_MESH; kind++) {
        ShoalScene *scene = scene_printf("{'bodies': [{%s}]}", ground_json(kind, waves, 4, 40));
        const LegendPlan plan = {.identity = "kind=scene\n",
                                 .timestep = 0.01,
                                 .kind_count = 1,
                                 .colliders = &scene->bodies[0].collider};
        Legend legend;
        assert_true(legend_create(&legend, &plan, NULL));
        assert_int_equal(terrain_of(legend.kinds)->triangle_count, 3200);
        Terrain *likeness = terrain_coarsened(terrain_of(legend.kinds), 1000, NULL);
        assert_in_range(likeness->triangle_count, 200, 1000);
        for (size_t i = 0; i < likeness->vertex_count; i++) {
            const Vector vertex = terrain_vertex(likeness, i);
            assert_near(vertex.at[2], waves(vertex.at[0], vertex.at[1]), 0.16);
        }
        free(likeness);
        legend_free(&legend);
        shoal_scene_free(scene);
    }
}

static void example_is_recorded_in_every_format(UNUSED void **state)
{
    static const char *const formats[] = {"gsd", "xyz", "pvd"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char line[1024];
        snprintf(line, sizeof line,
                 "run %s/examples/terrain.json --steps 10 --final end.csv --trajectory land.%s",
                 SOURCE_DIR, formats[i]);
        Outcome outcome = program_succeed(line);
        outcome_free(&outcome);
    }
    char *states = scratch_read("end.csv");
    assert_contains(states, "hills,");
    free(states);
}

static void bad_ground_gives_its_path_and_a_remedy(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {SHAPE("{'heightfield': [1, 1, 1]}"), "heightfield: expected {\"size\""},
        {SHAPE("{'heightfield': {}}"), "heightfield.size: missing; give a list"},
        {SHAPE("{'heightfield': {'size': [1, 1]}}"), "ends with the height"},
        {SHAPE("{'heightfield': {'size': [1, -1, 1]}}"), "size[1]: must be positive"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1], 'samples': [1, 9]}}"), "samples[0]: must be"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1], 'samples': [9000, 9000]}}"), "so use fewer"},
        {SHAPE("{'heightfield': {'size': [1e4, 1, 1], 'wavelength': 1e-5}}"), "so use fewer"},
        {SHAPE("{'heightfield': {'size': [1, 1], 'heights': [0, 1]}}"), "a list of rows"},
        {SHAPE("{'heightfield': {'size': [1, 1], 'heights': [[0, 1]]}}"), "at least 2 by 2"},
        {SHAPE("{'heightfield': {'size': [1, 1], 'heights': [[0, 1], [0]]}}"),
         "heights[1]: expected a list of 2"},
        {SHAPE("{'heightfield': {'size': [1, 1], 'heights': [[0, 1], [0, null]]}}"),
         "heights[1][1]: expected a number"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1], 'file': 'a.png', 'seed': 2}}"),
         "seed: has no use beside \"file\""},
        {SHAPE("{'heightfield': {'size': [1, 1, 1], 'file': 'absent.png'}}"), "file: absent.png"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1], 'file': 'line.obj'}}"), "line.obj: not a PNG"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1], 'file': 'cut.png'}}"), "cut short"},
        {SHAPE("{'mesh': {}}"), "needs either \"file\""},
        {SHAPE("{'mesh': {'file': 3}}"), "file: expected the name of a file"},
        {SHAPE("{'mesh': {'file': 'cut.png'}}"), "expected a .obj, .stl"},
        {SHAPE("{'mesh': {'file': 'line.obj'}}"), "line.obj: has no triangle with any area"},
        {SHAPE("{'mesh': {'file': 'line.obj', 'scale': 1e4}}"), "0.001 for millimetres"},
        {SHAPE("{'mesh': {'file': 'line.obj', 'scale': 0}}"), "scale: must not be zero"},
        {SHAPE("{'mesh': {" TRIANGLE "}}"), "triangles: expected a list"},
        {SHAPE("{'mesh': {" TRIANGLE ", 'triangles': [[1, 2, 3]]}}"),
         "triangles[0]: expected a list of three vertices, numbered from 0 to 2"},
        {SHAPE("{'hull': {'file': 'absent.stl'}}"), "hull.file: absent.stl"},
        {SHAPE("{'hull': {'file': 'line.obj'}}"), "on one line"},
        {SHAPE("{'compound': [{'shape': {'mesh': {}}}]}"), "cannot be a part"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1]}}, 'static': false"),
         "a heightfield cannot move freely"},
        {SHAPE("{'heightfield': {'size': [1, 1, 1]}}, 'velocity': [1, 0, 0]"), "cannot move"},
    };
    scratch_write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
    write_picture("cut.png", PNG_FORMAT_RGB);
    size_t size;
    char *bytes = file_read("cut.png", 1000, &size, NULL);
    assert_true(file_write("cut.png", bytes, size - 22, NULL));
    free(bytes);
    assert_each_refused(cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(file_with_terrain_gives_every_value),
        cmocka_unit_test(identity_tells_apart_ground_with_the_same_bounds),
        cmocka_unit_test(hills_are_about_a_wavelength_apart),
        cmocka_unit_test(pictures_of_any_depth_are_found_beside_the_scene),
        cmocka_unit_test(mesh_files_give_ground_and_hulls),
        cmocka_unit_test(hull_of_too_many_corners_keeps_its_shape),
        cmocka_unit_test(recordings_hold_the_ground_or_a_likeness),
        cmocka_unit_test(example_is_recorded_in_every_format),
        cmocka_unit_test(bad_ground_gives_its_path_and_a_remedy),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
