/* Convex decomposition, by CoACD. */
#ifndef SHOAL_GEOMETRY_DECOMPOSE_H
#define SHOAL_GEOMETRY_DECOMPOSE_H

#include "base/text.h"
#include "geometry/mesh_solid.h"

#ifndef DECOMPOSE_MAX_TRIANGLES
#define DECOMPOSE_MAX_TRIANGLES 100000
#endif

enum {
    DECOMPOSE_MAX_SECONDS = 300
};

/* Equal for two meshes and tolerances that give the same pieces. */
uint64_t decompose_key(const Terrain *mesh, double tolerance);

/* Fills the empty `pieces` with up to COMPOUND_MAX_PARTS runs of Vector. The first of each run has
 * the number of the others as its x, and those are the corners of a convex piece. `tolerance` is a
 * share of the mesh's longest side. An open mesh is given a thickness. */
bool decompose(const MeshSolid *solid, double tolerance, Text *pieces, ShoalError *error);

#endif
