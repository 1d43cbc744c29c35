#include "tools/sweep/report/tables.h"

#include <inttypes.h>
#include <string.h>

#include "base/count_of.h"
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

/* A script's parameter may go by a bare name that another column has. */
static void add_key_heading(Table *table, SettingKey key)
{
    static const char *const columns[] = {"point", "case", "steps", "state_hash"};
    const Measures *measures = &table->outcome->measures;
    const char *name = study_key_name(table->outcome->study, key);
    bool is_taken = false;
    for (size_t i = 0; i < COUNT_OF(columns) + measures->count && key >= KEY_FIRST_OF_SCENE; i++)
        is_taken |= !strcmp(name, i < measures->count ? measures->list[i].name
                                                      : columns[i - measures->count]);
    if (is_taken)
        text_printf(&table->text, ",parameters.%s", name);
    else
        add_word(table, name);
}

static void add_value(Table *table, Value value)
{
    if (value.kind == VALUE_NUMBER || value.kind == VALUE_SWITCH)
        add_number(table, value.number);
    else
        add_word(table, value.word);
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
    for (SettingKey key = 0; key < MOST_KEYS; key++)
        if (table->has_column[key] && index == HEADING)
            add_key_heading(table, key);
        else if (table->has_column[key])
            add_value(table, study_value(study, index, key));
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

static void add_estimates(Table *table, size_t index, size_t first, size_t end)
{
    for (size_t measure = first; measure < end; measure++) {
        const char *name = table->outcome->measures.list[measure].name;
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
    add_estimates(table, index, FIRST_LATE_MEASURE, TANK_MEASURE_COUNT);
    text_printf(&table->text, "\n");
}

static void add_measures(Table *table, size_t index, const Record *record, size_t first, size_t end)
{
    for (size_t measure = first; measure < end; measure++)
        if (index == HEADING)
            add_word(table, table->outcome->measures.list[measure].name);
        else
            add_number(table, measure_of(table->outcome, index, record, measure));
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
        add_measures(table, HEADING, NULL, FIRST_LATE_MEASURE, TANK_MEASURE_COUNT);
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
        add_measures(table, index, record, FIRST_LATE_MEASURE, TANK_MEASURE_COUNT);
        text_printf(&table->text, "\n");
    }
}

static void compose_scene_points(Table *table, size_t index)
{
    begin_row(table, index);
    add_column(table, index, "runs",
               (double)table->outcome->points[index == HEADING ? 0 : index].count);
    add_estimates(table, index, 0, table->outcome->measures.count);
    text_printf(&table->text, "\n");
}

static void compose_scene_runs(Table *table, size_t index)
{
    const size_t measures = table->outcome->measures.count;
    if (index == HEADING) {
        begin_row(table, HEADING);
        text_printf(&table->text, ",seed,steps,state_hash");
        add_measures(table, HEADING, NULL, 0, measures);
        text_printf(&table->text, "\n");
    }
    for (size_t i = 0; index != HEADING && i < table->outcome->points[index].count; i++) {
        const Record *record = table->outcome->points[index].runs[i];
        begin_row(table, index);
        text_printf(&table->text, ",%" PRIu64 ",%" PRIu64 ",%016" PRIx64, record->run.seed,
                    record->run.steps, record->run.state_hash);
        add_measures(table, index, record, 0, measures);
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
    for (SettingKey key = 0; key < MOST_KEYS; key++)
        table.has_column[key] = study_has_key(study, key) &&
                                (key == KEY_SCENE || key == KEY_SHAPE || key == KEY_STRATEGY ||
                                 (key != KEY_RUNS && key != KEY_SEED && study_varies(study, key)));
    if (study->scene_keys)
        return save_table(&table, directory, "points.csv", compose_scene_points, error) &&
               save_table(&table, directory, "runs.csv", compose_scene_runs, error);
    /* The points' table has the number of free cubes anyway, however it was given. */
    Table points = table;
    SettingKey free_cubes;
    if (setting_find("free_cubes", &free_cubes, NULL))
        points.has_column[free_cubes] = false;
    return save_table(&points, directory, "points.csv", compose_points, error) &&
           save_table(&table, directory, "runs.csv", compose_runs, error) &&
           save_table(&table, directory, "locks.csv", compose_locks, error) &&
           (!study_has_paths(study) ||
            save_table(&table, directory, "paths.csv", compose_paths, error));
}
