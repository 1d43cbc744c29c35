/* Following a key such as robots.snake.parameters.period or bodies[2].position[2]. */
#include "io/scene/overlay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/error.h"
#include "io/scene/typed_value.h"
#include "model/robot.h"
#include "model/scene.h"

#define PARAMETERS "parameters"
#define DIGITS "0123456789"

enum {
    LONGEST_PART = 255,
    MOST_PARTS = 32,
    MOST_SUGGESTED = 64
};

/* How far a key has been followed. */
typedef struct Walk {
    cJSON *node;
    const ParameterTable *table; /* Of the node's keys, where it is known. */
    const char *rest;            /* Of the key. */
    bool is_for_script;
    const char *new_parameter;
} Walk;

static bool ends_part(char letter)
{
    return letter == '\0' || letter == '.' || letter == '[';
}

/* A script's keys are exact, and the reader's forgive case, '-' and '_'. */
static cJSON *find_member(const Walk *walk, const char *name)
{
    cJSON *member = cJSON_GetObjectItemCaseSensitive(walk->node, name);
    for (cJSON *each = walk->node->child; each && !member && !walk->is_for_script;
         each = each->next)
        member = choice_matches(name, each->string) ? each : NULL;
    return member;
}

static const char *name_of(const cJSON *item)
{
    return cJSON_GetStringValue(cJSON_IsObject(item) ? cJSON_GetObjectItem(item, "name") : NULL);
}

/* A name may have dots of its own, so the longest that fits is meant. */
static cJSON *find_named_item(const cJSON *list, const char *key, size_t *length)
{
    cJSON *found = NULL;
    *length = 0;
    for (cJSON *item = list->child; item; item = item->next) {
        const char *name = name_of(item);
        const size_t size = name ? strlen(name) : 0;
        if (size > *length && strncmp(name, key, size) == 0 && ends_part(key[size])) {
            found = item;
            *length = size;
        }
    }
    return found;
}

static void refuse_name(const cJSON *list, const char *key, ShoalError *error)
{
    const char *names[MOST_SUGGESTED];
    size_t count = 0;
    for (const cJSON *item = list->child; item && count < MOST_SUGGESTED; item = item->next)
        count += (names[count] = name_of(item)) != NULL;
    char name[LONGEST_PART + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(key, ".["), key);
    const char *nearest = choice_nearest(name, names, count);
    if (nearest)
        error_set(error, SHOAL_BAD_INPUT, "no item is named \"%s\"; did you mean \"%s\"?", name,
                  nearest);
    else
        error_set(error, SHOAL_BAD_INPUT,
                  "no item is named \"%s\"; give its \"name\", or its index as in [0]", name);
}

static cJSON *take_item(Walk *walk, ShoalError *error)
{
    const char *key = walk->rest + 1;
    size_t length;
    if (*walk->rest == '.') {
        cJSON *item = find_named_item(walk->node, key, &length);
        walk->rest = key + length;
        if (!item)
            refuse_name(walk->node, key, error);
        return item;
    }
    length = strspn(key, DIGITS);
    const int count = cJSON_GetArraySize(walk->node);
    const long index = strtol(key, NULL, 10);
    if (length == 0 || key[length] != ']' || !ends_part(key[length + 1]))
        error_set(error, SHOAL_BAD_INPUT, "an index is a whole number in brackets, as in [0]");
    else if (index >= count)
        error_set(error, SHOAL_BAD_INPUT,
                  "there is no item %ld in a list of %d, which counts from 0", index, count);
    else {
        walk->rest = key + length + 1;
        return cJSON_GetArrayItem(walk->node, (int)index);
    }
    return NULL;
}

/* A member that the file leaves out starts as its default, so that one component can be set. */
static cJSON *add_absent(const Walk *walk, const char *name, ShoalError *error)
{
    const Parameter *row = walk->table ? parameter_table_find(walk->table, name, NULL) : NULL;
    const char *usual = row && *row->about.default_text ? row->about.default_text : NULL;
    if (!usual && *walk->rest == '[') {
        error_set(error, SHOAL_BAD_INPUT, "the scene has no \"%s\"; set the whole of it", name);
        return NULL;
    }
    cJSON *member = usual ? typed_value_parse(usual, NULL, false, NULL) : cJSON_CreateObject();
    if (cJSON_AddItemToObject(walk->node, name, member))
        return member;
    cJSON_Delete(member);
    error_set(error, SHOAL_FAILURE, "out of memory");
    return NULL;
}

