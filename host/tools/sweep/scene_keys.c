#include "tools/sweep/scene_keys.h"

#include <stdio.h>
#include <string.h>

#include "base/choice.h"

enum {
    LONGEST_PATH = 200
};

bool scene_takes_own_key(SettingKey key)
{
    return key == KEY_SCENE || key == KEY_DURATION || key == KEY_RUNS || key == KEY_SEED;
}

static bool check_path(const char *path, ShoalError *error)
{
    size_t length = 0;
    while ((unsigned char)path[length] >= ' ')
        length++;
    return (!path[length] && length > 0 && length <= LONGEST_PATH) ||
           BAD_INPUT(error, "a key must be one line of 1 to %d bytes", LONGEST_PATH);
}

bool scene_key_find(SceneKeys *keys, const char *name, SettingKey *key, Arena *arena,
                    ShoalError *error)
{
    if (setting_find(name, key, NULL) && (scene_takes_own_key(*key) || *key == KEY_SHAPE))
        return *key != KEY_SHAPE ||
               BAD_INPUT(error, "has both \"scene\" and \"shape\"; a study runs a scene or grows a "
                                "shape, so remove one");
    size_t index = 0;
    while (index < keys->count && strcmp(keys->paths[index], name) != 0)
        index++;
    *key = (SettingKey)(KEY_FIRST_OF_SCENE + index);
    if (index < keys->count)
        return true;
    if (index == MOST_SCENE_KEYS)
        return BAD_INPUT(error, "sets over %d keys of its scene; set some in the scene's file",
                         MOST_SCENE_KEYS);
    if (!check_path(name, error))
        return false;
    Text path = {0};
    text_printf(&path, "%s", name);
    return (keys->paths[keys->count++] = arena_take_text(arena, &path, error));
}

static bool read_setting(SceneKeys *keys, Settings *settings, const JsonNode *owner,
                         const cJSON *member, Arena *arena, ShoalError *error)
{
    SettingKey key;
    if (!scene_key_find(keys, member->string, &key, arena, error)) {
        json_locate_error(owner, error);
        return false;
    }
    JsonNode node = {.value = member};
    snprintf(node.path, sizeof node.path, "%.20s%s%.70s", owner->path, *owner->path ? "." : "",
             member->string);
    return (!settings->values[key] || JSON_BAD_INPUT(&node, error, "given twice")) &&
           (settings->values[key] = setting_read(key, &node, arena, error));
}

bool scene_settings_read(SceneKeys *keys, Settings *settings, JsonObject *object,
                         const JsonNode *node, const char *const *other_keys, Arena *arena,
                         ShoalError *error)
{
    *object = (JsonObject){.node = node};
    for (; other_keys[object->key_count]; object->key_count++)
        object->keys[object->key_count] = other_keys[object->key_count];
    if (!json_expect(node, cJSON_Object, "an object", error))
        return false;
    for (const cJSON *member = node->value->child; member; member = member->next) {
        size_t other;
        if (!choice_find("key", member->string, other_keys, object->key_count, &other, NULL)) {
            if (!read_setting(keys, settings, node, member, arena, error))
                return false;
        } else if (object->values[other]) {
            return JSON_BAD_INPUT(node, error, "%s: given twice", other_keys[other]);
        } else {
            object->values[other] = member;
        }
    }
    return true;
}
