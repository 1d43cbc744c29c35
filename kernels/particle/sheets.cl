/* To grains, liquids and the like, a particle of cloth is a disc that lies in the cloth. Balls
 * would let them wedge the threads apart. */
#include "particle/swarm.cl"

/* The disc's radius, in distances to the neighbours. Those on a hem are balls. */
#define DISC_PER_PITCH 0.5f

INLINE void find_facing(const Swarm *w, uint particle)
{
    const uint row = w->sheet_rows[particle];
    if (row == NOT_IN_SHEET)
        return;
    if (row == ON_HEM) {
        w->facings[particle] = (float4)(0.0f, 0.0f, 0.0f, TINY);
        return;
    }
    __global const Sample *own = w->now + particle;
    const float3 along = own[1].position.xyz - own[-1].position.xyz,
                 across = own[row].position.xyz - own[-(int)row].position.xyz,
                 area = cross_product(along, across);
    const float size = length_of(area) + TINY;
    w->facings[particle] = (float4)(area / size, (0.5f * DISC_PER_PITCH) * sqrt(size));
}

/* From the nearest point of the disc, where just one of the two is of cloth. */
INLINE Vec3 apart_from_disc(Vec3 apart, Vec4 own, Vec4 other)
{
    const Vec3 normal = add(own.xyz, other.xyz);
    const Vec3 sideways = add_scaled(apart, normal, -dot3(apart, normal));
    const Real share = lesser((own.w + other.w) / (length3(sideways) + TINY), 1.0f);
    return choose3((own.w > 0.0f) != (other.w > 0.0f), add_scaled(apart, sideways, -share), apart);
}
