/* A tank on the device: its constants, its controller's state and its lattice. */
#ifndef SHOAL_ASSEMBLY_RECORDS_H
#define SHOAL_ASSEMBLY_RECORDS_H

#include "features/forces/records.h"

enum Strategy {
    STRATEGY_GREEDY,
    STRATEGY_RASTER,
    STRATEGY_CYCLING,
    STRATEGY_SKELETON,
    STRATEGY_PLANNED,
    STRATEGY_MANUAL, /* The host sets the valves, perhaps by a user's Lua. */
    STRATEGY_COUNT,
    STRATEGY_OPENCL = STRATEGY_COUNT /* A user's, which has no name. */
};

/* Face 2a is a cell's low side on axis a, and face 2a + 1 its high side. */
enum {
    FACE_COUNT = 6,
    FACE_BELOW = 4,
    ALL_FACES = 63
};

/* A cell's word. Bit f of its two face sets: a placed cube or the floor lies beyond face f, and
 * the valve beyond face f is open. */
enum CellBits {
    CELL_COVERED_SHIFT = 0,
    CELL_OPEN_SHIFT = 6,
    CELL_TARGET = 1 << 12, /* Of the shape that is being grown. */
    CELL_SEED = 1 << 13,
    CELL_FILLED = 1 << 14,
    CELL_FINAL = 1 << 15, /* Of the shape that the run is to end with. */
    CELL_FINAL_SEED = 1 << 16,
    CELL_ANCHORED = 1 << 17,  /* Only during a search. */
    CELL_CONDEMNED = 1 << 18, /* About to be released. */
    CELL_SCAFFOLD = 1 << 19,  /* It is of the target until the rest is complete. */
    CELL_DONE = 1 << 20,      /* As far as a plan is concerned. */
    CELL_DEAD = 1 << 21,      /* Its cube's valves do not open. */
    CELL_LEAK = 1 << 22,      /* Not of the target, but a valve that faces it is stuck open. */
    CELL_REPAIRED = 1 << 23,  /* Damage or a repair has emptied it. */
    CELL_DEAD_SHIFT = 24      /* A third set of faces: a dead cube lies beyond. */
};
enum {
    CELL_INDEX_BITS = 23
};

/* The faces of a cell that the target still lacks, with a valve beyond them: placed cubes that are
 * not dead, and the floor under a seed. */
static inline uint32_t working_valves(uint32_t word, uint32_t layer)
{
    const uint32_t bare = layer == 0 && !(word & CELL_SEED) ? 1u << FACE_BELOW : 0u;
    return (word & (CELL_TARGET | CELL_FILLED)) == CELL_TARGET
               ? word >> CELL_COVERED_SHIFT & ALL_FACES & ~(word >> CELL_DEAD_SHIFT) & ~bare
               : 0;
}

/* The faces with a cube beyond them. */
static inline uint32_t neighbour_faces(uint32_t word, uint32_t layer)
{
    return word >> CELL_COVERED_SHIFT & ALL_FACES & ~(layer == 0 ? 1u << FACE_BELOW : 0u);
}

/* What a plan says of a cell, in place of its rank. Bit 13 + x + 3y + 9z is set if the cell at that
 * offset must be done first. */
enum RuleBits {
    RULE_OWN_OFFSET = 13,
    RULE_PREREQUISITES = (1 << 27) - 1,
    RULE_SCAFFOLD = 1 << 27,
    RULE_PASSAGE = 1 << 28, /* Stays empty. It is done when no cube needs to pass through it. */
    RULE_SEED = 1 << 29
};

#define NO_CELL 0xffffffffu
#define NO_RANK 0xffffffffu
#define NEVER 0xffffffffu
#define LONG_CLEARING 8 /* After a release, in usual ones. */

enum {
    MOST_SPECIES = 8,
    MOST_COSETS = 6
};

/* A part is one body or one module. Its frame is at the middle of its box. */
typedef struct PartSettings {
    Float4 half_edges;
    Float4 anchor, turn; /* Its frame, in that of its first body. w is the anchor's length. */
    /* It fits a cell in these orientations; a box also after half a turn about any axis. */
    Float4 fits[MOST_COSETS];
    uint32_t fit_count;
    uint32_t is_box;
    uint32_t is_cube;   /* One body, which fits in all 24 orientations. */
    uint32_t is_module; /* It keeps its bodies' slots when it locks. */
    uint32_t first_body, first_connector;
    uint32_t body_count, connector_count; /* Of one part. */
    uint32_t species_end[MOST_SPECIES];   /* In parts. Unused ones repeat the last. */
} PartSettings;
ASSERT_SIZE(PartSettings, 208);

/* Where a module's body must be for it to lock, in the frame of its first body. */
typedef struct Posture {
    Float4 position, orientation;
} Posture;
ASSERT_SIZE(Posture, 32);

