#include "formats/shape_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/error.h"
#include "base/plural.h"
#include "shape/shape.h"

#define VERSION_LABEL "shoal shape "

enum {
    VERSION = 1
};

static const char blanks[] = " \t\f";

typedef struct Reader {
    size_t line;
    size_t indent; /* Of every row. */
    int size[3];   /* z counts finished layers; x and y are 0 until the first row and layer end. */
    int rows;      /* In the layer being read. */
    size_t last_row_line;
    int bottom; /* The lowest layer with a cube, or -1. */
    uint8_t *cells;
    size_t cell_count;
} Reader;

static bool read_comment(const char *comment, ShoalError *error)
{
    comment += strspn(comment, blanks);
    if (strncmp(comment, VERSION_LABEL, strlen(VERSION_LABEL)) != 0)
        return true;
    const char *number = comment + strlen(VERSION_LABEL);
    char *end;
    const long version = strtol(number, &end, 10);
    end += strspn(end, blanks);
    return *end != '\0' || version <= VERSION ||
           BAD_INPUT(error,
                     "the shape is in format version %ld, but this shoal reads up to %d; "
                     "update shoal",
                     version, VERSION);
}

static bool refuse_character(const char *character, size_t column, ShoalError *error)
{
    int length = 1;
    while ((character[length] & 0xc0) == 0x80)
        length++;
    return BAD_INPUT(error,
                     "unexpected \"%.*s\" in column %zu; use # for a cube, S for a seed and "
                     ". for an empty cell, or start a comment line with ;",
                     length, character, column);
}

/* An indent that varies would mean that spaces stand for empty cells. */
static bool check_row_fits(const Reader *reader, size_t indent, size_t length, ShoalError *error)
{
    if (length > SHAPE_MAX_EXTENT || reader->rows == SHAPE_MAX_EXTENT ||
        reader->size[2] == SHAPE_MAX_EXTENT)
        return BAD_INPUT(error, "a shape has at most %d columns, rows and layers",
                         SHAPE_MAX_EXTENT);
    if (reader->cell_count == 0)
        return true;
    if (indent != reader->indent)
        return BAD_INPUT(error, "this row is not indented like the first; use . for an empty cell");
    if (length != (size_t)reader->size[0])
        return BAD_INPUT(error,
                         "ragged row: it has %zu cell%s, but the first row has %d; pad rows "
                         "with .",
                         length, plural(length), reader->size[0]);
    return true;
}

static bool read_cell(Reader *reader, char symbol, ShoalError *error)
{
    const ShoalCell cell = symbol == '.'   ? SHOAL_CELL_EMPTY
                           : symbol == '#' ? SHOAL_CELL_CUBE
                                           : SHOAL_CELL_SEED;
    if (cell != SHOAL_CELL_EMPTY && reader->bottom < 0)
        reader->bottom = reader->size[2];
    if (cell == SHOAL_CELL_SEED && reader->size[2] != reader->bottom)
        return BAD_INPUT(error,
                         "a seed in layer %d; seeds grow from the floor, so S belongs in the "
                         "bottom layer, which comes first",
                         reader->size[2] + 1);
    reader->cells[reader->cell_count++] = (uint8_t)cell;
    return true;
}

static bool read_row(Reader *reader, const char *line, size_t indent, ShoalError *error)
{
    const char *row = line + indent;
    const size_t length = strspn(row, "#.Ss");
    const char *rest = row + length + strspn(row + length, blanks);
    if (*rest)
        return refuse_character(row + length, indent + length + 1, error);
    if (!check_row_fits(reader, indent, length, error))
        return false;
    reader->indent = indent;
    reader->size[0] = (int)length;
    reader->rows++;
    reader->last_row_line = reader->line;
    for (size_t i = 0; i < length; i++)
        if (!read_cell(reader, row[i], error))
            return false;
    return true;
}

static bool end_layer(Reader *reader, ShoalError *error)
{
    if (reader->rows == 0)
        return true;
    if (reader->size[2] > 0 && reader->rows != reader->size[1]) {
        reader->line = reader->last_row_line;
        return BAD_INPUT(error,
                         "ragged layer: layer %d has %d row%s, but the first has %d; pad "
                         "layers with rows of .",
                         reader->size[2] + 1, reader->rows, plural((size_t)reader->rows),
                         reader->size[1]);
    }
    reader->size[1] = reader->rows;
    reader->size[2]++;
    reader->rows = 0;
    return true;
}

static bool read_line(Reader *reader, const char *line, ShoalError *error)
{
    const size_t indent = strspn(line, blanks);
    if (line[indent] == '\0')
        return end_layer(reader, error);
    if (line[indent] == ';')
        return read_comment(line + indent + 1, error);
    return read_row(reader, line, indent, error);
}

/* Cuts `text` into lines in place. After a failure, the reader's line is the one at fault. */
static bool read_lines(Reader *reader, char *text, ShoalError *error)
{
    do {
        char *line = text;
        text += strcspn(text, "\n");
        if (*text)
            *text++ = '\0';
        reader->line++;
        if (!read_line(reader, line, error))
            return false;
    } while (*text);
    return end_layer(reader, error) &&
           (reader->bottom >= 0 || BAD_INPUT(error, "the shape is empty; mark each cube with #"));
}

ShoalShape *shape_text_read(const char *bytes, size_t size, const char *name, ShoalError *error)
{
    char *text = encoding_decode(bytes, size, name, error);
    Reader reader = {.bottom = -1, .cells = text ? allocate(strlen(text), 1, error) : NULL};
    ShoalShape *shape = NULL;
    if (reader.cells) {
        if (read_lines(&reader, text, error))
            shape = shape_create(name, reader.size, reader.cells, error);
        else
            error_prefix(error, "%s:%zu", name, reader.line);
    }
    free(reader.cells);
    free(text);
    return shape;
}

void shape_text_write(const ShoalShape *shape, Text *text)
{
    static const char symbols[] = {
        [SHOAL_CELL_EMPTY] = '.', [SHOAL_CELL_CUBE] = '#', [SHOAL_CELL_SEED] = 'S'};
    text_printf(text, "; " VERSION_LABEL "%d\n", VERSION);
    text_printf(text, "; Layers from the bottom up. # cube, S seed, . empty\n");
    for (int z = 0; z < shape->size[2]; z++) {
        if (z > 0)
            text_append(text, "\n", 1);
        for (int y = 0; y < shape->size[1]; y++) {
            for (int x = 0; x < shape->size[0]; x++)
                text_append(text, &symbols[shoal_shape_cell(shape, x, y, z)], 1);
            text_append(text, "\n", 1);
        }
    }
}
