/* What a fluid does to each body of a scene. */
#ifndef SHOAL_FORCES_IMMERSION_H
#define SHOAL_FORCES_IMMERSION_H

#include "features/forces/fluid.h"
#include "features/forces/stokes.h"

/* Along the body's principal axes. */
typedef struct Wetting {
    double mass, displaced; /* In kg. */
    Vector inertia;
    Vector drag, spin_drag; /* The rates at which they slow it, in 1/s. */
    Vector buoyant_moment;  /* As in an Immersion. */
    double radius;          /* Of the largest ball inside it. */
} Wetting;

/* Starts zeroed. Neighbours in a scene are mostly alike, so it keeps the last one. */
typedef struct WettingCache {
    const SceneBody *body;
    Wetting wetting;
} WettingCache;

/* NULL for a body that does not move freely. A ghost displaces nothing, and has no drag. */
const Wetting *wetting_of(WettingCache *cache, const SceneFluid *fluid, const SceneBody *body);

/* The solver takes drag as a steady force through the step, which would overshoot. So a body's mass
 * is divided by this share. Its speed then decays exactly, and every balance of forces holds,
 * however stiff the drag is. */
static inline double inertial_share(Vector drag, double timestep)
{
    return damped_response(vector_largest(drag), timestep) / timestep;
}

/* Fills each body's immersion, and gives it the solver's mass. */
void immersions_draft(const Drafting *drafting, const SceneFluid *fluid);
/* The kick that keeps a motion's mean energy, over three axes, at `energy`, if drag takes `loss` of
 * its speed in each step. */
double balancing_kick(double energy, double inertia, double loss);

#endif
