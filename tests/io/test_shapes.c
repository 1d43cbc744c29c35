/* Text shapes: reading, saving and measuring them. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/count_of.h"
#include "base/embedded.h"
#include "geometry/shape.h"
#include "io/shapes/shape_file.h"
#include "io/shapes/shape_text.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/scratch.h"

#define FIXTURE SOURCE_DIR "/tests/fixtures/shape-v1.txt"

enum {
    MAX_SIDE = 6,
    MAX_CELLS = MAX_SIDE * MAX_SIDE * MAX_SIDE
};

static ShoalShape *parse(const char *text)
{
    ShoalError error;
    ShoalShape *shape = shoal_shape_parse(text, "test.txt", &error);
    if (!shape)
        fail_msg("%s", error.message);
    return shape;
}

static void assert_same_and_free(const ShoalShape *expected, ShoalShape *shape)
{
    assert_non_null(shape);
    assert_memory_equal(shape->size, expected->size, sizeof shape->size);
    assert_memory_equal(shape->cells, expected->cells, shape_volume(expected->size));
    shoal_shape_free(shape);
}

static void assert_counts_and_free(ShoalShape *shape, size_t cubes, size_t seeds, size_t faces)
{
    assert_non_null(shape);
    const ShoalShapeInfo info = shoal_shape_info(shape);
    assert_int_equal(info.cubes, cubes);
    assert_int_equal(info.seeds, seeds);
    assert_int_equal(info.exposed_faces, faces);
    assert_true(shape_check_growable(shape, NULL));
    shoal_shape_free(shape);
}

static ShoalShape *random_shape(Dice *dice)
{
    int size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = 1 + dice_roll(dice, MAX_SIDE);
    uint8_t cells[MAX_CELLS] = {0};
    const int percent_full = dice_roll(dice, 100);
    for (size_t i = 0; i < shape_volume(size); i++)
        cells[i] = dice_roll(dice, 100) < percent_full;
    cells[dice_roll(dice, (int)shape_volume(size))] = SHOAL_CELL_CUBE;
    return shape_create("random", size, cells, NULL);
}

static void built_in_shapes_have_their_published_counts(UNUSED void **state)
{
    assert_counts_and_free(shoal_shape_load("wrench", NULL), 104, 1, 212);
    assert_counts_and_free(shoal_shape_load("Legged_Robot", NULL), 174, 4, 458);
}

/* The hollow box's faces include the 54 of its cavity, and the frame's twelve bars have 20 each. */
static void own_shapes_are_growable_and_fit_the_reference_tank(UNUSED void **state)
{
    assert_counts_and_free(shoal_shape_load("hollow-box", NULL), 125 - 27, 1, 150 + 54);
    assert_counts_and_free(shoal_shape_load("frame", NULL), 12 * 5 + 8, 1, 12 * 20 + 8 * 3);
    for (size_t i = 2; shoal_shape_builtin_name(i); i++) {
        ShoalShape *shape = shoal_shape_load(shoal_shape_builtin_name(i), NULL);
        assert_true(shape_check_growable(shape, NULL));
        assert_in_range(shape->cubes, 50, 200);
        assert_below(hypot(shape->size[0], shape->size[1]) / 2, 6);
        assert_in_range(shape->size[2], 1, 16);
        shoal_shape_free(shape);
    }
}

static void every_embedded_shape_is_a_built_in(UNUSED void **state)
{
    size_t count = 0;
    for (size_t i = 0; embedded_shapes[i].path; i++) {
        if (strchr(embedded_shapes[i].path, '/')) /* Modules and behaviours are in folders. */
            continue;
        assert_non_null(shoal_shape_builtin_name(count));
        ShoalShape *shape = shoal_shape_load(shoal_shape_builtin_name(count++), NULL);
        assert_non_null(shape);
        shoal_shape_free(shape);
    }
    assert_null(shoal_shape_builtin_name(count));
}

static void file_hides_a_built_in_but_a_directory_does_not(UNUSED void **state)
{
    scratch_write("WRENCH", "#");
    assert_counts_and_free(shoal_shape_load("WRENCH", NULL), 1, 1, 6);
    assert_int_equal(mkdir("leggedrobot", 0777), 0);
    assert_counts_and_free(shoal_shape_load("leggedrobot", NULL), 174, 4, 458);
}

