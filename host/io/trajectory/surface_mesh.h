/* A collider's surface as triangles, for programs that do not know its kind of shape. */
#ifndef SHOAL_TRAJECTORY_SURFACE_MESH_H
#define SHOAL_TRAJECTORY_SURFACE_MESH_H

#include <stdint.h>

#include "geometry/collider.h"
#include "geometry/space.h"
#include "shoal/error.h"

typedef struct SurfaceMesh {
    size_t point_count;
    size_t triangle_count;
    Vector *points;
    uint32_t (*triangles)[3]; /* Anticlockwise from outside. */
} SurfaceMesh;

/* The skin needs freeing even after a failure. */
bool surface_mesh_create(SurfaceMesh *mesh, const Collider *collider, ShoalError *error);
void surface_mesh_free(SurfaceMesh *mesh);

#endif
