/* What the host tells the kernels about a batch of worlds, and what each world reports. */
#ifndef SHOAL_SHARED_WORLD_H
#define SHOAL_SHARED_WORLD_H

#include "shared/stepping.h"
#include "shared/tile.h"

enum BodyRole {
    ROLE_ABSENT,
    ROLE_STATIC,
    ROLE_DYNAMIC,
    ROLE_ASLEEP,
    ROLE_UNBORN = -1 /* Waits unseen for its birth step. */
};

/* How a body that joins its world late is moving when it does. */
typedef struct Birth {
    Float4 velocity;
    Float4 spin;
} Birth;
ASSERT_SIZE(Birth, 32);

/* What a user holds on a body: along the world's axes, and about its centre of mass. */
typedef struct Push {
    Float4 force;
    Float4 torque;
} Push;
ASSERT_SIZE(Push, 32);

/* The last body slots of each world describe what is not a body, so that every contact has two
 * slots to read a material and a motion from. A plane keeps its normal in `shape`. A round wall
 * keeps its radius in w, and four flat ones their distances from the axis in x and y, with a
 * negative w. The structure's slot is a cube at cell 0. */
enum Scenery {
    SCENERY_FLOOR,
    SCENERY_LID,
    SCENERY_WALL,
    SCENERY_STRUCTURE,
    SCENERY_SLOTS
};

enum WorldEnd {
    END_NONE,
    END_COMPLETE,
    END_DURATION,
    END_STALLED,
    END_NOT_FINITE,
    END_BURST,
    END_UNSOLVED,
    END_OUTRUN, /* This and the next two are of particles. */
    END_CRUSHED,
    END_TORN,
    END_WAITING,  /* For the host's attendant, and so only within a call. */
    END_OWN_FAULT /* Of a user's strategy, force law or rule. */
};

/* When a world's pairs must be found afresh. */
enum Staleness {
    STALE_NOW = 1,
    STALE_AFTER_STEP
};

/* Why a step is taken again. */
enum Repeat {
    REPEAT_NONE,
    REPEAT_KNOCKED,
    REPEAT_REFINED,
    REPEAT_WOKEN
};

/* Shared by all worlds of a batch. "Slots" are capacities per world. */
typedef struct Layout {
    uint32_t body_slots; /* Bodies, then a shadow for each hub, then the scenery. */
    uint32_t pair_slots;
    uint32_t contact_slots;
    uint32_t row_slots;
    uint32_t row_words; /* That rows of contacts are cut off after. */
    uint32_t hub_slots;
    uint32_t largest_pack; /* In worlds. */
    uint32_t due_slots;    /* Pairs that a work-group tests at a time. */
    uint32_t staged_slots; /* Contacts that it gathers before it hands them in. */
    uint32_t tile_slots;   /* In each tiling; a power of two, or 0 if no world is cut into tiles. */
    uint32_t least_tiled;  /* The bodies of a world that is. */
    uint32_t target_cubes; /* The most that a structure can hold; 0 unless the worlds are tanks. */
    uint32_t stage_count;  /* Shapes that are grown in turn. */
    uint32_t cell_slots;
    uint32_t spawn_site_slots;
    uint32_t tree_slots; /* 0 if sinks are kept in lists. */
    uint32_t tree_depth;
    uint32_t lattice_size[3];
    uint32_t lattice_shift_y; /* A cell is x + (y << shift_y) + (z << shift_z). */
    uint32_t lattice_shift_z;

    uint32_t joint_slots; /* The scene's joints, then the connectors' docks. */
    uint32_t connector_slots;
    uint32_t dock_slots; /* In the pool of a compact batch, or 0: see host/engine/compact.h. */
    uint32_t gear_slots;
    uint32_t joint_row_slots;
    uint32_t force_count;
    uint32_t wide_force_count;  /* Those that act on many bodies, which come first. */
    uint8_t bears_loads;        /* The solver cares for stacks, piles and chains of blows. */
    uint8_t has_fine_positions; /* Each has a low half, which keeps it exact far from the origin. */
    uint8_t has_accelerations;  /* Forces other than gravity act through the substeps. */
    uint8_t has_births;
    uint8_t can_sleep;
    uint8_t has_accelerometers;
    uint8_t has_ball_drag;     /* Some ball joint has damping or friction. */
    uint8_t has_rich_friction; /* Something resists rolling or twisting, or is a conveyor. */
    uint8_t has_part_surfaces; /* Some body's parts differ in material. */
    uint8_t has_leaps;         /* Set once a world has come to need iterations. */
    uint8_t has_strays;        /* Likewise, to need work between its tiles: see solve/tiles.cl. */
    uint8_t has_hinged_docks;
} Layout;
ASSERT_SIZE(Layout, 128);