static void version_1_file_has_rows_along_x_and_layers_from_the_bottom(UNUSED void **state)
{
    ShoalShape *shape = shoal_shape_load(FIXTURE, NULL);
    assert_int_equal(shoal_shape_cell(shape, 2, 0, 0), SHOAL_CELL_SEED);
    assert_int_equal(shoal_shape_cell(shape, 0, 1, 0), SHOAL_CELL_CUBE);
    assert_int_equal(shoal_shape_cell(shape, 1, 0, 0), SHOAL_CELL_EMPTY);
    assert_int_equal(shoal_shape_cell(shape, 1, 0, 1), SHOAL_CELL_CUBE);
    assert_int_equal(shoal_shape_cell(shape, 3, 0, 0), SHOAL_CELL_EMPTY);
    assert_int_equal(shoal_shape_cell(shape, 0, 0, -1), SHOAL_CELL_EMPTY);
    assert_counts_and_free(shape, 6, 2, 26);
}

static void untidy_files_read_as_the_clean_one(UNUSED void **state)
{
    static const char *const untidy[] = {
        "\ufeffS#\n#.\n\n#.\n..\n",
        "S#\r\n#.\r\n\r\n#.\r\n..\r\n",
        "S#\r\r\n#.\r\r\n\r\r\n#.\r\r\n..\r\r\n",
        "S#\r#.\r\r#.\r..",
        "\n\ns# \n#.\t\n \n\n\n#.\n..\n\n\n",
        "  S#\n  #.\n\n  #.\n  ..\n",
        "; café\nS#\n; inside a layer\n#.\n\n#.\n..",
        "...\n...\n...\n\n...\n.S#\n.#.\n\n...\n.#.\n...\n",
    };
    ShoalShape *clean = parse("S#\n#.\n\n#.\n..\n");
    for (size_t i = 0; i < COUNT_OF(untidy); i++)
        assert_same_and_free(clean, parse(untidy[i]));
    shoal_shape_free(clean);
}

static void other_encodings_are_refused_with_the_line_and_the_way_out(UNUSED void **state)
{
    static const char little[] = "\xff\xfe#\0S\0\r\0\n\0", big[] = "\xfe\xff\0#\0S\0\r\0\n";
    ShoalError error;
    for (size_t i = 0; i < 4; i++) {
        const size_t skipped = i / 2 * 2;
        assert_null(shape_read((i % 2 ? big : little) + skipped, sizeof little - 1 - skipped,
                               "wide", NULL, &error));
        assert_bad_input(error, "wide:1: not a text file in UTF-8");
        assert_contains(error.message, "iconv -f UTF-16 -t UTF-8");
    }
    assert_null(shoal_shape_parse("#S\r\n; 5 \x80\r\n", "euro", &error));
    assert_bad_input(error, "euro:2: the byte 0x80 is not UTF-8");
    assert_contains(error.message, "iconv -f WINDOWS-1252 -t UTF-8");
}

static void missing_seed_goes_nearest_the_bottom_centroid(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"###\n###\n###", "###\n#S#\n###"}, {"##", "S#"}, {"#..##\n\n#####", "#..S#\n\n#####"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalShape *expected = parse(cases[i][1]);
        assert_same_and_free(expected, parse(cases[i][0]));
        shoal_shape_free(expected);
    }
}

static void malformed_shapes_name_the_line(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"##\n#\n", "test.txt:2: ragged row"},
        {"#\n#\n\n#\n\n\n#\n#\n",
         "test.txt:4: ragged layer: layer 2 has 1 row, but the first has 2"},
        {"", "test.txt:1: the shape is empty"},
        {"; only\n..\n", "the shape is empty"},
        {"##\n#█\n", "test.txt:2: unexpected \"█\" in column 2"},
        {"# #\n", "unexpected \" \" in column 2"},
        {"# \n #\n", "test.txt:2: this row is not indented like the first"},
        {"#\n\nS\n", "test.txt:3: a seed in layer 2"},
        {"\x89PNG\r\n\x1a\n", "test.txt:2: not a text file"},
        {"; shoal shape 3\n#\n", "test.txt:1: the shape is in format version 3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalError error;
        assert_null(shoal_shape_parse(cases[i][0], "test.txt", &error));
        assert_bad_input(error, cases[i][1]);
    }
}

