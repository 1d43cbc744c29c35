/* The only caller of Qhull. */
#ifndef SHOAL_GEOMETRY_FACETS_H
#define SHOAL_GEOMETRY_FACETS_H

#include "geometry/hull.h"

enum {
    MAX_FACETS = 2 * HULL_MAX_VERTICES - 4
};

typedef struct Facet {
    Vector normal;
    size_t vertex_count;
    uint16_t vertices[HULL_MAX_VERTICES]; /* In no order. */
} Facet;

/* A hull's surface, with coplanar facets merged. Vertices keep the order of the points. */
typedef struct Facets {
    size_t vertex_count;
    size_t count;
    Vector vertices[HULL_MAX_VERTICES];
    Facet list[MAX_FACETS];
} Facets;

/* If it `may_thin`, a hull with too many corners keeps those that stand out most. */
bool facets_find(const Vector *points, size_t count, bool may_thin, Facets *facets,
                 ShoalError *error);

#endif
