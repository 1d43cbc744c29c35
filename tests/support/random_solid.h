/* Repeatable random geometry. */
#ifndef SHOAL_TESTS_RANDOM_SOLID_H
#define SHOAL_TESTS_RANDOM_SOLID_H

#include "support/dice.h"
#include "support/solid.h"

double random_between(Dice *dice, double low, double high);
Vec random_vec(Dice *dice, double low, double high);
Vec random_direction(Dice *dice);

/* Two boxes to each ball, turned any way, and from `size` / 2 to `size` across. */
Solid random_solid(Dice *dice, double size, Vec position);

#endif
