/* Which parts the columns of actions and observations stand for. */
#ifndef SHOAL_SIMULATION_CHANNELS_H
#define SHOAL_SIMULATION_CHANNELS_H

#include "simulation/part_names.h"

enum {
    SIDES = 2
};

/* One part, with its `width` columns. */
typedef struct Tap {
    ShoalChannelKind kind;
    uint32_t module, width;
    size_t part; /* A body is numbered within its world. A force is the start of its name in
                    `names`. */
} Tap;

typedef struct Column {
    size_t name; /* Where it starts in `names`. */
    double low, high;
} Column;

/* Of one side, in one design. */
typedef struct Wiring {
    ARRAY_OF(Tap) taps;
    ARRAY_OF(Column) columns;
} Wiring;

struct ShoalChannels {
    ShoalSim *sim;
    Wiring (*wirings)[SIDES]; /* By design. */
    size_t design_count;
    size_t widths[SIDES];
    Text names;
    bool uses[FIELD_COUNT]; /* The arrays that most steps will read or change. */
};

static inline const Wiring *wiring_of(const ShoalChannels *channels, uint32_t world, ShoalSide side)
{
    return &channels->wirings[channels->sim->worlds[world].design - channels->sim->designs][side];
}

#endif
