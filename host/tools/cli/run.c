/* shoal run */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/plural.h"
#include "shoal/sim.h"
#include "tools/cli/arguments.h"
#include "tools/cli/chosen_device.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/progress.h"
#include "tools/cli/recorder.h"
#include "tools/cli/usage_report.h"
#include "tools/cli/warnings.h"

enum {
    STEPS_PER_FRAME = 10,
    LABEL_WIDTH = 13
};

typedef struct Job {
    const char *scene_path;
    Claim *final, *final_particles;
    uint64_t first_step; /* That the checkpoint had reached. */
    uint64_t last_step;
    Recorder recorder;
    ShoalScene *scene;
    ShoalDevice *device;
    ShoalSim *sim;
} Job;

static bool read_input(Job *job, const Arguments *arguments, ShoalError *error)
{
    job->scene_path = arguments->operand;
    job->scene = shoal_scene_load_with(job->scene_path, arguments->settings,
                                       arguments->setting_count, error);
    if (!job->scene)
        return false;
    job->last_step = shoal_scene_info(job->scene).steps;
    return arguments_integer(arguments, "--steps", 0, INT64_MAX, &job->last_step, error) &&
           claim_stake(&job->final, arguments, "--final", &output_states, error) &&
           claim_stake(&job->final_particles, arguments, "--final-particles", &output_particles,
                       error) &&
           recorder_read_flags(&job->recorder, arguments, STEPS_PER_FRAME, error);
}

static bool start(Job *job, const Arguments *arguments, ShoalError *error)
{
    interrupt_catch();
    progress_status("Compiling kernels; later starts reuse them");
    if (!chosen_device_open(arguments, &job->device, error) ||
        !(job->sim = shoal_sim_create_with(
              job->scene, job->device,
              (ShoalSimOptions){.log = progress_log,
                                .needs_checkpoints = arguments_value(arguments, "--checkpoint")},
              error)) ||
        !recorder_take_sim(&job->recorder, job->sim, error))
        return false;
    chosen_device_warn(shoal_sim_device(job->sim));
    job->first_step = job->recorder.step;
    if (arguments_value(arguments, "--steps"))
        job->last_step += job->first_step;
    const uint64_t reached = job->last_step > job->first_step ? job->last_step : job->first_step;
    return recorder_start(&job->recorder, job->scene, 1, (double)reached, error);
}

static bool is_finished(const Job *job)
{
    return job->recorder.step >= job->last_step || shoal_sim_info(job->sim).has_ended;
}

static bool step_in_slices(Job *job, ShoalError *error)
{
    Recorder *recorder = &job->recorder;
    while (!is_finished(job) && !interrupt_requested()) {
        if (!recorder_advance(recorder, job->last_step - recorder->step, error))
            return false;
        progress_bar((double)recorder->step / (double)job->last_step,
                     "step %" PRIu64 " of %" PRIu64, recorder->step, job->last_step);
    }
    return true;
}

/* What has to be fetched from the device, which can fail. */
typedef struct Outcome {
    uint64_t hash;
    uint32_t most_substeps;
    ShoalMeasures measures;
} Outcome;

/* The labels stand in the summary's first column, which a long one widens for all. */
static void write_measures(Text *text, const ShoalMeasures *measures)
{
    int width = LABEL_WIDTH;
    for (size_t i = 0; i < measures->count; i++)
        width = (int)fmax(width, (double)strlen(measures->list[i].label));
    for (const ShoalMeasure *one = measures->list; one < measures->list + measures->count; one++)
        if (isnan(one->value))
            text_printf(text, "  %-*s none yet\n", width, one->label);
        else
            text_printf(text, "  %-*s %.*g\n", width, one->label,
                        one->value == floor(one->value) ? 15 : 4, one->value);
    if (measures->count > 0)
        text_printf(text, "\n");
}

