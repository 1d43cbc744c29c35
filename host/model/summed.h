/* The first release counted twice what a compound's parts share. Its checkpoints know a scene by
 * the masses that this gave, and hold poses in the principal frames that it gave. */
#ifndef SHOAL_MODEL_SUMMED_H
#define SHOAL_MODEL_SUMMED_H

#include "model/scene.h"

static inline bool collider_overlaps_itself(const Collider *collider)
{
    return collider->kind == COLLIDER_COMPOUND && collider->compound->as_summed;
}

Collider collider_as_summed(Collider collider);
SceneBody body_as_summed(const SceneBody *body);

/* Has `body` keep the collider, the mass and the inertia of `summed`. */
bool body_keep_summed(SceneBody *body, const SceneBody *summed, ShoalScene *scene,
                      ShoalError *error);

#endif
