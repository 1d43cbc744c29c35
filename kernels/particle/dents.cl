/* A ball of cloth, rope or a soft body that is pressed far in is dented, and then slowly fills out.
 * As a spring it would shoot off what it started in, and the harder the firmer it had grown. Snags
 * keep things from passing meanwhile. */
#include "particle/brushes.cl"

/* In spacings. */
#define DENTING_OVERLAP 0.18f

/* With a body, or its half of that with another linked particle. */
INLINE float deepest_press(const Swarm *w, uint particle)
{
    const float3 place = w->now[particle].position.xyz;
    const float radius = w->traits[particle].y;
    float gap = radius, square = 4.0f * radius * radius;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++)
        gap = min(gap, gap_of_brush(w, brushes_of(w, particle) + k, place));
    for (uint k = 0; k < *length_at(w, LIST_OF_GRAINS, particle); k++) {
        const uint other = neighbours_of(w, LIST_OF_GRAINS, particle)[k * LIST_TILE];
        const float3 apart = place - w->now[other].position.xyz;
        square = other < w->plan.knot_count ? min(square, dot_product(apart, apart)) : square;
    }
    return radius - min(gap, 0.5f * sqrt(square));
}

/* Once the block's lists are made. */
INLINE void find_dents(const Swarm *w, uint first)
{
    for (uint particle = first; w->substep == 0 && particle < first + WIDTH; particle++)
        w->dents[particle] = kept_dent(w, particle);
    const Mask is_near = (INT_AT(length_at(w, LIST_OF_BRUSHES, first), 0) |
                          INT_AT(length_at(w, LIST_OF_GRAINS, first), 0)) != 0;
    for (uint lanes = lane_bits((is_near | (REAL_AT(w->dents, first) > 0.0f)) & lanes_in_use(first, w->plan.knot_count)); lanes;) {
        const uint particle = first + take_lane(&lanes);
        const float press = deepest_press(w, particle), old = dent_of(w, particle);
        const float dent = press - old > DENTING_OVERLAP * w->plan.spacing ? press : min(old, press);
        w->dents[particle] = dent > 0.0f ? dent + filled_by_now(w) : 0.0f;
    }
}
