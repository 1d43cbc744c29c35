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
    return record->run.end == SHOAL_RUN_BURST ||
           record->run.peak_penetration > (float)tank_burst_depth(&point->tank);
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

double measure_of(const Point *point, const PointOutcome *outcome, const Record *record,
                  Measure measure)
{
    const ShoalRun *run = &record->run;
    const double half = seconds_to(point, record, (point->shape->cubes + 1) / 2);
    switch (has_burst(point, record) ? MEASURE_COUNT : measure) {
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

static void estimate_point(const Point *point, PointOutcome *outcome)
{
    for (size_t i = 0; i < outcome->count; i++)
        outcome->cut_off_runs += growth_of_record(point, outcome->runs[i]).is_cut_off;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        Tally tally = {0};
        for (size_t i = 0; i < outcome->count; i++)
            tally_add(&tally, measure_of(point, outcome, outcome->runs[i], measure));
        outcome->estimates[measure] = estimate_of(tally);
        outcome->counts[measure] = (size_t)tally.count;
    }
}

static void gather_study(StudyOutcome *outcome, Journal *journal, const Record **runs)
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
    for (size_t k = 0; k < study->point_count; k++) {
        if (outcome->points[k].same_count == 0)
            share_same_count(outcome, k);
        estimate_point(&study->points[k], &outcome->points[k]);
        outcome->cut_off_runs += outcome->points[k].cut_off_runs;
    }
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
        gather_study(&outcomes[i], journal, runs);
        points += programme->studies[i].point_count;
        runs += outcomes[i].finished_runs;
    }
    return outcomes;
}
