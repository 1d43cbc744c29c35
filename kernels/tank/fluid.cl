/* What the fluid does to a free cube in one step, beside drag. */
#include "core/noise.cl"
#include "core/state.cl"

/* Keyed on the cube's place in its own world, so a run is the same alone and in a batch. */
INLINE Draw tank_draw(const State *s, uint world, uint stream, Uint cube, Uint attempt)
{
    __global const uint *seed = s->tank_settings[world].seed;
    return philox(cube, s->worlds[world].step, stream, attempt, seed[0], seed[1]);
}

/* The sum of direction over squared distance, for the sinks that face the cube. */
INLINE Vec3 sink_field(__global const Sink *sinks, uint count, Vec3 position, float cube_size)
{
    const float nearest2 = 0.25f * cube_size * cube_size;
    Vec3 field = zero3();
    for (uint i = 0; i < count; i++) {
        __global const Sink *sink = sinks + i;
        const Vec3 to_sink = sub(spread(sink->centre), position);
        const Vec3 normal = vec3(sink->normal[0], sink->normal[1], sink->normal[2]);
        const Real distance2 = greater(dot3(to_sink, to_sink), nearest2);
        const Real strength = inverse_root_cubed(distance2);
        field = add_scaled(field, to_sink, choose(dot3(to_sink, normal) < 0.0f, strength, 0.0f));
    }
    return scale(field, INVERSE_ROOT_CUBED_FACTOR);
}

/* With the drag's decay this is the exact Ornstein-Uhlenbeck update for a steady sink force, so
 * the mean energy does not depend on the timestep. */
INLINE Vec3 fluid_kick(const State *s, uint world, uint first)
{
    __global const TankSettings *tank = s->tank_settings + world;
    const Uint cube = as_unsigned(LANE_NUMBERS) + (first - first_body(s, world));
    const Vec3 noise = gaussians(tank_draw(s, world, STREAM_AGITATION, cube, 0)).xyz;

    const uint sink_count = s->tanks[world].sink_count;
    const Vec3 field = sink_field(s->sinks + world * s->layout.sink_slots, sink_count,
                                  gather(s->position, consecutive(first)).xyz, tank->cube_size);
    const float pump_share = sink_count ? 1.0f / (float)sink_count : 0.0f;
    return add_scaled(scale(noise, tank->thermal_kick), field, tank->sink_kick * pump_share);
}

/* Weight acts below the centre and buoyancy at it, which turns the cube's own up toward z. */
INLINE Vec3 righting_kick(const State *s, uint world, Quat orientation)
{
    const Vec3 up = axes_of(orientation).z;
    return scale(vec3(up.y, -up.x, 0.0f), s->tank_settings[world].righting_kick);
}