static void write_json(Text *text, const Job *job, const Outcome *outcome)
{
    const ShoalSceneInfo scene = shoal_scene_info(job->scene);
    const ShoalSimInfo sim = shoal_sim_info(job->sim);
    const ShoalDeviceInfo device = *shoal_device_info(shoal_sim_device(job->sim));
    JsonWriter json = json_begin(text);
    json_string(&json, "scene", job->scene_path);
    json_string(&json, "device", device.name);
    json_bool(&json, "interrupted", !is_finished(job));
    json_integer(&json, "bodies", scene.bodies);
    json_integer(&json, "particles", sim.particles);
    json_number(&json, "timestep", scene.timestep);
    json_integer(&json, "substeps", sim.substeps);
    json_integer(&json, "most_substeps", outcome->most_substeps);
    json_integer(&json, "steps", sim.steps);
    json_integer(&json, "resumed_steps", job->first_step);
    json_number(&json, "simulated_seconds", (double)sim.steps * scene.timestep);
    json_number(&json, "wall_seconds", sim.wall_seconds);
    json_number(&json, "max_penetration", sim.max_penetration);
    json_number(&json, "peak_penetration", sim.peak_penetration);
    json_integer(&json, "modules", sim.modules);
    json_number(&json, "max_joint_gap", sim.max_joint_gap);
    json_number(&json, "peak_joint_gap", sim.peak_joint_gap);
    if (sim.has_goal)
        json_bool(&json, "goal_reached", sim.goal_reached);
    if (sim.has_score)
        json_number(&json, "score", sim.score);
    json_begin_object(&json, "measures");
    for (size_t i = 0; i < outcome->measures.count; i++)
        json_number(&json, outcome->measures.list[i].name, outcome->measures.list[i].value);
    json_end_object(&json);
    if (*shoal_scene_notes(job->scene))
        json_string(&json, "notes", shoal_scene_notes(job->scene));
    warnings_write_json(&json, shoal_scene_warnings(job->scene));
    json_hash(&json, "state_hash", outcome->hash);
    usage_write_json(&json, shoal_sim_usage(job->sim));
    json_end(&json);
}

static void write_summary(Text *text, const Job *job, const Outcome *outcome)
{
    const ShoalSceneInfo scene = shoal_scene_info(job->scene);
    const ShoalSimInfo sim = shoal_sim_info(job->sim);
    const ShoalDeviceInfo device = *shoal_device_info(shoal_sim_device(job->sim));
    text_printf(text, "%s%s: %zu %s", shoal_scene_notes(job->scene), job->scene_path, scene.bodies,
                scene.bodies == 1 ? "body" : "bodies");
    if (sim.particles > 0)
        text_printf(text, "%s %zu particle%s", sim.modules > 0 ? "," : " and", sim.particles,
                    plural(sim.particles));
    if (sim.modules > 0)
        text_printf(text, " and %zu module%s", sim.modules, plural(sim.modules));
    text_printf(text, " on %s\n\n", device.name);
    write_measures(text, &outcome->measures);
    if (sim.has_goal)
        text_printf(text, "  Goal          %s\n", sim.goal_reached ? "reached" : "not reached");
    if (sim.has_score)
        text_printf(text, "  Score         %g\n", sim.score);
    text_printf(text, "  Simulated     %g s, in %" PRIu64 " step%s of %u substep%s\n",
                (double)sim.steps * scene.timestep, sim.steps, plural(sim.steps), sim.substeps,
                plural(sim.substeps));
    if (sim.has_ended)
        text_printf(text, "  Ended         by itself\n");
    if (outcome->most_substeps > sim.substeps)
        text_printf(text, "  Refined       to %u substeps, where loads or spins asked for them\n",
                    outcome->most_substeps);
    if (job->first_step > 0)
        text_printf(text, "  Resumed       at step %" PRIu64 "%s\n", job->first_step,
                    job->first_step < job->last_step || sim.has_ended
                        ? ""
                        : ", with none left to take; try --steps N");
    if (sim.steps > job->first_step)
        text_printf(text, "  Wall time     %.3g s, %.3g ms a step\n", sim.wall_seconds,
                    1e3 * sim.wall_seconds / (double)(sim.steps - job->first_step));
    text_printf(text, "  Penetration   %.3g mm at the end, %.3g mm at worst\n",
                1e3 * sim.max_penetration, 1e3 * sim.peak_penetration);
    if (sim.peak_joint_gap > 0)
        text_printf(text, "  Joint gaps    %.3g mm at the end, %.3g mm at worst\n",
                    1e3 * sim.max_joint_gap, 1e3 * sim.peak_joint_gap);
    text_printf(text, "  Device memory ");
    usage_write_memory(text, shoal_sim_usage(job->sim));
    text_printf(text, "\n  State hash    %016" PRIx64 "\n", outcome->hash);
}

