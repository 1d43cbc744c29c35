/* Solid cubes from triangles, against shapes whose insides are known in closed form. */
#include <string.h>

#include "geometry/pose.h"
#include "geometry/voxelise.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/shape_checks.h"

enum {
    MAX_TRIANGLES = 8192,
    BOX_TRIANGLES = 12
};

typedef struct Mesh {
    Triangle triangles[MAX_TRIANGLES];
    size_t count;
} Mesh;

static Mesh mesh;

static void add_triangle(Vector a, Vector b, Vector c)
{
    const Vector corners[] = {a, b, c};
    for (int i = 0; i < 9; i++)
        mesh.triangles[mesh.count].corners[i / 3][i % 3] = (float)corners[i / 3].at[i % 3];
    mesh.count++;
}

/* Two triangles a face, in the order -x, +x, -y, +y, -z, +z. */
static void add_box(Vector middle, Vector size, Rotation turn)
{
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, u = (axis + 2 - face % 2) % 3, v = 3 - axis - u;
        Vector corners[4];
        for (int i = 0; i < 4; i++) {
            Vector own;
            own.at[axis] = size.at[axis] * (face % 2 - 0.5);
            own.at[u] = size.at[u] * ((i == 1 || i == 2) - 0.5);
            own.at[v] = size.at[v] * ((i >= 2) - 0.5);
            corners[i] = vector_add(middle, rotation_apply(turn, own));
        }
        add_triangle(corners[0], corners[1], corners[2]);
        add_triangle(corners[0], corners[2], corners[3]);
    }
}

static void add_cube(double x, double side)
{
    add_box((Vector){{x, 0, 0}}, (Vector){{side, side, side}}, (Rotation){.w = 1});
}

static void flip(size_t first, size_t count)
{
    for (Triangle *t = &mesh.triangles[first]; t < &mesh.triangles[first + count]; t++) {
        const Triangle before = *t;
        memcpy(t->corners[0], before.corners[1], sizeof t->corners[0]);
        memcpy(t->corners[1], before.corners[0], sizeof t->corners[0]);
    }
}

static void remove_face(size_t face)
{
    mesh.count -= 2;
    memmove(&mesh.triangles[2 * face], &mesh.triangles[2 * face + 2],
            (mesh.count - 2 * face) * sizeof(Triangle));
}

/* Empties the mesh. */
static ShoalShape *voxelised(int size, ShoalError *error)
{
    Sketch sketch = {.upright = upright_find("z", NULL)};
    ShoalShape *shape = voxelise(mesh.triangles, mesh.count, size, &sketch, error)
                            ? sketch_to_shape(&sketch, "mesh", false, error)
                            : NULL;
    sketch_free(&sketch);
    mesh.count = 0;
    return shape;
}

static ShoalShape *solid(int size)
{
    ShoalError error;
    return shape_or_fail(voxelised(size, &error), &error);
}

static void assert_gives(int size, size_t cubes, const char *note)
{
    ShoalShape *shape = solid(size);
    assert_int_equal(shape->cubes, cubes);
    if (note)
        assert_contains(shoal_shape_notes(shape), note);
    else
        assert_string_equal(shoal_shape_notes(shape), "");
    shoal_shape_free(shape);
}

static Vector on_torus(int i, int j, double ring, double tube)
{
    const double a = 2 * M_PI * (i % 64) / 64, b = 2 * M_PI * (j % 64) / 64;
    return (Vector){
        {(ring + tube * cos(b)) * cos(a), (ring + tube * cos(b)) * sin(a), tube * sin(b)}};
}

