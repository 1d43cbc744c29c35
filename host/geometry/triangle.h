/* A triangle as a mesh file gives it. */
#ifndef SHOAL_GEOMETRY_TRIANGLE_H
#define SHOAL_GEOMETRY_TRIANGLE_H

typedef struct Triangle {
    float corners[3][3];
} Triangle;

#endif
