/* shoal sweep */
#include "tools/sweep/sweep.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/count_of.h"
#include "base/file.h"
#include "base/plural.h"
#include "io/text/gnuplot.h"
#include "tools/cli/arguments.h"
#include "tools/cli/claim.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/launcher.h"
#include "tools/cli/progress.h"
#include "tools/cli/warnings.h"
#include "tools/sweep/report/report.h"
#include "tools/sweep/report/summary.h"
#include "tools/sweep/warnings.h"

enum {
    QUICK_RUNS = 2
};

static bool override(Overrides *overrides, SettingKey key, const char *value, const char *flag,
                     ShoalError *error)
{
    double number;
    overrides->settings.values[key] = value;
    if (setting_parse(key, value, &number, error))
        return true;
    error_prefix(error, "%s", flag);
    return false;
}

static bool read_overrides(Overrides *overrides, const Arguments *arguments, ShoalError *error)
{
    static const struct {
        const char *flag;
        SettingKey key;
    } flags[] = {{"--shape", KEY_SHAPE},       {"--size", KEY_SIZE},         {"--up", KEY_UP},
                 {"--join", KEY_JOIN},         {"--fit-tank", KEY_FIT_TANK}, {"--runs", KEY_RUNS},
                 {"--strategy", KEY_STRATEGY}, {"--preset", KEY_PRESET},     {"--seed", KEY_SEED},
                 {"--duration", KEY_DURATION}};
    overrides->most_runs = arguments_value(arguments, "--quick") ? QUICK_RUNS : 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const char *value = arguments_value(arguments, flags[i].flag);
        if (value &&
            !override(overrides, flags[i].key,
                      flags[i].key == KEY_FIT_TANK || flags[i].key == KEY_JOIN ? "true" : value,
                      flags[i].flag, error))
            return false;
    }
    overrides->assignments = arguments->settings;
    overrides->assignment_count = arguments->setting_count;
    return true;
}

typedef struct Duration {
    char text[32];
} Duration;

static Duration duration_of(double seconds)
{
    Duration duration;
    const long whole = lround(fmin(seconds, 1e9));
    if (whole >= 3600)
        snprintf(duration.text, sizeof duration.text, "%ld h %ld min", whole / 3600,
                 whole / 60 % 60);
    else if (whole >= 60)
        snprintf(duration.text, sizeof duration.text, "%ld min %ld s", whole / 60, whole % 60);
    else
        snprintf(duration.text, sizeof duration.text, "%.1f s", seconds);
    return duration;
}

static bool watch(const SweepProgress *progress)
{
    const double left =
        ceil(progress->seconds * (1 - progress->fraction) / fmax(progress->fraction, 1e-9));
    if (launcher_ranks()->rank > 0)
        return !interrupt_requested();
    if (progress->fraction == 0)
        progress_status("Compiling kernels; later starts reuse them");
    else if (progress->seconds < 1 || progress->fraction >= 1)
        progress_bar(progress->fraction, "%zu/%zu runs", progress->finished_runs, progress->runs);
    else
        progress_bar(progress->fraction, "%zu/%zu runs, about %s left", progress->finished_runs,
                     progress->runs, duration_of(left).text);
    return !interrupt_requested();
}

typedef struct Ending {
    const Sweep *sweep;
    const Arguments *arguments;
    Claim *folder;
    const StudyOutcome *outcomes;
    size_t finished_runs;
    size_t burst_runs;
    size_t cut_off_runs;
    double seconds;
    bool draws;
    Text warnings;
} Ending;

static void write_json(Text *text, const Ending *ending)
{
    const Sweep *sweep = ending->sweep;
    JsonWriter json = json_begin(text);
    json_bool(&json, "interrupted", ending->finished_runs < sweep->programme.run_count);
    json_integer(&json, "runs", sweep->programme.run_count);
    json_integer(&json, "finished_runs", ending->finished_runs);
    json_integer(&json, "simulated_runs", sweep->progress.finished_runs);
    json_integer(&json, "burst_runs", ending->burst_runs);
    json_integer(&json, "cut_off_runs", ending->cut_off_runs);
    json_integer(&json, "damaged_lines", sweep->journal.damaged_lines);
    json_integer(&json, "ranks", (uint64_t)sweep->ranks->size);
    json_number(&json, "wall_seconds", ending->seconds);
    json_bool(&json, "plots_drawn", ending->draws);
    summary_write_json(&json, &sweep->programme, ending->outcomes, &sweep->journal);
    warnings_write_json(&json, ending->warnings.data);
    json_end(&json);
}

