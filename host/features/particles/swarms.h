/* The particles of a batch, as the companion of its bodies. Worlds have arrays of their own, since
 * their seeds may give them different numbers of particles, and they share the kernels. */
#ifndef SHOAL_PARTICLES_SWARMS_H
#define SHOAL_PARTICLES_SWARMS_H

#include "features/particles/swarm.h"

/* Starts zeroed, and needs freeing even after a failure, before the batch. */
typedef struct Swarms {
    Swarm *each; /* By run, which on the grid schedule is by world. */
    uint32_t count;
    Program programs[SWARM_PROGRAM_COUNT];
    Kernel kernels[SWARM_KERNEL_COUNT], sighting;
    const Swarm *bound; /* Whose arrays the kernels have, or NULL. */
    Seeding seeding;    /* Only until they have started. */
} Swarms;

/* Call the first, start a batch with at least those substeps, and call the second. */
bool swarms_choose_substeps(Swarms *swarms, const ShoalScene *scene, uint32_t *substeps,
                            ShoalError *error);
bool swarms_start(Swarms *swarms, const ShoalScene *scene, Batch *batch, const Colliders *colliders,
                  ShoalError *error);
void swarms_free(Swarms *swarms);

/* What one world's particles are made from. */
typedef struct SwarmOrigin {
    const ShoalScene *scene;
    const Colliders *colliders;
    Batch *batch;
    uint32_t world;
    int seed;
} SwarmOrigin;

/* Gives that world new ones. After a failure it has its old ones. */
bool swarms_restart(Swarms *swarms, SwarmOrigin origin, ShoalError *error);

/* As a Companion has them. */
bool swarms_add_touches(void *context, uint32_t world, double per_newton, double *touches,
                        ShoalError *error);
bool swarms_shorten_rays(void *context, Buffer rays, uint32_t count, uint32_t stride,
                         Buffer distances, ShoalError *error);

#endif
