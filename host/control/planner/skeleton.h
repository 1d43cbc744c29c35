/* The thin tree of cubes that the skeleton strategy builds first. */
#ifndef SHOAL_PLANNER_SKELETON_H
#define SHOAL_PLANNER_SKELETON_H

#include "geometry/shape.h"

enum {
    SKELETON_REACH = 2 /* No cube is further than this from an automatic skeleton, on any axis. */
};

/* A flag for each cell, for the caller to free: the seeds, and the cubes that the shape marks or,
 * if it marks none, shortest paths from the seeds. The shape must be growable. */
uint8_t *skeleton_of(const ShoalShape *shape, ShoalError *error);

#endif
