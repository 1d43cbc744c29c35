#include "io/shapes/shape_sniff.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "base/encoding.h"
#include "io/mesh/stl.h"
#include "io/shapes/shape_formats.h"

enum {
    SAMPLE_BYTES = 4096
};

static bool starts_with(const char *bytes, size_t size, const char *start)
{
    return size >= strlen(start) && memcmp(bytes, start, strlen(start)) == 0;
}

bool shape_sniff_layers(const char *bytes, size_t size)
{
    return starts_with(bytes, size, "; shoal shape ");
}

bool shape_sniff_binary_stl(const char *bytes, size_t size)
{
    return size >= STL_HEADER_BYTES && size == stl_promised_bytes(bytes);
}

bool shape_sniff_cell_list(const char *json)
{
    static const char *const keys[] = {"\"cells\":", "\"voxels\":", "\"cubes\":", "\"order\":"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strstr(json, keys[i]))
            return true;
    return json[strcspn(json, "[{")] == '[';
}

/* A row of a text shape has no gap, so it never holds two separate numbers. */
static bool starts_with_two_numbers(const char *line)
{
    line += strspn(line, " \t\"(+-");
    if (*line < '0' || *line > '9')
        return false;
    line += strspn(line, "0123456789.eE+");
    const size_t gap = strspn(line, " \t,;|\"+-");
    return gap > 0 && line[gap] >= '0' && line[gap] <= '9';
}

static const char *sniff_text(char *text)
{
    const char *start = text + strspn(text, " \t\n");
    if (*start == '[' || *start == '{')
        return "json";
    if (starts_with(start, strlen(start), "solid"))
        return "stl";
    while (*text) {
        const char *line = cut_line(&text);
        if (starts_with(line, strlen(line), "v "))
            return "obj";
        if (starts_with_two_numbers(line))
            return "csv";
    }
    return NULL;
}

const char *shape_sniff(const char *bytes, size_t size)
{
    static const char *const marks[][2] = {
        {"VOX ", "vox"}, {"#binvox", "binvox"}, {"glTF", "glb"}, {"ply", "ply"}, {"OFF", "off"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts_with(bytes, size, marks[i][0]))
            return marks[i][1];
    if (shape_sniff_layers(bytes, size))
        return NULL;
    if (shape_sniff_binary_stl(bytes, size))
        return "stl";
    char *text = encoding_plain_lines(bytes, size < SAMPLE_BYTES ? size : SAMPLE_BYTES, "", NULL);
    const char *format = text ? sniff_text(text) : NULL;
    free(text);
    return format;
}
