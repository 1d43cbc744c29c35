#include "tools/cli/bench_saved.h"

#include <inttypes.h>
#include <math.h>

#include "base/count_of.h"
#include "base/error.h"
#include "io/text/json_writer.h"
#include "tools/bench/scaling_plot.h"
#include "tools/cli/claim.h"
#include "tools/cli/warnings.h"

static bool check_nothing_to_run(const Arguments *arguments, const char *mode, ShoalError *error)
{
    static const char *const flags[] = {"--sizes", "--steps", "--no-profile", "--out"};
    const char *stray = arguments->setting_count > 0 ? "--set" : NULL;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        stray = arguments_value(arguments, flags[i]) ? flags[i] : stray;
    return !stray || BAD_INPUT(error, "%s runs nothing, so it takes no %s", mode, stray);
}

static bool name_files(const Arguments *arguments, const char *paths[2], ShoalError *error)
{
    const char *baseline = arguments_value(arguments, "--compare");
    const char *only = arguments_value(arguments, "--from");
    paths[0] = baseline ? baseline : only;
    paths[1] = arguments->operand;
    if (baseline && only)
        return BAD_INPUT(error, "give --compare or --from, not both");
    if (baseline && arguments->operand_count != 1)
        return BAD_INPUT(error, "--compare needs two files: --compare A.json B.json");
    if (only && arguments->operand)
        return BAD_INPUT(error, "--from takes one file; for two, use --compare A.json B.json");
    return check_nothing_to_run(arguments, baseline ? "--compare" : "--from", error);
}

/* Timings over different steps of a pile are of different work. */
static double speed_up(const Timing *before, const Timing *after)
{
    return before && after && before->steps == after->steps
               ? before->ms_per_step / after->ms_per_step
               : NAN;
}

static void write_time(Text *text, const Timing *timing)
{
    if (timing)
        text_printf(text, " %11.3f", timing->ms_per_step);
    else
        text_printf(text, " %11s", "-");
}

static void write_pair(Text *text, const Timing *before, const Timing *after)
{
    const Timing *either = after ? after : before;
    text_printf(text, "%-13s %8" PRIu64, either->name, either->bodies);
    write_time(text, before);
    write_time(text, after);
    if (isnan(speed_up(before, after)))
        text_printf(text, " %9s%s", "-", before && after ? "  timed over different steps" : "");
    else
        text_printf(text, " %9.2f", speed_up(before, after));
    text_printf(text, "%s%s\n", before && !before->valid ? "  A is not valid" : "",
                after && !after->valid ? "  B is not valid" : "");
}

static void write_comparison(Text *text, const Timings *a, const Timings *b)
{
    text_printf(text, "A  %s, on %s\nB  %s, on %s\n\n%-13s %8s %11s %11s %9s\n", a->source,
                a->device, b->source, b->device, "Scene", "Bodies", "A, ms/step", "B, ms/step",
                "Speed-up");
    for (const Timing *after = b->items; after < b->items + b->count; after++)
        write_pair(text, timings_find(a, after), after);
    for (const Timing *before = a->items; before < a->items + a->count; before++)
        if (!timings_find(b, before))
            write_pair(text, before, NULL);
}

static void write_listing(Text *text, const Timings *file)
{
    text_printf(text, "%s, on %s\n\n%-13s %8s %11s  %s\n", file->source, file->device, "Scene",
                "Bodies", "ms/step", "Valid");
    for (const Timing *at = file->items; at < file->items + file->count; at++)
        text_printf(text, "%-13s %8" PRIu64 " %11.3f  %s\n", at->name, at->bodies, at->ms_per_step,
                    at->valid ? "yes" : "NO");
}

/* `baseline` may be NULL. */
static void write_json(Text *text, const Timings *baseline, const Timings *file)
{
    JsonWriter json = json_begin(text);
    json_string(&json, "device_name", file->device);
    if (baseline)
        json_string(&json, "baseline_device_name", baseline->device);
    json_begin_list(&json, "results");
    for (const Timing *at = file->items; at < file->items + file->count; at++) {
        const Timing *before = baseline ? timings_find(baseline, at) : NULL;
        json_begin_object(&json, NULL);
        json_string(&json, "name", at->name);
        json_integer(&json, "bodies", at->bodies);
        json_number(&json, "ms_per_step", at->ms_per_step);
        json_bool(&json, "valid", at->valid);
        if (before) {
            json_number(&json, "baseline_ms_per_step", before->ms_per_step);
            json_bool(&json, "baseline_valid", before->valid);
            json_number(&json, "speed_up", speed_up(before, at));
        }
        json_end_object(&json);
    }
    json_end_list(&json);
    warnings_write_json(&json, NULL);
    json_end(&json);
}

static bool plot(const Timings *files, size_t count, const Arguments *arguments, ShoalError *error)
{
    Claim *claim;
    const char *path = arguments_value(arguments, "--plot");
    return !path ||
           (claim_stake(&claim, arguments, "--plot", &output_picture, error) &&
            scaling_plot_check(path, error) && scaling_plot_save(files, count, path, error));
}

bool bench_saved_run(const Arguments *arguments, Report *report, ShoalError *error)
{
    const char *paths[2];
    Timings files[2] = {{0}, {0}};
    bool ok = name_files(arguments, paths, error);
    const size_t count = paths[1] ? 2 : 1;
    for (size_t i = 0; ok && i < count; i++)
        ok = timings_load(&files[i], paths[i], error);
    ok = ok && plot(files, count, arguments, error);
    if (ok && arguments->json)
        write_json(&report->text, count == 2 ? &files[0] : NULL, &files[count - 1]);
    else if (ok && count == 2)
        write_comparison(&report->text, &files[0], &files[1]);
    else if (ok)
        write_listing(&report->text, &files[0]);
    timings_free(&files[0]);
    timings_free(&files[1]);
    return ok;
}
