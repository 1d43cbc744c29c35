/* In a compact batch, only a connector that keeps a dock or a pull has a joint, from a pool. Which
 * it gets depends on the order of work, and nothing depends on that. Bids reserve their joints
 * while the step can still be abandoned, so that the host can enlarge the pool. */
#include "features/joints/slots.cl"

/* This and the next are before any bid. */
INLINE void return_idle_dock(const State *s, uint connector)
{
    if (is_compact(s) && dock_place(s, connector) && dock_at(s, 0, connector)->kind == JOINT_NONE)
        s->dock_places[connector] &= ~DOCK_PLACE_BITS;
}

INLINE void list_dock_if_vacant(const State *s, uint place)
{
    if (s->joints[motor_slots(s) + place].kind == JOINT_NONE)
        s->vacant_docks[shared_add(&s->packs->vacant_dock_count, 1)] = place;
}

INLINE void reserve_dock(const State *s, uint connector)
{
    if (is_compact(s) && !dock_place(s, connector))
        has_slot(s, shared_add(&s->packs->reserved_dock_count, 1), s->packs->vacant_dock_count);
}

INLINE __global Joint *take_dock(const State *s, uint world, uint connector)
{
    if (is_compact(s)) {
        const uint place = dock_place(s, connector);
        s->dock_places[connector] =
            place ? place : s->vacant_docks[shared_add(&s->packs->taken_dock_count, 1)];
    }
    return dock_at(s, world, connector);
}
