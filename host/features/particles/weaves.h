/* The links of a seeding, as the device has them. Most tiles of a cloth or a box are alike, and
 * share one weave, so that a substep finds its links in the cache. */
#ifndef SHOAL_PARTICLES_WEAVES_H
#define SHOAL_PARTICLES_WEAVES_H

#include "features/particles/seeding.h"

typedef struct Weaves {
    ARRAY_OF(LinkTile) links; /* The plan's link_slots for each weave. */
    uint32_t *weave_of;       /* By tile of particles. */
} Weaves;

/* They need freeing even after a failure. */
bool weaves_create(Weaves *weaves, const Seeding *seeding, const SwarmPlan *plan,
                   ShoalError *error);
void weaves_free(Weaves *weaves);

#endif
