#include "tools/sweep/axis_json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

/* A list that spans this factor is drawn on a logarithmic axis. */
#define LOGARITHMIC_SPAN 16.0

enum {
    LONGEST_NAME = 80
};

const char *words_read(const JsonNode *node, size_t most, const char *fallback, Arena *arena,
                       ShoalError *error)
{
    if (node->value && !json_expect(node, cJSON_String, "a string", error))
        return NULL;
    const char *words = node->value ? node->value->valuestring : fallback;
    if (node->value && strlen(words) > most) {
        (void)JSON_BAD_INPUT(node, error, "is longer than %zu bytes; shorten it", most);
        return NULL;
    }
    Text text = {0};
    text_printf(&text, "%s", words);
    return arena_take_text(arena, &text, error);
}

bool study_settings_read(const Study *study, Settings *settings, JsonObject *object,
                         const JsonNode *node, const char *const *other_keys, Arena *arena,
                         ShoalError *error)
{
    return study->scene_keys ? scene_settings_read(study->scene_keys, settings, object, node,
                                                   other_keys, arena, error)
                             : settings_read(settings, object, node, other_keys, arena, error);
}

static bool make_levels(Axis *axis, const JsonNode *node, double count, Arena *arena,
                        ShoalError *error)
{
    if (!(count >= 1 && count <= MOST_LEVELS_OF_AXIS))
        return JSON_BAD_INPUT(node, error, "needs 1 to %d values, got %.6g", MOST_LEVELS_OF_AXIS,
                              count);
    axis->count = (size_t)count;
    return (axis->levels = arena_allocate(arena, axis->count, sizeof *axis->levels, error)) != NULL;
}

/* Only the values can tell what a key of a scene measures. */
static bool weigh_scene_level(Axis *axis, const JsonNode *node, AxisLevel *level, ShoalError *error)
{
    Unit unit;
    axis->is_number &= units_parse_any(level->text, &level->number, &unit);
    if (!axis->is_number || !*unit.symbol)
        return true;
    if (*axis->unit.symbol && strcmp(axis->unit.si_symbol, unit.si_symbol) != 0)
        return JSON_BAD_INPUT(node, error, "is in %s, which does not go with the %s before it",
                              unit.symbol, axis->unit.symbol);
    axis->unit = unit;
    return true;
}

static bool read_level(Axis *axis, const JsonNode *node, AxisLevel *level, Arena *arena,
                       ShoalError *error)
{
    if (!(level->text = setting_read(axis->key, node, arena, error)) ||
        !setting_parse(axis->key, level->text, &level->number, error))
        return false;
    if (axis->key >= KEY_FIRST_OF_SCENE)
        return weigh_scene_level(axis, node, level, error);
    axis->is_number &= !choice_matches(level->text, PARAMETER_AUTO);
    const Unit *unit = axis->is_number ? units_written_in(level->text, axis->unit.si_symbol) : NULL;
    if (unit)
        axis->unit = *unit;
    return true;
}

