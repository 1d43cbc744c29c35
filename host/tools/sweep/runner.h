/* Takes a list of runs through one device. */
#ifndef SHOAL_SWEEP_RUNNER_H
#define SHOAL_SWEEP_RUNNER_H

#include "tools/sweep/job.h"

/* Orders points so that those which can share a pool are together, and equal ones adjacent. */
int compare_points(const Point *a, const Point *b);

/* Moves one member's jobs to the front, and gives their number. */
size_t jobs_keep_share(const Programme *programme, Job *jobs, size_t count, size_t member,
                       size_t members);

typedef struct Runner Runner;

/* The jobs are in the order of compare_points. All three must outlive the runner. */
Runner *runner_create(const Programme *programme, const Job *jobs, size_t count,
                      ShoalDevice *device, ShoalError *error);
void runner_free(Runner *runner);

/* Works for a fraction of a second, and appends a record's line for each run that ends. */
bool runner_advance(Runner *runner, Text *lines, ShoalError *error);
bool runner_is_done(const Runner *runner);
/* An estimate from 0 to 1, by the work that the runs take. */
double runner_progress(const Runner *runner);

#endif
