/* Connectors on the device. They are numbered within their world. */
#ifndef SHOAL_BONDS_RECORDS_H
#define SHOAL_BONDS_RECORDS_H

#include "shared/portable.h"

enum Gender {
    GENDER_NEUTRAL,
    GENDER_MALE,
    GENDER_FEMALE
};

/* Its frame has z outward. Two dock with their z opposed and their x a multiple of a turn over
 * `symmetry` apart; 0 allows any angle. A hinge has z along its edge, and fits either way round. */
typedef struct Connector {
    Float4 anchor, frame;
    uint32_t body;
    uint32_t standard; /* Only equal ones fit. */
    uint32_t gender;
    uint32_t symmetry;
    float capture_distance;
    float capture_angle;
    float pull, pull_range;
    uint32_t code;                 /* 0 for none. */
    uint32_t first_rule, end_rule; /* Those of its code. */
    float reach;                   /* Within which any rule lets it feel another. */
} Connector;
ASSERT_SIZE(Connector, 80);

/* A rule's strength or turn that is left to the connectors. */
#define BOND_AUTO (-1)

/* How one code bonds to another. Each pair is listed from both sides. */
typedef struct BondRule {
    uint32_t code; /* The other's. */
    int32_t turn;  /* The only one allowed, in steps of the symmetry. */
    float pull, pull_range, break_force, break_torque;
    /* A pair with an energy has a well, and never docks: see features/joints/well.cl. */
    float energy;
    float per_range2, per_turn2; /* 1 / range^2, and 1 / sin^2(angle / 2). */
} BondRule;
ASSERT_SIZE(BondRule, 36);

/* In a well's widths. Pairs are matched a step ahead, so those this near are matched already. */
#define WELL_MARGIN 1.5f

enum Docking {
    DOCKING_OFF, /* Lets go, too. */
    DOCKING_ON,
    DOCKING_GRAB /* Also takes hold of whatever it is laid flat on. */
};

#define PARTNER_IS_SURFACE 0x80000000u

typedef struct Port {
    uint32_t partner;   /* 0, a connector plus one, or a body with PARTNER_IS_SURFACE. */
    uint32_t pause;     /* Steps until it can dock again, after it was torn off. */
    uint32_t neighbour; /* The connector, plus one, whose well it is in or near. Only the one
                           of the two that keeps their joint says so. */
    uint32_t is_bound;  /* It is in that well, which attracts. */
} Port;
ASSERT_SIZE(Port, 16);

/* A connector of a compact batch: see host/engine/compact.h. */
typedef struct Mount {
    uint32_t body, type;
} Mount;
ASSERT_SIZE(Mount, 8);

/* A word of `dock_places` has a place in the pool, and above that its joint's `heeded_mode`. */
#define HEEDED_SHIFT 28
#define DOCK_PLACE_BITS ((1u << HEEDED_SHIFT) - 1)

/* Rows of the table in shared/fields.h, by connector but for the rules and the vacancies. */
/* clang-format off */
#define BOND_FIELDS(X)                                                                             \
    X(Connector, connectors, PER_TABLE, GIVEN)                                                     \
    X(BondRule,  bond_rules, PER_TABLE, GIVEN)                                                     \
    X(uint32_t,  docking,    PER_LIST,  STARTED)                                                   \
    X(Port,      ports,      PER_LIST,  STARTED)                                                   \
    X(uint32_t,  dock_bids,  PER_LIST,  SCRATCH)                                                   \
    X(Mount,     mounts,       PER_COMPACT_CONNECTOR, GIVEN)                                       \
    X(uint32_t,  dock_places,  PER_COMPACT_CONNECTOR, GIVEN)                                       \
    X(uint32_t,  vacant_docks, PER_POOLED_DOCK,       SCRATCH)
/* clang-format on */

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
/* clang-format off */
#define SAVED_Port(M) M(partner) M(pause) M(neighbour) M(is_bound)
/* clang-format on */

#endif
