#include "geometry/sketch.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/count_of.h"
#include "base/error.h"
#include "base/plural.h"
#include "geometry/join.h"
#include "geometry/seeds.h"

const Upright *upright_find(const char *name, ShoalError *error)
{
    static const Upright uprights[] = {
        {"x", {2, 1, 0}, {-1, 1, 1}}, {"-x", {2, 1, 0}, {1, 1, -1}},
        {"y", {0, 2, 1}, {1, -1, 1}}, {"-y", {0, 2, 1}, {1, 1, -1}},
        {"z", {0, 1, 2}, {1, 1, 1}},  {"-z", {0, 1, 2}, {1, -1, -1}}};
    for (size_t i = 0; i < COUNT_OF(uprights); i++)
        if (strcasecmp(name + (*name == '+'), uprights[i].name) == 0)
            return &uprights[i];
    error_set(error, SHOAL_BAD_INPUT, "unknown up axis \"%.20s\"; expected x, y, z, -x, -y or -z",
              name);
    return NULL;
}

void cell_bounds_add(CellBounds *bounds, const int at[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (bounds->count == 0 || at[axis] < bounds->low[axis])
            bounds->low[axis] = at[axis];
        if (bounds->count == 0 || at[axis] > bounds->high[axis])
            bounds->high[axis] = at[axis];
    }
    bounds->count++;
}

bool sketch_allocate(Sketch *sketch, const int size[3], ShoalError *error)
{
    memcpy(sketch->size, size, sizeof sketch->size);
    sketch->cells = allocate(shape_volume(size), 1, error);
    return sketch->cells != NULL;
}

bool sketch_cover(Sketch *sketch, const CellBounds *bounds, ShoalError *error)
{
    if (bounds->count == 0)
        return BAD_INPUT(error, "the shape is empty: the file has no cubes");
    int size[3];
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        const int own = sketch->upright->axis[axis];
        size[axis] = bounds->high[own] - bounds->low[own] + 1;
        sketch->source.origin[axis] =
            sketch->upright->sign[axis] > 0 ? bounds->low[own] : -bounds->high[own];
        fits = fits && size[axis] <= SHAPE_MAX_EXTENT;
    }
    if (!fits || shape_volume(size) > SHAPE_MAX_VOLUME)
        return BAD_INPUT(error,
                         "the shape spans %d x %d x %d cells, but the limits are %d along an axis "
                         "and %d in all; use a coarser grid, with one step for each cube",
                         size[0], size[1], size[2], SHAPE_MAX_EXTENT, SHAPE_MAX_VOLUME);
    return sketch_allocate(sketch, size, error);
}

void sketch_forget_origin(Sketch *sketch)
{
    memset(sketch->source.origin, 0, sizeof sketch->source.origin);
}

void sketch_free(Sketch *sketch)
{
    free(sketch->cells);
    free(sketch->marks.priorities);
    free(sketch->marks.is_skeleton);
}

size_t sketch_index(const Sketch *sketch, const int at[3])
{
    const Upright *upright = sketch->upright;
    int own[3];
    for (int axis = 0; axis < 3; axis++)
        own[axis] = upright->sign[axis] * at[upright->axis[axis]] - sketch->source.origin[axis];
    return shape_index(sketch->size, own[0], own[1], own[2]);
}

CellContent sketch_get(const Sketch *sketch, size_t index)
{
    const ShapeMarks *marks = &sketch->marks;
    return (CellContent){(ShoalCell)sketch->cells[index],
                         marks->priorities ? marks->priorities[index] : SHAPE_NO_PRIORITY,
                         marks->is_skeleton && marks->is_skeleton[index]};
}

/* An array of marks exists only if some cube has such a mark. */
bool sketch_put(Sketch *sketch, size_t index, CellContent content, ShoalError *error)
{
    ShapeMarks *marks = &sketch->marks;
    const size_t volume = shape_volume(sketch->size);
    if (content.priority != SHAPE_NO_PRIORITY && !marks->priorities) {
        if (!(marks->priorities = allocate(volume, sizeof(int32_t), error)))
            return false;
        for (size_t i = 0; i < volume; i++)
            marks->priorities[i] = SHAPE_NO_PRIORITY;
    }
    if (content.is_skeleton && !marks->is_skeleton &&
        !(marks->is_skeleton = allocate(volume, 1, error)))
        return false;
    sketch->cells[index] = (uint8_t)content.cell;
    if (marks->priorities)
        marks->priorities[index] = content.priority;
    if (marks->is_skeleton)
        marks->is_skeleton[index] = content.is_skeleton;
    return true;
}

static bool join_parts(ShoalShape *shape, ShoalError *error)
{
    const size_t parts = shape->components, cubes = shape->cubes;
    if (parts == 1)
        return true;
    if (!shape_join(shape, error))
        return false;
    shape_note(&shape->source, "Joined %zu parts with %zu more cube%s.", parts,
               shape->cubes - cubes, plural(shape->cubes - cubes));
    return true;
}

ShoalShape *sketch_to_shape(const Sketch *sketch, const char *name, bool joins, ShoalError *error)
{
    ShoalShape *shape = shape_create(name, sketch->size, sketch->cells, error);
    if (!shape)
        return NULL;
    shape->source = sketch->source;
    const bool has_seeds = memchr(sketch->cells, SHOAL_CELL_SEED, shape_volume(sketch->size));
    if (!shape_mark(shape, sketch->size, sketch->marks, error) ||
        (joins && !join_parts(shape, error)) ||
        (!has_seeds && !shape_choose_seeds(shape, sketch->source.format != NULL, error))) {
        shoal_shape_free(shape);
        return NULL;
    }
    for (int axis = 0; axis < 3; axis++)
        shape->margin[axis] += sketch->source.origin[axis];
    return shape;
}

ShoalShape *shape_turned(const ShoalShape *shape, const char *up, ShoalError *error)
{
    const int *size = shape->size;
    const CellBounds bounds = {{0, 0, 0}, {size[0] - 1, size[1] - 1, size[2] - 1}, shape->cubes};
    Sketch sketch = {.upright = upright_find(up, error)};
    const bool ok = sketch.upright && sketch_cover(&sketch, &bounds, error);
    for (size_t i = 0; ok && i < shape_volume(size); i++) {
        int at[3];
        shape_coordinates(size, i, at);
        sketch.cells[sketch_index(&sketch, at)] =
            shape->cells[i] ? SHOAL_CELL_CUBE : SHOAL_CELL_EMPTY;
    }
    sketch_forget_origin(&sketch);
    ShoalShape *turned = ok ? sketch_to_shape(&sketch, shape->name, false, error) : NULL;
    sketch_free(&sketch);
    return turned;
}
