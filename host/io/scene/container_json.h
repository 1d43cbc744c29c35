/* A scene's container. */
#ifndef SHOAL_SCENE_CONTAINER_JSON_H
#define SHOAL_SCENE_CONTAINER_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

/* After the ground, whose material wins for the floor. The node may be absent. */
bool container_json_read(const JsonNode *node, ShoalScene *scene, ShoalError *error);
/* Once the scene has all its bodies and particles. */
bool container_check_contents(const ShoalScene *scene, ShoalError *error);

#endif
