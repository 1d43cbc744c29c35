/* Which points lie inside a collider. */
#ifndef SHOAL_GEOMETRY_REGION_H
#define SHOAL_GEOMETRY_REGION_H

#include "geometry/collider.h"
#include "geometry/crossings.h"
#include "geometry/space.h"

/* Negative inside. Beyond a hull's edges it is too small, over a heightfield it is the height, and
 * a mesh, being a surface, is infinitely far. */
double collider_distance(const Collider *collider, Vector point);

/* A collider or a closed mesh, as a solid. */
typedef struct Region {
    const Collider *collider;
    MeshGrid grid;
    bool *is_inside; /* For each of a mesh's cells. */
} Region;

/* A mesh is followed to within about `detail`. The region needs freeing even after a failure. */
bool region_open(Region *region, const Collider *collider, double detail, ShoalError *error);
bool region_contains(const Region *region, Vector point);
void region_free(Region *region);

#endif
