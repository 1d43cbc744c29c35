/* The shapes in a scene file that may name a file of their own. Each result is for free(). */
#ifndef SHOAL_SCENE_TERRAIN_JSON_H
#define SHOAL_SCENE_TERRAIN_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

Terrain *heightfield_json_read(const JsonNode *node, ShoalScene *scene, ShoalError *error);
Terrain *mesh_json_read(const JsonNode *node, ShoalScene *scene, ShoalError *error);
/* Of the form {"file": ..., "scale": ...}. */
Hull *mesh_json_read_hull(const JsonNode *node, ShoalScene *scene, ShoalError *error);

/* Where the path in a node leads. The scene keeps the result. */
const char *json_read_path(const JsonNode *node, ShoalScene *scene, ShoalError *error);

#endif
