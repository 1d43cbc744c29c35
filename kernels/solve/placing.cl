/* A counting sort of coloured contacts into rows. Each colour gets whole blocks. Within one,
 * contacts with as many points sit together, since a block costs as much as its largest. So do idle
 * ones, since a block of those alone costs little. */
#include "core/state.cl"

INLINE __global uint *bucket_count(const State *s, uint bucket)
{
    return &s->colours[bucket / COLOUR_BUCKETS].count[bucket % COLOUR_BUCKETS];
}

/* Leaves in the group's tally where its contacts start within each bucket. */
INLINE void count_colours(const State *s)
{
    const uint buckets = min(s->packs->colour_count * COLOUR_BUCKETS, (uint)TALLY_SIZE);
    __global uint *tally = s->groups->tally;
    FOR_OWN_ITEMS (bucket, 0, buckets)
        tally[bucket] = 0;
    group_barrier();
    FOR_EACH_ITEM (contact, 0, pack_contact_count(s)) {
        __global Placing *placing = s->placings + contact;
        if (placing->bucket < TALLY_SIZE)
            placing->rank = group_add(tally + placing->bucket, 1);
        else if (placing->bucket / COLOUR_BUCKETS < pack_colour_slots(s))
            placing->rank = shared_add(bucket_count(s, placing->bucket), 1);
    }
    group_barrier();
    FOR_OWN_ITEMS (bucket, 0, buckets)
        if (tally[bucket])
            tally[bucket] = shared_add(bucket_count(s, bucket), tally[bucket]);
}

/* The last chance to abandon the step. */
INLINE void lay_out_colours(const State *s)
{
    const uint colour_count = s->packs->colour_count;
    uint row = 0, joint_row = 0;
    for (uint i = 0; i < colour_count && i < pack_colour_slots(s); i++) {
        __global Colour *colour = s->colours + i;
        colour->first_row = row;
        UNROLL
        for (uint bucket = 0; bucket < JOINT_BUCKET; bucket++) {
            colour->bucket_row[bucket] = row;
            row += colour->count[bucket];
            colour->count[bucket] = 0;
        }
        colour->end_row = row;
        row = (row + WIDTH - 1) / WIDTH * WIDTH;
        colour->bucket_row[JOINT_BUCKET] = joint_row;
        colour->end_joint_row = joint_row + plain_swap(&colour->count[JOINT_BUCKET], 0);
        joint_row = (colour->end_joint_row + WIDTH - 1) / WIDTH * WIDTH;
    }
    s->packs->row_count = row;
    s->packs->joint_row_count = joint_row;
    s->packs->is_full |= row > pack_row_slots(s) || joint_row > pack_joint_row_slots(s) ||
                         colour_count > pack_colour_slots(s) ||
                         (s->stepping.iterations && !s->layout.has_leaps);
    s->packs->is_stepping = !s->packs->is_full;
}

/* Must run in the group that counted the contact. Returns its rows, which are several for a
 * colour's last: spare lanes repeat it. */
INLINE Span rows_of_contact(const State *s, uint contact)
{
    const Placing placing = s->placings[contact];
    __global const Colour *colour = s->colours + placing.bucket / COLOUR_BUCKETS;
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
