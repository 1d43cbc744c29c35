/* A session on a batch of running tanks. */
#include "base/error.h"
#include "engine/draft.h"
#include "features/assembly/assembly.h"
#include "features/assembly/lattice.h"
#include "tools/viewer/playback/handling.h"
#include "tools/viewer/playback/structure.h"

/* In edges. The pull of a lone sink at this distance is drawn one edge long. */
#define ARROW_DISTANCE 6.0

typedef struct TanksSession {
    Session session;
    ShoalAssembly *assembly;
    Probe probe;
    SessionClock epoch; /* When the timestep last changed. */
} TanksSession;

static Figure figure_of_cube(void *cube, size_t index)
{
    return (Figure){.collider = cube, .scale = 1, .turn.w = 1, .tag = (uint32_t)index};
}

static void follow_settings(TanksSession *own)
{
    const ShoalTank *tank = &own->assembly->tank;
    const double damping = tank_linear_damping(tank), mass = tank_cube_mass(tank);
    const double reach = tank->sink_radius / (ARROW_DISTANCE * tank->cube_size);
    own->probe.response = (float)damped_response(damping, tank->timestep);
    own->probe.backdrop.sink_force =
        mass * damping * 0.5 * tank->sink_gain * tank->flow * reach * reach;
    own->probe.backdrop.contact_force = sqrt(2 * mass * tank->agitation) / tank->timestep;
    own->session.clock.timestep = tank->timestep;
    own->epoch = own->session.clock;
}

static void stop(Session *session)
{
    TanksSession *own = (TanksSession *)session;
    probe_free(&own->probe);
    shoal_assembly_free(own->assembly);
}

static bool set_up(TanksSession *own, ShoalError *error)
{
    const Subject *subject = &own->session.subject;
    const ShoalTank *tank = &subject->tank;
    const uint32_t runs = subject->options.runs;
    own->assembly = shoal_assembly_create_from(subject->first, subject->shape, tank,
                                               &subject->options, own->session.device, error);
    Collider cube = {COLLIDER_BOX, {{tank->cube_size, tank->cube_size, tank->cube_size}}};
    if (!own->assembly || !pieces_create(&own->probe.pieces, figure_of_cube, &cube,
                                         (size_t)runs * own->assembly->batch->body_count, error))
        return false;
    own->probe.batch = own->assembly->batch;
    own->probe.backdrop =
        backdrop_of_tanks(runs, tank->tank_radius, tank->tank_height, tank->cube_size);
    own->session.clock = (SessionClock){0};
    follow_settings(own);
    return probe_start(&own->probe, error);
}

static bool start_with(Session *session, const ShoalTank *tank, ShoalError *error)
{
    TanksSession fresh = {.session = *session};
    fresh.session.subject.tank = *tank;
    const bool ok = set_up(&fresh, error);
    stop(ok ? session : &fresh.session);
    if (ok)
        *(TanksSession *)session = fresh;
    return ok;
}

static bool start(Session *session, ShoalError *error)
{
    return start_with(session, &session->subject.tank, error);
}

static bool step(Session *session, uint64_t steps, ShoalError *error)
{
    const TanksSession *own = (TanksSession *)session;
    const bool ok = shoal_assembly_step(own->assembly, steps, error) &&
                    shoal_assembly_check(own->assembly, error);
    SessionClock *clock = &session->clock;
    clock->is_over = true;
    for (uint32_t run = 0; run < own->assembly->options.runs; run++) {
        const WorldState *world = run_clock(own->assembly, run);
        clock->step = world->step > clock->step ? world->step : clock->step;
        clock->is_over &= world->end != END_NONE;
    }
    clock->seconds = own->epoch.seconds + (double)(clock->step - own->epoch.step) * clock->timestep;
    return ok;
}

