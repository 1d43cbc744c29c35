/* The only caller of Assimp. */
#ifndef SHOAL_MESH_MESH_IMPORT_H
#define SHOAL_MESH_MESH_IMPORT_H

#include "geometry/triangle.h"
#include "io/shapes/shape_formats.h"

/* Fills `triangles` with each Triangle of the scene, where its nodes put it. Assimp is loaded only
 * now, and in a process of its own, so it cannot slow the start or harm the program. */
bool mesh_import(const ShapeInput *input, Triangles *triangles, ShoalError *error);
/* The same after mesh_tidy. */
bool mesh_tidy_and_import(ShapeInput input, Triangles *triangles, ShoalError *error);

#endif
