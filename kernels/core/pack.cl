/* Loops over the worlds that are stepped together, and over their bodies. */
#include "core/state.cl"

/* The worlds that a team steps together. The grid schedule takes one at a time. */
#ifdef GRID
typedef uint Pack;
#define FOR_EACH_WORLD(world, s, pack) for (uint world = (pack); world == (pack); world++)
#else
typedef struct Pack {
    __global const uint *worlds;
    uint size;
} Pack;
#define FOR_EACH_WORLD(world, s, pack)                                                             \
    for (uint place = 0, world; place < (pack).size; place++)                                      \
        if (world = (pack).worlds[place], (s)->worlds[world].is_stepping)
#endif

#define FOR_EACH_BODY(body, s, world) FOR_EACH_ITEM (body, first_body(s, world), end_body(s, world))
#define FOR_BODY_BLOCKS(first, s, world)                                                           \
    FOR_EACH_BLOCK (first, first_body(s, world), end_body(s, world))
