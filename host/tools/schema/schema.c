/* outline/definitions.json says how the parts of a file nest, and the parameter tables fill it in.
 * The outline is JSON Schema with these additions:
 *
 *   "@name"              a reference to that definition
 *   "tables": [...]      an object with only those tables' rows, and its own "properties", which
 *                        win. Unless it says what is "required", the rows with no default are
 *   "like": [...]        it also has the "properties" of those definitions
 *   "varied": true       each of its rows takes a list or a range
 *   "list": SCHEMA       an array of those
 *   "row": "table.row"   that row's type and range
 *   "words", "matter"    one of the words in a list that rows.h names
 */
#include "tools/schema/schema.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/error.h"
#include "shoal/shoal.h"
#include "tools/schema/rows.h"

enum {
    MOST_DEFINITIONS = 64
};

typedef struct Expansion {
    JsonWriter json;
    const cJSON *definitions;
    const cJSON *referred[MOST_DEFINITIONS];
    size_t referred_count;
    const char *unknown; /* A name in the outline that stands for nothing. */
} Expansion;

static void write_value(Expansion *expansion, const char *key, const cJSON *value);
static void write_members(Expansion *expansion, const cJSON *schema);

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const cJSON *definition(Expansion *expansion, const char *name)
{
    const cJSON *found = member(expansion->definitions, name);
    expansion->unknown = found ? expansion->unknown : name;
    return found;
}

static void write_reference(Expansion *expansion, const char *key, const char *name)
{
    const cJSON *target = definition(expansion, name);
    size_t at = 0;
    while (at < expansion->referred_count && expansion->referred[at] != target)
        at++;
    if (target && at == expansion->referred_count && at < MOST_DEFINITIONS)
        expansion->referred[expansion->referred_count++] = target;
    char pointer[64];
    snprintf(pointer, sizeof pointer, "#/definitions/%s", name);
    json_begin_object(&expansion->json, key);
    json_string(&expansion->json, "$ref", pointer);
    json_end_object(&expansion->json);
}

static void write_varied(Expansion *expansion, const Parameter *row)
{
    JsonWriter *json = &expansion->json;
    json_begin_list(json, "anyOf");
    json_begin_object(json, NULL);
    json_string(json, "type", "array");
    json_integer(json, "minItems", 1);
    json_begin_object(json, "items");
    schema_constrain_row(json, row);
    json_end_object(json);
    json_end_object(json);
    if (row->type != PARAMETER_SWITCH)
        write_reference(expansion, NULL, "range");
    json_end_list(json);
}

/* NOLINTBEGIN(misc-no-recursion): only as deep as the outline. */
static void write_row(Expansion *expansion, const cJSON *object, const Parameter *row)
{
    const cJSON *own = member(member(object, "properties"), row->about.name);
    if (own && !cJSON_IsObject(own)) {
        write_value(expansion, row->about.name, own);
        return;
    }
    json_begin_object(&expansion->json, row->about.name);
    schema_describe_row(&expansion->json, row);
    if (own)
        write_members(expansion, own);
    else if (member(object, "varied"))
        write_varied(expansion, row);
    else
        schema_constrain_row(&expansion->json, row);
    json_end_object(&expansion->json);
}

static size_t gather_rows(Expansion *expansion, const cJSON *object, const Parameter **rows)
{
    size_t count = 0;
    for (const cJSON *name = member(object, "tables")->child; name; name = name->next) {
        const ParameterTable table = schema_table(name->valuestring);
        expansion->unknown = table.rows ? expansion->unknown : name->valuestring;
        for (size_t i = 0; i < table.count; i++)
            rows[count++] = &table.rows[i];
    }
    return count;
}

static void write_properties(Expansion *expansion, const cJSON *owner, const Parameter **written,
                             size_t count)
{
    const cJSON *property;
    cJSON_ArrayForEach(property, member(owner, "properties"))
    {
        bool is_written = false;
        for (size_t i = 0; i < count; i++)
            is_written |= strcmp(written[i]->about.name, property->string) == 0;
        if (!is_written)
            write_value(expansion, property->string, property);
    }
}