static void torus_has_its_closed_form_volume(UNUSED void **state)
{
    for (int n = 0; n < 64 * 64; n++) {
        const int i = n / 64, j = n % 64;
        add_triangle(on_torus(i, j, 3, 1), on_torus(i + 1, j, 3, 1), on_torus(i + 1, j + 1, 3, 1));
        add_triangle(on_torus(i, j, 3, 1), on_torus(i + 1, j + 1, 3, 1), on_torus(i, j + 1, 3, 1));
    }
    ShoalShape *shape = solid(80);
    assert_memory_equal(shape->size, ((int[]){80, 80, 20}), sizeof shape->size);
    assert_relative((double)shape->cubes / 1000, 2 * M_PI * M_PI * 3, 0.01);
    assert_int_equal(shape->components, 1);
    shoal_shape_free(shape);
}

/* Every centre inside is a cube, and no cube is further out than its own half diagonal. */
static void turned_boxes_agree_with_a_test_of_each_centre(UNUSED void **state)
{
    Dice dice = {1};
    for (int trial = 0; trial < 40; trial++) {
        Vector axis, size;
        for (int i = 0; i < 3; i++) {
            axis.at[i] = dice_roll(&dice, 100) - 49.5;
            size.at[i] = 4 + dice_roll(&dice, 60) / 10.0;
        }
        const double angle = dice_roll(&dice, 314) / 100.0;
        const Rotation turn = {cos(angle), vector_scale(vector_direction(axis), sin(angle))};
        add_box((Vector){{0}}, size, turn);
        /* Two far cubes fix the grid: one unit a cell, with the middle at 11.5. */
        add_box((Vector){{-11.5, -11.5, -11.5}}, (Vector){{1, 1, 1}}, (Rotation){.w = 1});
        add_box((Vector){{11.5, 11.5, 11.5}}, (Vector){{1, 1, 1}}, (Rotation){.w = 1});
        flip(0, trial % 2 ? mesh.count : 0);
        ShoalShape *shape = solid(24);
        assert_int_equal(shape_volume(shape->size), 24 * 24 * 24);
        for (size_t i = 1; i + 1 < shape_volume(shape->size); i++) {
            int at[3];
            shape_coordinates(shape->size, i, at);
            const Vector own = rotation_apply(rotation_inverse(turn),
                                              (Vector){{at[0] - 11.5, at[1] - 11.5, at[2] - 11.5}});
            const Vector out = vector_add_scaled(vector_magnitudes(own), size, -0.5);
            const double outside = fmax(out.at[0], fmax(out.at[1], out.at[2]));
            assert_true(shape->cells[i] ? outside < sqrt(0.75) : outside > -1e-4);
        }
        shoal_shape_free(shape);
    }
}

/* The diagonals of a cube's faces run exactly through rays. */
static void cube_is_full_at_every_size(UNUSED void **state)
{
    for (int size = 1; size <= 12; size++) {
        add_cube(1e3, 0.25);
        assert_gives(size, (size_t)size * (size_t)size * (size_t)size, NULL);
    }
}

static void inside_out_overlapping_and_hollow_meshes_need_no_note(UNUSED void **state)
{
    add_cube(0, 4);
    flip(0, BOX_TRIANGLES);
    assert_gives(4, 64, NULL);
    add_cube(0, 4);
    add_cube(2, 4);
    assert_gives(6, 96, NULL);
    add_cube(0, 4);
    add_cube(0, 2);
    flip(BOX_TRIANGLES, BOX_TRIANGLES);
    assert_gives(4, 64 - 8, NULL);
}

static void open_flipped_and_walled_meshes_are_filled_with_a_note(UNUSED void **state)
{
    for (size_t face = 0; face < 6; face++) {
        add_cube(0, 4);
        remove_face(face);
        assert_gives(4, 64, "holes");
        add_cube(0, 4);
        remove_face(face);
        remove_face((face + 2) % 5);
        ShoalShape *shape = solid(4);
        assert_int_equal(shape->cubes, 64);
        shoal_shape_free(shape);
        add_cube(0, 4);
        flip(2 * face, 3 - face / 5);
        assert_gives(4, 64, "flipped faces");
    }
    add_cube(4, 4);
    remove_face(0);
    add_cube(0, 4);
    assert_gives(8, 128, "inner walls");
}

