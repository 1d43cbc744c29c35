#include "io/shapes/shape_text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "base/error.h"
#include "base/plural.h"
#include "io/shapes/shape_formats.h"

#define VERSION_LABEL "shoal shape "
#define ORIGIN_LABEL "shoal origin "

enum {
    PLAIN_VERSION = 1,
    VERSION = 2 /* Adds the marks. */
};

static const char blanks[] = " \t\f";

typedef struct Reader {
    size_t line;
    size_t indent; /* Of every row. */
    int size[3];   /* z counts finished layers; x and y are 0 until the first row and layer end. */
    int rows;      /* In the layer being read. */
    size_t last_row_line;
    int bottom; /* The lowest layer with a cube, or -1. */
    long version;
    size_t cell_count;
    Sketch *sketch; /* Until the layers end, it is one long row with room for every cell. */
    bool has_ended_layers;
} Reader;

/* Takes `word`, in any case, and the blanks after it. */
static bool take_word(const char **text, const char *word)
{
    if (strncasecmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    *text += strspn(*text, blanks);
    return true;
}

static bool take_number(const char **text, long low, long high, long *number)
{
    char *end;
    *number = strtol(*text, &end, 10);
    const bool ok = end > *text && *number >= low && *number <= high;
    *text = end + strspn(end, " \t\f,");
    return ok;
}

static bool read_origin(Reader *reader, const char *text, ShoalError *error)
{
    long x, y;
    if (!take_number(&text, -SHAPE_MAX_COORDINATE, SHAPE_MAX_COORDINATE, &x) ||
        !take_number(&text, -SHAPE_MAX_COORDINATE, SHAPE_MAX_COORDINATE, &y) || *text)
        return BAD_INPUT(error, "an origin is two whole numbers, as in \"; " ORIGIN_LABEL "4 -2\"");
    reader->sketch->source.origin[0] = (int)x;
    reader->sketch->source.origin[1] = (int)y;
    return true;
}

static bool read_comment(Reader *reader, const char *comment, ShoalError *error)
{
    comment += strspn(comment, blanks);
    if (take_word(&comment, ORIGIN_LABEL))
        return strspn(comment, "+-0123456789") == 0 || read_origin(reader, comment, error);
    long version;
    if (!take_word(&comment, VERSION_LABEL) || !take_number(&comment, 0, LONG_MAX, &version) ||
        *comment)
        return true;
    reader->version = version;
    return version <= VERSION ||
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
    if (reader->cell_count + length > SHAPE_MAX_VOLUME)
        return BAD_INPUT(error, "a shape has at most %d cells", SHAPE_MAX_VOLUME);
    if (reader->has_ended_layers)
        return BAD_INPUT(error, "a row after an \"at\" line; put those after the last layer");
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
    const ShoalCell cell = symbol == '.'                    ? SHOAL_CELL_EMPTY
                           : symbol == 'S' || symbol == 's' ? SHOAL_CELL_SEED
                                                            : SHOAL_CELL_CUBE;
    const bool is_digit = symbol >= '0' && symbol <= '9';
    /* Otherwise a grid of 0 and 1 would read as a solid block. */
    if (is_digit && reader->version < VERSION)
        return BAD_INPUT(error,
                         "unexpected \"%c\"; use # for a cube and . for an empty cell, or start "
                         "the file with \"; " VERSION_LABEL "%d\" to give priorities as digits",
                         symbol, VERSION);
    if (cell != SHOAL_CELL_EMPTY && reader->bottom < 0)
        reader->bottom = reader->size[2];
    if (cell == SHOAL_CELL_SEED && reader->size[2] != reader->bottom)
        return BAD_INPUT(error,
                         "a seed in layer %d; seeds grow from the floor, so S belongs in the "
                         "bottom layer, which comes first",
                         reader->size[2] + 1);
    const CellContent content = {cell, is_digit ? symbol - '0' : SHAPE_NO_PRIORITY,
                                 symbol == 'K' || symbol == 'k'};
    return sketch_put(reader->sketch, reader->cell_count++, content, error);
}

static bool read_row(Reader *reader, const char *line, size_t indent, ShoalError *error)
{
    const char *row = line + indent;
    const size_t length = strspn(row, "#.SsKk0123456789");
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

static bool take_marks(const char *text, CellContent *content)
{
    do {
        long priority;
        if (take_word(&text, "skeleton"))
            content->is_skeleton = true;
        else if (take_word(&text, "priority") &&
                 take_number(&text, INT32_MIN, SHAPE_NO_PRIORITY - 1, &priority))
            content->priority = (int32_t)priority;
        else
            return false;
    } while (*text);
    return true;
}

/* "at COLUMN ROW LAYER", then the marks that no one symbol can give. */
static bool read_marks(Reader *reader, const char *text, ShoalError *error)
{
    if (!end_layer(reader, error))
        return false;
    reader->has_ended_layers = true;
    long at[3];
    for (int axis = 0; axis < 3; axis++)
        if (!take_number(&text, 1, reader->size[axis], &at[axis]))
            return BAD_INPUT(error,
                             "\"at\" needs a column, a row and a layer, from 1 1 1 to %d %d %d, "
                             "and comes after the last layer",
                             reader->size[0], reader->size[1], reader->size[2]);
    const size_t index = shape_index(reader->size, (int)at[0] - 1, (int)at[1] - 1, (int)at[2] - 1);
    CellContent content = sketch_get(reader->sketch, index);
    if (content.cell == SHOAL_CELL_EMPTY)
        return BAD_INPUT(error, "column %ld, row %ld of layer %ld is empty; only a cube has marks",
                         at[0], at[1], at[2]);
    if (!take_marks(text, &content))
        return BAD_INPUT(error, "expected \"skeleton\", or \"priority\" and a whole number, as in "
                                "\"at 1 2 3 priority 40 skeleton\"");
    return sketch_put(reader->sketch, index, content, error);
}

static bool read_line(Reader *reader, const char *line, ShoalError *error)
{
    const size_t indent = strspn(line, blanks);
    const char *start = line + indent;
    if (*start == '\0')
        return end_layer(reader, error);
    if (*start == ';')
        return read_comment(reader, start + 1, error);
    if (take_word(&start, "at"))
        return read_marks(reader, start, error);
    return read_row(reader, line, indent, error);
}

/* After a failure, the reader's line is the one at fault. */
static bool read_lines(Reader *reader, char *text, ShoalError *error)
{
    do {
        reader->line++;
        if (!read_line(reader, cut_line(&text), error))
            return false;
    } while (*text);
    return end_layer(reader, error) &&
           (reader->bottom >= 0 || BAD_INPUT(error, "the shape is empty; mark each cube with #"));
}

bool shape_layers_read(const ShapeInput *input, Sketch *sketch, ShoalError *error)
{
    char *text = encoding_decode(input->bytes, input->size, input->name, error);
    if (!text)
        return false;
    const size_t room = strlen(text) < SHAPE_MAX_VOLUME ? strlen(text) : SHAPE_MAX_VOLUME;
    Reader reader = {.bottom = -1, .version = PLAIN_VERSION, .sketch = sketch};
    const bool ok = sketch_allocate(sketch, (int[3]){(int)room, 1, 1}, error) &&
                    read_lines(&reader, text, error);
    if (ok)
        memcpy(sketch->size, reader.size, sizeof reader.size);
    else
        error_prefix(error, "%s:%zu", input->name, reader.line);
    free(text);
    return ok;
}

char shape_text_symbol(const ShoalShape *shape, size_t index)
{
    const int32_t priority = shape_priority(shape, index);
    if (shape->cells[index] != SHOAL_CELL_CUBE)
        return shape->cells[index] == SHOAL_CELL_SEED ? 'S' : '.';
    if (shape_is_skeleton(shape, index))
        return 'K';
    return (char)(priority >= 0 && priority <= 9 ? '0' + priority : '#');
}

static void write_unshown_marks(const ShoalShape *shape, Text *text)
{
    const char *gap = "\n; at COLUMN ROW LAYER, each from 1\n";
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        const char symbol = shape_text_symbol(shape, i);
        const bool hides_priority =
            shape_priority(shape, i) != SHAPE_NO_PRIORITY && strchr("#SK", symbol);
        const bool hides_skeleton = shape_is_skeleton(shape, i) && symbol == 'S';
        if (!hides_priority && !hides_skeleton)
            continue;
        int at[3];
        shape_coordinates(shape->size, i, at);
        text_printf(text, "%sat %d %d %d", gap, at[0] + 1, at[1] + 1, at[2] + 1);
        if (hides_priority)
            text_printf(text, " priority %d", shape_priority(shape, i));
        text_printf(text, "%s\n", hides_skeleton ? " skeleton" : "");
        gap = "";
    }
}

void shape_text_write(const ShoalShape *shape, Text *text)
{
    const bool has_marks = shape->marks.priorities || shape->marks.is_skeleton;
    text_printf(text, "; " VERSION_LABEL "%d\n", has_marks ? VERSION : PLAIN_VERSION);
    if (shape->margin[0] || shape->margin[1])
        text_printf(text, "; " ORIGIN_LABEL "%d %d\n", shape->margin[0], shape->margin[1]);
    text_printf(text, "; Layers from the bottom up. # cube, S seed, . empty%s\n",
                has_marks ? ", K skeleton, 0-9 priority" : "");
    const size_t width = (size_t)shape->size[0], area = width * (size_t)shape->size[1];
    for (size_t i = 0; i < shape_volume(shape->size); i++) {
        if (i > 0 && i % area == 0)
            text_append(text, "\n", 1);
        text_append(text, (char[]){shape_text_symbol(shape, i), '\n'}, (i + 1) % width ? 1 : 2);
    }
    if (has_marks)
        write_unshown_marks(shape, text);
}