static void write_closed_object(Expansion *expansion, const cJSON *object)
{
    JsonWriter *json = &expansion->json;
    const Parameter *rows[2 * PARAMETER_MAX_ROWS];
    const size_t count = gather_rows(expansion, object, rows);
    json_string(json, "type", "object");
    json_bool(json, "additionalProperties", false);
    json_begin_object(json, "properties");
    const cJSON *name;
    cJSON_ArrayForEach(name, member(object, "like"))
        write_properties(expansion, definition(expansion, name->valuestring), rows, count);
    for (size_t i = 0; i < count; i++)
        write_row(expansion, object, rows[i]);
    write_properties(expansion, object, rows, count);
    json_end_object(json);
    if (member(object, "required"))
        return;
    json_begin_list(json, "required");
    for (size_t i = 0; i < count; i++)
        if (!*rows[i]->about.default_text)
            json_string(json, NULL, rows[i]->about.name);
    json_end_list(json);
}

static void write_members(Expansion *expansion, const cJSON *schema)
{
    JsonWriter *json = &expansion->json;
    const bool is_closed = member(schema, "tables");
    for (const cJSON *item = schema->child; item; item = item->next) {
        const char *key = item->string;
        const Parameter *row = strcmp(key, "row") == 0 ? schema_row(item->valuestring) : NULL;
        if (row) {
            schema_constrain_row(json, row);
        } else if (strcmp(key, "row") == 0) {
            expansion->unknown = item->valuestring;
        } else if (strcmp(key, "tables") == 0) {
            write_closed_object(expansion, schema);
        } else if (strcmp(key, "list") == 0) {
            json_string(json, "type", "array");
            write_value(expansion, "items", item);
        } else if (strcmp(key, "words") == 0) {
            schema_list_words(json, item->valuestring);
        } else if (strcmp(key, "matter") == 0) {
            schema_list_matter(json, item->valuestring);
        } else if (!is_closed || (strcmp(key, "properties") != 0 && strcmp(key, "like") != 0 &&
                                  strcmp(key, "varied") != 0)) {
            write_value(expansion, key, item);
        }
    }
}

static void write_value(Expansion *expansion, const char *key, const cJSON *value)
{
    JsonWriter *json = &expansion->json;
    if (cJSON_IsObject(value)) {
        json_begin_object(json, key);
        write_members(expansion, value);
        json_end_object(json);
    } else if (cJSON_IsArray(value)) {
        json_begin_list(json, key);
        for (const cJSON *item = value->child; item; item = item->next)
            write_value(expansion, NULL, item);
        json_end_list(json);
    } else if (cJSON_IsNumber(value)) {
        json_number(json, key, value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        json_bool(json, key, cJSON_IsTrue(value));
    } else if (value->valuestring[0] == '@') {
        write_reference(expansion, key, value->valuestring + 1);
    } else {
        json_string(json, key, value->valuestring);
    }
}
/* NOLINTEND(misc-no-recursion) */

bool schema_write(Text *text, const char *kind, ShoalError *error)
{
    cJSON *definitions = cJSON_Parse(embedded_outline[0].text);
    if (!schema_add_laws(cJSON_GetObjectItem(definitions, "force"))) {
        cJSON_Delete(definitions);
        return FAILURE(error, "out of memory");
    }
    Expansion expansion = {.json = json_begin(text), .definitions = definitions};
    JsonWriter *json = &expansion.json;
    char title[64];
    snprintf(title, sizeof title, "A %s for shoal " SHOAL_VERSION, kind);
    json_string(json, "$schema", "http://json-schema.org/draft-07/schema#");
    json_string(json, "title", title);
    const cJSON *root = definition(&expansion, kind);
    if (root)
        write_members(&expansion, root);
    json_begin_object(json, "definitions");
    for (size_t i = 0; i < expansion.referred_count; i++)
        write_value(&expansion, expansion.referred[i]->string, expansion.referred[i]);
    json_end_object(json);
    json_end(json);
    const bool ok =
        !expansion.unknown ||
        FAILURE(error, "the schema's outline has nothing named \"%s\"", expansion.unknown);
    cJSON_Delete(definitions);
    return ok;
}
