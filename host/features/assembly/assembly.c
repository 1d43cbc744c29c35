#include "features/assembly/assembly.h"

#include <math.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/error.h"
#include "features/assembly/growth.h"
#include "features/assembly/lattice.h"
#include "features/assembly/tank_draft.h"

enum {
    MAX_RUNS = 1000000,
    MAX_FREE_CUBES = 1 << 24,
    CUBES_PER_SPAWN_SITE = 32,
    MOST_SPAWN_SITES = 64,
    REPAIR_SLOTS = 6
};

static const char *const strategy_names[STRATEGY_COUNT] = {[STRATEGY_GREEDY] = "greedy",
                                                           [STRATEGY_RASTER] = "raster",
                                                           [STRATEGY_CYCLING] = "cycling",
                                                           [STRATEGY_SKELETON] = "skeleton",
                                                           [STRATEGY_PLANNED] = "planned"};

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
    enum Strategy strategy = STRATEGY_GREEDY;
    if (options->strategy && !assembly_find_strategy(options->strategy, &strategy, error))
        return false;
    if (options->runs < 1 || options->runs > MAX_RUNS)
        return BAD_INPUT(error, "runs: must be from 1 to %d, got %u", MAX_RUNS, options->runs);
    assembly->options = *options;
    assembly->options.strategy = strategy_names[strategy];
    assembly->strategy = strategy;
    return assembly_set_duration(assembly, options->duration, error);
}

