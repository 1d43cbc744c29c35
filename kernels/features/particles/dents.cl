/* A ball of cloth, rope or a soft body that starts in something, is pinched hard or grows firmer
 * under a load is dented, and then slowly fills out. As a spring it would shoot things apart. */
#include "features/particles/brushes.cl"

/* In spacings, of the two sides together. */
#define DENTING_OVERLAP 0.3f
#define PINCHING_COSINE (-0.5f)

/* The way that its k-th contact pushes, with the overlap in w. Bodies come first, and against
 * another linked particle it has half. */
INLINE float4 press_on(const Swarm *w, uint particle, uint k)
{
    const float3 place = w->now[particle].position.xyz;
    const float radius = w->traits[particle].y;
    const uint brushes = *length_at(w, LIST_OF_BRUSHES, particle);
    if (k < brushes) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        return (float4)(load3(brush->normal), radius - gap_of_brush(w, brush, place));
    }
    const uint other = neighbours_of(w, LIST_OF_GRAINS, particle)[(k - brushes) * LIST_TILE];
    const float3 apart = place - w->now[other].position.xyz;
    const float distance = length_of(apart);
    return (float4)(apart / (distance + TINY),
                    other < w->plan.knot_count ? radius - 0.5f * distance : 0.0f);
}

INLINE float next_dent(const Swarm *w, uint particle)
{
    const uint count =
        *length_at(w, LIST_OF_BRUSHES, particle) + *length_at(w, LIST_OF_GRAINS, particle);
    const float old = dent_of(w, particle), denting = DENTING_OVERLAP * w->plan.spacing;
    float4 deepest = 0.0f;
    for (uint k = 0; k < count; k++) {
        const float4 press = press_on(w, particle, k);
        deepest = press.w > deepest.w ? press : deepest;
    }
    if (w->step == 0 && w->substep == 0 && w->world->worlds->progress == 0)
        return deepest.w;
    for (uint k = 0; deepest.w - old > 0.5f * denting && k < count; k++) {
        const float4 press = press_on(w, particle, k);
        if (press.w > old && dot_product(press.xyz, deepest.xyz) < PINCHING_COSINE &&
            (press.w - old) + (deepest.w - old) > denting)
            return 0.5f * (press.w + deepest.w);
    }
    /* It pushes no harder than before it grew firmer. */
    const float firm = max(deepest.w - old - 0.5f * SOFT_OVERLAP * w->plan.spacing, 0.0f);
    return min(old, deepest.w) + (w->substep == 0 ? firm * (1.0f - former_share(w)) : 0.0f);
}

/* Those by a body, or this far into another particle. */
INLINE Mask is_hard_pressed(const Swarm *w, uint first, float overlap)
{
    const Vec3 own = load_knots(w, first);
    const float near = w->plan.spacing - 2.0f * overlap;
    const Int length = INT_AT(length_at(w, LIST_OF_GRAINS, first), 0);
    Mask is_pressed = INT_AT(length_at(w, LIST_OF_BRUSHES, first), 0) > 0;
    for (uint k = 0, count = longest_in_block(w, LIST_OF_GRAINS, first); k < count; k++) {
        const Index other = listed(neighbours_of(w, LIST_OF_GRAINS, first) + k * LIST_TILE);
        const Vec3 apart = sub(own, gather_member(w->now, position, other).xyz);
        is_pressed |= (length > (int)k) & (dot3(apart, apart) < near * near);
    }
    return is_pressed;
}

/* Once the block's lists are made. */
INLINE void find_dents(const Swarm *w, uint first)
{
    for (uint particle = first; w->substep == 0 && particle < first + WIDTH; particle++)
        w->dents[particle] = kept_dent(w, particle);
    const Mask is_near = is_hard_pressed(
        w, first, w->substep == 0 ? 0.0f : 0.5f * DENTING_OVERLAP * w->plan.spacing);
    for (uint lanes = lane_bits((is_near | (REAL_AT(w->dents, first) > 0.0f)) &
                                lanes_in_use(first, w->plan.knot_count));
         lanes;) {
        const uint particle = first + take_lane(&lanes);
        const float dent = next_dent(w, particle);
        w->dents[particle] = dent > 0.0f ? dent + filled_by_now(w) : 0.0f;
    }
}
