/* Between steps, moves bodies to the slots that the broad phase last chose for them. A few words
 * at a time go out to `motion`, which is idle then, and come back in order. */
#include "core/state.cl"

/* `place` is that of the item's first word among those that move now, and may wrap below 0. */
INLINE void copy_words(__global uint *item, uint words, __global uint *parked, uint place,
                       bool comes_back)
{
    if (place >= MOVED_WORDS && -place >= words)
        return;
    ROLLED
    for (uint i = 0; i < words; i++)
        if (place + i < MOVED_WORDS && comes_back)
            item[i] = parked[place + i];
        else if (place + i < MOVED_WORDS)
            parked[place + i] = item[i];
}

#define COPY_ITEM(type, name, extent, lifetime)                                                    \
    if (FOLLOWS_BODY(extent, lifetime) && has_array(s, name)) {                                    \
        copy_words((__global uint *)(s->name + slot), sizeof(type) / sizeof(uint), parked,         \
                   word - move.first_word, move.comes_back);                                       \
        word += sizeof(type) / sizeof(uint);                                                       \
    }

/* A world that has ended stays as its last contacts have it, since a viewer may draw those. */
INLINE bool is_to_move(const State *s, uint slot)
{
    return s->next_slots[slot] && s->worlds[s->world_of[slot]].end == END_NONE;
}

INLINE uint next_slot(const State *s, uint slot)
{
    return is_to_move(s, slot) ? s->next_slots[slot] - 1 : slot;
}

INLINE void move_body(const State *s, Move move, uint slot)
{
    if (!is_to_move(s, slot))
        return;
    __global uint *parked =
        (__global uint *)(s->motion + (move.comes_back ? slot : next_slot(s, slot)));
    uint word = 0;
    SHOAL_FIELDS(COPY_ITEM)
    if (move.comes_back && word <= move.first_word + MOVED_WORDS)
        s->next_slots[slot] = 0;
}

INLINE void follow_bodies(const State *s, uint world_count)
{
    FOR_EACH_ITEM (id, 0, world_count * s->layout.body_slots) {
        const uint slot = next_slot(s, slot_of(s, id));
        s->to_slot[id] = slot - id;
        s->to_id[slot] = id - slot;
    }
    FOR_EACH_ITEM (pair, 0, world_count * s->layout.pair_slots) {
        s->pairs[pair].a = next_slot(s, s->pairs[pair].a);
        s->pairs[pair].b = next_slot(s, s->pairs[pair].b);
    }
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
reorder_bodies(STATE_PARAMETERS, Move move)
{
    const State state = STATE_OF_PARAMETERS, *s = &state;
    if (move.first_word == 0 && !move.comes_back)
        follow_bodies(s, move.world_count);
    FOR_EACH_ITEM (slot, 0, move.world_count * s->layout.body_slots) {
        /* Found anew, or a GPU would keep the address of every array in registers. */
        __constant Directory *directory = s->directory + (WIDTH == 1 ? slot >> 31 : 0);
        const State anew = STATE_OF_PARAMETERS;
        move_body(&anew, move, slot);
    }
}
