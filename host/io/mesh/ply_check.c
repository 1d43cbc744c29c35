#include "io/mesh/ply_check.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/error.h"

enum {
    MAX_PROPERTIES = 256,
    WORD_BYTES = 32
};

typedef struct Property {
    uint64_t repeats; /* Of its element, if it is the element's first; otherwise 0. */
    bool starts_element;
    size_t count_bytes; /* 0 unless it is a list. */
    size_t item_bytes;
} Property;

typedef struct Ply {
    const char *next, *end;
    bool is_binary, is_big_endian;
    Property properties[MAX_PROPERTIES];
    size_t property_count;
} Ply;

static size_t type_bytes(const char *type)
{
    static const char *const types[][4] = {{"char", "uchar", "int8", "uint8"},
                                           {"short", "ushort", "int16", "uint16"},
                                           {"int", "uint", "int32", "uint32"},
                                           {"float", "float32", "float", "float32"}};
    for (size_t i = 0; i < 4 * COUNT_OF(types); i++)
        if (strcmp(type, types[i / 4][i % 4]) == 0)
            return i < 8 ? i / 4 + 1 : 4;
    return 8;
}

static bool take_words(Ply *ply, char words[4][WORD_BYTES])
{
    const char *end = memchr(ply->next, '\n', (size_t)(ply->end - ply->next));
    if (!end)
        return false;
    char line[4 * WORD_BYTES] = "";
    const size_t length = (size_t)(end - ply->next);
    memcpy(line, ply->next, length < sizeof line ? length : sizeof line - 1);
    memset(words, 0, sizeof(char[4][WORD_BYTES]));
    sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
    ply->next = end + 1;
    return true;
}

static bool read_header(Ply *ply)
{
    char words[4][WORD_BYTES];
    Property next = {0};
    while (take_words(ply, words) && ply->property_count < MAX_PROPERTIES) {
        if (strcmp(words[0], "end_header") == 0)
            return true;
        if (strcmp(words[0], "format") == 0) {
            ply->is_binary = strncmp(words[1], "binary", strlen("binary")) == 0;
            ply->is_big_endian = strcmp(words[1], "binary_big_endian") == 0;
        } else if (strcmp(words[0], "element") == 0) {
            next = (Property){.repeats = strtoull(words[2], NULL, 10), .starts_element = true};
        } else if (strcmp(words[0], "property") == 0) {
            const bool is_list = strcmp(words[1], "list") == 0;
            next.count_bytes = is_list ? type_bytes(words[2]) : 0;
            next.item_bytes = type_bytes(words[is_list ? 3 : 1]);
            ply->properties[ply->property_count++] = next;
            next = (Property){0};
        }
    }
    return false;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* `value` is right only for a count. */
static bool take_value(Ply *ply, size_t bytes, uint64_t *value)
{
    *value = 0;
    if (ply->is_binary) {
        if ((size_t)(ply->end - ply->next) < bytes)
            return false;
        for (size_t i = 0; i < bytes; i++)
            *value = *value << 8 | (uint8_t)ply->next[ply->is_big_endian ? i : bytes - 1 - i];
        ply->next += bytes;
        return true;
    }
    while (ply->next < ply->end && is_blank(*ply->next))
        ply->next++;
    const char *start = ply->next;
    for (; ply->next < ply->end && !is_blank(*ply->next); ply->next++)
        *value = *value * 10 + (uint64_t)(*ply->next - '0');
    return ply->next > start;
}

static bool take_property(Ply *ply, const Property *property)
{
    uint64_t count = 1, value;
    if (property->count_bytes && !take_value(ply, property->count_bytes, &count))
        return false;
    while (count > 0 && take_value(ply, property->item_bytes, &value))
        count--;
    return count == 0;
}

static bool take_elements(Ply *ply)
{
    for (size_t first = 0, end; first < ply->property_count; first = end) {
        for (end = first + 1; end < ply->property_count && !ply->properties[end].starts_element;)
            end++;
        for (uint64_t n = 0; n < ply->properties[first].repeats; n++)
            for (size_t i = first; i < end; i++)
                if (!take_property(ply, &ply->properties[i]))
                    return false;
    }
    return true;
}

bool ply_is_binary(const char *bytes, size_t size)
{
    Ply ply = {.next = bytes, .end = bytes + size};
    return size > 3 && memcmp(bytes, "ply", 3) == 0 && read_header(&ply) && ply.is_binary;
}

bool ply_check(const char *bytes, size_t size, ShoalError *error)
{
    Ply ply = {.next = bytes, .end = bytes + size};
    if (!read_header(&ply))
        return BAD_INPUT(error, "not a PLY file, or one that is cut short before \"end_header\"");
    return take_elements(&ply) ||
           BAD_INPUT(error, "the file is cut short: it holds less than its header counts; copy it "
                            "again");
}
