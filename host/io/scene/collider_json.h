/* The shape of a body in a scene file. */
#ifndef SHOAL_SCENE_COLLIDER_JSON_H
#define SHOAL_SCENE_COLLIDER_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

/* Reads the member "shape" of `owner` into a zeroed collider. The scene keeps what that points to.
 */
bool collider_json_read(const JsonObject *owner, ShoalScene *scene, Collider *collider,
                        ShoalError *error);

#endif
