/* Sorts contacts into colours that share no dynamic body, so that each colour is solved at once.
 *
 * In each round, every waiting contact bids its priority at both bodies, and one that is highest
 * at both takes the first colour that they have free. Priorities come from the bodies alone, so
 * the colours are the same in any order of work and in any company. */
#include "core/state.cl"

/* Two contacts of one body have different sums, and each step here is one to one: no ties. */
INLINE uint colouring_priority(uint a_in_world, uint key)
{
    const uint mixed = (a_in_world + key) * 0x9E3779B1u;
    return (mixed ^ mixed >> 15) * 0x85EBCA6Bu;
}

INLINE void bid_for_colour(const State *s, __global const Contact *contact, uint round)
{
    shared_max(&s->colouring[contact->a].best_bid[round % 3], contact->priority);
    shared_max(&s->colouring[contact->moved].best_bid[round % 3], contact->priority);
}

INLINE __global uint *waiting_list(const State *s, uint round)
{
    return round % 2 ? s->waiting_odd : s->waiting_even;
}

INLINE uint waiting_count(const State *s, uint round)
{
    return round ? s->packs->waiting_count[round % 3] : s->packs->contact_count;
}

/* A body with more contacts than its mask has bits gets one more colour for each round. */
INLINE void take_colour(const State *s, __global Contact *contact, uint round)
{
    __global Colouring *a = s->colouring + contact->a, *b = s->colouring + contact->moved;
    const uint used = a->colours_used | b->colours_used;
    const uint first_free = ~used & (used + 1);
    a->colours_used |= first_free;
    b->colours_used |= first_free;

    const uint colour = first_free ? 31 - clz(first_free) : MASK_COLOURS + round;
    const uint bucket = MAX_POINTS - contact->point_count;
    contact->bucket = colour * MAX_POINTS + bucket;
    shared_max(&s->packs->colour_count, colour + 1);
    if (colour < pack_colour_slots(s))
        shared_add(&s->colours[colour].count[bucket], 1);
}

INLINE void colour_contact(const State *s, uint round, uint item)
{
    const uint index = round ? waiting_list(s, round)[item] : item;
    __global Contact *contact = s->contacts + index;
    __global Colouring *a = s->colouring + contact->a, *b = s->colouring + contact->moved;
    const bool wins = (a->best_bid[round % 3] == contact->priority) &
                      (b->best_bid[round % 3] == contact->priority);
    a->best_bid[(round + 2) % 3] = 0;
    b->best_bid[(round + 2) % 3] = 0;
    if (wins) {
        take_colour(s, contact, round);
    } else {
        bid_for_colour(s, contact, round + 1);
        waiting_list(s, round + 1)[shared_add(&s->packs->waiting_count[(round + 1) % 3], 1)] =
            index;
    }
}

/* Gives each colour whole blocks of rows. Within one, contacts with as many points sit together,
 * since a block costs as much as its largest. */
INLINE void lay_out_colours(const State *s)
{
    const uint colour_count = s->packs->colour_count;
    uint row = 0;
    for (uint i = 0; i < colour_count && i < pack_colour_slots(s); i++) {
        __global Colour *colour = s->colours + i;
        colour->first_row = row;
        UNROLL
        for (uint bucket = 0; bucket < MAX_POINTS; bucket++) {
            colour->next_row[bucket] = row;
            row += colour->count[bucket];
            colour->count[bucket] = 0;
        }
        colour->end_row = row;
        row = (row + WIDTH - 1) / WIDTH * WIDTH;
    }
    s->packs->row_count = row;
    if (row > pack_row_slots(s) || colour_count > pack_colour_slots(s))
        s->packs->is_full = true;
}

INLINE void assign_row(const State *s, uint contact)
{
    const uint bucket = s->contacts[contact].bucket;
    __global Colour *colour = s->colours + bucket / MAX_POINTS;
    uint row = shared_add(&colour->next_row[bucket % MAX_POINTS], 1);
    s->row_contact[row] = contact;
    /* Spare lanes repeat the colour's last contact. */
    if (++row == colour->end_row)
        for (; row % WIDTH; row++)
            s->row_contact[row] = contact;
}
