/* Cubes for the walls of a mesh that are thinner than a cube. */
#ifndef SHOAL_GEOMETRY_THIN_WALLS_H
#define SHOAL_GEOMETRY_THIN_WALLS_H

#include "geometry/crossings.h"

/* What a cell holds, if anything. */
typedef enum Voxel {
    VOXEL_LINK = SHOAL_CELL_CUBE, /* It joins others face to face. */
    VOXEL_ROD,                    /* A surface that no ray met, away from all other cubes. */
    VOXEL_SOLID,
    VOXEL_THIN,      /* A surface that passes between two centres that are both outside. */
    VOXEL_THIN_FREE, /* The same, with no solid cube beside it. */
    VOXEL_CORNER     /* The same, but it seems to be just a corner of the solid cube beside it. */
} Voxel;

/* Of cells that are solid or thin, drops the thin ones that are no wall, and adds rods and links.
 */
bool thin_walls_settle(const MeshGrid *grid, uint8_t *contents, ShoalError *error);

#endif
