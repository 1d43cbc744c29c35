/* The arrays of shared/fields.h lie in a few arenas, so that a kernel takes few arguments however
 * many features there are. */
#ifndef SHOAL_SHARED_ARENAS_H
#define SHOAL_SHARED_ARENAS_H

#include "shared/fields.h"

#define FIELD_ID(type, name, extent, lifetime) FIELD_##name,
typedef enum Field {
    SHOAL_FIELDS(FIELD_ID) FIELD_COUNT
} Field;

/* What an array has an item for. The first five are sized by the `lengths` of a batch's plan, and
 * are empty where that is 0, so a feature that a world does not use takes no room. */
typedef enum Extent {
    PER_TABLE,           /* That many, which all worlds share. */
    PER_LIST,            /* That many in each world. */
    PER_FEATURE_BODY,    /* As PER_BODY. */
    PER_LISTED_BODY,     /* As many, in a list of its own order. */
    PER_FEATURE_CONTACT, /* As PER_PACK_CONTACT. */
    PER_BATCH,
    PER_WORLD,
    PER_LOADED_WORLD,
    PER_BODY,
    PER_FINE_BODY,
    PER_LOADED_BODY,
    PER_RICH_BODY,
    PER_LATE_BODY,
    PER_SENSED_BODY,
    PER_SUBSTEPPED,
    PER_SORTED_SLOT, /* Of a body, on the grid schedule. */
    PER_PAIR,
    PER_CONVEX_PAIR, /* As PER_PAIR, if the plan gives it a length. */
    PER_CONTACT,
    PER_LOADED_CONTACT,
    PER_RICH_CONTACT,
    PER_CARRIED, /* As PER_CONTACT, if the plan gives it a length. */
    PER_HUB,
    PER_HUB_BODY,
    PER_SLEEPER,
    PER_SLEEP_CONTACT,
    PER_COMPACT_CONNECTOR,
    PER_POOLED_DOCK,
    /* From here on, each pack has its own. */
    PER_SORTED,
    PER_SORT_KEY,
    PER_TILED_BODY,
    PER_TILE,
    /* And for these five, each group. */
    PER_GROUP,
    PER_GROUP_PAIR,
    PER_GROUP_LISTED,
    PER_GROUP_STAGED,
    PER_GROUP_LANE, /* If there are convex bodies. */
    PER_PACK,
    PER_PACK_CONTACT,
    PER_PACK_COLOUR,
    PER_PACK_ROW,
    PER_PACK_JOINT_ROW,
    PER_PACK_LEAP,
    EXTENT_COUNT
} Extent;

typedef enum Lifetime {
    GIVEN,
    STARTED,
    KEPT,
    SCRATCH
} Lifetime;

/* Whether an item goes with its body to another slot. */
#define FOLLOWS_BODY(extent, lifetime)                                                             \
    ((lifetime) != SCRATCH &&                                                                      \
     ((extent) == PER_FEATURE_BODY || (extent) == PER_HUB_BODY || (extent) == PER_SLEEPER ||       \
      ((extent) >= PER_BODY && (extent) <= PER_SENSED_BODY)))

/* Arrays that grow have arenas of their own. The rest are split so that none comes near a device's
 * largest allocation, which may be a quarter of its memory. */
enum DeviceArena {
    ARENA_GIVEN = GIVEN,
    ARENA_STARTED = STARTED,
    ARENA_KEPT = KEPT,
    ARENA_SCRATCH = SCRATCH,
    ARENA_KEPT_LISTS,
    ARENA_CONTACTS,
    ARENA_ROWS,
    ARENA_COUNT
};

#define GROWS(extent)                                                                              \
    ((extent) == PER_PAIR || (extent) == PER_CONTACT || (extent) == PER_LOADED_CONTACT ||          \
     (extent) == PER_RICH_CONTACT || (extent) == PER_SLEEP_CONTACT || (extent) == PER_CARRIED ||   \
     (extent) == PER_CONVEX_PAIR)
#define ARENA_OF(extent, lifetime)                                                                 \
    ((extent) >= PER_PACK_ROW                 ? ARENA_ROWS                                         \
     : (extent) >= PER_GROUP                  ? ARENA_CONTACTS                                     \
     : (lifetime) != SCRATCH && GROWS(extent) ? ARENA_KEPT_LISTS                                   \
                                              : (enum DeviceArena)(lifetime))

#define NO_ARRAY 1 /* No array starts at an odd byte. */

/* In bytes. Each pack has its own share of some scratch, and each of its groups a share of that. */
typedef struct ArrayPlace {
    uint64_t offset;
    uint64_t pack_stride;
    uint32_t group_stride;
    uint32_t arena;
} ArrayPlace;
ASSERT_SIZE(ArrayPlace, 24);

/* What a kernel needs to find its way round a batch. */
typedef struct Directory {
    ArrayPlace places[FIELD_COUNT];
    Layout layout;
} Directory;

#endif
