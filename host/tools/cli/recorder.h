/* Steps a scene or an assembly in slices, and records its checkpoints, frames and measures. */
#ifndef SHOAL_CLI_RECORDER_H
#define SHOAL_CLI_RECORDER_H

#include "shoal/trajectory.h"
#include "tools/cli/claim.h"
#include "tools/cli/measure_table.h"
#include "tools/cli/pacer.h"

/* clang-format off */
#define CHECKPOINT_FLAGS                                                                           \
    {"--checkpoint", "FILE", "Save the state now and then, on Ctrl-C and at the end"},             \
    {"--checkpoint-every", "N", "Steps, or a time on the clock such as 30s; default 5min"},        \
    {"--resume", "FILE", "Go on from a checkpoint of the same input"}
/* clang-format on */

/* Starts zeroed. */
typedef struct Recorder {
    const char *resume_path; /* This and the claims may be NULL. */
    Claim *checkpoint, *recording;
    MeasureTable measures;
    bool is_forced;
    uint64_t frame_steps;
    uint64_t checkpoint_steps; /* 0 if checkpoints go by the clock. */
    double checkpoint_seconds;

    ShoalSim *sim; /* Either this or the assembly. */
    ShoalAssembly *assembly;
    const ShoalScene *scene;
    ShoalTrajectory *trajectory;
    bool has_started;
    bool has_broken_down; /* In a step, as against a write. */
    uint64_t step;        /* Of the runs that have not finished. */
    double timestep;
    Pacer pacer;
    bool is_saved; /* The checkpoint holds the present state. */
    double saved_at;
    ShoalCheckpointInfo old; /* The checkpoint that was there, which stays until it is passed. */
    uint64_t frames;
} Recorder;

/* Claims its outputs too, so the inputs must have been read. */
bool recorder_read_flags(Recorder *recorder, const Arguments *arguments,
                         uint64_t default_frame_steps, ShoalError *error);

/* These load the checkpoint to resume from. */
bool recorder_take_sim(Recorder *recorder, ShoalSim *sim, ShoalError *error);
bool recorder_take_assembly(Recorder *recorder, ShoalAssembly *assembly, ShoalError *error);

/* Refuses to replace more work than `runs` runs of at most `last_step` steps, and records the first
 * frame. `scene` is NULL for an assembly. */
bool recorder_start(Recorder *recorder, const ShoalScene *scene, uint32_t runs, double last_step,
                    ShoalError *error);

/* Takes one slice of steps, then saves what is due. */
bool recorder_advance(Recorder *recorder, uint64_t most_steps, ShoalError *error);

/* Saves the last checkpoint, frame and row. Call it after a failure too: it keeps what it can. */
bool recorder_finish(Recorder *recorder, Finale finale, ShoalError *error);
void recorder_write_summary(const Recorder *recorder, Text *summary);

#endif
