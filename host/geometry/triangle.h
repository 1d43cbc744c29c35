/* A triangle as a mesh file gives it. */
#ifndef SHOAL_GEOMETRY_TRIANGLE_H
#define SHOAL_GEOMETRY_TRIANGLE_H

#include "base/array.h"

typedef struct Triangle {
    float corners[3][3];
} Triangle;

typedef ARRAY_OF(Triangle) Triangles;

#endif
