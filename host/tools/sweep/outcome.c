#include "tools/sweep/outcome.h"

#include "base/tally.h"
#include "features/assembly/growth.h"

/* The last few cubes of a run can take any time at all. */
#define COMPARED_SHARE 0.95
#define LEAST_POINT_SHARE 0.1
#define LEAST_RUN_SHARE 0.5

/* A journal may hold a run that burst and ended otherwise. */
static bool has_burst(const Point *point, const Record *record)
{
    return point->shape && (record->run.end == SHOAL_RUN_BURST ||
                            record->run.peak_penetration > (float)tank_burst_depth(&point->tank));
}

static double seconds_to(const Point *point, const Record *record, size_t count)
{
    return growth_seconds_to(&record->run, record->locks,
                             growth_start(record->change.seconds, point->first != NULL), count);
}

ShoalGrowth growth_of_record(const Point *point, const Record *record)
{
    return has_burst(point, record) ? (ShoalGrowth){.last_lock_seconds = NAN}
                                    : growth_of(&point->tank, point->strategy, &record->run,
                                                record->locks, record->change.seconds);
}

static double measure_of_tank(const Point *point, const PointOutcome *outcome, const Record *record,
                              size_t measure)
{
    const ShoalRun *run = &record->run;
    const double half = seconds_to(point, record, (point->shape->cubes + 1) / 2);
    switch (has_burst(point, record) ? TANK_MEASURE_COUNT : measure) {
    case MEASURE_COMPLETION:
        return run->completion;
    case MEASURE_SECONDS_PER_CUBE:
        return run->seconds_per_cube;
    case MEASURE_SECONDS_TO_HALF:
        return half;
    case MEASURE_COMPLETION_RATE:
        return isnan(half) ? 0 : half > 0 ? run->completion / half : NAN;
    case MEASURE_PERFECT:
        return run->end == SHOAL_RUN_COMPLETE;
    case MEASURE_SIMULATED_SECONDS:
        return run->simulated_seconds;
    case MEASURE_MEAN_KINETIC_ENERGY:
        return run->mean_kinetic_energy;
    case MEASURE_LAST_LOCK_SECONDS:
        return growth_of_record(point, record).last_lock_seconds;
    case MEASURE_SECONDS_TO_SAME_COUNT:
        return seconds_to(point, record, outcome->same_count);
    default:
        return NAN;
    }
}

double measure_of(const StudyOutcome *outcome, size_t point, const Record *record, size_t measure)
{
    const Study *study = outcome->study;
    return study->scene_keys
               ? measure_of_scene(record, outcome->measures.list[measure].name)
               : measure_of_tank(&study->points[point], &outcome->points[point], record, measure);
}

static size_t list_runs(const Point *point, Journal *journal, bool are_burst, const Record **runs)
{
    size_t count = 0;
    for (uint32_t run = 0; run < point->options.runs; run++) {
        const Record *record =
            journal_find(journal, point->identity, point->options.seed + run, point->tank.timestep);
        if (record && has_burst(point, record) == are_burst)
            runs[count++] = record;
    }
    return count;
}

static uint32_t most_placed(const PointOutcome *point)
{
    uint32_t most = 0;
    for (size_t i = 0; i < point->count; i++)
        most = point->runs[i]->run.placed > most ? point->runs[i]->run.placed : most;
    return most;
}

/* Nearly the least that any run placed. A point that hardly builds, or a run that falls far short
 * of its replicates, would leave nothing to compare, so those do not count. */
static uint32_t find_same_count(const StudyOutcome *outcome, const ShoalShape *shape)
{
    const Study *study = outcome->study;
    double best = 0;
    for (size_t k = 0; k < study->point_count; k++)
        if (study->points[k].shape == shape)
            best = fmax(best, most_placed(&outcome->points[k]));
    double least = best;
    for (size_t k = 0; k < study->point_count; k++) {
        const PointOutcome *point = &outcome->points[k];
        const double most = study->points[k].shape == shape ? most_placed(point) : 0;
        for (size_t i = 0; most > LEAST_POINT_SHARE * best && i < point->count; i++)
            if (point->runs[i]->run.placed > LEAST_RUN_SHARE * most)
                least = fmin(least, point->runs[i]->run.placed);
    }
    return (uint32_t)fmax(ceil(COMPARED_SHARE * least), 1);
}

