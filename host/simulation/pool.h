/* An assembly whose tanks each have their own settings, and take a new run when theirs has ended.
 * Step it and read it as any other; only the seeds that it reports are not the runs' own. */
#ifndef SHOAL_SIMULATION_POOL_H
#define SHOAL_SIMULATION_POOL_H

#include "features/assembly/assembly.h"

typedef struct Entrant {
    const ShoalTank *tank;
    ShoalAssemblyOptions options; /* For one run. */
    StrategyFile *file;           /* Of its strategy, or NULL. */
} Entrant;

/* Prepared assemblies of the same shapes can share a pool if these are equal. */
typedef struct PoolKind {
    double timestep;
    double cube_mass;
    uint32_t free_cubes;
    uint32_t substeps;
    bool has_restitution;
    bool grows_first;
    bool has_leaks;
    uint32_t spare_cubes;
    uint64_t strategy_digest; /* 0 for any that is built in. */
    double planned_for[3];    /* The radius and height in edges, and whether seeds may be added. */
    double geometry[7];       /* Of the parts, and of a tank that is a box. */
} PoolKind;

PoolKind pool_kind(const ShoalAssembly *prepared);

/* With as many tanks as keep the device busy, up to `most_tanks`. Give each a run before stepping.
 */
ShoalAssembly *pool_create(const ShoalShape *first, const ShoalShape *shape, Entrant example,
                           size_t most_tanks, ShoalDevice *device, ShoalError *error);
bool pool_admit(ShoalAssembly *pool, const uint32_t *tanks, const Entrant *entrants, size_t count,
                ShoalError *error);

#endif
