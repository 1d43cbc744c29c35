/* Mesh files in, and STL out. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/count_of.h"
#include "base/file.h"
#include "geometry/space.h"
#include "io/mesh/stl.h"
#include "io/shapes/shape_file.h"
#include "support/message.h"
#include "support/program.h"
#include "support/random_shape.h"
#include "support/scratch.h"
#include "support/shape_checks.h"

static const ShoalShapeOptions four_cubes = {.size = 4};

static void need_assimp(void)
{
    ShoalError error;
    ShoalShape *shape = shoal_shape_load(SHAPE_FIXTURES "tripod.stl", &error);
    if (!shape && strstr(error.message, "this build reads no meshes: install libassimp-dev"))
        skip();
    shoal_shape_free(shape);
}

/* Each is three overlapping boxes. The glTF ones are one box that nodes scale and mirror. */
static void every_format_gives_the_tripod_the_same_way_round(UNUSED void **state)
{
    need_assimp();
    static const char *const names[] = {".stl", "-text.stl", ".ply",  "-text.ply",
                                        ".obj", ".off",      ".gltf", ".glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, SHAPE_FIXTURES "tripod%s", names[i]);
        assert_shape_is(shape_from_file(path, four_cubes), TRIPOD);
        size_t size;
        char *bytes = file_read(path, 10000, &size, NULL);
        if (strcmp(names[i], ".gltf") != 0)
            assert_shape_is(shape_read(bytes, size, "/dev/stdin", &four_cubes, NULL), TRIPOD);
        free(bytes);
    }
}

static size_t triangles_in(const char *name, const char *text)
{
    ShoalShape *shape = shape_read(text, strlen(text), name, &four_cubes, NULL);
    assert_non_null(shape);
    const size_t triangles = shape->source.triangles;
    assert_near(shape->source.extent[0], 1.5, 1e-6);
    shoal_shape_free(shape);
    return triangles;
}

static void mesh_as_people_type_it_keeps_every_face(UNUSED void **state)
{
    need_assimp();
    static const char *const files[][2] = {
        {"a.obj",
         "v 0 0 0\n  v 1.5 0 0\n\tv 0 1 0\nv 0 0 1\nf 1 3 2\n f 1 2 4\n\tf 1 4 3\nf 2 3 4"},
        {"a.obj",
         "v -.5 0 0\nv 1. .0 .0\nv .0 .9 0\nv 0 0 .9\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"},
        {"a.obj", "# C:\\parts\\\nv 0 0 0 # origin\nv 1.5 0 0#x\nv 0 1 0\nv 0 0 1\nf 1 3 2 # base\n"
                  "f 1 2 \\\n  4\nf 1 4\\\n 3\nf 2 3 4 # 4th\n"},
        {"a.off",
         "OFF\n# four of each\n4 4 0\n0 0 0\n 1.5 0 0\n0 .9 0 # y\n0 0 1\n\n# faces\n3 0 2 1\n"
         "  3 0 1 3\n# and\n3 0 3 2\n3 1 2 3\n"}};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_int_equal(triangles_in(files[i][0], files[i][1]), 4);
}

static void command_line_takes_a_size_and_an_up_axis(UNUSED void **state)
{
    need_assimp();
    Outcome outcome = program_succeed("shape " SHAPE_FIXTURES "tripod.obj --size 12 --up z");
    assert_contains(outcome.out, "189 cubes in a box of 12 x 6 x 9");
    assert_contains(outcome.out, "From 36 triangles, of extent 4 x 2 x 3");
    outcome_free(&outcome);
    program_refuse("assemble " SHAPE_FIXTURES "tripod.stl --size 20 --up x", "tank_height=22cm");
    program_refuse("shape " SHAPE_FIXTURES "tripod.stl --size 1e6", "256");
}

static void mesh_that_is_cut_short_is_refused(UNUSED void **state)
{
    static const char *const paths[] = {
        SHAPE_FIXTURES "tripod.stl", SHAPE_FIXTURES "tripod-text.stl", SHAPE_FIXTURES "tripod.ply",
        SHAPE_FIXTURES "tripod-text.ply", SHAPE_FIXTURES "tripod.glb"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size;
        char *bytes = file_read(paths[i], 10000, &size, NULL);
        const size_t optional_ending = strstr(paths[i], "text.stl") ? 8
                                       : strstr(paths[i], "text")   ? 2
                                                                    : 0;
        for (size_t cut = 1; cut < size - optional_ending; cut++)
            assert_bytes_refused(paths[i], bytes, cut, "cut short");
        free(bytes);
    }
}

