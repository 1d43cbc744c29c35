/* Clocks, read in seconds. */
#ifndef SHOAL_BASE_CLOCK_H
#define SHOAL_BASE_CLOCK_H

#include <time.h>

static inline double clock_seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds since some fixed moment. It never runs backward. */
static inline double clock_seconds(void)
{
    return clock_seconds_on(CLOCK_MONOTONIC);
}

#endif
