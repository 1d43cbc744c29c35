/* One tank, from its first step to its last. */
#ifndef ODE_TANK_RUN_H
#define ODE_TANK_RUN_H

#include <stdint.h>

#include "structure.h"
#include "world.h"

typedef struct Experiment {
    ShoalShape *shape;
    Settings settings;
    Strategy strategy;
    BroadPhase broad_phase;
    size_t runs;
    uint64_t seed;
    double duration; /* With 0, a run ends when it has stopped growing. */
} Experiment;

typedef struct RunResult {
    uint64_t seed;
    size_t placed;
    uint64_t steps;
    double wall_seconds; /* Spent stepping. */
    double simulated_seconds;
    double completion;
    double seconds_per_cube; /* NaN with no cube placed. */
    double mean_kinetic_energy;
    double peak_penetration;
} RunResult;

/* False if the tank has no room for its free cubes. */
bool run_tank(const Experiment *experiment, uint64_t seed, RunResult *result);

#endif