static bool take_tank(ShoalAssembly *assembly, const ShoalTank *tank, ShoalError *error)
{
    ShoalTank *fallback = tank ? NULL : shoal_tank_create(NULL, error);
    if (!tank && !fallback)
        return false;
    const ShoalTank given = tank ? *tank : *fallback;
    shoal_tank_free(fallback);
    assembly->tank = tank_resolved(&given);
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
    return (uint32_t)(changed + damaged + repaired);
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
           lattice_plan(blueprint, &(Layout){0}, error) && opening_find(assembly, &opening, error);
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

bool assembly_start(ShoalAssembly *assembly, ShoalDevice *device, ShoalError *error)
{
    BatchPlan plan = {
        .run_count = assembly->options.runs,
        .body_count = assembly->free_cubes + assembly->spare_cubes,
        .layout.spawn_site_slots = (uint32_t)fmin(
            2.0 + floor((double)assembly->free_cubes / CUBES_PER_SPAWN_SITE), MOST_SPAWN_SITES),
        .stepping = tank_stepping(&assembly->tank),
    };
    Opening opening;
    Draft draft;
    if (!lattice_plan(&assembly->blueprint, &plan.layout, error))
        return false;
    size_t *lengths = plan.lengths;
    lengths[FIELD_fluids] = lengths[FIELD_stirring] = 1;
    plan.has_hook[HOOK_AFTER_STEP] = true;
    plan.prelude = (Text){"#define WITH_FLUID 1\n#define WITH_ASSEMBLY 1\n", 9, 0, 0};
    lengths[FIELD_absent_cubes] = lengths[FIELD_health] = lengths[FIELD_pulls] =
        lengths[FIELD_requests] = lengths[FIELD_captures] = 1;
    lengths[FIELD_cells] = lengths[FIELD_cell_claims] = plan.layout.cell_slots;
    lengths[FIELD_sink_queue] = 3 * (size_t)plan.layout.target_cubes;
    lengths[FIELD_sinks] = plan.layout.tree_slots ? 0 : lengths[FIELD_sink_queue];
    lengths[FIELD_sink_tree] = plan.layout.tree_slots;
    lengths[FIELD_locks] = plan.layout.target_cubes;
    lengths[FIELD_spawn_sites] = plan.layout.spawn_site_slots;
    const size_t orders = (size_t)assembly->order_kinds * plan.layout.stage_count;
    plan.lengths[FIELD_cell_orders] = orders * plan.layout.target_cubes;
    plan.lengths[FIELD_cell_ranks] = orders * plan.layout.cell_slots;
    if (!opening_find(assembly, &opening, error) ||
        !(assembly->batch = batch_create(device, &plan, &draft, error)) ||
        !(assembly->tanks =
              allocate(assembly->batch->storage.world_count, sizeof *assembly->tanks, error)) ||
        !draft_orders(&draft, assembly, error))
        return false;
    for (uint32_t run = 0; run < plan.run_count; run++)
        draft_tank(&draft, assembly, &opening, run, assembly->options.seed + run);
    return batch_start(assembly->batch, error) && assembly_read_tanks(assembly, error);
}

ShoalAssembly *shoal_assembly_create_from(const ShoalShape *first, const ShoalShape *shape,
                                          const ShoalTank *tank,
                                          const ShoalAssemblyOptions *options, ShoalDevice *device,
                                          ShoalError *error)
{
    ShoalAssembly *assembly = allocate(1, sizeof *assembly, error);
    if (assembly && assembly_prepare(assembly, first, shape, tank, options, error) &&
        assembly_start(assembly, device, error))
        return assembly;
    shoal_assembly_free(assembly);
    return NULL;
}

ShoalAssembly *shoal_assembly_create(const ShoalShape *shape, const ShoalTank *tank,
                                     const ShoalAssemblyOptions *options, ShoalDevice *device,
                                     ShoalError *error)
{
    return shoal_assembly_create_from(NULL, shape, tank, options, device, error);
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

void shoal_assembly_free(ShoalAssembly *assembly)
{
    if (!assembly)
        return;
    batch_free(assembly->batch);
    blueprint_free(&assembly->blueprint);
    free(assembly->tanks);
    free(assembly);
}

const char *assembly_strategy_name(size_t index)
{
    return index < COUNT_OF(strategy_names) ? strategy_names[index] : NULL;
}

bool assembly_can_retune(const ShoalAssembly *assembly, const ShoalTank *tank,
                         enum Strategy strategy)
{
    const ShoalTank *now = &assembly->tank;
    return tank->concentration == now->concentration && tank->cube_size == now->cube_size &&
           tank->cube_density == now->cube_density && tank->tank_radius == now->tank_radius &&
           tank->tank_height == now->tank_height && tank->grow_first == now->grow_first &&
           tank->probe_distance == now->probe_distance && tank->probe_angle == now->probe_angle &&
           tank->extra_seeds == now->extra_seeds && tank->damage == now->damage &&
           (tank->misplace_rate > 0) == (now->misplace_rate > 0) &&
           (strategy == STRATEGY_PLANNED) == (assembly->strategy == STRATEGY_PLANNED);
}

bool assembly_retune(ShoalAssembly *assembly, const ShoalTank *tank, enum Strategy strategy,
                     ShoalError *error)
{
    if (!tank_check(tank, error))
        return false;
    assembly->tank = tank_resolved(tank);
    assembly->strategy = strategy;
    assembly->options.strategy = strategy_names[strategy];
    return batch_set_stepping(assembly->batch, tank_stepping(&assembly->tank), error) &&
           redraft_tanks(assembly, error);
}

bool assembly_read_tanks(ShoalAssembly *assembly, ShoalError *error)
{
    const Storage *storage = &assembly->batch->storage;
    const Buffer tanks = storage->buffers[FIELD_tanks];
    return buffer_read(storage->device, tanks, assembly->tanks, tanks.size, error);
}

bool shoal_assembly_step(ShoalAssembly *assembly, uint64_t steps, ShoalError *error)
{
    const bool stepped = batch_step(assembly->batch, steps, error);
    return assembly_read_tanks(assembly, stepped ? error : NULL) && stepped;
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
        info.finished_runs += run_clock(assembly, run)->end != END_NONE;
        info.steps += run_clock(assembly, run)->step;
        info.placed += run_tank(assembly, run)->correct;
        info.progress += assembly_progress(assembly, run, assembly->last_step, stall_steps);
    }
    info.progress /= info.runs;
    return info;
}

ShoalUsage shoal_assembly_usage(const ShoalAssembly *assembly)
{
    return batch_usage(assembly->batch);
}
