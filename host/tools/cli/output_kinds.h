/* How to know each kind of output again, and how much work one holds. */
#ifndef SHOAL_CLI_OUTPUT_KINDS_H
#define SHOAL_CLI_OUTPUT_KINDS_H

#include <stdbool.h>

#define MAX_TABLE_BYTES ((size_t)1 << 32)

/* A measure that a file does not record is 0. */
typedef struct Work {
    double runs;  /* That finished. */
    double cubes; /* Placed, over all runs. It stands in for the time of a run with no duration. */
    double seconds; /* Simulated, over all runs. */
    double slack;   /* The part of `seconds` that may come from rounding up to whole steps. */
    double states;  /* Of single bodies, that were recorded or timed. A tank counts as one body. */
    double rows;    /* Of measures. */
} Work;

/* Of a sweep. Its runs count for their duration even if they were complete sooner. */
void work_add_point(Work *work, double sound_runs, double duration, double mean_seconds);

typedef struct OutputKind {
    const char *noun;
    const char *const *members; /* The files of a folder, up to a NULL. NULL if it is a file. */
    /* Of a path that is not empty. False if it is of another kind. */
    bool (*survey)(const char *path, Work *work);
    bool tells_work; /* Otherwise it is taken to hold a finished run. */
} OutputKind;

extern const OutputKind output_states, output_particles, output_checkpoint, output_trajectory,
    output_results, output_sweep, output_shape, output_timings, output_picture, output_video,
    output_measures, output_scene;

#endif
