/* Each world keeps a list of pairs that may touch. A pair is tested only when it is due: when its
 * bodies have travelled far enough to close the gap that the last test found. */
#include "core/segments.cl"

/* For a pair of two bodies. */
INLINE uint keyed_body(const State *s, uint world, uint key)
{
    return numbered_body(s, world, key & ((1u << PAIR_KIND_SHIFT) - 1));
}

INLINE uint pair_key(uint kind, uint id)
{
    return kind << PAIR_KIND_SHIFT | id;
}

#define PAIR_SEGMENT 256

INLINE void add_pair(const State *s, uint world, uint a, uint b, uint key, float gap)
{
    __global uint *count = &s->worlds[world].pair_count;
    const uint slot = WITH_SEGMENTS ? take_from_segment(s, SEGMENTED_PAIRS, count, PAIR_SEGMENT)
                                    : shared_add(count, 1);
    if (has_slot(s, slot, s->layout.pair_slots))
        s->pairs[world * s->layout.pair_slots + slot] = (Pair){a, b, key, gap};
    /* Stops the count short of wrapping round, when all bodies are in one place. */
    else if (slot > INT_MAX)
        shared_swap(count, INT_MAX);
}

INLINE void close_pairs(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    __global Pair *pairs = s->pairs + world * s->layout.pair_slots;
    state->pair_count = close_segments(s, SEGMENTED_PAIRS, (__global uint4 *)pairs, 1,
                                       state->pair_count, s->layout.pair_slots);
}

INLINE Span pairs_of(const State *s, uint world)
{
    const uint first = world * s->layout.pair_slots;
    return (Span){first, first + min(s->worlds[world].pair_count, s->layout.pair_slots)};
}

INLINE __global uint *due_list(const State *s, uint list)
{
    return s->due_pairs + list * s->layout.due_slots;
}

INLINE void clear_due_lists(const State *s)
{
    for (uint list = 0; list < LIST_COUNT; list++)
        s->groups->list_count[list] = 0;
    s->groups->facing_count = 0;
}

/* Pairs that one work-item checks before it lists any. On a CPU, that replaces a branch it cannot
 * predict at each pair by one for the whole run. */
#define PAIR_RUN (WIDTH == 1 ? 1 : 32)

INLINE void fetch_body_ahead(const State *s, uint body)
{
    fetch_ahead(s->travel + body);
    fetch_ahead(s->position + body);
    if (WITH_FINE_POSITIONS)
        fetch_ahead(s->position_low + body);
    fetch_ahead(s->orientation + body);
    fetch_ahead(s->shape + body);
    fetch_ahead(s->motion + body);
}

INLINE uint list_of_pair(const State *s, Pair pair)
{
    const uint kind = pair.key >> PAIR_KIND_SHIFT;
#ifdef HAS_CONVEX
    if (WITH_ASSEMBLY && kind == PAIR_CELL &&
        (s->first_part[pair.a] || s->first_part[pair.b] || s->shape[pair.a].w > 0.0f))
        return LIST_CONVEX;
#endif
    /* Without branches, which would be mispredicted: the lists are in the order of the kinds. */
    return kind - (kind != PAIR_BOXES) - (kind == PAIR_CONVEX_BOUNDARY);
}

/* `lists` has a bit for each that is wanted. */
STAGE void list_pairs_if_due(const State *s, uint first, uint end, uint lists)
{
    __global const Pair *pairs = s->pairs + first;
    uint due = 0;
    for (uint i = 0, count = end - first < PAIR_RUN ? end - first : PAIR_RUN; i < count; i++)
        due |= (uint)(pairs[i].due < s->horizon[pairs[i].a] + s->horizon[pairs[i].b]) << i;
    while (due) {
        const uint i = take_bit(&due);
        const uint list = list_of_pair(s, pairs[i]);
        if (!(lists >> list & 1))
            continue;
        due_list(s, list)[group_add(&s->groups->list_count[list], 1)] = first + i;
        fetch_body_ahead(s, pairs[i].a);
        fetch_body_ahead(s, pairs[i].b);
    }
}
