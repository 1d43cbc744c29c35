#include "tools/cli/pacer.h"

#include <math.h>

#include "base/clock.h"

static const double slice_seconds = 0.1;
static const double max_growth = 4; /* A short slice is a poor guide to a long one. */
static const double max_steps = 1e9;

uint64_t pacer_next_slice(Pacer *pacer)
{
    const double now = clock_seconds();
    const double growth = slice_seconds / fmax(now - pacer->started, slice_seconds / max_growth);
    pacer->steps = (uint64_t)fmin(fmax(ceil((double)pacer->steps * growth), 1), max_steps);
    pacer->started = now;
    return pacer->steps;
}
