/* Voxel files, cell lists and marks: reading them, and saving them without loss. */
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/file.h"
#include "base/text.h"
#include "io/shapes/shape_file.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/shape_checks.h"

#define MARKED SOURCE_DIR "/tests/fixtures/shape-v2.txt"

static const ShoalShapeOptions plain = {0};

static void every_format_gives_the_tripod_the_same_way_round(UNUSED void **state)
{
    static const char *const paths[] = {SHAPE_FIXTURES "tripod.vox", SHAPE_FIXTURES "tripod.binvox",
                                        SHAPE_FIXTURES "tripod.csv", SHAPE_FIXTURES "tripod.json"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_shape_is(shape_from_file(paths[i], (ShoalShapeOptions){.size = 99}), TRIPOD);
        size_t size;
        char *bytes = file_read(paths[i], 1000, &size, NULL);
        assert_shape_is(shape_read(bytes, size, "/dev/stdin", NULL, NULL), TRIPOD);
        free(bytes);
    }
}

/* A mirror would have the same height, so the arms' handedness is checked too. */
static void each_up_axis_is_a_rotation_that_points_it_up(UNUSED void **state)
{
    static const char *const ups[] = {"x", "+Y", "z", "-x", "-y", "-z"};
    for (int up = 0; up < 6; up++) {
        scratch_write("arms.csv", "x,y,z,order\n0,0,0,0\n1,0,0,1\n0,1,0,2\n0,0,1,3\n");
        ShoalShape *shape = shape_from_file("arms.csv", (ShoalShapeOptions){.up = ups[up]});
        int at[4][3] = {{0}}, m[3][3];
        for (size_t i = 0; i < shape_volume(shape->size); i++)
            if (shape->cells[i])
                shape_coordinates(shape->size, i, at[shape_priority(shape, i)]);
        for (int i = 0; i < 9; i++)
            m[i / 3][i % 3] = at[1 + i / 3][i % 3] - at[0][i % 3];
        assert_int_equal(m[up % 3][2], up < 3 ? 1 : -1);
        int determinant = 0;
        for (int i = 0; i < 3; i++)
            determinant += m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] -
                                      m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
        assert_int_equal(determinant, 1);
        shoal_shape_free(shape);
    }
    scratch_write("upright.txt", TRIPOD);
    assert_shape_is(shape_from_file("upright.txt", (ShoalShapeOptions){.up = "x"}), TRIPOD);
}

/* A bar at x 11 to 13; a pair that a group turns a quarter about z; one cube; two hidden ones. */
static void vox_scene_places_its_visible_models(UNUSED void **state)
{
    ShoalShape *shape = shape_from_file(SHAPE_FIXTURES "scene.vox", plain);
    assert_int_equal(shape->margin[0], 9);
    assert_int_equal(shape->margin[1], 20);
    assert_contains(shoal_shape_notes(shape), "2 hidden objects");
    assert_shape_is(shape, "..#S#\nS#...\n\n.#...\n.....\n");
    shape = shape_from_file(SHAPE_FIXTURES "tripod.vox", plain);
    assert_contains(shoal_shape_notes(shape), "first of 2 frames");
    shoal_shape_free(shape);
}

static void file_cut_anywhere_is_refused(UNUSED void **state)
{
    static const char *const paths[] = {SHAPE_FIXTURES "scene.vox", SHAPE_FIXTURES "tripod.vox",
                                        SHAPE_FIXTURES "tripod.binvox"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        size_t size;
        char *bytes = file_read(paths[i], 10000, &size, NULL);
        for (size_t cut = 0; cut < size; cut++)
            assert_bytes_refused(paths[i], bytes, cut, cut < 10 ? paths[i] : "cut short");
        free(bytes);
    }
}

static void vox_scene_that_holds_itself_is_refused(UNUSED void **state)
{
    size_t size, at = 0;
    char *bytes = file_read(SHAPE_FIXTURES "scene.vox", 10000, &size, NULL);
    while (memcmp(bytes + at, "nGRP", 4) != 0)
        at++;
    bytes[at + 24] = 0; /* Its first child becomes the root. */
    assert_bytes_refused("loop.vox", bytes, size, "groups hold themselves");
    free(bytes);
}

static void untidy_cell_lists_read_as_the_clean_one(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"a.csv", "\ufeffX;Y;Z\r\n0,0;0,0;0,0\r\n;;\r\n1,0;0;0\r\n0;0;1\r\n"},
        {"a.CSV", "sep=,\nMy part, 2 of 3\n\n\"z\",\"y\",\"x "
                  "(cubes)\",colour\n0,0,0,\"a,\nb\"\n0,0,1,\n1,0,0,red"},
        {"a.csv", ",x,y,z\n0,-5,-5,-5\n1,-4,-5,-5\n,x,y,z\n2,\u22125,-5,-4\n3,-5,-5,-4\n"},
        {"a.tsv", "layer\trow\tcolumn\n1\t1\t1\n1\t1\t2\n2\t1\t1\n"},
        {"a.txt", "# x y z\n0.0e+00  0.0e+00 0.0e+00 \n 1 0 0\n# more\n0 0 1\n"},
        {"a.csv", "x|y|z|filled\ncm|cm|cm|-\n0|0|0|1\n1|0|0|TRUE\n0|0|1|yes\n1|0|1|0\n"},
        {"a.json", "{\"Voxels\": [{\"X\": \"0\", \"y\": 0, \"z\": 0}, [1, 0, 0], [0, 0, 1.0]]}"},
        {"a.json", "{\"seeds\": [[0, 0, 0]], \"name\": \"L\", \"cells\": [[1, 0, 0], [0, 0, 1]]}"},
        {"a.csv", "; shoal shape 1\nS#\n\n#.\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_shape_is(shape_from_text(cases[i][0], cases[i][1]), "S#\n\n#.\n");
}

