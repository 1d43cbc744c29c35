/* Pairs with a collider other than a box or a sphere. Each convex part of one body meets each of
 * the other in a contact of its own. */
#include "collide/carry.cl"
#include "collide/clearance.cl"
#include "collide/container.cl"
#include "collide/lattice.cl"
#include "collide/parts.cl"
#include "collide/terrain.cl"

/* Includes stay above this line: the host expands each file once, whatever the conditions. */
#ifdef HAS_CONVEX
INLINE bool is_plain(const State *s, uint body)
{
    return s->first_part[body] == 0;
}

/* One normal serves a sphere or a cube against a round wall. A long box can touch it at both ends.
 */
INLINE bool suits_simple_wall(const State *s, uint body)
{
    const float4 shape = s->shape[body];
    return is_plain(s, body) && shape.x == shape.y && shape.y == shape.z;
}

/* A contact has one friction, so only parts of the same materials can share one. */
INLINE bool suits_footing(const State *s, __global const Encounter *e,
                          __global const Footing *footing, uint number)
{
    if (!s->layout.has_part_surfaces || footing->touch_count == 0)
        return true;
    const Pair pair = s->pairs[e->pair];
    const uint2 own = surfaces_that_meet(s, pair.a, pair.b, number);
    const uint2 shared = surfaces_that_meet(s, pair.a, pair.b, footing->first.number);
    return own.x == shared.x && own.y == shared.y;
}

INLINE float3 offset_of_pair(const State *s, Pair pair)
{
    const float3 apart = offset_between(s, pair.a, pair.b);
    const int3 cell = cell_coordinates(s, pair.key & ((1u << CELL_INDEX_BITS) - 1));
    return is_cell_key(pair.key) ? apart - convert_float3(cell) * cell_edges(s, s->world_of[pair.a])
                                 : apart;
}

/* Placed parts form one solid. Where a touch leans into a seam, the next cell has the true one. */
INLINE bool is_on_seam(const State *s, __global const Encounter *e, __global const Touch *touch)
{
    const Pair pair = s->pairs[e->pair];
    if (!is_cell_key(pair.key) || touch->points.count == 0)
        return false;
    const int3 faces = ((touch->normal > SEAM_LEAN) & (int3)(2, 8, 32)) |
                       ((touch->normal < -SEAM_LEAN) & (int3)(1, 4, 16));
    return pair.key >> CELL_INDEX_BITS & (faces.x | faces.y | faces.z) &&
           touch->points.least_separation > -SEAM_DEPTH * s->inner_radius[pair.b];
}

INLINE Convex other_side(const State *s, __global const Encounter *e, Pair pair)
{
    if (pair.key >> PAIR_KIND_SHIFT != PAIR_CONVEX_BOUNDARY)
        return body_at(s, pair.b, -e->b_to_a);
    const float4 plane = plane_of_boundary(s, pair.b, keyed_boundary(pair.key));
    const float place = plane.w - dot(plane.xyz, s->position[pair.b].xyz);
    return plane_as_part((float4)(plane.xyz, place - dot(plane.xyz, e->b_to_a)));
}

INLINE void begin_parts(const State *s, __global Workspace *work, Pair pair)
{
    __global BodyWork *bodies = &work->of.bodies;
    bodies->whole_a = body_at(s, pair.a, 0.0f);
    bodies->whole_b = other_side(s, &work->encounter, pair);
    bodies->footing.touch_count = bodies->of_a = bodies->of_b = bodies->wants_ball = 0;
    bodies->gap = FAR;
}

INLINE __global Convex *smaller_part(__global PartWork *parts)
{
    return parts->a.outer_radius <= parts->b.outer_radius ? &parts->a : &parts->b;
}

INLINE bool may_meet(__global Workspace *work, Convex b)
{
    const float rough = rough_gap(work->of.bodies.part_a, b);
    if (is_within_reach(&work->encounter, rough))
        return true;
    work->of.bodies.gap = min(work->of.bodies.gap, rough);
    return false;
}

