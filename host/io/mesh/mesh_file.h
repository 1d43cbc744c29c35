/* Colliders from mesh files. Coordinates are taken as they are, whichever axis the format calls up,
 * and multiplied by `scale`. Messages start with the path. */
#ifndef SHOAL_MESH_MESH_FILE_H
#define SHOAL_MESH_MESH_FILE_H

#include "geometry/hull.h"
#include "geometry/terrain.h"

/* Each result is one block of memory, for free(). */
Terrain *mesh_file_terrain(const char *path, const double scale[3], ShoalError *error);
/* The same, but for a file with y up, which is turned so that z is before it is scaled. */
Terrain *mesh_file_terrain_from_y_up(const char *path, const double scale[3], ShoalError *error);
/* Where the hull has too many corners, it keeps those that stand out most. */
Hull *mesh_file_hull(const char *path, const double scale[3], ShoalError *error);

#endif
