/* A convex part of a collider where it lies in the world, and whether two run into each other. */
#ifndef SHOAL_GEOMETRY_CONVEX_PART_H
#define SHOAL_GEOMETRY_CONVEX_PART_H

#include "geometry/collider.h"
#include "geometry/pose.h"

/* Parts are tested at this share of their size, so that those which only touch are clear. */
#define CONVEX_PART_SHRUNK 0.98

typedef struct ConvexPart {
    Collider collider;
    Pose pose;
} ConvexPart;

/* Of a collider that is not terrain, whose origin is at `pose`. */
ConvexPart convex_part_of(const Collider *collider, Pose pose, size_t index);

/* With the part scaled about its centre. */
Vector convex_part_furthest(const ConvexPart *part, Vector toward, double scale);

bool convex_parts_overlap(const ConvexPart *a, const ConvexPart *b);

#endif
