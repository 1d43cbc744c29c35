/* Repeatable random input for property tests. */
#ifndef SHOAL_TESTS_DICE_H
#define SHOAL_TESTS_DICE_H

#include <stddef.h>
#include <stdint.h>

typedef struct Dice {
    uint64_t state; /* Starts as the seed. */
} Dice;

/* From 0 to sides - 1. */
int dice_roll(Dice *dice, int sides);

/* Damages a few bytes of a string, which may shrink. Half of the new ones come from `alphabet`. */
void dice_mutate(Dice *dice, char *text, const char *alphabet);

#endif
