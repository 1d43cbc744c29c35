/* All that a stage can see: the batch's arrays, with its pack's and its group's scratch lists. */
#include "core/group.cl"
#include "core/memory.cl"
#include "core/options.cl"
#include "shared/arenas.h"

/* A stage works on one block of WIDTH items, and schedules loop over it. On a CPU it stays a
 * function: that halves the compile time, costs no speed, and lets a profiler name it. */
#if GROUP_SIZE == 1
#define STAGE static __attribute__((noinline))
#else
#define STAGE INLINE
#endif

#define FIELD_TYPE(type, name, extent, lifetime) typedef __global type *name##_array;
SHOAL_FIELDS(FIELD_TYPE)
#define FIELD_MEMBER(type, name, extent, lifetime) name##_array name;

/* A group that steps worlds on a GPU shares one, in local memory. It is read at each use, since
 * a compiler would otherwise hold dozens of addresses in every work-item's registers. */
typedef IN_STATE struct State {
    SHOAL_FIELDS(FIELD_MEMBER)
    __constant Directory *directory;
    Layout layout;
    Stepping stepping;
    Share share;
    uint world_lanes;
} State;

/* A checker can tell that an access has strayed only if each array is a buffer of its own. */
#ifdef WITHOUT_ARENAS
#define FIELD_PARAMETER(type, name, extent, lifetime) name##_array name##_buffer,
#define ARRAY_PARAMETERS SHOAL_FIELDS(FIELD_PARAMETER)
#define FIELD_VALUE(type, name, extent, lifetime) name##_buffer,
#else
#define ARRAY_PARAMETERS                                                                           \
    __global char *arena_0, __global char *arena_1, __global char *arena_2,                        \
        __global char *arena_3, __global char *arena_4, __global char *arena_5,                    \
        __global char *arena_6,
#define ARENA_AT(i)                                                                                \
    (i == 0   ? arena_0                                                                            \
     : i == 1 ? arena_1                                                                            \
     : i == 2 ? arena_2                                                                            \
     : i == 3 ? arena_3                                                                            \
     : i == 4 ? arena_4                                                                            \
     : i == 5 ? arena_5                                                                            \
              : arena_6)
