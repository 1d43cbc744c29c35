/* Compiling a scene, with the features that it uses, into a batch of worlds. */
#ifndef SHOAL_FEATURES_SCENE_BATCH_H
#define SHOAL_FEATURES_SCENE_BATCH_H

#include "features/feature.h"

/* `particle_substeps` is 0 for a scene with no particles. The colliders need freeing even after a
 * failure, and the plan needs batch_plan_free. */
bool scene_plan(const ShoalScene *scene, uint32_t particle_substeps, ScenePlan *plan,
                Colliders *colliders, ShoalError *error);
/* As batch_create, where a NULL device means the default for a job of that size. */
Batch *scene_open_batch(ShoalDevice *device, const BatchPlan *plan, uint32_t particles,
                        Draft *draft, ShoalError *error);
/* Writes `count` runs from `first` on, in a draft of the batch. Their seeds count up from the one
 * in `drafting`, whose `draft` it sets. */
bool scene_draft(Drafting drafting, Batch *batch, uint32_t first, uint32_t count,
                 ShoalError *error);
/* The two steps of that, for the one world in `drafting`. The first needs tables of zeros. */
bool scene_draft_unseeded(const Drafting *drafting, ShoalError *error);
bool scene_draft_seed(const Drafting *drafting, ShoalError *error);

#endif