static void doubtful_or_absurd_files_name_the_place_and_the_cause(UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"a.csv", "0,0,0\n0.5,0,0\n", "a.csv:2: x must be a whole number, got 0.5"},
        {"a.csv", "#DIV/0!,0,0\n1,0,0\n", "a.csv:1: x must be a whole number, got \"#DIV/0!\""},
        {"a.csv", "x;y;z\n1,000;0;0\n", "a.csv:2: x must be a whole number"},
        {"a.csv", "7,0,0,0\n", "a.csv:1: 4 columns and no header"},
        {"a.csv", "c,b,a\n0,0,0\n", "does not name the columns"},
        {"a.csv", "x,y,z\n0,0,0\n1,0", "a.csv:3: this row has no z"},
        {"a.csv", "x,y,z,priorty\n0,0,0,1\n", "did you mean \"priority\"?"},
        {"a.csv", "x,y,z,order,priority\n", "two columns give priority"},
        {"a.csv", "x,y,z,seed\n0,0,0,0\n0,0,1,1\n", "z 1 is not in the bottom layer"},
        {"a.csv", "0,0,0\n1e300,0,0\n", "x must be from"},
        {"a.csv", "-1e9,0,0\n1e9,0,0\n", "spans 2000000001 x 1 x 1 cells"},
        {"a.csv", "0,0,0\n999,999,999\n", "spans 1000 x 1000 x 1000 cells"},
        {"a.csv", "x,y,z\n", "the shape is empty"},
        {"a.json", "{\"cells\": [[0, 0, 0], [1, 0]]}", "a.json: cells[1]: expected [x, y, z]"},
        {"a.json", "[{\"x\": 0, \"y\": 0}]", "[0]: needs \"z\""},
        {"a.json", "{\"bodies\": []}", "not a shape"},
        {"a.json", "{\"version\": 2, \"cells\": []}", "format version 2"},
        {"a.binvox", "#binvox 1\ndim 99999 1 1\ndata\n", "from 1 to 1024"},
        {"a.binvox", "#binvox 1\ndim 1 1 1\ndata\n\1\2", "more than the 1 cells"},
        {"a.txt", "010\n111\n", "a.txt:1: unexpected \"0\""},
        {"a.txt", "#.\nat 2 1 1 skeleton\n", "a.txt:2: column 2, row 1 of layer 1 is empty"},
        {"a.txt", "#\nat 1 1 2 skeleton\n", "from 1 1 1 to 1 1 1"},
        {"a.txt", "#\nat 1 1 1 priority\n", "expected \"skeleton\", or"},
        {"a.txt", "#\nat 1 1 1 skeleton\n#\n", "a.txt:3: a row after"},
        {"a.xlsx", "PK", "does not read .xlsx"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_bytes_refused(cases[i][0], cases[i][1], strlen(cases[i][1]), cases[i][2]);
}

static void version_2_text_and_version_1_lists_hold_the_same_marks(UNUSED void **state)
{
    ShoalShape *shape = shape_from_file(MARKED, plain);
    const int32_t none = SHAPE_NO_PRIORITY, priorities[] = {-7, none, 3, none, 120, none};
    assert_memory_equal(shape->marks.priorities, priorities, sizeof priorities);
    assert_memory_equal(shape->marks.is_skeleton, "\0\1\0\0\1\0", 6);
    assert_memory_equal(shape->margin, ((int[]){-2, 5, 0}), sizeof shape->margin);
    assert_shape_equals(shape_from_file(SHAPE_FIXTURES "marks-v1.csv", plain), shape);
    assert_shape_equals(shape_from_file(SHAPE_FIXTURES "marks-v1.json", plain), shape);
    shoal_shape_free(shape);
    assert_shape_is(shape_from_text("a.json", "{\"order\": [[0,0,0], [0,0,1], [1,0,0], [0,0,1]]}"),
                    "; shoal shape 2\nS2\n\n1.\nat 1 1 1 priority 0");
}

