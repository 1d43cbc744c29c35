#include "tools/cli/recorder.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/plural.h"
#include "io/trajectory/trajectory_file.h"
#include "simulation/trajectory.h"
#include "tools/cli/warnings.h"

static const double default_checkpoint_seconds = 300;

static bool check_needed(const Arguments *arguments, const char *flag, const char *needed,
                         ShoalError *error)
{
    return !arguments_value(arguments, flag) || arguments_value(arguments, needed) ||
           BAD_INPUT(error, "%s: does nothing without %s FILE", flag, needed);
}

static bool read_checkpoint_interval(Recorder *recorder, const Arguments *arguments,
                                     ShoalError *error)
{
    const char *flag = "--checkpoint-every", *text = arguments_value(arguments, flag);
    const bool has_unit = text && *text && isalpha((unsigned char)text[strlen(text) - 1]);
    recorder->checkpoint_seconds = default_checkpoint_seconds;
    return has_unit ? arguments_seconds(arguments, flag, &recorder->checkpoint_seconds, error)
                    : arguments_integer(arguments, flag, 1, UINT32_MAX, &recorder->checkpoint_steps,
                                        error);
}

bool recorder_read_flags(Recorder *recorder, const Arguments *arguments,
                         uint64_t default_frame_steps, ShoalError *error)
{
    const char *trajectory_path = arguments_value(arguments, "--trajectory");
    recorder->resume_path = arguments_value(arguments, "--resume");
    recorder->is_forced = arguments_value(arguments, "--force") != NULL;
    const bool has_measures = arguments_value(arguments, "--measures");
    recorder->frame_steps = trajectory_path || has_measures ? default_frame_steps : 0;
    return (has_measures || check_needed(arguments, "--every", "--trajectory", error)) &&
           check_needed(arguments, "--checkpoint-every", "--checkpoint", error) &&
           arguments_integer(arguments, "--every", 1, UINT32_MAX, &recorder->frame_steps, error) &&
           read_checkpoint_interval(recorder, arguments, error) &&
           (!trajectory_path || shoal_trajectory_check_name(trajectory_path, error)) &&
           claim_stake(&recorder->recording, arguments, "--trajectory", &output_trajectory,
                       error) &&
           claim_stake(&recorder->measures.claim, arguments, "--measures", &output_measures,
                       error) &&
           claim_stake(&recorder->checkpoint, arguments, "--checkpoint", &output_checkpoint, error);
}

bool recorder_take_sim(Recorder *recorder, ShoalSim *sim, ShoalError *error)
{
    recorder->sim = sim;
    if (recorder->resume_path && !shoal_sim_load_checkpoint(sim, recorder->resume_path, error))
        return false;
    recorder->step = shoal_sim_info(sim).steps;
    return true;
}

static bool resume_assembly(Recorder *recorder, ShoalError *error)
{
    ShoalAssembly *assembly = recorder->assembly;
    if (!shoal_assembly_load_checkpoint(assembly, recorder->resume_path, error))
        return false;
    ShoalRun run = {.end = SHOAL_RUN_COMPLETE};
    const uint32_t runs = shoal_assembly_info(assembly).runs;
    for (uint32_t i = 0; i < runs && run.end != SHOAL_RUN_UNFINISHED; i++)
        if (!shoal_assembly_run(assembly, i, &run, error))
            return false;
    recorder->step = run.steps;
    return true;
}

bool recorder_take_assembly(Recorder *recorder, ShoalAssembly *assembly, ShoalError *error)
{
    recorder->assembly = assembly;
    return !recorder->resume_path || resume_assembly(recorder, error);
}

/* Over all runs. */
static uint64_t steps_taken(const Recorder *recorder)
{
    return recorder->sim ? recorder->step : shoal_assembly_info(recorder->assembly).steps;
}

/* Before this run has done as much work as the old checkpoint holds. */
static double steps_to_pass(const Recorder *recorder)
{
    return (double)recorder->old.steps * fmax(recorder->old.relative_size, 1);
}

static bool check_old_checkpoint(Recorder *recorder, double planned_steps, ShoalError *error)
{
    const char *path = claim_path(recorder->checkpoint);
    if (!claim_is_guarded(recorder->checkpoint) ||
        (recorder->resume_path && file_is_same(path, recorder->resume_path)))
        return true;
    ShoalError cause;
    if (!(recorder->sim ? shoal_sim_inspect_checkpoint(recorder->sim, path, &recorder->old, &cause)
                        : shoal_assembly_inspect_checkpoint(recorder->assembly, path,
                                                            &recorder->old, &cause)))
        return BAD_INPUT(error, "--checkpoint: %s. To replace it, add --force", cause.message);
    const ShoalCheckpointInfo old = recorder->old;
    const double steps = (double)old.steps;
    if (old.is_same_run && steps > planned_steps)
        return BAD_INPUT(error,
                         "--checkpoint: %s holds %.0f steps of this run, and this command would "
                         "leave %.0f; add --resume %s to go on from it, or --force",
                         path, steps, planned_steps, path);
    if (!old.is_same_run && steps_to_pass(recorder) > planned_steps)
        return BAD_INPUT(
            error,
            "--checkpoint: %s holds %.0f steps of another run, which is more work than "
            "this one's; name another file, or add --force",
            path, steps);
    if (old.is_same_run && old.steps > steps_taken(recorder) && steps < planned_steps)
        warning_give("%s holds %.0f steps of this run, which --resume %s would not repeat\n", path,
                     steps, path);
    return true;
}

