/* From triangles to solid cubes. */
#ifndef SHOAL_GEOMETRY_VOXELISE_H
#define SHOAL_GEOMETRY_VOXELISE_H

#include "geometry/sketch.h"
#include "geometry/triangle.h"

enum {
    VOXELISE_MAX_SIZE = 256
};

/* Gives the longest side of the triangles' box `size` cells. The surface may be open, inside out or
 * overlapping; the sketch's notes say what that led to. */
bool voxelise(const Triangle *triangles, size_t count, int size, Sketch *sketch, ShoalError *error);

#endif