static void each_axis_holds_its_limit_and_no_more(UNUSED void **state)
{
    static const char *const one_more[] = {"#", "#\n", "#\n\n"};
    for (size_t axis = 0; axis < 3; axis++) {
        Text text = {0};
        for (int i = 0; i < SHAPE_MAX_EXTENT; i++)
            text_printf(&text, "%s", one_more[axis]);
        assert_counts_and_free(parse(text.data), SHAPE_MAX_EXTENT, 1, 4 * SHAPE_MAX_EXTENT + 2);
        text_printf(&text, "%s", one_more[axis]);
        ShoalError error;
        assert_null(shoal_shape_parse(text.data, "long", &error));
        assert_bad_input(error, "at most 1024");
        text_free(&text);
    }
}

static void stranded_cubes_are_counted_and_located_as_in_the_file(UNUSED void **state)
{
    ShoalShape *shape = parse(".S..\n....\n\n....\n..##\n");
    ShoalError error;
    assert_false(shape_check_growable(shape, &error));
    assert_bad_input(error, "test.txt: 2 cubes have no face-to-face path to a seed, the first in "
                            "layer 2, row 2, column 3");
    shoal_shape_free(shape);
    assert_counts_and_free(parse("S.S"), 2, 2, 12);
}

static void saved_or_copied_shape_is_the_same_shape(UNUSED void **state)
{
    Dice dice = {1};
    for (int trial = 0; trial < 300; trial++) {
        ShoalShape *shape = random_shape(&dice);
        Text text = {0};
        shape_text_write(shape, &text);
        assert_same_and_free(shape, parse(text.data));
        assert_same_and_free(shape, shape_copy(shape, NULL));
        text_free(&text);
        shoal_shape_free(shape);
    }
}

static bool cubes_touch(const ShoalShape *shape, size_t i, size_t j)
{
    int a[3], b[3];
    shape_coordinates(shape->size, i, a);
    shape_coordinates(shape->size, j, b);
    return shape->cells[i] && shape->cells[j] &&
           abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) == 1;
}

static size_t find_root(const size_t *parents, size_t i)
{
    while (parents[i] != i)
        i = parents[i];
    return i;
}

static void faces_and_components_match_a_count_over_all_pairs(UNUSED void **state)
{
    Dice dice = {2};
    for (int trial = 0; trial < 300; trial++) {
        ShoalShape *shape = random_shape(&dice);
        size_t faces = 6 * shape->cubes, components = shape->cubes, parents[MAX_CELLS] = {0};
        for (size_t i = 0; i < shape_volume(shape->size); i++) {
            parents[i] = i;
            for (size_t j = 0; j < i; j++) {
                if (!cubes_touch(shape, i, j))
                    continue;
                faces -= 2;
                components -= find_root(parents, j) != i;
                parents[find_root(parents, j)] = i;
            }
        }
        assert_int_equal(shape->exposed_faces, faces);
        assert_int_equal(shape->components, components);
        assert_int_equal(shape_check_growable(shape, NULL), components == 1);
        shoal_shape_free(shape);
    }
}

static void damaged_shape_is_read_or_refused_as_bad_input(UNUSED void **state)
{
    Dice dice = {3};
    for (int trial = 0; trial < 20000; trial++) {
        char text[] = "; shoal shape 1\nS.S\n#..\n\n###\n...\n";
        dice_mutate(&dice, text, "#.Ss; \r\n\xff\xfe");
        ShoalError error;
        ShoalShape *shape = shoal_shape_parse(text, "damaged", &error);
        if (shape)
            assert_true(shape->seeds > 0 && shape->cubes >= shape->seeds);
        else
            assert_bad_input(error, "damaged:");
        shoal_shape_free(shape);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_shapes_have_their_published_counts),
        cmocka_unit_test(own_shapes_are_growable_and_fit_the_reference_tank),
        cmocka_unit_test(every_embedded_shape_is_a_built_in),
        cmocka_unit_test(file_hides_a_built_in_but_a_directory_does_not),
        cmocka_unit_test(version_1_file_has_rows_along_x_and_layers_from_the_bottom),
        cmocka_unit_test(untidy_files_read_as_the_clean_one),
        cmocka_unit_test(other_encodings_are_refused_with_the_line_and_the_way_out),
        cmocka_unit_test(missing_seed_goes_nearest_the_bottom_centroid),
        cmocka_unit_test(malformed_shapes_name_the_line),
        cmocka_unit_test(each_axis_holds_its_limit_and_no_more),
        cmocka_unit_test(stranded_cubes_are_counted_and_located_as_in_the_file),
        cmocka_unit_test(saved_or_copied_shape_is_the_same_shape),
        cmocka_unit_test(faces_and_components_match_a_count_over_all_pairs),
        cmocka_unit_test(damaged_shape_is_read_or_refused_as_bad_input),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
