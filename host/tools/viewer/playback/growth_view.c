#include "tools/viewer/playback/growth_view.h"

#include "base/error.h"
#include "engine/draft.h"
#include "tools/viewer/playback/structure.h"

/* In edges. The pull of a lone sink at this distance is drawn one edge long. */
#define ARROW_DISTANCE 6.0

void growth_view_scale(Probe *probe, const ShoalTank *tank, double timestep)
{
    const double damping = tank_linear_damping(tank), mass = tank_cube_mass(tank);
    const double reach = ARROW_DISTANCE * tank->cube_size;
    probe->has_sinks = true;
    probe->response = (float)damped_response(damping, timestep);
    probe->backdrop.sink_force = mass * damping * tank_sink_strength(tank) / (reach * reach);
    probe->backdrop.contact_force = sqrt(2 * mass * tank->agitation) / timestep;
}

static bool fetch_structure(const AssemblyRun *run, const Probe *probe, Structure *structure,
                            ShoalError *error)
{
    Storage *storage = &run->batch->storage;
    const uint32_t *cells = storage_fetch(storage, FIELD_cells, error);
    const TankState *tanks = cells ? storage_fetch(storage, FIELD_tanks, error) : NULL;
    if (!tanks)
        return false;
    const size_t world = batch_world(run->batch, run->run);
    const TankState *tank = &tanks[world];
    *structure = (Structure){
        .assembly = run->assembly,
        .scene = run->scene,
        .layout = &storage->layout,
        .cells = cells + world * storage->layout.cell_slots,
        .stage = &run->assembly->blueprint.stages[tank->stage],
        .place = backdrop_place(&probe->backdrop, run->run),
        .seed = run->assembly->options.seed + run->run,
        .has_valves = run->batch->worlds[world].end == END_NONE && !tank->release_step,
        .is_reversed = tank->is_reversed,
        .is_released = tank->release_step > 0,
    };
    return true;
}

bool growth_view_capture(const AssemblyRun *run, const Probe *probe, double timestep, bool is_final,
                         Snapshot *snapshot, ShoalError *error)
{
    Structure structure;
    if (!fetch_structure(run, probe, &structure, error))
        return false;
    structure.timestep = timestep;
    structure.is_final = is_final;
    snapshot->strategy = run->assembly->options.strategy;
    const bool ok = placed_list(run, &structure.placed, error) &&
                    structure_describe(&structure, snapshot, error);
    array_free(&structure.placed.any);
    return ok;
}

bool growth_view_turn_valve(const AssemblyRun *run, Probe *probe, const Order *order,
                            ShoalError *error)
{
    Structure structure;
    Valve valve;
    if (!fetch_structure(run, probe, &structure, error) ||
        !structure_find_valve(&structure, order->point, order->eye, &valve, error))
        return false;
    if (!structure.has_valves)
        return BAD_INPUT(error, "this run has ended; reset it to use its sinks");
    const Query query = {
        .world = batch_world(run->batch, run->run), .cell = valve.cell, .face = valve.face};
    return probe_change_valves(probe, PROBE_TURN_VALVE, query, error);
}
