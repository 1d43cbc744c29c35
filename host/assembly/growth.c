#include "assembly/growth.h"

#include <math.h>

#include "shared/patience.h"

/* A run that has waited this share of its patience would seldom have locked again. */
#define SETTLED_SHARE (1.0 / 3.0)

ShoalGrowth growth_of(const ShoalTank *tank, const ShoalRun *run, const ShoalLock *locks,
                      double start)
{
    Waits waits = {.guess = (float)tank_wait_guess(tank)};
    double last = isnan(start) ? 0 : start;
    const double first = last + 0.5 * tank->timestep;
    for (const ShoalLock *lock = locks; lock < locks + run->placed; lock++) {
        if (lock->seconds < first)
            continue;
        waits.count += 1;
        waits.total += (float)(lock->seconds - last);
        waits.longest = fmaxf(waits.longest, (float)(lock->seconds - last));
        last = lock->seconds;
    }
    const bool could_grow = run->end != SHOAL_RUN_COMPLETE && run->end != SHOAL_RUN_BURST &&
                            (tank->replenish || run->free_cubes > 0);
    return (ShoalGrowth){
        .last_lock_seconds = waits.count > 0 ? last : NAN,
        .is_cut_off =
            could_grow && run->simulated_seconds - last < SETTLED_SHARE * patience_after(waits),
    };
}

double growth_seconds_to(const ShoalRun *run, const ShoalLock *locks, double start, size_t count)
{
    const double seconds =
        count > 0 && run->placed >= count ? locks[count - 1].seconds - start : NAN;
    return seconds < 0 ? 0 : seconds;
}

double usual_stall_steps(const ShoalTank *tank, double duration)
{
    const double seconds =
        tank->stall_time > 0 ? tank->stall_time : 1.5 * PATIENCE_IN_MEANS * tank_wait_guess(tank);
    return duration > 0 ? INFINITY : fmax(seconds / tank->timestep, 1);
}
