/* Sorts contacts into colours that share no dynamic body, so that each colour is solved at once.
 *
 * A contact keeps its colour for as long as it lasts. In each round, every one that still waits
 * bids at both bodies, and one that is highest at both takes the first colour that they have free.
 * Bids come from the bodies alone, so the colours are the same in any order of work and in any
 * company. */
#include "core/segments.cl"

/* Set in a body's best bid when two made it. Neither wins, and the next round's bids differ. */
#define TIED 1u

INLINE uint stirred_bits(uint bits)
{
    const uint mixed = bits * 0x9E3779B1u;
    return (mixed ^ mixed >> 15) * 0x85EBCA6Bu;
}

INLINE uint bid_of(const State *s, __global const Contact *contact, uint round)
{
    const uint a_in_world = number_of(s, s->world_of[contact->a], contact->a);
    const uint of_a = stirred_bits(a_in_world + stirred_bits(round));
    return stirred_bits(stirred_bits(of_a + contact->key) + contact->part) << 2 | 2;
}

INLINE void bid_at(__global Colouring *body, uint round, uint bid)
{
    if (shared_max(&body->best_bid[round % 3], bid) == bid)
        shared_max(&body->best_bid[round % 3], bid | TIED);
}

INLINE __global uint *waiting_list(const State *s, uint round)
{
    return round % 2 ? s->waiting_odd : s->waiting_even;
}

INLINE uint waiting_count(const State *s, uint round)
{
    return s->packs->waiting_count[round % 3];
}

/* Contacts that one work-item lists at a time. A CPU's cores would queue for the counter. */
#define MOST_GATHERED (WITH_SEGMENTS ? 128 : 1)

typedef struct Waiters {
    uint round, count;
    uint contacts[MOST_GATHERED];
} Waiters;

INLINE void start_waiters(Waiters *waiters, uint round)
{
    waiters->round = round;
    waiters->count = 0;
}

INLINE void hand_in_waiters(const State *s, Waiters *waiters)
{
    if (!waiters->count)
        return;
    const uint first = shared_add(&s->packs->waiting_count[waiters->round % 3], waiters->count);
    for (uint i = 0; i < (MOST_GATHERED > 1 ? waiters->count : 1); i++)
        waiting_list(s, waiters->round)[first + i] = waiters->contacts[i];
    waiters->count = 0;
}

INLINE void wait_for_colour(const State *s, Waiters *waiters, uint index)
{
    const uint round = waiters->round;
    __global const Contact *contact = s->contacts + index;
    const uint bid = bid_of(s, contact, round);
    bid_at(s->colouring + contact->a, round, bid);
    if (contact->moved != contact->a)
        bid_at(s->colouring + contact->moved, round, bid);
    waiters->contacts[MOST_GATHERED > 1 ? waiters->count : 0] = index;
    if (++waiters->count == MOST_GATHERED)
        hand_in_waiters(s, waiters);
}

INLINE uint bucket_of(const State *s, __global const Contact *contact)
{
    if (!contact->point_count)
        return JOINT_BUCKET;
    bool is_idle = s->stepping.substeps > 1 && contact->recalled && contact->point[0].w > 0.0f;
    for (uint k = 0; is_idle && k < MAX_POINTS; k++)
        is_idle = s->contact_cache[contact->recalled - 1].point[k].z == 0.0f;
    return is_idle ? IDLE_BUCKET : MAX_POINTS - contact->point_count;
}

INLINE void set_colour(const State *s, uint index, uint colour)
{
    s->placings[index].bucket = colour * COLOUR_BUCKETS + bucket_of(s, s->contacts + index);
    shared_max(&s->packs->colour_count, colour + 1);
}

INLINE uint colour_of(const State *s, uint index)
{
    const uint place = s->placings[index].bucket / COLOUR_BUCKETS;
    return WITH_TILES && place >= pack_colour_slots(s)
               ? (place - pack_colour_slots(s)) % MASK_COLOURS
               : place;
}

INLINE void keep_colour(const State *s, uint index, uint colour)
{
    shared_or(&s->colouring[s->contacts[index].a].colours_used, 1u << colour);
    shared_or(&s->colouring[s->contacts[index].moved].colours_used, 1u << colour);
    set_colour(s, index, colour);
}

INLINE void colour_contact(const State *s, Waiters *next, uint round, uint item)
{
    const uint index = waiting_list(s, round)[item];
    __global const Contact *contact = s->contacts + index;
    __global Colouring *a = s->colouring + contact->a, *b = s->colouring + contact->moved;
    const uint bid = bid_of(s, contact, round);
    const bool wins = (a->best_bid[round % 3] == bid) & (b->best_bid[round % 3] == bid);
    a->best_bid[(round + 2) % 3] = 0;
    b->best_bid[(round + 2) % 3] = 0;
    if (!wins) {
        wait_for_colour(s, next, index);
        return;
    }
    /* A body with more contacts than its mask has bits gets one more colour for each round. */
    const uint used = a->colours_used | b->colours_used;
    const uint first_free = ~used & (used + 1);
    a->colours_used |= first_free;
    b->colours_used |= first_free;
    set_colour(s, index, first_free ? 31 - clz(first_free) : MASK_COLOURS + round);
}
