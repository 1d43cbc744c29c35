/* What replicate tanks have found, and what a reader of that must be told. */
#ifndef SHOAL_REPORT_TANK_RESULTS_H
#define SHOAL_REPORT_TANK_RESULTS_H

#include "base/text.h"
#include "shoal/assembly.h"

/* The quarters of the target. Any two strategies can be compared at one that both reach. */
enum {
    MILESTONES = 4
};

typedef struct Milestone {
    uint32_t cubes;
    uint32_t runs; /* That got so far. */
    ShoalEstimate seconds;
} Milestone;

typedef struct Results {
    ShoalAssemblyInfo info;
    ShoalAssemblySummary summary;
    ShoalEstimate last_lock_seconds;
    Milestone milestones[MILESTONES];
    uint32_t cut_off_runs;
    uint32_t burst_runs;
    ShoalRun *runs;
    ShoalGrowth *growths;
    ShoalReconfiguration *changes;
    ShoalRepairs *repairs;
    Text warnings; /* A line for each. */
} Results;

/* `first` is the shape that it reconfigures from, or NULL. Free the results even after a failure.
 */
bool results_gather(Results *results, const ShoalAssembly *assembly, const ShoalShape *first,
                    ShoalError *error);
/* Such as "Runs: 17 complete, 3 finished growing." */
void results_write_endings(const Results *results, Text *text);
void results_free(Results *results);

static inline bool is_sound(const Results *results, uint32_t run)
{
    return results->runs[run].end != SHOAL_RUN_BURST;
}

#endif
