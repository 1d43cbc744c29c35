/* Particles are as firm as the planned substep allows, which is enough for things that fall. Where
 * bodies drive them faster or press them harder, the world takes more substeps and the particles
 * grow firmer with them.
 *
 * A need is how many times shorter than planned the substep should be. Only bodies and links raise
 * it. Loose particles that start inside each other part as fast as they are firm, and would raise
 * it without end. */
#include "features/particles/lightness.cl"
#include "solve/readings.cl"
#include "solve/refinement.cl"

/* A need is met once it is this many times what the particles have. */
#define HASTE_SLACK 1.5f
/* That of a snag is met sooner, so that a load which grows slowly repeats no slice. */
#define SNAG_SLACK 1.25f
/* A splash, or the end of a rope, may go this many times faster than what drives it. */
#define SPLASH_RATIO 2.0f
/* Over the need of the bodies. Firmer contacts can flick a thread faster, which must not run away.
 */
#define MOST_WHIP 6.0f
/* In spacings. Contacts grow firmer only past it, or a heap at rest would leap when they did. */
#define SOFT_OVERLAP 0.05f
/* Steps in which nothing needed it, before haste is halved. */
#define UNHURRIED_STEPS 16
#define RUNGS_TO_DOUBLE 4
/* By which a slice may have been too coarse for a light body, and still stand. */
#define FAINT_RUNGS 2u

INLINE float firmness_at(const State *s, uint rung)
{
    return 1.0f / substep_share_at(planned_substeps(s), (Refinement){0, (uchar)rung});
}

/* Of the firmness squared, the share that the last slice had. */
INLINE float former_share(const Swarm *w)
{
    const uint rung = w->haste->last_rung ? w->haste->last_rung - 1u : w->haste->rung;
    if (rung >= w->haste->rung)
        return 1.0f;
    const float before = firmness_at(w->world, rung);
    return before * before * w->softness;
}

INLINE SwarmPlan hastened(SwarmPlan plan, float firmness)
{
    plan.substep /= firmness;
    plan.listing_time /= firmness;
    plan.shove_unit /= firmness;
    plan.modulus *= firmness * firmness;
    plan.least_viscosity *= firmness;
    return plan;
}

/* The overlap at which a spring that was firm throughout would push as hard. */
#define FIRM_OVERLAP(w, overlap, larger)                                                           \
    larger((overlap) * (w)->softness,                                                              \
           (overlap) - (1.0f - (w)->softness) * SOFT_OVERLAP * (w)->plan.spacing)

INLINE void note_need(const Swarm *w, enum HasteReading reading, float need)
{
    if (need > 1.0f)
        shared_max(w->haste->readings + reading, as_uint(need));
}

/* What falls past all else meets nothing, so the speed of that fall is left out. */
INLINE float need_of_speed(const Swarm *w, float3 place, float3 velocity)
{
    const float fall = max(dot_product(w->plan.gravity.xyz, place), 0.0f);
    return sqrt(max(dot_product(velocity, velocity) - 2.0f * fall, 0.0f)) / w->plan.top_speed;
}

INLINE float need_at(const Swarm *w, enum HasteReading reading)
{
    return as_float(w->haste->readings[reading]);
}

INLINE uint rung_for(const Swarm *w, float need)
{
    return min((uint)substep_rung_for(planned_substeps(w->world), need * need),
               (uint)MOST_HASTE_RUNG);
}

/* The coarsest that the world may take, with its particles on this rung. */
INLINE uint rung_of_world(const Swarm *w, uint rung)
{
    const float lightness = need_of_lightness(w);
    return lightness > 1.0f ? max(rung, rung_for(w, firmness_at(w->world, rung) * lightness))
                            : rung;
}

INLINE void take_rung(const Swarm *w, uint rung)
{
    __global WorldState *state = w->world->worlds;
    Refinement next = state->refinement;
    next.substep_rung = max(next.substep_rung, (uchar)rung_of_world(w, rung));
    state->refinement = sliced_for(planned_substeps(w->world), next, 0.0f);
    w->haste->rung = rung;
}