/* Sets the next two parts that must meet. After the last, it adds the contact that some share. */
INLINE bool next_parts(const State *s, __global Workspace *work, Pair pair)
{
    __global BodyWork *bodies = &work->of.bodies;
    __global PartWork *parts = &work->parts;
    if (bodies->wants_ball) {
        bodies->wants_ball = false;
        *smaller_part(parts) = ball_inside(*smaller_part(parts));
        forget_last_step(parts);
        parts->touch.number++;
        return true;
    }
    const uint count_a = count_parts(s, pair.a), count_b = count_parts(s, pair.b);
    for (uint i = bodies->of_a, j = bodies->of_b; i < count_a; i++, j = 0) {
        if (j == 0) {
            bodies->part_a = part_of(s, pair.a, bodies->whole_a, i);
            if (!may_meet(work, bodies->whole_b))
                continue;
        }
        for (; j < count_b; j++) {
            const Convex b = part_of(s, pair.b, bodies->whole_b, j);
            if (!may_meet(work, b))
                continue;
            bodies->of_a = i;
            bodies->of_b = j + 1;
            parts->a = bodies->part_a;
            parts->b = b;
            parts->touch.number = 2 * (i * count_b + j);
            __global const CachedContact *cached =
                cached_contact_of(s, &work->encounter, parts->touch.number);
            parts->cached = cached;
            parts->last_normal =
                cached ? s->last_normals[cached - s->contact_cache].xyz : (float3)(0.0f);
            return true;
        }
    }
    if (bodies->footing.touch_count) {
        close_footing(&bodies->footing);
        add_touch(s, &work->encounter, &bodies->footing.first);
    }
    return false;
}

/* Returns whether their touch is a contact of its own.
 *
 * A hard blow off centre spins a part about its contact points, and its centre flies on. So in a
 * fast pair the ball inside the smaller part gets a contact too, which no turn can slip. */
INLINE bool judge_parts(const State *s, __global Workspace *work, Pair pair, float gap)
{
    __global const Encounter *e = &work->encounter;
    __global BodyWork *bodies = &work->of.bodies;
    __global const Touch *touch = &work->parts.touch;
    const bool is_of_ball = touch->number % 2;
    if (is_of_ball)
        return true;
    bodies->gap = min(bodies->gap, gap);
    if (is_on_seam(s, e, touch))
        return false;
    __global const Convex *smaller = smaller_part(&work->parts);
    bodies->wants_ball = smaller->kind != PART_BALL &&
                         e->stride > FAST_STRIDE * smaller->inner_radius && is_within_reach(e, gap);
    return touch->points.count > 0 &&
           (count_parts(s, pair.a) * count_parts(s, pair.b) == 1 ||
            !suits_footing(s, e, &bodies->footing, touch->number) ||
            !join_footing(&bodies->footing, touch, smaller->outer_radius));
}

/* Returns a lower bound of the distance. Each kind of pair hands its parts to this one call of
 * touch_parts, which is large, and which some drivers copy to wherever it is called. */
INLINE float collide_pair(const State *s, __global Workspace *work, Pair pair)
{
    const bool on_wall =
        pair.key >> PAIR_KIND_SHIFT == PAIR_CONVEX_BOUNDARY && is_round_wall(s, pair.b);
    const bool on_terrain = !on_wall && is_terrain(s, pair.b);
    work->pair = pair;
    if (on_wall)
        begin_round_wall(&work->of.wall);
    else if (on_terrain)
        begin_terrain(s, work, pair);
    else
        begin_parts(s, work, pair);
    for (;;) {
        work = afresh(work);
        pair = work->pair;
        if (!(on_wall ? next_on_round_wall(s, &work->encounter, pair, &work->of.wall, &work->parts)
              : on_terrain ? next_on_terrain(s, work, pair)
                           : next_parts(s, work, pair)))
            break;
        work = afresh(work);
        const float gap =
            touch_parts(on_terrain ? &work->of.terrain.leg : &work->encounter, &work->parts);
        work = afresh(work);
        if (on_wall)
            work->of.wall.part_gap = min(work->of.wall.part_gap, gap);
        if (on_terrain)
            offer_ridge_touch(work);
        if (on_terrain || !(on_wall || judge_parts(s, work, work->pair, gap)))
            continue;
        __global Contact *contact = add_touch(s, &work->encounter, &work->parts.touch);
        /* The pair must be due for as long as it has a contact to carry. */
        if (contact && carries_contacts(s) && allow_carrying(s, work->pair, &work->parts, contact))
            work->of.bodies.gap = min(work->of.bodies.gap, 0.0f);
    }
    work = afresh(work);
    return on_wall ? work->of.wall.gap : on_terrain ? work->of.terrain.gap : work->of.bodies.gap;
}

/* Each body's leeway holds a step's fall, but two that both fall come no nearer by more than one.
 */
