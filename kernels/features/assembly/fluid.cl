/* What the fluid does to a free cube in one step, beside drag. */
#include "collide/lattice.cl"
#include "core/noise.cl"
#include "features/assembly/sink_tree.cl"

/* Keyed on the cube's place in its own world, so a run is the same alone and in a batch. */
INLINE Draw tank_draw(const State *s, uint world, uint stream, Uint cube, Uint attempt)
{
    __global const uint *seed = s->tank_settings[world].seed;
    return philox(cube, s->worlds[world].step, stream, attempt, seed[0], seed[1]);
}

/* Adds direction over squared distance, for the sinks of one axis that face the cube. */
INLINE Vec3 add_sink_field(const State *s, uint world, uint axis, Vec3 position, Vec3 field)
{
    const float size = s->tank_settings[world].cube_size;
    __global const Sink *sink = sinks_of(s, world, axis);
    for (__global const Sink *end = sink + s->tanks[world].sink_count[axis]; sink < end; sink++) {
        const Vec3 to_sink = sub(vec3(sink->centre[0], sink->centre[1], sink->centre[2]), position);
        const Real along = axis == 0 ? to_sink.x : axis == 1 ? to_sink.y : to_sink.z;
        const Int is_in_front = (as_bits(along) ^ (int)sink->cell) >> 31;
        const Real distance2 = greater(dot3(to_sink, to_sink), 0.25f * size * size);
        const Real strength = rough_inverse_root(distance2 * distance2 * distance2);
        field = add_scaled(field, to_sink, as_real(as_bits(strength) & is_in_front));
    }
    return field;
}

INLINE Vec3 field_by_tree(const State *s, uint world, Vec3 position)
{
    const float per_size = 1.0f / s->tank_settings[world].cube_size;
    Quads quads;
    to_quads(&quads, vec4(position, 0.0f));
    for (uint lane = 0; lane < WIDTH; lane++) {
        const float3 point = (quads.lane[lane].xyz - lattice_origin(s, world)) * per_size + 0.5f;
        quads.lane[lane].xyz = field_of_tree(s, world, point);
    }
    return scale(from_quads(&quads).xyz, per_size * per_size);
}

/* The open sinks share one pump, which makes sources of them when it runs backward. */
INLINE Vec3 sink_kick(const State *s, uint world, Vec3 position)
{
    __global const uint *counts = s->tanks[world].sink_count;
    const uint count = counts[0] + counts[1] + counts[2];
    Vec3 field = zero3();
    if (s->layout.tree_slots) {
        field = field_by_tree(s, world, position);
    } else {
        UNROLL
        for (uint axis = 0; axis < 3; axis++)
            field = add_sink_field(s, world, axis, position, field);
    }
    const float kick = count ? s->tank_settings[world].sink_kick / (float)count : 0.0f;
    return scale(field, s->tanks[world].is_reversed ? -kick : kick);
}

INLINE Vec3 agitation_noise(const State *s, uint world, uint first, uint stream)
{
    const Uint cube = as_unsigned(LANE_NUMBERS) + (first - first_body(s, world));
    return gaussians(tank_draw(s, world, stream, cube, 0)).xyz;
}

/* With the drag's decay this is the exact Ornstein-Uhlenbeck update for a steady sink force, so
 * the mean energy does not depend on the timestep. */
INLINE Vec3 fluid_kick(const State *s, uint world, uint first)
{
    __global const TankSettings *tank = s->tank_settings + world;
    const Vec3 noise = agitation_noise(s, world, first, STREAM_AGITATION);
    const Vec3 position = load_block(s->position, first).xyz;
    return add_scaled(sink_kick(s, world, position), noise, tank->thermal_kick);
}

INLINE Vec3 turning_kick(const State *s, uint world, uint first)
{
    return scale(agitation_noise(s, world, first, STREAM_TURNING),
                 s->tank_settings[world].turning_kick);
}

/* Weight acts below the centre and buoyancy at it, which turns the cube's own up toward z. */
INLINE Vec3 righting_kick(const State *s, uint world, Quat orientation)
{
    const Vec3 up = axes_of(orientation).z;
    return scale(vec3(up.y, -up.x, 0.0f), s->tank_settings[world].righting_kick);
}
