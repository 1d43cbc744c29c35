#include "io/text/json_names.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

enum {
    MAX_NAME_BYTES = 255,
    MOST_SUGGESTED = 4096 /* Names that a slip is compared with. */
};

void *json_list_records(const JsonNode *list, size_t record_size, ShoalScene *scene, size_t *count,
                        ShoalError *error)
{
    if (list->value && !json_expect(list, cJSON_Array, "a list", error))
        return NULL;
    *count = (size_t)cJSON_GetArraySize(list->value);
    return scene_allocate(scene, *count * record_size, error);
}

bool json_need_string(const JsonNode *node, const char *example, ShoalError *error)
{
    return node->value ? json_expect(node, cJSON_String, example, error)
                       : JSON_BAD_INPUT(node, error, "missing; give %s", example);
}

bool json_read_choice(const JsonNode *node, const char *what, const char *const *names,
                      size_t *index, ShoalError *error)
{
    size_t count = 0;
    while (names[count])
        count++;
    if (!node->value)
        return true;
    if (!json_expect(node, cJSON_String, "a word", error))
        return false;
    if (choice_find(what, node->value->valuestring, names, count, index, error))
        return true;
    json_locate_error(node, error);
    return false;
}

bool json_read_name(const JsonNode *node, const char *stem, size_t index, ShoalScene *scene,
                    const char **name, ShoalError *error)
{
    if (!node->value)
        return (*name = scene_printf_name(scene, error, "%s%zu", stem, index));
    if (!json_expect(node, cJSON_String, "a string", error))
        return false;
    const size_t length = strlen(node->value->valuestring);
    if (length == 0 || length > MAX_NAME_BYTES)
        return JSON_BAD_INPUT(node, error, "must be 1 to %d bytes long", MAX_NAME_BYTES);
    return (*name = scene_printf_name(scene, error, "%s", node->value->valuestring));
}

bool json_read_colour(const JsonObject *owner, uint32_t *colour, ShoalError *error)
{
    static const Parameter shares_row = {{"colour", "", "", ""}, PARAMETER_VECTOR, 0, 1, 0};
    const JsonNode node = json_object_member(owner, "colour");
    const char *text = cJSON_GetStringValue(node.value);
    double shares[3];
    if (cJSON_IsArray(node.value)) {
        if (!json_read_value(&node, &shares_row, shares, error))
            return false;
        *colour = colour_of_shares(shares);
    } else if (text && text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6 &&
               !text[7]) {
        *colour = COLOUR_GIVEN | (uint32_t)strtoul(text + 1, NULL, 16);
    } else if (node.value) {
        return JSON_BAD_INPUT(&node, error,
                              "expected a colour such as \"#e08020\" or [0.9, 0.5, 0.1]");
    }
    return true;
}

bool json_read_settings(JsonObject *object, const JsonNode *node, const ParameterTable *table,
                        const char *const *other_keys, void *record, ShoalError *error)
{
    return json_object_open(object, node, table, other_keys, error) &&
           parameter_table_set_defaults(table, record, error) &&
           json_object_read(object, record, error);
}

static const char *const *name_at(const NameIndex *index, size_t record)
{
    return (const char *const *)((const char *)index->records + record * index->record_size);
}

static size_t record_of(const NameIndex *index, const char *const *name)
{
    return (size_t)((const char *)name - (const char *)index->records) / index->record_size;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(**(const char *const *const *)left, **(const char *const *const *)right);
}

static bool sort(NameIndex *index, ShoalError *error)
{
    if (index->sorted)
        return true;
    if (!(index->sorted = allocate(index->count, sizeof *index->sorted, error)))
        return false;
    for (size_t i = 0; i < index->count; i++)
        index->sorted[i] = name_at(index, i);
    qsort(index->sorted, index->count, sizeof *index->sorted, compare_names);
    return true;
}

bool name_index_check_unique(NameIndex *index, const JsonNode *list, ShoalError *error)
{
    if (!sort(index, error))
        return false;
    for (size_t i = 1; i < index->count; i++)
        if (strcmp(*index->sorted[i - 1], *index->sorted[i]) == 0) {
            const size_t one = record_of(index, index->sorted[i - 1]);
            const size_t other = record_of(index, index->sorted[i]);
            return BAD_INPUT(error, "%s[%zu].name: \"%s\" is already the name of %s[%zu]",
                             list->path, one > other ? one : other, *index->sorted[i], list->path,
                             one > other ? other : one);
        }
    return true;
}

bool name_index_find(NameIndex *index, const char *name, const JsonNode *where, uint32_t *found,
                     ShoalError *error)
{
    if (!sort(index, error))
        return false;
    const char *const *key = &name;
    const char *const **exact =
        bsearch(&key, index->sorted, index->count, sizeof *index->sorted, compare_names);
    if (exact) {
        *found = (uint32_t)record_of(index, *exact);
        return true;
    }
    if (index->count == 0 || index->count > MOST_SUGGESTED)
        return JSON_BAD_INPUT(where, error, "there is no %s named \"%.255s\"", index->what, name);
    const char *names[MOST_SUGGESTED];
    for (size_t i = 0; i < index->count; i++)
        names[i] = *name_at(index, i);
    size_t loose = 0;
    const bool ok = choice_find(index->what, name, names, index->count, &loose, error);
    if (!ok)
        json_locate_error(where, error);
    *found = (uint32_t)loose;
    return ok;
}

bool name_index_read(NameIndex *index, const JsonNode *node, uint32_t *found, ShoalError *error)
{
    if (!node->value)
        return JSON_BAD_INPUT(node, error, "missing; name a %s", index->what);
    return json_expect(node, cJSON_String, "a name", error) &&
           name_index_find(index, node->value->valuestring, node, found, error);
}

void name_index_free(NameIndex *index)
{
    free(index->sorted);
    index->sorted = NULL;
}