typedef struct TankSettings {
    Float4 near_field; /* Impulse per corner, lock distance in cells, cos of half the lock angle. */
    Float4 cell;       /* Its edges; w is the shortest. */
    PartSettings parts;
    float sink_strength; /* Flow times squared distance, for one sink with the whole pump. */
    uint32_t can_complete;
    uint32_t releases;
    uint32_t structure_body; /* That waits for the release, unless the parts are modules. */
    uint32_t strategy;
    uint32_t replenish;
    uint32_t can_stall;
    uint32_t stall_steps;    /* Without a lock; 0 leaves it to the run's own waits. */
    uint32_t first_order;    /* Among the batch's orders of cells; each stage has the next. */
    uint32_t spare_cubes;    /* Body slots that are kept for released cubes. */
    uint32_t cycle_steps;    /* 0 for no time-out. */
    uint32_t reverse_steps;  /* The period; 0 for none. */
    uint32_t forward_steps;  /* At the start of each period. */
    uint32_t most_open;      /* Cells, under a plan. */
    uint32_t clearing_steps; /* Of reverse flow at a cell that is stuck; 0 for none. */
    float misplace_rate;
    float dead_rate;
    uint32_t damaged_cubes;
    float wait_guess;    /* In steps, from one lock to the next. */
    float burst_depth;   /* An overlap that no sound run has. */
    float longest_timer; /* In steps. */
    float timestep;
    float strategy_parameter;
    int32_t corner[2]; /* Of the last shape's box, from which a strategy counts cells. */
    uint32_t unused[3];
} TankSettings;
ASSERT_SIZE(TankSettings, 352);

typedef struct TankState {
    uint32_t placed;         /* Cubes in the structure. */
    uint32_t last_lock_step; /* That took the structure further than it had been. */
    uint32_t sink_count[3];
    uint32_t request_count;
    uint32_t absent_cubes;    /* Parts whose slots hold no free one. */
    uint32_t first_gap;       /* No cell before this place in the order is empty. */
    uint32_t absent_steps[2]; /* Low and high words of `absent_cubes` summed over steps. */
    uint32_t spawn_site_count;
    uint32_t correct; /* Placed cubes that the final shape wants. */
    uint32_t missing; /* From the shape that is being grown. */
    uint32_t is_reversed;

    uint32_t open_rank;
    uint32_t queue_length;
    uint32_t open_entry;  /* Of the queue. */
    uint32_t opened_step; /* Of that entry's sink. */

    uint32_t stage; /* Which shape is being grown. */
    uint32_t stage_step;
    uint32_t kept; /* At the start of this stage. */
    uint32_t released;

    uint32_t faults;      /* Cubes in the structure that are dead or misplaced. */
    uint32_t fault_total; /* That have ever locked. */
    uint32_t setback;     /* How many more are missing than at the run's best. */
    uint32_t is_damaged;
    float waited_steps; /* By the cells that a plan has filled. */
    uint32_t waited_cells;
    uint32_t next_review; /* The step at which a cell is next overdue, or its clearing ends. */
    uint32_t clearings;
    uint32_t patience;     /* In steps, by its waits so far; 0 until it is needed. */
    uint32_t release_step; /* At which the finished structure was let go, or 0. */
} TankState;
ASSERT_SIZE(TankState, 128);

/* A task of the controller, and its argument: see features/control/agenda.cl. */
typedef struct TankErrand {
    uint32_t task, given;
} TankErrand;

enum {
    MOST_ERRANDS = 24, /* The chains of tasks come to 12. */
    MOST_SIEVE_RUNS = 128
};

/* What a controller has yet to do in this phase, and what its tasks hand on. */
typedef struct Agenda {
    uint32_t depth;
    uint32_t pack_is_busy[2]; /* In even and odd rounds. Of a pack's first world. */
    TankErrand shared;        /* In this round. */
    uint32_t found, count, least, most;
    uint32_t troubled; /* A cell at which cubes must go, or NO_CELL. */
    uint32_t drops_scaffolds;
    uint32_t struck, left; /* The cell at the centre of the damage, and the cubes yet to go. */
    uint32_t unused[3];
    TankErrand waiting[MOST_ERRANDS];
    uint32_t yields[MOST_SIEVE_RUNS];
} Agenda;
ASSERT_SIZE(Agenda, 768);

/* Kept in three lists, by the axis that they look along. */
typedef struct Sink {
    float centre[3];
    uint32_t cell; /* With SINK_LOOKS_BACK set if it looks down its axis. */
} Sink;
ASSERT_SIZE(Sink, 16);
#define SINK_LOOKS_BACK 0x80000000u

/* The sinks that a cube can see from one slab of space, in each octant of a node of the tree: their
 * summed x, y and z, in half cells from the octant's centre, and their number. */
