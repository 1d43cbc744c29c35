/* All that a stage can see: the batch's arrays, with the pack's own part of the scratch lists. */
#include "core/group.cl"
#include "core/memory.cl"
#include "shared/fields.h"

/* A stage works on one block of WIDTH items, and schedules loop over it. On a CPU it stays a
 * function: that halves the compile time, costs no speed, and lets a profiler name it. */
#if GROUP_SIZE == 1
#define STAGE static __attribute__((noinline))
#else
#define STAGE INLINE
#endif

#define FIELD_PARAMETER(type, name, extent, lifetime) __global type *name,
#define FIELD_MEMBER(type, name, extent, lifetime) __global type *name;
#define FIELD_VALUE(type, name, extent, lifetime) name,

typedef struct State {
    SHOAL_FIELDS(FIELD_MEMBER)
    Layout layout;
    Stepping stepping;
} State;

/* What every kernel takes first, and the State made of it. */
#define STATE_PARAMETERS SHOAL_FIELDS(FIELD_PARAMETER) Layout layout, Stepping stepping
#define STATE_OF_PARAMETERS                                                                        \
    {                                                                                              \
        SHOAL_FIELDS(FIELD_VALUE) layout, stepping                                                 \
    }

INLINE uint first_body(const State *s, uint world)
{
    return world * s->layout.body_slots;
}

INLINE uint end_body(const State *s, uint world)
{
    return first_body(s, world) + s->settings[world].body_count;
}

INLINE uint scenery_slot(const State *s, uint world, uint scenery)
{
    return first_body(s, world + 1) - SCENERY_SLOTS + scenery;
}

INLINE bool is_tank(const State *s)
{
    return s->layout.target_cubes > 0;
}

INLINE float substep_length(const State *s)
{
    return s->stepping.timestep / (float)s->stepping.substeps;
}

INLINE uint pack_pair_slots(const State *s)
{
    return s->layout.largest_pack * s->layout.pair_slots;
}

INLINE uint pack_contact_slots(const State *s)
{
    return s->layout.largest_pack * s->layout.contact_slots;
}

INLINE uint pack_row_slots(const State *s)
{
    return s->layout.largest_pack * s->layout.row_slots;
}

INLINE uint pack_colour_slots(const State *s)
{
    return MASK_COLOURS + pack_row_slots(s) / ROW_TILE;
}

/* Points the scratch lists at the part that belongs to one work-group. */
INLINE void enter_pack(State *s, size_t group)
{
    s->packs += group;
    s->due_pairs += group * LIST_COUNT * pack_pair_slots(s);
    s->facing += group * pack_contact_slots(s);
    s->captures += group * pack_contact_slots(s);
    s->contacts += group * pack_contact_slots(s);
    s->waiting_even += group * pack_contact_slots(s);
    s->waiting_odd += group * pack_contact_slots(s);
    s->colours += group * pack_colour_slots(s);
    s->row_contact += group * pack_row_slots(s);
    s->rows += group * pack_row_slots(s);
}

/* Takes the next slot of a list. Past its end the count goes on, the step is marked to be
 * abandoned, and the result is false. */
INLINE bool take_slot(const State *s, __global uint *count, uint slots, uint *slot)
{
    *slot = shared_add(count, 1);
    if (*slot >= slots)
        shared_max(&s->packs->is_full, 1);
    return *slot < slots;
}