static bool fetch_structure(const TanksSession *own, uint32_t run, Structure *structure,
                            ShoalError *error)
{
    const ShoalAssembly *assembly = own->assembly;
    Storage *storage = &assembly->batch->storage;
    const uint32_t *cells = storage_fetch(storage, FIELD_cells, error);
    const Lock *locks = storage_fetch(storage, FIELD_locks, error);
    if (!cells || !locks)
        return false;
    const size_t world = world_of_run(assembly, run);
    const SessionClock *clock = &own->session.clock;
    const bool is_over = run_clock(assembly, run)->end != END_NONE;
    ShoalGrowth growth = {.is_cut_off = false};
    if (is_over && !shoal_assembly_growth(assembly, run, &growth, error))
        return false;
    *structure = (Structure){
        .layout = &storage->layout,
        .cells = cells + world * storage->layout.cell_slots,
        .stage = &assembly->blueprint.stages[run_tank(assembly, run)->stage],
        .origin =
            vector_add(backdrop_place(&own->probe.backdrop, run),
                       vector_of_float4(lattice_origin(&assembly->blueprint, &assembly->tank))),
        .edge = assembly->tank.cube_size,
        .locks = locks + world * storage->layout.target_cubes,
        .placed = run_tank(assembly, run)->placed,
        .timestep = clock->seconds / fmax((double)clock->step, 1),
        .seed = assembly->options.seed + run,
        .is_final = is_over && !growth.is_cut_off,
        .has_valves = !is_over,
        .is_reversed = run_tank(assembly, run)->is_reversed,
    };
    return true;
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    TanksSession *own = (TanksSession *)session;
    snapshot->tank = session->subject.tank;
    snapshot->strategy = own->assembly->options.strategy;
    for (uint32_t run = 0; run < own->assembly->options.runs; run++) {
        Structure structure;
        if (!fetch_structure(own, run, &structure, error) ||
            !structure_describe(&structure, snapshot, error))
            return false;
    }
    return probe_capture(&own->probe, wishes, snapshot, error) &&
           handling_inspect(&own->probe, wishes, &snapshot->inspection, error);
}

static bool set_parameter(TanksSession *own, const Order *order, ShoalError *error)
{
    const Parameter *parameter = &tank_parameters.rows[order->index];
    ShoalTank tank = own->session.subject.tank;
    if (!parameter_check(parameter, order->value, error)) {
        error_prefix(error, "%s", parameter->about.name);
        return false;
    }
    parameter_store(parameter, &tank, &order->value);
    tank_mark_given(&tank, parameter->offset);
    if (!assembly_can_retune(own->assembly, &tank, own->assembly->strategy))
        return order->kind == ORDER_TRY || start_with(&own->session, &tank, error);
    if (!assembly_retune(own->assembly, &tank, own->assembly->strategy, error))
        return false;
    own->session.subject.tank = tank;
    follow_settings(own);
    return true;
}

static bool change_valves(TanksSession *own, ProbeKernel kernel, Query query, ShoalError *error)
{
    return probe_change_valves(&own->probe, kernel, query, error) &&
           assembly_read_tanks(own->assembly, error);
}

/* Before the first step no valve is open yet, and a new start sets up whatever a strategy needs. */
static bool set_strategy(TanksSession *own, size_t index, ShoalError *error)
{
    Subject *subject = &own->session.subject;
    const char *before = subject->options.strategy;
    subject->options.strategy = assembly_strategy_name(index);
    const bool ok =
        own->session.clock.step == 0 ||
                !assembly_can_retune(own->assembly, &subject->tank, (enum Strategy)index)
            ? start(&own->session, error)
            : assembly_retune(own->assembly, &subject->tank, (enum Strategy)index, error) &&
                  change_valves(own, PROBE_REOPEN_SINKS, (Query){0}, error);
    if (!ok)
        subject->options.strategy = before;
    return ok;
}

static bool turn_valve(TanksSession *own, const Order *order, ShoalError *error)
{
    const uint32_t run = backdrop_nearest_tank(&own->probe.backdrop, order->point);
    Structure structure;
    Valve valve;
    if (!fetch_structure(own, run, &structure, error) ||
        !structure_find_valve(&structure, order->point, order->eye, &valve, error))
        return false;
    if (!structure.has_valves)
        return BAD_INPUT(error, "this run has ended; reset it to use its sinks");
    const Query query = {
        .world = world_of_run(own->assembly, run), .cell = valve.cell, .face = valve.face};
    return change_valves(own, PROBE_TURN_VALVE, query, error);
}

static bool obey(Session *session, const Order *order, ShoalError *error)
{
    TanksSession *own = (TanksSession *)session;
    switch (order->kind) {
    case ORDER_TRY:
    case ORDER_SET:
        return set_parameter(own, order, error);
    case ORDER_STRATEGY:
        return set_strategy(own, order->index, error);
    case ORDER_VALVE:
        return turn_valve(own, order, error);
    default:
        return handling_obey(&own->probe, order, error);
    }
}

static bool hash(const Session *session, uint32_t run, uint64_t *value, ShoalError *error)
{
    ShoalRun result;
    if (!shoal_assembly_run(((const TanksSession *)session)->assembly, run, &result, error))
        return false;
    *value = result.state_hash;
    return true;
}

const SessionKind tanks_session = {sizeof(TanksSession), start, stop, step, capture, obey, hash};
