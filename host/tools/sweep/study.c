#include "tools/sweep/study.h"

#include <math.h>
#include <string.h>

bool study_find_key(const Study *study, const char *name, SettingKey *key, Arena *arena,
                    ShoalError *error)
{
    return study->scene_keys ? scene_key_find(study->scene_keys, name, key, arena, error)
                             : setting_find(name, key, error);
}

const char *study_key_name(const Study *study, SettingKey key)
{
    return key < KEY_FIRST_OF_SCENE ? setting_name(key)
                                    : study->scene_keys->paths[key - KEY_FIRST_OF_SCENE];
}

bool study_has_key(const Study *study, SettingKey key)
{
    if (!study->scene_keys)
        return key != KEY_SCENE && key < setting_count();
    return key < KEY_FIRST_OF_SCENE ? scene_takes_own_key(key)
                                    : key - KEY_FIRST_OF_SCENE < study->scene_keys->count;
}

static Value value_of_text(const char *text)
{
    Value value = {VALUE_NUMBER, .word = ""};
    if (units_parse_any(text, &value.number, &value.unit))
        return value;
    if (!strcmp(text, "true") || !strcmp(text, "false"))
        return (Value){VALUE_SWITCH, "", .number = *text == 't'};
    return (Value){*text ? VALUE_WORD : VALUE_NONE, .word = text};
}

static const char *text_in_scene(const ScenePoint *scene, const char *path)
{
    for (size_t i = 0; i < scene->setting_count; i++)
        if (strcmp(scene->settings[i].key, path) == 0)
            return scene->settings[i].value;
    return "";
}

Value study_value(const Study *study, size_t index, SettingKey key)
{
    const Point *point = &study->points[index];
    if (key >= KEY_FIRST_OF_SCENE)
        return value_of_text(text_in_scene(&point->scene, study_key_name(study, key)));
    const Parameter *parameter = setting_parameter(key);
    if (key >= KEY_SIZE) {
        const void *record = key < KEY_FIRST_OF_TANK ? (const void *)&point->plan : &point->tank;
        return (Value){parameter->type == PARAMETER_SWITCH ? VALUE_SWITCH : VALUE_NUMBER, "",
                       parameter_load(parameter, record), parameter_unit(parameter)};
    }
    const char *const words[KEY_SIZE] = {[KEY_SCENE] = point->scene.name,
                                         [KEY_SHAPE] = point->shape ? point->shape->name : NULL,
                                         [KEY_FROM] = point->first ? point->first->name : NULL,
                                         [KEY_UP] = point->up,
                                         [KEY_STRATEGY] = point->options.strategy,
                                         [KEY_PRESET] = point->tank.preset};
    return (Value){words[key] ? VALUE_WORD : VALUE_NONE, .word = words[key] ? words[key] : ""};
}

bool study_varies(const Study *study, SettingKey key)
{
    for (size_t i = 0; i < study->axis_count; i++)
        if (study->axes[i].key == key)
            return true;
    const Value first = study_value(study, 0, key);
    for (size_t point = 1; point < study->point_count; point++) {
        const Value value = study_value(study, point, key);
        if (value.kind != first.kind || value.number != first.number ||
            strcmp(value.word, first.word) != 0)
            return true;
    }
    return false;
}

bool study_has_paths(const Study *study)
{
    return study->points->plan.trace > 0 || study_varies(study, KEY_TRACE);
}

const char *study_case(const Study *study, size_t point)
{
    const Axis *last = &study->axes[study->axis_count ? study->axis_count - 1 : 0];
    return last->key == MOST_KEYS ? last->levels[level_index(last, point)].text : "";
}

/* Enough to tell the values apart. */
static int digits_for(const Axis *axis)
{
    for (size_t i = 1; i < axis->count; i++)
        if (axis->levels[i].number - axis->levels[i - 1].number <
            2e-3 * fabs(axis->levels[i].number))
            return 9;
    return 4;
}

void study_label(const Study *study, size_t point, unsigned left_out, Text *label)
{
    const char *separator = "";
    text_append(label, "", 0);
    for (size_t i = 0; i < study->axis_count; i++) {
        const Axis *axis = &study->axes[i];
        const AxisLevel *level = &axis->levels[level_index(axis, point)];
        const char *unit = axis->unit.symbol;
        if (left_out >> i & 1)
            continue;
        if (axis->is_number)
            text_printf(label, "%s%s %.*g%s%s", separator, axis->name, digits_for(axis),
                        level->number / axis->unit.in_si, *axis->unit.si_symbol ? " " : "", unit);
        else if (axis->key == KEY_SCENE || axis->key == KEY_SHAPE || axis->key == KEY_STRATEGY ||
                 level->the_case)
            text_printf(label, "%s%s", separator, level->text);
        else
            text_printf(label, "%s%s %s", separator, axis->name, level->text);
        separator = ", ";
    }
}
