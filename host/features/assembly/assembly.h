/* What the files of this folder share. */
#ifndef SHOAL_ASSEMBLY_ASSEMBLY_H
#define SHOAL_ASSEMBLY_ASSEMBLY_H

#include "base/text.h"
#include "engine/batch.h"
#include "features/assembly/blueprint.h"
#include "features/assembly/strategy_file.h"
#include "model/tank.h"
#include "shoal/assembly.h"

typedef struct Species {
    const char *name;
    double density;
    int count; /* 0 until it is known. */
    uint32_t colour;
} Species;

/* Which of a scene's bodies are free parts. */
typedef struct Parts {
    uint32_t first_body;
    uint32_t first_module;   /* 0 unless they are modules. */
    uint32_t structure_body; /* That waits for the release. */
    Vector middle;           /* Of a module's box, in its frame. */
    bool is_symmetric;       /* A module fits a cell in every way that its box does. */
    size_t species_count;    /* 0 if all are alike. */
    Species species[MOST_SPECIES];
    const uint8_t *wanted; /* For each cell of the target's box: a species from 1, or 0 for any. */
} Parts;

/* What a scene's world does when its structure is complete. */
typedef enum Sequel {
    SEQUEL_STOP,
    SEQUEL_GO_ON,
    SEQUEL_RELEASE
} Sequel;

/* A scene's record of this feature is one of these with no batch. */
struct ShoalAssembly {
    Blueprint blueprint;
    ShoalShape *shape; /* Its last. */
    ShoalTank tank;    /* With nothing left on auto but the substeps and the stall time. */
    ShoalAssemblyOptions options; /* Its strategy points at static text, or the file's path. */
    enum Strategy strategy;
    StrategyFile *file;   /* Of a user's. If it is not set before preparing, that reads it. */
    uint32_t order_kinds; /* Strategies whose orders the device has room for at once. */
    uint32_t free_cubes;
    uint32_t spare_cubes; /* Body slots for released cubes. */
    uint32_t last_step;
    Parts parts;
    Sequel sequel;
    bool can_stall;
    uint64_t given; /* The keys that were set before the tank was resolved. */
    bool has_automatic_timestep;
    bool is_pool;  /* Its tanks have settings of their own. */
    bool is_trial; /* It only checks the input, so any plan will do. Set it before preparing. */
    Batch *batch;
    ShoalScene *scene; /* Of its tanks, once they have started. It keeps only its first body. */
    TankState *tanks;  /* As of the last launch. */
    struct Strategist *strategist;
};

/* Checks the input and copies it into a zeroed assembly, without a device. `first`, `tank` and
 * `options` may be NULL. Call assembly_forget even after a failure. */
bool assembly_prepare(ShoalAssembly *assembly, const ShoalShape *first, const ShoalShape *shape,
                      const ShoalTank *tank, const ShoalAssemblyOptions *options,
                      ShoalError *error);
void assembly_forget(ShoalAssembly *assembly);
/* The part of that which follows the blueprint. */
bool assembly_configure(ShoalAssembly *assembly, const ShoalTank *tank,
                        const ShoalAssemblyOptions *options, ShoalError *error);
/* Counts it in the tank's present steps. */
bool assembly_set_duration(ShoalAssembly *assembly, double duration, ShoalError *error);

static inline bool starts_built(const ShoalAssembly *assembly)
{
    return assembly->blueprint.stage_count > 1 && !assembly->tank.grow_first;
}

/* Whether the strategy is a user's. */
static inline bool has_controls(enum Strategy strategy)
{
    return strategy == STRATEGY_MANUAL || strategy == STRATEGY_OPENCL;
}

/* Of the spare cubes, those that are for such a strategy's releases. */
static inline uint32_t release_slots_of(const ShoalAssembly *assembly)
{
    const bool has_plain_parts = !assembly->parts.species_count && !assembly->parts.first_module;
    return has_controls(assembly->strategy) && has_plain_parts
               ? (uint32_t)assembly->tank.release_slots
               : 0;
}

/* For an identity: a file goes by its contents, and not by its name. */
typedef struct StrategyLabel {
    char text[48];
} StrategyLabel;
StrategyLabel assembly_strategy_label(const ShoalAssembly *assembly);

/* By `enum Strategy`; NULL past the last one. */
const char *assembly_strategy_name(size_t index);
bool assembly_find_strategy(const char *name, enum Strategy *strategy, ShoalError *error);

/* An estimate from 0 to 1, for a run with these limits. */
double assembly_progress(const ShoalAssembly *assembly, uint32_t run, uint32_t last_step,
                         double stall_steps);

/* Whether running tanks can take these settings: they must keep their cubes, their size and any
 * plan. */
bool assembly_can_retune(const ShoalAssembly *assembly, const ShoalTank *tank,
                         enum Strategy strategy);
/* Changes the settings between steps, and leaves the valves as they are. Bad input changes
 * nothing. Times in the results assume that the timestep has not changed. */
bool assembly_retune(ShoalAssembly *assembly, const ShoalTank *tank, enum Strategy strategy,
                     ShoalError *error);

/* Appends the input of the run with this seed, as model/identity.h has it. */
void assembly_describe(const ShoalAssembly *assembly, uint64_t seed, Text *identity);

/* As shoal_assembly_summary, but it does not fail because runs have burst. */
bool assembly_summarise(const ShoalAssembly *assembly, ShoalAssemblySummary *summary,
                        ShoalError *error);

/* Brings `tanks` up to date. */
bool assembly_read_tanks(ShoalAssembly *assembly, ShoalError *error);

static inline uint32_t world_of_run(const ShoalAssembly *assembly, uint32_t run)
{
    return batch_world(assembly->batch, run);
}

static inline const WorldState *run_clock(const ShoalAssembly *assembly, uint32_t run)
{
    return &assembly->batch->worlds[world_of_run(assembly, run)];
}

static inline const TankState *run_tank(const ShoalAssembly *assembly, uint32_t run)
{
    return &assembly->tanks[world_of_run(assembly, run)];
}

#endif
