/* Types of module, from their files. */
#ifndef SHOAL_SCENE_MODULE_FILE_H
#define SHOAL_SCENE_MODULE_FILE_H

#include "io/text/json_node.h"
#include "model/scene.h"

enum {
    MODULE_MAX_BODIES = 1024
};

extern const ParameterTable module_parameters;

/* The type that the node names or holds. A file is read once, and the scene keeps the result. */
const ShoalScene *module_type_read(const JsonNode *node, ShoalScene *scene, ShoalError *error);

/* Likewise, from the name of a built-in one or the path of a file. */
const ShoalScene *module_type_load(const char *name, ShoalScene *scene, ShoalError *error);

#endif
