/* Each world fits its work to what it measures, so an easy one pays nothing for a hard one.
 *
 * A lasting load asks for more substeps, since contacts and joints grow stiffer as the square of
 * their number. A blow asks for iterations, since a spring would give it back. A fast turn asks for
 * slices, since contact points follow a turn only to first order. A slice that was too coarse is
 * taken again. All of it follows from the world's own state, and never from its batch or a clock. */
#include "solve/readings.cl"

/* In tolerances. Substeps are added at the first, until the second holds. */
#define MOST_STRAIN 0.7f
#define AIMED_STRAIN 0.5f
/* A light body between heavy ones swings sideways faster than the substep can follow. */
#define UNSTABLE_STRAIN 0.15f
/* Steps in which nothing needed a refinement, before it is undone. */
#define CALM_STEPS 16
/* Of substeps and iterations together. They bound the time that a slice and a step can take. */
#define MOST_WORK_IN_SLICE 2048u
#define MOST_WORK_IN_STEP (1u << 18)
/* In a crowd some contact is always being struck. There, a blow may give this many substeps' travel.
 */
#define CROWD_ALLOWANCE 2.0f
#define CROWD_CONTACTS 1000.0f
#define ALLOWANCE_KEPT 0.95f

#define TRACE() if (TRACING) printf("T %u.%u h%u s%u i%u give %.4f strain %.4f path %.3f turn %.3f allow %.4f n %u\n", state->step, state->progress, state->refinement.halvings, state->refinement.substep_rung, state->refinement.iteration_rung, reading_of(s, world, READING_GIVE), reading_of(s, world, READING_STRAIN), reading_of(s, world, READING_PATH), reading_of(s, world, READING_TURN), gauge->allowance, state->contact_count)
#define TRACING (s->stepping.tolerance == 0.010001f)
INLINE float stiffening_by(uint iterations)
{
    const float count = (float)iterations;
    return 1.0f + 0.5f * count + 0.2f * count * count;
}

INLINE float substep_share_at(uint planned, Refinement refinement)
{
    return (float)planned / (float)(substeps_in_slice(planned, refinement) << refinement.halvings);
}

INLINE Stepping refined_stepping(Stepping planned, Refinement refinement)
{
    if (is_same_refinement(refinement, (Refinement){0}))
        return planned;
    Stepping own = planned;
    own.halvings = refinement.halvings;
    own.timestep = planned.timestep / (float)(1u << refinement.halvings);
    own.substeps = substeps_in_slice(planned.substeps, refinement);
    own.iterations = iterations_at(refinement.iteration_rung);
    own.substep_share = substep_share_at(planned.substeps, refinement);
    own.yield = 1.0f / stiffening_by(own.iterations);
    own.push_rate = planned.push_rate / own.substep_share;
    own.softness = planned.softness * own.yield;
    return own;
}

/* A ball's turn moves no contact point, and one that touches nothing needs none. */
STAGE void gauge_bodies(const State *s, uint first)
{
    const Vec3 i = load_block(s->mobility, first).xyz;
    const Mask is_held =
        index_values(gather_index(s->colouring + first, colours_used, in_order())) != 0;
    const Real inner = REAL_AT(s->inner_radius, first);
    const Mask is_kinematic = INT_AT(s->role, first) == ROLE_STATIC;
    const Mask minds_turn = (i.x != i.y) | (i.y != i.z) |
                            ((is_held | is_kinematic) & (inner < REAL_AT(s->outer_radius, first)));
    const Index body = clamped(first, first + WIDTH);
    const Real turn = length3(load_member(s->motion, spin, first).xyz) * s->stepping.timestep;
    note_turn(s, body, choose(minds_turn, turn, 0.0f));
    const Real stride = length3(load_block(s->velocity, first).xyz) * substep_length(s);
    note_reading(s, body, READING_STRIDE, choose(is_held, stride / (2.0f * inner), 0.0f),
                 0.05f * s->stepping.tolerance, HIGHEST_READING);
}

INLINE float reading_of(const State *s, uint world, enum GaugeReading which)
{
    return as_float(s->gauges[world].readings[which]);
}

INLINE uint work_in_slice(uint planned, Refinement refinement)
{
    return substeps_in_slice(planned, refinement) * (1 + iterations_at(refinement.iteration_rung));
}

/* The coarsest for a strain, in units of the aimed one at the planned substep, and a step's turn. */
INLINE Refinement refinement_for(uint planned, float strain, float turn, uint iteration_rung)
{
    Refinement found = {0, 0, iteration_rung, 0};
    for (float share = 1.0f; strain * share * share > 1.0f && found.substep_rung < MOST_SUBSTEP_RUNG;
         share = substep_share_at(planned, found))
        found.substep_rung++;
    while (found.halvings < MOST_HALVINGS &&
           (turn > MOST_TURN * (float)(1u << found.halvings) ||
            substeps_in_slice(planned, found) > MOST_SUBSTEPS ||
            (work_in_slice(planned, found) > MOST_WORK_IN_SLICE &&
             substeps_in_slice(planned, found) >= 2 * FEWEST_SUBSTEPS)))
        found.halvings++;
    return found;
}

