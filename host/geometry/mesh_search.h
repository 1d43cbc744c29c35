/* Finding a mesh's triangles by place, through its tree of boxes. */
#ifndef SHOAL_GEOMETRY_MESH_SEARCH_H
#define SHOAL_GEOMETRY_MESH_SEARCH_H

#include "geometry/terrain.h"

/* For the triangles that may reach into a box. The rest starts as zeros. */
typedef struct MeshSearch {
    const Terrain *mesh;
    Vector low, high;
    uint32_t node, next, end;
} MeshSearch;

const TerrainTriangle *mesh_triangles(const Terrain *mesh);

static inline Vector mesh_corner(const TerrainTriangle *triangle, int index)
{
    const Float4 corner = triangle->corner[index % 3];
    return (Vector){{corner.x, corner.y, corner.z}};
}

MeshSearch mesh_search_near(const Terrain *mesh, Vector point, double reach);
/* NULL when there are no more. */
const TerrainTriangle *mesh_search_next(MeshSearch *search);

/* From a point to the nearest triangle. It is quickest if that is within `guess`, which is
 * positive. */
double mesh_distance(const Terrain *mesh, Vector point, double guess);

#endif
