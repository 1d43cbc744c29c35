/* How a solid's volume is spread, from which its mass, centre of mass and inertia follow. */
#ifndef SHOAL_GEOMETRY_MOMENTS_H
#define SHOAL_GEOMETRY_MOMENTS_H

#include "geometry/collider.h"
#include "geometry/space.h"

/* Starts zeroed, as empty space. */
typedef struct Moments {
    double volume;
    Vector centre;
    double spread[3][3]; /* The mean of r_i r_j over the volume, with r from the centre. */
} Moments;

/* The frame at the centre of mass in which the inertia is diagonal. */
typedef struct PrincipalFrame {
    Vector centre;
    Rotation turn;  /* From this frame to the solid's own. */
    Vector inertia; /* Per unit of mass. */
} PrincipalFrame;

Moments collider_moments(const Collider *collider);
Moments tetrahedron_moments(const Vector corners[4]);
/* A part with a negative volume is taken away. */
void moments_add(Moments *sum, const Moments *part);

/* Keeps the solid's own axes where they are principal already. */
PrincipalFrame principal_frame(const Moments *moments);

#endif
