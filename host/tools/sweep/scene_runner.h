/* Takes runs of scenes through simulations, with a world for each replicate. The calls are those of
 * runner.h. */
#ifndef SHOAL_SWEEP_SCENE_RUNNER_H
#define SHOAL_SWEEP_SCENE_RUNNER_H

#include "shoal/sim.h"
#include "tools/sweep/job.h"

/* Starts zeroed, but for the first five members. */
typedef struct SceneRunner {
    const Programme *programme;
    ShoalDevice *device;
    const Job *first, *next, *end; /* The simulation has the jobs from `next` on. */

    ShoalSim *sim;
    uint32_t worlds;
    double timestep;
    uint64_t step, stride;
    uint64_t last_identity; /* Of the last simulation's point, */
    size_t last_particles;  /* and the number in its first world. */
} SceneRunner;

/* How many of the jobs, from the first on, are the same but for seeds that follow each other. */
size_t count_replicates(const Programme *programme, const Job *jobs, size_t count);

void scene_runner_free(SceneRunner *runner);
bool scene_runner_advance(SceneRunner *runner, Text *lines, ShoalError *error);
double scene_runner_progress(const SceneRunner *runner);

#endif
