/* The command line that the referee and the peers share, and the files of states between them.
 * Such a file is frames of one ShoalBodyState a cube, in this machine's byte order. */
#ifndef BENCH_PEERS_JOB_H
#define BENCH_PEERS_JOB_H

#include <stdio.h>

#include "common/agitation.h"
#include "shoal/body.h"
#include "tools/bench/workload.h"

typedef struct Job {
    Workload workload;
    double gravity; /* Downward, less buoyancy. */
    bool is_agitated;
    Agitation agitation;
    struct Linkage *linkage; /* NULL unless it has robots. */
} Job;

/* From the three words SCENE BODIES STEPS, where 0 steps are the scene's own, as are 0 bodies of
 * robots. A job that starts zeroed needs freeing even after a failure. */
bool job_parse(Job *job, char *const *words, ShoalError *error);
void job_free(Job *job);

FILE *job_open(const char *path, const char *mode, ShoalError *error);
bool job_read_frame(const Job *job, FILE *file, ShoalBodyState *cubes, ShoalError *error);
bool job_write_frame(const Job *job, FILE *file, const ShoalBodyState *cubes, ShoalError *error);

/* Prints the output, or the error if there is one, and gives the exit code. */
int job_finish(bool ok, Text *output, ShoalError *error);

#endif
