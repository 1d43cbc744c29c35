/* The records that carry a contact from the broad phase to the solver and into the next step. */
#ifndef SHOAL_SHARED_CONTACT_H
#define SHOAL_SHARED_CONTACT_H

#include "shared/portable.h"

enum {
    MAX_POINTS = 4
};

/* The top bits of a pair's key. The rest is a body or a boundary within the world, or a set of
 * faces above a cell's index. */
enum PairKind {
    PAIR_BOXES,
    PAIR_CELL,
    PAIR_SPHERE,
    PAIR_BOUNDARY,
    PAIR_SINK,
    PAIR_CONVEX,
    PAIR_CONVEX_BOUNDARY,
    PAIR_JOINT /* Only a contact's key: see features/joints/list.cl. */
};
enum {
    PAIR_KIND_SHIFT = 29
};

/* Pairs that need the same test share a list, so that they can share a vector. */
enum PairList {
    LIST_BOXES,
    LIST_SPHERES,
    LIST_BOUNDARIES,
    LIST_SINKS,
    LIST_CONVEX,
    LIST_CORES, /* Boxes that meet fast. */
    LIST_COUNT
};

typedef struct Pair {
    uint32_t a; /* Always dynamic. */
    uint32_t b;
    uint32_t key;
    float due; /* They cannot touch before their two odometers add up to this. */
} Pair;
ASSERT_SIZE(Pair, 16);

/* Two boxes that no axis separates. */
typedef struct Facing {
    Float4 normal; /* In b's frame; w is the gap that was flown across. */
    Float4 centre; /* Of a, where it was tested. */
    uint32_t pair;
    uint32_t unused[3];
} Facing;
ASSERT_SIZE(Facing, 48);

typedef struct Contact {
    Float4 normal;            /* From b to a. */
    Float4 b_to_a;            /* Between the centres, where the points were found. */
    Float4 point[MAX_POINTS]; /* From a's centre; w is the separation. */
    uint32_t a;
    uint32_t b;
    uint32_t moved; /* b if the solver writes to it, else a. */
    uint32_t key;
    uint32_t part; /* Tells apart the contacts of one pair; below 2^24. */
    uint32_t point_count;
    uint32_t recalled; /* Where last step's impulses are, plus one. */
    uint32_t cached;   /* Where the impulses go when the step ends. */
} Contact;
ASSERT_SIZE(Contact, 128);

/* What a contact leaves for the next step's warm start, in its own frame. */
typedef struct CachedContact {
    Float4 point[MAX_POINTS]; /* The two friction impulses, the normal impulse, and x. */
    Float4 y;                 /* Of the four points. */
    uint32_t key;
    uint32_t part_and_colour;
    uint32_t next; /* Of the same body, plus one. */
    float earned;  /* The overlap that motion has caused; see solve/jam.cl. Negated if the bodies
                      were pressed together. */
} CachedContact;
ASSERT_SIZE(CachedContact, 96);

/* A remembered colour has MASK_COLOURS added if it was taken at a alone. */
enum {
    COLOUR_BITS = 8,
    NO_COLOUR = (1 << COLOUR_BITS) - 1
};

/* A body as the solver sees it, on one cache line. */
typedef struct Motion {
    Float4 velocity; /* w is the inverse mass. */
    Float4 spin;
    Float4 shift; /* Since the step began. */
    Float4 turn;  /* Likewise, as a rotation vector. */
} Motion;
ASSERT_SIZE(Motion, 64);

/* A velocity and a spin. */
typedef struct Speeds {
    Float4 velocity;
    Float4 spin;
} Speeds;
ASSERT_SIZE(Speeds, 32);

typedef struct Colouring {
    uint32_t best_bid[3]; /* By round, in rotation: one is read, one written, one cleared. */
    uint32_t colours_used;
} Colouring;
ASSERT_SIZE(Colouring, 16);

/* The solver's form of a contact; solve/row.cl lays it out for the device. */
enum {
    ROW_WORDS = 113,
    UNEVEN_ROW_WORDS = 100, /* With no restitution and no rich friction. */
    EVEN_ROW_WORDS = 79,    /* And each body's inertia alike about all axes. */
    LEAP_WORDS = 3 * (MAX_POINTS + 1),
    ROW_TILE = 32,
    MASK_COLOURS = 32
};
typedef struct RowStorage {
    uint32_t words[ROW_WORDS];
} RowStorage;

/* The impulses of a row of contacts or joints, as the last iteration left them. */
typedef struct LeapStorage {
    uint32_t words[LEAP_WORDS];
} LeapStorage;

/* A bucket holds the contacts of one colour with as many points, most first. Then come those that
 * are likely to bear no load, and joints last. */
enum {
    IDLE_BUCKET = MAX_POINTS,
    JOINT_BUCKET,
    COLOUR_BUCKETS
};

/* A contact's way to its row. */
typedef struct Placing {
    uint32_t bucket;
    uint32_t rank;
} Placing;
ASSERT_SIZE(Placing, 8);

/* The rows of one colour, which share no dynamic body. */
typedef struct Colour {
    uint32_t first_row;
    uint32_t end_row;
    uint32_t end_joint_row;
    uint32_t count[COLOUR_BUCKETS];
    uint32_t bucket_row[COLOUR_BUCKETS]; /* Joints have rows of their own. */
} Colour;
ASSERT_SIZE(Colour, 60);

static inline uint32_t rows_in_colour(Colour colour)
{
    return colour.end_row - colour.first_row + colour.end_joint_row -
           colour.bucket_row[JOINT_BUCKET];
}

/* A dynamic body large enough to touch more small ones than there are colours. */
typedef struct Hub {
    uint32_t small_contacts;
    uint32_t unused[7];
    uint32_t pushed[6][2]; /* By the small bodies: velocity and spin, as low and high words. */
    uint32_t applied[6][2];
} Hub;
ASSERT_SIZE(Hub, 128);
/* A body is small beside one with this many times its radius. */
#define HUB_SIZE_RATIO 2.5f
/* With no more small contacts than this, a hub is solved like any body. */
#define UNSPLIT_CONTACTS 8

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
/* clang-format off */
#define SAVED_Pair(M) M(a) M(b) M(key) M(due)
#define SAVED_CachedContact(M) M(point) M(y) M(key) M(part_and_colour) M(next) M(earned)
#define SAVED_Speeds(M) M(velocity) M(spin)
/* clang-format on */

#endif
