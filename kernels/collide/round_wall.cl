/* A convex part inside a round wall. The wall lies behind each of its tangent planes, so the part
 * meets those that are nearest to its outermost points, which are sought from across its width. */
#include "collide/parts.cl"

#define TANGENT_STARTS 5
#define TANGENT_SEARCHES 3
/* Two planes that are this nearly parallel are one. */
#define SAME_TANGENT 0.999999f

/* Outward, from the axis through the part's furthest point near the first guess. `axis` is a point
 * on the wall's axis. */
INLINE float3 find_tangent(const Convex *part, float3 axis, float3 outward)
{
    for (uint i = 0; i < TANGENT_SEARCHES; i++)
        outward = unit_or((float3)((support_point(part, outward) - axis).xy, 0.0f), outward);
    return outward;
}

/* Returns a lower bound of the distance. */
INLINE float meet_round_wall(const State *s, const Encounter *e, uint number, uint part_count,
                             const Convex *part, float radius)
{
    const float3 axis = -e->b_to_a, off_axis = (float3)((part->centre - axis).xy, 0.0f);
    const float rough = radius - norm_of(off_axis) - part->outer_radius;
    if (!is_within_reach(e, rough))
        return rough;
    const float3 ahead = unit_or(off_axis, (float3)(1.0f, 0.0f, 0.0f)),
                 aside = (float3)(-ahead.y, ahead.x, 0.0f);
    const float spread =
        min(part->outer_radius / (norm_of(off_axis) + TINY), 4.0f) / (TANGENT_STARTS / 2);
    float3 last = 0.0f;
    float gap = FAR;
    for (int start = 0; start < TANGENT_STARTS; start++) {
        const float3 guess =
            unit_or(ahead + aside * (spread * (float)(start - TANGENT_STARTS / 2)), ahead);
        const float3 outward = find_tangent(part, axis, guess);
        if (dot(outward, last) > SAME_TANGENT)
            continue;
        last = outward;
        const Convex plane = plane_as_part((float4)(-outward, -radius - dot(outward, axis)));
        const uint own = 2 * (number + start * part_count);
        Touch touch;
        gap = min(gap, touch_parts(e, part, &plane, cached_contact_of(s, e, own), 0.0f, &touch));
        touch.number = own;
        add_touch(s, e, &touch);
    }
    /* Another point may be nearer to another part of the wall. */
    return min(gap, max(rough, 0.5f * gap));
}
