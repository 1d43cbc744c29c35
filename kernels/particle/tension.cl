/* Surface tension as a stress along a liquid's surface, which only its outermost particles carry.
 * Unlike a pull between all of them, it does not squeeze the inside until that locks. A wall is to
 * it as the air is, and so is another liquid. */
#include "particle/bath.cl"

/* It is 0 toward a particle of another substance. */
INLINE Real nearness_of_like(const Swarm *w, Vec4 own, Vec4 other, Vec3 apart)
{
    const Real u = nearness_at(dot3(apart, apart));
    if (!any_lane(other.w != own.w))
        return u;
    const Vec3 a = gather(w->substances, substances_of(own)).xyz,
               b = gather(w->substances, substances_of(other)).xyz;
    return choose(a.x == b.x & a.y == b.y, u, 0.0f);
}

/* Each has as its fourth word how fast the density falls along it. */
STAGE void find_normals(const Swarm *w, uint first)
{
    const Vec4 own = load_member(w->now, position, first);
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    Vec3 room = zero3(), outward = zero3();
    for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
        const Vec4 place = gather_member(w->now, position, listed(entries + k * LIST_TILE));
        const Vec3 apart = scale(sub(own.xyz, place.xyz), 1.0f / w->plan.spacing);
        const Real u = nearness_of_like(w, own, place, apart);
        room = add_scaled(room, apart, kernel_slope_at(u));
        outward = add_scaled(outward, apart, u);
    }
    const Vec3 normal = scale(outward, 1.0f / (length3(outward) + TINY));
    store_block(w->normals, first, vec4(normal, dot3(room, normal)));
}

/* Over all directions, these make a stress of the normal's fourth word across it and none along. */
INLINE Real tautness_of(Vec4 normal, Vec3 apart, Real per_square)
{
    const Real along = dot3(normal.xyz, apart);
    return greater(normal.w, 0.0f) * (1.5f - 2.5f * along * along * per_square);
}

/* It is equal and opposite along each pair's line, or a drop would spin itself apart. */
STAGE Vec3 force_of_tension(const Swarm *w, uint first, Real pull)
{
    const Vec4 own = load_member(w->now, position, first), normal = load_block(w->normals, first);
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    Vec3 sum = zero3();
    for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
        const Index other = listed(entries + k * LIST_TILE);
        const Vec4 place = gather_member(w->now, position, other);
        const Vec3 apart = scale(sub(own.xyz, place.xyz), 1.0f / w->plan.spacing);
        const Real per_square = 1.0f / (dot3(apart, apart) + 0.001f),
                   tautness = tautness_of(normal, apart, per_square) +
                              tautness_of(gather(w->normals, other), apart, per_square);
        sum = add_scaled(sum, apart,
                         tautness * kernel_slope_at(nearness_of_like(w, own, place, apart)));
    }
    /* Only half of the density's fall lies within the liquid. */
    const Real tension = pull * ((1.0f - PULLED_SHARE) / (PULLED_SHARE * PULL_PER_TENSION));
    return scale(sum, (-2.0f * w->plan.spacing) * tension);
}
