/* What a mesh must become before a body can collide as it. The scene keeps the results. */
#ifndef SHOAL_MODEL_MESH_COLLIDER_H
#define SHOAL_MODEL_MESH_COLLIDER_H

#include "model/scene.h"

/* For a static or a kinematic body. It stays a mesh. */
bool mesh_collider_join_seams(Collider *mesh, ShoalScene *scene, ShoalError *error);

/* For any other. It becomes a compound of hulls, with the mesh's own moments if that is closed, and
 * the scene gets a note of how well they fit. `tolerance` is a share of the longest side. */
bool mesh_collider_decompose(Collider *mesh, double tolerance, const char *name, ShoalScene *scene,
                             ShoalError *error);

#endif
