#include "features/assembly/growth.h"

#include <math.h>

#include "features/assembly/patience.h"
#include "features/assembly/tank_draft.h"

/* A run that has waited this share of its patience would seldom have locked again. */
#define SETTLED_SHARE (1.0 / 3.0)

double longest_timer(const ShoalTank *tank, enum Strategy strategy)
{
    const double own = strategy == STRATEGY_CYCLING   ? tank->cycle_period
                       : strategy == STRATEGY_PLANNED ? LONG_CLEARING * tank->clearing_time
                                                      : 0;
    return fmin(fmax(own, tank_forward_time(tank)), LONGEST_TIMER_SECONDS);
}

static double forward_seconds_before(const ShoalTank *tank, double seconds)
{
    return tank->timestep * forward_steps_before(steps_of(tank, seconds),
                                                 steps_of(tank, tank->reverse_period),
                                                 steps_of(tank, tank_forward_time(tank)));
}

static float seconds_waited(const ShoalTank *tank, double from, double to)
{
    return (float)(forward_seconds_before(tank, to) - forward_seconds_before(tank, from));
}

ShoalGrowth growth_of(const ShoalTank *tank, enum Strategy strategy, const ShoalRun *run,
                      const ShoalLock *locks, double start)
{
    Waits waits = {.guess = (float)tank_wait_guess(tank),
                   .longest = (float)longest_timer(tank, strategy)};
    double last = isnan(start) ? 0 : start;
    const double first = last + 0.5 * tank->timestep;
    for (const ShoalLock *lock = locks; lock < locks + run->placed; lock++) {
        if (lock->seconds < first)
            continue;
        const float wait = seconds_waited(tank, last, lock->seconds);
        waits.count += 1;
        waits.total += wait;
        waits.longest = fmaxf(waits.longest, wait);
        last = lock->seconds;
    }
    const bool could_grow = run->end != SHOAL_RUN_COMPLETE && run->end != SHOAL_RUN_BURST &&
                            (tank->replenish || run->free_cubes > 0);
    return (ShoalGrowth){
        .last_lock_seconds = waits.count > 0 ? last : NAN,
        .is_cut_off = could_grow && seconds_waited(tank, last, run->simulated_seconds) <
                                        SETTLED_SHARE * patience_after(waits),
    };
}

double growth_start(double changed, bool must_change)
{
    return isnan(changed) && !must_change ? 0 : changed;
}

double growth_seconds_to(const ShoalRun *run, const ShoalLock *locks, double start, size_t count)
{
    const double seconds =
        count > 0 && run->placed >= count ? locks[count - 1].seconds - start : NAN;
    return seconds < 0 ? 0 : seconds;
}

double usual_stall_steps(const ShoalTank *tank, double duration)
{
    const double forward_share = tank->reverse_period > 0 ? 1 - tank->reverse_fraction : 1;
    const double seconds = tank->stall_time > 0
                               ? tank->stall_time
                               : 1.5 * PATIENCE_IN_MEANS * tank_wait_guess(tank) / forward_share;
    return duration > 0 ? INFINITY : fmax(seconds / tank->timestep, 1);
}
