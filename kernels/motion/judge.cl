/* A slice that was too coarse is taken again. A blow asks for iterations, since a spring would give
 * it back. A fast turn asks for thinner slices, since contact points follow a turn only to first
 * order. */
#include "solve/hub.cl"
#include "solve/readings.cl"
#include "solve/refinement.cl"

/* In tolerances. */
#define MOST_GIVE 0.85f
/* Of the travel in a substep. A blow that gives further is stored, and comes back as a bounce. */
#define BLOW_PER_IMPACT 0.05f
/* What iterations leave of a blow comes back as a recoil. */
#define RESIDUAL_PER_IMPACT 0.005f
/* In tolerances. A slower impact could bounce by less than one. */
#define LEAST_IMPACT 0.1f
/* A slight excess that more iterations did not bring down this far is the shapes' doing. */
#define SLIGHT_BLOW 6.0f
#define LEAST_PROGRESS 0.8f
/* Past this rung, friction can keep iterations from converging. */
#define SURE_ITERATION_RUNG 16
/* With this many contacts, a blow may give twice as far. */
#define FEW_CONTACTS 16.0f
/* In radians, in a slice. */
#define LOST_TURN 1.0f
/* Past this, a light body between heavy ones swings sideways faster than the substep can follow. */
#define UNSTABLE_STRAIN 0.15f

/* Those on a split hub strike and give way as one. */
INLINE uint separate_contacts(const State *s, uint world)
{
    uint count =
        s->layout.largest_pack == 1 ? s->packs->contact_count : s->worlds[world].contact_count;
    for (uint i = 0; i < s->layout.hub_slots; i++) {
        __global const Hub *hub = s->hubs + world * s->layout.hub_slots + i;
        count -= is_split(hub) ? min(hub->small_contacts - 1, count) : 0;
    }
    return count;
}

/* How many times further than it should that a blow has given way. Shorter substeps would give
 * less, but bounce as much, so the measure is the travel in one of them. */
INLINE float excess_of_blow(const State *s, uint world)
{
    const float impact = reading_of(s, world, READING_IMPACT);
    const float before = s->gauges[world].last_blow;
    if (impact <= LEAST_IMPACT * s->stepping.tolerance || before == BEST_ATTEMPT)
        return 0.0f;
    const float excess =
        max(reading_of(s, world, READING_BLOW) / (BLOW_PER_IMPACT * s->stepping.substep_share),
            reading_of(s, world, READING_RESIDUAL) / RESIDUAL_PER_IMPACT) /
        impact;
    return before > 0.0f && excess < SLIGHT_BLOW && excess > LEAST_PROGRESS * before ? 0.0f
                                                                                     : excess;
}

INLINE float excess_of_give(const State *s, uint world)
{
    const float give = reading_of(s, world, READING_GIVE) / (MOST_GIVE * s->stepping.tolerance);
    if (s->worlds[world].refinement.iteration_rung == MOST_ITERATION_RUNG)
        return give;
    const float many = (float)separate_contacts(s, world) / FEW_CONTACTS;
    const float rebound = reading_of(s, world, READING_REBOUND) / s->stepping.tolerance;
    return max(give, max(excess_of_blow(s, world), rebound) / (1.0f + many * many));
}

INLINE void repeat_slice(const State *s, uint world, Refinement next, float blow)
{
    __global WorldState *state = s->worlds + world;
    __global Gauge *gauge = s->gauges + world;
    gauge->last_blow = blow;
    gauge->last_rung = state->refinement.iteration_rung;
    gauge->window_steps = 0;
    state->refinement = next;
    state->must_repeat = REPEAT_REFINED;
    shared_max(&s->packs->is_refined, 1);
}

/* Once the readings are in, has a slice that was too coarse taken again. */
INLINE void judge_slice(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    const Refinement old = state->refinement;
    const float excess = excess_of_give(s, world), blow = excess_of_blow(s, world);
    const float before = s->gauges[world].last_blow;
    if (state->must_repeat)
        return;
    Refinement next = old;
    if (old.iteration_rung > SURE_ITERATION_RUNG && before > 0.0f && blow > 2.0f * before) {
        next.iteration_rung = (uchar)s->gauges[world].last_rung;
        repeat_slice(s, world, next, BEST_ATTEMPT);
        return;
    }
    if (excess <= 1.0f && reading_of(s, world, READING_TURN) <= LOST_TURN)
        return;
    if (excess > 1.0f) {
        const int rungs = excess > 4.0f ? 4 : excess > 1.5f ? 2 : 1;
        next.iteration_rung = min(old.iteration_rung + rungs, MOST_ITERATION_RUNG);
        if (reading_of(s, world, READING_GIVE) > MOST_GIVE * s->stepping.tolerance &&
            (next.iteration_rung == old.iteration_rung ||
             reading_of(s, world, READING_STRAIN) > UNSTABLE_STRAIN))
            next.substep_rung = min(old.substep_rung + 4, MOST_SUBSTEP_RUNG);
    }
    /* One that has blown up says little of the true turn. */
    const float turn = min(reading_of(s, world, READING_TURN), 8.0f * LOST_TURN);
    next = sliced_for(planned_substeps(s), next, turn * slices_in_step(s));
    if (is_same_refinement(next, old))
        state->end = END_UNSOLVED;
    repeat_slice(s, world, next, next.iteration_rung > old.iteration_rung ? blow : 0.0f);
}