static void share_same_count(const StudyOutcome *outcome, size_t first)
{
    const Study *study = outcome->study;
    const uint32_t count = find_same_count(outcome, study->points[first].shape);
    for (size_t k = first; k < study->point_count; k++)
        if (study->points[k].shape == study->points[first].shape)
            outcome->points[k].same_count = count;
}

static void list_measures(StudyOutcome *outcome, const Record **runs)
{
    const Study *study = outcome->study;
    Measures *measures = &outcome->measures;
    for (size_t i = 0; study->scene_keys && i < outcome->finished_runs; i++)
        measures_add_reported(measures, runs[i]);
    if (study->scene_keys)
        measures_add_common(measures);
    else
        for (; measures->count < TANK_MEASURE_COUNT; measures->count++)
            measures->list[measures->count] = tank_measures[measures->count];
    for (size_t i = 0; study->chosen_measures && i < measures->count; i++)
        measures->list[i].is_shown = false;
    for (const char **name = study->chosen_measures; name && *name; name++)
        if (measures_find(measures, *name))
            measures_find(measures, *name)->is_shown = true;
    /* Seconds per cube flatters a strategy that leaves the slow cells empty. */
    if (!study->scene_keys && measures->list[MEASURE_SECONDS_PER_CUBE].is_shown &&
        study_varies(study, KEY_STRATEGY))
        measures->list[MEASURE_SECONDS_TO_SAME_COUNT].is_shown = true;
}

static void count_cut_off_runs(StudyOutcome *outcome, size_t index)
{
    PointOutcome *point = &outcome->points[index];
    for (size_t i = 0; i < point->count; i++)
        point->cut_off_runs +=
            growth_of_record(&outcome->study->points[index], point->runs[i]).is_cut_off;
    outcome->cut_off_runs += point->cut_off_runs;
}

static bool estimate_point(const StudyOutcome *outcome, size_t index, Arena *arena,
                           ShoalError *error)
{
    PointOutcome *point = &outcome->points[index];
    const size_t count = outcome->measures.count;
    if (!(point->estimates = arena_allocate(arena, count, sizeof *point->estimates, error)) ||
        !(point->counts = arena_allocate(arena, count, sizeof *point->counts, error)))
        return false;
    for (size_t measure = 0; measure < count; measure++) {
        Tally tally = {0};
        for (size_t i = 0; i < point->count; i++)
            tally_add(&tally, measure_of(outcome, index, point->runs[i], measure));
        point->estimates[measure] = estimate_of(tally);
        point->counts[measure] = (size_t)tally.count;
    }
    for (size_t i = 0; i < point->count; i++)
        point->mean_seconds += point->runs[i]->run.simulated_seconds / (double)point->count;
    return true;
}

static bool gather_study(StudyOutcome *outcome, Journal *journal, const Record **runs, Arena *arena,
                         ShoalError *error)
{
    const Study *study = outcome->study;
    for (size_t k = 0; k < study->point_count; k++) {
        PointOutcome *point = &outcome->points[k];
        point->runs = runs + outcome->finished_runs;
        point->count = list_runs(&study->points[k], journal, false, point->runs);
        point->burst_runs = list_runs(&study->points[k], journal, true, point->runs + point->count);
        outcome->finished_runs += point->count + point->burst_runs;
        outcome->burst_runs += point->burst_runs;
    }
    list_measures(outcome, runs);
    for (size_t k = 0; k < study->point_count; k++) {
        if (!study->scene_keys && outcome->points[k].same_count == 0)
            share_same_count(outcome, k);
        if (!study->scene_keys)
            count_cut_off_runs(outcome, k);
        if (!estimate_point(outcome, k, arena, error))
            return false;
    }
    return true;
}

StudyOutcome *outcomes_gather(Programme *programme, Journal *journal, ShoalError *error)
{
    Arena *arena = &programme->arena;
    StudyOutcome *outcomes = arena_allocate(arena, programme->study_count, sizeof *outcomes, error);
    PointOutcome *points = arena_allocate(arena, programme->point_count, sizeof *points, error);
    const Record **runs =
        arena_allocate(arena, programme->run_count, sizeof(const Record *), error);
    if (!outcomes || !points || !runs)
        return NULL;
    for (size_t i = 0; i < programme->study_count; i++) {
        outcomes[i] = (StudyOutcome){.study = &programme->studies[i], .points = points};
        if (!gather_study(&outcomes[i], journal, runs, arena, error))
            return NULL;
        points += programme->studies[i].point_count;
        runs += outcomes[i].finished_runs;
    }
    return outcomes;
}
