/* A session on a trajectory file. It shows the last frame that the clock has reached. */
#include <stdlib.h>
#include <string.h>

#include "base/cursor.h"
#include "io/trajectory/trajectory_file.h"
#include "tools/viewer/playback/session.h"
#include "tools/viewer/playback/structure.h"

typedef struct TrajectorySession {
    Session session;
    TrajectoryFile *file;
    TrajectoryContents contents;
    size_t index; /* Of the frame and the pieces, if the frame has bodies. */
    Frame frame;
    size_t body_count; /* The rest of the frame is particles. */
    Pieces pieces;
} TrajectorySession;

static bool start(Session *session, ShoalError *error)
{
    TrajectorySession *own = (TrajectorySession *)session;
    if (!(own->file = trajectory_file_open(session->subject.name, error)))
        return false;
    own->contents = trajectory_file_contents(own->file);
    session->clock =
        (SessionClock){.first_step = trajectory_file_step(own->file, 0),
                       .last_step = trajectory_file_step(own->file, own->contents.frame_count - 1),
                       .timestep = own->contents.legend->kinds->timestep};
    return recording_step(session, 0, error);
}

static void forget_frame(TrajectorySession *own)
{
    free(own->frame.bodies);
    own->frame.bodies = NULL;
    pieces_free(&own->pieces);
}

static void stop(Session *session)
{
    TrajectorySession *own = (TrajectorySession *)session;
    forget_frame(own);
    trajectory_file_free(own->file);
}

static size_t current_index(const TrajectorySession *own)
{
    size_t low = 0, high = own->contents.frame_count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(trajectory_file_step(own->file, middle) <= own->session.clock.step ? &low : &high) =
            middle;
    }
    return low;
}

static Vector vector_of_floats(const float v[3])
{
    return (Vector){{v[0], v[1], v[2]}};
}

static enum Guise guise_of(const Legend *legend, const FrameBody *body)
{
    if (body->status == BODY_FIXED)
        return legend_is_locked(legend, body->kind) ? GUISE_PLACED : GUISE_STATIC;
    return body->status == BODY_ASLEEP ? GUISE_ASLEEP : GUISE_AWAKE;
}

static Figure figure_of_body(void *context, size_t index)
{
    const TrajectorySession *own = context;
    const FrameBody *body = &own->frame.bodies[index];
    const SceneBody *kind = &own->contents.legend->kinds->bodies[body->kind];
    const Rotation turn = {body->orientation[0], vector_of_floats(body->orientation + 1)};
    return (Figure){
        .collider = &kind->collider,
        .appearance = kind->appearance,
        .scale = body->scale,
        .position = vector_of_floats(body->position),
        .turn = turn,
        .duty = legend_is_locked(own->contents.legend, body->kind)
                    ? DUTY_STATIC
                    : duty_of(&kind->collider, kind->appearance, body->status == BODY_FIXED, turn),
        .tag = (uint32_t)guise_of(own->contents.legend, body) << GUISE_SHIFT |
               (body->id & NUMBER_MASK),
        .value = (float)vector_length(vector_of_floats(body->velocity)),
    };
}

static size_t count_bodies(const Legend *legend, const Frame *frame)
{
    size_t count = frame->count;
    while (count > 0 && legend_matter(legend, frame->bodies[count - 1].kind) != MATTER_KINDS)
        count--;
    return count;
}

static bool load_frame(TrajectorySession *own, ShoalError *error)
{
    const size_t index = current_index(own);
    if (own->frame.bodies && own->index == index)
        return true;
    forget_frame(own);
    own->index = index;
    const bool is_read = trajectory_file_read(own->file, index, &own->frame, error);
    own->body_count = count_bodies(own->contents.legend, &own->frame);
    if (is_read && pieces_create(&own->pieces, figure_of_body, own, own->body_count, error))
        return true;
    forget_frame(own);
    return false;
}

