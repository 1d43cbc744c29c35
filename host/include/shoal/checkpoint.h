/* What a checkpoint holds, for a program that must decide whether to replace it. */
#ifndef SHOAL_CHECKPOINT_H
#define SHOAL_CHECKPOINT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ShoalCheckpointInfo {
    uint64_t steps;       /* Over all its runs. */
    double relative_size; /* Its bodies in a run, over those of the run that asks. */
    bool is_same_run;     /* It was made from the same input. */
} ShoalCheckpointInfo;

#endif
