/* cJSON's own printer rounds numbers, and gives each item a line. */
#include <stdint.h>
#include <string.h>

#include "io/text/json_writer.h"
#include "tools/viewer/edit/tree.h"

enum {
    LINE_WIDTH = 120
};

static bool is_container(const cJSON *value)
{
    return cJSON_IsArray(value) || cJSON_IsObject(value);
}

static void print_key(Text *text, const cJSON *parent, const cJSON *item)
{
    if (!cJSON_IsObject(parent))
        return;
    json_print_string(text, item->string);
    text_append(text, ": ", 2);
}

static void print_plain(Text *text, const cJSON *value)
{
    if (cJSON_IsString(value))
        json_print_string(text, value->valuestring);
    else if (cJSON_IsNumber(value))
        json_print_number(text, value->valuedouble);
    else
        text_printf(text, "%s",
                    cJSON_IsNull(value)   ? "null"
                    : cJSON_IsTrue(value) ? "true"
                                          : "false");
}

/* Gives up once the text is longer than `limit`. The reader has bounded the depth. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool print_flat(Text *text, const cJSON *value, size_t limit)
{
    if (!is_container(value)) {
        print_plain(text, value);
        return text->length <= limit;
    }
    text_append(text, cJSON_IsArray(value) ? "[" : "{", 1);
    for (const cJSON *item = value->child; item; item = item->next) {
        print_key(text, value, item);
        if (!print_flat(text, item, limit))
            return false;
        text_append(text, ", ", item->next ? 2 : 0);
    }
    text_append(text, cJSON_IsArray(value) ? "]" : "}", 1);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void print_block(Text *text, const cJSON *value, int indent)
{
    const size_t start = text->length;
    const bool is_one_line =
        !is_container(value) || (cJSON_IsArray(value) && cJSON_IsNumber(value->child));
    if (indent > 0 && print_flat(text, value, is_one_line ? SIZE_MAX : start + LINE_WIDTH))
        return;
    text->length = start;
    text_append(text, cJSON_IsArray(value) ? "[" : "{", 1);
    for (const cJSON *item = value->child; item; item = item->next) {
        text_printf(text, "\n%*s", indent + 2, "");
        print_key(text, value, item);
        print_block(text, item, indent + 2);
        text_append(text, ",", item->next != NULL);
    }
    text_printf(text, "\n%*s%s", indent, "", cJSON_IsArray(value) ? "]" : "}");
}

void tree_print(Text *text, const cJSON *tree)
{
    print_block(text, tree, 0);
    text_append(text, "\n", 1);
}

void tree_print_flat(Text *text, const cJSON *value)
{
    print_flat(text, value, SIZE_MAX);
}
