/* Each world fits its work to what it measures, so an easy one pays nothing for a hard one.
 *
 * A lasting load asks for more substeps, since contacts and joints grow stiffer as the square of
 * their number. All of it follows from the world's own state, and never from its batch or a clock.
 */
#include "motion/gauge.cl"
#include "motion/judge.cl"

/* In tolerances. Substeps are added at the first, until the second holds. */
#define MOST_STRAIN 0.8f
#define AIMED_STRAIN 0.66f
#define AIMED_SAG 0.5f
/* Softer springs overshoot as they sink in, which must not ask for the substeps back. A crowd's
 * friction stops that. */
#define SPARE_NEED 1.25f
/* Dunkerley's sum to aim for. A column of equal bodies buckles at 1.3. */
#define AIMED_BUCKLING 0.5f
/* Once this share of the bodies has been jolted, a wave of load paths tells of blows, and not of a
 * load that could buckle anything. */
#define SHAKEN_SHARE 0.05f
/* In tolerances. Past this, slices are halved until they have so few substeps. */
#define MOST_MISSED 2.0f
#define THIN_SLICE 11
/* Steps in which nothing needed a refinement, before it is undone. Those of many slices count more.
 */
#define CALM_STEPS 16
/* Of substeps and iterations together. */
#define MOST_WORK_IN_STEP (1u << 20)

/* Keeps the greatest of each of the last three waves of load paths. */
INLINE float3 note_in_waves(__global const Gauge *gauge, __global float *waves, float need)
{
    const float3 found = (float3)(max(waves[0], need), waves[1], waves[2]);
    vstore3(gauge->forgets_paths ? (float3)(0.0f, found.xy) : found, 0, waves);
    return found;
}

/* Of this slice's need and the last three, the second least. */
INLINE float note_in_slices(__global Gauge *gauge, float need)
{
    const float3 last = vload3(0, gauge->last_needs);
    vstore3((float3)(need, last.xy), 0, gauge->last_needs);
    return min(max(min(need, last.x), min(last.y, last.z)),
               min(max(need, last.x), max(last.y, last.z)));
}

/* A strain counts once three slices in four have had it, and a sag once three waves have found it.
 * A wave ends early where a body is lifted for a moment, so a sag is kept while two of three find
 * it, and buckling while any does. */
INLINE float note_lasting_need(const State *s, uint world)
{
    __global Gauge *gauge = s->gauges + world;
    const float share = s->stepping.substep_share, tolerance = s->stepping.tolerance;
    const float strain = note_in_slices(gauge, reading_of(s, world, READING_STRAIN) /
                                                   (share * share * AIMED_STRAIN * tolerance));

    gauge->is_shaken |=
        (float)gauge->jolted_count > SHAKEN_SHARE * (float)s->settings[world].body_count;
    if (gauge->is_shaken)
        gauge->readings[READING_BUCKLING] = 0;
    gauge->is_shaken &= !gauge->forgets_paths;
    const float buckling = reading_of(s, world, READING_BUCKLING) / AIMED_BUCKLING;
    const float3 sags = note_in_waves(gauge, gauge->sag_needs,
                                      reading_of(s, world, READING_SAG) / (AIMED_SAG * tolerance));
    const float sag = max(min(sags.x, sags.y), min(max(sags.x, sags.y), sags.z));
    const float3 kept = max(note_in_waves(gauge, gauge->buckling_needs, buckling), sag);
    gauge->peak_need = max(max(gauge->peak_need, strain), max(kept.x, max(kept.y, kept.z)));
    gauge->forgets_paths = !gauge->has_new_paths && !gauge->forgets_paths;
    return max(max(strain, buckling), min(sags.x, min(sags.y, sags.z)));
}

/* Returns whether contacts should be sought more often. Load paths grow by a body in each slice,
 * and must get to a tower's top before it leans. */
INLINE bool note_need_of_slices(const State *s, uint world)
{
    __global Gauge *gauge = s->gauges + world;
    const float share = s->stepping.substep_share,
                buckling = reading_of(s, world, READING_BUCKLING);
    const bool is_climbing =
        buckling > gauge->peak_buckling &&
        buckling * share * share > (0.1f + gauge->allowance.z) * AIMED_BUCKLING;
    gauge->peak_buckling = max(gauge->peak_buckling, 1.01f * buckling);
    const float missed =
        reading_of(s, world, READING_MISSED) / (MOST_MISSED * s->stepping.tolerance);
    gauge->keeps_slices |= is_climbing || missed > 0.5f;
    return is_climbing || missed > 1.0f;
}

/* The impulses of a blow that ended the slice are still to be taken back. */
INLINE bool can_spare_iterations(const State *s, uint world, float strain_need)
{
    return reading_of(s, world, READING_STRAIN) <=
               2.0f * max(strain_need, 1.0f) * s->stepping.tolerance &&
           excess_of_give(s, world) < 0.8f;
}

/* After a slice that stands. */
INLINE void adapt_refinement(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    __global Gauge *gauge = s->gauges + world;
    const uint planned = planned_substeps(s);
    const float share = s->stepping.substep_share, need = note_lasting_need(s, world);
    const float turn = reading_of(s, world, READING_TURN) * slices_in_step(s);
    renew_allowance(s, world, need);
    gauge->peak_turn = max(gauge->peak_turn, turn);
    gauge->is_surveyed |= gauge->forgets_paths;
    gauge->window_steps += closes_step(s, world) << (max(s->stepping.halvings, 5u) - 5);
    if (share < 1.0f)
        gauge->most_substeps =
            max(gauge->most_substeps, s->stepping.substeps << s->stepping.halvings);

    Refinement next = state->refinement;
    if (can_spare_iterations(s, world, need * share * share))
        next.iteration_rung -= min(next.iteration_rung, (uchar)2);
    gauge->last_blow = 0.0f;
    if (need * share * share > MOST_STRAIN / AIMED_STRAIN) {
        if (next.substep_rung == MOST_SUBSTEP_RUNG)
            state->end = END_UNSOLVED;
        next.substep_rung = max(next.substep_rung, substep_rung_for(planned, need));
    }
    gauge->work = (state->progress ? gauge->work : 0) + work_in_slice(planned, state->refinement);
    if (gauge->work > MOST_WORK_IN_STEP)
        state->end = END_UNSOLVED;
    if (note_need_of_slices(s, world)) {
        while (next.halvings < MOST_HALVINGS && substeps_in_slice(planned, next) > THIN_SLICE)
            next.halvings++;
    }
    const float spare = gauge->allowance.z < 1.0f ? SPARE_NEED : 1.0f;
    /* Only a whole wave of load paths shows all that is needed. One goes on for as long as a heap
     * is landing, but then it shows nothing. */
    const bool is_known = gauge->is_surveyed || (gauge->is_shaken && gauge->allowance.z >= 1.0f);
    if (closes_step(s, world) && gauge->window_steps >= CALM_STEPS && is_known) {
        next.substep_rung =
            min(next.substep_rung, substep_rung_for(planned, spare * gauge->peak_need));
        /* Slices that are too thin to hold the fewest substeps would keep those up. */
        while (next.halvings && substeps_in_slice(planned, next) <= FEWEST_SUBSTEPS)
            next.halvings--;
        next.halvings -= next.halvings && !gauge->keeps_slices;
        next = sliced_for(planned, next, gauge->peak_turn);
        gauge->window_steps = gauge->is_surveyed = gauge->keeps_slices = 0;
        gauge->peak_need = gauge->peak_turn = 0.0f;
    }
    state->refinement = sliced_for(planned, next, turn);
}
