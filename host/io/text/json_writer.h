/* Writes JSON as it goes. cJSON would round 64-bit integers, and needs the whole tree in memory. */
#ifndef SHOAL_TEXT_JSON_WRITER_H
#define SHOAL_TEXT_JSON_WRITER_H

#include <stdint.h>

#include "base/text.h"

typedef struct JsonWriter {
    Text *text;
    int depth;
    bool is_empty; /* The innermost open object or list has no item yet. */
} JsonWriter;

/* Open and close the one outermost object. */
JsonWriter json_begin(Text *text);
void json_end(JsonWriter *json);

/* `key` is NULL for an item of a list. */
void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_list(JsonWriter *json, const char *key);
void json_end_list(JsonWriter *json);

void json_string(JsonWriter *json, const char *key, const char *value);
/* A list with a string for each line that is not empty. `text` may be NULL. */
void json_lines(JsonWriter *json, const char *key, const char *text);
void json_bool(JsonWriter *json, const char *key, bool value);
void json_integer(JsonWriter *json, const char *key, uint64_t value);
/* Reads back as the same double. What is not finite becomes null. */
void json_number(JsonWriter *json, const char *key, double value);
/* An item of a list, as [x, y, z] on one line. */
void json_cell(JsonWriter *json, const int cell[3]);
/* A string of 16 hexadecimal digits. */
void json_hash(JsonWriter *json, const char *key, uint64_t value);

/* The value alone, for a caller that lays out its own JSON. */
void json_print_string(Text *text, const char *value);
void json_print_number(Text *text, double value);

#endif
