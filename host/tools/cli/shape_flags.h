/* The flags of every command that takes a shape. */
#ifndef SHOAL_CLI_SHAPE_FLAGS_H
#define SHOAL_CLI_SHAPE_FLAGS_H

#include "shoal/shape.h"
#include "tools/cli/arguments.h"

/* clang-format off */
#define SHAPE_FLAGS                                                                    \
    {"--size", "N", "Cubes along a mesh's longest side; default 8"},        \
    {"--up", "AXIS", "The file's axis that points up: x, y, z, -x, -y or -z"},         \
    {"--join", NULL, "Add cubes that bridge the shape's parts"}
/* clang-format on */

ShoalShape *shape_flags_import(const Arguments *arguments, const char *source, ShoalError *error);
/* The same, and gives the reader's notes as warnings. */
ShoalShape *shape_flags_import_aloud(const Arguments *arguments, const char *source,
                                     ShoalError *error);

#endif
