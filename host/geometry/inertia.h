/* Mass that is spread as a file says, and not evenly through a solid. */
#ifndef SHOAL_GEOMETRY_INERTIA_H
#define SHOAL_GEOMETRY_INERTIA_H

#include "geometry/moments.h"
#include "geometry/pose.h"
#include "shoal/error.h"

/* The entries xx, yy, zz, xy, xz and yz of an inertia tensor about the centre of mass. */
enum {
    TENSOR_ENTRIES = 6
};

/* The result's "volume" is the mass, so that moments_add weighs it rightly. */
Moments moments_of_tensor(double mass, Vector centre, const double tensor[TENSOR_ENTRIES]);
/* As seen from the frame in which they have that pose. */
Moments moments_placed(const Moments *moments, Pose pose);

/* Fails unless some spread of matter has these moments. A rod or a point passes. */
bool inertia_check_possible(const PrincipalFrame *frame, double mass, ShoalError *error);

/* Whether it has the origin and the axes of the solid itself. */
bool principal_frame_is_own(const PrincipalFrame *frame);

#endif