static bool write_report(const Job *job, bool as_json, Report *report, ShoalError *error)
{
    Outcome outcome;
    if (!shoal_sim_state_hash(job->sim, &outcome.hash, error) ||
        !shoal_sim_most_substeps(job->sim, 0, &outcome.most_substeps, error) ||
        !shoal_sim_measures(job->sim, 0, &outcome.measures, error))
        return false;
    report->interrupted = !is_finished(job);
    (as_json ? write_json : write_summary)(&report->text, job, &outcome);
    if (!as_json)
        recorder_write_summary(&job->recorder, &report->text);
    report->is_whole = true;
    return true;
}

static bool save_final_states(const void *context, const char *path, ShoalError *error)
{
    const Job *job = context;
    ShoalBodyState *states = allocate(shoal_scene_info(job->scene).bodies, sizeof *states, error);
    const bool ok = states && shoal_sim_read(job->sim, states, error) &&
                    shoal_scene_save_states(job->scene, states, path, error);
    free(states);
    return ok;
}

static bool save_final_particles(const void *context, const char *path, ShoalError *error)
{
    const Job *job = context;
    const size_t count = shoal_sim_info(job->sim).particles;
    ShoalParticleState *states = allocate(count, sizeof *states, error);
    const bool ok = states && shoal_sim_read_particles(job->sim, states, error) &&
                    shoal_scene_save_particles(job->scene, states, count, path, error);
    free(states);
    return ok;
}

/* Each output is saved whatever became of the others. `error` is NULL after an earlier failure. */
static bool save_outputs(Job *job, ShoalError *error)
{
    Recorder *recorder = &job->recorder;
    const Finale finale = recorder->has_started && is_finished(job) ? FINALE_FINISHED
                          : error                                   ? FINALE_INTERRUPTED
                                                                    : FINALE_FAILED;
    bool ok = true;
    if (finale != FINALE_FAILED ||
        (recorder->has_started && shoal_sim_info(job->sim).steps > job->first_step)) {
        ok = claim_save(job->final, (Harvest){finale, .save = save_final_states, job}, error);
        ok = claim_save(job->final_particles, (Harvest){finale, .save = save_final_particles, job},
                        ok ? error : NULL) &&
             ok;
    }
    return recorder_finish(recorder, finale, ok ? error : NULL) && ok;
}

static bool run_scene(const Arguments *arguments, Report *report, ShoalError *error)
{
    Job job = {0};
    bool ok = read_input(&job, arguments, error) && start(&job, arguments, error) &&
              step_in_slices(&job, error);
    progress_clear();
    ok = save_outputs(&job, ok ? error : NULL) && ok;
    if (job.recorder.has_started && !job.recorder.has_broken_down)
        ok = write_report(&job, arguments->json, report, ok ? error : NULL) && ok;
    shoal_sim_free(job.sim);
    shoal_device_close(job.device);
    shoal_scene_free(job.scene);
    return ok;
}

static void explain_scene(Text *help)
{
    text_printf(help, "\nSCENE is a JSON file, in SI units with z up, such as:\n"
                      "  {\"ground\": {}, \"bodies\": [{\"shape\": {\"sphere\": 0.2}, "
                      "\"position\": [0, 0, 1]}]}\n");
}

const Command run_command = {
    .name = "run",
    .operand = "SCENE",
    .summary = "Step a scene of bodies, robots and particles",
    .examples = "  shoal run examples/stack.json\n"
                "  shoal run examples/bounce.json --steps 200 --final bounce.csv\n"
                "  shoal run examples/stack.json --set timestep=2ms --set gravity=0,0,-1.62\n"
                "  shoal run examples/pile.json --trajectory pile.gsd --every 5\n"
                "  shoal run examples/pile.json --steps 100 --checkpoint pile.ckpt\n"
                "  shoal run examples/pile.json --resume pile.ckpt\n",
    .flags = {{"--steps", "N", "Steps to take; default: up to the scene's duration"},
              {"--final", "FILE.csv", "Save every body's last state"},
              {"--final-particles", "FILE.csv", "The same for every particle"},
              {"--trajectory", "FILE", "Record frames as .gsd, .xyz, or .pvd for VTK"},
              {"--measures", "FILE.csv", "Record the scene's measures, such as cluster sizes"},
              {"--every", "N", "Steps between frames, and between rows; default 10"},
              CHECKPOINT_FLAGS,
              OPENCL_FLAG,
              FORCE_FLAG},
    .parameter = shoal_scene_parameter,
    .explain_operand = explain_scene,
    .run = run_scene,
};
