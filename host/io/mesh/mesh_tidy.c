#include "io/mesh/mesh_tidy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/encoding.h"
#include "io/mesh/ply_check.h"
#include "io/mesh/stl.h"
#include "io/shapes/shape_sniff.h"

typedef struct GlbHeader {
    char magic[4];
    uint32_t version, length;
    uint32_t json_length, json_kind;
} GlbHeader;

static bool is_format(const ShapeInput *input, const char *format)
{
    return strcmp(input->format, format) == 0;
}

static void lower_case(char *text)
{
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            *text = (char)(*text - 'A' + 'a');
}

/* Some writers pad a binary file, and some write the keywords of a text one in capitals. */
static bool tidy_stl(Text *file, bool is_text, ShoalError *error)
{
    char *text = file->data;
    if (is_text)
        lower_case(text);
    if (is_text && strncmp(text + strspn(text, " \t\n"), "solid", strlen("solid")) == 0) {
        const char *end = NULL;
        for (const char *found = text; (found = strstr(found, "endsolid")); found++)
            end = found;
        return (end && !strstr(end, "vertex ")) ||
               BAD_INPUT(error, "the file is cut short before \"endsolid\"; copy it again");
    }
    if (is_text || file->length < STL_HEADER_BYTES)
        return BAD_INPUT(error, "not an STL file, or one that is cut short; export it again");
    const uint64_t promised = stl_promised_bytes(file->data);
    if (promised > file->length || file->length - promised >= STL_TRIANGLE_BYTES)
        return BAD_INPUT(error,
                         "the file is damaged or cut short: its header calls for %" PRIu64
                         " bytes, but it has %zu; copy it again, or if it is text in UTF-16, "
                         "save it as UTF-8",
                         promised, file->length);
    file->length = promised;
    return true;
}

/* The format wants its JSON padded to four bytes, which some writers forget. */
static bool tidy_glb(const ShapeInput *input, Text *file, ShoalError *error)
{
    GlbHeader header = {0};
    memcpy(&header, input->bytes, input->size < sizeof header ? input->size : sizeof header);
    const size_t json_end = sizeof header + header.json_length;
    if (memcmp(header.magic, "glTF", sizeof header.magic) != 0 || header.length > input->size ||
        json_end > input->size)
        return BAD_INPUT(error, "not a GLB file, or one that is cut short; export it again");
    const size_t padding = -json_end % 4, rest = input->size - json_end;
    const bool lacks_padding = rest >= 8 && memcmp(input->bytes + json_end + 4, "BIN", 4) == 0;
    const uint32_t added = lacks_padding ? (uint32_t)padding : 0;
    header.length += added;
    header.json_length += added;
    text_append(file, (const char *)&header, sizeof header);
    text_append(file, input->bytes + sizeof header, json_end - sizeof header);
    text_append(file, "   ", added);
    text_append(file, input->bytes + json_end, rest);
    return text_check(file, error);
}

/* Assimp passes over a line of OBJ or OFF that is indented, ends in a comment or has a number such
 * as .5, and takes a comment among OFF's faces for one of them. */
static void append_bare_lines(char *text, Text *file)
{
    while (*text) {
        char *line = cut_line(&text), *rest = NULL;
        line[strcspn(line, "#")] = '\0';
        for (const char *word = strtok_r(line, " \t", &rest), *next; word; word = next) {
            next = strtok_r(NULL, " \t", &rest);
            text_append(file, "0", word[0] == '.' && isdigit((unsigned char)word[1]));
            const bool goes_on = !next && word[strlen(word) - 1] == '\\';
            text_append(file, word, strlen(word) - goes_on);
            text_append(file, next || goes_on ? " " : "\n", 1);
        }
    }
}

/* Assimp takes an axis with space around it for y. */
static void append_collada(const char *text, Text *file)
{
    const char *tag = strstr(text, "<up_axis>");
    if (tag) {
        const char *axis = tag + strlen("<up_axis>");
        text_append(file, text, (size_t)(axis - text));
        axis += strspn(axis, " \t\n");
        text = axis + strcspn(axis, " \t\n<");
        text_append(file, axis, (size_t)(text - axis));
        text += strspn(text, " \t\n");
    }
    text_append(file, text, strlen(text));
}

static void append_text(const ShapeInput *input, char *text, Text *file)
{
    text += strspn(text, " \t\n");
    if (is_format(input, "obj") || is_format(input, "off"))
        append_bare_lines(text, file);
    else if (is_format(input, "dae"))
        append_collada(text, file);
    else
        text_append(file, text, strlen(text));
    text_append(file, "\n", 1);
}

/* Some writers end a text with the NUL of their string. */
static size_t without_last_nuls(const ShapeInput *input)
{
    size_t size = input->size;
    while (size > 0 && input->bytes[size - 1] == '\0')
        size--;
    return size;
}

/* STL and PLY may be binary, and a COLLADA file declares its own encoding. */
static bool check_not_binary(const ShapeInput *input, ShoalError *error)
{
    return is_format(input, "stl") || is_format(input, "dae") ||
           ply_is_binary(input->bytes, input->size) ||
           !memchr(input->bytes, '\0', without_last_nuls(input)) ||
           BAD_INPUT(error,
                     "not a .%s file in UTF-8: it holds the byte 0x00, as binary data and "
                     "UTF-16 do; " ENCODING_ADVICE,
                     input->format);
}

bool mesh_tidy(const ShapeInput *input, Text *file, ShoalError *error)
{
    if (input->size == 0)
        return BAD_INPUT(error, "the file is empty");
    if (is_format(input, "glb"))
        return tidy_glb(input, file, error);
    const bool is_binary = ply_is_binary(input->bytes, input->size) ||
                           shape_sniff_binary_stl(input->bytes, input->size);
    char *text =
        is_binary ? NULL : encoding_plain_lines(input->bytes, without_last_nuls(input), "", NULL);
    const bool is_text = text != NULL;
    if (is_text)
        append_text(input, text, file);
    else
        text_append(file, input->bytes, input->size);
    free(text);
    return text_check(file, error) && check_not_binary(input, error) &&
           (!is_format(input, "stl") || tidy_stl(file, is_text, error)) &&
           (!is_format(input, "ply") || ply_check(file->data, file->length, error));
}
