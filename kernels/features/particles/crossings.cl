/* Snags of threads and panes on each other, and on solid particles. Each is found
 * from the two of its particles that are nearest, by the one whose threads are longer. */
#include "features/particles/snags.cl"

/* In spacings. It is less than resting balls keep, so a light load makes no snag. */
#define CROSSING_REACH 0.6f
#define CROSSING_SPARE 0.08f
/* What starts nearer has no side, and is left to the balls. */
#define LEAST_CROSSING 0.03f
/* Nearer than this at rest, two of one fabric are held apart by their links. */
#define WOVEN_REACH 2.9f

/* Of the grips. */
enum CrossingKey {
    KEY_OWN_PANE = 1,
    KEY_OTHER_PANE = KEY_OWN_PANE + PANE_WAYS,
    KEY_THREADS = KEY_OTHER_PANE + PANE_WAYS
};

typedef struct Meeting {
    uint own, other;
    float square, spare;
} Meeting;

/* Whether a and b are nearer than the pair. Numbers break a tie, alike from both sides. */
INLINE bool is_nearer(const Swarm *w, const Meeting *pair, uint a, uint b)
{
    const float square = squared_gap(w, a, b);
    const uint low = min(a, b), pair_low = min(pair->own, pair->other);
    return square != pair->square ? square < pair->square
           : low != pair_low      ? low < pair_low
                                  : max(a, b) < max(pair->own, pair->other);
}

INLINE void add_crossing(const Swarm *w, Snagger *snagger, const Meeting *pair, uint key,
                         uint4 knots, float4 weights)
{
    Snag snag = {{knots.x, knots.y, knots.z, knots.w},
                 {weights.x, weights.y, weights.z, weights.w},
                 .key = grip_key(GRIP_OF_SNAG, pair->other, key),
                 .body = NO_SNAGGED_BODY,
                 .friction = w->traits[pair->own].z * w->traits[pair->other].z};
    const float3 apart = place_of_snag(w, &snag);
    const float distance = length_of(apart);
    if (distance > LEAST_CROSSING * w->plan.spacing)
        add_snag(w, snagger, &snag, apart / distance, CROSSING_REACH * w->plan.spacing - distance,
                 pair->spare);
}

/* One of the pair against the panes round the other, or against its threads if that is of rope. */
STAGE void cross_panes(const Swarm *w, Snagger *snagger, const Meeting *pair, uint point, uint hub)
{
    const uint threads = w->threads[hub], key = hub == pair->own ? KEY_OWN_PANE : KEY_OTHER_PANE;
    const float3 from = place_of(w, point);
    for (uint ways = panes_of(threads) ? 0 : threads; ways;) {
        const uint way = take_bit(&ways), end = end_of(w, hub, way);
        if (is_nearer(w, pair, point, end))
            continue;
        const float share = share_of_nearest(place_of(w, hub) - from, place_of(w, end) - from);
        add_crossing(w, snagger, pair, key + way, (uint4)(point, hub, end, end),
                     (float4)(1.0f, share - 1.0f, -share, 0.0f));
    }
    for (uint panes = panes_of(threads); panes;) {
        const uint pane = take_bit(&panes);
        const uint4 round = corners_of_pane(w, hub, pane);
        if (is_nearer(w, pair, point, round.y) || is_nearer(w, pair, point, round.z) ||
            is_nearer(w, pair, point, round.w))
            continue;
        /* The diagonal that parts its triangles leads onward along both axes. */
        const uint4 corners = (pane ^ pane >> 1) & 1 ? round.yzxw : round.xwyz;
        const float3 start = place_of(w, corners.x) - from, end = place_of(w, corners.y) - from;
        const float4 left = nearest_on_triangle(start, end, place_of(w, corners.z) - from),
                     right = nearest_on_triangle(start, end, place_of(w, corners.w) - from);
        add_crossing(w, snagger, pair, key + pane,
                     (uint4)(point, corners.xy, left.w < right.w ? corners.z : corners.w),
                     (float4)(1.0f, left.w < right.w ? -left.xyz : -right.xyz));
    }
}

STAGE void cross_threads(const Swarm *w, Snagger *snagger, const Meeting *pair)
{
    const uint own = pair->own, other = pair->other;
    for (uint owns = ways_of(w->threads[own]); owns;) {
        const uint i = take_bit(&owns), a = end_of(w, own, i);
        for (uint others = is_nearer(w, pair, a, other) ? 0 : ways_of(w->threads[other]); others;) {
            const uint k = take_bit(&others), b = end_of(w, other, k);
            if (is_nearer(w, pair, own, b) || is_nearer(w, pair, a, b))
                continue;
            const float2 at = nearest_on_lines(place_of(w, own) - place_of(w, other),
                                               place_of(w, a) - place_of(w, own),
                                               place_of(w, b) - place_of(w, other));
            if (min(at.x, at.y) > 0.0f && max(at.x, at.y) < 1.0f)
                add_crossing(w, snagger, pair, KEY_THREADS + THREAD_WAYS * i + k,
                             (uint4)(own, a, other, b),
                             (float4)(1.0f - at.x, at.x, at.y - 1.0f, -at.y));
        }
    }
}

