/* Making one piece of a shape in several. */
#ifndef SHOAL_GEOMETRY_JOIN_H
#define SHOAL_GEOMETRY_JOIN_H

#include "geometry/shape.h"

/* Adds cubes across the narrowest gaps between parts, within the shape's box. */
bool shape_join(ShoalShape *shape, ShoalError *error);

/* The same in rounds, each of which may use only the cells that it is given. */
typedef struct Joiner Joiner;

/* Counts the shape's components. */
Joiner *joiner_create(ShoalShape *shape, ShoalError *error);
void joiner_free(Joiner *joiner);
/* A cube to start from, or an empty cell to build in. */
void joiner_admit(Joiner *joiner, size_t cell);
/* Ends the round. */
void joiner_bridge(Joiner *joiner);

#endif
