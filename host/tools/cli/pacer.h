/* Sizes slices of steps to last about 0.1 s: prompt to interrupt, yet cheap to launch. */
#ifndef SHOAL_CLI_PACER_H
#define SHOAL_CLI_PACER_H

#include <stdint.h>

/* Starts zeroed. */
typedef struct Pacer {
    uint64_t steps;
    double started;
} Pacer;

/* Call it just before each slice; it learns from the time since the previous call. */
uint64_t pacer_next_slice(Pacer *pacer);

#endif
