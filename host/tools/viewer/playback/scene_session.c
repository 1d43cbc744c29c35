/* A session on a running scene. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "simulation/sim.h"
#include "tools/viewer/playback/growth_view.h"
#include "tools/viewer/playback/handling.h"
#include "tools/viewer/playback/robot_view.h"
#include "tools/viewer/playback/state_colours.h"

/* For the scale of force arrows, where there is no gravity. */
#define LEAST_ACCELERATION 1.0

enum {
    KEPT_LINES = 8
};

typedef struct Printed {
    void (*log)(const char *line);
    Text lines;
    size_t count;
} Printed;

typedef struct SceneSession {
    Session session;
    ShoalSim *sim;
    Probe probe;
    StateColours colours;
    Printed *printed; /* Apart, since a session moves when it starts. */
} SceneSession;

static Figure figure_of_body(void *context, size_t index)
{
    const SceneSession *own = context;
    Figure figure =
        figure_in_frame(&own->session.subject.scene->bodies[index],
                        colliders_frame(&own->sim->designs->colliders, index), (uint32_t)index);
    figure.tint = state_colour_of_body(&own->colours, own->session.subject.scene, index);
    return figure;
}

static AssemblyRun assembly_of(const SceneSession *own)
{
    return assembly_run_of_sim(own->sim, own->session.subject.scene);
}

static double typical_weight(const ShoalScene *scene)
{
    double logs = 0, count = 0;
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        logs += body->is_static ? 0 : log(body->mass);
        count += !body->is_static;
    }
    return exp(logs / fmax(count, 1)) *
           fmax(vector_length(vector_of(scene->gravity)), LEAST_ACCELERATION);
}

static void add_scenery(Backdrop *backdrop, const ShoalScene *scene)
{
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        const Pose pose = scene_body_pose(scene, i);
        const Duty duty =
            duty_of(&body->collider, body->appearance, body_stays_put(body), pose.turn);
        if (!body->is_static)
            continue;
        Bounds own = NO_BOUNDS;
        bounds_include_collider(&own, &body->collider, 1, pose.at, pose.turn);
        backdrop_add_scenery(backdrop, own, duty == DUTY_WALL);
    }
}

static void keep_line(const char *line, void *context)
{
    Printed *printed = context;
    Text *lines = &printed->lines;
    if (printed->log)
        printed->log(line);
    text_printf(lines, "%.*s\n", (int)strcspn(line, "\n"), line);
    if (lines->failed || ++printed->count <= KEPT_LINES)
        return;
    const size_t dropped = strcspn(lines->data, "\n") + 1;
    lines->length -= dropped;
    memmove(lines->data, lines->data + dropped, lines->length + 1);
}

static void stop(Session *session)
{
    SceneSession *own = (SceneSession *)session;
    probe_free(&own->probe);
    state_colours_free(&own->colours);
    shoal_sim_free(own->sim);
    if (own->printed)
        text_free(&own->printed->lines);
    free(own->printed);
}

static bool set_up(SceneSession *own, ShoalError *error)
{
    const ShoalScene *scene = own->session.subject.scene;
    Probe *probe = &own->probe;

    if (!(own->printed = allocate(1, sizeof *own->printed, error)))
        return false;
    own->printed->log = own->session.subject.log;
    const ShoalSimOptions options = {.log = keep_line, .log_context = own->printed};
    if (!(own->sim = shoal_sim_create_with(scene, own->session.device, options, error)) ||
        !pieces_create(&probe->pieces, figure_of_body, own, scene->body_count, error) ||
        (own->sim->swarm && !specks_start(&probe->specks, own->sim->swarm, error)))
        return false;
    own->session.clock = (SessionClock){.timestep = scene->timestep};
    probe->batch = own->sim->batch;
    probe->backdrop = backdrop_of_tanks(
        1, scene->container,
        pieces_scale(&probe->pieces, own->sim->swarm ? scene->particles.spacing / 2 : 0));
    probe->backdrop.has_ground = scene->has_ground;
    probe->backdrop.contact_force = typical_weight(scene);
    const ShoalAssembly *assembly = assembly_of(own).assembly;
    if (assembly)
        growth_view_scale(probe, &assembly->tank, scene->timestep);
    add_scenery(&probe->backdrop, scene);
    return probe_start(probe, error);
}

static bool start(Session *session, ShoalError *error)
{
    SceneSession fresh = {.session = *session};
    const bool ok = set_up(&fresh, error);
    stop(ok ? session : &fresh.session);
    if (ok)
        *(SceneSession *)session = fresh;
    return ok;
}

static bool step(Session *session, uint64_t steps, ShoalError *error)
{
    ShoalSim *sim = ((SceneSession *)session)->sim;
    const bool ok = shoal_sim_step(sim, steps, error);
    session->clock.step = shoal_sim_info(sim).steps;
    session->clock.is_over = shoal_sim_info(sim).has_ended;
    session->clock.seconds = (double)session->clock.step * session->clock.timestep;
    return ok;
}

static bool capture_assembly(const SceneSession *own, Snapshot *snapshot, ShoalError *error)
{
    const AssemblyRun run = assembly_of(own);
    if (!run.assembly)
        return true;
    snapshot->tank = run.assembly->tank;
    return growth_view_capture(&run, &own->probe, own->session.clock.timestep,
                               run.batch->worlds[batch_world(run.batch, 0)].end == END_STALLED,
                               snapshot, error);
}

static bool show_states(SceneSession *own, ShoalError *error)
{
    bool has_changed;
    return state_colours_update(&own->colours, own->sim, own->session.subject.scene, &has_changed,
                                error) &&
           (!has_changed || probe_repaint(&own->probe, figure_of_body, own, error));
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    SceneSession *own = (SceneSession *)session;
    Probe *probe = &own->probe;
    const bool ok = show_states(own, error) && capture_assembly(own, snapshot, error) &&
                    probe_capture(probe, wishes, snapshot, error) &&
                    handling_inspect(probe, wishes, &snapshot->inspection, error);
    snapshot->inspection.name = shoal_scene_body_name(session->subject.scene, wishes->inspected);
    if (snapshot->inspection.name && own->sim->designs->is_kinematic[wishes->inspected])
        snapshot->inspection.guise = GUISE_AWAKE;
    /* In a fluid, the device's mass includes some drag. */
    if (snapshot->inspection.body != NO_BODY && !isnan(snapshot->inspection.mass))
        snapshot->inspection.mass = session->subject.scene->bodies[wishes->inspected].mass;
    snapshot->sim = shoal_sim_info(own->sim);
    if (own->printed->lines.length > 0)
        text_append(&snapshot->printed, own->printed->lines.data, own->printed->lines.length);
    if (own->sim->worlds->failure)
        text_printf(&snapshot->fault, "%s", own->sim->worlds->failure->message);
    return ok && robot_view_capture(own->sim, wishes, snapshot, error);
}

static bool obey(Session *session, const Order *order, ShoalError *error)
{
    SceneSession *own = (SceneSession *)session;
    const AssemblyRun run = assembly_of(own);
    return order->kind == ORDER_VALVE && run.assembly
               ? growth_view_turn_valve(&run, &own->probe, order, error)
               : handling_obey(&own->probe, order, error);
}

static bool hash(const Session *session, uint32_t run, uint64_t *value, ShoalError *error)
{
    (void)run;
    return shoal_sim_state_hash(((const SceneSession *)session)->sim, value, error);
}

const SessionKind scene_session = {sizeof(SceneSession), start, stop, step, capture, obey, hash};
