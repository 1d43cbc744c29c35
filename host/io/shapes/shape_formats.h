/* What each format of shape provides. A reader's messages start with the file's name. */
#ifndef SHOAL_SHAPES_SHAPE_FORMATS_H
#define SHOAL_SHAPES_SHAPE_FORMATS_H

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "geometry/sketch.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary numbers are taken as they lie");

typedef struct ShapeInput {
    const char *bytes;
    size_t size;
    const char *name;
    const char *format; /* Its usual extension, without the dot. */
    int mesh_size;      /* 0 for the default. */
    bool obeys_up_axis; /* Turn a COLLADA file so that its <up_axis> is y. */
} ShapeInput;

typedef bool ShapeReader(const ShapeInput *input, Sketch *sketch, ShoalError *error);
ShapeReader shape_layers_read, shape_csv_read, shape_json_read, shape_vox_read, shape_binvox_read,
    shape_mesh_read;

typedef bool ShapeWriter(const ShoalShape *shape, Text *bytes, ShoalError *error);
ShapeWriter shape_csv_write, shape_json_write, shape_vox_write, shape_stl_write;

/* Ends the line at `*text` in place, returns it, and moves on to the next. */
static inline char *cut_line(char **text)
{
    char *line = *text;
    *text += strcspn(line, "\n");
    if (**text)
        *(*text)++ = '\0';
    return line;
}

/* Passes `ok` on, and after a failure puts the file's name before the message. */
static inline bool shape_located(bool ok, const ShapeInput *input, ShoalError *error)
{
    if (!ok)
        error_prefix(error, "%s", input->name);
    return ok;
}

#endif
