/* Surface tension as a stress along a liquid's surface, which only its outermost particles carry.
 * Unlike a pull between all of them, it does not squeeze the inside until that locks. A wall is to
 * it as the air is, and so is another liquid. */
#include "features/particles/bath.cl"

/* The pressure that holds off the pull between particles, for a pull of 1 and a spacing of 1. */
#define PRESSURE_PER_PULL 3.83f
/* Only half of the density's fall lies within the liquid, and the outermost particles lack the
 * pairs beyond them. The second is measured, on large drops and deep puddles. */
#define STRESS_PER_TENSION (2.0f * 1.2f)
/* The share of the pull which holds particles too sparse to press, as in spray and thin sheets. */
#define STRAY_PULL 0.25f
/* Of the root of tension times density times spacing, among the outermost. They would simmer. */
#define SKIN_VISCOSITY 0.5f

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

/* It is equal and opposite along each pair's line, or a drop would spin itself apart. It fades
 * with distance more slowly than the pressure's push does, or the surface would clot and boil. */
STAGE Vec3 force_of_tension(const Swarm *w, uint first, Real pull)
{
    const Vec4 own = load_member(w->now, position, first), normal = load_block(w->normals, first);
    const Vec3 velocity = load_member(w->now, velocity, first).xyz;
    const Real enclosure = REAL_AT(w->enclosures, first), tension = pull / PULL_PER_TENSION;
    const Real stress =
                   tension * (STRESS_PER_TENSION / (2.0f * PRESSURE_PER_PULL) * w->plan.spacing),
               stray = pull * (STRAY_PULL * w->plan.spacing),
               viscosity = SKIN_VISCOSITY * sqrt(tension * w->plan.liquid_mass);
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    Vec3 sum = zero3();
    for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
        const Index other = listed(entries + k * LIST_TILE);
        const Vec4 place = gather_member(w->now, position, other),
                   facing = gather(w->normals, other);
        const Vec3 apart = scale(sub(own.xyz, place.xyz), 1.0f / w->plan.spacing),
                   speed = sub(gather_member(w->now, velocity, other).xyz, velocity);
        const Real u = nearness_of_like(w, own, place, apart),
                   per_square = 1.0f / (dot3(apart, apart) + 0.001f);
        const Real tautness = tautness_of(normal, apart, per_square) +
                              tautness_of(facing, apart, per_square),
                   looseness = 1.0f - lesser(enclosure, gather_real(w->enclosures, other)),
                   drag = drag_weight_at(u) * ramp(normal.w + facing.w, 0.0f, 1.0f);
        sum = add_scaled(sum, apart,
                         viscosity * drag * dot3(speed, apart) * per_square -
                             u * (stress * tautness + stray * looseness));
    }
    return sum;
}
