/* What each particle tells of the haste that is needed, as a slice ends. */
#include "features/particles/brushes.cl"

/* To aim for, in the mean over a body: a liquid's strain, and a solid's overlap in spacings. */
#define AIMED_COMPRESSION 0.012f
#define AIMED_OVERLAP 0.05f
/* In spacings. */
#define WETTED_GAP 0.75f

INLINE float deepest_overlap(const Swarm *w, uint particle)
{
    float deepest = 0.0f;
    for (uint k = 0; k < *length_at(w, LIST_OF_GRAINS, particle); k++) {
        const uint other = neighbours_of(w, LIST_OF_GRAINS, particle)[k * LIST_TILE];
        if (is_liquid(w, other))
            continue;
        const bool are_linked = max(particle, other) < w->plan.knot_count;
        const float dents = are_linked ? dent_of(w, particle) + dent_of(w, other) : 0.0f;
        deepest =
            max(deepest, w->traits[particle].y + w->traits[other].y - dents -
                             length_of(w->now[particle].position.xyz - w->now[other].position.xyz));
    }
    return deepest;
}

/* Over what is aimed for. */
INLINE float squeeze_of(const Swarm *w, uint particle, float gap)
{
    if (is_liquid(w, particle))
        return max(w->now[particle].velocity.w, 0.0f) / (AIMED_COMPRESSION * w->plan.modulus);
    const float overlap =
        max(w->traits[particle].y - dent_of(w, particle) - gap, deepest_overlap(w, particle));
    return FIRM_OVERLAP(w, overlap, max) / (AIMED_OVERLAP * w->plan.spacing);
}

INLINE void gauge_particle(const Swarm *w, uint particle)
{
    if (!is_present(w, particle))
        return;
    const Sample own = w->now[particle];
    note_need(w, particle < w->plan.knot_count ? HASTE_WHIP : HASTE_SPLASH,
              need_of_speed(w, own.position.xyz, own.velocity.xyz) / SPLASH_RATIO);
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        const float gap = gap_of_brush(w, brush, own.position.xyz);
        if (gap >= (is_liquid(w, particle) ? WETTED_GAP * w->plan.spacing : w->traits[particle].y))
            continue;
        shared_add(&w->shoves[brush->body].squeezed, 1);
        shared_add_long(w->shoves[brush->body].squeeze,
                        (long)(SQUEEZE_UNIT * squeeze_of(w, particle, gap)));
    }
}
