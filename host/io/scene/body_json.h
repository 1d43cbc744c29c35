/* The bodies of a scene file. */
#ifndef SHOAL_SCENE_BODY_JSON_H
#define SHOAL_SCENE_BODY_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

/* A module has no terrain, so its meshes are all cut into hulls. */
typedef enum BodyOwner {
    BODY_OF_SCENE,
    BODY_OF_MODULE
} BodyOwner;

/* Fills a scene that has no bodies yet. After a failure it is still safe to free. */
bool body_json_read_list(const JsonNode *list, BodyOwner owner, ShoalScene *scene,
                         ShoalError *error);

/* A body for a generator to copy. Its name is "body" unless it has one. */
bool body_json_read_template(const JsonNode *node, ShoalScene *scene, SceneBody *body,
                             ShoalError *error);

#endif
