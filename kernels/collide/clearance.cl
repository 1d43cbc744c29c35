/* Most neighbours in a heap are near but do not touch. These lower bounds of their distance rule
 * them out a vector of pairs at a time, and spare them a search. */
#include "collide/parts.cl"
#include "collide/separating_axis.cl"

/* Across the faces of the boxes round two bodies. */
INLINE Real gap_between_bounds(const State *s, const PairBlock *pairs)
{
    const Quat into_b = conjugate(gather(s->orientation, pairs->b));
    const Vec4 a = gather(s->shape, pairs->a), b = gather(s->shape, pairs->b);
    const Vec3 apart = offsets_between(s, pairs->a, pairs->b);
    const Boxes boxes = {axes_of(compose(into_b, gather(s->orientation, pairs->a))),
                         turned(into_b, apart), a.xyz, b.xyz};
    const Real gap =
        greater(widest_face_of_b(&boxes, gaps_across_b(&boxes)).gap, widest_face_of_a(&boxes).gap);
    return gap - (a.w + b.w + 8.0f * FLT_EPSILON * length3(apart));
}

INLINE float hull_extent(const State *s, __global const Part *hull, float3 way)
{
    __global const float4 *blocks = s->part_points + hull->first_vertex + hull->vertex_count;
    float8 most = -FAR;
    KEEP_LOOP
    for (uint i = 0; i < hull->vertex_count; i += BLOCK_ITEMS)
        most = greater_of_eights(along_columns(blocks + i, way), most);
    return greatest_of_eight(most);
}

/* How far bodies reach from their centres, or further. It is exact for those of one part, in
 * `lanes`. */
INLINE Real extents_along(const State *s, Index body, Vec3 way, uint lanes)
{
    const Vec3 own = turned(conjugate(gather(s->orientation, body)), way);
    const Vec4 shape = gather(s->shape, body);
    const Real of_bounds = dot3(magnitudes(own), shape.xyz) + shape.w;
    Index part;
    const Mask has_part = find_first_parts(s, body, &part);
    const Int kind = index_values(gather_index(s->parts, kind, part));
    const Mask is_whole = has_part & (kind != PART_TERRAIN) &
                          (index_values(gather_index(s->parts, part_count, part)) == 1);
    const Vec3 toward = turned(conjugate(gather_member(s->parts, orientation, part)), own);
    const Vec4 size = gather_member(s->parts, size, part);
    const Real across = sqrt(toward.x * toward.x + toward.y * toward.y);
    Reals core = {choose(kind == PART_CYLINDER,
                         across * size.xyz.x + magnitude(toward.z) * size.xyz.z,
                         dot3(magnitudes(toward), size.xyz))};
    const Reals x = {toward.x}, y = {toward.y}, z = {toward.z};
    for (uint hulls = lanes & lane_bits(is_whole & (kind == PART_HULL)); hulls;) {
        const uint lane = take_lane(&hulls);
        core.lane[lane] = hull_extent(s, s->parts + part.lane[lane],
                                      (float3)(x.lane[lane], y.lane[lane], z.lane[lane]));
    }
    return choose(is_whole,
                  dot3(gather_member(s->parts, centre, part).xyz, own) + core.all + size.w,
                  of_bounds);
}

/* Along the way that last parted each pair, or else between the centres. A new list has no ways. */
STAGE void widen_gaps(const State *s, const PairBlock *pairs, uint lanes, Reals *gap, Quads *ways)
{
    const Vec3 kept = gather(s->parting_ways, pairs->pair).xyz;
    const Vec3 apart = offsets_between(s, pairs->a, pairs->b);
    const Vec3 way = choose3(dot3(kept, kept) > 0.0f, kept, direction(apart));
    const Real reach = extents_along(s, pairs->a, scale(way, -1.0f), lanes) +
                       extents_along(s, pairs->b, way, lanes);
    const Real along = dot3(apart, way) - reach - 16.0f * FLT_EPSILON * (length3(apart) + reach);
    gap->all = greater(along, gap->all);
    to_quads(ways, vec4(way, 0.0f));
}

/* As record_gaps. The way is kept only if the pair is out of reach, and so will not be tested again
 * should the step be abandoned. */
INLINE void record_clearance(const State *s, uint index, float gap, float3 way)
{
    __global Pair *pair = s->pairs + index;
    const float due = (s->travel[pair->a].x + s->travel[pair->b].x) + gap;
    pair->due = due;
    if (has_array(s, parting_ways) && due >= s->horizon[pair->a] + s->horizon[pair->b])
        s->parting_ways[index] = (float4)(way, 0.0f);
}
