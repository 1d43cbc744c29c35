/* Running whatever a programme's journal still lacks, alone or among ranks. */
#ifndef SHOAL_SWEEP_SWEEP_H
#define SHOAL_SWEEP_SWEEP_H

#include "tools/sweep/communicator.h"
#include "tools/sweep/journal.h"
#include "tools/sweep/study.h"

typedef struct SweepProgress {
    size_t finished_runs; /* Of those that this sweep had to do. */
    size_t runs;
    double fraction; /* Of this process's work. */
    double seconds;  /* Since it began to step. */
} SweepProgress;

/* Starts zeroed, but for the first five members. */
typedef struct Sweep {
    const Communicator *ranks;
    const char *device; /* As --device has it, or NULL. The members on a machine take turns. */
    /* Called several times a second. It returns whether to go on. */
    bool (*watch)(const SweepProgress *progress);
    /* Called on the leader before anything is written. It returns whether that may be done. */
    bool (*claim_folder)(const Programme *programme, void *context, ShoalError *error);
    void *context;

    Programme programme;
    Journal journal; /* The leader's alone. */
    SweepProgress progress;
    Text device_notes;
    bool has_begun; /* There are then results to report, even after a failure. */
} Sweep;

/* Every member calls it. The leader fails if any has. */
bool sweep_run(Sweep *sweep, const char *study_path, const Overrides *overrides,
               const char *directory, ShoalError *error);
void sweep_free(Sweep *sweep);

#endif
