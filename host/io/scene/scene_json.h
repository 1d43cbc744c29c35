/* A scene from JSON that is parsed already. */
#ifndef SHOAL_SCENE_SCENE_JSON_H
#define SHOAL_SCENE_SCENE_JSON_H

#include <cjson/cJSON.h>

#include "shoal/scene.h"

enum {
    SCENE_MAX_FILE_BYTES = 64 << 20
};

/* The files that it names are found beside `path`. A message starts with the key at fault. */
ShoalScene *scene_json_read(const cJSON *json, const char *name, const char *path,
                            ShoalError *error);

#endif