/* Within which one of a snag's particles is of one on its other side. */
INLINE float range_of_crossing(const Swarm *w, float longest_square)
{
    const float reach = CROSSING_REACH * w->plan.spacing;
    return sqrt(reach * reach + 0.5f * longest_square);
}

/* Coarse, so that a snag and its grip stay with one particle. */
INLINE float rank_of(const Swarm *w, uint particle)
{
    return threads_of(w, particle)
               ? 1.0f + floor(w->thread_squares[particle] /
                              (TAUT_THREAD * TAUT_THREAD * w->plan.spacing * w->plan.spacing))
               : 0.0f;
}

INLINE void try_crossing(const Swarm *w, Snagger *snagger, uint other)
{
    const uint own = snagger->particle;
    const float spacing = w->plan.spacing;
    const uint woven = threads_of(w, other) ? other : own;
    const float jolt = max(w->jolts[own], w->jolts[woven]);
    const Meeting pair = {own, other, squared_gap(w, own, other), CROSSING_SPARE * spacing + jolt};
    const float range =
        range_of_crossing(w, max(w->thread_squares[own], w->thread_squares[woven])) + jolt +
        w->plan.listing_time * length_of(w->now[own].velocity.xyz - w->now[other].velocity.xyz);
    if (pair.square >= range * range || is_liquid(w, other) || (pin_of(w, own) && pin_of(w, other)))
        return;
    const float lead = rank_of(w, own) - rank_of(w, other);
    if (lead < 0.0f || (lead == 0.0f && other <= own) ||
        (w->now[own].position.w == w->now[other].position.w &&
         length_of(w->rest_places[own].xyz - w->rest_places[other].xyz) < WOVEN_REACH * spacing))
        return;
    cross_panes(w, snagger, &pair, other, own);
    if (!threads_of(w, other))
        return;
    cross_panes(w, snagger, &pair, own, other);
    cross_threads(w, snagger, &pair);
}

/* Cells share keys, so each particle counts only in its own. A huge range tries them all. */
STAGE void search_for_crossings(const Swarm *w, Snagger *snagger, float range)
{
    const Level grid = grid_of(w),
                numbering = plain_level(grid.cells_per_metre, 0, 0, 1u << 10, 1u << 20);
    const float3 centre = sorted_place(w, snagger->particle), corner = centre - range;
    const uint total = w->starts[grid.mask + 1];
    const float side = 2.0f * range * grid.cells_per_metre + 1.0f;
    const bool tries_all = !(side * side * side < (float)total);
    const uint first_key = cell_key(grid, corner), first_cell = cell_key(numbering, corner),
               spread = tries_all ? 0 : cell_key(numbering, centre + range) - first_cell;
    for (uint z = 0; z <= spread >> 20; z++)
        for (uint y = 0; y <= (spread >> 10 & 1023); y++)
            for (uint x = 0; x <= (spread & 1023); x++) {
                const uint key =
                    (first_key + x + y * grid.row_pitch + z * grid.slab_pitch) & grid.mask;
                const uint end = tries_all ? total : w->starts[key + 1];
                for (uint at = tries_all ? 0 : w->starts[key]; at < end; at++) {
                    const float3 place =
                        (float3)(sorted(w, SORTED_PLACE)[at], sorted(w, SORTED_PLACE + 1)[at],
                                 sorted(w, SORTED_PLACE + 2)[at]);
                    if (dot_product(place - centre, place - centre) < range * range &&
                        (tries_all ||
                         cell_key(numbering, place) == first_cell + x + (y << 10) + (z << 20)))
                        try_crossing(w, snagger, sorting(w, SORTING_ORDERED)[at] & ~IS_SOLID_BIT);
                }
            }
}

/* The others can have none. */
INLINE uint lanes_with_crossings(const Swarm *w, uint first)
{
    const float listed = 0.999f * TAUT_THREAD * w->plan.spacing;
    return lane_bits((INT_AT(length_at(w, LIST_OF_GRAINS, first), 0) > 0) |
                     (REAL_AT(w->thread_squares, first) > listed * listed));
}

/* Its list of grains holds all that it can snag, until a thread of it is taut. */
INLINE void list_crossings(const Swarm *w, Snagger *snagger)
{
    const uint own = snagger->particle;
    if (rank_of(w, own) > 1.0f)
        search_for_crossings(w, snagger,
                             range_of_crossing(w, 1.1f * w->thread_squares[own]) +
                                 1.5f * TAUT_SPARE * w->plan.spacing);
    else
        for (uint k = 0; k < *length_at(w, LIST_OF_GRAINS, own); k++) {
            const uint other = neighbours_of(w, LIST_OF_GRAINS, own)[k * LIST_TILE];
            if (other > own || !threads_of(w, other))
                try_crossing(w, snagger, other);
        }
}
