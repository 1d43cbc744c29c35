/* The convex hull of a set of points. */
#ifndef SHOAL_GEOMETRY_HULL_H
#define SHOAL_GEOMETRY_HULL_H

#include <stdint.h>

#include "geometry/moments.h"
#include "shoal/error.h"

enum {
    HULL_MAX_POINTS = 100000,
    HULL_MAX_VERTICES = 256
};

/* Its outline takes in neighbours that are almost in its plane, so that a face which rounded
 * coordinates have split still bears a load as one. */
typedef struct HullFace {
    Vector normal; /* Outward. */
    double offset; /* From the origin. */
    size_t first_corner;
    size_t corner_count;
} HullFace;

struct Hull {
    size_t vertex_count;
    size_t face_count;
    size_t corner_count;
    Vector *vertices;
    HullFace *faces;
    uint16_t *corners; /* Indices of vertices, anticlockwise around each face's normal. */
    Moments moments;
    double inner_radius;
};

/* The result is one block of memory, for free(). */
Hull *hull_create(const Vector *points, size_t count, ShoalError *error);
/* Of any number of points. If it has too many corners, it keeps those that stand out most. */
Hull *hull_create_thinned(const Vector *points, size_t count, ShoalError *error);

#endif
