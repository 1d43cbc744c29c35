/* The broad phase of a large world. A body searches half of the cells round it on its own level,
 * and all of them on each coarser one, so each pair is found once and a huge body searches least.
 * Distant cells share keys, but their bodies fail the test of distance. */
#include "collide/levels.cl"

typedef struct Seeker {
    float4 ball;
    Member member;
} Seeker;

INLINE void search_places(const State *s, uint world, const Seeker *seeker, uint begin, uint end)
{
    for (uint first = begin; first < end; first += WIDTH) {
        Reals distance2;
        uint near = balls_meet(load_block(s->sorted_balls, first), seeker->ball,
                               lanes_in_use(first, end), &distance2);
        while (near) {
            const uint lane = take_lane(&near);
            pair_members(s, world, seeker->member, s->members[first + lane], distance2.lane[lane]);
        }
    }
}

/* The places of the cells from `low` to `high`, which may wrap round the end of the table: then
 * the span runs from its `begin` to the level's end, and from the level's start to its `end`. */
INLINE Span places_of(const State *s, Level level, uint low, uint high, bool *wraps)
{
    __global const uint *starts = s->cell_starts + level.first_key;
    *wraps = (low & level.mask) > (high & level.mask);
    return (Span){starts[low & level.mask], starts[(high & level.mask) + 1]};
}

/* Rows are numbered 0 to 8 by slab and then row. Row 4 is the body's own. */
enum {
    OWN_ROW = 4,
    ROW_COUNT = 9
};

INLINE void search_level(const State *s, uint world, const Seeker *seeker, uint place, Level level,
                         bool is_own)
{
    const uint key = cell_key(level, seeker->ball.xyz);
    const uint first_row = is_own || !level.mask ? OWN_ROW : 0;
    const uint end_row = level.mask ? ROW_COUNT : OWN_ROW + 1;
    for (uint row = first_row; row < end_row; row++) {
        const uint middle =
            key + (row % 3 - 1) * level.row_pitch + (row / 3 - 1) * level.slab_pitch;
        const bool is_half = is_own && row == OWN_ROW;
        bool wraps;
        Span span = places_of(s, level, is_half ? middle : middle - 1, middle + 1, &wraps);
        span.begin = is_half ? place + 1 : span.begin;
        for (uint piece = 0; piece <= wraps; piece++)
            search_places(s, world, seeker, piece ? s->cell_starts[level.first_key] : span.begin,
                          piece < wraps ? s->cell_starts[level.first_key + level.mask + 1]
                                        : span.end);
    }
}

STAGE void find_neighbours(const State *s, uint world, uint body)
{
    const uint place = place_in_cells(s, s->sort_keys[body - first_body(s, world)]);
    if (place == UNSORTED)
        return;
    const Seeker seeker = {s->sorted_balls[place], s->members[place]};
    const uint own = seeker.member.traits >> TRAIT_LEVEL_SHIFT;
    for (uint level = own; level < s->sort_plan->level_count; level++)
        search_level(s, world, &seeker, place, s->sort_plan->levels[level], level == own);
}
