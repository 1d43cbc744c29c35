/* Which particles threads and panes join, and the nearest points of those. */
#include "features/particles/swarm.cl"

INLINE uint threads_of(const Swarm *w, uint particle)
{
    return particle < w->plan.linked_count ? w->threads[particle] : 0;
}

INLINE uint ways_of(uint threads)
{
    return threads & ((1u << THREAD_WAYS) - 1);
}

INLINE uint panes_of(uint threads)
{
    return threads >> THREAD_WAYS;
}

INLINE __global const int *ends_along(const Swarm *w, uint way)
{
    return w->thread_ends + (size_t)way * w->plan.linked_count;
}

/* Itself, where no thread leads that way. */
INLINE uint end_of(const Swarm *w, uint particle, uint way)
{
    return particle + ends_along(w, way)[particle];
}

/* The particle, the ends of its two threads that bound the pane, and the corner beyond both. */
INLINE uint4 corners_of_pane(const Swarm *w, uint particle, uint pane)
{
    const uint first = (pane / 4 + 1) % THREAD_AXES + THREAD_AXES * (pane & 1),
               second = (pane / 4 + 2) % THREAD_AXES + THREAD_AXES * (pane >> 1 & 1),
               beside = end_of(w, particle, first);
    return (uint4)(particle, beside, end_of(w, particle, second), end_of(w, beside, second));
}

INLINE float3 place_of(const Swarm *w, uint particle)
{
    return w->now[particle].position.xyz;
}

INLINE float squared_gap(const Swarm *w, uint a, uint b)
{
    const float3 apart = place_of(w, a) - place_of(w, b);
    return dot_product(apart, apart);
}

/* The square of each particle's longest thread. Those of a block mostly lead equally far. */
INLINE Real longest_threads(const Swarm *w, uint first)
{
    const Vec3 own = load_knots(w, first);
    Real longest = 0.0f;
    for (uint way = 0; way < THREAD_WAYS; way++) {
        const Int ends = INT_AT(ends_along(w, way), first);
        uint lanes = lane_bits(ends != 0);
        if (!lanes)
            continue;
        const int onward = ends_along(w, way)[first + take_lane(&lanes)],
                  start = (int)first + onward;
        Vec3 other;
        if (start >= 0 && (uint)start + WIDTH <= w->plan.linked_count &&
            !any_lane((ends != 0) & (ends != onward))) {
            other = choose3(ends != 0, load_knots(w, start), own);
        } else {
            Index index;
            FOR_EACH_LANE (lane)
                index.lane[lane] = end_of(w, first + lane, way);
            other = gather_member(w->now, position, index).xyz;
        }
        longest = greater(longest, dot3(sub(other, own), sub(other, own)));
    }
    return longest;
}

/* In spacings. A thread this long is taut enough to snap this far before the lists are made again.
 */
#define TAUT_THREAD 1.3f
#define TAUT_SPARE 0.4f

INLINE bool is_taut(const Swarm *w, uint particle)
{
    const float taut = TAUT_THREAD * w->plan.spacing;
    return particle < w->plan.knot_count && w->thread_squares[particle] > taut * taut;
}

/* Of the corners, for the point of the triangle's plane that is nearest to the origin. */
INLINE float3 weights_on_plane(float3 a, float3 b, float3 c)
{
    const float3 front = cross_product(b - a, c - a);
    const float area = dot_product(front, front);
    const float of_b = dot_product(front, cross_product(c - a, a)) / (area + TINY),
                of_c = dot_product(front, cross_product(a, b - a)) / (area + TINY);
    return area > TINY ? (float3)(1.0f - of_b - of_c, of_b, of_c) : (float3)(-1.0f);
}

INLINE bool is_inside(float3 weights)
{
    return (weights.x >= 0.0f) & (weights.y >= 0.0f) & (weights.z >= 0.0f);
}

/* How far from a to b the point nearest to the origin is. */
INLINE float share_of_nearest(float3 a, float3 b)
{
    return clamp(dot_product(a, a - b) / (dot_product(a - b, a - b) + TINY), 0.0f, 1.0f);
}

/* Of the corners, with the squared distance to the origin in w. */
INLINE float4 nearest_on_triangle(float3 a, float3 b, float3 c)
{
    const float3 inner = weights_on_plane(a, b, c);
    const float ab = share_of_nearest(a, b), bc = share_of_nearest(b, c),
                ca = share_of_nearest(c, a);
    const float3 tried[4] = {(float3)(1.0f - ab, ab, 0.0f), (float3)(0.0f, 1.0f - bc, bc),
                             (float3)(ca, 0.0f, 1.0f - ca), inner};
    float4 best = FAR;
    for (uint i = is_inside(inner) ? 3 : 0; i < 3 + is_inside(inner); i++) {
        const float3 point = a * tried[i].x + b * tried[i].y + c * tried[i].z;
        best = dot_product(point, point) < best.w ? (float4)(tried[i], dot_product(point, point))
                                                  : best;
    }
    return best;
}

/* How far along each of two lines they are nearest. `apart` leads from the second's start to the
 * first's. Parallel lines give -1. */
INLINE float2 nearest_on_lines(float3 apart, float3 first, float3 second)
{
    const float3 front = cross_product(first, second);
    const float area = dot_product(front, front);
    if (area <= 1e-4f * dot_product(first, first) * dot_product(second, second))
        return -1.0f;
    return (float2)(dot_product(front, cross_product(second, apart)),
                    dot_product(front, cross_product(first, apart))) /
           area;
}
