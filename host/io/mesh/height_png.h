/* Heights from a picture. */
#ifndef SHOAL_MESH_HEIGHT_PNG_H
#define SHOAL_MESH_HEIGHT_PNG_H

#include "geometry/terrain.h"

/* Sets all of the grid but its size: black is 0, white is 1, and the picture's top has the most y.
 * The caller frees the heights, even after a failure. */
bool height_png_parse(const char *bytes, size_t size, HeightGrid *grid, ShoalError *error);

#endif
