/* A session on a batch of running tanks. */
#include "base/error.h"
#include "engine/draft_body.h"
#include "tools/viewer/playback/growth_view.h"
#include "tools/viewer/playback/handling.h"

typedef struct TanksSession {
    Session session;
    ShoalAssembly *assembly;
    Probe probe;
    SessionClock epoch; /* When the timestep last changed. */
} TanksSession;

static Figure figure_of_part(void *first, size_t index)
{
    Figure figure = *(const Figure *)first;
    figure.tag = (uint32_t)index;
    return figure;
}

static void follow_settings(TanksSession *own)
{
    const ShoalTank *tank = &own->assembly->tank;
    growth_view_scale(&own->probe, tank, tank->timestep);
    own->session.clock.timestep = tank->timestep;
    own->epoch = own->session.clock;
}

static void stop(Session *session)
{
    TanksSession *own = (TanksSession *)session;
    probe_free(&own->probe);
    shoal_assembly_free(own->assembly);
}

static void pass_log(const char *line, void *subject)
{
    ((const Subject *)subject)->log(line);
}

static bool set_up(TanksSession *own, ShoalError *error)
{
    Subject *subject = &own->session.subject;
    if (strategy_is_file(subject->options.strategy))
        subject->strategy_file = subject->options.strategy;
    const uint32_t runs = subject->options.runs;
    own->assembly = shoal_assembly_create_from(subject->first, subject->shape, &subject->tank,
                                               &subject->options, own->session.device, error);
    if (!own->assembly)
        return false;
    const ShoalTank *tank = &own->assembly->tank;
    const SceneBody *body = own->assembly->scene->bodies;
    const PrincipalFrame frame = form_of(body).frame;
    Figure part = figure_in_frame(body, (Pose){frame.centre, frame.turn}, 0);
    if (!pieces_create(&own->probe.pieces, figure_of_part, &part,
                       (size_t)runs * own->assembly->batch->body_count, error))
        return false;
    own->probe.batch = own->assembly->batch;
    own->probe.backdrop = backdrop_of_tanks(runs, tank_container(tank), tank->cube_size);
    own->session.clock = (SessionClock){0};
    follow_settings(own);
    return probe_start(&own->probe, error);
}

static void release_scene(void *scene)
{
    shoal_scene_free(scene);
}

/* Earlier snapshots still point at its hull, and meshes are known by their hulls' addresses. */
static bool keep_part(const ShoalAssembly *old, ShoalScene *keeper, ShoalError *error)
{
    return !old || scene_adopt_with(keeper, scene_share(old->scene), release_scene, error);
}

static bool start_with(Session *session, const ShoalTank *tank, ShoalError *error)
{
    TanksSession fresh = {.session = *session};
    fresh.session.subject.options.log = session->subject.log ? pass_log : NULL;
    fresh.session.subject.options.log_context = &session->subject;
    fresh.session.subject.tank = *tank;
    const bool ok = set_up(&fresh, error) &&
                    keep_part(((TanksSession *)session)->assembly, fresh.assembly->scene, error);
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

static bool capture_run(const TanksSession *own, uint32_t index, Snapshot *snapshot,
                        ShoalError *error)
{
    const AssemblyRun run = assembly_run_of_tank(own->assembly, index);
    const SessionClock *clock = &own->session.clock;
    const bool is_over = run_clock(own->assembly, index)->end != END_NONE;
    ShoalGrowth growth = {.is_cut_off = false};
    return (!is_over || shoal_assembly_growth(own->assembly, index, &growth, error)) &&
           growth_view_capture(&run, &own->probe, clock->seconds / fmax((double)clock->step, 1),
                               is_over && !growth.is_cut_off, snapshot, error);
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    TanksSession *own = (TanksSession *)session;
    snapshot->tank = session->subject.tank;
    for (uint32_t run = 0; run < own->assembly->options.runs; run++)
        if (!capture_run(own, run, snapshot, error))
            return false;
    /* The assembly's own copy of a file's name may be gone before the snapshot. */
    snapshot->strategy_file = session->subject.strategy_file;
    snapshot->strategy = own->assembly->file ? snapshot->strategy_file : snapshot->strategy;
    const bool ok = probe_capture(&own->probe, wishes, snapshot, error) &&
                    handling_inspect(&own->probe, wishes, &snapshot->inspection, error);
    snapshot->inspection.mass = own->assembly->scene->bodies->mass;
    return ok;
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

/* Before the first step no valve is open yet, and a new start sets up whatever a strategy needs. */
static bool set_strategy(TanksSession *own, size_t index, ShoalError *error)
{
    Subject *subject = &own->session.subject;
    const char *before = subject->options.strategy;
    subject->options.strategy =
        index < STRATEGY_COUNT ? assembly_strategy_name(index) : subject->strategy_file;
    const bool ok =
        own->session.clock.step == 0 || has_controls((enum Strategy)index) ||
                !assembly_can_retune(own->assembly, &subject->tank, (enum Strategy)index)
            ? start(&own->session, error)
            : assembly_retune(own->assembly, &subject->tank, (enum Strategy)index, error) &&
                  probe_change_valves(&own->probe, PROBE_REOPEN_SINKS, (Query){0}, error) &&
                  assembly_read_tanks(own->assembly, error);
    if (!ok)
        subject->options.strategy = before;
    return ok;
}

static bool turn_valve(TanksSession *own, const Order *order, ShoalError *error)
{
    const AssemblyRun run = assembly_run_of_tank(
        own->assembly, backdrop_nearest_tank(&own->probe.backdrop, order->point));
    return growth_view_turn_valve(&run, &own->probe, order, error) &&
           assembly_read_tanks(own->assembly, error);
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
