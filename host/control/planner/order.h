/* The order in which a strategy wants a shape's cubes. */
#ifndef SHOAL_PLANNER_ORDER_H
#define SHOAL_PLANNER_ORDER_H

#include "features/assembly/records.h"
#include "geometry/shape.h"

typedef struct RankedCube {
    uint32_t cell; /* Its index in the shape. */
    uint32_t rank; /* Cubes that are wanted together have the place of the first of them. */
} RankedCube;

/* Every cube, by rank, for the caller to free. The shape must be growable. */
RankedCube *order_of(const ShoalShape *shape, enum Strategy strategy, ShoalError *error);

#endif
