/* Exact normals for a cylinder's side and rims. On a curve the gap hardly changes with the normal,
 * so the distance method stops about 0.1 degrees short, which is enough to keep a pile trembling.
 */
#include "collide/convex/couple.cl"

/* A normal this nearly across a cylinder's axis may belong to its side. */
#define SIDE_LEAN 0.02f
/* In radians: well above the error of the normal that is given. */
#define EDGE_PROBE 0.01f
#define RIM_ITERATIONS 2

INLINE bool touches_by_side(__global const Convex *c, float3 normal)
{
    return c->kind == PART_CYLINDER && fabs(dot(c->axes.z, normal)) < SIDE_LEAN;
}

/* Measured from its axis, a side is as exact as an edge. */
INLINE void fit_sides(__global Couple *couple, Parting *parting)
{
    const bool of_a = touches_by_side(&couple->a, parting->normal);
    const bool of_b = touches_by_side(&couple->b, parting->normal);
    if (!of_a && !of_b)
        return;
    couple->simpler_a = of_a ? capsule_around(couple->a) : couple->a;
    couple->simpler_b = of_b ? capsule_around(couple->b) : couple->b;
    Parting exact = *parting;
    if (find_nearest(&couple->simpler_a, &couple->simpler_b, 0.0f,
                     exact_to(couple->precision, true), &exact) &&
        exact.gap > parting->gap - 10.0f * couple->precision)
        *parting = exact;
}

INLINE bool touches_by_rim(__global const Convex *c, float3 normal)
{
    const float along = fabs(dot(c->axes.z, normal));
    return c->kind == PART_CYLINDER && along > 1e-3f && along < 0.999999f;
}

/* How far the point that a part touches with moves, for a small turn of the normal. */
INLINE float3 support_shift(__global const Convex *c, float3 normal, float3 turn)
{
    if (c->kind != PART_CYLINDER)
        return 0.0f;
    const float3 tangent = cross(c->axes.z, normal);
    const float sine2 = dot(tangent, tangent) + 1e-12f;
    return tangent * (c->half_edges.x * dot(tangent, turn) / (sine2 * sqrt(sine2)));
}

/* The direction of the straight edge or side with which a part crosses a rim, or zero. */
INLINE float3 crossing_edge(__global const Convex *c, float3 toward, float3 across_rim)
{
    if (c->kind == PART_CYLINDER)
        return touches_by_rim(c, toward) ? (float3)(0.0f) : c->axes.z;
    const float3 probe = EDGE_PROBE * across_rim;
    return unit_or(support_point(c, toward + probe) - support_point(c, toward - probe), 0.0f);
}

/* One step of Newton's method toward the normal that lies along the line between the two points
 * which it touches. With an edge, the normal stays at right angles to that. */
INLINE float3 straightened(__global const Couple *couple, float3 normal, float3 edge,
                           float3 across_rim)
{
    __global const Convex *a = &couple->a, *b = &couple->b;
    const bool is_free = dot(edge, edge) == 0.0f;
    const float3 n = unit_or(normal - dot(normal, edge) * edge, normal);
    const float3 u = unit_or(cross(is_free ? across_rim : edge, n), 0.0f), v = cross(n, u);
    const float3 apart = support_point(a, -n) - support_point(b, n);
    const float3 by_u = support_shift(a, n, u) + support_shift(b, n, u) + dot(apart, n) * u;
    const float3 by_v = support_shift(a, n, v) + support_shift(b, n, v) + dot(apart, n) * v;
    const float uu = dot(by_u, u), uv = dot(by_u, v), vv = dot(by_v, v);
    const float2 off = (float2)(dot(apart, u), dot(apart, v));
    const float3 turn = is_free ? ((vv * off.x - uv * off.y) * u + (uu * off.y - uv * off.x) * v) /
                                      (uu * vv - uv * uv)
                                : off.x / uu * u;
    return dot(turn, turn) < 1.0f ? unit_or(n + turn, normal) : normal;
}

OUT_OF_LINE void fit_rims(__global const Couple *couple, Parting *parting)
{
    const bool is_of_a = touches_by_rim(&couple->a, parting->normal);
    if (!is_of_a && !touches_by_rim(&couple->b, parting->normal))
        return;
    __global const Convex *rim = is_of_a ? &couple->a : &couple->b,
                          *other = is_of_a ? &couple->b : &couple->a;
    const float sign = is_of_a ? 1.0f : -1.0f;
    float3 normal = parting->normal;
    const float3 across_rim = unit_or(rim->axes.z - dot(rim->axes.z, normal) * normal, 0.0f);
    const float3 edge = crossing_edge(other, sign * normal, across_rim);
    KEEP_LOOP
    for (uint i = 0; i < RIM_ITERATIONS; i++)
        normal = straightened(couple, normal, edge, across_rim);
    if (!try_normal(couple, normal, couple->precision, parting))
        return;
    const float3 on_rim = support_point(rim, -sign * normal);
    const float3 on_other = on_rim - sign * parting->gap * normal;
    parting->on_a = is_of_a ? on_rim : on_other;
    parting->on_b = is_of_a ? on_other : on_rim;
}
