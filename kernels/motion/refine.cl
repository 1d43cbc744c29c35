/* Each world fits its work to what it measures, so an easy one pays nothing for a hard one.
 *
 * A lasting load asks for more substeps, since contacts and joints grow stiffer as the square of
 * their number. A blow asks for iterations, since a spring would give it back. A fast turn asks for
 * slices, since contact points follow a turn only to first order. A slice that was too coarse is
 * taken again. All of it follows from the world's own state, and never from its batch or a clock. */
#include "solve/readings.cl"

/* In tolerances. */
#define MOST_GIVE 0.9f
/* Of the travel in a substep. A blow that gives further is stored, and comes back as a bounce. */
#define BLOW_PER_IMPACT 0.05f
/* In tolerances. A slower impact could bounce by less than one. */
#define LEAST_IMPACT 0.1f
/* With this many contacts, a blow may give twice as far. */
#define FEW_CONTACTS 16.0f
/* In radians, in a slice. Past the first the next is shorter, and past the second this one is. */
#define MOST_TURN 0.5f
#define LOST_TURN 1.0f
/* In tolerances. Substeps are added at the first, until the second holds. */
#define MOST_STRAIN 0.85f
#define AIMED_STRAIN 0.7f
/* Dunkerley's sum to aim for. A column of equal bodies buckles at 1.3. */
#define AIMED_BUCKLING 0.5f
/* Past this, a light body between heavy ones swings sideways faster than the substep can follow. */
#define UNSTABLE_STRAIN 0.15f
/* In tolerances. Past this, slices are halved until they have so few substeps. */
#define MOST_MISSED 1.0f
#define THIN_SLICE 11
/* Steps in which nothing needed a refinement, before it is undone. */
#define CALM_STEPS 16
/* Of substeps and iterations together. It bounds the time that a slice can take. */
#define MOST_WORK_IN_SLICE 2048u

/* Among this many contacts some are always being struck, and no amount of work would resolve every
 * blow. They may give by so many substeps' travel of the fastest body, and of the mean one. */
#define CROWD_CONTACTS 1000.0f
#define GIVE_PER_STRIDE 2.0f
#define STRAIN_PER_STRIDE 40.0f
#define ALLOWANCE_KEPT 0.95f
#define STRIDE_UNIT 0x1p24f

#define TRACE() if (s->stepping.tolerance == 0.010001f) printf("T %u.%u h%u s%u i%u give %.4f blow %.4f/%.4f strain %.4f buck %.3f sag %.4f turn %.3f allow %.4f %.4f n %u ov %.4f\n", state->step, state->progress, state->refinement.halvings, state->refinement.substep_rung, state->refinement.iteration_rung, reading_of(s, world, READING_GIVE), reading_of(s, world, READING_BLOW), reading_of(s, world, READING_IMPACT), reading_of(s, world, READING_STRAIN), reading_of(s, world, READING_BUCKLING), reading_of(s, world, READING_SAG), reading_of(s, world, READING_TURN), gauge->allowance.x, gauge->allowance.y, state->contact_count, as_float(state->found_overlap))

/* What Nesterov's iterations can bear out. */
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

INLINE uint planned_substeps(const State *s)
{
    return (uint)(0.5f + s->stepping.substep_share * slices_in_step(s) * s->stepping.substeps);
}

/* Returns the sum of the strides. A ball's turn moves no contact point, and a body that touches
 * nothing has none. */
STAGE long gauge_bodies(const State *s, uint first)
{
    const Vec3 i = load_block(s->mobility, first).xyz;
    const Mask is_held =
        index_values(gather_index(s->colouring + first, colours_used, in_order())) != 0;
    const Real inner = REAL_AT(s->inner_radius, first);
    const Mask may_touch = is_held | (INT_AT(s->role, first) == ROLE_STATIC);
    const Mask minds_turn =
        (i.x != i.y) | (i.y != i.z) | (may_touch & (inner < REAL_AT(s->outer_radius, first)));
    const Index body = clamped(first, first + WIDTH);
    const Real turn = length3(load_member(s->motion, spin, first).xyz) * s->stepping.timestep;
    note_turn(s, body, choose(minds_turn, turn, 0.0f));

    const Real jolt = length3(sub(load_member(s->motion, velocity, first).xyz,
                                  load_block(s->velocity, first).xyz));
    const float fall = s->settings[s->world_of[first]].gravity.w * s->stepping.timestep;
    const Real travel = greater(jolt - fall, 0.0f) * substep_length(s);
    const Reals stride = {choose(is_held, lesser(travel / (2.0f * inner), 1.0f), 0.0f)};
    note_reading(s, body, READING_STRIDE, stride.all, FAINTEST_BLOW * s->stepping.tolerance);
    uint sum = 0;
    FOR_EACH_LANE (lane)
        sum += (uint)(stride.lane[lane] * STRIDE_UNIT);
    return sum;
}

