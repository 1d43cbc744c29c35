/* Assimp takes what it can from a file that is cut short, and trips over forms that are common.
 * This refuses the first kind and mends the second. */
#ifndef SHOAL_MESH_MESH_TIDY_H
#define SHOAL_MESH_MESH_TIDY_H

#include "io/shapes/shape_formats.h"

/* Fills the empty `file` with the bytes to hand on. */
bool mesh_tidy(const ShapeInput *input, Text *file, ShoalError *error);

#endif
