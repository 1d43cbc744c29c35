/* The forces that a scene and its modules list, and each body's own. */
#ifndef SHOAL_FORCES_FORCES_H
#define SHOAL_FORCES_FORCES_H

#include "features/feature.h"
#include "features/forces/laws.h"

extern const Feature forces_feature;
extern const ParameterTable force_parameters; /* Of a SceneForce, for every law. */

/* The Feature's `read`. */
bool forces_read(const JsonNode *list, ShoalScene *scene, ShoalError *error);
/* Lists those of a whole scene, once it has its modules. */
bool forces_place(ShoalScene *scene, ShoalError *error);

/* A slot of `force_keys`. */
Float4 force_pack_key(const Parameter *key, const void *record);

#endif