static int compare_levels(const void *first, const void *second)
{
    const AxisLevel *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static bool read_list(Axis *axis, const JsonNode *list, Arena *arena, ShoalError *error)
{
    if (!make_levels(axis, list, cJSON_GetArraySize(list->value), arena, error))
        return false;
    size_t index = 0;
    for (const cJSON *item = list->value->child; item; item = item->next, index++) {
        const JsonNode node = json_item(list, item, index);
        if (!read_level(axis, &node, &axis->levels[index], arena, error))
            return false;
    }
    if (!axis->is_number)
        return true;
    qsort(axis->levels, axis->count, sizeof *axis->levels, compare_levels);
    const double least = axis->levels[0].number, most = axis->levels[axis->count - 1].number;
    axis->is_logarithmic = least > 0 && most >= LOGARITHMIC_SPAN * least;
    return true;
}

/* Gives how many values the range has. With a step, `to` becomes the last of them. */
static bool read_spacing(Axis *axis, const JsonObject *range, double from, double *to,
                         double *count, ShoalError *error)
{
    static const char *const scales[] = {"linear", "log"};
    static const Parameter count_row = {
        {"count", "", "", ""}, PARAMETER_INTEGER, 2, MOST_LEVELS_OF_AXIS, 0};
    const Parameter step_row = {
        {"step", axis->unit.si_symbol, "", ""}, PARAMETER_NUMBER, 1e-30, 1e30, 0};
    const JsonNode scale = json_object_member(range, "scale"),
                   step = json_object_member(range, "step"),
                   counted = json_object_member(range, "count");
    size_t choice = 0;
    if (scale.value && !json_expect(&scale, cJSON_String, "\"linear\" or \"log\"", error))
        return false;
    if (scale.value && !choice_find("scale", scale.value->valuestring, scales, 2, &choice, error)) {
        json_locate_error(&scale, error);
        return false;
    }
    axis->is_logarithmic = choice == 1;
    if (axis->is_logarithmic && (from <= 0 || *to <= 0 || step.value))
        return JSON_BAD_INPUT(range->node, error,
                              "a log range needs a \"count\", and ends above 0");
    if (!step.value == !counted.value)
        return JSON_BAD_INPUT(range->node, error, "needs either a \"count\" or a \"step\"");
    int whole = 0;
    double length = 1;
    if (!(step.value ? json_read_value(&step, &step_row, &length, error)
                     : json_read_value(&counted, &count_row, &whole, error)))
        return false;
    *count = step.value ? floor(fabs(*to - from) / length + 1e-9) + 1 : whole;
    *to = step.value ? from + copysign((*count - 1) * length, *to - from) : *to;
    return true;
}

/* Whole numbers are rounded, and each is taken once. */
static bool fill_range(Axis *axis, double low, double high, Arena *arena, ShoalError *error)
{
    const Parameter *parameter = setting_parameter(axis->key);
    const bool is_whole = parameter && parameter->type == PARAMETER_INTEGER;
    /* A scene's reader is to see the unit, so that it can refuse a wrong one. */
    const char *unit = parameter ? "" : axis->unit.si_symbol;
    const size_t count = axis->count;
    axis->count = 0;
    for (size_t i = 0; i < count; i++) {
        const double share = (double)i / fmax((double)count - 1, 1);
        const double value =
            axis->is_logarithmic ? low * pow(high / low, share) : low + (high - low) * share;
        AxisLevel *level = &axis->levels[axis->count];
        Text text = {0};
        text_printf(&text, "%.12g%s%s", is_whole ? round(value) : value, *unit ? " " : "", unit);
        if (!(level->text = arena_take_text(arena, &text, error)) ||
            !(parameter ? setting_parse(axis->key, level->text, &level->number, error)
                        : units_parse(level->text, unit, &level->number, error)))
            return false;
        axis->count += !is_whole || i == 0 || level->number != level[-1].number;
    }
    return true;
}

static bool read_range(Axis *axis, const JsonNode *node, Arena *arena, ShoalError *error)
{
    static const char *const keys[] = {"from", "to", "count", "step", "scale", NULL};
    JsonObject range;
    AxisLevel ends[2];
    if (!json_object_open(&range, node, &(ParameterTable){0}, keys, error))
        return false;
    for (int i = 0; i < 2; i++) {
        const JsonNode end = json_object_member(&range, keys[i]);
        if (!end.value)
            return JSON_BAD_INPUT(node, error, "needs \"%s\"", keys[i]);
        if (!read_level(axis, &end, &ends[i], arena, error))
            return false;
    }
    if (!axis->is_number)
        return JSON_BAD_INPUT(node, error, "only numbers make a range; give a list");
    double to = ends[1].number, count;
    if (!read_spacing(axis, &range, ends[0].number, &to, &count, error) ||
        !make_levels(axis, node, count, arena, error))
        return false;
    if (fill_range(axis, fmin(ends[0].number, to), fmax(ends[0].number, to), arena, error))
        return true;
    json_locate_error(node, error);
    return false;
}

static bool check_distinct(const Axis *axis, const JsonNode *node, ShoalError *error)
{
    for (const AxisLevel *level = axis->levels; level < axis->levels + axis->count; level++)
        for (const AxisLevel *other = axis->levels; other < level; other++)
            if (axis->is_number ? level->number == other->number
                                : !strcmp(level->text, other->text))
                return JSON_BAD_INPUT(node, error, "has \"%.60s\" twice; remove one", level->text);
    return true;
}

static bool read_axis(Axis *axis, const JsonNode *node, SettingKey key, const char *name,
                      Arena *arena, ShoalError *error)
{
    const Parameter *parameter = setting_parameter(key);
    *axis = (Axis){.name = name,
                   .key = key,
                   .is_number =
                       parameter ? parameter->type != PARAMETER_SWITCH : key >= KEY_FIRST_OF_SCENE,
                   .unit = {"", "", 1}};
    if (parameter)
        axis->unit = (Unit){parameter->about.unit, parameter->about.unit, 1};
    if (key == KEY_RUNS || key == KEY_SEED || key == KEY_TRACE)
        return JSON_BAD_INPUT(node, error, "cannot be varied; set it for the study or for a case");
    return json_expect(node, cJSON_Array | cJSON_Object,
                       "a list, or a range such as {\"from\": 1, \"to\": 9, \"count\": 5}",
                       error) &&
           (cJSON_IsArray(node->value) ? read_list : read_range)(axis, node, arena, error) &&
           check_distinct(axis, node, error);
}

bool axes_read(Study *study, const JsonNode *vary, const Settings *fixed, Arena *arena,
               ShoalError *error)
{
    bool is_varied[MOST_KEYS] = {false};
    if (!json_expect(vary, cJSON_Object, "an object such as {\"flow\": [3.5, 7]}", error))
        return false;
    for (const cJSON *member = vary->value->child; member; member = member->next) {
        SettingKey key;
        if (!study_find_key(study, member->string, &key, arena, error)) {
            json_locate_error(vary, error);
            return false;
        }
        const char *name = study_key_name(study, key);
        JsonNode node = {.value = member};
        snprintf(node.path, sizeof node.path, "vary.%.90s", name);
        if (is_varied[key])
            return JSON_BAD_INPUT(&node, error, "given twice");
        if (study->axis_count == MOST_AXES)
            return JSON_BAD_INPUT(vary, error, "has over %d keys; split the study", MOST_AXES);
        if (!read_axis(&study->axes[study->axis_count], &node, key, name, arena, error))
            return false;
        is_varied[key] = true;
        study->axis_count += !fixed->values[key];
    }
    return true;
}

static bool read_case(const Study *study, const JsonNode *node, size_t index, AxisLevel *level,
                      Arena *arena, ShoalError *error)
{
    Settings *settings = arena_allocate(arena, 1, sizeof *settings, error);
    JsonObject object;
    if (!settings || !study_settings_read(study, settings, &object, node,
                                          (const char *[]){"name", NULL}, arena, error))
        return false;
    for (const Axis *axis = study->axes; axis < study->axes + study->axis_count; axis++)
        if (settings->values[axis->key])
            return JSON_BAD_INPUT(node, error, "sets %s, which is also under \"vary\"; remove one",
                                  axis->name);
    const JsonNode name = json_object_member(&object, "name");
    char number[32];
    snprintf(number, sizeof number, "case %zu", index + 1);
    level->the_case = settings;
    return (level->text = words_read(&name, LONGEST_NAME, number, arena, error)) != NULL;
}

bool cases_read(Study *study, const JsonNode *cases, Arena *arena, ShoalError *error)
{
    Axis axis = {.name = "case", .key = MOST_KEYS};
    if (!json_expect(cases, cJSON_Array, "a list of objects with settings", error) ||
        !make_levels(&axis, cases, cJSON_GetArraySize(cases->value), arena, error))
        return false;
    size_t index = 0;
    for (const cJSON *item = cases->value->child; item; item = item->next, index++) {
        const JsonNode node = json_item(cases, item, index);
        if (!read_case(study, &node, index, &axis.levels[index], arena, error))
            return false;
    }
    study->axes[study->axis_count++] = axis;
    return check_distinct(&axis, cases, error);
}
