/* The cells that a triangle passes through. */
#ifndef SHOAL_GEOMETRY_SURFACE_CELLS_H
#define SHOAL_GEOMETRY_SURFACE_CELLS_H

#include "geometry/crossings.h"

typedef void CellVisitor(void *context, size_t cell);

/* The cells of triangles that meet are joined face to face. But a triangle that lies between two
 * layers counts for the side that has a cube, so a mesh of whole cubes touches no other cell. */
void surface_visit_cells(const MeshGrid *grid, const uint8_t *cubes, const Triangle *triangle,
                         CellVisitor *visit, void *context);

#endif