INLINE void repeat_on_rung(const Swarm *w, uint rung)
{
    take_rung(w, rung);
    w->haste->calm_steps = 0;
    w->world->worlds->must_repeat = REPEAT_REFINED;
    w->world->packs->is_refined = true;
    /* Lists that overflowed in so coarse a slice say nothing of what is needed. */
    for (uint list = 0; list < PARTICLE_LISTS; list++)
        w->longest[list] = 0;
}

/* Has a slice taken again that shook a light body, that was driven too fast, or in which a snag
 * sank too deep. The second only once, since firmer particles may throw a light body faster. */
INLINE void judge_drive(const Swarm *w)
{
    __global Haste *haste = w->haste;
    if (rung_of_world(w, haste->rung) > w->world->worlds->refinement.substep_rung + FAINT_RUNGS) {
        repeat_on_rung(w, haste->rung);
        return;
    }
    /* Snags sink too where a list had no room for their fellows. */
    bool trusts_snags = haste->rung < MOST_HASTE_RUNG;
    for (uint list = 0; list < PARTICLE_LISTS; list++)
        trusts_snags &= !w->longest[list];
    const float drive = haste->has_repeated ? 0.0f : need_at(w, HASTE_DRIVE),
                snag = trusts_snags ? as_float(*w->snag_need) : 0.0f, need = max(drive, snag);
    if (need <= HASTE_SLACK * w->firmness)
        return;
    repeat_on_rung(w, rung_for(w, need));
    haste->has_repeated = true;
}

/* The greatest, over all bodies and over those that can drive. Firmness grows as the square. */
INLINE float2 needs_of_loads(const Swarm *w)
{
    float2 most = 0.0f;
    for (uint body = 0; body < w->world->layout.body_slots; body++) {
        __global const Shove *shove = w->shoves + body;
        if (!shove->squeezed)
            continue;
        const Motion motion = w->world->motion[body];
        const float mean =
            (float)total_of(shove->squeeze) / (SQUEEZE_UNIT * (float)shove->squeezed);
        const bool drives =
            motion.velocity.w + length_of(motion.velocity.xyz) + length_of(motion.spin.xyz) > 0.0f;
        most = max(most, (float2)(mean, drives ? mean : 0.0f));
    }
    return w->firmness * sqrt(most);
}

/* After a slice that stands. A load counts once it has lasted three, since a blow passes. */
INLINE void adapt_haste(const Swarm *w)
{
    __global Haste *haste = w->haste;
    __global WorldState *state = w->world->worlds;
    const float2 loads = max(needs_of_loads(w), need_at(w, HASTE_FOLD));
    const float lasting = min(loads.y, min(haste->last_loads[0], haste->last_loads[1])),
                drive = need_at(w, HASTE_DRIVE),
                speed = max(drive, min(need_at(w, HASTE_WHIP), MOST_WHIP * max(drive, 1.0f))),
                snag = as_float(*w->snag_need), need = max(speed, lasting);
    haste->last_loads[1] = haste->last_loads[0];
    haste->last_loads[0] = loads.y;
    haste->has_repeated = false;
    haste->last_rung = (uchar)(haste->rung + 1);
    haste->peak_need =
        max(max(haste->peak_need, need_at(w, HASTE_SPLASH)), max(max(speed, snag), loads.x));
    haste->calm_steps += state->progress == 0;

    uint rung = haste->rung;
    if (need > HASTE_SLACK * w->firmness) {
        if (rung == MOST_HASTE_RUNG && state->end != END_NOT_FINITE)
            state->end = speed > lasting ? END_OUTRUN : END_CRUSHED;
        rung = rung_for(w, max(need, snag));
        haste->calm_steps = 0;
    } else if (snag > SNAG_SLACK * w->firmness) {
        if (snag > HASTE_SLACK * w->firmness && state->end != END_NOT_FINITE)
            state->end = END_TORN;
        rung = rung_for(w, snag);
        haste->calm_steps = 0;
    } else if (haste->calm_steps >= UNHURRIED_STEPS) {
        rung = clamp(rung_for(w, haste->peak_need), rung - min(rung, (uint)RUNGS_TO_DOUBLE), rung);
        haste->calm_steps = 0;
        haste->peak_need = 0.0f;
    }
    take_rung(w, rung);
}
