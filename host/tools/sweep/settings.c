#include "tools/sweep/settings.h"

#include <string.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "features/assembly/assembly.h"

#define KEY(...) PARAMETER_ROW(RunPlan, __VA_ARGS__)

static const Parameter rows[] = {
    KEY(size, INTEGER, "", PARAMETER_AUTO, 1, SHAPE_MAX_EXTENT,
        "Cubes along a mesh's longest side"),
    KEY(join, SWITCH, "", "false", 0, 1, "Bridge the parts of the shape"),
    KEY(fit_tank, SWITCH, "", "false", 0, 1, "Size the tank to the shape"),
    KEY(duration, NUMBER, "s", "0s", 0, 1e9, "Simulated time; 0 runs until growth stops"),
    KEY(runs, INTEGER, "", "20", 1, 1e6, "Replicates of each point"),
    KEY(seed, INTEGER, "", "1", 0, 2e9, "Run i of each point uses seed + i"),
    KEY(trace, NUMBER, "s", "0s", 0, 1e9, "Time between the points of a probe's path; 0 is none"),
};
_Static_assert(KEY_SIZE + COUNT_OF(rows) == KEY_FIRST_OF_TANK, "a row for each key");

const ParameterTable run_plan_parameters = {rows, COUNT_OF(rows)};

static const char *const word_keys[KEY_SIZE] = {"scene", "shape",    "from",
                                                "up",    "strategy", "preset"};

size_t setting_count(void)
{
    return KEY_FIRST_OF_TANK + tank_parameters.count;
}

const Parameter *setting_parameter(SettingKey key)
{
    return key < KEY_SIZE || key >= KEY_FIRST_OF_SCENE ? NULL
           : key < KEY_FIRST_OF_TANK                   ? &rows[key - KEY_SIZE]
                                     : &tank_parameters.rows[key - KEY_FIRST_OF_TANK];
}

const char *setting_name(SettingKey key)
{
    return key < KEY_SIZE ? word_keys[key] : setting_parameter(key)->about.name;
}

const char *setting_choice(SettingKey key, size_t index)
{
    return key == KEY_STRATEGY ? assembly_strategy_name(index)
           : key == KEY_PRESET ? tank_preset_name(index)
                               : NULL;
}

bool setting_find(const char *name, SettingKey *key, ShoalError *error)
{
    const char *names[MOST_KEYS];
    for (SettingKey each = 0; each < setting_count(); each++)
        names[each] = setting_name(each);
    size_t index = 0;
    const bool is_found = choice_find("key", name, names, setting_count(), &index, error);
    *key = (SettingKey)index;
    return is_found;
}

bool setting_parse(SettingKey key, const char *text, double *number, ShoalError *error)
{
    enum Strategy strategy;
    if (key >= KEY_FIRST_OF_SCENE)
        return true;
    if (key >= KEY_SIZE)
        return parameter_parse(setting_parameter(key), text, number, error);
    if (key == KEY_STRATEGY)
        return strategy_is_file(text) || assembly_find_strategy(text, &strategy, error);
    if (key != KEY_PRESET)
        return *text || BAD_INPUT(error, "must not be empty");
    ShoalTank *tank = shoal_tank_create(text, error);
    const bool is_known = tank != NULL;
    shoal_tank_free(tank);
    return is_known;
}

static void append_trimmed(Text *text, const char *words)
{
    words += strspn(words, " \t");
    size_t length = strlen(words);
    while (length && strchr(" \t", words[length - 1]))
        length--;
    text_append(text, words, length);
}

static void append_json(Text *text, const cJSON *value)
{
    char *printed = cJSON_PrintUnformatted(value);
    text_printf(text, "%s", printed ? printed : "");
    text->failed |= !printed;
    cJSON_free(printed);
}

const char *setting_read(SettingKey key, const JsonNode *node, Arena *arena, ShoalError *error)
{
    const Parameter *parameter = setting_parameter(key);
    const bool is_switch = parameter && parameter->type == PARAMETER_SWITCH;
    const int types = is_switch ? cJSON_True | cJSON_False : parameter ? cJSON_Number : 0;
    if (key < KEY_FIRST_OF_SCENE &&
        !json_expect(node, cJSON_String | types,
                     is_switch   ? "true or false"
                     : parameter ? "one number (lists and ranges go under \"vary\")"
                                 : "one name (lists go under \"vary\")",
                     error))
        return NULL;
    Text text = {0};
    if (cJSON_IsNumber(node->value))
        text_printf(&text, "%.15g", node->value->valuedouble);
    else if (cJSON_IsString(node->value))
        append_trimmed(&text, node->value->valuestring);
    else
        append_json(&text, node->value);
    const char *kept = arena_take_text(arena, &text, error);
    double number;
    if (kept && setting_parse(key, kept, &number, error))
        return kept;
    json_locate_error(node, error);
    return NULL;
}

bool settings_read(Settings *settings, JsonObject *object, const JsonNode *node,
                   const char *const *other_keys, Arena *arena, ShoalError *error)
{
    const char *keys[PARAMETER_MAX_ROWS] = {NULL};
    size_t count = 0;
    for (; count < KEY_FIRST_OF_TANK; count++)
        keys[count] = setting_name((SettingKey)count);
    while (*other_keys)
        keys[count++] = *other_keys++;
    if (!json_object_open(object, node, &tank_parameters, keys, error))
        return false;
    for (SettingKey key = 0; key < setting_count(); key++) {
        const JsonNode member = json_object_member(object, setting_name(key));
        if (member.value && !(settings->values[key] = setting_read(key, &member, arena, error)))
            return false;
    }
    return true;
}

void settings_overlay(Settings *settings, const Settings *later)
{
    for (SettingKey key = 0; key < MOST_KEYS; key++)
        if (later->values[key])
            settings->values[key] = later->values[key];
}

bool settings_apply(const Settings *settings, const ParameterTable *table, SettingKey first,
                    void *record, ShoalError *error)
{
    for (size_t i = 0; i < table->count; i++) {
        const char *value = settings->values[first + i];
        if (value && !parameter_table_set(table, record, table->rows[i].about.name, value, error))
            return false;
    }
    return true;
}
