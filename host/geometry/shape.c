#include "geometry/shape.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "geometry/seeds.h"
#include "geometry/topology.h"

/* A shape like `pattern`, with its own name and with cells that are all empty. */
static ShoalShape *allocate_like(const ShoalShape *pattern, const char *name, ShoalError *error)
{
    ShoalShape *shape = allocate(1, sizeof *shape, error);
    if (!shape)
        return NULL;
    *shape = *pattern;
    shape->marks = (ShapeMarks){0};
    shape->name = string_copy(name, error);
    shape->cells = allocate(shape_volume(shape->size), sizeof *shape->cells, error);
    if (shape->name && shape->cells)
        return shape;
    shoal_shape_free(shape);
    return NULL;
}

/* Finds the tight box, and counts the cubes and seeds. */
static ShoalShape survey(const int size[3], const uint8_t *cells)
{
    ShoalShape found = {.margin = {size[0], size[1], size[2]}};
    int end[3] = {0, 0, 0};
    for (size_t i = 0; i < shape_volume(size); i++) {
        if (!cells[i])
            continue;
        found.cubes++;
        found.seeds += cells[i] == SHOAL_CELL_SEED;
        int cell[3];
        shape_coordinates(size, i, cell);
        for (int axis = 0; axis < 3; axis++) {
            if (cell[axis] < found.margin[axis])
                found.margin[axis] = cell[axis];
            if (cell[axis] >= end[axis])
                end[axis] = cell[axis] + 1;
            found.size[axis] = end[axis] - found.margin[axis];
        }
    }
    return found;
}

/* From a box of `size` items, in which the shape's own box starts at `corner`. */
static void crop(const ShoalShape *shape, const int size[3], const int corner[3], const void *from,
                 size_t item_size, void *to)
{
    for (int z = 0; z < shape->size[2]; z++)
        for (int y = 0; y < shape->size[1]; y++)
            memcpy((char *)to + item_size * shape_index(shape->size, 0, y, z),
                   (const char *)from +
                       item_size * shape_index(size, corner[0], corner[1] + y, corner[2] + z),
                   item_size * (size_t)shape->size[0]);
}

static bool copy_marks(ShoalShape *shape, const int size[3], const int corner[3], ShapeMarks from,
                       ShoalError *error)
{
    ShapeMarks *to = &shape->marks;
    const size_t volume = shape_volume(shape->size);
    if ((from.priorities && !(to->priorities = allocate(volume, sizeof(int32_t), error))) ||
        (from.is_skeleton && !(to->is_skeleton = allocate(volume, 1, error))))
        return false;
    if (from.priorities)
        crop(shape, size, corner, from.priorities, sizeof(int32_t), to->priorities);
    if (from.is_skeleton)
        crop(shape, size, corner, from.is_skeleton, 1, to->is_skeleton);
    return true;
}

ShoalShape *shape_create(const char *name, const int size[3], const uint8_t *cells,
                         ShoalError *error)
{
    const ShoalShape pattern = survey(size, cells);
    ShoalShape *shape = allocate_like(&pattern, name, error);
    if (!shape)
        return NULL;
    crop(shape, size, shape->margin, cells, 1, shape->cells);
    shape->exposed_faces = shape_count_exposed_faces(shape);
    if (shape_count_components(shape, &shape->components, error) &&
        (shape->seeds > 0 || shape_choose_seeds(shape, false, error)))
        return shape;
    shoal_shape_free(shape);
    return NULL;
}

bool shape_mark(ShoalShape *shape, const int size[3], ShapeMarks marks, ShoalError *error)
{
    return copy_marks(shape, size, shape->margin, marks, error);
}

ShoalShape *shape_copy(const ShoalShape *shape, ShoalError *error)
{
    ShoalShape *copy = allocate_like(shape, shape->name, error);
    if (!copy || !copy_marks(copy, shape->size, (int[3]){0}, shape->marks, error)) {
        shoal_shape_free(copy);
        return NULL;
    }
    memcpy(copy->cells, shape->cells, shape_volume(shape->size));
    return copy;
}

void shoal_shape_free(ShoalShape *shape)
{
    if (!shape)
        return;
    free(shape->name);
    free(shape->cells);
    free(shape->marks.priorities);
    free(shape->marks.is_skeleton);
    free(shape);
}

ShoalShapeInfo shoal_shape_info(const ShoalShape *shape)
{
    return (ShoalShapeInfo){
        .name = shape->name,
        .size = {shape->size[0], shape->size[1], shape->size[2]},
        .cubes = shape->cubes,
        .seeds = shape->seeds,
        .exposed_faces = shape->exposed_faces,
        .components = shape->components,
    };
}

void shape_note(ShapeSource *source, const char *format, ...)
{
    const size_t used = strlen(source->notes), room = sizeof source->notes - used;
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(source->notes + used, room, format, arguments);
    va_end(arguments);
    if (length < room - 1)
        memcpy(source->notes + used + length, "\n", 2);
    else
        source->notes[used] = '\0';
}

const char *shoal_shape_notes(const ShoalShape *shape)
{
    return shape->source.notes;
}

void shape_write_notes(const ShoalShape *shape, const char *prefix, Text *warnings)
{
    for (const char *note = shoal_shape_notes(shape); *note;) {
        const int length = (int)strcspn(note, "\n");
        text_printf(warnings, "%s%s: %.*s\n", prefix, shape->name, length, note);
        note += length + (note[length] == '\n');
    }
}

ShoalCell shoal_shape_cell(const ShoalShape *shape, int x, int y, int z)
{
    const int *size = shape->size;
    if (x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2])
        return SHOAL_CELL_EMPTY;
    return (ShoalCell)shape->cells[shape_index(size, x, y, z)];
}
