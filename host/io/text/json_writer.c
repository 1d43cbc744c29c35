#include "io/text/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"

static void break_line(JsonWriter *json)
{
    text_printf(json->text, "\n%*s", 2 * json->depth, "");
}

static void begin_item(JsonWriter *json, const char *key)
{
    if (!json->is_empty)
        text_append(json->text, ",", 1);
    json->is_empty = false;
    break_line(json);
    if (key)
        text_printf(json->text, "\"%s\": ", key);
}

static void open_bracket(JsonWriter *json, char bracket)
{
    text_append(json->text, &bracket, 1);
    json->depth++;
    json->is_empty = true;
}

static void close_bracket(JsonWriter *json, char bracket)
{
    json->depth--;
    if (!json->is_empty)
        break_line(json);
    json->is_empty = false;
    text_append(json->text, &bracket, 1);
}

JsonWriter json_begin(Text *text)
{
    JsonWriter json = {.text = text};
    open_bracket(&json, '{');
    return json;
}

void json_end(JsonWriter *json)
{
    close_bracket(json, '}');
    text_append(json->text, "\n", 1);
}

void json_begin_object(JsonWriter *json, const char *key)
{
    begin_item(json, key);
    open_bracket(json, '{');
}

void json_end_object(JsonWriter *json)
{
    close_bracket(json, '}');
}

void json_begin_list(JsonWriter *json, const char *key)
{
    begin_item(json, key);
    open_bracket(json, '[');
}

void json_end_list(JsonWriter *json)
{
    close_bracket(json, ']');
}

static bool needs_escape(char c)
{
    return (unsigned char)c < ' ' || c == '"' || c == '\\';
}

static void print_span(Text *text, const char *value, const char *end)
{
    text_append(text, "\"", 1);
    while (value < end) {
        size_t plain = 0;
        while (value + plain < end && !needs_escape(value[plain]))
            plain++;
        encoding_append_utf8(text, value, plain);
        value += plain;
        if (value < end)
            text_printf(text, "\\u%04x", (unsigned)*value++);
    }
    text_append(text, "\"", 1);
}

void json_print_string(Text *text, const char *value)
{
    print_span(text, value, value + strlen(value));
}

void json_string(JsonWriter *json, const char *key, const char *value)
{
    begin_item(json, key);
    json_print_string(json->text, value);
}

void json_lines(JsonWriter *json, const char *key, const char *text)
{
    json_begin_list(json, key);
    for (const char *line = text ? text : ""; *line; line += strspn(line, "\n")) {
        const char *end = line + strcspn(line, "\n");
        if (end > line) {
            begin_item(json, NULL);
            print_span(json->text, line, end);
        }
        line = end;
    }
    json_end_list(json);
}

void json_bool(JsonWriter *json, const char *key, bool value)
{
    begin_item(json, key);
    text_printf(json->text, "%s", value ? "true" : "false");
}

void json_integer(JsonWriter *json, const char *key, uint64_t value)
{
    begin_item(json, key);
    text_printf(json->text, "%" PRIu64, value);
}

void json_print_number(Text *text, double value)
{
    char digits[32];
    if (value == 0 && !signbit(value)) {
        text_append(text, "0", 1);
        return;
    }
    snprintf(digits, sizeof digits, "%.15g", value);
    if (isfinite(value))
        text_printf(text, "%.*g", strtod(digits, NULL) == value ? 15 : 17, value);
    else
        text_printf(text, "null");
}

void json_number(JsonWriter *json, const char *key, double value)
{
    begin_item(json, key);
    json_print_number(json->text, value);
}

void json_hash(JsonWriter *json, const char *key, uint64_t value)
{
    begin_item(json, key);
    text_printf(json->text, "\"%016" PRIx64 "\"", value);
}

void json_cell(JsonWriter *json, const int cell[3])
{
    begin_item(json, NULL);
    text_printf(json->text, "[%d, %d, %d]", cell[0], cell[1], cell[2]);
}
