/* What a world measures of its own error, in order to refine its steps. */
#ifndef SHOAL_SHARED_GAUGE_H
#define SHOAL_SHARED_GAUGE_H

#include "shared/portable.h"

/* Each is the greatest in a slice, kept as the bits of a float. Lengths are in sizes of a body. */
enum GaugeReading {
    READING_GIVE,     /* How far a contact or a joint gave way. */
    READING_STRAIN,   /* How far its load would make it, with no iterations. */
    READING_BUCKLING, /* This and the next are of whole paths of them; see solve/load_path.cl. */
    READING_SAG,
    READING_BLOW,     /* The give that is new in this slice. */
    READING_IMPACT,   /* Of two bodies that strike, in a planned substep. */
    READING_RESIDUAL, /* The part of that which iterations have left unsolved. */
    READING_REBOUND,  /* The share by which a bounce may be off. */
    READING_MISSED,   /* An overlap that a contact had before it was found. */
    READING_TURN,     /* In radians. */
    READING_STRIDE,   /* How far a jolt moves a body in a substep. */
    READING_COUNT
};

#define BEST_ATTEMPT (-1.0f)

typedef struct Gauge {
    /* What a crowd is allowed beyond the tolerance for its blows: of give, and of strain. Then how
     * much of a crowd it is, from 0 to 1, and its lasting need. */
    Float4 allowance;
    uint32_t readings[READING_COUNT];
    uint32_t stride_sum[2]; /* In fixed point, as low and high words. */
    uint32_t jolted_count;
    uint32_t is_shaken; /* In this wave of load paths. */
    uint32_t has_new_paths;
    uint32_t forgets_paths;
    uint32_t is_surveyed;  /* A wave of them has ended in this window. */
    uint32_t keeps_slices; /* Thin ones were wanted in it. */
    uint32_t window_steps; /* Since the refinement was last lowered, or found to be needed. */
    /* Needs are strains at the planned substep, in units of the one that is aimed for. */
    float last_needs[3];
    float sag_needs[3]; /* Of this wave of load paths, and of the two before. */
    float buckling_needs[3];
    float peak_buckling; /* Of the whole run. */
    float peak_need;
    float peak_turn;        /* In a whole step. */
    uint32_t most_substeps; /* In any step so far; 0 if none was refined. */
    uint32_t work;          /* In this step. */
    float last_blow;        /* Its excess, in the last attempt at this slice; or BEST_ATTEMPT. */
    uint32_t last_rung;     /* Of that attempt's iterations. */
} Gauge;
ASSERT_SIZE(Gauge, 160);

/* Sums along the contacts and joints that carry a body's load to the ground. */
enum PathSum {
    PATH_COMPLIANCE, /* Tilt, per unit of torque. 0 until the body has a path. */
    PATH_BUCKLING,
    PATH_SLOPE,
    PATH_SAG,
    PATH_SUMS
};

typedef struct LoadPath {
    float sums[PATH_SUMS];
    uint32_t offers[PATH_SUMS]; /* The least that any neighbour offers, with its bits inverted. */
} LoadPath;
ASSERT_SIZE(LoadPath, 32);

/* The members that a checkpoint stores by name: see host/io/checkpoint/checkpoint.h. */
/* clang-format off */
#define SAVED_Gauge(M)                                                                             \
    M(allowance) M(readings) M(stride_sum) M(jolted_count) M(is_shaken) M(has_new_paths)           \
    M(forgets_paths) M(is_surveyed) M(keeps_slices) M(window_steps) M(last_needs) M(sag_needs)     \
    M(buckling_needs) M(peak_buckling) M(peak_need) M(peak_turn) M(most_substeps) M(work)          \
    M(last_blow) M(last_rung)
#define SAVED_LoadPath(M) M(sums) M(offers)
/* clang-format on */

#endif
