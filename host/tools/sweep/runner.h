/* Takes a list of runs through pools of tanks on one device. */
#ifndef SHOAL_SWEEP_RUNNER_H
#define SHOAL_SWEEP_RUNNER_H

#include "tools/sweep/study.h"

/* Indices, so that they mean the same in every process. */
typedef struct Job {
    uint32_t study;
    uint32_t point;
    uint32_t run;
} Job;

static inline const Point *point_of_job(const Programme *programme, Job job)
{
    return &programme->studies[job.study].points[job.point];
}

/* Orders points so that those which can share a pool are together, and equal ones adjacent. */
int compare_points(const Point *a, const Point *b);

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
