/* The fluid that bodies are in, and the forces that a scene lists. */
#ifndef SHOAL_FORCES_RECORDS_H
#define SHOAL_FORCES_RECORDS_H

#include "shared/portable.h"

/* Each use of randomness has its own stream, so adding one never disturbs another. */
enum NoiseStream {
    STREAM_AGITATION,
    STREAM_REPLENISH,
    STREAM_START,
    STREAM_TURNING,
    STREAM_FAULTS
};

/* A kick is a change of velocity over one step. The kicks here serve where all bodies are alike,
 * and the same along every axis; their drag is then the world's damping. Otherwise they only say
 * whether there is any noise. */
typedef struct Fluid {
    Float4 gravity; /* As it would be with no fluid. */
    uint32_t seed[2];
    float thermal_kick;
    float turning_kick;  /* Of the spin. */
    float righting_kick; /* Of the spin, for a body on its side. */
    float entrainment;   /* The share of the fluid's speed that a body at rest gains in a step. */
    uint32_t unused[2];
} Fluid;
ASSERT_SIZE(Fluid, 48);

/* How the fluid accelerates one body. All but the lift are along its principal axes. */
typedef struct Immersion {
    Float4 drag, spin_drag;   /* In 1/s. The first's w is the body's mass over the solver's. */
    Float4 noise, spin_noise; /* Standard deviations, for a whole step. */
    Float4 lift;              /* Its own weight and buoyancy, less the world's gravity. */
    Float4 buoyant_moment; /* The mass that it displaces, times the arm from its centre of mass. */
} Immersion;
ASSERT_SIZE(Immersion, 96);

/* How a force's strength changes with time. */
typedef struct Signal {
    uint32_t first_step, end_step;
    uint32_t phase, rate; /* In 2^-32 of a period, and that for each step; a rate of 0 is steady. */
    uint32_t duty;        /* Likewise, the part that a pulse lasts; 0 for a sine. */
} Signal;

/* One use of a force law. Bodies and connectors are numbered within their world. */
typedef struct Force {
    Float4 anchor, turn; /* The frame of its keys, on the mount or in the world. */
    uint32_t law;
    uint32_t mount;     /* A body, plus one. */
    uint32_t connector; /* That switches it, plus one. */
    uint32_t first_body, end_body;
    uint32_t is_source; /* It acts on all bodies but those, and not on those. */
    Signal signal;
    uint32_t unused;
} Force;
ASSERT_SIZE(Force, 80);

/* Each force has this many `force_keys`: its strength, then its law's keys in their order. */
enum {
    FORCE_KEY_SLOTS = 8
};

/* Rows of the table in shared/fields.h. */
/* clang-format off */
#define FORCE_FIELDS(X)                                                                            \
    X(Fluid,     fluids,     PER_LIST,         GIVEN)   /* One, if there is any. */                \
    X(float,     stirring,   PER_LIST,         STARTED) /* A factor on its noise. */               \
    X(Immersion, immersions, PER_FEATURE_BODY, GIVEN)                                              \
    X(Force,     forces,     PER_TABLE,        GIVEN)   /* The narrow ones by body. */             \
    X(Float4,    force_keys, PER_LIST,         STARTED)
/* clang-format on */

#endif
