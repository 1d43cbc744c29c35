/* One run that a sweep has to do. */
#ifndef SHOAL_SWEEP_JOB_H
#define SHOAL_SWEEP_JOB_H

#include "tools/sweep/study.h"

/* A runner reports after about this long. */
#define SLICE_SECONDS 0.25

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

static inline uint64_t seed_of_job(const Programme *programme, Job job)
{
    return point_of_job(programme, job)->options.seed + job.run;
}

#endif
