/* shoal assemble */
#include <inttypes.h>
#include <math.h>

#include "tools/cli/arguments.h"
#include "tools/cli/assemble_report.h"
#include "tools/cli/chosen_device.h"
#include "tools/cli/help.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/progress.h"
#include "tools/cli/shape_flags.h"
#include "tools/cli/tank_arguments.h"

enum {
    STEPS_PER_FRAME = 500
};

static bool read_input(AssembleJob *job, const Arguments *arguments, ShoalError *error)
{
    TankArguments given = {.options = shoal_assembly_default_options()};
    const bool is_read = tank_arguments_read(&given, arguments, error);
    job->shape = given.shape;
    job->first = given.first;
    job->tank = given.tank;
    job->options = given.options;
    return is_read && claim_stake(&job->results, arguments, "--out", &output_results, error) &&
           claim_stake(&job->scene, arguments, "--save-scene", &output_scene, error) &&
           recorder_read_flags(&job->recorder, arguments, STEPS_PER_FRAME, error);
}

static bool save_scene(const void *assembly, const char *path, ShoalError *error)
{
    return shoal_assembly_save_scene(assembly, path, error);
}

static bool start(AssembleJob *job, const Arguments *arguments, ShoalError *error)
{
    interrupt_catch();
    job->options.log = progress_log;
    job->options.needs_checkpoints = arguments_value(arguments, "--checkpoint");
    progress_status("Compiling kernels; later starts reuse them");
    if (chosen_device_open(arguments, &job->device, error))
        job->assembly = shoal_assembly_create_from(job->first, job->shape, job->tank, &job->options,
                                                   job->device, error);
    if (!job->assembly || !recorder_take_assembly(&job->recorder, job->assembly, error))
        return false;
    chosen_device_warn(shoal_assembly_device(job->assembly));
    const ShoalAssemblyInfo info = shoal_assembly_info(job->assembly);
    const double runs = info.runs, duration = job->options.duration;
    const Work planned = {runs, runs * info.target_cubes, duration > 0 ? runs * duration : INFINITY,
                          .states = 0};
    job->resumed_steps = info.steps;
    return claim_check_work(job->results, planned, error) &&
           claim_save(job->scene, (Harvest){FINALE_FINISHED, .save = save_scene, job->assembly},
                      error) &&
           recorder_start(&job->recorder, NULL, info.runs,
                          duration > 0 ? fmax(round(duration / info.timestep), 1) : UINT32_MAX,
                          error);
}

static bool step_in_slices(const ShoalAssembly *assembly, Recorder *recorder, ShoalError *error)
{
    ShoalAssemblyInfo info = shoal_assembly_info(assembly);
    while (info.finished_runs < info.runs && !interrupt_requested()) {
        if (!recorder_advance(recorder, UINT64_MAX, error))
            return false;
        info = shoal_assembly_info(assembly);
        progress_bar(info.progress, "%" PRIu64 "/%" PRIu64 " cubes placed, %u/%u tanks finished",
                     info.placed, (uint64_t)info.runs * info.target_cubes, info.finished_runs,
                     info.runs);
    }
    return true;
}

static bool save_results(const void *assembly, const char *path, ShoalError *error)
{
    return shoal_assembly_save(assembly, path, error);
}

/* Each output is saved whatever became of the others. `found` is NULL if the runs cannot be read,
 * and `error` after an earlier failure. */
static bool save_outputs(AssembleJob *job, const Results *found, ShoalError *error)
{
    if (!job->recorder.has_started)
        return recorder_finish(&job->recorder, FINALE_FAILED, NULL);
    const ShoalAssemblyInfo info = shoal_assembly_info(job->assembly);
    const bool has_ended = info.finished_runs == info.runs && !job->recorder.has_broken_down;
    const bool is_whole =
        has_ended && found &&
        !falls_short(found->burst_runs, found->cut_off_runs, job->options.duration);
    const Finale finale = is_whole             ? FINALE_FINISHED
                          : has_ended || error ? FINALE_INTERRUPTED
                                               : FINALE_FAILED;
    const Work done = {found ? info.finished_runs - found->burst_runs : 0, (double)info.placed,
                       (double)info.steps * info.timestep, .states = 0};
    const bool ok =
        claim_save(job->results, (Harvest){finale, done, save_results, job->assembly}, error);
    return recorder_finish(&job->recorder, finale, ok ? error : NULL) && ok;
}

