/* Settings laid over a scene's JSON before it is read, so that they can reach any key. */
#ifndef SHOAL_SCENE_OVERLAY_H
#define SHOAL_SCENE_OVERLAY_H

#include <cjson/cJSON.h>

#include "shoal/scene.h"

/* It does not judge the key or the value; the scene's reader does. A message starts with the key.
 * `new_parameter` gets the name of a script's parameter that the scene did not have, or NULL. */
bool overlay_set(cJSON *scene, ShoalSetting setting, const char **new_parameter, ShoalError *error);

/* As shoal_scene_load_with. `digest` may be NULL, and is of all of the JSON but its seed. */
ShoalScene *overlay_load(const char *path, const ShoalSetting *settings, size_t count,
                         uint64_t *digest, ShoalError *error);

#endif
