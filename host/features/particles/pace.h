/* How short a substep must be for a scene's particles, and what follows from its length. */
#ifndef SHOAL_PARTICLES_PACE_H
#define SHOAL_PARTICLES_PACE_H

#include "features/particles/seeding.h"

typedef struct Pace {
    uint32_t substeps; /* The scene's own, if it gives them. */
    double speed; /* The root of gravity times the height there is to fall, with starting speeds. */
    double stride; /* Spacings in a substep at that speed, at which all are firm enough. */
    double
        bearable; /* The mass of the heaviest liquid whose full stiffness every solid can bear. */
    double lightest_liquid, heaviest; /* Particles; the first is infinite with no liquid. */
    double tension; /* The greatest that outweighs a spacing of its liquid, or 0. */
} Pace;

/* Fails if no allowed substep is stable, and says what would be. */
bool pace_choose(const Seeding *seeding, Pace *pace, ShoalError *error);
/* Sets the plan's modulus, viscosity, listing time, unit and top speed. Returns the substeps
 * between listings. */
uint32_t pace_apply(const Pace *pace, double timestep, uint32_t substeps, SwarmPlan *plan);

#endif
