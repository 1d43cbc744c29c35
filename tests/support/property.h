/* Tests that must hold for every seed. Each seed is reported as a test of its own. */
#ifndef SHOAL_TESTS_PROPERTY_H
#define SHOAL_TESTS_PROPERTY_H

#include "base/count_of.h"
#include "support/check.h"
#include "support/dice.h"

typedef struct Property {
    const char *name;
    void (*check)(Dice *dice);
    int seeds;
} Property;

#define PROPERTY(function, count)                                                                  \
    {                                                                                              \
        .name = #function, .check = (function), .seeds = (count)                                   \
    }

/* In a scratch directory. An argument such as "tower*" or "*seed 7" picks some. A failure prints
 * the last scene that was read. */
int run_properties(const Property *properties, size_t count, char **arguments);

/* SHOAL_TEST_SEEDS, for a longer search, if it is set. */
int seeds_or(int usual);

/* For a test that takes too long to run by default. It is skipped unless SHOAL_TEST_SLOW is set. */
void skip_if_in_a_hurry(void);

/* Evenly in the logarithm, but each end comes up one time in six, as faults lie there. */
double dice_scale(Dice *dice, double low, double high);

#endif
