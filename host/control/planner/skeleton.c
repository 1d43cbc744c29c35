#include "control/planner/skeleton.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/topology.h"

typedef struct Growth {
    const ShoalShape *shape;
    uint8_t *is_skeleton;
    uint8_t *is_near;    /* Within reach of the skeleton. */
    uint32_t *distances; /* From a seed, plus one. */
    size_t *by_distance;
} Growth;

static void measure_distances(const Growth *growth)
{
    const ShoalShape *shape = growth->shape;
    size_t found = 0;
    for (size_t i = 0; i < shape_volume(shape->size); i++)
        if (shape->cells[i] == SHOAL_CELL_SEED) {
            growth->distances[i] = 1;
            growth->by_distance[found++] = i;
        }
    for (size_t visited = 0; visited < found; visited++) {
        const size_t cell = growth->by_distance[visited];
        size_t next[CUBE_FACES];
        for (size_t i = 0, count = shape_neighbours(shape, cell, next); i < count; i++)
            if (!growth->distances[next[i]]) {
                growth->distances[next[i]] = growth->distances[cell] + 1;
                growth->by_distance[found++] = next[i];
            }
    }
}

static void add_to_skeleton(const Growth *growth, size_t cell)
{
    const ShoalShape *shape = growth->shape;
    int at[3];
    shape_coordinates(shape->size, cell, at);
    growth->is_skeleton[cell] = true;
    for (int z = at[2] - SKELETON_REACH; z <= at[2] + SKELETON_REACH; z++)
        for (int y = at[1] - SKELETON_REACH; y <= at[1] + SKELETON_REACH; y++)
            for (int x = at[0] - SKELETON_REACH; x <= at[0] + SKELETON_REACH; x++)
                if (shoal_shape_cell(shape, x, y, z) != SHOAL_CELL_EMPTY)
                    growth->is_near[shape_index(shape->size, x, y, z)] = true;
}

/* One step nearer a seed: onto the skeleton if it can, else as deep inside the shape as it can. */
static size_t step_back(const Growth *growth, size_t cell)
{
    size_t next[CUBE_FACES], beyond[CUBE_FACES], best = cell, best_score = 0;
    for (size_t i = 0, count = shape_neighbours(growth->shape, cell, next); i < count; i++) {
        const size_t score = growth->is_skeleton[next[i]]
                                 ? CUBE_FACES + 1
                                 : shape_neighbours(growth->shape, next[i], beyond);
        if (growth->distances[next[i]] < growth->distances[cell] && score > best_score) {
            best = next[i];
            best_score = score;
        }
    }
    return best;
}

/* The furthest cubes go first, so the skeleton reaches the tips. */
static void grow_paths(const Growth *growth)
{
    measure_distances(growth);
    for (size_t i = 0; i < growth->shape->seeds; i++)
        add_to_skeleton(growth, growth->by_distance[i]);
    for (size_t i = growth->shape->cubes; i-- > 0;) {
        size_t cell = growth->by_distance[i];
        if (!growth->is_near[cell])
            for (; !growth->is_skeleton[cell]; cell = step_back(growth, cell))
                add_to_skeleton(growth, cell);
    }
}

static bool find_skeleton(const ShoalShape *shape, uint8_t *is_skeleton, ShoalError *error)
{
    const size_t volume = shape_volume(shape->size);
    Growth growth = {.shape = shape};
    growth.is_skeleton = is_skeleton;
    const bool ok = (growth.is_near = allocate(volume, sizeof(uint8_t), error)) &&
                    (growth.distances = allocate(volume, sizeof(uint32_t), error)) &&
                    (growth.by_distance = allocate(shape->cubes, sizeof(size_t), error));
    if (ok)
        grow_paths(&growth);
    free(growth.is_near);
    free(growth.distances);
    free(growth.by_distance);
    return ok;
}

uint8_t *skeleton_of(const ShoalShape *shape, ShoalError *error)
{
    const size_t volume = shape_volume(shape->size);
    const uint8_t *marked = shape->marks.is_skeleton;
    uint8_t *is_skeleton = allocate(volume, sizeof *is_skeleton, error);
    for (size_t i = 0; is_skeleton && marked && i < volume; i++)
        is_skeleton[i] = marked[i] || shape->cells[i] == SHOAL_CELL_SEED;
    if (is_skeleton && (marked || find_skeleton(shape, is_skeleton, error)))
        return is_skeleton;
    free(is_skeleton);
    return NULL;
}
