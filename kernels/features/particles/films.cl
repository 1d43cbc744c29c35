/* The layers of particles on a wall and at a free surface are too orderly to let one out. A real
 * film that lay there under a heavier liquid, or on a lighter one, would break into drops. So such
 * particles slide round each other, about as fast as those drops would go. That changes no speed.
 */
#include "features/particles/pores.cl"

/* Of the weight of a neighbour. One that has the other liquid all round then has a drop's speed. */
#define SLIP_GAIN 5.0f
/* In a corner there is no room to go round, so walls push harder on one that would rise. This is a
 * share of the pressure, for a speed of the root of gravity times the spacing, and at most. */
#define PEELING_GAIN 2.7f
#define MOST_PEELING 0.6f
/* In spacings. The layers at a surface are orderly down to the first, and not from the second. */
#define ORDERLY_DEPTH 2.0f
#define FREE_DEPTH 3.0f

/* From 0 to 1. In a falling liquid, which has no pressure, nothing rises. */
INLINE Real hold_on_pair(const Swarm *w, uint first, Index other, Real weight)
{
    const Real own = load_member(w->now, velocity, first).w,
               others = gather_member(w->now, velocity, other).w,
               per_head = (w->plan.spacing * w->plan.spacing) / (weight + TINY);
    const Int brushes =
        INT_AT(length_at(w, LIST_OF_BRUSHES, first), 0) +
        index_values(gather_index_spaced(length_at(w, LIST_OF_BRUSHES, 0), 1, other));
    return ramp(greater(own, others) * per_head, 0.0f, 1.0f) *
           choose(brushes > 0, 1.0f,
                  ramp(lesser(own, others) * per_head, FREE_DEPTH, ORDERLY_DEPTH));
}

/* Of a drop one spacing wide, by Stokes's law and a drag coefficient of 0.44 together. */
INLINE Real speed_of_drop(const Swarm *w, Real excess_weight, Real mass, Real viscosity)
{
    const Real inertial = sqrt((3.0f * w->plan.spacing) * excess_weight / mass);
    return inertial * excess_weight /
           (excess_weight + (18.0f * w->plan.spacing) * viscosity * inertial + TINY);
}

typedef struct Escape {
    Vec3 slip; /* A velocity. The two of each pair have equal and opposite shares of it. */
    Real peeling;
} Escape;

STAGE Escape escape_of(const Swarm *w, uint first, Vec4 substance)
{
    const Vec4 own = load_member(w->now, position, first);
    const Real mass = load_block(w->traits, first).xyz.x;
    const Vec3 down = spread((float4)(downward(w), 0.0f));
    const float gravity = length_of(w->plan.gravity.xyz);
    __global const uint *entries = neighbours_of(w, LIST_OF_LIQUID, first);
    Vec3 slip = zero3();
    Real rise = 0.0f;
    for (uint k = 0, count = longest_in_block(w, LIST_OF_LIQUID, first); k < count; k++) {
        const Index other = listed(entries + k * LIST_TILE);
        const Vec4 place = gather_member(w->now, position, other);
        if (!any_lane(place.w != own.w))
            continue;
        const Vec3 apart = scale(sub(own.xyz, place.xyz), 1.0f / w->plan.spacing);
        const Real excess = gather(w->traits, other).xyz.x - mass, below = dot3(apart, down);
        if (!any_lane(excess * below > 0.0f))
            continue;
        const Vec4 unlike = gather(w->substances, substances_of(place));
        const Real square = dot3(apart, apart), mean = mass + 0.5f * excess;
        const Real weight = choose(substance.w * unlike.w > 0.0f,
                                   kernel_at(nearness_at(square)) *
                                       hold_on_pair(w, first, other, gravity * mean),
                                   0.0f),
                   speed = weight * speed_of_drop(w, gravity * greater(excess * below, 0.0f), mean,
                                                  greater(substance.xyz.x, unlike.xyz.x));
        slip = add_scaled(slip, add_scaled(down, apart, -below / (square + 0.001f)),
                          -sign_of(excess) * speed);
        rise += choose(excess > 0.0f, speed, 0.0f);
    }
    return (Escape){
        scale(slip, SLIP_GAIN),
        lesser(rise * (PEELING_GAIN / (sqrt(gravity * w->plan.spacing) + TINY)), MOST_PEELING)};
}
