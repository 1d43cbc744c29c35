/* The particles and drains of a scene file. */
#ifndef SHOAL_SCENE_MATTER_JSON_H
#define SHOAL_SCENE_MATTER_JSON_H

#include "io/text/json_names.h"

#define MATTER_KEYS "particles", "drains"

/* Once the scene has all its bodies. */
bool matter_json_read(const JsonObject *top, ShoalScene *scene, ShoalError *error);

#endif
