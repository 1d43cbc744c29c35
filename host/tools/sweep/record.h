/* What is kept of one finished run, and the line of text that holds it. */
#ifndef SHOAL_SWEEP_RECORD_H
#define SHOAL_SWEEP_RECORD_H

#include "base/arena.h"
#include "shoal/assembly.h"
#include "shoal/measure.h"

#define GOAL_MEASURE "goal_reached"

enum {
    LONGEST_MEASURE_NAME = 48,
    MOST_RUN_MEASURES = SHOAL_MOST_MEASURES + 2 /* With a script's score and goal. */
};

typedef struct PathPoint {
    double seconds;
    double position[3];
} PathPoint;

typedef struct Record {
    uint64_t identity; /* Of its point. */
    float timestep;    /* Of a tank; worked out on reading. A scene's is in its identity. */
    ShoalRun run;
    ShoalReconfiguration change;
    ShoalRepairs repairs;
    ShoalLock *locks; /* One for each placed cube. */
    PathPoint *path;
    uint32_t path_length;
    /* NULL for a tank. A scene has these, and of `run` only the seed, the hash, the steps, the
     * seconds and the penetration. */
    ShoalMeasure *measures;
    uint32_t measure_count;
} Record;

/* Appends one line, which ends in a checksum. */
void record_write(const Record *record, Text *lines);
/* Fails as bad input if the line is not whole. It need not end in a NUL. */
bool record_read(Record *record, const char *line, size_t length, Arena *arena, ShoalError *error);

#endif
