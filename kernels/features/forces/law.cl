/* What a force law sees, and what it gives back. The law NAME is a function
 *
 *     Effect NAME_effect(const Subject *body, __global const NAME_keys *keys)
 *
 * in laws/NAME.cl, or in a user's NAME.cl. The host writes the struct of keys from its table: a
 * float for each number, and a float3 for each vector.
 *
 * A force is held through a slice. Poses and the time are those foreseen for its middle, which
 * makes the step a leapfrog: it adds no energy. */
#include "core/rotation.cl"
#include "core/state.cl"

/* Along the world's axes. The torque is about the centre of mass, and a flow acts through drag. */
typedef struct Effect {
    float3 force, torque, flow;
} Effect;

/* The body that is acted on. */
typedef struct Subject {
    float3 position; /* From the origin of the keys' frame, along the world's axes. */
    float4 frame;    /* From that frame's axes to the world's. */
    float3 velocity, spin;
    float4 orientation;
    float mass;
    float radius; /* Of the largest ball inside it. */
    float time;
    uint world, slot;
    Span own_forces; /* The forces that act on it alone. */
    const State *state;
    int *turns_left; /* For the loops of a user's law. */
} Subject;

/* From a point in the keys' frame to the body's centre of mass. */
INLINE float3 offset_from(const Subject *body, float3 point)
{
    return body->position - rotated(body->frame, point);
}

/* By the vector's length, in radians. */
INLINE float4 rotation_about(float3 turn)
{
    const float angle = length_of(turn);
    return (float4)(turn * (sin(0.5f * angle) / (angle + TINY)), cos(0.5f * angle));
}

INLINE float4 orientation_midway(const State *s, uint slot)
{
    return after(rotation_about(s->spin[slot].xyz * (0.5f * s->stepping.timestep)),
                 s->orientation[slot]);
}

/* The same body, seen from the frame of one of its world's forces. */
INLINE Subject seen_from_force(const Subject *body, uint force)
{
    const State *s = body->state;
    __global const Force *own = s->forces + force;
    const uint mount = own->mount ? numbered_body(s, body->world, own->mount - 1)
                                  : scenery_slot(s, body->world, SCENERY_FLOOR);
    const float4 turn = orientation_midway(s, mount);
    const float3 travel = (body->velocity - s->velocity[mount].xyz) * (0.5f * s->stepping.timestep);
    Subject seen = *body;
    seen.position = offset_between(s, body->slot, mount) - rotated(turn, own->anchor.xyz) + travel;
    seen.frame = after(turn, own->turn);
    return seen;
}

INLINE __global const float4 *slots_of_force(const Subject *body, uint force)
{
    const State *s = body->state;
    return s->force_keys + (body->world * s->layout.force_count + force) * FORCE_KEY_SLOTS;
}

#define KEYS_OF(law, body, force) ((__global const law##_keys *)(slots_of_force(body, force) + 1))

INLINE float signal_now(const State *s, uint world, Signal signal)
{
    const uint step = s->worlds[world].step;
    if (step < signal.first_step || step >= signal.end_step)
        return 0.0f;
    if (!signal.rate)
        return 1.0f;
    const float share = share_of_step_taken(s, world) + 0.5f / slices_in_step(s);
    const uint phase = signal.phase + signal.rate * (step - signal.first_step) +
                       (uint)(share * (float)signal.rate);
    return signal.duty ? (float)(phase < signal.duty) : sinpi((float)phase * 0x1p-31f);
}

/* A source on a connector is shut once that has docked. */
INLINE float strength_of_force(const Subject *body, uint force)
{
    const State *s = body->state;
    __global const Force *own = s->forces + force;
    if (own->mount && s->role[numbered_body(s, body->world, own->mount - 1)] <= ROLE_ABSENT)
        return 0.0f;
    const uint port = body->world * s->layout.connector_slots + own->connector - 1;
    if (own->connector &&
        (s->docking[port] == DOCKING_OFF || (own->is_source && s->ports[port].partner)))
        return 0.0f;
    return slots_of_force(body, force)->x * signal_now(s, body->world, own->signal);
}
