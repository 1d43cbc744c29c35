/* Where a shape grows from, when its file does not say. */
#ifndef SHOAL_GEOMETRY_SEEDS_H
#define SHOAL_GEOMETRY_SEEDS_H

#include "geometry/shape.h"

/* Replaces the seeds with the bottom cube nearest that layer's centroid: one for the whole shape,
 * or one for each part that stands on the floor. */
bool shape_choose_seeds(ShoalShape *shape, bool for_each_part, ShoalError *error);

#endif
