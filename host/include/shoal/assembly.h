/* Replicate tanks that grow one shape. */
#ifndef SHOAL_ASSEMBLY_H
#define SHOAL_ASSEMBLY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shoal/body.h"
#include "shoal/checkpoint.h"
#include "shoal/device.h"
#include "shoal/error.h"
#include "shoal/shape.h"
#include "shoal/tank.h"
#include "shoal/usage.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ShoalAssembly ShoalAssembly;

typedef struct ShoalAssemblyOptions {
    /* "greedy", "raster", "cycling", "skeleton", "planned", "manual", or a .lua or .cl file. */
    const char *strategy;
    uint32_t runs;
    uint64_t seed;   /* Run i uses seed + i. */
    double duration; /* Simulated seconds. With 0, a run goes on until it stops growing. */
    void (*log)(const char *line, void *context); /* Gets what a strategy in Lua prints. */
    void *log_context;
    bool needs_checkpoints; /* Refuses Lua at once if it keeps what a checkpoint cannot hold. */
} ShoalAssemblyOptions;

typedef enum ShoalRunEnd {
    SHOAL_RUN_UNFINISHED,
    SHOAL_RUN_COMPLETE,
    SHOAL_RUN_DURATION,
    SHOAL_RUN_STALLED, /* No cube locked for `stall_time`. It is how greedy normally ends. */
    SHOAL_RUN_BURST    /* The timestep was too long. Its completion, rate and energy are NaN. */
} ShoalRunEnd;

typedef struct ShoalRun {
    uint64_t seed;
    ShoalRunEnd end;
    uint32_t placed;
    uint32_t free_cubes; /* Adrift now. */
    uint64_t steps;
    double simulated_seconds;
    double completion;          /* 0 to 1. */
    double seconds_per_cube;    /* Over the first 95% of the placed cubes; NaN with none. */
    double mean_kinetic_energy; /* Translational, per free cube, over the run. */
    double peak_penetration;    /* The deepest overlap that any step found. */
    uint64_t state_hash;        /* Equal for the same input, seed, device and driver. */
} ShoalRun;

typedef struct ShoalLock {
    int cell[3];
    double seconds;
} ShoalLock;

typedef struct ShoalGrowth {
    double last_lock_seconds; /* NaN if none has locked since the target last changed. */
    bool is_cut_off;          /* It was still growing, so its completion is not final. */
} ShoalGrowth;

typedef struct ShoalReconfiguration {
    double seconds; /* When the target last changed or was damaged; NaN if never. */
    uint32_t kept;
    uint32_t released;
} ShoalReconfiguration;

typedef struct ShoalRepairs {
    uint32_t faults;      /* Locks of a dead cube, or in a wrong cell. */
    uint32_t faults_left; /* In the structure now. */
    uint32_t released;    /* For any reason. */
    uint32_t clearings;   /* Pulses of reverse flow at a cell. */
} ShoalRepairs;

/* A mean over runs. The mean of no runs is NaN, and so is the error of fewer than two. */
typedef struct ShoalEstimate {
    double mean;
    double standard_error;
} ShoalEstimate;

typedef struct ShoalAssemblyInfo {
    uint32_t runs;
    uint32_t finished_runs;
    uint32_t target_cubes;
    uint32_t free_cubes; /* In each tank at the start. */
    double timestep;
    uint64_t steps;      /* Summed over runs. */
    uint64_t placed;     /* Summed over runs. */
    double wall_seconds; /* Spent stepping. */
    double progress;     /* An estimate from 0 to 1. */
    const char
        *strategy; /* As the manual spells it, or a file. It lasts as long as the assembly. */
    const char *preset;
} ShoalAssemblyInfo;

/* Over all runs as they stand, finished or not, but for any that burst. */
typedef struct ShoalAssemblySummary {
    ShoalEstimate completion;
    ShoalEstimate seconds_per_cube; /* Over the runs that placed a cube. */
    ShoalEstimate simulated_seconds;
    ShoalEstimate mean_kinetic_energy;
} ShoalAssemblySummary;

ShoalAssemblyOptions shoal_assembly_default_options(void);

/* Copies what it needs. NULL for the tank, the options or the device means the default. */
ShoalAssembly *shoal_assembly_create(const ShoalShape *shape, const ShoalTank *tank,
                                     const ShoalAssemblyOptions *options, ShoalDevice *device,
                                     ShoalError *error);
