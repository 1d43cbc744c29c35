#include "tools/sweep/measures.h"

#include <math.h>
#include <string.h>

#include "base/choice.h"

#define SECONDS "simulated_seconds"
#define PENETRATION "peak_penetration"

const Measure tank_measures[TANK_MEASURE_COUNT] = {
    [MEASURE_COMPLETION] = {"completion", "Completion, %", 100, true, true},
    [MEASURE_SECONDS_PER_CUBE] = {"seconds_per_cube", "Seconds per cube", 1, false, true},
    [MEASURE_SECONDS_TO_HALF] = {"seconds_to_half", "Seconds to 50%", 1, false, false},
    [MEASURE_COMPLETION_RATE] = {"completion_rate", "Completion rate, %/h", 360000, false, false},
    [MEASURE_PERFECT] = {"perfect", "Perfect runs, %", 100, true, false},
    [MEASURE_SIMULATED_SECONDS] = {SECONDS, "Simulated seconds", 1, false, false},
    [MEASURE_MEAN_KINETIC_ENERGY] = {"mean_kinetic_energy", "Energy per cube, nJ", 1e9, false,
                                     false},
    [MEASURE_LAST_LOCK_SECONDS] = {"last_lock_seconds", "Last lock, seconds", 1, false, true},
    [MEASURE_SECONDS_TO_SAME_COUNT] = {"seconds_to_same_count", "Seconds to the same count", 1,
                                       false, false}};

Measure *measures_find(Measures *measures, const char *name)
{
    for (size_t i = 0; i < measures->count; i++)
        if (choice_matches(name, measures->list[i].name))
            return &measures->list[i];
    return NULL;
}

static void add(Measures *measures, Measure measure)
{
    if (measures->count < MOST_MEASURES && !measures_find(measures, measure.name))
        measures->list[measures->count++] = measure;
}

void measures_add_reported(Measures *measures, const Record *record)
{
    for (size_t i = 0; i < record->measure_count; i++) {
        const ShoalMeasure *reported = &record->measures[i];
        const bool is_share = strcmp(reported->name, GOAL_MEASURE) == 0;
        add(measures,
            (Measure){reported->name, reported->label, is_share ? 100 : 1, is_share, true});
    }
}

void measures_add_common(Measures *measures)
{
    const bool has_nothing_else = measures->count == 0;
    add(measures, tank_measures[MEASURE_SIMULATED_SECONDS]);
    add(measures, (Measure){PENETRATION, "Peak penetration, mm", 1e3, false, has_nothing_else});
}

double measure_of_scene(const Record *record, const char *name)
{
    for (size_t i = 0; i < record->measure_count; i++)
        if (strcmp(record->measures[i].name, name) == 0)
            return record->measures[i].value;
    return strcmp(name, SECONDS) == 0       ? record->run.simulated_seconds
           : strcmp(name, PENETRATION) == 0 ? record->run.peak_penetration
                                            : NAN;
}
