/* From bytes to a cJSON tree, with errors that give the line and the column. */
#ifndef SHOAL_TEXT_JSON_SYNTAX_H
#define SHOAL_TEXT_JSON_SYNTAX_H

#include <cjson/cJSON.h>
#include <stddef.h>

#include "shoal/error.h"

/* The caller frees the tree with cJSON_Delete. `name` stands for the file in messages. */
cJSON *json_parse(const char *bytes, size_t size, const char *name, ShoalError *error);

#endif
