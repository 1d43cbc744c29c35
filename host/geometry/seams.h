/* Joining triangles that meet without sharing their corners, so that no body catches there. */
#ifndef SHOAL_GEOMETRY_SEAMS_H
#define SHOAL_GEOMETRY_SEAMS_H

#include "geometry/terrain.h"

/* Merges corners that all but coincide, and splits an edge where another triangle's corner lies on
 * it. `joined` becomes a new mesh, for free(), or NULL if there is nothing to join. */
bool seams_join(const Terrain *mesh, Terrain **joined, ShoalError *error);

#endif