static bool open_trajectory(Recorder *recorder, const char *path, ShoalTrajectoryMode mode,
                            ShoalError *error)
{
    recorder->trajectory =
        recorder->sim ? shoal_trajectory_of_sim(recorder->sim, recorder->scene, path, mode, error)
                      : shoal_trajectory_of_assembly(recorder->assembly, 0, path, mode, error);
    return recorder->trajectory != NULL;
}

static double most_in_a_frame(const Recorder *recorder)
{
    if (!recorder->sim)
        return 1;
    const size_t bodies = shoal_scene_info(recorder->scene).bodies;
    return fmax((double)(bodies + shoal_sim_info(recorder->sim).particles), 1);
}

static bool start_trajectory(Recorder *recorder, double last_step, ShoalError *error)
{
    Claim *claim = recorder->recording;
    const char *path = claim_path(claim);
    if (!recorder->is_forced && !claim_is_guarded(claim) && trajectory_file_has_frames(path))
        return BAD_INPUT(error,
                         "--trajectory: the folder for the frames of %s holds another "
                         "recording's; name another file, or add --force",
                         path);
    if (recorder->resume_path && open_trajectory(recorder, path, SHOAL_TRAJECTORY_CONTINUE, error))
        return true;
    const Work planned = {
        .cubes =
            recorder->sim ? INFINITY : (double)trajectory_locked_cubes(recorder->assembly, 0).most,
        .seconds = last_step * recorder->timestep,
        .states =
            (ceil(last_step / (double)recorder->frame_steps) + 1) * most_in_a_frame(recorder)};
    return (!recorder->resume_path || recorder->is_forced) &&
           claim_check_work(claim, planned, error) && (path = claim_stage(claim, error)) &&
           open_trajectory(recorder, path, SHOAL_TRAJECTORY_REPLACE, error);
}

static Work recorded_work(const Recorder *recorder)
{
    ShoalRun first = {.steps = recorder->step};
    if (recorder->assembly)
        shoal_assembly_run(recorder->assembly, 0, &first, NULL);
    return (Work){.cubes = recorder->sim
                               ? INFINITY
                               : (double)trajectory_locked_cubes(recorder->assembly, 0).now,
                  .seconds = (double)first.steps * recorder->timestep,
                  .states = (double)recorder->frames * most_in_a_frame(recorder)};
}

static bool move_trajectory(const void *staged, const char *path, ShoalError *error)
{
    return trajectory_file_move(staged, path, error);
}

static bool close_trajectory(Recorder *recorder, Finale finale, ShoalError *error)
{
    recorder->frames = shoal_trajectory_frames(recorder->trajectory);
    const bool ok = shoal_trajectory_close(recorder->trajectory, error);
    recorder->trajectory = NULL;
    const Harvest frames = {ok ? finale : FINALE_FAILED, recorded_work(recorder), move_trajectory,
                            NULL};
    return claim_publish(recorder->recording, frames, ok ? error : NULL) && ok;
}

/* It takes the old recording's place once it has caught up, so that --resume finds it there. */
static bool record_frame(Recorder *recorder, ShoalError *error)
{
    Claim *claim = recorder->recording;
    const bool ok = shoal_trajectory_record(recorder->trajectory, error);
    recorder->frames = shoal_trajectory_frames(recorder->trajectory);
    return ok &&
           (!claim_is_staged(claim) || !claim_check_work(claim, recorded_work(recorder), NULL) ||
            (close_trajectory(recorder, FINALE_FINISHED, error) &&
             open_trajectory(recorder, claim_path(claim), SHOAL_TRAJECTORY_CONTINUE, error)));
}

bool recorder_start(Recorder *recorder, const ShoalScene *scene, uint32_t runs, double last_step,
                    ShoalError *error)
{
    recorder->scene = scene;
    recorder->timestep =
        scene ? shoal_scene_info(scene).timestep : shoal_assembly_info(recorder->assembly).timestep;
    recorder->saved_at = clock_seconds();
    const MeasurePlan rows = {recorder->sim,         recorder->timestep,
                              recorder->frame_steps, (uint64_t)fmin(last_step, UINT32_MAX),
                              recorder->resume_path, recorder->is_forced};
    recorder->has_started =
        check_old_checkpoint(recorder, runs * last_step, error) &&
        measure_table_start(&recorder->measures, rows, error) &&
        (!recorder->recording ||
         (start_trajectory(recorder, last_step, error) && record_frame(recorder, error)));
    return recorder->has_started;
}

