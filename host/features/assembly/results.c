/* The figures of each run, and their means. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/tally.h"
#include "engine/readout.h"
#include "features/assembly/assembly.h"
#include "features/assembly/growth.h"
#include "features/assembly/lattice.h"
#include "model/tank_timestep.h"

/* The last few cubes of a run can take any time at all, so the rate leaves them out. */
enum {
    TIMED_PERCENT = 95
};

const char *shoal_run_end_name(ShoalRunEnd end)
{
    return end == SHOAL_RUN_COMPLETE   ? "complete"
           : end == SHOAL_RUN_DURATION ? "duration"
           : end == SHOAL_RUN_STALLED  ? "stalled"
           : end == SHOAL_RUN_BURST    ? "burst"
                                       : "unfinished";
}

static ShoalRunEnd public_end(uint32_t end)
{
    return end == END_COMPLETE   ? SHOAL_RUN_COMPLETE
           : end == END_DURATION ? SHOAL_RUN_DURATION
           : end == END_STALLED  ? SHOAL_RUN_STALLED
                                 : SHOAL_RUN_UNFINISHED;
}

/* A checkpoint may hold a run that burst and ended otherwise. */
static bool has_burst(const ShoalAssembly *assembly, uint32_t run)
{
    const WorldState *world = run_clock(assembly, run);
    return world->end == END_BURST ||
           (world->end != END_NONE && !assembly->is_pool &&
            float_from_bits(world->peak_overlap) > (float)tank_burst_depth(&assembly->tank));
}

static bool check_run(const ShoalAssembly *assembly, uint32_t run, ShoalError *error)
{
    return run < assembly->options.runs ||
           BAD_INPUT(error, "there is no run %u; they go from 0 to %u", run,
                     assembly->options.runs - 1);
}

static const Lock *fetch_locks(const ShoalAssembly *assembly, uint32_t run, ShoalError *error)
{
    const Lock *locks = check_run(assembly, run, error)
                            ? storage_fetch(&assembly->batch->storage, FIELD_locks, error)
                            : NULL;
    return locks ? locks + world_of_run(assembly, run) *
                               (size_t)assembly->batch->storage.layout.target_cubes
                 : NULL;
}

static bool find_mean_energy(const ShoalAssembly *assembly, uint32_t run, double *energy,
                             ShoalError *error)
{
    Storage *storage = &assembly->batch->storage;
    const float *sums = storage_fetch(storage, FIELD_speed2_sum, error);
    if (!sums)
        return false;
    double total = 0.0;
    for (uint32_t i = 0; i < assembly->batch->body_count; i++)
        total += sums[(size_t)world_of_run(assembly, run) * storage->layout.body_slots + i];
    const uint32_t *absent = run_tank(assembly, run)->absent_steps;
    const double samples = (double)assembly->batch->body_count * run_clock(assembly, run)->step -
                           (absent[0] + 0x1p32 * absent[1]);
    *energy = samples > 0.0 ? 0.5 * tank_cube_mass(&assembly->tank) * total / samples : NAN;
    return true;
}

/* Scaffolds and misplaced cubes are not of the target. */
static bool is_of_target(const ShoalAssembly *assembly, Lock lock, int cell[3])
{
    const Stage *stage = last_stage(&assembly->blueprint);
    lattice_coordinates(&assembly->batch->storage.layout, lock.cell, cell);
    const bool is_inside = stage_cell(stage, cell) != SHOAL_CELL_EMPTY;
    for (int axis = 0; axis < 3; axis++)
        cell[axis] -= stage->corner[axis];
    return is_inside;
}

/* Over the target's cubes that have locked since it last changed or was damaged. */
static double seconds_per_cube(const ShoalAssembly *assembly, const TankState *tank,
                               const Lock *locks)
{
    int cell[3];
    uint32_t first = 0, count = 0;
    while (first < tank->placed && locks[first].step <= tank->stage_step)
        first++;
    for (uint32_t i = first; i < tank->placed; i++)
        count += is_of_target(assembly, locks[i], cell);
    const uint32_t timed = (count * TIMED_PERCENT + 99) / 100;
    if (!timed || tank->stage + 1 < assembly->blueprint.stage_count)
        return NAN;
    const Lock *last = locks + first;
    for (count = 0; (count += is_of_target(assembly, *last, cell)) < timed;)
        last++;
    return (last->step - tank->stage_step) * assembly->tank.timestep / timed;
}

static bool find_figures(const ShoalAssembly *assembly, uint32_t run, ShoalRun *result,
                         ShoalError *error)
{
    const Lock *locks = fetch_locks(assembly, run, error);
    if (!locks)
        return false;
    const WorldState *world = run_clock(assembly, run);
    const TankState *tank = run_tank(assembly, run);
    const double timestep = assembly->tank.timestep;
    *result = (ShoalRun){
        .seed = assembly->options.seed + run,
        .end = has_burst(assembly, run) ? SHOAL_RUN_BURST : public_end(world->end),
        .placed = tank->correct,
        .free_cubes = assembly->batch->body_count - tank->absent_cubes,
        .steps = world->step,
        .simulated_seconds = world->step * timestep,
        .completion = tank->correct / (double)assembly->shape->cubes,
        .seconds_per_cube = seconds_per_cube(assembly, tank, locks),
        .peak_penetration = float_from_bits(world->peak_overlap),
    };
    if (!find_mean_energy(assembly, run, &result->mean_kinetic_energy, error))
        return false;
    if (result->end == SHOAL_RUN_BURST)
        result->completion = result->seconds_per_cube = result->mean_kinetic_energy = NAN;
    return true;
}

