/* Sums the forces that a scene lists on each body. The host defines FORCE_LAWS, and includes their
 * files before this one. */
#include "features/forces/law.cl"
#include "features/own_code/faults.cl"

#ifndef FORCE_LAWS
#define FORCE_LAWS(X)
#endif

/* The first of the forces on one body alone that is on this one or a later one. */
INLINE uint first_force_from(const State *s, uint body)
{
    uint low = s->layout.wide_force_count;
    for (uint high = s->layout.force_count; low < high;) {
        const uint middle = (low + high) / 2;
        if (s->forces[middle].first_body < body)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#ifdef WITH_OWN_LAWS
#define CALLS_OWN_LAWS
INLINE Effect call_own_law(const Subject *body, uint force);

INLINE Effect checked_effect(const Subject *body, Effect effect, uint place)
{
    const bool is_finite =
        all(isfinite(effect.force) & isfinite(effect.torque) & isfinite(effect.flow));
    return require_of_own_code(body->state, body->world, is_finite, FAULT_NOT_FINITE, place)
               ? effect
               : (Effect){(float3)(0.0f)};
}
#endif

INLINE Effect effect_of_own_law(Subject seen, uint force)
{
#ifdef WITH_OWN_LAWS
    int turns_left = MOST_OWN_TURNS;
    seen.turns_left = &turns_left;
    return call_own_law(&seen, force);
#else
    return (Effect){(float3)(0.0f)};
#endif
}

#define CALL_LAW(law)                                                                              \
    case LAW_##law:                                                                                \
        return law##_effect(seen, KEYS_OF(law, seen, force));

INLINE Effect effect_of_law(const Subject *seen, uint force)
{
    switch (seen->state->forces[force].law) {
        FORCE_LAWS(CALL_LAW)
    default:
        return effect_of_own_law(*seen, force);
    }
}

INLINE Effect sum_effects(const Subject *body)
{
    const State *s = body->state;
    const uint number = number_of(s, body->world, body->slot), wide = s->layout.wide_force_count;
    Effect sum = {(float3)(0.0f)};
    for (uint i = 0; i < wide + body->own_forces.end - body->own_forces.begin; i++) {
        const uint force = i < wide ? i : body->own_forces.begin + i - wide;
        __global const Force *own = s->forces + force;
        const bool is_named = number >= own->first_body && number < own->end_body;
        const float strength =
            is_named != (own->is_source != 0) ? strength_of_force(body, force) : 0.0f;
        if (strength == 0.0f)
            continue;
        const Subject seen = seen_from_force(body, force);
        const Effect effect = effect_of_law(&seen, force);
        sum.force += strength * effect.force;
        sum.torque += strength * effect.torque;
        sum.flow += strength * effect.flow;
    }
    return sum;
}

/* Of a tensor that is diagonal along the body's axes. */
INLINE float3 along_axes(const Subject *body, float3 diagonal, float3 v)
{
    return rotated(body->orientation, diagonal * rotated(undone(body->orientation), v));
}

STAGE void sum_forces(const State *s, uint world, uint slot)
{
    s->accelerations[slot] = (Speeds){(float4)(0.0f)};
    if (s->role[slot] != ROLE_DYNAMIC)
        return;
    const uint number = number_of(s, world, slot);
    const float4 mobility = s->mobility[slot];
    const float4 drag =
        has_array(s, immersions) ? s->immersions[slot].drag : (float4)(0.0f, 0.0f, 0.0f, 1.0f);
    const float steps = (float)s->worlds[world].step + share_of_step_taken(s, world);
    const Subject body = {
        .velocity = s->velocity[slot].xyz,
        .spin = s->spin[slot].xyz,
        .orientation = orientation_midway(s, slot),
        .mass = drag.w / mobility.w,
        .radius = s->inner_radius[slot],
        .time = steps * step_length(s) + 0.5f * s->stepping.timestep,
        .world = world,
        .slot = slot,
        .own_forces = {first_force_from(s, number), first_force_from(s, number + 1)},
        .state = s};
    const Effect sum = sum_effects(&body);
    s->accelerations[slot] =
        (Speeds){(float4)(sum.force * mobility.w + along_axes(&body, drag.xyz, sum.flow), 0.0f),
                 (float4)(along_axes(&body, mobility.xyz, sum.torque), 0.0f)};
}
