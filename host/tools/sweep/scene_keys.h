/* The keys of a study of a scene: a few of the study's own, and paths into the scene. */
#ifndef SHOAL_SWEEP_SCENE_KEYS_H
#define SHOAL_SWEEP_SCENE_KEYS_H

#include "tools/sweep/settings.h"

/* Path i has the key KEY_FIRST_OF_SCENE + i. Starts zeroed. */
typedef struct SceneKeys {
    const char *paths[MOST_SCENE_KEYS];
    size_t count;
} SceneKeys;

bool scene_takes_own_key(SettingKey key);
/* Adds a path that is new. Whether the scene has it is for the scene's reader to say. */
bool scene_key_find(SceneKeys *keys, const char *name, SettingKey *key, Arena *arena,
                    ShoalError *error);
/* As settings_read. */
bool scene_settings_read(SceneKeys *keys, Settings *settings, JsonObject *object,
                         const JsonNode *node, const char *const *other_keys, Arena *arena,
                         ShoalError *error);

#endif
