/* How long a run goes without a lock before it is taken to have stopped. The device ends runs by
 * this, and the host judges by it whether another limit has cut one off. */
#ifndef SHOAL_ASSEMBLY_PATIENCE_H
#define SHOAL_ASSEMBLY_PATIENCE_H

#include "shared/portable.h"

/* Waits are nearly exponential, so one in three million lasts this many means. */
#define PATIENCE_IN_MEANS 15.0f
/* The mean of a few waits may be far too low. With none, the patience is this many times more. */
#define PATIENCE_OF_NOVICE 9.0f
/* The last cells of a shape are much slower than the mean. */
#define PATIENCE_IN_LONGEST 4.0f

/* A timer that is set far beyond this is one that was meant never to run out. */
#define LONGEST_TIMER_SECONDS 1e5f

/* The times from lock to lock, in any one unit. */
typedef struct Waits {
    float guess; /* From the settings. The mean is never taken to be shorter. */
    float count;
    float total;
    float longest; /* Or the controller's longest timer, whose end may set growth going again. */
} Waits;

/* No sink draws while the flow is reversed, so waits are counted on this clock. */
static inline uint32_t forward_steps_before(uint32_t step, uint32_t period, uint32_t forward)
{
    const uint32_t begun = period ? step % period : 0;
    return period ? step / period * forward + (begun < forward ? begun : forward) : step;
}

static inline float patience_after(Waits waits)
{
    const float mean = (waits.total + waits.guess) / (waits.count + 1.0f);
    const float usual = PATIENCE_IN_MEANS * (mean > waits.guess ? mean : waits.guess) *
                        (1.0f + PATIENCE_OF_NOVICE / (waits.count + 1.0f));
    const float rare = PATIENCE_IN_LONGEST * waits.longest;
    return usual > rare ? usual : rare;
}

#endif