#define FIELD_VALUE(type, name, extent, lifetime)                                                  \
    (name##_array)(ARENA_AT(ARENA_OF(extent, lifetime)) + directory->places[FIELD_##name].offset),
#endif

/* What a kernel takes first, and the State made of it. */
#define STATE_PARAMETERS ARRAY_PARAMETERS __constant Directory *directory, Stepping stepping
#define STATE_OF_PARAMETERS                                                                        \
    {                                                                                              \
        SHOAL_FIELDS(FIELD_VALUE) directory, directory->layout, stepping                           \
    }

#define has_array(s, name) ((s)->directory->places[FIELD_##name].offset != NO_ARRAY)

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

/* A large world's bodies change slots, to stay sorted in space. A body's id is the slot that it
 * started in, and its number counts ids within its world. Whatever can sway a result or outlast a
 * sort goes by those. The two arrays hold differences, so they start as zeros. */
INLINE bool is_reordered(const State *s)
{
#ifdef TEAMS
    return WITH_SORT;
#else
    return has_array(s, to_id);
#endif
}

INLINE uint id_of(const State *s, uint slot)
{
    return slot + (is_reordered(s) ? s->to_id[slot] : 0);
}

INLINE uint slot_of(const State *s, uint id)
{
    return id + (is_reordered(s) ? s->to_slot[id] : 0);
}

INLINE Int ids_in_block(const State *s, uint first)
{
    return LANE_NUMBERS + (int)first + (is_reordered(s) ? INT_AT(s->to_id, first) : 0);
}

INLINE uint number_of(const State *s, uint world, uint slot)
{
    return id_of(s, slot) - first_body(s, world);
}

INLINE uint numbered_body(const State *s, uint world, uint number)
{
    return slot_of(s, first_body(s, world) + number);
}

INLINE bool has_joints(const State *s)
{
#ifdef HAS_JOINTS
    return s->layout.joint_slots > 0;
#else
    return false;
#endif
}

INLINE bool has_rich_friction(const State *s)
{
    return WITH_LOADS && s->layout.has_rich_friction;
}

INLINE bool can_sleep(const State *s)
{
    return WITH_LOADS && s->layout.can_sleep;
}

INLINE bool is_jammed(const State *s)
{
    return WITH_LOADS && s->packs->is_jammed;
}

INLINE bool has_accelerations(const State *s)
{
    return WITH_ACCELERATIONS && s->layout.has_accelerations;
}

/* By those, or by a user's pushes. A suspension takes pushes as kicks instead. */
INLINE bool is_accelerated(const State *s)
{
    return (WITH_ACCELERATIONS || WITH_LOADS) && s->layout.has_accelerations;
}

INLINE float substep_length(const State *s)
{
    return s->stepping.timestep / (float)s->stepping.substeps;
}

INLINE float planned_substep(const State *s)
{
    return substep_length(s) / s->stepping.substep_share;
}

/* With gravity and drag as they act over one slice. */
INLINE __global const WorldSettings *slice_settings(const State *s, uint world)
{
    return WITH_LOADS && s->stepping.halvings
               ? s->sliced + world * (MOST_HALVINGS + 1) + s->stepping.halvings
               : s->settings + world;
}

INLINE float slices_in_step(const State *s)
{
    return (float)(1u << s->stepping.halvings);
}

INLINE float step_length(const State *s)
{
    return s->stepping.timestep * slices_in_step(s);
}

INLINE float share_of_step_taken(const State *s, uint world)
{
    return (float)s->worlds[world].progress * (1.0f / (float)(1u << MOST_HALVINGS));
}

INLINE uint progress_after_slice(const State *s, uint world)
{
    return (s->worlds[world].progress + (1u << (MOST_HALVINGS - s->stepping.halvings))) %
           (1u << MOST_HALVINGS);
}

INLINE bool closes_step(const State *s, uint world)
{
    return progress_after_slice(s, world) == 0;
}

/* From b's centre to a's, as exact far from the origin as near it. */
INLINE float3 offset_between(const State *s, uint a, uint b)
{
    return ((s->position[a] - s->position[b]) + (s->position_low[a] - s->position_low[b])).xyz;
}

INLINE Vec3 offsets_between(const State *s, Index a, Index b)
{
    Quads offsets;
    FOR_EACH_LANE (lane)
        offsets.lane[lane] = s->position[a.lane[lane]] - s->position[b.lane[lane]];
    if (WITH_FINE_POSITIONS)
        FOR_EACH_LANE (lane)
            offsets.lane[lane] += s->position_low[a.lane[lane]] - s->position_low[b.lane[lane]];
    return from_quads(&offsets).xyz;
}

/* Whether it moves, and has a joint or a connector. Only where the layout has joints. */
INLINE bool has_fittings(const State *s, uint body)
{
    const Fittings own = s->fittings[number_of(s, s->world_of[body], body)];
    return s->role[body] == ROLE_DYNAMIC && own.end > own.first_joint;
}

/* A bit for each contact or joint that a body has, or is about to. */
INLINE Int colours_in_block(const State *s, uint first)
{
    return index_values(gather_index(s->colouring + first, colours_used, in_order()));
}

INLINE uint pack_contact_slots(const State *s)
{
    return s->layout.largest_pack * s->layout.contact_slots;
}

INLINE uint pack_row_slots(const State *s)
{
    return s->layout.largest_pack * s->layout.row_slots;
}

INLINE uint pack_joint_row_slots(const State *s)
{
    return s->layout.largest_pack * s->layout.joint_row_slots;
}

INLINE uint pack_colour_slots(const State *s)
{
    return MASK_COLOURS + pack_row_slots(s) / ROW_TILE;
}

INLINE uint tile_count(const State *s)
{
    return WITH_TILES ? TILINGS * s->layout.tile_slots : 0;
}

INLINE uint pack_contact_count(const State *s)
{
    return min(s->packs->contact_count, pack_contact_slots(s));
}

/* The State begins with its arrays, in the order of their fields. */
typedef __global void *Address;

/* Points one of them at the share of a pack and of a group, so many further on. */
INLINE void move_array(State *s, uint field, long packs, long groups)
{
    __constant ArrayPlace *place = s->directory->places + field;
    IN_STATE Address *array = (IN_STATE Address *)s + field;
    *array = (__global char *)*array + packs * place->pack_stride + groups * place->group_stride;
}

/* Whether a list has that slot. If not, the step is marked to be abandoned. */
INLINE bool has_slot(const State *s, uint slot, uint slots)
{
    if (slot >= slots)
        shared_max(&s->packs->is_full, 1);
    return slot < slots;
}