static void write_summary(Text *text, const Ending *ending)
{
    const Sweep *sweep = ending->sweep;
    const size_t runs = sweep->programme.run_count;
    for (size_t i = 0; i < sweep->programme.study_count; i++)
        summary_write_table(text, &ending->outcomes[i]);
    text_printf(text, "%s", ending->warnings.length ? ending->warnings.data : "");
    text_printf(text, "%zu of %zu run%s finished; %zu simulated now, in %s", ending->finished_runs,
                runs, plural(runs), sweep->progress.finished_runs,
                duration_of(ending->seconds).text);
    text_printf(text, sweep->ranks->size > 1 ? " on %d ranks.\n" : ".\n", sweep->ranks->size);
    if (ending->finished_runs < runs)
        text_printf(text, "Run the same command again to go on.\n");
    if (claim_is_fulfilled(ending->folder))
        text_printf(text, "Saved the tables, the plots and %s/report.html\n",
                    claim_path(ending->folder));
}

static bool claim_folder(const Programme *programme, void *context, ShoalError *error)
{
    Ending *ending = context;
    if (!claim_stake(&ending->folder, ending->arguments, "--out", &output_sweep, error))
        return false;
    Work planned = {.runs = (double)programme->run_count};
    for (const Study *study = programme->studies;
         study < programme->studies + programme->study_count; study++) {
        if (!claim_check_part(ending->folder, study->folder, error))
            return false;
        for (size_t i = 0; i < study->point_count; i++) {
            const ShoalAssemblyOptions *options = &study->points[i].options;
            planned.seconds += options->duration > 0 ? options->runs * options->duration : INFINITY;
        }
    }
    return claim_check_work(ending->folder, planned, error);
}

static bool save_report(const void *context, const char *directory, ShoalError *error)
{
    const Ending *ending = context;
    return directory_make(directory, error) &&
           report_save(&ending->sweep->programme, ending->outcomes, &ending->sweep->journal,
                       directory, ending->draws, error);
}

static Harvest harvest_tables(const Ending *ending, bool is_interrupted)
{
    Harvest tables = {is_interrupted ? FINALE_INTERRUPTED : FINALE_FINISHED, .save = save_report,
                      .context = ending};
    for (size_t i = 0; i < ending->sweep->programme.study_count; i++) {
        const StudyOutcome *outcome = &ending->outcomes[i];
        for (size_t k = 0; k < outcome->study->point_count; k++) {
            const PointOutcome *point = &outcome->points[k];
            const double duration = outcome->study->points[k].options.duration;
            work_add_point(&tables.work, (double)point->count, duration, point->mean_seconds);
            if (falls_short(point->burst_runs, point->cut_off_runs, duration))
                tables.finale = FINALE_INTERRUPTED;
        }
    }
    return tables;
}

static bool conclude(Sweep *sweep, Ending *ending, Report *report, ShoalError *error)
{
    const Arguments *arguments = ending->arguments;
    progress_status("Writing the tables and the plots");
    ShoalError why_not_drawn = {0};
    ending->draws = !arguments_value(arguments, "--no-plots") && gnuplot_check(&why_not_drawn);
    if (!(ending->outcomes = outcomes_gather(&sweep->programme, &sweep->journal, error)))
        return false;
    for (size_t i = 0; i < sweep->programme.study_count; i++) {
        ending->finished_runs += ending->outcomes[i].finished_runs;
        ending->burst_runs += ending->outcomes[i].burst_runs;
        ending->cut_off_runs += ending->outcomes[i].cut_off_runs;
    }
    sweep_write_warnings(&sweep->programme, ending->outcomes, &sweep->journal, &ending->warnings);
    if (*why_not_drawn.message)
        text_printf(&ending->warnings, "No plots: %s, and run this again.\n",
                    why_not_drawn.message);
    report->interrupted = ending->finished_runs < sweep->programme.run_count;
    const bool is_saved =
        claim_save(ending->folder, harvest_tables(ending, report->interrupted), error);
    (arguments->json ? write_json : write_summary)(&report->text, ending);
    report->is_whole = ending->burst_runs > 0 || !is_saved;
    return is_saved && text_check(&ending->warnings, error) &&
           sweep_check_sound(&sweep->programme, ending->outcomes, error);
}

