#include "tools/bench/timings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "io/text/json_node.h"
#include "io/text/json_syntax.h"
#include "tools/bench/suite.h"

enum {
    MAX_FILE_BYTES = 16 << 20
};

static bool find(const JsonNode *object, const char *key, int types, const char *expected,
                 JsonNode *member, ShoalError *error)
{
    member->value = cJSON_GetObjectItem(object->value, key);
    snprintf(member->path, sizeof member->path, "%.64s%s%.30s", object->path,
             *object->path ? "." : "", key);
    if (!member->value)
        return JSON_BAD_INPUT(member, error, "missing; expected %s", expected);
    for (const cJSON *later = member->value->next; later; later = later->next)
        if (strcmp(later->string, member->value->string) == 0)
            return JSON_BAD_INPUT(member, error, "given twice");
    return json_expect(member, types, expected, error);
}

/* It will be printed, so it must not be able to steer a terminal. */
static bool read_label(const JsonNode *object, const char *key, const char **label,
                       ShoalError *error)
{
    JsonNode node;
    if (!find(object, key, cJSON_String, "a string", &node, error))
        return false;
    *label = node.value->valuestring;
    for (const char *at = *label; *at; at++)
        if ((unsigned char)*at < ' ')
            return JSON_BAD_INPUT(&node, error, "must be one line of text");
    return true;
}

static bool read_count(const JsonNode *object, const char *key, uint64_t *count, ShoalError *error)
{
    JsonNode node;
    if (!find(object, key, cJSON_Number, "a number", &node, error))
        return false;
    const double number = node.value->valuedouble;
    if (!(number >= 1 && number < 0x1p53) || number != floor(number))
        return JSON_BAD_INPUT(&node, error, "must be a whole number from 1, got %g", number);
    *count = (uint64_t)number;
    return true;
}

static bool read_timing(const JsonNode *item, Timing *timing, ShoalError *error)
{
    JsonNode time, valid;
    if (!json_expect(item, cJSON_Object, "an object", error) ||
        !read_label(item, "name", &timing->name, error) ||
        !read_count(item, "bodies", &timing->bodies, error) ||
        !read_count(item, "steps", &timing->steps, error) ||
        !find(item, "ms_per_step", cJSON_Number, "a number", &time, error) ||
        !find(item, "valid", cJSON_True | cJSON_False, "true or false", &valid, error))
        return false;
    timing->ms_per_step = time.value->valuedouble;
    timing->valid = cJSON_IsTrue(valid.value);
    return (timing->ms_per_step > 0 && isfinite(timing->ms_per_step)) ||
           JSON_BAD_INPUT(&time, error, "must be positive, got %g", timing->ms_per_step);
}

static int by_name_and_size(const void *a, const void *b)
{
    const Timing *first = a, *second = b;
    const int order = strcmp(first->name, second->name);
    return order ? order : (first->bodies > second->bodies) - (first->bodies < second->bodies);
}

static bool read_results(const JsonNode *list, Timings *timings, ShoalError *error)
{
    timings->items = allocate((size_t)cJSON_GetArraySize(list->value), sizeof(Timing), error);
    if (!timings->items)
        return false;
    for (const cJSON *value = list->value->child; value; value = value->next) {
        const JsonNode item = json_item(list, value, timings->count);
        if (!read_timing(&item, &timings->items[timings->count++], error))
            return false;
    }
    qsort(timings->items, timings->count, sizeof(Timing), by_name_and_size);
    for (const Timing *at = timings->items + 1; at < timings->items + timings->count; at++)
        if (by_name_and_size(at - 1, at) == 0)
            return JSON_BAD_INPUT(list, error, "%s with %.0f bodies is there twice; remove one",
                                  at->name, (double)at->bodies);
    return true;
}

static bool check_format(const JsonNode *root, ShoalError *error)
{
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItem(root->value, "format"));
    if (!format || strcmp(format, SUITE_FILE_FORMAT) != 0)
        return BAD_INPUT(error, "not a file of results, whose \"format\" is \"" SUITE_FILE_FORMAT
                                "\"; make one with `shoal bench --out FILE.json`");
    uint64_t version = 0;
    return read_count(root, "version", &version, error) &&
           (version <= SUITE_FILE_VERSION ||
            BAD_INPUT(error,
                      "version: the results are in format version %.0f, but this shoal reads up "
                      "to %d; update shoal",
                      (double)version, SUITE_FILE_VERSION));
}

bool timings_parse(Timings *timings, const char *bytes, size_t size, const char *source,
                   ShoalError *error)
{
    *timings = (Timings){.source = source, .tree = json_parse(bytes, size, source, error)};
    if (!timings->tree)
        return false;
    const JsonNode root = {.value = timings->tree};
    JsonNode device, results;
    if (check_format(&root, error) &&
        find(&root, "device", cJSON_Object, "an object", &device, error) &&
        read_label(&device, "name", &timings->device, error) &&
        find(&root, "results", cJSON_Array, "a list", &results, error) &&
        read_results(&results, timings, error))
        return true;
    error_prefix(error, "%s", source);
    return false;
}

bool timings_load(Timings *timings, const char *path, ShoalError *error)
{
    *timings = (Timings){0};
    size_t size;
    char *bytes = file_read(path, MAX_FILE_BYTES, &size, error);
    const bool ok = bytes && timings_parse(timings, bytes, size, path, error);
    free(bytes);
    return ok;
}

void timings_free(Timings *timings)
{
    free(timings->items);
    cJSON_Delete(timings->tree);
}

const Timing *timings_find(const Timings *timings, const Timing *like)
{
    return bsearch(like, timings->items, timings->count, sizeof(Timing), by_name_and_size);
}
