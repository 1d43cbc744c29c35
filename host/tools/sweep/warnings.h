/* What a reader of a sweep's results must be told. */
#ifndef SHOAL_SWEEP_WARNINGS_H
#define SHOAL_SWEEP_WARNINGS_H

#include "tools/sweep/outcome.h"

/* Appends a line for each. */
void sweep_write_warnings(const Programme *programme, const StudyOutcome *outcomes,
                          const Journal *journal, Text *warnings);
/* Fails, and names a point and a shorter timestep, if any run has burst. */
bool sweep_check_sound(const Programme *programme, const StudyOutcome *outcomes, ShoalError *error);

#endif