/* Returns the sum of their squared speeds. */
static double add_specks(const TrajectorySession *own, Snapshot *snapshot, Bounds *bounds)
{
    const Legend *legend = own->contents.legend;
    const FrameBody *particles = own->frame.bodies + own->body_count;
    Speck *specks = snapshot->outlets[CHANNEL_SPECKS].mapped;
    double squared_speeds = 0;
    snapshot->particles = snapshot->counts[CHANNEL_SPECKS];
    for (uint32_t i = 0, first = 0; i < snapshot->particles; i++) {
        const SceneBody *kind = &legend->kinds->bodies[particles[i].kind];
        const Vector position = vector_of_floats(particles[i].position);
        const double radius = particles[i].scale * kind->collider.radius,
                     speed = vector_length(vector_of_floats(particles[i].velocity));
        specks[i] = (Speck){float4_of(position, radius), {.w = (float)speed}};
        bounds_include(bounds, position, radius);
        squared_speeds += speed * speed;
        if (i + 1 < snapshot->particles && particles[i + 1].kind == particles[i].kind)
            continue;
        const SpeckGroup group = {.kind = legend_matter(legend, particles[i].kind),
                                  .colour = kind->appearance.colour,
                                  .first = first,
                                  .count = i + 1 - first};
        ARRAY_ADD(&snapshot->speck_groups, group);
        first = i + 1;
    }
    return squared_speeds;
}

static void take_census(TrajectorySession *own, const Wishes *wishes, Snapshot *snapshot)
{
    const Legend *legend = own->contents.legend;
    Bounds bounds = NO_BOUNDS;
    double squared_speeds = add_specks(own, snapshot, &bounds);
    for (size_t i = 0; i < own->body_count; i++) {
        const FrameBody *body = &own->frame.bodies[i];
        const Figure figure = figure_of_body(own, i);
        const Vector velocity = vector_of_floats(body->velocity);
        snapshot->numbers = body->id < snapshot->numbers ? snapshot->numbers : body->id + 1;
        snapshot->placed += guise_of(legend, body) == GUISE_PLACED;
        if (body->id == wishes->inspected)
            snapshot->inspection = (Inspection){.body = body->id,
                                                .guise = guise_of(legend, body),
                                                .mass = NAN,
                                                .position = figure.position,
                                                .velocity = velocity,
                                                .spin = vector_of_floats(body->angular_velocity)};
        if (figure.duty != DUTY_MOVING) {
            Bounds fixed = NO_BOUNDS;
            bounds_include_collider(&fixed, figure.collider, figure.scale, figure.position,
                                    figure.turn);
            backdrop_add_scenery(&snapshot->backdrop, fixed, figure.duty == DUTY_WALL);
            continue;
        }
        bounds_include(&bounds, figure.position,
                       figure.scale * collider_radius_about(figure.collider, (double[3]){0}));
        squared_speeds += vector_dot(velocity, velocity);
        snapshot->moving_bodies++;
    }
    snapshot->placed /= legend->part_bodies;
    snapshot->rms_speed =
        sqrt(squared_speeds / fmax(snapshot->moving_bodies + snapshot->particles, 1));
    backdrop_enclose(&snapshot->backdrop, bounds);
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    TrajectorySession *own = (TrajectorySession *)session;
    const Legend *legend = own->contents.legend;
    if (!load_frame(own, error))
        return false;
    snapshot->counts[CHANNEL_SPECKS] = (uint32_t)(own->frame.count - own->body_count);
    snapshot->needs[CHANNEL_SPECKS] = snapshot->counts[CHANNEL_SPECKS] * sizeof(Speck);
    snapshot_take_pieces(snapshot, &own->pieces);
    if (!snapshot_has_room(snapshot))
        return true;
    snapshot->clock.step = own->frame.step;
    snapshot->clock.seconds = own->frame.time;
    if (legend->group_count > 0)
        snapshot->particle_radius =
            legend->kinds->bodies[legend->kinds->body_count - 1].collider.radius;
    snapshot->backdrop = backdrop_of_tanks(1, legend->container,
                                           pieces_scale(&own->pieces, snapshot->particle_radius));
    snapshot->backdrop.has_ground |= legend->kinds->has_ground;
    if (legend->locked_kinds > 0)
        snapshot->part_noun =
            structure_part_noun(&legend->kinds->bodies[legend->kinds->body_count - 1].collider,
                                legend->part_bodies > 1);
    take_census(own, wishes, snapshot);
    return true;
}

/* A single step is to the next frame. */
static bool obey(Session *session, const Order *order, ShoalError *error)
{
    const TrajectorySession *own = (TrajectorySession *)session;
    const size_t next = current_index(own) + 1;
    if (order->kind != ORDER_STEP || next == own->contents.frame_count)
        return recording_obey(session, order, error);
    return recording_step(session, trajectory_file_step(own->file, next) - session->clock.step,
                          error);
}

const SessionKind trajectory_session = {
    sizeof(TrajectorySession), start, stop, recording_step, capture, obey, NULL};
