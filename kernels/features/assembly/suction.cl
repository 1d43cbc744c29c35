/* The flow into a structure's open sinks. */
#include "collide/lattice.cl"
#include "features/assembly/sink_tree.cl"

/* Adds direction over squared distance, for the sinks of one axis that face the cube. */
INLINE Vec3 add_sink_field(const State *s, uint world, uint axis, Vec3 position, Vec3 field)
{
    const float size = s->tank_settings[world].cell.w;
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
    const float per_size = 1.0f / s->tank_settings[world].cell.w;
    Quads quads;
    to_quads(&quads, vec4(position, 0.0f));
    for (uint lane = 0; lane < WIDTH; lane++) {
        const float3 point = (quads.lane[lane].xyz - lattice_origin(s, world)) * per_size + 0.5f;
        quads.lane[lane].xyz = field_of_tree(s, world, point);
    }
    return scale(from_quads(&quads).xyz, per_size * per_size);
}

/* The open sinks share one pump, which makes sources of them when it runs backward. */
INLINE Vec3 sink_flow(const State *s, uint world, Vec3 position)
{
    __global const uint *counts = s->tanks[world].sink_count;
    const uint count = counts[0] + counts[1] + counts[2];
    Vec3 field = zero3();
    if (WITH_SINK_TREE && s->layout.tree_slots) {
        field = field_by_tree(s, world, position);
    } else {
        UNROLL
        for (uint axis = 0; axis < 3; axis++)
            field = add_sink_field(s, world, axis, position, field);
    }
    const float strength = s->tank_settings[world].sink_strength * pump_share(s, world);
    const float share = count ? strength / (float)count : 0.0f;
    return scale(field, s->tanks[world].is_reversed ? -share : share);
}
