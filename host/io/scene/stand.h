/* The scene that shows one module by itself. */
#ifndef SHOAL_SCENE_STAND_H
#define SHOAL_SCENE_STAND_H

#include <cjson/cJSON.h>

#include "model/scene.h"

/* The JSON of a scene in which the module stands on the ground, with each joint within its limits.
 * One that is fixed in place stays there, and has a ground only if that is below it. */
cJSON *stand_describe(const ShoalScene *type, ShoalError *error);

#endif
