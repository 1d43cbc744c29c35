/* The forces and torques that a user holds on bodies. */
#include "core/rotation.cl"
#include "core/state.cl"
#include "features/forces/fluid.cl"
#include "features/joints/rest.cl"

INLINE bool has_pushes(const State *s)
{
    return has_array(s, pushes);
}

STAGE Rates accelerations_of_pushes(const State *s, uint first)
{
    const Vec4 mobility = load_block(s->mobility, first);
    const Mat3 axes = axes_of(load_block(s->orientation, first));
    const Vec3 torque = transform_back(axes, load_member(s->pushes, torque, first).xyz);
    return (Rates){scale(load_member(s->pushes, force, first).xyz, mobility.w),
                   transform(axes, product(mobility.xyz, torque))};
}

/* What a steady acceleration of 1 adds to a velocity of which drag leaves this share. */
INLINE float damped_response(const State *s, float decay)
{
    return s->stepping.timestep * (decay < 0.999f ? (decay - 1.0f) / log(decay) : 1.0f);
}

/* A weak push moves a body too slowly to keep it awake. */
INLINE void rouse_if_pushed(const State *s, uint world, uint body)
{
    const Push push = s->pushes[body];
    if (any(push.force != 0.0f) || any(push.torque != 0.0f))
        rouse(s, world, body);
}
