/* What bodies get in return from particles. It is summed in fixed point, so in any order. */
#include "features/particles/soaks.cl"

INLINE float3 arm_in_spacings(const Swarm *w, uint body, float3 point)
{
    return (point - place_of_body(w, body) - w->world->motion[body].shift.xyz) / w->plan.spacing;
}

/* Takes the force on the particle. */
INLINE void shove_body(const Swarm *w, uint body, float3 point, float3 force)
{
    if (!is_moving(w, body))
        return;
    const float3 impulse = force * (-w->time * w->plan.shove_unit);
    const float3 moment = cross_product(arm_in_spacings(w, body, point), impulse);
    const float parts[6] = {impulse.x, impulse.y, impulse.z, moment.x, moment.y, moment.z};
    UNROLL
    for (uint i = 0; i < 6; i++)
        shared_add_long(w->shoves[body].sum[i], (long)parts[i]);
}

/* For contact sensors, which read the end of a step. */
INLINE void touch_body(const Swarm *w, uint body, float pressing)
{
    if (w->substep + 1 == w->world->stepping.substeps && body < w->world->settings->body_count &&
        pressing > 0.0f)
        shared_add_long(w->shoves[body].touch, (long)(pressing * pressure_unit(w)));
}

INLINE void settle_touch(const Swarm *w, uint body)
{
    w->touches[body] = (float)total_of(w->shoves[body].touch) / pressure_unit(w);
}

/* Before the bodies' own solver takes the substep. It must not take this for a contact's doing. */
INLINE void kick_body(const Swarm *w, uint body)
{
    const State *s = w->world;
    __global Shove *shove = w->shoves + body;
    if (shove->crowd == 0 || !is_moving(w, body))
        return;
    float parts[6];
    for (uint i = 0; i < 6; i++)
        parts[i] =
            (float)upsample((int)plain_swap(shove->sum[i] + 1, 0), plain_swap(shove->sum[i], 0)) /
            w->plan.shove_unit;
    const Wrench closing =
        w->plan.slots[LIST_OF_LIQUID] ? close_surface(w, body) : (Wrench){0.0f, 0.0f};
    const float3 impulse = (float3)(parts[0], parts[1], parts[2]) + closing.force * w->time,
                 twist = (float3)(parts[3], parts[4], parts[5]) + closing.moment * w->time;
    const float4 turn = present_orientation(s, body), mobility = s->mobility[body];
    const float3 moment = rotated(undone(turn), twist * w->plan.spacing);
    const float4 velocity = (float4)(impulse, 0.0f) * mobility.w;
    const float4 spin = (float4)(rotated(turn, mobility.xyz * moment), 0.0f);
    s->motion[body].velocity += velocity;
    s->motion[body].spin += spin;
    if (w->substep > 0) {
        s->substep_start[body].velocity += velocity;
        s->substep_start[body].spin += spin;
    }
    if (is_gripping(velocity.xyz))
        s->colouring[body].colours_used |= 1; /* It is not in free flight. */
}
