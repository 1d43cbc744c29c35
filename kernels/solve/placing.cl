/* A counting sort of coloured contacts into rows. Each colour gets whole blocks. Within one,
 * contacts with as many points sit together, since a block costs as much as its largest. So do idle
 * ones, since a block of those alone costs little. */
#include "solve/regions.cl"

INLINE __global uint *bucket_count(const State *s, uint bucket)
{
    return &s->colours[bucket / COLOUR_BUCKETS].count[bucket % COLOUR_BUCKETS];
}

/* Returns false for a stray. */
INLINE bool count_in_tile(const State *s, uint world, uint index)
{
    __global const Contact *contact = s->contacts + index;
    __global Placing *placing = s->placings + index;
    const uint tile = is_tiled(s) && placing->bucket < MASK_COLOURS * COLOUR_BUCKETS
                          ? tile_of_contact(s, world, contact)
                          : NO_TILE;
    if (tile == NO_TILE || (contact->moved != contact->b && can_move(s, contact->b)))
        note_stray(s);
    if (tile == NO_TILE)
        return false;
    placing->bucket += first_colour_of(s, tile) * COLOUR_BUCKETS;
    placing->rank = shared_add(bucket_count(s, placing->bucket), 1);
    return true;
}

/* From a bucket of the first region to that of the group's own. */
INLINE uint in_own_region(const State *s, uint bucket)
{
    const uint region = bucket < MASK_COLOURS * COLOUR_BUCKETS ? own_region(s) : 0;
    return bucket + first_colour_in_region(s, region) * COLOUR_BUCKETS;
}

/* Leaves in the group's tally where its contacts start within each bucket. */
INLINE void count_colours(const State *s, uint world)
{
    const uint buckets = min(s->packs->colour_count * COLOUR_BUCKETS, (uint)TALLY_SIZE);
    __global uint *tally = s->groups->tally;
    FOR_OWN_ITEMS (bucket, 0, buckets)
        tally[bucket] = 0;
    group_barrier();
    FOR_EACH_ITEM (contact, 0, pack_contact_count(s)) {
        __global Placing *placing = s->placings + contact;
        if (tile_count(s) && count_in_tile(s, world, contact))
            continue;
        if (placing->bucket < TALLY_SIZE)
            placing->rank = group_add(tally + placing->bucket, 1);
        else if (placing->bucket / COLOUR_BUCKETS < pack_colour_slots(s))
            placing->rank = shared_add(bucket_count(s, in_own_region(s, placing->bucket)), 1);
    }
    group_barrier();
    FOR_OWN_ITEMS (bucket, 0, buckets)
        if (tally[bucket])
            tally[bucket] = shared_add(bucket_count(s, in_own_region(s, bucket)), tally[bucket]);
}

INLINE uint whole_blocks(uint rows)
{
    return (rows + WIDTH - 1) / WIDTH * WIDTH;
}

/* Takes the next rows of contacts, in x, and of joints, and returns those after. */
INLINE uint2 lay_out_colour(__global Colour *colour, uint2 next)
{
    uint row = colour->first_row = next.x;
    UNROLL
    for (uint bucket = 0; bucket < JOINT_BUCKET; bucket++) {
        colour->bucket_row[bucket] = row;
        row += plain_swap(&colour->count[bucket], 0);
    }
    colour->end_row = row;
    colour->bucket_row[JOINT_BUCKET] = next.y;
    colour->end_joint_row = next.y + plain_swap(&colour->count[JOINT_BUCKET], 0);
    return (uint2)(whole_blocks(row), whole_blocks(colour->end_joint_row));
}

INLINE void lay_out_tile(const State *s, uint tile)
{
    __global Colour *colours = s->colours + first_colour_of(s, tile);
    uint2 rows = 0;
    uint used = 0;
    for (uint i = 0; i < s->packs->colour_count && i < MASK_COLOURS; i++) {
        uint contacts = 0;
        UNROLL
        for (uint bucket = 0; bucket < JOINT_BUCKET; bucket++)
            contacts += colours[i].count[bucket];
        const uint joints = colours[i].count[JOINT_BUCKET];
        rows += (uint2)(whole_blocks(contacts), whole_blocks(joints));
        used = contacts + joints ? i + 1 : used;
    }
    uint2 next = (uint2)(rows.x ? shared_add(&s->packs->row_count, rows.x) : 0,
                         rows.y ? shared_add(&s->packs->joint_row_count, rows.y) : 0);
    for (uint i = 0; i < used; i++)
        next = lay_out_colour(colours + i, next);
    s->tiles[tile].colour_count = used;
    lay_out_bodies(s, s->tiles + tile);
}

/* After the tiles. The last chance to abandon the step. */
INLINE void lay_out_colours(const State *s)
{
    __global PackState *pack = s->packs;
    uint2 next = (uint2)(pack->row_count, pack->joint_row_count);
    for (uint region = 0; region < region_count(s); region++)
        for (uint i = 0;
             i < pack->colour_count && i < (region ? MASK_COLOURS : pack_colour_slots(s)); i++)
            next = lay_out_colour(colour_in_region(s, region, i), next);
    pack->row_count = next.x;
    pack->joint_row_count = next.y;
    pack->is_full |= next.x > pack_row_slots(s) || next.y > pack_joint_row_slots(s) ||
                     pack->colour_count > pack_colour_slots(s) ||
                     (s->stepping.iterations && !s->layout.has_leaps) ||
                     (pack->has_strays && !s->layout.has_strays);
    pack->is_stepping = !pack->is_full;
}

/* Must run in the group that counted the contact. Returns its rows, which are several for a
 * colour's last: spare lanes repeat it. */
INLINE Span rows_of_contact(const State *s, uint contact)
{
    const Placing placing = s->placings[contact];
    const uint place = placing.bucket / COLOUR_BUCKETS;
    __global const Colour *colour =
        colour_in_region(s, place < MASK_COLOURS ? own_region(s) : 0, place);
    const uint bucket = placing.bucket % COLOUR_BUCKETS;
    const uint row = colour->bucket_row[bucket] + placing.rank +
                     (placing.bucket < TALLY_SIZE ? s->groups->tally[placing.bucket] : 0);
    const uint end = bucket == JOINT_BUCKET ? colour->end_joint_row : colour->end_row;
    return (Span){row, row + 1 == end ? (row + WIDTH) / WIDTH * WIDTH : row + 1};
}

INLINE bool stands_for_joint(const State *s, uint contact)
{
    return has_joints(s) && s->placings[contact].bucket % COLOUR_BUCKETS == JOINT_BUCKET;
}
