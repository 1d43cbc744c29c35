/* The robots of a scene file. */
#ifndef SHOAL_SCENE_ROBOT_JSON_H
#define SHOAL_SCENE_ROBOT_JSON_H

#include "io/text/json_node.h"
#include "model/robot.h"

/* The list may be absent. The scene has its other bodies already. */
bool robot_json_read_list(const JsonNode *list, ShoalScene *scene, ShoalError *error);

/* Its "chain" and "connections", once it has its members. In link_json.c. */
bool link_json_read(const JsonObject *object, ShoalScene *scene, Robot *robot, ShoalError *error);
extern const ParameterTable connection_parameters, chain_parameters;

#endif
