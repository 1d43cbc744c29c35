#include "io/text/json_node.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/choice.h"
#include "base/units.h"

void json_locate_error(const JsonNode *node, ShoalError *error)
{
    if (*node->path)
        error_prefix(error, "%s", node->path);
}

static const char *describe_type(const cJSON *value)
{
    return cJSON_IsObject(value)   ? "an object"
           : cJSON_IsArray(value)  ? "a list"
           : cJSON_IsString(value) ? "a string"
           : cJSON_IsNumber(value) ? "a number"
           : cJSON_IsTrue(value)   ? "true"
           : cJSON_IsFalse(value)  ? "false"
                                   : "null";
}

bool json_expect(const JsonNode *node, int types, const char *expected, ShoalError *error)
{
    return (node->value->type & types) ||
           JSON_BAD_INPUT(node, error, "expected %s, got %s", expected, describe_type(node->value));
}

JsonNode json_item(const JsonNode *list, const cJSON *item, size_t index)
{
    JsonNode node = {.value = item};
    snprintf(node.path, sizeof node.path, "%.64s[%zu]", list->path, index);
    return node;
}

JsonNode json_member(const JsonNode *object, const cJSON *value, const char *key)
{
    JsonNode node = {.value = value};
    snprintf(node.path, sizeof node.path, "%.64s%s%.30s", object->path, *object->path ? "." : "",
             key);
    return node;
}

static JsonNode member_at(const JsonObject *object, size_t index)
{
    return json_member(object->node, object->values[index], object->keys[index]);
}

static bool admit_member(JsonObject *object, const cJSON *member, ShoalError *error)
{
    size_t index;
    if (!choice_find("key", member->string, object->keys, object->key_count, &index, error)) {
        json_locate_error(object->node, error);
        return false;
    }
    if (object->values[index]) {
        const JsonNode repeated = member_at(object, index);
        return JSON_BAD_INPUT(&repeated, error, "given twice");
    }
    object->values[index] = member;
    return true;
}

bool json_object_open(JsonObject *object, const JsonNode *node, const ParameterTable *table,
                      const char *const *other_keys, ShoalError *error)
{
    *object = (JsonObject){.node = node, .table = table};
    for (size_t i = 0; i < table->count; i++)
        object->keys[object->key_count++] = table->rows[i].about.name;
    for (; other_keys && *other_keys; other_keys++)
        object->keys[object->key_count++] = *other_keys;
    if (!json_expect(node, cJSON_Object, "an object", error))
        return false;
    for (const cJSON *member = node->value->child; member; member = member->next)
        if (!admit_member(object, member, error))
            return false;
    return true;
}

JsonNode json_object_member(const JsonObject *object, const char *key)
{
    for (size_t i = 0; i < object->key_count; i++)
        if (strcmp(object->keys[i], key) == 0)
            return member_at(object, i);
    return (JsonNode){.value = NULL};
}

void json_object_drop(JsonObject *object, const char *key)
{
    for (size_t i = 0; i < object->key_count; i++)
        if (strcmp(object->keys[i], key) == 0)
            object->values[i] = NULL;
}

static bool read_number(const JsonNode *node, const Parameter *parameter, double *number,
                        ShoalError *error)
{
    if (!json_expect(node, cJSON_Number | cJSON_String, "a number", error))
        return false;
    *number = node->value->valuedouble;
    const bool ok = cJSON_IsString(node->value)
                        ? parameter_parse(parameter, node->value->valuestring, number, error)
                        : parameter_check(parameter, *number, error);
    if (!ok)
        json_locate_error(node, error);
    return ok;
}

static bool read_components(const JsonNode *node, const Parameter *parameter, double *components,
                            ShoalError *error)
{
    if (parameter->type == PARAMETER_SWITCH) {
        components[0] = cJSON_IsTrue(node->value);
        return json_expect(node, cJSON_True | cJSON_False, "true or false", error);
    }
    const size_t count = parameter_components(parameter);
    if (count == 1)
        return read_number(node, parameter, components, error);
    if (!cJSON_IsArray(node->value))
        return JSON_BAD_INPUT(node, error, "expected a list of %zu numbers, got %s", count,
                              describe_type(node->value));
    if ((size_t)cJSON_GetArraySize(node->value) != count)
        return JSON_BAD_INPUT(node, error, "expected a list of %zu numbers, got %d", count,
                              cJSON_GetArraySize(node->value));
    for (size_t i = 0; i < count; i++) {
        const JsonNode item = json_item(node, cJSON_GetArrayItem(node->value, (int)i), i);
        if (!read_number(&item, parameter, &components[i], error))
            return false;
    }
    return true;
}

static bool normalise(const JsonNode *node, double q[4], ShoalError *error)
{
    const double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    if (!isnormal(length))
        return JSON_BAD_INPUT(node, error, "must not be zero; no rotation is [1, 0, 0, 0]");
    for (int i = 0; i < 4; i++)
        q[i] /= length;
    return true;
}

bool json_read_value(const JsonNode *node, const Parameter *parameter, void *record,
                     ShoalError *error)
{
    double components[PARAMETER_MAX_COMPONENTS] = {0};
    if (!read_components(node, parameter, components, error) ||
        (parameter->type == PARAMETER_QUATERNION && !normalise(node, components, error)))
        return false;
    parameter_store(parameter, record, components);
    return true;
}

bool json_object_read(const JsonObject *object, void *record, ShoalError *error)
{
    for (size_t i = 0; i < object->table->count; i++) {
        if (!object->values[i])
            continue;
        const JsonNode member = member_at(object, i);
        if (!json_read_value(&member, &object->table->rows[i], record, error))
            return false;
    }
    return true;
}

bool json_read_record(const JsonNode *node, const ParameterTable *table, void *record,
                      ShoalError *error)
{
    JsonObject object;
    if (!json_object_open(&object, node, table, NULL, error))
        return false;
    for (size_t i = 0; i < table->count; i++) {
        const ShoalParameter *about = &table->rows[i].about;
        if (!object.values[i] && !*about->default_text)
            return JSON_BAD_INPUT(node, error, "needs \"%s\" (%s)", about->name, about->help);
    }
    return json_object_read(&object, record, error);
}

bool json_check_version(const JsonNode *root, const char *noun, int newest, ShoalError *error)
{
    const JsonNode node = {cJSON_GetObjectItem(root->value, "version"), "version"};
    if (!node.value)
        return true;
    if (!json_expect(&node, cJSON_Number | cJSON_String, "a number", error))
        return false;
    double version = node.value->valuedouble;
    if (cJSON_IsString(node.value) && !units_parse(node.value->valuestring, "", &version, error)) {
        json_locate_error(&node, error);
        return false;
    }
    if (version < 1 || version != floor(version))
        return JSON_BAD_INPUT(&node, error, "must be a whole number from 1, got %g", version);
    return version <= newest ||
           JSON_BAD_INPUT(&node, error,
                          "the %s is in format version %g, but this shoal reads up "
                          "to %d; update shoal",
                          noun, version, newest);
}
