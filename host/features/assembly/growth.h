/* What a run's locks say of its growth. */
#ifndef SHOAL_ASSEMBLY_GROWTH_H
#define SHOAL_ASSEMBLY_GROWTH_H

#include "features/assembly/records.h"
#include "model/tank.h"
#include "shoal/assembly.h"

/* The longest that the controller keeps its valves and its pump as they are, in seconds. */
double longest_timer(const ShoalTank *tank, enum Strategy strategy);

/* `start` is when the target last changed, or NaN. The tank is a resolved one. */
ShoalGrowth growth_of(const ShoalTank *tank, enum Strategy strategy, const ShoalRun *run,
                      const ShoalLock *locks, double start);
/* Damage and a change of target erase earlier locks, so times count from the last of them. NaN for
 * a run that was to reconfigure and did not get so far. */
double growth_start(double changed, bool must_change);
/* From `start` until this many of the target's cubes stood. NaN if they never did, or if it is. */
double growth_seconds_to(const ShoalRun *run, const ShoalLock *locks, double start, size_t count);

/* Without a lock, before a run with typical waits ends; for estimates of progress. */
double usual_stall_steps(const ShoalTank *tank, double duration);

#endif
