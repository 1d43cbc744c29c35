#include "tools/cli/measure_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "io/text/csv.h"
#include "model/identity.h"
#include "simulation/sim.h"

/* `run` is a digest of the input, by which a resumed run knows its own rows. */
#define FIRST_COLUMNS "step,time,run,"

typedef struct Row {
    uint64_t step, run;
    double time;
    const char *start, *end;
} Row;

/* Moves on to the row after `row->end`. False at a line that is not a whole row. */
static bool next_row(Row *row)
{
    char *rest;
    row->start = row->end;
    row->step = strtoull(row->start, &rest, 10);
    if (rest == row->start || *rest != ',')
        return false;
    row->time = strtod(rest + 1, &rest);
    if (*rest != ',')
        return false;
    row->run = strtoull(rest + 1, &rest, 16);
    rest = strchr(rest, '\n');
    row->end = rest ? rest + 1 : row->start;
    return rest;
}

bool measure_table_survey(const char *path, Work *work)
{
    char start[sizeof FIRST_COLUMNS] = "";
    file_read_start(path, start, sizeof start - 1, NULL);
    char *text =
        strcmp(start, FIRST_COLUMNS) == 0 ? file_read(path, MAX_TABLE_BYTES, NULL, NULL) : NULL;
    const char *header_end = text ? strchr(text, '\n') : NULL;
    for (Row row = {.end = header_end ? header_end + 1 : ""}; next_row(&row); work->rows++) {
        work->seconds = row.time;
        work->slack = row.step > 0 ? row.time / (double)row.step / 2 : 0;
    }
    const bool is_ours = header_end;
    free(text);
    return is_ours;
}

static uint64_t run_of(const MeasureTable *table)
{
    return identity_hash(table->plan.sim->identity.data);
}

static bool write_header(MeasureTable *table, ShoalError *error)
{
    ShoalMeasures measures;
    ShoalClusterSizes sizes;
    if (!shoal_sim_measures(table->plan.sim, 0, &measures, error) ||
        !shoal_sim_cluster_sizes(table->plan.sim, 0, &sizes, error))
        return false;
    if (measures.count == 0)
        return BAD_INPUT(error, "--measures: this scene measures nothing; one with connectors or "
                                "\"bonds\" does. For the states of bodies, use --trajectory");
    text_printf(&table->text, FIRST_COLUMNS);
    for (size_t i = 0; i < measures.count; i++)
        text_printf(&table->text, "%s%s", i ? "," : "", measures.list[i].name);
    for (size_t size = 1; size <= sizes.count; size++)
        text_printf(&table->text, ",clusters_of_%zu%s", size,
                    size == SHOAL_MOST_CLUSTER_SIZES ? "_or_more" : "");
    text_printf(&table->text, "\n");
    return text_check(&table->text, error);
}

static bool add_row(MeasureTable *table, ShoalError *error)
{
    ShoalMeasures measures;
    ShoalClusterSizes sizes;
    if (!shoal_sim_measures(table->plan.sim, 0, &measures, error) ||
        !shoal_sim_cluster_sizes(table->plan.sim, 0, &sizes, error))
        return false;
    table->step = shoal_sim_info(table->plan.sim).steps;
    table->rows++;
    text_printf(&table->text, "%" PRIu64 ",%.12g,%016" PRIx64, table->step,
                (double)table->step * table->plan.timestep, run_of(table));
    for (size_t i = 0; i < measures.count; i++) {
        text_printf(&table->text, ",");
        csv_append_number(&table->text, measures.list[i].value);
    }
    for (size_t i = 0; i < sizes.count; i++)
        text_printf(&table->text, ",%zu", sizes.clusters[i]);
    text_printf(&table->text, "\n");
    return text_check(&table->text, error);
}

bool measure_table_record(MeasureTable *table, ShoalError *error)
{
    return !table->claim ||
           (table->rows > 0 && table->step == shoal_sim_info(table->plan.sim).steps) ||
           add_row(table, error);
}

/* False, with nothing taken, if they are another run's. */
static bool take_earlier_rows(MeasureTable *table, const char *old)
{
    const size_t header = table->text.length;
    if (strncmp(old, table->text.data, header) != 0)
        return false;
    const uint64_t first_step = shoal_sim_info(table->plan.sim).steps, run = run_of(table);
    Row row = {.end = old + header};
    size_t rows = 0;
    for (; next_row(&row); rows++)
        if (row.run != run)
            return false;
        else if (row.step >= first_step)
            break;
    text_append(&table->text, old + header, (size_t)(row.start - old) - header);
    table->rows = rows;
    return true;
}

static bool resume(MeasureTable *table, ShoalError *error)
{
    const char *path = claim_path(table->claim);
    if (file_is_stream(path) || access(path, F_OK) != 0)
        return true;
    char *old = file_read(path, MAX_TABLE_BYTES, NULL, error);
    const bool ok = old && (!*old || take_earlier_rows(table, old) || table->plan.is_forced ||
                            BAD_INPUT(error,
                                      "--measures: %s holds the measures of another run than that "
                                      "of --resume; name another file, or add --force",
                                      path));
    free(old);
    return ok;
}

bool measure_table_start(MeasureTable *table, MeasurePlan plan, ShoalError *error)
{
    if (!table->claim)
        return true;
    table->plan = plan;
    if (!write_header(table, error) || (plan.resumes && !resume(table, error)))
        return false;
    /* Where an earlier part of the run stopped is no reason for a row. */
    const uint64_t first = shoal_sim_info(plan.sim).steps;
    if ((table->rows == 0 || first % plan.every == 0) && !add_row(table, error))
        return false;
    const uint64_t to_come = plan.last_step / plan.every - first / plan.every + 1;
    return claim_check_work(table->claim,
                            (Work){.seconds = (double)plan.last_step * plan.timestep,
                                   .rows = (double)(table->rows + to_come)},
                            error);
}

static bool save_text(const void *text, const char *path, ShoalError *error)
{
    return text_save(text, path, error);
}

static Harvest harvest_of(const MeasureTable *table, Finale finale)
{
    const Work work = {.seconds = (double)table->step * table->plan.timestep,
                       .rows = (double)table->rows};
    return (Harvest){finale, work, save_text, &table->text};
}

bool measure_table_keep(MeasureTable *table, ShoalError *error)
{
    const Harvest harvest = harvest_of(table, FINALE_INTERRUPTED);
    return !table->claim || file_is_stream(claim_path(table->claim)) ||
           !claim_check_work(table->claim, harvest.work, NULL) ||
           claim_save(table->claim, harvest, error);
}

/* After a failure the last state may have no measures, and the rows before it are what is left. */
bool measure_table_finish(MeasureTable *table, Finale finale, ShoalError *error)
{
    const bool ok = measure_table_record(table, error);
    return claim_save(table->claim, harvest_of(table, ok ? finale : FINALE_FAILED),
                      ok ? error : NULL) &&
           ok;
}
