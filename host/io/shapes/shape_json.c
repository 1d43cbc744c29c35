/* A JSON list of cells, on its own or in an object. */
#include "base/choice.h"
#include "io/shapes/listed_cells.h"
#include "io/text/json_node.h"
#include "io/text/json_syntax.h"

enum {
    VERSION = 1
};

static bool read_value(const cJSON *value, CellField field, ListedCell *cell, ShoalError *error)
{
    if (cJSON_IsNumber(value))
        return cell_set_number(cell, field, value->valuedouble, error);
    const char *text = cJSON_IsString(value)  ? value->valuestring
                       : cJSON_IsNull(value)  ? "null"
                       : cJSON_IsTrue(value)  ? "true"
                       : cJSON_IsFalse(value) ? "false"
                       : cJSON_IsArray(value) ? "[...]"
                                              : "{...}";
    return cell_set_text(cell, field, text, error);
}

static bool read_triple(const cJSON *list, ListedCell *cell, ShoalError *error)
{
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) != 3)
        return BAD_INPUT(error, "expected [x, y, z], or an object such as {\"x\": 0, \"y\": 0, "
                                "\"z\": 0, \"priority\": 1}");
    CellField field = CELL_X;
    for (const cJSON *value = list->child; value; value = value->next)
        if (!read_value(value, field++, cell, error))
            return false;
    return true;
}

static bool read_record(const cJSON *object, ListedCell *cell, Text *ignored, ShoalError *error)
{
    bool is_given[CELL_FIELDS] = {false};
    for (const cJSON *member = object->child; member; member = member->next) {
        const CellField field = cell_field_find(member->string);
        if (field == CELL_FIELDS) {
            if (!cell_field_ignore(member->string, ignored, error))
                return false;
            continue;
        }
        if (is_given[field])
            return BAD_INPUT(error, "%s is given twice", cell_field_names[field]);
        is_given[field] = true;
        if (!read_value(member, field, cell, error))
            return false;
    }
    for (int axis = 0; axis < 3; axis++)
        if (!is_given[axis])
            return BAD_INPUT(error, "needs \"%s\"", cell_field_names[axis]);
    return true;
}

/* A list named for a mark gives that mark to its cells; as a priority, their place in the list. */
static bool read_list(const cJSON *items, CellField mark, ListedCells *list, ShoalError *error)
{
    size_t index = 0;
    for (const cJSON *item = items->child; item; item = item->next, index++) {
        ListedCell cell = listed_cube;
        const double value = mark == CELL_PRIORITY ? (double)index : 1;
        if (!cell_set_number(&cell, mark, value, error) ||
            !(cJSON_IsObject(item) ? read_record(item, &cell, &list->ignored, error)
                                   : read_triple(item, &cell, error)) ||
            !listed_cells_add(list, &cell, error)) {
            error_prefix(error, "%.40s[%zu]", items->string ? items->string : "", index);
            return false;
        }
    }
    return true;
}

static bool check_version(const cJSON *root, ShoalError *error)
{
    const cJSON *value = cJSON_GetObjectItem(root, "version");
    double version = cJSON_IsNumber(value) ? value->valuedouble : VERSION;
    if (cJSON_IsString(value))
        cell_parse_number(value->valuestring, &version);
    return version <= VERSION ||
           BAD_INPUT(error,
                     "version: the shape is in format version %g, but this shoal reads up to %d; "
                     "update shoal",
                     version, VERSION);
}

static CellField mark_of_list(const char *key)
{
    const bool is_plain = choice_matches(key, "cells") || choice_matches(key, "voxels") ||
                          choice_matches(key, "cubes");
    const CellField field = is_plain ? CELL_FILLED : cell_field_find(key);
    return field > CELL_Z ? field : CELL_FIELDS;
}

static bool read_object(const cJSON *root, ListedCells *list, ShoalError *error)
{
    if (!check_version(root, error))
        return false;
    bool has_list = false;
    for (const cJSON *member = root->child; member; member = member->next) {
        if (!cJSON_IsArray(member))
            continue;
        const CellField mark = mark_of_list(member->string);
        has_list |= mark != CELL_FIELDS;
        if (!(mark == CELL_FIELDS ? cell_field_ignore(member->string, &list->ignored, error)
                                  : read_list(member, mark, list, error)))
            return false;
    }
    return has_list || BAD_INPUT(error, "not a shape: it needs \"cells\", a list of [x, y, z]");
}

bool shape_json_read(const ShapeInput *input, Sketch *sketch, ShoalError *error)
{
    cJSON *root = json_parse(input->bytes, input->size, input->name, error);
    if (!root)
        return false;
    ListedCells list = {0};
    const bool ok = json_expect(&(JsonNode){.value = root}, cJSON_Array | cJSON_Object,
                                "a list of cells such as [[0, 0, 0], [0, 0, 1]]", error) &&
                    (cJSON_IsArray(root) ? read_list(root, CELL_FILLED, &list, error)
                                         : read_object(root, &list, error)) &&
                    listed_cells_paint(&list, sketch, error);
    listed_cells_free(&list);
    cJSON_Delete(root);
    return shape_located(ok, input, error);
}

bool shape_json_write(const ShoalShape *shape, Text *text, ShoalError *error)
{
    text_printf(text, "{\n  \"version\": %d,\n  \"cells\": [", VERSION);
    for (size_t i = 0, written = 0; i < shape_volume(shape->size); i++) {
        if (!shape->cells[i])
            continue;
        const ListedCell cell = listed_cell_of(shape, i);
        text_printf(text, "%s\n    {\"x\": %d, \"y\": %d, \"z\": %d%s%s", written++ ? "," : "",
                    cell.at[0], cell.at[1], cell.at[2],
                    cell.content.cell == SHOAL_CELL_SEED ? ", \"seed\": true" : "",
                    cell.content.is_skeleton ? ", \"skeleton\": true" : "");
        if (cell.content.priority != SHAPE_NO_PRIORITY)
            text_printf(text, ", \"priority\": %d", cell.content.priority);
        text_printf(text, "}");
    }
    text_printf(text, "\n  ]\n}\n");
    return text_check(text, error);
}
