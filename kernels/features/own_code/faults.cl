/* A user's function notes its fault, and the world ends with that step. A `place` is a file and a
 * line, as a fault holds them. */
#include "core/state.cl"

#ifndef WITH_OWN_CODE
#define WITH_OWN_CODE 0
#endif

/* Returns `holds`. */
INLINE bool require_of_own_code(const State *s, uint world, bool holds, uint cause, uint place)
{
    if (!holds)
        shared_max(s->own_faults + world, cause << FAULT_CAUSE_SHIFT | place);
    return holds;
}

/* Once one loop has run away, the others stop at once: there may be a million. */
INLINE bool may_turn_again(const State *s, uint world, int *turns_left, uint place)
{
    return PEEK(s->own_faults + world) >> FAULT_CAUSE_SHIFT != FAULT_LOOP &&
           require_of_own_code(s, world, (*turns_left)-- > 0, FAULT_LOOP, place);
}

INLINE void end_if_own_code_failed(const State *s, uint world)
{
    if (WITH_OWN_CODE && s->own_faults[world])
        s->worlds[world].end = END_OWN_FAULT;
}