static void thin_walls_become_one_cube_thick_and_one_piece(UNUSED void **state)
{
    add_cube(0, 6);
    add_cube(0, 5.9);
    flip(BOX_TRIANGLES, BOX_TRIANGLES);
    assert_gives(6, 216 - 64, "thinner than a cube, 152 cubes");
    add_triangle((Vector){{1, 0, 0}}, (Vector){{0, 1, 0}}, (Vector){{0, 0, 1}});
    ShoalShape *shape = solid(12);
    assert_int_equal(shape->components, 1);
    assert_between((double)shape->cubes, 72, 3 * 72); /* Its shadow covers 72 cells. */
    shoal_shape_free(shape);
}

/* Between two circles, from their centres and radii, turned about the origin. */
static void add_band(Vector from, double from_radius, Vector to, double to_radius, Rotation turn)
{
    for (int i = 0; i < 48; i++) {
        Vector corners[4];
        for (int k = 0; k < 4; k++) {
            const double angle = 2 * M_PI * ((i + (k == 1 || k == 2)) % 48) / 48;
            corners[k] = rotation_apply(
                turn, vector_add_scaled(k < 2 ? from : to, (Vector){{cos(angle), sin(angle), 0}},
                                        k < 2 ? from_radius : to_radius));
        }
        add_triangle(corners[0], corners[1], corners[2]);
        add_triangle(corners[0], corners[2], corners[3]);
    }
}

static void add_tube(double inner, double height, Rotation turn)
{
    const Vector foot = {{0}}, top = {{0, 0, height}};
    add_band(foot, 1, top, 1, turn);
    add_band(top, 1, top, inner, turn);
    add_band(top, inner, foot, inner, turn);
    add_band(foot, inner, foot, 1, turn);
}

/* Whether a walk through the empty cells of a layer, even past corners, leads out of the box. */
static bool leaks(const ShoalShape *shape, int z)
{
    enum {
        WIDEST = 64
    };
    bool is_reached[WIDEST][WIDEST] = {{false}};
    int queue[WIDEST * WIDEST][2] = {{shape->size[0] / 2, shape->size[1] / 2}};
    for (int visited = 0, queued = !shoal_shape_cell(shape, queue[0][0], queue[0][1], z);
         visited < queued; visited++)
        for (int i = 0; i < 9; i++) {
            const int x = queue[visited][0] + i % 3 - 1, y = queue[visited][1] + i / 3 - 1;
            if (x < 0 || y < 0 || x == shape->size[0] || y == shape->size[1])
                return true;
            if (!is_reached[x][y] && !shoal_shape_cell(shape, x, y, z)) {
                is_reached[x][y] = true;
                queue[queued][0] = x;
                queue[queued++][1] = y;
            }
        }
    return false;
}

static void tube_is_one_closed_wall_at_every_size(UNUSED void **state)
{
    Dice dice = {2};
    for (int trial = 0; trial < 300; trial++) {
        const int size = 1 + trial % 30;
        add_tube(0.7 + dice_roll(&dice, 290) / 1000.0, 0.5 + dice_roll(&dice, 300) / 100.0,
                 (Rotation){.w = 1});
        ShoalShape *shape = solid(size);
        assert_int_equal(shape->components, 1);
        for (int z = 0; z < shape->size[2]; z++)
            assert_false(leaks(shape, z));
        if (shape->size[0] >= 5)
            assert_false(shoal_shape_cell(shape, shape->size[0] / 2, shape->size[1] / 2, 0));
        shoal_shape_free(shape);
    }
}

static Vector random_vector(Dice *dice)
{
    return (Vector){{dice_roll(dice, 200) / 100.0 - 0.995, dice_roll(dice, 200) / 100.0 - 0.995,
                     dice_roll(dice, 200) / 100.0 - 0.995}};
}