static bool write_checkpoint(const void *context, const char *path, ShoalError *error)
{
    const Recorder *recorder = context;
    return recorder->sim ? shoal_sim_save_checkpoint(recorder->sim, path, error)
                         : shoal_assembly_save_checkpoint(recorder->assembly, path, error);
}

/* While it is behind the old checkpoint of its own run, there is nothing new to save. */
static bool save_checkpoint(Recorder *recorder, ShoalError *error)
{
    const bool is_behind = (double)steps_taken(recorder) < steps_to_pass(recorder);
    const Harvest state = {is_behind ? FINALE_INTERRUPTED : FINALE_FINISHED,
                           .save = write_checkpoint, .context = recorder};
    const bool ok =
        (is_behind && recorder->old.is_same_run) || claim_save(recorder->checkpoint, state, error);
    recorder->is_saved = true;
    recorder->saved_at = clock_seconds();
    return ok;
}

/* An interval of 0 never comes round. */
static bool is_due(const Recorder *recorder, uint64_t interval)
{
    return interval > 0 && recorder->step % interval == 0;
}

static uint64_t cut_short(const Recorder *recorder, uint64_t slice, uint64_t interval)
{
    const uint64_t left = interval > 0 ? interval - recorder->step % interval : slice;
    return left < slice ? left : slice;
}

static bool is_checkpoint_due(const Recorder *recorder)
{
    return recorder->checkpoint_steps > 0
               ? is_due(recorder, recorder->checkpoint_steps)
               : recorder->checkpoint &&
                     clock_seconds() - recorder->saved_at >= recorder->checkpoint_seconds;
}

static bool record_due(Recorder *recorder, ShoalError *error)
{
    return !is_due(recorder, recorder->frame_steps) ||
           ((!recorder->recording || record_frame(recorder, error)) &&
            measure_table_record(&recorder->measures, error));
}

/* Frames and rows come first, so that a run which is killed and resumed misses none. */
bool recorder_advance(Recorder *recorder, uint64_t most_steps, ShoalError *error)
{
    uint64_t slice = pacer_next_slice(&recorder->pacer);
    slice = cut_short(recorder, slice < most_steps ? slice : most_steps, recorder->frame_steps);
    slice = recorder->pacer.steps = cut_short(recorder, slice, recorder->checkpoint_steps);
    recorder->is_saved = false;
    recorder->has_broken_down =
        !(recorder->sim ? shoal_sim_step(recorder->sim, slice, error)
                        : shoal_assembly_step(recorder->assembly, slice, error));
    if (recorder->has_broken_down)
        return false;
    /* A scene that ends by itself takes no more. */
    recorder->step = recorder->sim ? shoal_sim_info(recorder->sim).steps : recorder->step + slice;
    return record_due(recorder, error) &&
           (!is_checkpoint_due(recorder) ||
            (measure_table_keep(&recorder->measures, error) && save_checkpoint(recorder, error)));
}

static bool finish_trajectory(Recorder *recorder, Finale finale, ShoalError *error)
{
    const bool ok = !recorder->has_started || shoal_trajectory_record(recorder->trajectory, error);
    return close_trajectory(recorder, ok ? finale : FINALE_FAILED, ok ? error : NULL) && ok;
}

/* The library refuses to save a state that is not finite, so the last good checkpoint stays. */
bool recorder_finish(Recorder *recorder, Finale finale, ShoalError *error)
{
    bool ok = !recorder->trajectory || finish_trajectory(recorder, finale, error);
    if (recorder->has_started)
        ok = measure_table_finish(&recorder->measures, finale, ok ? error : NULL) && ok;
    text_free(&recorder->measures.text);
    return (!recorder->has_started || recorder->is_saved ||
            save_checkpoint(recorder, ok ? error : NULL)) &&
           ok;
}

void recorder_write_summary(const Recorder *recorder, Text *summary)
{
    if (recorder->recording || recorder->checkpoint || recorder->measures.claim)
        text_printf(summary, "\n");
    if (claim_is_fulfilled(recorder->recording))
        text_printf(summary, "%s has %" PRIu64 " frame%s.\n", claim_path(recorder->recording),
                    recorder->frames, plural(recorder->frames));
    if (claim_is_fulfilled(recorder->measures.claim))
        text_printf(summary, "%s has %zu row%s.\n", claim_path(recorder->measures.claim),
                    recorder->measures.rows, plural(recorder->measures.rows));
    const bool is_kept = recorder->old.is_same_run && steps_taken(recorder) < recorder->old.steps;
    if (is_kept || claim_is_fulfilled(recorder->checkpoint))
        text_printf(summary, "%s; go on from it with --resume %s\n",
                    is_kept ? "Kept the checkpoint, which is further on" : "Saved a checkpoint",
                    claim_path(recorder->checkpoint));
}