typedef struct WorldSettings {
    Float4 gravity;         /* Net of buoyancy; w is its length. */
    Float4 fall_correction; /* To the path under drag, from that of infinitely many substeps. */
    float linear_decay[2];  /* The share of a velocity that drag leaves, before and after moving. */
    float angular_decay[2];
    uint32_t body_count;
    uint32_t boundary_count; /* The floor, the lid, then one round wall or four flat ones. */
    uint32_t last_step;
    uint32_t has_uneven_bodies; /* Whose inertia differs between axes. */
} WorldSettings;
ASSERT_SIZE(WorldSettings, 64);

/* Between a point of a body and a point in space, while a user drags the body. */
typedef struct Spring {
    uint32_t body; /* Within its world, plus one; 0 if none is held. */
    float grip[3]; /* In the body's frame. */
    float goal[3];
} Spring;
ASSERT_SIZE(Spring, 28);

typedef struct WorldState {
    uint32_t step;
    uint32_t end;
    uint32_t is_stepping;
    uint32_t pairs_are_stale;
    uint32_t must_repeat;
    uint32_t failed_attempts; /* At the present step. */
    uint32_t pair_count;      /* Counts on past the slots, so the host knows how far to grow. */
    uint32_t contact_count;   /* Likewise. */
    uint32_t found_overlap;   /* The bits of a float, which order like it when it is positive. */
    uint32_t last_overlap;
    uint32_t peak_overlap;
    float skin_scale;
    uint32_t mover_count; /* Counted when the pairs are found. */
    uint32_t sleeper_count;
    uint32_t held_count; /* Cached contacts that sleepers keep. */
    uint32_t vacant_count;
    uint32_t is_jammed; /* By bodies that started inside each other. */
    uint32_t stays_jammed;
    Spring spring;
    uint32_t lead;        /* Of its own step count over the batch's. */
    uint32_t joint_count; /* That took part in the last step, as contacts without points. */
    uint32_t last_gap;    /* Of any joint, as bits like the overlaps. */
    uint32_t peak_gap;
    uint32_t noise_seed; /* Of the motors. */
    Refinement refinement;
    uint32_t progress; /* Through the step, in the thinnest slices. */
} WorldState;
ASSERT_SIZE(WorldState, 128); /* Keeps worlds on different cores off each other's cache lines. */

/* A world this large fits its skins to how crowded it is, starting from the thinnest. */
#define ADAPTIVE_SKIN_BODIES 512
#define THINNEST_SKIN 0.25f

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
/* clang-format off */
#define SAVED_Push(M) M(force) M(torque)
#define SAVED_WorldState(M)                                                                        \
    M(step) M(end) M(is_stepping) M(pairs_are_stale) M(must_repeat) M(failed_attempts)             \
    M(pair_count) M(contact_count) M(found_overlap) M(last_overlap) M(peak_overlap) M(skin_scale)  \
    M(mover_count) M(sleeper_count) M(held_count) M(vacant_count) M(is_jammed) M(stays_jammed)     \
    M(spring.body) M(spring.grip) M(spring.goal) M(lead) M(joint_count) M(last_gap) M(peak_gap)    \
    M(noise_seed) M(refinement.halvings) M(refinement.substep_rung) M(refinement.iteration_rung)   \
    M(refinement.unused) M(progress)
/* clang-format on */

#endif