INLINE float shared_fall(const State *s, Pair pair)
{
    const float timestep = s->stepping.timestep;
    return s->role[pair.b] == ROLE_DYNAMIC
               ? slice_settings(s, s->world_of[pair.a])->gravity.w * timestep * timestep
               : 0.0f;
}

/* Follows all lanes' chains in step, so that their waits for memory overlap. */
INLINE void fetch_cached(const State *s, const PairBlock *pairs)
{
    const uint first = first_cache_slot(s, s->world_of[pairs->a.lane[0]]);
    Index link = look_up(s->first_cached, pairs->a);
    while (any_lane(index_values(link) != 0))
        FOR_EACH_LANE (lane) {
            const size_t slot = first + link.lane[lane] - (link.lane[lane] > 0);
            fetch_ahead(s->last_normals + slot);
            fetch_ahead(s->contact_cache + slot);
            link.lane[lane] = s->contact_cache[slot].next & -(link.lane[lane] > 0);
        }
}

INLINE Encounter encounter_of(const State *s, Pair pair, uint index)
{
    const float4 velocity = s->motion[pair.a].velocity - s->motion[pair.b].velocity;
    const float4 spin = s->motion[pair.a].spin - s->motion[pair.b].spin;
    const float4 a = s->travel[pair.a], b = s->travel[pair.b];
    const float fall = shared_fall(s, pair);
    return (Encounter){velocity.xyz * s->stepping.timestep,
                       offset_of_pair(s, pair),
                       unit_or(s->settings[s->world_of[pair.a]].gravity.xyz, 0.0f),
                       spin.xyz * (0.5f * s->stepping.timestep),
                       last_share(s),
                       a.x + b.x,
                       s->horizon[pair.a] + s->horizon[pair.b] - fall,
                       a.z + b.z - fall,
                       a.w + b.w - fall,
                       index};
}

INLINE uint lanes_of_bodies(const State *s, const PairBlock *pairs)
{
    uint terrain = 0;
    FOR_EACH_LANE (lane)
        terrain |= (uint)is_terrain(s, pairs->b.lane[lane]) << lane;
    return lane_bits(as_unsigned(pairs->key) >> PAIR_KIND_SHIFT == (uint)PAIR_CONVEX) & ~terrain;
}

/* Deals with the pairs that are clear or have a contact to carry, and returns the other lanes. */
INLINE uint screen_pairs(const State *s, const PairBlock *pairs)
{
    const uint in_use = lane_bits(pairs->in_use), of_bodies = in_use & lanes_of_bodies(s, pairs);
    if (!of_bodies)
        return in_use;
    Reals gap = {gap_between_bounds(s, pairs)};
    Quads ways = {{(float4)(0.0f)}};
    if (has_array(s, parting_ways))
        widen_gaps(s, pairs, of_bodies, &gap, &ways);
    const uint apart = of_bodies & lane_bits(pairs->travelled + gap.all >= pairs->horizon);
    for (uint lanes = apart; lanes;) {
        const uint lane = take_lane(&lanes);
        record_clearance(s, pairs->pair.lane[lane], gap.lane[lane], ways.lane[lane].xyz);
    }
    const uint carried = carries_contacts(s) ? carry_contacts(s, pairs, of_bodies & ~apart) : 0;
    return in_use & ~(apart | carried);
}

STAGE void collide_convex(const State *s, uint first)
{
    const PairBlock pairs = load_due_pairs(s, LIST_CONVEX, first);
    if (FETCHES_AHEAD)
        fetch_cached(s, &pairs);
    uint lanes = screen_pairs(s, &pairs);
    if (!lanes)
        return;
    __global Workspace *work = afresh(own_workspace(s));
    Reals gaps = {(Real)(0.0f)};
    const uint found = find_under_boxes(s, &pairs, &work->finds, &gaps.all);
    do {
        const uint lane = take_lane(&lanes);
        const Pair pair = s->pairs[pairs.pair.lane[lane]];
        work->encounter = encounter_of(s, pair, pairs.pair.lane[lane]);
        work->parts.way = 0.0f;
        float gap = gaps.lane[lane];
        if (found >> lane & 1)
            add_finds(s, work, pair, lane);
        else
            gap = collide_pair(s, work, pair);
        work = afresh(work);
        record_clearance(s, work->encounter.pair, gap, work->parts.way);
    } while (WIDTH > 1 && lanes);
}
#else
INLINE bool is_plain(const State *s, uint body)
{
    return true;
}

INLINE bool suits_simple_wall(const State *s, uint body)
{
    return true;
}

INLINE void collide_convex(const State *s, uint first)
{
}
#endif
