/* Where a mesh crosses the rays that run through the centres of a grid's cells. */
#ifndef SHOAL_GEOMETRY_CROSSINGS_H
#define SHOAL_GEOMETRY_CROSSINGS_H

#include "geometry/space.h"
#include "geometry/voxelise.h"

/* A grid of cubic cells, centred on the box around the triangles. */
typedef struct MeshGrid {
    const Triangle *triangles;
    size_t triangle_count;
    int size[3];
    double extent[3];
    double middle[3];
    double cells_per_unit;
} MeshGrid;

/* In cells, with whole numbers on the centres. */
static inline Vector mesh_grid_place(const MeshGrid *grid, const float corner[3])
{
    Vector place;
    for (int axis = 0; axis < 3; axis++)
        place.at[axis] = (corner[axis] - grid->middle[axis]) * grid->cells_per_unit +
                         0.5 * (grid->size[axis] - 1);
    return place;
}

/* The crossings between one centre and the next. */
typedef struct Gap {
    int32_t winding; /* Those that face one way, less those that face the other. */
    uint32_t count;
    float lean; /* Negative if on the whole they are nearer the earlier centre. */
} Gap;

/* Refuses triangles that are not finite, have no extent, or would take too long. */
bool mesh_grid_fit(MeshGrid *grid, const Triangle *triangles, size_t count, int size,
                   ShoalError *error);

/* Fills size[axis] + 1 gaps for each ray along `axis`. Rays run fastest along the next axis. A ray
 * through an edge or a corner crosses just one of the triangles that meet there. */
void crossings_find(const MeshGrid *grid, int axis, Gap *gaps);

#endif
