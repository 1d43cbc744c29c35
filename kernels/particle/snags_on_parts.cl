/* Snags of a swatch on a convex part of a body. */
#include "particle/swatches.cl"

/* In spacings. */
#define SLENDER_RADIUS 1.5f
#define FINEST_BRACKET 0.1f
/* A body that is further through started there. */
#define DEEPEST_PIERCING 0.5f

/* The plane that parts a point from a part, with its distance from the particle in w. */
OUT_OF_LINE float4 plane_toward(const Convex *part, float3 point)
{
    Convex moved = *part;
    moved.centre -= point;
    const float4 plane = nearest_on_part(&moved);
    return (float4)(plane.xyz, plane.w - dot_product(plane.xyz, point));
}

/* It closes in on where the thread stops nearing the part. The blend of the planes on both sides
 * of that lies along the thread, and is never further from it than the part is. */
STAGE void snag_edge(const Swarm *w, Snagger *snagger, const Swatch *swatch, const Convex *part,
                     uint corner, float4 before)
{
    const float3 edge = swatch->corners[corner];
    if (dot_product(before.xyz, edge) >= 0.0f ||
        before.w + dot_product(before.xyz, edge) > swatch->range)
        return;
    float4 after = plane_toward(part, edge);
    if (dot_product(after.xyz, edge) <= 0.0f)
        return;
    const float finest = max(FINEST_BRACKET * w->plan.spacing / length_of(edge), 0x1p-12f);
    for (float low = 0.0f, width = 1.0f;; width *= 0.5f) {
        const float down = -dot_product(before.xyz, edge),
                    share = down / (down + dot_product(after.xyz, edge));
        const float4 blend = before + (after - before) * share;
        const float size = length_of(blend.xyz);
        if (blend.w > swatch->range * size)
            return;
        if (width <= finest) {
            if (size > 0.3f && blend.w > -DEEPEST_PIERCING * w->plan.spacing)
                { const Spot spot = spot_on_edge(corner, low + width * share, blend / size);
 snag_spot(w, snagger, swatch, &spot); }
            return;
        }
        const float middle = low + 0.5f * width;
        const float4 plane = plane_toward(part, edge * middle);
        if (dot_product(plane.xyz, edge) < 0.0f) {
            before = plane;
            low = middle;
        } else {
            after = plane;
        }
    }
}

INLINE void snag_triangle(const Swarm *w, Snagger *snagger, const Swatch *swatch,
                          const Convex *part, uint2 corners)
{
    const float3 side = swatch->corners[corners.x], diagonal = swatch->corners[corners.y],
                 front = unit_or(cross_product(side, diagonal), 0.0f),
                 normal = dot_product(front, part->centre) < 0.0f ? front : -front;
    const float3 tip = support_point(part, normal);
    const float3 weights = weights_on_plane(-tip, side - tip, diagonal - tip);
    const Spot spot = {corners, weights.yz, (float4)(normal, -dot_product(normal, tip) - part->skin)};
    if (is_inside(weights) && spot.plane.w < swatch->range &&
        spot.plane.w > -DEEPEST_PIERCING * w->plan.spacing)
        snag_spot(w, snagger, swatch, &spot);
}

/* Whether it would settle in the dimples between the balls. */
INLINE bool is_slender(const Convex *part, float spacing)
{
    const float3 half_edges = part->half_edges;
    const float middle =
        max(min(half_edges.x, half_edges.y), min(max(half_edges.x, half_edges.y), half_edges.z));
    return middle + part->skin < SLENDER_RADIUS * spacing;
}

INLINE void snag_part(const Swarm *w, Snagger *snagger, Swatch *swatch, const Convex *part)
{
    set_reach(w, swatch, is_slender(part, w->plan.spacing) ? SNAG_REACH : BLUNT_SNAG_REACH);
    const float4 plane = plane_toward(part, 0.0f);
    float nearest = 0.0f;
    for (uint i = 1; i < SWATCH_CORNERS; i++)
        nearest = min(nearest, dot_product(plane.xyz, swatch->corners[i]));
    if (plane.w + nearest > swatch->range)
        return;
    /* A pin may be in a body. What hangs from it there is left to the balls. */
    uint open = swatch->present;
    for (uint corners = open; corners;) {
        const uint i = take_lane(&corners);
        if (!is_fixed_against(w, swatch->knots[i], swatch->body))
            continue;
        const float4 own = plane_toward(part, swatch->corners[i]);
        open &= ~((uint)(own.w + dot_product(own.xyz, swatch->corners[i]) < swatch->reach) << i);
    }
    if (!(open & 1))
        return;
    const Spot ball = spot_on_edge(0, 0.0f, plane);
    if (plane.w > 0.0f && plane.w < swatch->range)
        snag_spot(w, snagger, swatch, &ball);
    for (uint corners = open & ~1u; corners;)
        snag_edge(w, snagger, swatch, part, take_lane(&corners), plane);
    for (uint i = 0; i < SWATCH_TRIANGLES; i++)
        if (has_both_corners(open, corners_of_triangle(i)))
            snag_triangle(w, snagger, swatch, part, corners_of_triangle(i));
}