/* Reconfigures `first`, if it is not NULL, into `shape`. All results are about `shape`. */
ShoalAssembly *shoal_assembly_create_from(const ShoalShape *first, const ShoalShape *shape,
                                          const ShoalTank *tank,
                                          const ShoalAssemblyOptions *options, ShoalDevice *device,
                                          ShoalError *error);
void shoal_assembly_free(ShoalAssembly *assembly);

/* Sets the tank's radius and height to leave two cubes' room round the shape, or both shapes. */
bool shoal_assembly_fit_tank(const ShoalShape *first, const ShoalShape *shape, ShoalTank *tank,
                             ShoalError *error);

/* Takes every unfinished run `steps` further, or to its end; UINT64_MAX finishes them all.
 * The result does not depend on how the steps are split over calls. If a user's strategy fails, so
 * does this, as bad input; the runs can still be read and saved. */
bool shoal_assembly_step(ShoalAssembly *assembly, uint64_t steps, ShoalError *error);

/* Cheap: they do not touch the device. */
ShoalAssemblyInfo shoal_assembly_info(const ShoalAssembly *assembly);
ShoalUsage shoal_assembly_usage(const ShoalAssembly *assembly);
/* The one that it was given, or chose. It lasts as long as the assembly. */
const ShoalDevice *shoal_assembly_device(const ShoalAssembly *assembly);

/* Fails, and names a shorter timestep, if any run has burst. The other runs go on regardless. */
bool shoal_assembly_check(const ShoalAssembly *assembly, ShoalError *error);

/* Fails as shoal_assembly_check does, though it then still fills the summary. */
bool shoal_assembly_summary(const ShoalAssembly *assembly, ShoalAssemblySummary *summary,
                            ShoalError *error);
bool shoal_assembly_run(const ShoalAssembly *assembly, uint32_t run, ShoalRun *result,
                        ShoalError *error);
bool shoal_assembly_growth(const ShoalAssembly *assembly, uint32_t run, ShoalGrowth *result,
                           ShoalError *error);
bool shoal_assembly_reconfiguration(const ShoalAssembly *assembly, uint32_t run,
                                    ShoalReconfiguration *result, ShoalError *error);
bool shoal_assembly_repairs(const ShoalAssembly *assembly, uint32_t run, ShoalRepairs *result,
                            ShoalError *error);
/* Fills the run's `placed` locks, earliest first. Room for `target_cubes` is always enough. */
bool shoal_assembly_read_locks(const ShoalAssembly *assembly, uint32_t run, ShoalLock *locks,
                               ShoalError *error);
/* Fills the run's `free_cubes` states. The origin is the centre of the tank's floor. */
bool shoal_assembly_read_cubes(const ShoalAssembly *assembly, uint32_t run, ShoalBodyState *cubes,
                               ShoalError *error);

/* Writes runs.csv, locks.csv, parameters.json and target.txt, making `directory` if need be. */
bool shoal_assembly_save(const ShoalAssembly *assembly, const char *directory, ShoalError *error);
/* Writes the scene that its first tank is. A simulation of that runs with the same bits. */
bool shoal_assembly_save_scene(const ShoalAssembly *assembly, const char *path, ShoalError *error);
/* The same for tanks that are yet to be made. The arguments are those of making them. */
bool shoal_tank_save_scene(const ShoalShape *first, const ShoalShape *shape, const ShoalTank *tank,
                           const ShoalAssemblyOptions *options, const char *path,
                           ShoalError *error);

/* Replaces the file atomically. An assembly made from the same input, with any duration, that loads
 * it goes on with the same bits, and with the defaults that it had; any other refuses it, and is
 * left as it was. */
bool shoal_assembly_save_checkpoint(const ShoalAssembly *assembly, const char *path,
                                    ShoalError *error);
bool shoal_assembly_load_checkpoint(ShoalAssembly *assembly, const char *path, ShoalError *error);
bool shoal_assembly_inspect_checkpoint(const ShoalAssembly *assembly, const char *path,
                                       ShoalCheckpointInfo *info, ShoalError *error);

/* "unfinished", "complete", "duration", "stalled" or "burst". */
const char *shoal_run_end_name(ShoalRunEnd end);

#ifdef __cplusplus
}
#endif

#endif
