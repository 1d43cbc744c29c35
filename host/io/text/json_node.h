/* Strict reading of a cJSON tree. Every message starts with a path such as "bodies[3].mass". */
#ifndef SHOAL_TEXT_JSON_NODE_H
#define SHOAL_TEXT_JSON_NODE_H

#include <cjson/cJSON.h>

#include "base/error.h"
#include "model/parameter.h"

typedef struct JsonNode {
    const cJSON *value; /* NULL for a member that is absent. */
    char path[96];      /* Empty at the root. */
} JsonNode;

/* An object whose members all have known keys: first those of its table, then the others. */
typedef struct JsonObject {
    const JsonNode *node;
    const ParameterTable *table;
    size_t key_count;
    const char *keys[2 * PARAMETER_MAX_ROWS];
    const cJSON *values[2 * PARAMETER_MAX_ROWS];
} JsonObject;

/* Puts the node's path before the message. */
void json_locate_error(const JsonNode *node, ShoalError *error);

#define JSON_BAD_INPUT(node, error, ...)                                                           \
    (error_set(error, SHOAL_BAD_INPUT, __VA_ARGS__), json_locate_error(node, error), false)

/* `types` is a mask of cJSON's types, and `expected` says it in words, such as "a list". */
bool json_expect(const JsonNode *node, int types, const char *expected, ShoalError *error);
JsonNode json_item(const JsonNode *list, const cJSON *item, size_t index);
JsonNode json_member(const JsonNode *object, const cJSON *value, const char *key);
/* Stores one parameter in its record. A quaternion is given unit length. */
bool json_read_value(const JsonNode *node, const Parameter *parameter, void *record,
                     ShoalError *error);

/* Refuses unknown and repeated keys. `other_keys` ends with NULL, or is NULL. */
bool json_object_open(JsonObject *object, const JsonNode *node, const ParameterTable *table,
                      const char *const *other_keys, ShoalError *error);
JsonNode json_object_member(const JsonObject *object, const char *key);
/* Makes the member absent. */
void json_object_drop(JsonObject *object, const char *key);
/* Stores the members that the table describes. Absent ones keep their value in `record`. */
bool json_object_read(const JsonObject *object, void *record, ShoalError *error);
/* Reads an object that has only the table's keys, and needs each one that has no default. */
bool json_read_record(const JsonNode *node, const ParameterTable *table, void *record,
                      ShoalError *error);

/* Call it first, since the unknown keys of a newer file are not what its user should hear about. */
bool json_check_version(const JsonNode *root, const char *noun, int newest, ShoalError *error);

#endif
