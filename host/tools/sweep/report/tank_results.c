#include "tools/sweep/report/tank_results.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/plural.h"
#include "base/tally.h"
#include "features/assembly/assembly.h"
#include "features/assembly/growth.h"
#include "features/assembly/warnings.h"
#include "model/tank_timestep.h"

static bool read_runs(Results *results, const ShoalAssembly *assembly, ShoalError *error)
{
    const uint32_t count = results->info.runs;
    bool ok = (results->runs = allocate(count, sizeof *results->runs, error)) &&
              (results->growths = allocate(count, sizeof *results->growths, error)) &&
              (results->changes = allocate(count, sizeof *results->changes, error)) &&
              (results->repairs = allocate(count, sizeof *results->repairs, error));
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = shoal_assembly_run(assembly, i, &results->runs[i], error) &&
             shoal_assembly_growth(assembly, i, &results->growths[i], error) &&
             shoal_assembly_reconfiguration(assembly, i, &results->changes[i], error) &&
             shoal_assembly_repairs(assembly, i, &results->repairs[i], error);
        results->cut_off_runs += results->growths[i].is_cut_off;
        results->burst_runs += !is_sound(results, i);
    }
    return ok;
}

static bool time_growth(Results *results, const ShoalAssembly *assembly, ShoalError *error)
{
    const uint32_t target = results->info.target_cubes;
    Tally last_lock = {0}, reached[MILESTONES] = {{0}};
    for (uint32_t i = 0; i < MILESTONES; i++)
        results->milestones[i].cubes = (target * (i + 1) + MILESTONES - 1) / MILESTONES;
    ShoalLock *locks = allocate(target, sizeof *locks, error);
    bool ok = locks != NULL;
    for (uint32_t run = 0; ok && run < results->info.runs; run++) {
        if (!is_sound(results, run) ||
            !(ok = shoal_assembly_read_locks(assembly, run, locks, error)))
            continue;
        const double start =
            growth_start(results->changes[run].seconds, assembly->blueprint.stage_count > 1);
        tally_add(&last_lock, results->growths[run].last_lock_seconds);
        for (size_t i = 0; i < MILESTONES; i++)
            tally_add(&reached[i], growth_seconds_to(&results->runs[run], locks, start,
                                                     results->milestones[i].cubes));
    }
    free(locks);
    results->last_lock_seconds = estimate_of(last_lock);
    for (size_t i = 0; i < MILESTONES; i++) {
        results->milestones[i].runs = (uint32_t)reached[i].count;
        results->milestones[i].seconds = estimate_of(reached[i]);
    }
    return ok;
}

static void warn_of_missing_figures(Results *results, const ShoalShape *first, bool has_damage)
{
    Text *warnings = &results->warnings;
    const uint32_t sound = results->info.runs - results->burst_runs;
    uint32_t empty = 0, unchanged = 0;
    for (uint32_t run = 0; run < results->info.runs; run++) {
        empty += is_sound(results, run) && isnan(results->runs[run].seconds_per_cube);
        unchanged += is_sound(results, run) && isnan(results->changes[run].seconds);
    }
    if (first && unchanged > 0)
        text_printf(warnings, "%u of the runs ended while still growing %s.\n", unchanged,
                    shoal_shape_info(first).name);
    else if (has_damage && unchanged > 0)
        text_printf(
            warnings,
            "%u of the runs ended before the damage, so their times count from the start.\n",
            unchanged);
    if (empty > 0 && empty == sound)
        text_printf(warnings, "No run placed a cube, so there are no seconds per cube.\n");
    else if (empty > 0)
        text_printf(warnings, "%u run%s placed nothing; seconds per cube covers the other %u.\n",
                    empty, plural(empty), sound - empty);
}

static void warn(Results *results, const ShoalAssembly *assembly, const ShoalShape *first)
{
    Text *warnings = &results->warnings;
    tank_warn_of_timestep(&assembly->tank, "", warnings);
    warn_of_endings("", results->info.runs, results->cut_off_runs, results->burst_runs, warnings);
    warn_of_missing_figures(results, first, assembly->tank.damage > 0);
}

bool results_gather(Results *results, const ShoalAssembly *assembly, const ShoalShape *first,
                    ShoalError *error)
{
    *results = (Results){.info = shoal_assembly_info(assembly)};
    if (!assembly_summarise(assembly, &results->summary, error) ||
        !read_runs(results, assembly, error) || !time_growth(results, assembly, error))
        return false;
    warn(results, assembly, first);
    return text_check(&results->warnings, error);
}

typedef enum Ending {
    ENDING_COMPLETE,
    ENDING_FINISHED,
    ENDING_CUT_OFF,
    ENDING_INTERRUPTED,
    ENDING_BURST,
    ENDING_COUNT
} Ending;

static Ending ending_of(ShoalRunEnd end, ShoalGrowth growth)
{
    return end == SHOAL_RUN_COMPLETE     ? ENDING_COMPLETE
           : end == SHOAL_RUN_BURST      ? ENDING_BURST
           : end == SHOAL_RUN_UNFINISHED ? ENDING_INTERRUPTED
           : growth.is_cut_off           ? ENDING_CUT_OFF
                                         : ENDING_FINISHED;
}

void results_write_endings(const Results *results, Text *text)
{
    static const char *const words[ENDING_COUNT] = {[ENDING_COMPLETE] = "complete",
                                                    [ENDING_FINISHED] = "finished growing",
                                                    [ENDING_CUT_OFF] =
                                                        "cut off while still growing",
                                                    [ENDING_INTERRUPTED] = "interrupted",
                                                    [ENDING_BURST] = "burst"};
    uint32_t counts[ENDING_COUNT] = {0};
    for (uint32_t run = 0; run < results->info.runs; run++)
        counts[ending_of(results->runs[run].end, results->growths[run])]++;
    const char *separator = "Runs: ";
    for (Ending ending = 0; ending < ENDING_COUNT; ending++)
        if (counts[ending] > 0) {
            text_printf(text, "%s%u %s", separator, counts[ending], words[ending]);
            separator = ", ";
        }
    text_printf(text, ".\n");
    if (counts[ENDING_FINISHED] > 0 && results->summary.completion.mean > 0.5 &&
        strcmp(results->info.strategy, "greedy") == 0)
        text_printf(text, "Holes are normal with greedy; --strategy planned avoids them.\n");
}

void results_free(Results *results)
{
    free(results->runs);
    free(results->growths);
    free(results->changes);
    free(results->repairs);
    text_free(&results->warnings);
}
