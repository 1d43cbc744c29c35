/* A study beside the runs that the journal has of it, and their statistics. */
#ifndef SHOAL_SWEEP_OUTCOME_H
#define SHOAL_SWEEP_OUTCOME_H

#include "tools/sweep/journal.h"
#include "tools/sweep/study.h"

typedef struct PointOutcome {
    const Record **runs; /* The sound ones by seed, and then those that burst. */
    size_t count;        /* Of the sound ones. */
    size_t burst_runs;
    size_t cut_off_runs;
    uint32_t same_count; /* Of cubes, at which the study's points with this target are compared. */
    double mean_seconds;
    ShoalEstimate *estimates; /* For each of the study's measures. */
    size_t *counts;           /* Of the runs that have each. */
} PointOutcome;

typedef struct StudyOutcome {
    const Study *study;
    Measures measures; /* In a study of tanks, in the order of TankMeasure. */
    PointOutcome *points;
    size_t finished_runs;
    size_t burst_runs; /* Among them, as are the next. */
    size_t cut_off_runs;
} StudyOutcome;

/* One for each study, or NULL. They last as long as both arguments, unchanged. */
StudyOutcome *outcomes_gather(Programme *programme, Journal *journal, ShoalError *error);

/* NaN if the run has none. */
double measure_of(const StudyOutcome *outcome, size_t point, const Record *record, size_t measure);
ShoalGrowth growth_of_record(const Point *point, const Record *record);

static inline bool is_tank_measure(const StudyOutcome *outcome, size_t index,
                                   enum TankMeasure measure)
{
    return !outcome->study->scene_keys && index == measure;
}

/* Whether the report is to show how the structures grew. */
static inline bool shows_growth(const StudyOutcome *outcome)
{
    return !outcome->study->scene_keys && outcome->measures.list[MEASURE_COMPLETION].is_shown;
}

#endif
