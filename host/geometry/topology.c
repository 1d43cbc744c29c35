#include "geometry/topology.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

/* Spreads from cube to cube through shared faces. */
typedef struct Flood {
    const ShoalShape *shape;
    uint32_t *parts; /* For each cell: the flood that reached it, from 1. */
    uint32_t part_count;
    size_t *pending; /* Cells whose neighbours are still to be visited. */
} Flood;

size_t shape_neighbours(const ShoalShape *shape, size_t index, size_t neighbours[CUBE_FACES])
{
    int cell[3];
    shape_coordinates(shape->size, index, cell);
    size_t count = 0, stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] > 0 && shape->cells[index - stride])
            neighbours[count++] = index - stride;
        if (cell[axis] + 1 < shape->size[axis] && shape->cells[index + stride])
            neighbours[count++] = index + stride;
        stride *= (size_t)shape->size[axis];
    }
    return count;
}

size_t shape_count_exposed_faces(const ShoalShape *shape)
{
    size_t faces = 0, neighbours[CUBE_FACES];
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        if (shape->cells[i])
            faces += CUBE_FACES - shape_neighbours(shape, i, neighbours);
    return faces;
}

static void flood_free(Flood *flood)
{
    free(flood->parts);
    free(flood->pending);
}

static bool flood_create(Flood *flood, const ShoalShape *shape, ShoalError *error)
{
    *flood = (Flood){.shape = shape};
    flood->parts = allocate(shape_volume(shape->size), sizeof *flood->parts, error);
    flood->pending = allocate(shape->cubes, sizeof *flood->pending, error);
    if (flood->parts && flood->pending)
        return true;
    flood_free(flood);
    return false;
}

/* Returns how many cubes it reached that no earlier call had. */
static size_t flood_from(Flood *flood, size_t start)
{
    if (!flood->shape->cells[start] || flood->parts[start])
        return 0;
    size_t visited = 0, found = 1;
    flood->pending[0] = start;
    flood->parts[start] = ++flood->part_count;
    while (visited < found) {
        size_t neighbours[CUBE_FACES];
        const size_t count = shape_neighbours(flood->shape, flood->pending[visited++], neighbours);
        for (size_t i = 0; i < count; i++) {
            if (!flood->parts[neighbours[i]])
                flood->pending[found++] = neighbours[i];
            flood->parts[neighbours[i]] = flood->part_count;
        }
    }
    return found;
}

uint32_t *shape_label_parts(const ShoalShape *shape, size_t *count, ShoalError *error)
{
    Flood flood;
    if (!flood_create(&flood, shape, error))
        return NULL;
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        flood_from(&flood, i);
    *count = flood.part_count;
    free(flood.pending);
    return flood.parts;
}

bool shape_count_components(const ShoalShape *shape, size_t *count, ShoalError *error)
{
    uint32_t *parts = shape_label_parts(shape, count, error);
    const bool ok = parts != NULL;
    free(parts);
    return ok;
}

static void report_stranded(const Flood *flood, size_t stranded, ShoalError *error)
{
    const ShoalShape *shape = flood->shape;
    size_t first = 0;
    while (!shape->cells[first] || flood->parts[first])
        first++;
    const bool is_text = !shape->source.format;
    int at[3];
    shape_coordinates(shape->size, first, at);
    for (int axis = 0; axis < 3; axis++)
        at[axis] += shape->margin[axis] + (is_text ? 1 - shape->source.origin[axis] : 0);
    char place[80];
    if (is_text)
        snprintf(place, sizeof place, "in layer %d, row %d, column %d", at[2], at[1], at[0]);
    else
        snprintf(place, sizeof place, "at x %d, y %d, z %d", at[0], at[1], at[2]);
    error_set(error, SHOAL_BAD_INPUT,
              "%s: %zu %s no face-to-face path to a seed, %s%s; join each part to the rest, "
              "which --join does with a few more cubes, or give it %s in the bottom layer",
              shape->name, stranded, stranded == 1 ? "cube has" : "cubes have",
              stranded == 1 ? "" : "the first ", place, is_text ? "an S" : "a seed");
}

bool shape_check_growable(const ShoalShape *shape, ShoalError *error)
{
    Flood flood;
    if (!flood_create(&flood, shape, error))
        return false;
    size_t stranded = shape->cubes;
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        if (shape->cells[i] == SHOAL_CELL_SEED)
            stranded -= flood_from(&flood, i);
    if (stranded > 0)
        report_stranded(&flood, stranded, error);
    flood_free(&flood);
    return stranded == 0;
}
