/* How the cubes of a shape touch. */
#ifndef SHOAL_GEOMETRY_TOPOLOGY_H
#define SHOAL_GEOMETRY_TOPOLOGY_H

#include "geometry/shape.h"

enum {
    CUBE_FACES = 6
};

/* Lists the cubes that share a face with the cell, and returns how many there are. */
size_t shape_neighbours(const ShoalShape *shape, size_t index, size_t neighbours[CUBE_FACES]);
size_t shape_count_exposed_faces(const ShoalShape *shape);
/* For each cell, 0 or the number of its part, for the caller to free. Parts count from 1, in the
 * order of their first cubes. */
uint32_t *shape_label_parts(const ShoalShape *shape, size_t *count, ShoalError *error);
bool shape_count_components(const ShoalShape *shape, size_t *count, ShoalError *error);

#endif
