/* Which particles a thread of cloth or rope joins, and the nearest points of threads and panes. A
 * pane is the cloth between four particles. */
#include "particle/swarm.cl"

/* Way k leads along the row if it is even, and onward if it is under two. */
#define THREAD_WAYS 4

INLINE uint threads_of(const Swarm *w, uint particle)
{
    return particle < w->plan.linked_count ? w->threads[particle] : 0;
}

INLINE bool has_thread(uint threads, uint way)
{
    return threads >> way & 1;
}

/* It wraps round where the way leads back. */
INLINE uint stride_of(uint threads, uint way)
{
    const uint stride = way % 2 ? threads >> THREAD_ROW_SHIFT : 1;
    return way < 2 ? stride : -stride;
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

/* The square of each particle's longest thread. */
INLINE Real longest_threads(const Swarm *w, uint first)
{
    const Vec3 own = load_member(w->now, position, first).xyz;
    Real longest = 0.0f;
    UNROLL
    for (uint way = 0; way < THREAD_WAYS; way++) {
        Index other;
        FOR_EACH_LANE (lane) {
            const uint threads = w->threads[first + lane];
            other.lane[lane] = first + lane + has_thread(threads, way) * stride_of(threads, way);
        }
        const Vec3 apart = sub(gather_member(w->now, position, other).xyz, own);
        longest = greater(longest, dot3(apart, apart));
    }
    return longest;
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
