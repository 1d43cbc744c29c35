/* A sweep's points, as JSON and as a table for the terminal. */
#ifndef SHOAL_REPORT_SUMMARY_H
#define SHOAL_REPORT_SUMMARY_H

#include "io/text/json_writer.h"
#include "tools/sweep/outcome.h"

/* The members of results.json. */
void summary_write_json(JsonWriter *json, const Programme *programme, const StudyOutcome *outcomes,
                        const Journal *journal);
void summary_write_table(Text *text, const StudyOutcome *outcome);

/* Such as "81.1 ± 0.6", with a count if only some runs have the measure. */
void summary_write_estimate(Text *text, const StudyOutcome *outcome, size_t index, size_t measure);
/* Such as "3 cut off, 1 burst", or nothing. */
void summary_write_mishaps(Text *text, const PointOutcome *point);

#endif
