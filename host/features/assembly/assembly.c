#include "features/assembly/assembly.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/error.h"
#include "features/assembly/growth.h"
#include "features/assembly/lattice.h"
#include "features/assembly/tank_draft.h"
#include "features/assembly/tank_scene.h"

enum {
    MAX_RUNS = 1000000,
    MAX_FREE_CUBES = 1 << 24,
    REPAIR_SLOTS = 6
};

static const char *const strategy_names[STRATEGY_COUNT] = {
    [STRATEGY_GREEDY] = "greedy",   [STRATEGY_RASTER] = "raster",
    [STRATEGY_CYCLING] = "cycling", [STRATEGY_SKELETON] = "skeleton",
    [STRATEGY_PLANNED] = "planned", [STRATEGY_MANUAL] = "manual"};

ShoalAssemblyOptions shoal_assembly_default_options(void)
{
    return (ShoalAssemblyOptions){.strategy = "greedy", .runs = 20, .seed = 1};
}

bool assembly_set_duration(ShoalAssembly *assembly, double duration, ShoalError *error)
{
    const double timestep = assembly->tank.timestep;
    if (!(duration >= 0.0))
        return BAD_INPUT(error, "duration: must not be negative, got %g", duration);
    if (duration / timestep > BATCH_MAX_STEPS)
        return BAD_INPUT(error,
                         "duration: %g s is over %u steps; shorten it or lengthen the timestep",
                         duration, BATCH_MAX_STEPS);
    assembly->last_step =
        duration > 0.0 ? (uint32_t)fmax(round(duration / timestep), 1.0) : BATCH_MAX_STEPS;
    return true;
}

bool assembly_find_strategy(const char *name, enum Strategy *strategy, ShoalError *error)
{
    size_t index = 0;
    const bool is_found =
        choice_find("strategy", name, strategy_names, STRATEGY_COUNT, &index, error);
    *strategy = (enum Strategy)index;
    return is_found;
}

static bool take_options(ShoalAssembly *assembly, const ShoalAssemblyOptions *options,
                         ShoalError *error)
{
    if (!assembly->file && strategy_is_file(options->strategy) &&
        !(assembly->file = strategy_file_load(options->strategy, error)))
        return false;
    const StrategyFile *file = assembly->file;
    enum Strategy strategy = !file       ? STRATEGY_GREEDY
                             : file->lua ? STRATEGY_MANUAL
                                         : STRATEGY_OPENCL;
    if (!file && options->strategy && !assembly_find_strategy(options->strategy, &strategy, error))
        return false;
    if (options->runs < 1 || options->runs > MAX_RUNS)
        return BAD_INPUT(error, "runs: must be from 1 to %d, got %u", MAX_RUNS, options->runs);
    assembly->options = *options;
    assembly->options.strategy = file ? file->path : strategy_names[strategy];
    assembly->strategy = strategy;
    assembly->can_stall = options->duration == 0;
    return assembly_set_duration(assembly, options->duration, error);
}

static bool take_tank(ShoalAssembly *assembly, const ShoalTank *tank, ShoalError *error)
{
    ShoalTank *fallback = tank ? NULL : shoal_tank_create(NULL, error);
    if (!tank && !fallback)
        return false;
    ShoalTank given = tank ? *tank : *fallback;
    shoal_tank_free(fallback);
    assembly->tank = tank_resolved(&given);
    /* The tank shrinks with small cubes only if the target still fits, and a free cube. */
    if (tank_free_cubes(&assembly->tank) < 1 ||
        !lattice_check_fit(&assembly->blueprint, &assembly->tank, NULL)) {
        tank_keep_vessel(&given);
        assembly->tank = tank_resolved(&given);
    }
    assembly->given = given.given;
    assembly->has_automatic_timestep = given.timestep == 0;
    if (!tank_check(&given, error))
        return false;
    const double free_cubes = tank_free_cubes(&assembly->tank);
    if (free_cubes > MAX_FREE_CUBES)
        return BAD_INPUT(error,
                         "the tank would hold %.0f free cubes, and the limit is %d; lower the "
                         "concentration or shrink the tank",
                         free_cubes, MAX_FREE_CUBES);
    assembly->free_cubes = (uint32_t)free_cubes;
    return true;
}

