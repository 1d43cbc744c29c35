/* The table of `run --measures`: a row at the start, every so many steps, and at the end. */
#ifndef SHOAL_CLI_MEASURE_TABLE_H
#define SHOAL_CLI_MEASURE_TABLE_H

#include "shoal/sim.h"
#include "tools/cli/claim.h"

typedef struct MeasurePlan {
    const ShoalSim *sim;
    double timestep;
    uint64_t every, last_step;
    bool resumes, is_forced;
} MeasurePlan;

/* Starts zeroed. With no claim, the functions do nothing. */
typedef struct MeasureTable {
    Claim *claim;
    MeasurePlan plan;
    Text text;
    size_t rows;
    uint64_t step; /* Of the last row. */
} MeasureTable;

bool measure_table_survey(const char *path, Work *work);

/* A run that resumes takes over the file's rows from before its first step. */
bool measure_table_start(MeasureTable *table, MeasurePlan plan, ShoalError *error);
bool measure_table_record(MeasureTable *table, ShoalError *error);
/* Saves the rows so far for --resume to find, unless the file holds more. */
bool measure_table_keep(MeasureTable *table, ShoalError *error);
bool measure_table_finish(MeasureTable *table, Finale finale, ShoalError *error);

#endif
