/* The members "centre_of_mass" and "inertia" of a body. */
#ifndef SHOAL_SCENE_INERTIA_JSON_H
#define SHOAL_SCENE_INERTIA_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

/* The body has its collider and its mass already. */
bool inertia_json_read(const JsonObject *object, ShoalScene *scene, SceneBody *body,
                       ShoalError *error);

#endif
