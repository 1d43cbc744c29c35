/* Reads one run back from a folder that `assemble --out` wrote. */
#ifndef SHOAL_PLAYBACK_SAVED_RUN_H
#define SHOAL_PLAYBACK_SAVED_RUN_H

#include "features/assembly/blueprint.h"
#include "features/assembly/records.h"
#include "model/tank.h"
#include "shared/world.h"

typedef struct SavedRun {
    Blueprint blueprint; /* Of the last shape alone. */
    ShoalTank tank;      /* Only its sizes and its timestep. */
    Layout layout;
    char shape_name[256];
    char strategy[256];
    uint64_t seed;
    uint32_t steps;
    bool is_final; /* It ended, and was not cut off. */
    Lock *locks;   /* Earliest first. */
    uint32_t placed;
} SavedRun;

/* It needs freeing even after a failure. */
bool saved_run_load(SavedRun *saved, const char *directory, uint32_t run, ShoalError *error);
void saved_run_free(SavedRun *saved);

#endif
