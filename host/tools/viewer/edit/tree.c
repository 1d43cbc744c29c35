#include "tools/viewer/edit/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "io/text/json_node.h"

/* A nanometre is far below the precision of a position on the device. */
#define KEPT_DIGITS 1e9

cJSON *tree_member(const cJSON *object, const char *key)
{
    for (cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next)
        if (choice_matches(member->string, key))
            return member;
    return NULL;
}

cJSON *tree_at(const cJSON *object, const char *path)
{
    cJSON *found = (cJSON *)object;
    for (; *path; path += *path == '/') {
        char key[64];
        const size_t length = strcspn(path, "/");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        found = cJSON_IsArray(found) ? cJSON_GetArrayItem(found, (int)strtol(key, NULL, 10))
                                     : tree_member(found, key);
        path += length;
    }
    return found;
}

void tree_remove(cJSON *object, const char *key)
{
    cJSON_Delete(cJSON_DetachItemViaPointer(object, tree_member(object, key)));
}

static bool read_value(const cJSON *value, ParameterType type, double *numbers)
{
    const Parameter any = {{"", "m", "", ""}, type, -INFINITY, INFINITY, 0};
    ShoalError ignored;
    return value && json_read_value(&(JsonNode){.value = value}, &any, numbers, &ignored);
}

double tree_number(const cJSON *value, double fallback)
{
    double number;
    return read_value(value, PARAMETER_NUMBER, &number) ? number : fallback;
}

Vector tree_vector(const cJSON *value, Vector fallback)
{
    Vector vector;
    return read_value(value, PARAMETER_VECTOR, vector.at) ? vector : fallback;
}

Pose tree_pose(const cJSON *object)
{
    double turn[4];
    const bool is_turned =
        read_value(tree_member(object, "orientation"), PARAMETER_QUATERNION, turn);
    return (Pose){tree_vector(tree_member(object, "position"), (Vector){{0}}),
                  is_turned ? rotation_of(turn) : (Rotation){.w = 1}};
}

cJSON *tree_of_number(double number)
{
    return cJSON_CreateNumber(round(number * KEPT_DIGITS) / KEPT_DIGITS + 0.0);
}

cJSON *tree_of_numbers(const double *numbers, size_t count)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; list && i < count; i++)
        if (!cJSON_AddItemToArray(list, tree_of_number(numbers[i]))) {
            cJSON_Delete(list);
            return NULL;
        }
    return list;
}