/* Any cube may be released when the target changes or is damaged, and a few in a repair. */
static uint32_t spare_cubes_for(const ShoalAssembly *assembly)
{
    const Blueprint *blueprint = &assembly->blueprint;
    const Stage *first = blueprint->stages, *last = last_stage(blueprint);
    const size_t changed =
        first < last ? first->shape->cubes * (1 + blueprint->has_leaks) + first->plan.scaffolds : 0;
    const size_t damaged = assembly->tank.damage > 0 ? last->shape->cubes : 0;
    const size_t repaired =
        assembly->strategy == STRATEGY_PLANNED ? REPAIR_SLOTS + last->plan.scaffolds : 0;
    return (uint32_t)(changed + damaged + repaired) + release_slots_of(assembly);
}

bool assembly_configure(ShoalAssembly *assembly, const ShoalTank *tank,
                        const ShoalAssemblyOptions *options, ShoalError *error)
{
    const ShoalAssemblyOptions defaults = shoal_assembly_default_options();
    const Blueprint *blueprint = &assembly->blueprint;
    Opening opening;
    assembly->shape = last_stage(blueprint)->shape;
    return take_tank(assembly, tank, error) &&
           take_options(assembly, options ? options : &defaults, error) &&
           lattice_check_fit(blueprint, &assembly->tank, error) &&
           lattice_plan(blueprint, &(Layout){0}, error) &&
           opening_find(assembly, NULL, &opening, error);
}

bool assembly_prepare(ShoalAssembly *assembly, const ShoalShape *first, const ShoalShape *shape,
                      const ShoalTank *tank, const ShoalAssemblyOptions *options, ShoalError *error)
{
    Blueprint *blueprint = &assembly->blueprint;
    assembly->order_kinds = 1;
    if (!blueprint_create(blueprint, first, shape, error) ||
        !assembly_configure(assembly, tank, options, error) ||
        (assembly->strategy == STRATEGY_PLANNED &&
         !blueprint_plan(blueprint, &assembly->tank, !assembly->is_trial, error)))
        return false;
    blueprint->has_leaks = assembly->tank.misplace_rate > 0;
    if (blueprint->has_leaks)
        blueprint_widen(blueprint, (int[]){1, 1, 1});
    assembly->spare_cubes = spare_cubes_for(assembly);
    return lattice_plan(blueprint, &(Layout){0}, error);
}

void assembly_forget(ShoalAssembly *assembly)
{
    blueprint_free(&assembly->blueprint);
    strategy_file_free(assembly->file);
}

bool shoal_assembly_fit_tank(const ShoalShape *first, const ShoalShape *shape, ShoalTank *tank,
                             ShoalError *error)
{
    Blueprint blueprint;
    const bool ok = blueprint_create(&blueprint, first, shape, error);
    if (ok)
        lattice_fit_tank(&blueprint, tank);
    blueprint_free(&blueprint);
    return ok;
}

StrategyLabel assembly_strategy_label(const ShoalAssembly *assembly)
{
    StrategyLabel label;
    if (assembly->file)
        snprintf(label.text, sizeof label.text, "a file with the digest %016" PRIx64,
                 assembly->file->digest);
    else
        snprintf(label.text, sizeof label.text, "%s", assembly->options.strategy);
    return label;
}

const char *assembly_strategy_name(size_t index)
{
    return index < COUNT_OF(strategy_names) ? strategy_names[index] : NULL;
}