INLINE float reading_of(const State *s, uint world, enum GaugeReading which)
{
    return as_float(s->gauges[world].readings[which]);
}

INLINE uint contacts_of(const State *s, uint world)
{
    return s->layout.largest_pack == 1 ? s->packs->contact_count : s->worlds[world].contact_count;
}

INLINE uint work_in_slice(uint planned, Refinement refinement)
{
    return substeps_in_slice(planned, refinement) * (1 + iterations_at(refinement.iteration_rung));
}

/* With slices enough for a step's turn, and to keep each of them short. */
INLINE Refinement sliced_for(uint planned, Refinement found, float turn)
{
    while (found.halvings < MOST_HALVINGS &&
           (turn > MOST_TURN * (float)(1u << found.halvings) ||
            substeps_in_slice(planned, found) > MOST_SUBSTEPS ||
            (work_in_slice(planned, found) > MOST_WORK_IN_SLICE &&
             substeps_in_slice(planned, found) >= 2 * FEWEST_SUBSTEPS)))
        found.halvings++;
    return found;
}

INLINE uchar substep_rung_for(uint planned, float need)
{
    Refinement found = {0};
    for (float share = 1.0f; need * share * share > 1.0f && found.substep_rung < MOST_SUBSTEP_RUNG;
         share = substep_share_at(planned, found))
        found.substep_rung++;
    return found.substep_rung;
}

/* How many times further than it should that a blow has given way. Shorter substeps would give less,
 * but bounce as much, so the measure is the travel in one of them. */
INLINE float excess_of_blow(const State *s, uint world)
{
    const float impact = reading_of(s, world, READING_IMPACT);
    const float many = (float)contacts_of(s, world) / FEW_CONTACTS;
    if (impact <= LEAST_IMPACT * s->stepping.tolerance ||
        s->worlds[world].refinement.iteration_rung == MOST_ITERATION_RUNG)
        return 0.0f;
    return reading_of(s, world, READING_BLOW) /
           (BLOW_PER_IMPACT * (1.0f + many * many) * impact * s->stepping.substep_share);
}

INLINE float excess_of_give(const State *s, uint world)
{
    return max(reading_of(s, world, READING_GIVE) / (MOST_GIVE * s->stepping.tolerance),
               excess_of_blow(s, world));
}

/* Once the readings are in, has a slice that was too coarse taken again. */
INLINE void judge_slice(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    const Refinement old = state->refinement;
    const float excess = excess_of_give(s, world);
    if (state->must_repeat || (excess <= 1.0f && reading_of(s, world, READING_TURN) <= LOST_TURN))
        return;
    Refinement next = old;
    __global Gauge *gauge = s->gauges + world; if (s->stepping.tolerance == 0.010001f) printf("R"); TRACE();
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
    state->refinement = next;
    state->must_repeat = REPEAT_REFINED;
    s->gauges[world].window_steps = 0;
    shared_max(&s->packs->is_refined, 1);
}

INLINE void renew_allowance(const State *s, uint world)
{
    __global Gauge *gauge = s->gauges + world;
    const float contacts = (float)s->worlds[world].contact_count;
    const float crowding = min(contacts / CROWD_CONTACTS, 1.0f);
    const float strides = (float)upsample(gauge->stride_sum[1], gauge->stride_sum[0]) / STRIDE_UNIT;
    const float mean = strides / min(contacts + 1.0f, (float)s->settings[world].body_count);
    const float2 wanted = (float2)(GIVE_PER_STRIDE * reading_of(s, world, READING_STRIDE),
                                   STRAIN_PER_STRIDE * mean);
    const float2 allowed = max(ALLOWANCE_KEPT * gauge->allowance.xy, crowding * wanted);
    gauge->allowance = (float4)(max(allowed.x, allowed.y), min(allowed.x, allowed.y), crowding, 0.0f);
}

