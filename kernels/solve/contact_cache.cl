/* Contacts that last from step to step. Each body heads a chain of the contacts that it had, with
 * their colours and impulses. */
#include "solve/colouring.cl"
#include "solve/hub.cl"

/* Links count from here, and from 1, so that they survive when each world's share grows. */
INLINE uint first_cache_slot(const State *s, uint world)
{
    return world * s->layout.contact_slots;
}

#define FOR_EACH_CACHED(slot, s, world, body)                                                      \
    for (uint link = (s)->first_cached[body], slot;                                                \
         slot = first_cache_slot(s, world) + link - 1, link; link = (s)->contact_cache[slot].next)

/* Its slot plus one, or 0. */
INLINE uint find_cached(const State *s, uint world, __global const Contact *contact)
{
    FOR_EACH_CACHED (slot, s, world, contact->a)
        if (s->contact_cache[slot].key == contact->key &&
            s->contact_cache[slot].part_and_colour >> COLOUR_BITS == contact->part)
            return slot + 1;
    return 0;
}

/* Cached contacts are all read before any is written, so a contact may take any that no sleeper
 * holds. */
INLINE uint take_cache_slot(const State *s, uint world, uint index)
{
    __global WorldState *state = s->worlds + world;
    const uint rank = s->layout.largest_pack > 1 ? shared_add(&state->contact_count, 1) : index;
    const uint first = first_cache_slot(s, world);
    if (!has_slot(s, rank + state->held_count, s->layout.contact_slots))
        return first;
    return first + (state->held_count ? s->vacancies[first + rank] : rank);
}

INLINE void recall_contact(const State *s, Waiters *waiters, uint index)
{
    __global Contact *contact = s->contacts + index;
    const uint world = s->world_of[contact->a];
    if (s->layout.hub_slots && contact->point_count)
        use_shadow_if_split(s, world, contact);
    contact->cached = take_cache_slot(s, world, index);
    contact->recalled = find_cached(s, world, contact);

    const uint colour = contact->recalled
                            ? s->contact_cache[contact->recalled - 1].part_and_colour & NO_COLOUR
                            : NO_COLOUR;
    if (colour < (contact->moved == contact->a ? 2 * MASK_COLOURS : MASK_COLOURS))
        keep_colour(s, index, colour % MASK_COLOURS);
    else
        wait_for_colour(s, waiters, index);
}

INLINE void clear_chains(const State *s, uint first)
{
    INT_AT(s->first_cached, first) =
        INT_AT(s->role, first) == ROLE_ASLEEP ? INT_AT(s->first_cached, first) : 0;
}

INLINE void chain_cached(const State *s, uint index)
{
    __global const Contact *contact = s->contacts + index;
    __global CachedContact *cached = s->contact_cache + contact->cached;
    const uint colour = colour_of(s, index);
    const uint link = contact->cached - first_cache_slot(s, s->world_of[contact->a]) + 1;
    cached->key = contact->key;
    const uint kept = colour >= MASK_COLOURS         ? NO_COLOUR
                      : contact->moved == contact->a ? colour + MASK_COLOURS
                                                     : colour;
    cached->part_and_colour = contact->part << COLOUR_BITS | kept;
    cached->next = shared_swap(&s->first_cached[contact->a], link);
}
