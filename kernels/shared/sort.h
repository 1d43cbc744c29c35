/* Bodies sorted by grid cell, for the broad phase of a large world. */
#ifndef SHOAL_SHARED_SORT_H
#define SHOAL_SHARED_SORT_H

#include "shared/pack.h"

enum {
    REACH_CLASSES = TALLY_SIZE, /* A quarter of an octave each. */
    MOST_LEVELS = 16,
    SMALLEST_TABLE = 128, /* Any smaller, and neighbouring rows of cells could share keys. */
    KEYS_PER_BODY = 2,    /* At least; a table's size is a power of two. */
    SORT_INTERVAL = 64, /* Steps between moves into order, which cost about one of a dilute tank. */
    BODIES_PER_ORDER_KEY = 4, /* At most. */
    SORT_PADDING = 16         /* A vector may be read from the last body on. */
};

/* A grid for bodies of similar reach. A cell's key is the sum of the offset and of each coordinate
 * times its pitch, masked. One pitch is 1, so a row of cells is contiguous and the grid needs no
 * bounds. */
typedef struct Level {
    float cells_per_metre;
    uint32_t first_key;
    uint32_t mask; /* 0 for a level so small that it is one list. */
    uint32_t offset;
    uint32_t pitch[3];
    uint32_t row_pitch, slab_pitch; /* The two others. */
} Level;

typedef struct SortPlan {
    uint32_t class_count[REACH_CLASSES];
    uint32_t class_reach[REACH_CLASSES]; /* The largest, as the bits of a float. */
    uint32_t level_of_class[REACH_CLASSES];
    uint32_t
        bounds[8]; /* The highest x, y and z, then the lowest, each made to order like a max. */
    Level levels[MOST_LEVELS]; /* Finest first. */
    Level order;               /* Of all bodies, where no level serves to put them in order. */
    uint32_t level_count;
    uint32_t key_count; /* With room for the end of the last cell, and a multiple of four. */
    uint32_t body_count;
    uint32_t has_order;
} SortPlan;
ASSERT_SIZE(SortPlan, 2196);

typedef struct SortKey {
    uint32_t key;
    uint32_t rank; /* Within the cell. */
} SortKey;
ASSERT_SIZE(SortKey, 8);

/* All that it takes to pair a body, so that a search does not stray into the bodies' arrays. */
typedef struct Member {
    uint32_t body;
    uint32_t traits;
    float outer_radius;
    uint32_t id;
} Member;
ASSERT_SIZE(Member, 16);

/* One launch of schedule/reorder.cl. Words are counted through all of a body's items in turn. */
enum {
    MOVED_WORDS = sizeof(Motion) / sizeof(uint32_t)
};
typedef struct Move {
    uint32_t first_word;
    uint32_t comes_back;
    uint32_t world_count;
} Move;
ASSERT_SIZE(Move, 12);

#endif