static cJSON *take_member(Walk *walk, ShoalError *error)
{
    const char *key = walk->rest + (*walk->rest == '.');
    const size_t length = strcspn(key, ".[");
    if (length == 0 || length > LONGEST_PART) {
        error_set(error, SHOAL_BAD_INPUT,
                  *key == '[' ? "only a list has items; give a name after a dot"
                              : "expected a name of 1 to 255 bytes between dots");
        return NULL;
    }
    char name[LONGEST_PART + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, key);
    walk->rest = key + length;
    cJSON *member = find_member(walk, name);
    if (member)
        return member;
    if (walk->is_for_script && !*walk->rest)
        walk->new_parameter = key;
    return add_absent(walk, name, error);
}

static const ParameterTable *table_of_items(const cJSON *list)
{
    return !list->string                            ? NULL
           : choice_matches(list->string, "bodies") ? &body_parameters
           : choice_matches(list->string, "robots") ? &robot_parameters
                                                    : NULL;
}

/* Null takes a member or an item away. */
static bool replace(const Walk *walk, cJSON *former, const char *text, ShoalError *error)
{
    cJSON *value = typed_value_parse(text, former, walk->is_for_script, error);
    if (!value)
        return false;
    if (cJSON_IsNull(value)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(walk->node, former));
        cJSON_Delete(value);
        return true;
    }
    value->string = former->string;
    former->string = NULL;
    return cJSON_ReplaceItemViaPointer(walk->node, former, value);
}

static bool follow(Walk *walk, const char *text, ShoalError *error)
{
    for (int depth = 0; depth < MOST_PARTS; depth++) {
        const bool is_list = cJSON_IsArray(walk->node);
        if (!is_list && !cJSON_IsObject(walk->node))
            return BAD_INPUT(error, "what comes before \"%.60s\" is one value, with no parts",
                             walk->rest);
        cJSON *next = is_list ? take_item(walk, error) : take_member(walk, error);
        if (!next || !*walk->rest)
            return next && replace(walk, next, text, error);
        walk->is_for_script |= !is_list && choice_matches(next->string, PARAMETERS);
        walk->table = is_list && !walk->is_for_script ? table_of_items(walk->node) : NULL;
        walk->node = next;
    }
    return BAD_INPUT(error, "has over %d parts", MOST_PARTS);
}

/* In every "parameters" that has the name. NOLINTNEXTLINE(misc-no-recursion): cJSON bounds it. */
static bool set_parameters(cJSON *node, const char *name, ShoalSetting setting, size_t *count,
                           ShoalError *error)
{
    if (!node->string || !choice_matches(node->string, PARAMETERS)) {
        for (cJSON *child = node->child; child; child = child->next)
            if (!set_parameters(child, name, setting, count, error))
                return false;
        return true;
    }
    if (!cJSON_IsObject(node) || !cJSON_GetObjectItemCaseSensitive(node, name))
        return true;
    ++*count;
    return follow(&(Walk){node, .rest = setting.key, .is_for_script = true}, setting.value, error);
}

bool overlay_set(cJSON *scene, ShoalSetting setting, const char **new_parameter, ShoalError *error)
{
    Walk walk = {scene, &scene_parameters, .rest = setting.key};
    char name[LONGEST_PART + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(setting.key, ".["), setting.key);
    const bool is_own =
        find_member(&walk, name) || parameter_table_find(&scene_parameters, name, NULL);
    size_t count = 0;
    const bool ok = (is_own || set_parameters(scene, name, setting, &count, error)) &&
                    (count > 0 || follow(&walk, setting.value, error));
    *new_parameter = walk.new_parameter;
    if (!ok)
        error_prefix(error, "%.200s", setting.key);
    return ok;
}
