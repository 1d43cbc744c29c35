/* A sweep's results as tidy CSV. */
#ifndef SHOAL_REPORT_TABLES_H
#define SHOAL_REPORT_TABLES_H

#include "tools/sweep/outcome.h"

/* points.csv, runs.csv, locks.csv and, if any run has a path, paths.csv. */
bool tables_save(const StudyOutcome *outcome, const char *directory, ShoalError *error);

#endif
