/* A tree of boxes over the triangles of a mesh. */
#ifndef SHOAL_GEOMETRY_BOX_TREE_H
#define SHOAL_GEOMETRY_BOX_TREE_H

#include <stddef.h>

#include "shared/terrain.h"

size_t box_tree_size(size_t triangle_count);
/* Reorders the triangles, so that those of each node follow each other. */
void box_tree_build(TerrainTriangle *triangles, size_t count, TerrainNode *nodes);

#endif
