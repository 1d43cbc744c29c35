#include "tools/sweep/report/tables.h"

#include <inttypes.h>

#include "base/file.h"
#include "io/text/csv.h"

typedef struct Table {
    const StudyOutcome *outcome;
    bool has_column[MOST_KEYS];
    Text text; /* Not written yet. */
} Table;

/* Each writes the rows of one point, or the heading for HEADING. */
#define HEADING SIZE_MAX
typedef void Composer(Table *table, size_t point);

static void add_word(Table *table, const char *word)
{
    text_append(&table->text, ",", 1);
    csv_append_text(&table->text, word);
}

static void add_number(Table *table, double number)
{
    text_append(&table->text, ",", 1);
    csv_append_number(&table->text, number);
}

static void begin_row(Table *table, size_t index)
{
    const Study *study = table->outcome->study;
    if (index == HEADING) {
        text_printf(&table->text, "point,case");
    } else {
        text_printf(&table->text, "%zu", index);
        add_word(table, study_case(study, index));
    }
    for (SettingKey key = 0; key < setting_count(); key++) {
        if (!table->has_column[key])
            continue;
        if (index == HEADING)
            add_word(table, setting_name(key));
        else if (key < KEY_SIZE)
            add_word(table, point_word(&study->points[index], key));
        else
            add_number(table, point_number(&study->points[index], key));
    }
}

/* Columns are only ever added at the end, so the measures from this one on come last. */
#define FIRST_LATE_MEASURE MEASURE_LAST_LOCK_SECONDS

static void add_column(Table *table, size_t index, const char *name, double value)
{
    if (index == HEADING)
        add_word(table, name);
    else
        add_number(table, value);
}

static void add_estimates(Table *table, size_t index, Measure first, Measure end)
{
    for (Measure measure = first; measure < end; measure++) {
        const char *name = measure_names[measure];
        if (index == HEADING) {
            text_printf(&table->text, ",%s,%s_stderr,%s_runs", name, name, name);
            continue;
        }
        const PointOutcome *point = &table->outcome->points[index];
        add_number(table, point->estimates[measure].mean);
        add_number(table, point->estimates[measure].standard_error);
        add_number(table, (double)point->counts[measure]);
    }
}

static void compose_points(Table *table, size_t index)
{
    const size_t row = index == HEADING ? 0 : index;
    const PointOutcome *point = &table->outcome->points[row];
    begin_row(table, index);
    add_column(table, index, "runs", (double)(point->count + point->burst_runs));
    add_estimates(table, index, 0, FIRST_LATE_MEASURE);
    add_column(table, index, "free_cubes", table->outcome->study->points[row].kind.free_cubes);
    add_column(table, index, "cut_off_runs", (double)point->cut_off_runs);
    add_column(table, index, "burst_runs", (double)point->burst_runs);
    add_column(table, index, "same_count", point->same_count);
    add_estimates(table, index, FIRST_LATE_MEASURE, MEASURE_COUNT);
    text_printf(&table->text, "\n");
}

static void add_measures(Table *table, size_t index, const Record *record, Measure first,
                         Measure end)
{
    for (Measure measure = first; measure < end; measure++)
        if (index == HEADING)
            add_word(table, measure_names[measure]);
        else
            add_number(table, measure_of(&table->outcome->study->points[index],
                                         &table->outcome->points[index], record, measure));
}

