/* The generators of a scene file. */
#ifndef SHOAL_SCENE_GENERATOR_JSON_H
#define SHOAL_SCENE_GENERATOR_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

/* Appends their bodies to those that the scene lists. */
bool generator_json_read_list(const JsonNode *list, ShoalScene *scene, ShoalError *error);

#endif
