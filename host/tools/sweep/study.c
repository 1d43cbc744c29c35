#include "tools/sweep/study.h"

#include <math.h>
#include <string.h>

const char *point_word(const Point *point, SettingKey key)
{
    const char *const words[KEY_SIZE] = {[KEY_SHAPE] = point->shape->name,
                                         [KEY_FROM] = point->first ? point->first->name : "",
                                         [KEY_UP] = point->up ? point->up : "",
                                         [KEY_STRATEGY] = point->options.strategy,
                                         [KEY_PRESET] = point->tank.preset};
    return words[key];
}

double point_number(const Point *point, SettingKey key)
{
    return parameter_load(setting_parameter(key),
                          key < KEY_FIRST_OF_TANK ? (const void *)&point->plan : &point->tank);
}

bool study_varies(const Study *study, SettingKey key)
{
    for (size_t i = 0; i < study->axis_count; i++)
        if (study->axes[i].key == key)
            return true;
    const Point *first = study->points;
    for (const Point *point = first + 1; point < first + study->point_count; point++)
        if (key < KEY_SIZE ? strcmp(point_word(point, key), point_word(first, key)) != 0
                           : point_number(point, key) != point_number(first, key))
            return true;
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
        else if (axis->key == KEY_SHAPE || axis->key == KEY_STRATEGY || level->the_case)
            text_printf(label, "%s%s", separator, level->text);
        else
            text_printf(label, "%s%s %s", separator, axis->name, level->text);
        separator = ", ";
    }
}
