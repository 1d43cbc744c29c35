/* The solid that a mesh encloses. */
#ifndef SHOAL_GEOMETRY_MESH_SOLID_H
#define SHOAL_GEOMETRY_MESH_SOLID_H

#include "geometry/moments.h"
#include "geometry/terrain.h"

typedef struct MeshSolid {
    const Terrain *mesh;
    int (*triangles)[3]; /* The mesh's own, each turned to face out if it is closed. For free(). */
    bool is_closed;
    Moments moments; /* If it is. What several shells enclose counts once. */
} MeshSolid;

bool mesh_solid_find(const Terrain *mesh, MeshSolid *solid, ShoalError *error);

#endif
