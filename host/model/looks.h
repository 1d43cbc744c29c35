/* Looks that a scene keeps, and the colliders that follow from them. */
#ifndef SHOAL_MODEL_LOOKS_H
#define SHOAL_MODEL_LOOKS_H

#include "model/scene.h"

/* For a body that is not drawn. */
extern const Looks no_looks;

/* `parts` is a list of LookPart. */
const Looks *looks_create(ShoalScene *scene, const LookParts *parts, ShoalError *error);

/* Replaces a mesh or a heightfield by its hull, which the scene keeps, and leaves the rest. */
bool collider_make_convex(Collider *collider, ShoalScene *scene, ShoalError *error);
/* Once its parts are in place, has what they share count once. */
bool compound_settle_solid(Compound *compound, ShoalScene *scene, ShoalError *error);
/* The union of convex parts. A single one that is not moved needs no compound. */
bool collider_of_looks(const Looks *looks, ShoalScene *scene, Collider *collider,
                       ShoalError *error);

#endif
