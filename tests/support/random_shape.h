/* Connected target shapes for property tests. */
#ifndef SHOAL_TESTS_RANDOM_SHAPE_H
#define SHOAL_TESTS_RANDOM_SHAPE_H

#include "geometry/shape.h"
#include "support/dice.h"

/* Grows from a seed in the middle of the floor of a box `width` cells each way. */
ShoalShape *random_shape(Dice *dice, int width, size_t cubes);
/* Each cube joins the one before it if it can, which makes loops, slots and hanging feet. */
ShoalShape *random_tangle(Dice *dice, int width, size_t cubes);

#endif