static bool write_report(const AssembleJob *job, const Results *found, bool as_json, Report *report,
                         ShoalError *error)
{
    if (!assemble_report_write(job, found, as_json, report, error))
        return false;
    if (!as_json && claim_is_fulfilled(job->results))
        text_printf(&report->text, "\nSaved the results in %s\n", claim_path(job->results));
    if (!as_json && claim_is_fulfilled(job->scene))
        text_printf(&report->text, "\nSaved the first tank as a scene in %s\n",
                    claim_path(job->scene));
    if (!as_json)
        recorder_write_summary(&job->recorder, &report->text);
    report->is_whole = true;
    return true;
}

static bool assemble(const Arguments *arguments, Report *report, ShoalError *error)
{
    AssembleJob job = {0};
    bool ok = read_input(&job, arguments, error) && start(&job, arguments, error) &&
              step_in_slices(job.assembly, &job.recorder, error);
    progress_clear();
    Results found = {0};
    /* A strategy's slip leaves the device sound, and the runs that had finished. */
    const bool is_found = job.recorder.has_started &&
                          (!job.recorder.has_broken_down || error->status == SHOAL_BAD_INPUT) &&
                          results_gather(&found, job.assembly, job.first, ok ? error : NULL);
    ok = save_outputs(&job, is_found ? &found : NULL, ok ? error : NULL) && ok && is_found;
    if (is_found)
        ok = write_report(&job, &found, arguments->json, report, ok ? error : NULL) && ok;
    results_free(&found);
    ok = ok && shoal_assembly_check(job.assembly, error);
    shoal_assembly_free(job.assembly);
    shoal_device_close(job.device);
    shoal_tank_free(job.tank);
    shoal_shape_free(job.shape);
    shoal_shape_free(job.first);
    return ok;
}

const Command assemble_command = {
    .name = "assemble",
    .operand = "SHAPE",
    .summary = "Grow a shape in replicate tanks",
    .examples = "  shoal assemble wrench\n"
                "  shoal assemble wrench --strategy raster --duration 7h --out results\n"
                "  shoal assemble wrench --strategy examples/strategies/three-sinks.lua\n"
                "  shoal assemble legged-robot --preset recommended --runs 8 --json\n"
                "  shoal assemble legged-robot --from wrench --fit-tank\n"
                "  shoal assemble wrench --set concentration=4% --set flow=350cm/s\n"
                "  shoal assemble wrench --runs 1 --seed 7 --trajectory wrench.gsd\n"
                "  shoal assemble wrench --runs 1 --save-scene tank.json\n"
                "  shoal assemble wrench --runs 1000 --checkpoint wrench.ckpt\n",
    .flags = {{"--strategy", "NAME",
               "greedy (default), raster, cycling, skeleton, planned, or a file"},
              {"--from", "SHAPE", "Start with this shape built, and reconfigure it"},
              SHAPE_FLAGS,
              {"--fit-tank", NULL, "Size the tank to the shape"},
              {"--preset", "NAME", "reference (the default), recommended or as-printed"},
              {"--runs", "N", "Number of tanks; default 20"},
              {"--seed", "N", "Run i uses seed + i; default 1"},
              {"--duration", "TIME",
               "Simulated time, as 600 or 10min; default: until growth stops"},
              {"--out", "DIR", "Save every run, lock and parameter there"},
              {"--save-scene", "FILE.json", "Write the first tank as a scene, to edit and run"},
              {"--trajectory", "FILE", "Record the first tank as .gsd, .xyz, or .pvd for VTK"},
              {"--every", "N", "Steps from frame to frame; default 500"},
              CHECKPOINT_FLAGS,
              FORCE_FLAG},
    .parameter = shoal_tank_parameter,
    .explain_operand = help_explain_shape,
    .run = assemble,
};
