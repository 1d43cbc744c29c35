/* The list of a pack's contacts. Where a GPU's team has several groups, each gathers its own and
 * hands them in together, so that they do not queue for one counter, and neighbours stay
 * neighbours. */
#include "core/segments.cl"

#define CONTACT_SEGMENT 32

INLINE bool stages_contacts(const State *s)
{
    return GROUP_SIZE > 1 ? OWN_SHARE.count > 1 : false;
}

/* Null when there is no room. */
INLINE __global Contact *new_contact(const State *s)
{
    if (stages_contacts(s)) {
        const uint slot = group_add(&s->groups->staged_count, 1);
        if (slot < s->layout.staged_slots)
            return s->staged + slot;
    }
    __global uint *count = &s->packs->contact_count;
    const uint slot = WITH_SEGMENTS
                          ? take_from_segment(s, SEGMENTED_CONTACTS, count, CONTACT_SEGMENT)
                          : shared_add(count, 1);
    return has_slot(s, slot, pack_contact_slots(s)) ? s->contacts + slot : 0;
}

INLINE void close_contacts(const State *s)
{
    s->packs->contact_count = close_segments(s, SEGMENTED_CONTACTS, (__global uint4 *)s->contacts,
                                             sizeof(Contact) / sizeof(uint4),
                                             s->packs->contact_count, pack_contact_slots(s));
}

/* For whatever changes a contact after it was found: see collide/carry.cl. */
INLINE void forbid_carrying(__global Contact *contact)
{
    contact->normal.w = 0.0f;
}

/* By the whole group. */
INLINE void hand_in_contacts(const State *s)
{
    if (!WITH_SORT || WITH_SEGMENTS)
        return;
    __global GroupState *group = s->groups;
    group_barrier();
    const uint count = min(group->staged_count, s->layout.staged_slots);
    group_barrier();
    if (WORK_ITEM == 0 && count) {
        group->first_handed_in = shared_add(&s->packs->contact_count, count);
        group->staged_count = 0;
    }
    group_barrier();
    /* A list that overflows is still read up to its end, so that must be filled. */
    FOR_OWN_ITEMS (i, 0, count)
        if (has_slot(s, group->first_handed_in + i, pack_contact_slots(s)))
            s->contacts[group->first_handed_in + i] = s->staged[i];
    group_barrier();
}