static ShoalShape *random_marked_shape(Dice *dice, bool has_marks)
{
    Text csv = {0};
    const int x = dice_roll(dice, 2000) - 1000, y = dice_roll(dice, 2000) - 1000;
    text_printf(&csv, "x,y,z,seed,skeleton,priority\n");
    for (int left = 1 + dice_roll(dice, 40); left > 0; left--) {
        const int z = dice_roll(dice, 4);
        text_printf(&csv, "%d,%d,%d,", x + dice_roll(dice, 5), y + dice_roll(dice, 5), z);
        if (has_marks)
            text_printf(&csv, "%d,%d,", z == 0 && dice_roll(dice, 2), dice_roll(dice, 3) == 0);
        if (has_marks && dice_roll(dice, 2))
            text_printf(&csv, "%d", dice_roll(dice, 30) - 10);
        text_printf(&csv, "\n");
    }
    ShoalShape *shape = shape_from_text("random.csv", csv.data);
    text_free(&csv);
    return shape;
}

static void saved_shape_keeps_its_cells_marks_and_place(UNUSED void **state)
{
    static const char *const paths[] = {"saved.txt", "saved.csv", "saved.json", "saved.vox"};
    Dice dice = {1};
    for (int trial = 0; trial < 80; trial++) {
        const char *path = paths[trial % 4];
        const bool keeps_marks = shape_file_keeps_marks(path);
        ShoalShape *shape = random_marked_shape(&dice, keeps_marks);
        assert_true(shoal_shape_save(shape, path, NULL));
        assert_true(shape_file_is_as_saved(path));
        ShoalShape *again = shape_from_file(path, plain);
        if (keeps_marks)
            assert_memory_equal(again->margin, shape->margin, 2 * sizeof(int));
        assert_shape_equals(again, shape);
        shoal_shape_free(shape);
    }
}

static void each_part_on_the_floor_gets_a_seed_and_the_rest_a_way_forward(UNUSED void **state)
{
    scratch_write("parts.csv", "0,0,0\n1,0,0\n2,0,0\n4,0,0\n5,0,1\n");
    assert_shape_is(shape_from_file("parts.csv", plain), "#S#.S.\n\n.....#\n");
    program_refuse("assemble parts.csv",
                   "at x 5, y 0, z 1; join each part to the rest, which --join");
    Outcome outcome = program_succeed("shape parts.csv --join --json");
    assert_near(number_of(outcome.json, "cubes"), 7, 0);
    assert_near(number_of(outcome.json, "components"), 1, 0);
    outcome_free(&outcome);
}

static void joining_keeps_every_cube_and_leaves_one_piece(UNUSED void **state)
{
    Dice dice = {2};
    for (int trial = 0; trial < 60; trial++) {
        ShoalShape *apart = random_marked_shape(&dice, false);
        assert_true(shoal_shape_save(apart, "apart.txt", NULL));
        ShoalShape *joined = shape_from_file("apart.txt", (ShoalShapeOptions){.join = true});
        ShoalShape *counted = shape_create("counted", joined->size, joined->cells, NULL);
        assert_int_equal(counted->components, 1);
        assert_int_equal(counted->cubes, joined->cubes);
        assert_int_equal(counted->exposed_faces, joined->exposed_faces);
        assert_memory_equal(joined->size, apart->size, sizeof apart->size);
        for (size_t i = 0; i < shape_volume(apart->size); i++)
            assert_true(!apart->cells[i] || joined->cells[i] == apart->cells[i]);
        shoal_shape_free(counted);
        shoal_shape_free(joined);
        shoal_shape_free(apart);
    }
}

static void shape_command_shows_marks_and_says_when_a_file_drops_them(UNUSED void **state)
{
    Outcome outcome = program_succeed("shape " MARKED " --out marked.vox");
    assert_contains(outcome.out, "3 in the skeleton, 3 with a priority\n\n1    2\nSK3  #K.\n");
    assert_contains(outcome.out, "without their seeds, priorities and skeleton");
    outcome_free(&outcome);
    program_refuse("shape marked.vox --out marked.vox", "which this command reads");
    program_refuse("shape marked.vox --up w", "unknown up axis");
    scratch_write("rod.txt", "S#######\n");
    outcome = program_succeed("shape rod.txt --skeleton");
    assert_contains(outcome.out, "SKKKKKKK");
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_tripod_the_same_way_round),
        cmocka_unit_test(each_up_axis_is_a_rotation_that_points_it_up),
        cmocka_unit_test(vox_scene_places_its_visible_models),
        cmocka_unit_test(file_cut_anywhere_is_refused),
        cmocka_unit_test(vox_scene_that_holds_itself_is_refused),
        cmocka_unit_test(untidy_cell_lists_read_as_the_clean_one),
        cmocka_unit_test(doubtful_or_absurd_files_name_the_place_and_the_cause),
        cmocka_unit_test(version_2_text_and_version_1_lists_hold_the_same_marks),
        cmocka_unit_test(saved_shape_keeps_its_cells_marks_and_place),
        cmocka_unit_test(each_part_on_the_floor_gets_a_seed_and_the_rest_a_way_forward),
        cmocka_unit_test(joining_keeps_every_cube_and_leaves_one_piece),
        cmocka_unit_test(shape_command_shows_marks_and_says_when_a_file_drops_them),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
