/* binvox: a few lines of text, then runs of cells, with y fastest, then z, then x. */
#include <stdlib.h>

#include "io/shapes/shape_formats.h"

enum {
    VERSION = 2 /* In which a value may be a label above 1. */
};

typedef struct Binvox {
    const char *next, *end;
    int size[3];
} Binvox;

/* Keeps the start of a long line. */
static bool take_line(Binvox *file, char *line, size_t room)
{
    const char *end = memchr(file->next, '\n', (size_t)(file->end - file->next));
    if (!end)
        return false;
    const size_t length = (size_t)(end - file->next) < room ? (size_t)(end - file->next) : room - 1;
    memcpy(line, file->next, length);
    line[length] = '\0';
    file->next = end + 1;
    return true;
}

static bool read_size(Binvox *file, char *numbers, ShoalError *error)
{
    static const int axes[] = {0, 2, 1};
    for (int i = 0; i < 3; i++) {
        const long cells = strtol(numbers, &numbers, 10);
        if (cells < 1 || cells > SHAPE_MAX_EXTENT)
            return BAD_INPUT(error, "\"dim\" needs three numbers from 1 to %d; use a coarser grid",
                             SHAPE_MAX_EXTENT);
        file->size[axes[i]] = (int)cells;
    }
    return true;
}

static bool read_header(Binvox *file, ShoalError *error)
{
    char line[128];
    if (!take_line(file, line, sizeof line) || strncmp(line, "#binvox", strlen("#binvox")) != 0)
        return BAD_INPUT(error, "not a binvox file: its first line is not \"#binvox 1\"");
    const long version = strtol(line + strlen("#binvox"), NULL, 10);
    if (version > VERSION)
        return BAD_INPUT(error, "binvox version %ld, but this shoal reads up to %d", version,
                         VERSION);
    while (take_line(file, line, sizeof line)) {
        char *word = line + strspn(line, " \t");
        if (strncmp(word, "dim", strlen("dim")) == 0 && !read_size(file, word + 3, error))
            return false;
        if (strncmp(word, "data", strlen("data")) == 0)
            return file->size[0] > 0 || BAD_INPUT(error, "the header has no \"dim\" line");
    }
    return BAD_INPUT(error, "the file is cut short before its \"data\" line; copy it again");
}

static bool read_runs(Binvox *file, Sketch *sketch, ShoalError *error)
{
    const int order[3] = {file->size[1], file->size[2], file->size[0]};
    const size_t volume = shape_volume(order);
    size_t done = 0, filled = 0;
    for (; done < volume && file->end - file->next >= 2; file->next += 2) {
        const size_t end = done + (uint8_t)file->next[1];
        for (size_t i = done; file->next[0] && i < end && i < volume; i++, filled++) {
            int at[3];
            shape_coordinates(order, i, at);
            sketch->cells[sketch_index(sketch, (int[3]){at[2], at[0], at[1]})] = SHOAL_CELL_CUBE;
        }
        done = end;
    }
    if (done < volume)
        return BAD_INPUT(error, "the file is cut short after %zu of %zu cells; copy it again", done,
                         volume);
    for (; file->end - file->next >= 2 && memcmp(file->next, "\r\n", 2) != 0; file->next += 2)
        done += (uint8_t)file->next[1];
    if (done > volume)
        return BAD_INPUT(error,
                         "the file has more than the %zu cells that \"dim\" gives; copy it again "
                         "as binary",
                         volume);
    return filled > 0 || BAD_INPUT(error, "the shape is empty: the file has no cubes");
}

bool shape_binvox_read(const ShapeInput *input, Sketch *sketch, ShoalError *error)
{
    Binvox file = {input->bytes, input->bytes + input->size, {0}};
    CellBounds bounds = {.count = 1};
    bool ok = read_header(&file, error);
    for (int axis = 0; axis < 3; axis++) {
        bounds.high[axis] = file.size[axis] - 1;
        sketch->source.extent[axis] = file.size[axis];
    }
    sketch->source.models = 1;
    ok = ok && sketch_cover(sketch, &bounds, error) && read_runs(&file, sketch, error);
    sketch_forget_origin(sketch);
    return shape_located(ok, input, error);
}