bool assembly_can_retune(const ShoalAssembly *assembly, const ShoalTank *given,
                         enum Strategy strategy)
{
#define MEMBER(name) offsetof(ShoalTank, name)
    static const size_t fixed[] = {
        MEMBER(concentration), MEMBER(cube_size),  MEMBER(cube_length), MEMBER(cube_height),
        MEMBER(cube_density),  MEMBER(clearance),  MEMBER(bevel),       MEMBER(tank_radius),
        MEMBER(tank_length),   MEMBER(tank_width), MEMBER(tank_height), MEMBER(probe_distance),
        MEMBER(probe_angle),   MEMBER(damage)};
    const ShoalTank tank = tank_resolved(given), *now = &assembly->tank;
    bool can = tank.grow_first == now->grow_first && tank.extra_seeds == now->extra_seeds &&
               tank.free_cubes == now->free_cubes &&
               (tank.misplace_rate > 0) == (now->misplace_rate > 0) &&
               tank.release_slots == now->release_slots &&
               has_controls(strategy) == has_controls(assembly->strategy) &&
               (strategy == STRATEGY_PLANNED) == (assembly->strategy == STRATEGY_PLANNED);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        can &= *(const double *)((const char *)&tank + fixed[i]) ==
               *(const double *)((const char *)now + fixed[i]);
    /* These change the mass that the solver gives a body. */
    return can && (!assembly->batch->storage.layout.has_accelerations ||
                   (tank.viscosity == now->viscosity && tank.timestep == now->timestep));
}

bool assembly_retune(ShoalAssembly *assembly, const ShoalTank *tank, enum Strategy strategy,
                     ShoalError *error)
{
    if (!tank_check(tank, error))
        return false;
    assembly->tank = tank_resolved(tank);
    assembly->strategy = strategy;
    if (!has_controls(strategy))
        assembly->options.strategy = strategy_names[strategy];
    return tanks_retune(assembly, error);
}

bool assembly_read_tanks(ShoalAssembly *assembly, ShoalError *error)
{
    const Storage *storage = &assembly->batch->storage;
    const Buffer tanks = storage->buffers[FIELD_tanks];
    return buffer_read(storage->device, tanks, assembly->tanks, tanks.size, error);
}

/* An unfinished run is as far along as its structure or its clock, whichever is further. */
double assembly_progress(const ShoalAssembly *assembly, uint32_t run, uint32_t last_step,
                         double stall_steps)
{
    const WorldState *world = run_clock(assembly, run);
    const TankState *tank = run_tank(assembly, run);
    if (world->end != END_NONE)
        return 1.0;
    const double built = tank->placed / fmax(tank->placed + tank->missing, 1.0);
    const double waited = (world->step - tank->last_lock_step) / fmax(stall_steps, tank->patience);
    const double stages = tank->stage + built + (1.0 - built) * fmin(waited, 1.0);
    const double given = starts_built(assembly);
    return fmax((stages - given) / (assembly->blueprint.stage_count - given),
                world->step / (double)last_step);
}

ShoalAssemblyInfo shoal_assembly_info(const ShoalAssembly *assembly)
{
    ShoalAssemblyInfo info = {
        .runs = assembly->options.runs,
        .target_cubes = (uint32_t)assembly->shape->cubes,
        .free_cubes = assembly->free_cubes,
        .timestep = assembly->tank.timestep,
        .wall_seconds = assembly->batch->wall_seconds,
        .strategy = assembly->options.strategy,
        .preset = assembly->tank.preset,
    };
    const double stall_steps = usual_stall_steps(&assembly->tank, assembly->options.duration);
    for (uint32_t run = 0; run < info.runs; run++) {
        const uint32_t end = run_clock(assembly, run)->end;
        info.finished_runs += end != END_NONE && end != END_OWN_FAULT;
        info.steps += run_clock(assembly, run)->step;
        info.placed += run_tank(assembly, run)->correct;
        info.progress += assembly_progress(assembly, run, assembly->last_step, stall_steps);
    }
    info.progress /= info.runs;
    return info;
}

const ShoalDevice *shoal_assembly_device(const ShoalAssembly *assembly)
{
    return assembly->batch->storage.device;
}

ShoalUsage shoal_assembly_usage(const ShoalAssembly *assembly)
{
    return batch_usage(assembly->batch);
}
