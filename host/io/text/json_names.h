/* Lists, words and names in JSON, and finding what a name stands for. */
#ifndef SHOAL_TEXT_JSON_NAMES_H
#define SHOAL_TEXT_JSON_NAMES_H

#include "io/text/json_node.h"
#include "model/scene.h"

/* Declares `node` and `index` for each item of a list that may be absent. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares them. */
#define FOR_EACH_JSON_ITEM(node, index, list)                                                      \
    for (size_t index = 0, node##_once = 1; node##_once; node##_once = 0)                          \
        for (JsonNode node = json_item(list, (list)->value ? (list)->value->child : NULL, 0);      \
             node.value; node = json_item(list, node.value->next, ++index))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Zeroed records for the items of a list, which may be absent. The scene keeps them. */
void *json_list_records(const JsonNode *list, size_t record_size, ShoalScene *scene, size_t *count,
                        ShoalError *error);

/* Fails with the example if it is absent. */
bool json_need_string(const JsonNode *node, const char *example, ShoalError *error);
/* Leaves `index` as it is if the node is absent. `names` ends with NULL. */
bool json_read_choice(const JsonNode *node, const char *what, const char *const *names,
                      size_t *index, ShoalError *error);
/* If it is absent, the name is `stem` and then `index`. The scene keeps it. */
bool json_read_name(const JsonNode *node, const char *stem, size_t index, ShoalScene *scene,
                    const char **name, ShoalError *error);
/* Leaves `colour` alone if the object has none. */
bool json_read_colour(const JsonObject *owner, uint32_t *colour, ShoalError *error);
/* For the keys of a table, with their defaults first. */
bool json_read_settings(JsonObject *object, const JsonNode *node, const ParameterTable *table,
                        const char *const *other_keys, void *record, ShoalError *error);

/* Records that each start with their name, sorted by it on first use. */
typedef struct NameIndex {
    const char *what; /* Such as "body". */
    const void *records;
    size_t count, record_size;
    const char *const **sorted;
} NameIndex;

#define NAME_INDEX(what, records, count)                                                           \
    ((NameIndex){what, records, count, sizeof *(records), NULL})

bool name_index_check_unique(NameIndex *index, const JsonNode *list, ShoalError *error);
/* On failure suggests the nearest name, at `where`. */
bool name_index_find(NameIndex *index, const char *name, const JsonNode *where, uint32_t *found,
                     ShoalError *error);
/* Of the name that the node holds. */
bool name_index_read(NameIndex *index, const JsonNode *node, uint32_t *found, ShoalError *error);
void name_index_free(NameIndex *index);

#endif
