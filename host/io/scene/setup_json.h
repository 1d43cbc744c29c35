/* The keys that say how modules start, which a robot gives for all and a module for itself. */
#ifndef SHOAL_SCENE_SETUP_JSON_H
#define SHOAL_SCENE_SETUP_JSON_H

#include "io/scene/surface_json.h"

#define SETUP_KEYS                                                                                 \
    "type", "angles", "motors", "docking", "codes", "behaviour", "parameters", SURFACE_KEYS

bool setup_json_has_keys(const JsonObject *object);
/* What `member` says is laid over what `robot` says. `member` may be NULL. */
const ModuleSetup *setup_json_read(const JsonObject *robot, const JsonObject *member,
                                   ShoalScene *scene, ShoalError *error);

/* Both leave their result as it is if the node is absent. */
bool setup_json_read_behaviour(const JsonNode *node, ShoalScene *scene, const Behaviour **behaviour,
                               ShoalError *error);
bool setup_json_read_parameters(const JsonNode *node, ShoalScene *scene, const char **parameters,
                                ShoalError *error);

#endif
