/* The members "looks" and "colour" of a body. */
#ifndef SHOAL_SCENE_LOOKS_JSON_H
#define SHOAL_SCENE_LOOKS_JSON_H

#include "io/text/json_node.h"
#include "model/scene.h"

bool looks_json_read(const JsonObject *body, ShoalScene *scene, Appearance *appearance,
                     ShoalError *error);

#endif
