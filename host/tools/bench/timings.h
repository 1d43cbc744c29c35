/* What comparing and plotting need of a result file. Its other members are passed over, so that
 * more can be added within a version. */
#ifndef SHOAL_BENCH_TIMINGS_H
#define SHOAL_BENCH_TIMINGS_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shoal/error.h"

typedef struct Timing {
    const char *name;
    uint64_t bodies;
    uint64_t steps;
    double ms_per_step;
    bool valid;
} Timing;

typedef struct Timings {
    const char *source; /* The file's name, which is not copied. */
    const char *device;
    size_t count;
    Timing *items; /* By name, then by rising size. */
    cJSON *tree;   /* Holds the strings. */
} Timings;

/* Both need freeing even after a failure. */
bool timings_load(Timings *timings, const char *path, ShoalError *error);
bool timings_parse(Timings *timings, const char *bytes, size_t size, const char *source,
                   ShoalError *error);
void timings_free(Timings *timings);

/* The one of the same scene and size, or NULL. */
const Timing *timings_find(const Timings *timings, const Timing *like);

#endif
