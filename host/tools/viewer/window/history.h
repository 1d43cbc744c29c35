/* A whole run's figures in a fixed number of samples, which thin out as it grows. */
#ifndef SHOAL_WINDOW_HISTORY_H
#define SHOAL_WINDOW_HISTORY_H

#include "tools/viewer/playback/snapshot.h"

enum {
    HISTORY_SAMPLES = 256
};

typedef enum Series {
    SERIES_COMPLETION,
    SERIES_ENERGY,
    SERIES_COUNT
} Series;

typedef struct HistorySample {
    double seconds;
    double values[SERIES_COUNT];
} HistorySample;

/* Starts zeroed. The last sample is always the latest. */
typedef struct History {
    size_t count;
    double spacing;
    HistorySample samples[HISTORY_SAMPLES];
} History;

/* If the clock has gone back, what came after is forgotten. */
void history_record(History *history, const Snapshot *snapshot);

#endif
