/* Copies of one scene, as a batch of worlds. */
#ifndef SHOAL_SIMULATION_SCENE_BATCH_H
#define SHOAL_SIMULATION_SCENE_BATCH_H

#include "engine/draft_colliders.h"

/* `particle_substeps` is what the scene's particles need, or 0 if it has none. `colliders` needs
 * freeing even after a failure. */
Batch *scene_batch_create(const ShoalScene *scene, ShoalDevice *device, uint32_t run_count,
                          uint32_t particle_substeps, Colliders *colliders, ShoalError *error);

#endif
