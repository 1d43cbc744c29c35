/* Editing the cubes of a target. */
#include "base/error.h"
#include "io/shapes/listed_cells.h"
#include "io/shapes/shape_text.h"
#include "tools/viewer/edit/commands.h"

static ListedCell cube_at(const ShoalShape *shape, size_t index)
{
    ListedCell cell = listed_cell_of(shape, index);
    cell.at[2] -= shape->margin[2];
    return cell;
}

static bool is_within(const CellBounds *box, const int at[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < box->low[axis] || at[axis] > box->high[axis])
            return false;
    return true;
}

static size_t volume_of(const ShoalShape *shape)
{
    return shape ? shape_volume(shape->size) : 0;
}

/* Frees the list. */
static bool commit(Document *document, ListedCells *list, bool ok, ShoalError *error)
{
    Sketch sketch = {.upright = upright_find("z", error), .source.format = "cells"};
    ShoalShape *shape = NULL;
    Text text = {0};
    text_append(&text, "", 0);
    if (ok && list->bounds.count > 0)
        ok = listed_cells_paint(list, &sketch, error) &&
             (shape = sketch_to_shape(&sketch, "target", false, error));
    if (shape)
        shape_text_write(shape, &text);
    ok = ok && text_check(&text, error) &&
         document_accept(document, revision_of_text(DOCUMENT_TARGET, text.data, "", error), NULL,
                         error);
    text_free(&text);
    shoal_shape_free(shape);
    sketch_free(&sketch);
    listed_cells_free(list);
    return ok;
}

static bool can_take(const ListedCell *cube, CellEdit edit, const CellBounds *box)
{
    return cube->content.cell && is_within(box, cube->at) &&
           (edit != CELLS_SEED || cube->at[2] == 0);
}

static bool lacks_mark(const ShoalShape *shape, CellEdit edit, const CellBounds *box)
{
    for (size_t i = 0; i < volume_of(shape); i++) {
        const ListedCell cube = cube_at(shape, i);
        if (can_take(&cube, edit, box) &&
            (edit == CELLS_SEED ? cube.content.cell != SHOAL_CELL_SEED : !cube.content.is_skeleton))
            return true;
    }
    return false;
}

static bool fill(ListedCells *list, const CellBounds *box, ShoalError *error)
{
    int size[3];
    for (int axis = 0; axis < 3; axis++)
        if ((size[axis] = box->high[axis] - box->low[axis] + 1) > SHAPE_MAX_EXTENT)
            return BAD_INPUT(error, "a shape is up to %d cells along an axis", SHAPE_MAX_EXTENT);
    if (size[2] > 0 && shape_volume(size) > SHAPE_MAX_VOLUME)
        return BAD_INPUT(error, "a shape has up to %d cells in its box", SHAPE_MAX_VOLUME);
    for (size_t i = 0; size[2] > 0 && i < shape_volume(size); i++) {
        ListedCell cube = listed_cube;
        shape_coordinates(size, i, cube.at);
        for (int axis = 0; axis < 3; axis++)
            cube.at[axis] += box->low[axis];
        if (!listed_cells_add(list, &cube, error))
            return false;
    }
    return true;
}

static bool check_target(const Document *document, ShoalError *error)
{
    return document->kind == DOCUMENT_TARGET || BAD_INPUT(error, "only a target has cubes to edit");
}

bool edit_cells(Document *document, CellEdit edit, CellBox corners, ShoalError *error)
{
    const ShoalShape *shape = document->now->shape;
    CellBounds box = {0};
    cell_bounds_add(&box, corners.corners[0]);
    cell_bounds_add(&box, corners.corners[1]);
    if (edit == CELLS_SEED && box.low[2] > 0)
        return BAD_INPUT(error, "a seed grows from the floor; choose a cube of the bottom layer");
    box.low[2] = box.low[2] > 0 ? box.low[2] : 0;
    const bool marks = lacks_mark(shape, edit, &box);
    ListedCells list = {0};
    bool ok = check_target(document, error);
    for (size_t i = 0; ok && i < volume_of(shape); i++) {
        ListedCell cube = cube_at(shape, i);
        const bool is_touched = can_take(&cube, edit, &box);
        if (is_touched && edit == CELLS_SEED)
            cube.content.cell = marks ? SHOAL_CELL_SEED : SHOAL_CELL_CUBE;
        if (is_touched && edit == CELLS_SKELETON)
            cube.content.is_skeleton = marks;
        if (cube.content.cell && !(is_touched && edit == CELLS_REMOVE))
            ok = listed_cells_add(&list, &cube, error);
    }
    return commit(document, &list, ok && (edit != CELLS_ADD || fill(&list, &box, error)), error);
}

bool edit_mirror(Document *document, int axis, ShoalError *error)
{
    const ShoalShape *shape = document->now->shape;
    ListedCells list = {0};
    bool ok = check_target(document, error);
    for (size_t i = 0; ok && i < volume_of(shape); i++) {
        const ListedCell cube = cube_at(shape, i);
        ListedCell image = cube;
        image.at[axis] =
            2 * (shape->size[axis] + (axis < 2 ? shape->margin[axis] : 0)) - 1 - cube.at[axis];
        image.content.cell = axis == 2 ? SHOAL_CELL_CUBE : cube.content.cell;
        ok = !cube.content.cell ||
             (listed_cells_add(&list, &cube, error) && listed_cells_add(&list, &image, error));
    }
    return commit(document, &list, ok, error);
}
