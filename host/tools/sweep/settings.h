/* What a study can say about a run: a few keys of its own, and the tank's or the scene's. */
#ifndef SHOAL_SWEEP_SETTINGS_H
#define SHOAL_SWEEP_SETTINGS_H

#include "base/arena.h"
#include "io/text/json_node.h"
#include "model/tank.h"

enum {
    MOST_SCENE_KEYS = 64
};

typedef enum SettingKey {
    KEY_SCENE,
    KEY_SHAPE,
    KEY_FROM,
    KEY_UP,
    KEY_STRATEGY,
    KEY_PRESET,
    KEY_SIZE, /* The first that is not a word. */
    KEY_JOIN,
    KEY_FIT_TANK,
    KEY_DURATION,
    KEY_RUNS,
    KEY_SEED,
    KEY_TRACE,
    KEY_FIRST_OF_TANK,
    KEY_FIRST_OF_SCENE = KEY_FIRST_OF_TANK + PARAMETER_MAX_ROWS, /* Each study names its own. */
    MOST_KEYS = KEY_FIRST_OF_SCENE + MOST_SCENE_KEYS
} SettingKey;

/* As text that --set would take, or NULL where nothing was said. */
typedef struct Settings {
    const char *values[MOST_KEYS];
} Settings;

/* The study's own keys that are numbers. */
typedef struct RunPlan {
    int size;
    bool join;
    bool fit_tank;
    double duration;
    int runs;
    int seed;
    double trace;
} RunPlan;

extern const ParameterTable run_plan_parameters;

/* These two leave out the keys of a scene. */
size_t setting_count(void);
const char *setting_name(SettingKey key);
/* NULL for a key whose value is a word, and for one of a scene. */
const Parameter *setting_parameter(SettingKey key);
/* The words that a strategy or a preset can be. NULL past the last, and for any other key. */
const char *setting_choice(SettingKey key, size_t index);
bool setting_find(const char *name, SettingKey *key, ShoalError *error);
/* Checks the value alone, and gives it as a number unless it is a word. A scene checks its own. */
bool setting_parse(SettingKey key, const char *text, double *number, ShoalError *error);
/* The checked text of a JSON value, or NULL. */
const char *setting_read(SettingKey key, const JsonNode *node, Arena *arena, ShoalError *error);

/* Reads an object of settings. `other_keys`, which ends with NULL, are left in `object`. */
bool settings_read(Settings *settings, JsonObject *object, const JsonNode *node,
                   const char *const *other_keys, Arena *arena, ShoalError *error);
void settings_overlay(Settings *settings, const Settings *later);
/* Sets a record of one of the two tables, whose first row has the key `first`. */
bool settings_apply(const Settings *settings, const ParameterTable *table, SettingKey first,
                    void *record, ShoalError *error);

#endif
