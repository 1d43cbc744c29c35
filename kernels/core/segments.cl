/* How a CPU's cores fill one list together. Each part first gets a segment as long as it needed the
 * last time, in the order of the parts, and takes short ones from the end if that runs out. So the
 * list follows space as the bodies do, and each core writes where it wrote before. */
#include "core/state.cl"

#define WITH_SEGMENTS (WITH_SORT && GROUP_SIZE == 1)

/* By one work-item. Returns the length that they take. */
INLINE uint deal_segments(const State *s, enum Segmented list)
{
    uint length = 0;
    for (uint part = 0; part < s->packs->part_count; part++) {
        __global Segment *own = s->groups[part].segments + list;
        *own = (Segment){length, length + own->taken, 0};
        length = own->end;
    }
    return length;
}

INLINE uint take_from_segment(const State *s, enum Segmented list, __global uint *length, uint more)
{
    __global Segment *own = s->groups->segments + list;
    if (own->next == own->end) {
        own->next = shared_add(length, more);
        own->end = own->next + more;
    }
    own->taken++;
    return own->next++;
}

/* The place of the last item before `end`. There is no gap from `run_begin` up to that. */
INLINE uint last_item(const State *s, enum Segmented list, uint end, uint *run_begin)
{
    while (end == *run_begin) {
        Segment gap = {0}; /* The nearest below. */
        for (uint part = 0; part < s->packs->part_count; part++) {
            const Segment own = s->groups[part].segments[list];
            gap = own.next < own.end && own.end <= end && own.end > gap.end ? own : gap;
        }
        end = gap.end == end ? gap.next : end;
        *run_begin = gap.end < end ? gap.end : end;
    }
    return end - 1;
}

/* By one work-item. Moves the last items into the gaps that the parts have left, and returns the
 * length without gaps. A list that has overflowed keeps them, so its step ends here. */
INLINE uint close_segments(const State *s, enum Segmented list, __global uint4 *items, uint quads,
                           uint length, uint slots)
{
    if (length > slots) {
        s->packs->is_full = true;
        s->packs->is_stepping = false;
        return length;
    }
    uint count = 0, run_begin = length;
    for (uint part = 0; part < s->packs->part_count; part++)
        count += s->groups[part].segments[list].taken;
    for (uint part = 0; part < s->packs->part_count; part++) {
        const Segment gap = s->groups[part].segments[list];
        for (uint place = gap.next; place < min(gap.end, count); place++) {
            length = last_item(s, list, length, &run_begin);
            for (size_t i = 0; i < quads; i++)
                items[(size_t)place * quads + i] = items[(size_t)length * quads + i];
        }
    }
    return count;
}
