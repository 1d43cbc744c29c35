/* Drawing a target, against a plain array of cells. */
#include "desk.h"
#include "support/dice.h"
#include "tools/viewer/edit/verdict.h"

enum {
    SIDE = 8,
    HALF = SIDE / 2
};

static ShoalCell cell_at(int x, int y, int z)
{
    const ShoalShape *shape = desk.now->shape;
    return shape ? shoal_shape_cell(shape, x - shape->margin[0], y - shape->margin[1], z)
                 : SHOAL_CELL_EMPTY;
}

static void edit_box(CellEdit edit, int x, int y, int z, int to_x, int to_y, int to_z)
{
    DO(edit_cells, &desk, edit, (CellBox){{{x, y, z}, {to_x, to_y, to_z}}});
}

static bool is_between(int value, int a, int b)
{
    return (value - a) * (value - b) <= 0;
}

static void boxes_add_and_remove_just_their_cells(UNUSED void **state)
{
    const int size[3] = {SIDE, SIDE, SIDE};
    bool cubes[SIDE * SIDE * SIDE] = {false};
    Dice dice = {3};
    DO(document_create, &desk, DOCUMENT_TARGET);
    edit_box(CELLS_ADD, 9, 9, 0, 9, 9, 0); /* Holds the rest up. */
    for (int round = 0; round < 60; round++) {
        CellBox box;
        for (int i = 0; i < 6; i++)
            box.corners[i / 3][i % 3] = dice_roll(&dice, SIDE) - (i % 3 < 2 ? HALF : 0);
        DO(edit_cells, &desk, round % 2 ? CELLS_REMOVE : CELLS_ADD, box);
        for (size_t i = 0; i < shape_volume(size); i++) {
            int at[3];
            shape_coordinates(size, i, at);
            bool is_inside = true;
            for (int axis = 0; axis < 3; axis++)
                is_inside &= is_between(at[axis] -= axis < 2 ? HALF : 0, box.corners[0][axis],
                                        box.corners[1][axis]);
            cubes[i] = is_inside ? round % 2 == 0 : cubes[i];
            assert_int_equal(cell_at(at[0], at[1], at[2]) != SHOAL_CELL_EMPTY, cubes[i]);
        }
    }
    while (desk.past.count > 0)
        DO(document_undo, &desk);
    assert_null(desk.now->shape);
}

static void marks_toggle_and_survive_a_mirror_and_a_save(UNUSED void **state)
{
    DO(document_create, &desk, DOCUMENT_TARGET);
    REFUSE("empty", document_save, &desk, "arch.txt");
    edit_box(CELLS_ADD, -2, 0, 0, -2, 0, 2);
    edit_box(CELLS_ADD, -1, 0, 2, -1, 0, 2);
    assert_int_equal(cell_at(-2, 0, 0), SHOAL_CELL_SEED);
    REFUSE("bottom layer", edit_cells, &desk, CELLS_SEED, (CellBox){{{-2, 0, 1}, {-2, 0, 1}}});
    edit_box(CELLS_SKELETON, -2, 0, 1, -2, 0, 2);
    edit_box(CELLS_SKELETON, -2, 0, 2, -2, 0, 2);
    DO(edit_mirror, &desk, 0);
    REFUSE("no seeds", document_save, &desk, "arch.vox");
    DO(document_save, &desk, "arch.csv");
    DO(document_open, &desk, "arch.csv");
    assert_contains(desk.now->text.data, "S..S\n\nK..K\n\n####\n");
    assert_int_equal(cell_at(1, 0, 0), SHOAL_CELL_SEED);
    REFUSE("1024", edit_cells, &desk, CELLS_ADD, (CellBox){{{0, 0, 0}, {2000, 0, 0}}});
}

static void the_verdict_follows_the_edits(UNUSED void **state)
{
    TargetVerdict verdict;
    DO(document_parse, &desk, DOCUMENT_TARGET, "S.S\n\n#.#\n\n###\n", NULL);
    edit_box(CELLS_SEED, 2, 0, 0, 2, 0, 0);
    DO(verdict_on, desk.now->shape, &verdict);
    assert_false(verdict.is_feasible);
    assert_int_equal(verdict.fault_count, 1);
    assert_int_equal(verdict.faults[0][0], 2);
    edit_box(CELLS_REMOVE, 2, 0, 1, 2, 0, 1);
    DO(verdict_on, desk.now->shape, &verdict);
    assert_contains(verdict.words, "no path to a seed");
    edit_box(CELLS_REMOVE, 2, 0, 0, 2, 0, 0);
    DO(verdict_on, desk.now->shape, &verdict);
    assert_true(verdict.is_feasible);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_add_and_remove_just_their_cells),
        cmocka_unit_test(marks_toggle_and_survive_a_mirror_and_a_save),
        cmocka_unit_test(the_verdict_follows_the_edits),
    };
    return cmocka_run_group_tests(tests, desk_enter, desk_leave);
}
