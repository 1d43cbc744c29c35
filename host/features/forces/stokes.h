/* Drag at low Reynolds numbers, on a body of any shape. */
#ifndef SHOAL_FORCES_STOKES_H
#define SHOAL_FORCES_STOKES_H

#include "engine/draft_body.h"

/* Along and about the axes of a frame, per unit of viscosity and of speed. */
typedef struct Resistance {
    Vector linear, angular;
    double volume;
    Vector centre; /* Of that volume, in the frame. */
} Resistance;

/* That of the ellipsoid with the collider's second moments, which is exact for a sphere. Any other
 * shape is scaled so that a cube of edge d gets the published 12 d and 7.2 d^3. */
Resistance stokes_resistance(const Collider *collider, Pose frame);

#endif
