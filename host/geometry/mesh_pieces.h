/* Keeping each piece of a mesh in one piece as cubes. */
#ifndef SHOAL_GEOMETRY_MESH_PIECES_H
#define SHOAL_GEOMETRY_MESH_PIECES_H

#include "geometry/crossings.h"

/* Adds cubes along the surface between parts of the shape that one piece of the mesh joins. The
 * shape has the grid's size. */
bool mesh_pieces_join(const MeshGrid *grid, ShoalShape *shape, ShoalError *error);

#endif
