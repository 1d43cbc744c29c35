/* What a study's runs are measured by: a fixed list for tanks, and for scenes whatever they report.
 */
#ifndef SHOAL_SWEEP_MEASURES_H
#define SHOAL_SWEEP_MEASURES_H

#include "tools/sweep/record.h"

enum TankMeasure {
    MEASURE_COMPLETION,
    MEASURE_SECONDS_PER_CUBE,
    MEASURE_SECONDS_TO_HALF,
    MEASURE_COMPLETION_RATE,
    MEASURE_PERFECT,
    MEASURE_SIMULATED_SECONDS,
    MEASURE_MEAN_KINETIC_ENERGY,
    MEASURE_LAST_LOCK_SECONDS,
    MEASURE_SECONDS_TO_SAME_COUNT,
    TANK_MEASURE_COUNT
};

enum {
    MOST_MEASURES = 4 * SHOAL_MOST_MEASURES
};

typedef struct Measure {
    const char *name;
    const char *label;
    double scale;  /* From SI to the label's unit. */
    bool is_share; /* And shown as a percentage. */
    bool is_shown;
} Measure;

/* Starts zeroed. */
typedef struct Measures {
    Measure list[MOST_MEASURES];
    size_t count;
} Measures;

extern const Measure tank_measures[TANK_MEASURE_COUNT];

/* NULL if it has none of that name. */
Measure *measures_find(Measures *measures, const char *name);
/* Adds those that a run of a scene reported, and that the list lacks. */
void measures_add_reported(Measures *measures, const Record *record);
/* Adds those that every run of a scene has. */
void measures_add_common(Measures *measures);
/* NaN if the run of a scene has none. */
double measure_of_scene(const Record *record, const char *name);

#endif
