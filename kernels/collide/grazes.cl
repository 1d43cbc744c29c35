/* Modules that fit a lattice with no clearance have edges that lie along each other. The least sag
 * would make one catch on the other as it turns, so such edges count as bevelled. */
#include "collide/seams.cl"

/* In inner radii of the smaller body. */
#define BEVEL 0.015f

INLINE bool is_along_an_axis(float3 own)
{
    return max(max(fabs(own.x), fabs(own.y)), fabs(own.z)) > UPRIGHT_COSINE;
}

/* Across the contact, and by the slice's end. `way` leads from the partner to a. */
INLINE float overlap_across(const State *s, uint a, Partner other, float3 way)
{
    return top_of(s, a, other, way) + extent_along(s, a, other.own_part, -way) +
           approach_along(s, a, other.body, way);
}

/* The parts of a compound share a contact, so its points may lie on others than its own. */
INLINE float spread_along(__global const Contact *contact, float3 way)
{
    float most = 0.0f;
    for (uint k = 1; k < contact->point_count; k++)
        most = max(most, fabs(dot_product(contact->point[k].xyz - contact->point[0].xyz, way)));
    return most;
}

INLINE void pass_over_graze(const State *s, __global Contact *contact)
{
    const uint a = contact->a;
    if (!contact->point_count ||
        !is_along_an_axis(rotated(undone(s->orientation[a]), contact->normal.xyz)))
        return;
    const Partner other = partner_of(s, a, contact->key, contact->part);
    if (!other.is_convex || other.is_plane || !(has_fittings(s, a) || has_fittings(s, other.body)))
        return;
    const float bevel = BEVEL * min(s->inner_radius[a], s->inner_radius[other.body]);
    const float3 apart = offset_between(s, a, other.body);
    for (int i = 0; i < 3; i++) {
        const float3 axis = rotated(s->orientation[a], (float3)(i == 0, i == 1, i == 2));
        const float3 way = dot_product(axis, apart) < 0.0f ? -axis : axis;
        if (fabs(dot_product(way, contact->normal.xyz)) < 0.5f &&
            spread_along(contact, way) < 2.0f * bevel && overlap_across(s, a, other, way) < bevel)
            put_out_of_reach(s, contact);
    }
}
