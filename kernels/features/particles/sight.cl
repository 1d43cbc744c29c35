/* Where the ray of a range sensor meets particles. */
#include "features/particles/swarm.cl"
#include "shared/ray.h"

/* In spacings. A ray that passes this near meets a particle, so none slips through a lattice. */
#define SEEN_RADIUS 0.75f

/* What a ray can meet, as the last step left it. */
typedef struct Sight {
    __global const Sample *settled;
    __global const uint *first_step;
    __global const float4 *traits;
    float spacing;
    uint step;
} Sight;

/* Each particle is a disc that faces the ray, from the near side of its ball. */
INLINE Real distances_in_block(const Sight *sight, uint first, float3 origin, float3 heading)
{
    const Vec3 way = spread((float4)(heading, 0.0f)),
               apart = sub(load_member(sight->settled, position, first).xyz,
                           spread((float4)(origin, 0.0f)));
    const Real along = dot3(apart, way);
    const Vec3 miss = add_scaled(apart, way, -along);
    const float radius = SEEN_RADIUS * sight->spacing;
    const Mask is_met = (along > 0.0f) & (dot3(miss, miss) < radius * radius) &
                        (as_unsigned(INT_AT(sight->first_step, first)) <= sight->step);
    return choose(is_met, greater(along - load_block(sight->traits, first).xyz.y, 0.0f), FAR);
}

INLINE void shorten_ray(const Sight *sight, uint count, float3 origin, float3 heading,
                        __global uint *distance)
{
    Reals nearest = {FAR};
    FOR_EACH_BLOCK (first, 0, count)
        nearest.all = lesser(nearest.all, distances_in_block(sight, first, origin, heading));
    /* Floats of one sign are in the order of their bits. */
    FOR_EACH_LANE (lane)
        if (nearest.lane[lane] < FAR)
            atomic_min(distance, as_uint(fabs(nearest.lane[lane])));
}