/* A strain counts once it has lasted three slices, and a sag once three waves have found it. */
INLINE float lasting_need(const State *s, uint world)
{
    __global Gauge *gauge = s->gauges + world;
    const float share = s->stepping.substep_share, aim = AIMED_STRAIN * s->stepping.tolerance;
    const float need = reading_of(s, world, READING_STRAIN) / (share * share * aim);
    const float strain = min(need, min(gauge->last_needs[0], gauge->last_needs[1]));
    gauge->last_needs[1] = gauge->last_needs[0];
    gauge->last_needs[0] = need;

    __global float *sags = gauge->sag_needs;
    sags[0] = max(sags[0], reading_of(s, world, READING_SAG) / aim);
    const float sag = min(sags[0], min(sags[1], sags[2]));
    if (gauge->forgets_paths) {
        sags[2] = sags[1];
        sags[1] = sags[0];
        sags[0] = 0.0f;
    }
    gauge->forgets_paths = !gauge->has_new_paths && !gauge->forgets_paths;
    const float buckling = reading_of(s, world, READING_BUCKLING) / AIMED_BUCKLING;
    return max(max(strain, sag), need > 2.0f * strain ? 0.0f : buckling);
}

/* Whether contacts should be sought more often. Load paths grow by a body in each slice, and must get
 * to a tower's top before it leans. */
INLINE bool wants_thinner_slices(const State *s, uint world)
{
    __global Gauge *gauge = s->gauges + world;
    const float share = s->stepping.substep_share, buckling = reading_of(s, world, READING_BUCKLING);
    const bool is_climbing = buckling > gauge->peak_buckling &&
                             buckling * share * share > (0.1f + gauge->allowance.z) * AIMED_BUCKLING;
    gauge->peak_buckling = max(gauge->peak_buckling, 1.01f * buckling);
    return is_climbing || reading_of(s, world, READING_MISSED) > MOST_MISSED * s->stepping.tolerance;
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
    const float share = s->stepping.substep_share, need = lasting_need(s, world);
    const float turn = reading_of(s, world, READING_TURN) * slices_in_step(s);
    renew_allowance(s, world);
    gauge->peak_need = max(gauge->peak_need, need);
    gauge->peak_turn = max(gauge->peak_turn, turn);
    gauge->is_surveyed |= gauge->forgets_paths;
    gauge->window_steps += closes_step(s, world) << (max(s->stepping.halvings, 5u) - 5);
    if (share < 1.0f)
        gauge->most_substeps =
            max(gauge->most_substeps, s->stepping.substeps << s->stepping.halvings);
    TRACE();

    Refinement next = state->refinement;
    if (can_spare_iterations(s, world, need * share * share))
        next.iteration_rung -= min(next.iteration_rung, (uchar)2);
    if (need * share * share > MOST_STRAIN / AIMED_STRAIN)
        next.substep_rung = max(next.substep_rung, substep_rung_for(planned, need));
    if (wants_thinner_slices(s, world)) {
        gauge->keeps_slices = true;
        while (next.halvings < MOST_HALVINGS && substeps_in_slice(planned, next) > THIN_SLICE)
            next.halvings++;
    }
    /* Only a whole wave of load paths shows all that is needed. */
    if (closes_step(s, world) && gauge->window_steps >= CALM_STEPS && gauge->is_surveyed) {
        next.substep_rung = min(next.substep_rung, substep_rung_for(planned, gauge->peak_need));
        /* Slices that are too thin to hold the fewest substeps would keep those up. */
        while (next.halvings && (!gauge->keeps_slices || substeps_in_slice(planned, next) <= FEWEST_SUBSTEPS))
            next.halvings--;
        next = sliced_for(planned, next, gauge->peak_turn);
        gauge->window_steps = gauge->is_surveyed = gauge->keeps_slices = 0;
        gauge->peak_need = gauge->peak_turn = 0.0f;
    }
    state->refinement = sliced_for(planned, next, turn);
}