INLINE Refinement finer_of(Refinement a, Refinement b)
{
    return (Refinement){max(a.halvings, b.halvings), max(a.substep_rung, b.substep_rung),
                        max(a.iteration_rung, b.iteration_rung), 0};
}

INLINE uint planned_substeps(const State *s)
{
    return (uint)((float)(s->stepping.substeps << s->stepping.halvings) *
                      s->stepping.substep_share +
                  0.5f);
}

INLINE float planned_strain(const State *s, uint world)
{
    const float share = s->stepping.substep_share;
    return reading_of(s, world, READING_STRAIN) /
           (share * share * AIMED_STRAIN * s->stepping.tolerance);
}

/* Returns false if it can go no finer. */
INLINE bool refine_slice(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    const Refinement old = state->refinement;
    const float excess = reading_of(s, world, READING_GIVE) / (MOST_GIVE * s->stepping.tolerance);
    const bool is_unstable = reading_of(s, world, READING_STRAIN) > UNSTABLE_STRAIN;
    Refinement wanted = refinement_for(planned_substeps(s), 0.0f,
                                       min(reading_of(s, world, READING_TURN), 16.0f * LOST_TURN) *
                                           slices_in_step(s),
                                       old.iteration_rung);
    if (excess > 1.0f) {
        wanted.iteration_rung += excess > 4.0f ? 4 : excess > 1.5f ? 2 : 1;
        wanted.iteration_rung = min(wanted.iteration_rung, (uchar)MOST_ITERATION_RUNG);
        if (is_unstable || wanted.iteration_rung == old.iteration_rung)
            wanted.substep_rung = min(old.substep_rung + 4, MOST_SUBSTEP_RUNG);
    }
    wanted = finer_of(wanted, old);
    while (wanted.halvings < MOST_HALVINGS &&
           (substeps_in_slice(planned_substeps(s), wanted) > MOST_SUBSTEPS ||
            (work_in_slice(planned_substeps(s), wanted) > MOST_WORK_IN_SLICE &&
             substeps_in_slice(planned_substeps(s), wanted) >= 2 * FEWEST_SUBSTEPS)))
        wanted.halvings++;
    state->refinement = wanted;
    s->gauges[world].window_steps = 0;
    return !is_same_refinement(wanted, old) &&
           work_in_slice(planned_substeps(s), wanted) << wanted.halvings <= MOST_WORK_IN_STEP;
}

/* After a slice that stands. */
INLINE void adapt_refinement(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    __global Gauge *gauge = s->gauges + world;
    const float share = s->stepping.substep_share, strain = planned_strain(s, world);
    const float lasting = min(strain, min(gauge->last_strains[0], gauge->last_strains[1]));
    const float need = max(lasting, reading_of(s, world, READING_PATH));
    const float turn = reading_of(s, world, READING_TURN) * slices_in_step(s);
    const float crowding = (float)state->contact_count / CROWD_CONTACTS;
    gauge->last_strains[1] = gauge->last_strains[0];
    gauge->last_strains[0] = strain;
    gauge->peak_strain = max(gauge->peak_strain, need);
    gauge->peak_turn = max(gauge->peak_turn, turn);
    gauge->allowance = max(ALLOWANCE_KEPT * gauge->allowance,
                           CROWD_ALLOWANCE * min(crowding, 1.0f) *
                               reading_of(s, world, READING_STRIDE));
    gauge->forgets_paths = !gauge->has_new_paths && !gauge->forgets_paths;
    if (!is_same_refinement(state->refinement, (Refinement){0}))
        gauge->most_substeps =
            max(gauge->most_substeps, s->stepping.substeps << s->stepping.halvings);
    TRACE();

    const bool closes = closes_step(s, world);
    const bool is_easy = reading_of(s, world, READING_GIVE) < 0.5f * s->stepping.tolerance;
    const uint rung = state->refinement.iteration_rung;
    const bool is_strained = need * share * share > MOST_STRAIN / AIMED_STRAIN;
    Refinement next = state->refinement;
    next.iteration_rung = rung - (is_easy && rung > 0);
    next = finer_of(next, refinement_for(planned_substeps(s), is_strained ? need : 0.0f, turn,
                                         next.iteration_rung));
    gauge->window_steps += closes;
    if (closes && gauge->window_steps >= CALM_STEPS && gauge->forgets_paths) {
        const Refinement enough = refinement_for(planned_substeps(s), gauge->peak_strain,
                                                 gauge->peak_turn, next.iteration_rung);
        next.substep_rung = min(next.substep_rung, enough.substep_rung);
        next.halvings = min(next.halvings, enough.halvings);
        gauge->window_steps = 0;
        gauge->peak_strain = gauge->peak_turn = 0.0f;
    }
    state->refinement = next;
}