static void compose_runs(Table *table, size_t index)
{
    if (index == HEADING) {
        begin_row(table, HEADING);
        text_printf(&table->text, ",seed,end,placed,steps");
        add_measures(table, HEADING, NULL, 0, FIRST_LATE_MEASURE);
        text_printf(
            &table->text,
            ",peak_penetration,reconfigured_seconds,kept,released,state_hash,faults,faults_left,"
            "clearings,cut_off");
        add_measures(table, HEADING, NULL, FIRST_LATE_MEASURE, MEASURE_COUNT);
        text_printf(&table->text, "\n");
        return;
    }
    const PointOutcome *point = &table->outcome->points[index];
    for (size_t i = 0; i < point->count + point->burst_runs; i++) {
        const Record *record = point->runs[i];
        const ShoalRun *run = &record->run;
        begin_row(table, index);
        text_printf(&table->text, ",%" PRIu64 ",%s,%u,%" PRIu64, run->seed,
                    shoal_run_end_name(i < point->count ? run->end : SHOAL_RUN_BURST), run->placed,
                    run->steps);
        add_measures(table, index, record, 0, FIRST_LATE_MEASURE);
        add_number(table, run->peak_penetration);
        add_number(table, record->change.seconds);
        text_printf(&table->text, ",%u,%u,%016" PRIx64 ",%u,%u,%u,%d", record->change.kept,
                    record->change.released, run->state_hash, record->repairs.faults,
                    record->repairs.faults_left, record->repairs.clearings,
                    growth_of_record(&table->outcome->study->points[index], record).is_cut_off);
        add_measures(table, index, record, FIRST_LATE_MEASURE, MEASURE_COUNT);
        text_printf(&table->text, "\n");
    }
}

static void compose_locks(Table *table, size_t index)
{
    if (index == HEADING)
        text_printf(&table->text, "point,seed,placed,seconds,x,y,z\n");
    for (size_t i = 0; index != HEADING && i < table->outcome->points[index].count; i++) {
        const Record *record = table->outcome->points[index].runs[i];
        for (uint32_t k = 0; k < record->run.placed; k++) {
            const ShoalLock *lock = &record->locks[k];
            text_printf(&table->text, "%zu,%" PRIu64 ",%u,%.9g,%d,%d,%d\n", index, record->run.seed,
                        k + 1, lock->seconds, lock->cell[0], lock->cell[1], lock->cell[2]);
        }
    }
}

static void compose_paths(Table *table, size_t index)
{
    if (index == HEADING)
        text_printf(&table->text, "point,seed,seconds,x,y,z\n");
    for (size_t i = 0; index != HEADING && i < table->outcome->points[index].count; i++) {
        const Record *record = table->outcome->points[index].runs[i];
        for (const PathPoint *at = record->path; at < record->path + record->path_length; at++)
            text_printf(&table->text, "%zu,%" PRIu64 ",%.9g,%.9g,%.9g,%.9g\n", index,
                        record->run.seed, at->seconds, at->position[0], at->position[1],
                        at->position[2]);
    }
}

static bool flush(Table *table, Output *output, ShoalError *error)
{
    const bool ok =
        text_check(&table->text, error) &&
        (!table->text.length || output_write(output, table->text.data, table->text.length, error));
    text_free(&table->text);
    return ok;
}

static bool save_table(Table *table, const char *directory, const char *name, Composer *compose,
                       ShoalError *error)
{
    Text path = {0};
    Output output;
    text_printf(&path, "%s/%s", directory, name);
    const bool is_open = text_check(&path, error) && output_open(&output, path.data, error);
    text_free(&path);
    if (!is_open)
        return false;
    compose(table, HEADING);
    bool ok = flush(table, &output, error);
    for (size_t point = 0; ok && point < table->outcome->study->point_count; point++) {
        compose(table, point);
        ok = flush(table, &output, error);
    }
    ok = ok && output_commit(&output, error);
    output_abandon(&output);
    return ok;
}

bool tables_save(const StudyOutcome *outcome, const char *directory, ShoalError *error)
{
    const Study *study = outcome->study;
    Table table = {.outcome = outcome};
    for (SettingKey key = 0; key < setting_count(); key++)
        table.has_column[key] = key == KEY_SHAPE || key == KEY_STRATEGY ||
                                (key != KEY_RUNS && key != KEY_SEED && study_varies(study, key));
    return save_table(&table, directory, "points.csv", compose_points, error) &&
           save_table(&table, directory, "runs.csv", compose_runs, error) &&
           save_table(&table, directory, "locks.csv", compose_locks, error) &&
           (!study_has_paths(study) ||
            save_table(&table, directory, "paths.csv", compose_paths, error));
}
