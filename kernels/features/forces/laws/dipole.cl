/* A point magnet, which feels every other one in its world. */
#include "features/forces/law.cl"

/* The magnetic constant over 4 pi. */
#define MAGNETIC_FACTOR 1e-7f

/* On the moment `m`, at `apart` from `other`. Lengths are divided out one at a time, since their
 * fifth power can underflow. */
INLINE Effect between_dipoles(float3 m, float3 other, float3 apart, float nearest)
{
    const float length = length_of(apart), nearness = 1.0f / max(length, nearest);
    const float3 n = apart * (1.0f / (length + TINY));
    const float3 source = other * (MAGNETIC_FACTOR * nearness * nearness * nearness);
    const float own_along = dot_product(m, n), source_along = dot_product(source, n);
    const float3 pull = own_along * source + source_along * m +
                        (dot_product(m, source) - 5.0f * own_along * source_along) * n;
    return (Effect){.force = 3.0f * nearness * pull,
                    .torque = cross_product(m, 3.0f * source_along * n - source)};
}

INLINE Effect dipole_effect(const Subject *body, __global const dipole_keys *keys)
{
    const State *s = body->state;
    const float3 moment = rotated(body->frame, keys->moment),
                 arm = -offset_from(body, keys->position);
    Effect sum = {(float3)(0.0f)};
    for (uint force = s->layout.wide_force_count; force < s->layout.force_count; force++) {
        if (s->forces[force].law != LAW_dipole ||
            (force >= body->own_forces.begin && force < body->own_forces.end))
            continue;
        __global const dipole_keys *other = KEYS_OF(dipole, body, force);
        const Subject seen = seen_from_force(body, force);
        const Effect effect = between_dipoles(
            moment, rotated(seen.frame, other->moment) * strength_of_force(body, force),
            offset_from(&seen, other->position) + arm, keys->radius + other->radius);
        sum.force += effect.force;
        sum.torque += effect.torque;
    }
    sum.torque += cross_product(arm, sum.force);
    return sum;
}
