/* Balls alone leave holes in cloth, rope and soft bodies, which a load wedges open. So the threads
 * and panes between them are solid too. A contact with one is a snag. One particle lists it, and
 * the force goes to up to four in fixed point, so in any order. */
#include "features/particles/bodies.cl"
#include "features/particles/threads.cl"

/* In masses per substep squared, and per substep. */
#define SNAG_STIFFNESS 0.15f
#define SNAG_DAMPING 0.12f
#define SNAG_GRIP_STIFFNESS 0.08f
#define SNAG_GRIP_DAMPING 0.08f
/* A particle with more whole snags than this meets each with a share of its mass. */
#define BEARABLE_SNAGS 4.0f
#define SNAG_UNIT 256.0f
/* Over its own. What is pinned to the world is as good as endlessly heavy. */
#define PINNED_MOBILITY 1e-4f

/* In spacings: the overlap to aim for, and that at which the slice is taken again. */
#define AIMED_SNAG 0.09f
#define DEEPEST_SNAG (HASTE_SLACK * HASTE_SLACK * AIMED_SNAG)
/* One that is listed deeper was placed there, or came from under a squeeze. It goes on with the
 * overlap that it had and this much more, so that it works its way out and is not shot out. */
#define SNAG_EASING 0.01f
#define SNAG_ROOM 0.12f
#define TEARING_THREAD 16.0f
#define TENSION_SPARE 2.0f

typedef struct Snagger {
    Grips grips;
    uint particle, count;
} Snagger;

INLINE float3 arm_of(const Snag *snag)
{
    return (float3)(snag->arm[0], snag->arm[1], snag->arm[2]);
}

/* The sum of the knots' places by their weights, which add up to one against a body and else to
 * nothing. */
INLINE float3 place_of_snag(const Swarm *w, const Snag *snag)
{
    const float3 first = place_of(w, snag->knots[0]);
    float3 sum = 0.0f;
    for (uint i = 1; i < 4; i++)
        sum += (place_of(w, snag->knots[i]) - first) * snag->weights[i];
    return snag->body == NO_SNAGGED_BODY
               ? sum
               : sum + (first - move_of_point(w->world->motion + snag->body, arm_of(snag)));
}

INLINE float3 speed_of_snag(const Swarm *w, const Snag *snag)
{
    float3 sum = snag->body == NO_SNAGGED_BODY
                     ? (float3)(0.0f)
                     : -speed_of_point(w->world->motion + snag->body, arm_of(snag));
    for (uint i = 0; i < 4; i++)
        sum += w->now[snag->knots[i]].velocity.xyz * snag->weights[i];
    return sum;
}

INLINE void clear_snags(const Swarm *w)
{
    FOR_EACH_BLOCK (first, 0, w->plan.count) {
        INT_AT(w->snag_counts, first) = 0;
        if (w->substep == 0)
            REAL_AT(w->tensions, first) = 0.0f;
    }
    FOR_EACH_ITEM (item, 0, w->substep == 0)
        *w->snag_need = 0;
}

/* Once it has grown firmer it pushes no harder than before, as far as it has the room. */
INLINE float firmed_overlap(const Swarm *w, float overlap, float pushing)
{
    if (w->substep > 0 || pushing <= 0.0f)
        return pushing;
    return max(pushing * former_share(w), min(pushing, overlap - SNAG_ROOM * w->plan.spacing));
}

/* The overlap that it pushes with. `before` is its last one, and negative if that was eased. */
INLINE float eased_overlap(const Swarm *w, const Snag *snag, float overlap, float before)
{
    const float spacing = w->plan.spacing, aimed = AIMED_SNAG * spacing,
                deepest = DEEPEST_SNAG * spacing;
    if (overlap > deepest || before < 0.0f || snag->is_propped) {
        /* A taut thread may be bearing a load, which a gentle push would let creep through. */
        const bool bears =
            overlap > deepest && (is_taut(w, snag->knots[0]) || is_taut(w, snag->knots[2]));
        const float least = bears ? SNAG_SLACK * aimed
                                  : min(fabs(before) + SNAG_EASING * spacing * w->softness, aimed);
        return firmed_overlap(w, overlap, min(overlap, max(min(fabs(before), deepest), least)));
    }
    return firmed_overlap(w, overlap, overlap);
}

/* Lists it, unless it cannot come within `spare` before the lists are made again. */
STAGE void add_snag(const Swarm *w, Snagger *snagger, Snag *snag, float3 normal, float overlap,
                    float spare)
{
    const float closing = max(-dot_product(normal, speed_of_snag(w, snag)), 0.0f);
    if (overlap + spare + closing * w->plan.listing_time <= 0.0f ||
        snagger->count++ >= w->plan.slots[LIST_OF_SNAGS])
        return;
    if (snagger->count == 1)
        recall_snag_grips(w, snagger->particle, &snagger->grips);
    for (uint i = 0; i < 4; i++)
        if (snag->weights[i] != 0.0f)
            shared_add(w->snag_counts + snag->knots[i],
                       1 + (uint)(SNAG_UNIT * fabs(snag->weights[i])));
    if (snag->body != NO_SNAGGED_BODY && is_moving(w, snag->body))
        shared_add(&w->shoves[snag->body].crowd, 1);
    const float3 grip = find_grip(&snagger->grips, snag->key);
    const float eased = eased_overlap(w, snag, overlap, dot_product(normal, grip));
    snag->is_eased = eased < overlap;
    snag->offset = eased + dot_product(normal, place_of_snag(w, snag));
    __global Snag *listed = snags_of(w, snagger->particle) + snagger->count - 1;
    *listed = *snag;
    store3(listed->normal, normal);
    store3(listed->grip, grip - normal * dot_product(normal, grip));
}

