/* How the cubes of a shape touch. */
#ifndef SHOAL_SHAPE_TOPOLOGY_H
#define SHOAL_SHAPE_TOPOLOGY_H

#include "shape/shape.h"

size_t shape_count_exposed_faces(const ShoalShape *shape);
bool shape_count_components(const ShoalShape *shape, size_t *count, ShoalError *error);

#endif