/* Tilted tubes, ribbons that wander, and blocks on a thread that is only pushed into them. */
static void connected_mesh_gives_a_connected_shape(UNUSED void **state)
{
    Dice dice = {3};
    for (int trial = 0; trial < 600; trial++) {
        const Rotation turn =
            rotation_about(vector_direction(random_vector(&dice)), dice_roll(&dice, 314) / 100.0);
        Vector a = random_vector(&dice), b = vector_add_scaled(a, random_vector(&dice), 0.05);
        if (trial % 3 == 0)
            add_tube(0.8 + dice_roll(&dice, 199) / 1000.0, 3, turn);
        for (int i = 0; trial % 3 == 1 && i < 24; i++) {
            const Vector next = vector_add_scaled(a, random_vector(&dice), i % 2 ? 0.05 : 1);
            add_triangle(b, a, next);
            b = a;
            a = next;
        }
        if (trial % 3 == 2) {
            const Vector end = rotation_apply(turn, (Vector){{2, 0, 0}});
            add_box(end, (Vector){{1, 1, 1}}, turn);
            add_box(vector_scale(end, -1), (Vector){{1, 1, 1}}, (Rotation){.w = 1});
            add_box((Vector){{0}}, (Vector){{4, 0.01, 0.01}}, turn);
        }
        ShoalShape *shape = solid(8 + dice_roll(&dice, 16));
        assert_int_equal(shape->components, 1);
        shoal_shape_free(shape);
    }
}

static void thread_keeps_its_length_and_a_loose_speck_is_left_out(UNUSED void **state)
{
    add_cube(0, 4);
    add_box((Vector){{6, 0.3, 0.3}}, (Vector){{8.2, 0.1, 0.1}}, (Rotation){.w = 1});
    add_box((Vector){{8, -1.8, -1.8}}, (Vector){{0.1, 0.1, 0.1}}, (Rotation){.w = 1});
    assert_gives(12, 64 + 8, "Left out 1 loose part");
}

static void solids_a_cube_apart_stay_apart(UNUSED void **state)
{
    for (int size = 9; size <= 24; size++) {
        add_cube(0, 4);
        add_cube(5.05, 4);
        ShoalShape *shape = solid(size);
        assert_int_equal(shape->components, 2);
        shoal_shape_free(shape);
    }
}

static void assert_refused(int size, const char *message)
{
    ShoalError error;
    assert_null(voxelised(size, &error));
    assert_bad_input(error, message);
}

static void meshes_with_no_answer_name_the_cause(UNUSED void **state)
{
    assert_refused(4, "no faces");
    add_cube(NAN, 1);
    assert_refused(4, "not a finite number");
    add_cube(3, 0);
    assert_refused(4, "at one point");
    add_cube(0, 1);
    assert_refused(VOXELISE_MAX_SIZE + 1, "from 1 to 256");
    add_triangle((Vector){{0, 0, 0}}, (Vector){{1, 1, 1}}, (Vector){{2, 2, 2}});
    assert_refused(4, "slips between the cubes");
    while (mesh.count < MAX_TRIANGLES)
        add_triangle((Vector){{1, 0, 0}}, (Vector){{0, 1, 0}}, (Vector){{0, 0, 1}});
    assert_refused(VOXELISE_MAX_SIZE, "too many long triangles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(torus_has_its_closed_form_volume),
        cmocka_unit_test(turned_boxes_agree_with_a_test_of_each_centre),
        cmocka_unit_test(cube_is_full_at_every_size),
        cmocka_unit_test(inside_out_overlapping_and_hollow_meshes_need_no_note),
        cmocka_unit_test(open_flipped_and_walled_meshes_are_filled_with_a_note),
        cmocka_unit_test(thin_walls_become_one_cube_thick_and_one_piece),
        cmocka_unit_test(tube_is_one_closed_wall_at_every_size),
        cmocka_unit_test(connected_mesh_gives_a_connected_shape),
        cmocka_unit_test(thread_keeps_its_length_and_a_loose_speck_is_left_out),
        cmocka_unit_test(solids_a_cube_apart_stay_apart),
        cmocka_unit_test(meshes_with_no_answer_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
