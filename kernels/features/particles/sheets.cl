/* To grains, liquids and the like, a particle of cloth is a disc that lies in the cloth. Balls
 * would let them wedge the threads apart. */
#include "features/particles/swarm.cl"

/* The disc's radius, in distances to the neighbours. Those on a hem are balls. */
#define DISC_PER_PITCH 0.5f
/* In spacings. The radius that the discs leave open, however the cloth is stretched. */
#define WIDEST_PINHOLE 0.25f
/* In spacings. Lists span the holes of a cloth until half their diagonal is this long. */
#define SPANNED_HOLE 0.85f

INLINE uint row_of(const Swarm *w, uint particle)
{
    return particle < w->plan.knot_count ? w->sheet_rows[particle] : NOT_IN_SHEET;
}

/* From one neighbour to the opposite one. */
INLINE float3 chord_of(const Swarm *w, uint particle, uint stride)
{
    return w->now[particle + stride].position.xyz - w->now[particle - stride].position.xyz;
}

/* Half the diagonal of a hole beside a particle of cloth, in spacings. */
INLINE float hole_by(const Swarm *w, uint particle, uint row)
{
    const float3 along = chord_of(w, particle, 1), across = chord_of(w, particle, row);
    return 0.25f * sqrt(dot_product(along, along) + dot_product(across, across)) / w->plan.spacing;
}

/* Its disc's normal and radius. */
INLINE float4 facing_of(const Swarm *w, uint particle)
{
    const uint row = row_of(w, particle);
    if (row <= ON_HEM)
        return (float4)(0.0f, 0.0f, 0.0f, row == ON_HEM ? TINY : 0.0f);
    const float3 area = cross_product(chord_of(w, particle, 1), chord_of(w, particle, row));
    const float size = length_of(area) + TINY;
    return (float4)(area / size,
                    max((0.5f * DISC_PER_PITCH) * sqrt(size),
                        (hole_by(w, particle, row) - WIDEST_PINHOLE) * w->plan.spacing));
}

INLINE void gauge_holes(const Swarm *w, uint particle)
{
    const uint row = row_of(w, particle);
    const float hole = w->plan.has_sheets && row > ON_HEM ? hole_by(w, particle, row) : 0.0f;
    if (hole > SPANNED_HOLE)
        shared_max(&w->haste->next_widening, as_uint(min(hole - SPANNED_HOLE, MOST_WIDENING)));
}

/* In spacings, between two that are not both liquid. */
INLINE float reach_between(const Swarm *w, uint a, uint b)
{
    return GRAIN_REACH +
           (w->haste->widening > 0.0f && (row_of(w, a) > ON_HEM) != (row_of(w, b) > ON_HEM)
                ? w->haste->widening
                : 0.0f);
}

/* In spacings, of any list. A little more than that of solids, so that reach_between alone decides,
 * and alike from both sides. */
INLINE float longest_reach(const Swarm *w)
{
    return max(1.001f * (GRAIN_REACH + w->haste->widening),
               w->plan.slots[LIST_OF_LIQUID] ? LIQUID_REACH : 0.0f);
}

/* From the nearest point of the disc, where just one of the two is of cloth. */
INLINE Vec3 apart_from_disc(Vec3 apart, Vec4 own, Vec4 other)
{
    const Vec3 normal = add(own.xyz, other.xyz);
    const Vec3 sideways = add_scaled(apart, normal, -dot3(apart, normal));
    const Real share = lesser((own.w + other.w) / (length3(sideways) + TINY), 1.0f);
    return choose3((own.w > 0.0f) != (other.w > 0.0f), add_scaled(apart, sideways, -share), apart);
}