static bool run_sweep(const Arguments *arguments, Report *report, ShoalError *error)
{
    Sweep sweep = {launcher_ranks(), arguments->device, watch, .claim_folder = claim_folder};
    Ending ending = {&sweep, .arguments = arguments};
    sweep.context = &ending;
    const char *directory = arguments_value(arguments, "--out");
    Overrides overrides = {0};
    const double start = clock_seconds();
    interrupt_catch();
    bool ok =
        (directory || BAD_INPUT(error, "sweep needs --out DIR, the folder for its results")) &&
        read_overrides(&overrides, arguments, error) &&
        sweep_run(&sweep, arguments->operand, &overrides, directory, error);
    ending.seconds = clock_seconds() - start;
    if (sweep.device_notes.length > 0 && sweep.ranks->rank == 0)
        warning_give("%s", sweep.device_notes.data);
    if (sweep.has_begun && sweep.ranks->rank == 0 && (ok || sweep.journal.count))
        ok = conclude(&sweep, &ending, report, ok ? error : NULL) && ok;
    progress_clear();
    text_free(&ending.warnings);
    sweep_free(&sweep);
    return ok;
}

static void explain_study(Text *help)
{
    text_printf(help,
                "\nSTUDY is a JSON file of settings, with lists or ranges under \"vary\":\n"
                "  {\"shape\": \"wrench\", \"duration\": \"1h\", \"vary\": {\n"
                "    \"strategy\": [\"greedy\", \"raster\"],\n"
                "    \"flow\": {\"from\": 1, \"to\": 16, \"count\": 5, \"scale\": \"log\"}}}\n"
                "With \"scene\": FILE in place of \"shape\", a setting is any key of that scene,\n"
                "such as message_loss, bodies.ball.mass or parameters.period.\n"
                "Flags overrule the file. Run the same command again to resume, or start it\n"
                "under mpirun to share the runs among ranks.\n");
}

const Command sweep_command = {
    .name = "sweep",
    .operand = "STUDY",
    .summary = "Run a parameter study, and plot it",
    .examples = "  shoal sweep examples/studies/agitation.json --out agitation\n"
                "  shoal sweep examples/studies/published.json --quick --out published\n"
                "  shoal sweep examples/studies/strategies.json --shape bunny.stl --size 8 "
                "--fit-tank --out bunny\n"
                "  shoal sweep examples/studies/message-loss.json --out loss\n"
                "  mpirun -n 8 --bind-to none shoal sweep study.json --out swept\n",
    .flags = {{"--out", "DIR", "For the tables, the plots and the report; required"},
              {"--quick", NULL, "At most 2 runs a point, which a full sweep then reuses"},
              {"--runs", "N", "Runs at each point"},
              {"--seed", "N", "Run i of each point uses seed + i"},
              {"--duration", "TIME", "Simulated time of a run; 0 is until growth stops"},
              {"--strategy", "NAME", "At every point, as for assemble"},
              {"--preset", "NAME", "Likewise"},
              {"--shape", "SHAPE", "Grow this shape instead"},
              {"--size", "N", "Cubes along a mesh's longest side"},
              {"--up", "AXIS", "The axis of the shape's file that points up"},
              {"--join", NULL, "Bridge the parts of the shape"},
              {"--fit-tank", NULL, "Size the tank to the shape"},
              {"--no-plots", NULL, "Save the plots' scripts and data without drawing them"},
              OPENCL_FLAG,
              FORCE_FLAG},
    .parameter = shoal_tank_parameter,
    .explain_operand = explain_study,
    .run = run_sweep,
};