typedef struct SinkSums {
    int32_t sum[4][8];
} SinkSums;
ASSERT_SIZE(SinkSums, 128);
enum {
    LOWEST_TREE_LEVEL = 2 /* Its nodes are four cells wide. */
};

/* Random places for one new cube; w is not zero if a cube is in the way. */
enum {
    PLACES_PER_SPAWN = 16
};
typedef struct SpawnSite {
    Float4 place[PLACES_PER_SPAWN];
} SpawnSite;

/* What is known of a free cube. It is decided when the cube first locks. */
enum Health {
    HEALTH_UNTRIED,
    HEALTH_SOUND,
    HEALTH_DEAD
};

/* A cell that a plan has open. These take the place of the queue of sinks. */
typedef struct Watch {
    uint32_t cell;
    uint32_t opened_step;
    uint32_t clearings;
} Watch;
ASSERT_SIZE(Watch, 12);

typedef struct Lock {
    uint32_t cell;
    uint32_t step;
} Lock;
ASSERT_SIZE(Lock, 8);

typedef struct LockRequest {
    uint32_t cell;
    uint32_t body;
    uint32_t in_order; /* Which request takes this one's place when they are ordered by body. */
} LockRequest;
ASSERT_SIZE(LockRequest, 12);

/* A cube within the near field of an open cell. */
typedef struct Capture {
    uint32_t pair;
    uint32_t cell; /* Among the cells of all worlds. */
    uint32_t closeness;
    uint32_t applies_pull;
} Capture;
ASSERT_SIZE(Capture, 16);

/* Fixed point, so that the sum over cells is the same in any order. */
typedef struct Pull {
    int32_t force[3];
    int32_t torque[3];
    uint32_t cells;
    uint32_t unused;
} Pull;
ASSERT_SIZE(Pull, 32);

/* Rows of the table in shared/fields.h. */
/* clang-format off */
#define ASSEMBLY_FIELDS(X)                                                                         \
    X(TankSettings, tank_settings, PER_LIST,            GIVEN)                                     \
    X(TankState,    tanks,         PER_LIST,            STARTED)                                   \
    X(uint32_t,     cells,         PER_LIST,            STARTED)                                   \
    X(Sink,         sinks,         PER_LIST,            KEPT)                                      \
    X(SinkSums,     sink_tree,     PER_LIST,            KEPT)                                      \
    X(uint32_t,     absent_cubes,  PER_LISTED_BODY,     STARTED)                                   \
    X(Lock,         locks,         PER_LIST,            STARTED) /* The structure, by age. */      \
    X(uint32_t,     cell_orders,   PER_TABLE,           GIVEN)   /* Cells, by rank. */             \
    X(uint32_t,     cell_ranks,    PER_TABLE,           GIVEN)   /* Where each rank starts. */     \
    X(uint32_t,     cell_species,  PER_TABLE,           GIVEN)   /* From 1; 0 takes any. */        \
    X(Posture,      postures,      PER_TABLE,           GIVEN)   /* By body of a module. */        \
    X(uint32_t,     part_docking,  PER_TABLE,           GIVEN)   /* From the release on. */        \
    X(uint32_t,     sink_queue,    PER_LIST,            KEPT)                                      \
    X(uint32_t,     health,        PER_FEATURE_BODY,    KEPT)                                      \
    X(Agenda,       agendas,       PER_LIST,            SCRATCH)                                   \
    X(uint32_t,     sifted,        PER_LIST,            SCRATCH)                                   \
    X(Pull,         pulls,         PER_FEATURE_BODY,    SCRATCH)                                   \
    X(LockRequest,  requests,      PER_LISTED_BODY,     SCRATCH)                                   \
    X(uint32_t,     cell_claims,   PER_LIST,            SCRATCH)                                   \
    X(SpawnSite,    spawn_sites,   PER_LIST,            SCRATCH)                                   \
    X(Capture,      captures,      PER_FEATURE_CONTACT, SCRATCH)
/* clang-format on */

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
/* clang-format off */
#define SAVED_TankState(M)                                                                         \
    M(placed) M(last_lock_step) M(sink_count) M(request_count) M(absent_cubes) M(first_gap)        \
    M(absent_steps) M(spawn_site_count) M(correct) M(missing) M(is_reversed) M(open_rank)          \
    M(queue_length) M(open_entry) M(opened_step) M(stage) M(stage_step) M(kept) M(released)        \
    M(faults) M(fault_total) M(setback) M(is_damaged) M(waited_steps) M(waited_cells)              \
    M(next_review) M(clearings) M(patience) M(release_step)
#define SAVED_Sink(M) M(centre) M(cell)
#define SAVED_SinkSums(M) M(sum)
#define SAVED_Lock(M) M(cell) M(step)
/* clang-format on */

#endif
