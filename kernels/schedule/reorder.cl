/* Between steps, moves bodies to the slots that the broad phase last chose for them. A few arrays
 * at a time go out to `motion`, which is idle then, and come back in order. */
#include "core/state.cl"

INLINE void copy_words(__global uint *item, __global uint *parked, uint words, bool comes_back)
{
    for (uint i = 0; i < words; i++)
        if (comes_back)
            item[i] = parked[i];
        else
            parked[i] = item[i];
}

#define COPY_ITEM(type, name, extent, lifetime)                                                    \
    if (FOLLOWS_BODY(extent, lifetime) && FIELD_##name >= move.first_field &&                      \
        FIELD_##name < move.end_field && has_array(s, name)) {                                     \
        copy_words((__global uint *)(s->name + slot), parked, sizeof(type) / sizeof(uint),         \
                   move.comes_back);                                                               \
        parked += sizeof(type) / sizeof(uint);                                                     \
    }

INLINE uint next_slot(const State *s, uint slot)
{
    return s->next_slots[slot] ? s->next_slots[slot] - 1 : slot;
}

INLINE void move_body(const State *s, Move move, uint slot)
{
    if (!s->next_slots[slot])
        return;
    __global uint *parked =
        (__global uint *)(s->motion + (move.comes_back ? slot : next_slot(s, slot)));
    SHOAL_FIELDS(COPY_ITEM)
    if (move.comes_back && move.end_field == FIELD_COUNT)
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
    if (move.first_field == 0 && !move.comes_back)
        follow_bodies(s, move.world_count);
    FOR_EACH_ITEM (slot, 0, move.world_count * s->layout.body_slots)
        move_body(s, move, slot);
}
