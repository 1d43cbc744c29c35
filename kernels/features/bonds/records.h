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
 * `symmetry` apart; 0 allows any angle. */
typedef struct Connector {
    Float4 anchor, frame;
    uint32_t body;
    uint32_t standard; /* Only equal ones fit. */
    uint32_t gender;
    uint32_t symmetry;
    float capture_distance;
    float capture_angle;
    float pull, pull_range;
} Connector;
ASSERT_SIZE(Connector, 64);

enum Docking {
    DOCKING_OFF, /* Lets go, too. */
    DOCKING_ON,
    DOCKING_GRAB /* Also takes hold of whatever it is laid flat on. */
};

#define PARTNER_IS_SURFACE 0x80000000u

typedef struct Port {
    uint32_t partner; /* 0, a connector plus one, or a body with PARTNER_IS_SURFACE. */
    uint32_t pause;   /* Steps until it can dock again, after it was torn off. */
} Port;
ASSERT_SIZE(Port, 8);

/* Rows of the table in shared/fields.h, each by connector. */
/* clang-format off */
#define BOND_FIELDS(X)                                                                             \
    X(Connector, connectors, PER_TABLE, GIVEN)                                                     \
    X(uint32_t,  docking,    PER_LIST,  STARTED)                                                   \
    X(Port,      ports,      PER_LIST,  STARTED)                                                   \
    X(uint32_t,  dock_bids,  PER_LIST,  SCRATCH)
/* clang-format on */

#endif
