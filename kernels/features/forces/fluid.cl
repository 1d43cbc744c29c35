/* Drag, buoyancy and stirring. Stirring and drag together are the exact Ornstein-Uhlenbeck update
 * for a steady flow, so a free body's mean energy does not depend on the timestep. */
#include "core/noise.cl"
#include "core/rotation.cl"
#include "core/state.cl"

/* Linear and angular: velocities, kicks or accelerations. */
typedef struct Rates {
    Vec3 linear, angular;
} Rates;

/* Keyed on the body's number, so a run is the same alone and in a batch. */
INLINE Draw fluid_draw(const State *s, uint world, uint stream, Uint body, Uint attempt)
{
    __global const uint *seed = s->fluids[world].seed;
    return philox(body, s->worlds[world].step, stream, attempt, seed[0], seed[1]);
}

INLINE Vec3 stirring_noise(const State *s, uint world, uint first, uint stream)
{
    const Uint body = as_unsigned(ids_in_block(s, first)) - first_body(s, world);
    return gaussians(fluid_draw(s, world, stream, body, s->worlds[world].progress)).xyz;
}

/* Where all bodies are alike. `flow` is the fluid's velocity. */
INLINE Rates fluid_kicks(const State *s, uint world, uint first, Vec3 flow, Vec3 noise)
{
    __global const Fluid *fluid = s->fluids + world;
    const float stirring = s->stirring[world];
    Rates kicks = {
        add_scaled(scale(flow, fluid->entrainment), noise, stirring * fluid->thermal_kick),
        zero3()};
    if (fluid->turning_kick > 0.0f)
        kicks.angular =
            scale(stirring_noise(s, world, first, STREAM_TURNING), stirring * fluid->turning_kick);
    /* Weight acts below the centre and buoyancy at it, which turns the body's own up toward z. */
    if (fluid->righting_kick > 0.0f) {
        const Vec3 up = axes_of(load_block(s->orientation, first)).z;
        kicks.angular = add_scaled(kicks.angular, vec3(up.y, -up.x, 0.0f), fluid->righting_kick);
    }
    return kicks;
}

/* For any bodies. It is taken half way through the slice's turn, or a float would rock ever more.
 */
STAGE Rates fluid_accelerations(const State *s, uint world, uint first, Vec3 flow)
{
    __global const Fluid *fluid = s->fluids + world;
    const Vec3 spin = load_block(s->spin, first).xyz,
               turn = scale(spin, 0.5f * s->stepping.timestep);
    const Mat3 axes =
        axes_of(compose(rotation_by(turn, length3(turn)), load_block(s->orientation, first)));
    const Vec3 slip = transform_back(axes, sub(flow, load_block(s->velocity, first).xyz));
    const Vec3 righting = cross3(transform_back(axes, spread(fluid->gravity)),
                                 load_member(s->immersions, buoyant_moment, first).xyz);
    Vec3 linear = product(load_member(s->immersions, drag, first).xyz, slip);
    Vec3 angular =
        sub(product(load_block(s->mobility, first).xyz, righting),
            product(load_member(s->immersions, spin_drag, first).xyz, transform_back(axes, spin)));
    const float gain = s->stirring[world] * sqrt(slices_in_step(s));
    if (fluid->thermal_kick > 0.0f)
        linear = add_scaled(linear,
                            product(load_member(s->immersions, noise, first).xyz,
                                    stirring_noise(s, world, first, STREAM_AGITATION)),
                            gain);
    if (fluid->turning_kick > 0.0f)
        angular = add_scaled(angular,
                             product(load_member(s->immersions, spin_noise, first).xyz,
                                     stirring_noise(s, world, first, STREAM_TURNING)),
                             gain);
    return (Rates){add(transform(axes, linear), load_member(s->immersions, lift, first).xyz),
                   transform(axes, angular)};
}
