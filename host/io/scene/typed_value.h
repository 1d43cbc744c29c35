/* A value as it is typed after --set, as JSON. */
#ifndef SHOAL_SCENE_TYPED_VALUE_H
#define SHOAL_SCENE_TYPED_VALUE_H

#include <cjson/cJSON.h>
#include <stdbool.h>

#include "shoal/error.h"

/* `former` is the value that it replaces, or NULL. A script knows no units, so it gets SI. */
cJSON *typed_value_parse(const char *text, const cJSON *former, bool is_for_script,
                         ShoalError *error);

#endif