static void absurd_meshes_are_refused(UNUSED void **state)
{
    need_assimp();
    static const char *const cases[][3] = {
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n0\n",
         "less than its header counts"},
        {"a.off", "OFF\n300000000 300000000 0\n0 0 0\n", "a.off: "},
        {"a.obj", "v 0 0 0\nf 1 2 99\n", "a.obj: not a sound .obj mesh"},
        {"a.obj", "v 0 0 0\nv 1 1 1\nl 1 2\n", "no faces"},
        {"a.obj", "# A cloud\nv 0 0 0\nv 1 1 1\nv 0 1 0\n", "points and lines enclose nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_bytes_refused(cases[i][0], cases[i][1], strlen(cases[i][1]), cases[i][2]);
}

static void gltf_whose_buffer_is_no_ordinary_file_is_refused(UNUSED void **state)
{
    need_assimp();
    char *model = file_read(SHAPE_FIXTURES "tripod.gltf", 10000, NULL, NULL);
    assert_bytes_refused("moved.gltf", model, strlen(model), "unit");
    assert_int_equal(mkfifo("unit-box.bin", 0666), 0);
    assert_bytes_refused("moved.gltf", model, strlen(model), "unit");
    free(model);
}

static Vector stl_vector(const char *stl, size_t triangle, size_t which)
{
    float at[3];
    memcpy(at, stl + STL_HEADER_BYTES + triangle * STL_TRIANGLE_BYTES + which * sizeof at,
           sizeof at);
    return (Vector){{at[0], at[1], at[2]}};
}

static size_t count_edges(const char *stl, size_t triangles, Vector from, Vector to)
{
    size_t count = 0;
    for (size_t i = 0; i < 3 * triangles; i++)
        count += vector_length(vector_sub(stl_vector(stl, i / 3, 1 + i % 3), from)) == 0 &&
                 vector_length(vector_sub(stl_vector(stl, i / 3, 1 + (i + 1) % 3), to)) == 0;
    return count;
}

static void assert_closed_and_outward(const char *stl, size_t triangles, size_t cubes)
{
    double volume = 0;
    for (size_t t = 0; t < triangles; t++) {
        const Vector p[] = {stl_vector(stl, t, 1), stl_vector(stl, t, 2), stl_vector(stl, t, 3)};
        const Vector normal = vector_cross(vector_sub(p[1], p[0]), vector_sub(p[2], p[0]));
        assert_near(vector_dot(normal, stl_vector(stl, t, 0)), 1, 0);
        volume += vector_dot(p[0], normal) / 6;
        for (int i = 0; i < 3; i++)
            assert_int_equal(count_edges(stl, triangles, p[i], p[(i + 1) % 3]),
                             count_edges(stl, triangles, p[(i + 1) % 3], p[i]));
    }
    assert_near(volume, (double)cubes, 1e-9);
}

static void saved_stl_is_closed_and_outward_and_gives_the_cubes_back(UNUSED void **state)
{
    need_assimp();
    Dice dice = {1};
    for (int trial = 0; trial < 6; trial++) {
        ShoalShape *shape = random_shape(&dice, 5, 25);
        assert_true(shoal_shape_save(shape, "saved.stl", NULL));
        size_t size;
        char *stl = file_read("saved.stl", 1 << 20, &size, NULL);
        assert_closed_and_outward(stl, (size - STL_HEADER_BYTES) / STL_TRIANGLE_BYTES,
                                  shape->cubes);
        const int longest = (int)fmax(shape->size[0], fmax(shape->size[1], shape->size[2]));
        ShoalShape *again = shape_from_file("saved.stl", (ShoalShapeOptions){.size = longest});
        assert_memory_equal(again->size, shape->size, sizeof shape->size);
        for (size_t i = 0; i < shape_volume(shape->size); i++)
            assert_int_equal(!again->cells[i], !shape->cells[i]);
        shoal_shape_free(again);
        shoal_shape_free(shape);
        free(stl);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_tripod_the_same_way_round),
        cmocka_unit_test(mesh_as_people_type_it_keeps_every_face),
        cmocka_unit_test(command_line_takes_a_size_and_an_up_axis),
        cmocka_unit_test(mesh_that_is_cut_short_is_refused),
        cmocka_unit_test(absurd_meshes_are_refused),
        cmocka_unit_test(gltf_whose_buffer_is_no_ordinary_file_is_refused),
        cmocka_unit_test(saved_stl_is_closed_and_outward_and_gives_the_cubes_back),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