INLINE float mass_of_snag(const Swarm *w, const Snag *snag)
{
    float mobility = 0.0f;
    for (uint i = 0; i < 4; i++) {
        const uint knot = snag->knots[i];
        const float crowd = (float)w->snag_counts[knot] * (1.0f / (SNAG_UNIT * BEARABLE_SNAGS));
        mobility += snag->weights[i] * snag->weights[i] / w->traits[knot].x *
                    (pin_of(w, knot) == PINNED_TO_WORLD ? PINNED_MOBILITY : max(crowd, 1.0f));
    }
    return 1.0f / mobility;
}

/* The reduced mass along the normal. A needle's worst is far less. */
INLINE float mass_along(const Swarm *w, float mass, const Snag *snag)
{
    return mass / (1.0f + mass * snag->body_mobility * (float)w->shoves[snag->body].crowd);
}

/* It needs no more than bears what its particles' links pull with. One that is deep for another
 * reason is squeezed against something, and would only be shot out if it grew firmer. */
INLINE void gauge_snag(const Swarm *w, const Snag *snag, float overlap, float stiffness)
{
    const float aimed = AIMED_SNAG * w->plan.spacing;
    if (overlap <= aimed * w->softness || snag->is_propped)
        return;
    float tension = 0.0f;
    for (uint i = 0; i < 4; i++)
        tension += snag->weights[i] != 0.0f ? w->tensions[snag->knots[i]] : 0.0f;
    const float borne = min(overlap, TENSION_SPARE * tension / stiffness),
                need = w->firmness * sqrt(min(borne / aimed, 6.0f));
    if (need > 1.0f && as_uint(need) > PEEK(w->snag_need))
        shared_max(w->snag_need, as_uint(need));
}

INLINE void share_out(const Swarm *w, const Snag *snag, float3 force)
{
    for (uint i = 0; i < 4; i++) {
        if (snag->weights[i] == 0.0f)
            continue;
        const float3 impulse = force * (snag->weights[i] * w->time * w->plan.shove_unit);
        __global Tug *tug = w->tugs + snag->knots[i];
        shared_add_long(tug->sum[0], (long)impulse.x);
        shared_add_long(tug->sum[1], (long)impulse.y);
        shared_add_long(tug->sum[2], (long)impulse.z);
    }
}

STAGE void press_snag(const Swarm *w, __global Snag *listed)
{
    const Snag snag = *listed;
    const float3 normal = load3(listed->normal), place = place_of_snag(w, &snag);
    const float overlap = snag.offset - dot_product(normal, place);
    if (overlap <= 0.0f) {
        store3(listed->grip, normal * (snag.is_eased ? -LEAST_GRIP : 0.0f));
        return;
    }
    const bool is_on_body = snag.body != NO_SNAGGED_BODY;
    const float3 velocity = speed_of_snag(w, &snag), old = load3(listed->grip);
    const float rate = 1.0f / w->plan.substep, parting = dot_product(normal, velocity),
                mass = mass_of_snag(w, &snag);
    const float firmness = rate * (is_on_body ? mass_along(w, mass, &snag) : mass);
    const float pressing =
        firmness * max(SNAG_STIFFNESS * rate * overlap - SNAG_DAMPING * parting, 0.0f);
    const float3 sliding =
        is_on_body ? sliding_over(w, snag.body, normal, velocity) : velocity - normal * parting;
    gauge_snag(w, &snag, overlap, SNAG_STIFFNESS * rate * firmness);
    const float3 grip = old - normal * dot_product(normal, old) + sliding * w->time;
    const float3 rubbing =
        (SNAG_GRIP_STIFFNESS * rate * grip + SNAG_GRIP_DAMPING * sliding) *
        (rate * (is_on_body ? mass_against(w, mass, snag.body, arm_of(&snag)) : mass));
    const float share = min(snag.friction * pressing / (length_of(rubbing) + TINY), 1.0f);
    const float3 force = normal * pressing - rubbing * share;
    store3(listed->grip, grip * share + normal * (snag.is_eased ? -overlap : overlap));
    share_out(w, &snag, force);
    if (!is_on_body)
        return;
    touch_body(w, snag.body, pressing);
    shove_body(w, snag.body, end_of_arm(w, snag.body, arm_of(&snag)), force);
}

INLINE void press_snags(const Swarm *w, uint first)
{
    __global const uint *lengths = length_at(w, LIST_OF_SNAGS, first);
    for (uint lanes = lane_bits(INT_AT(lengths, 0) > 0); lanes;) {
        const uint lane = take_lane(&lanes);
        for (uint k = 0; k < lengths[lane]; k++)
            press_snag(w, snags_of(w, first + lane) + k);
    }
}

/* Panes this drawn out fold into slivers round what presses on them, and no haste would hold it. */
INLINE void gauge_tearing(const Swarm *w, uint particle)
{
    const float longest = TEARING_THREAD * w->plan.spacing;
    if (panes_of(threads_of(w, particle)) && w->snag_counts[particle] &&
        w->thread_squares[particle] > longest * longest)
        shared_max(w->snag_need, as_uint(HIGHEST_READING));
}

INLINE uint lanes_in_snags(const Swarm *w, uint first)
{
    return w->plan.knot_count ? lane_bits(INT_AT(w->snag_counts, first) != 0) : 0;
}

/* It leaves the sums empty for the next substep. */
INLINE float3 force_of_snags(const Swarm *w, uint particle, float tension)
{
    w->tensions[particle] = tension;
    __global Tug *tug = w->tugs + particle;
    const float3 impulse = (float3)((float)total_of(tug->sum[0]), (float)total_of(tug->sum[1]),
                                    (float)total_of(tug->sum[2]));
    *tug = (Tug){0};
    return impulse / (w->time * w->plan.shove_unit);
}
