/* All the files of a sweep but its journal, from which they can be made again at any time. */
#ifndef SHOAL_REPORT_REPORT_H
#define SHOAL_REPORT_REPORT_H

#include "tools/sweep/outcome.h"

/* Without `draws`, the plots are left as scripts and data. */
bool report_save(const Programme *programme, const StudyOutcome *outcomes, const Journal *journal,
                 const char *directory, bool draws, ShoalError *error);

#endif