bool shoal_assembly_run(const ShoalAssembly *assembly, uint32_t run, ShoalRun *result,
                        ShoalError *error)
{
    const Lock *locks = fetch_locks(assembly, run, error);
    if (!locks || !find_figures(assembly, run, result, error) ||
        !readout_hash(&assembly->batch->storage, world_of_run(assembly, run),
                      assembly->batch->body_count, &result->state_hash, error))
        return false;
    result->state_hash =
        hash_bytes(result->state_hash, locks, run_tank(assembly, run)->placed * sizeof *locks);
    return true;
}

bool shoal_assembly_read_locks(const ShoalAssembly *assembly, uint32_t run, ShoalLock *locks,
                               ShoalError *error)
{
    const Lock *stored = fetch_locks(assembly, run, error);
    const uint32_t *cells =
        stored ? storage_fetch(&assembly->batch->storage, FIELD_cells, error) : NULL;
    if (!cells)
        return false;
    cells += (size_t)world_of_run(assembly, run) * assembly->batch->storage.layout.cell_slots;
    for (uint32_t i = 0; i < run_tank(assembly, run)->placed; i++) {
        ShoalLock lock = {.seconds = stored[i].step * assembly->tank.timestep};
        if (is_of_target(assembly, stored[i], lock.cell) && !(cells[stored[i].cell] & CELL_DEAD))
            *locks++ = lock;
    }
    return true;
}

bool shoal_assembly_repairs(const ShoalAssembly *assembly, uint32_t run, ShoalRepairs *result,
                            ShoalError *error)
{
    if (!check_run(assembly, run, error))
        return false;
    const TankState *tank = run_tank(assembly, run);
    *result = (ShoalRepairs){tank->fault_total, tank->faults, tank->released, tank->clearings};
    return true;
}

bool shoal_assembly_reconfiguration(const ShoalAssembly *assembly, uint32_t run,
                                    ShoalReconfiguration *result, ShoalError *error)
{
    if (!check_run(assembly, run, error))
        return false;
    const TankState *tank = run_tank(assembly, run);
    *result =
        (ShoalReconfiguration){tank->stage_step ? tank->stage_step * assembly->tank.timestep : NAN,
                               tank->kept, tank->released};
    return true;
}

bool shoal_assembly_growth(const ShoalAssembly *assembly, uint32_t run, ShoalGrowth *result,
                           ShoalError *error)
{
    ShoalRun figures;
    ShoalReconfiguration change;
    ShoalLock *locks = allocate(assembly->shape->cubes, sizeof *locks, error);
    const bool ok = locks && find_figures(assembly, run, &figures, error) &&
                    shoal_assembly_reconfiguration(assembly, run, &change, error) &&
                    shoal_assembly_read_locks(assembly, run, locks, error);
    if (ok)
        *result = growth_of(&assembly->tank, assembly->strategy, &figures, locks, change.seconds);
    free(locks);
    return ok;
}

bool shoal_assembly_read_cubes(const ShoalAssembly *assembly, uint32_t run, ShoalBodyState *cubes,
                               ShoalError *error)
{
    return check_run(assembly, run, error) &&
           readout_states(&assembly->batch->storage, world_of_run(assembly, run),
                          assembly->batch->body_count, true, cubes, error);
}

bool assembly_summarise(const ShoalAssembly *assembly, ShoalAssemblySummary *summary,
                        ShoalError *error)
{
    Tally completion = {0}, seconds_per_cube = {0}, seconds = {0}, energy = {0};
    for (uint32_t run = 0; run < assembly->options.runs; run++) {
        ShoalRun result;
        if (!find_figures(assembly, run, &result, error))
            return false;
        if (result.end == SHOAL_RUN_BURST)
            continue;
        tally_add(&completion, result.completion);
        tally_add(&seconds_per_cube, result.seconds_per_cube);
        tally_add(&seconds, result.simulated_seconds);
        tally_add(&energy, result.mean_kinetic_energy);
    }
    *summary = (ShoalAssemblySummary){estimate_of(completion), estimate_of(seconds_per_cube),
                                      estimate_of(seconds), estimate_of(energy)};
    return true;
}

bool shoal_assembly_summary(const ShoalAssembly *assembly, ShoalAssemblySummary *summary,
                            ShoalError *error)
{
    return assembly_summarise(assembly, summary, error) && shoal_assembly_check(assembly, error);
}

bool shoal_assembly_check(const ShoalAssembly *assembly, ShoalError *error)
{
    uint32_t count = 0, first = 0;
    for (uint32_t run = assembly->options.runs; run-- > 0;)
        if (has_burst(assembly, run)) {
            count++;
            first = run;
        }
    const ShoalTank *tank = &assembly->tank;
    const WorldState *world = run_clock(assembly, first);
    return count == 0 ||
           FAILURE(error,
                   "%u of %u runs burst: with seed %" PRIu64
                   ", cubes overlapped by %.2g edges after "
                   "%g s. The timestep of %g s is too long; try --set timestep=%gs",
                   count, assembly->options.runs, assembly->options.seed + first,
                   float_from_bits(world->peak_overlap) / tank->cube_size,
                   world->step * tank->timestep, tank->timestep, tank_shorter_timestep(tank));
}
