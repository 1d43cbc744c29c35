/* From a study's settings and axes to its points. */
#ifndef SHOAL_SWEEP_POINTS_H
#define SHOAL_SWEEP_POINTS_H

#include "tools/sweep/study.h"

typedef struct Groundwork {
    const char *path; /* Of the study's file, beside which its shapes are sought. */
    Settings base;
    Overrides overrides;
} Groundwork;

bool points_make(Programme *programme, Study *study, const Groundwork *groundwork,
                 ShoalError *error);
void points_free_inputs(Programme *programme);

/* Appends `name` as seen from the folder of the file at `path`. */
void path_beside(Text *text, const char *path, const char *name);

#endif
