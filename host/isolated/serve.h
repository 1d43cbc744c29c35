/* The side of base/isolate.h that takes the harm. */
#ifndef SHOAL_ISOLATED_SERVE_H
#define SHOAL_ISOLATED_SERVE_H

#include "base/isolate.h"

/* The request is aligned for any type. Only `output` and `error` go back. */
typedef bool IsolatedJob(const void *request, Text *output, ShoalError *error);

typedef struct NamedJob {
    const char *name;
    IsolatedJob *run;
} NamedJob;

/* All of `main`. `jobs` ends with a NULL name. */
int isolated_serve(const NamedJob *jobs, int count, char **arguments);

/* A job starts with no allowance, and each call adds to that. */
void isolated_allow(size_t bytes, unsigned cpu_seconds);
/* As dlopen, with $ORIGIN for the folder of the library that asked for the job. */
void *isolated_load(const char *path);

IsolatedJob assimp_job, coacd_job;

#endif
