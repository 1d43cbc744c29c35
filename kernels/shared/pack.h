/* The counters of a step in progress. */
#ifndef SHOAL_SHARED_PACK_H
#define SHOAL_SHARED_PACK_H

#include "shared/contact.h"
#include "shared/stepping.h"

/* Of the worlds whose contacts are solved together. Counts run on past their lists' ends, so that
 * the host knows how far to grow. */
typedef struct PackState {
    uint32_t is_stepping; /* Changes only while one work-item runs, so it can steer barriers. */
    uint32_t is_full;     /* Sticky: a buffer ran out, and the step was abandoned. */
    uint32_t colour_count;
    uint32_t row_count;
    uint32_t busy_rounds; /* Of colouring, that had work for many groups. */
    uint32_t forgives;    /* The overlaps of any world. */
    uint32_t is_jammed;   /* Any world. */
    uint32_t joint_row_count;
    uint32_t is_refined; /* Any world, which then takes the slice again. */
    Refinement refinement;
    Stepping stepping;
    uint32_t unused[12];
    uint32_t contact_count;
    uint32_t capture_count;
    uint32_t waiting_count[3]; /* By colouring round, in rotation. */
    uint32_t unused_too[11];
} PackState;
ASSERT_SIZE(PackState, 192);

enum {
    TALLY_SIZE = 128
};

/* Of one work-group. It counts in `tally` and adds the sums to shared counters once, since an
 * atomic for each item would make cores queue for one cache line. */
typedef struct GroupState {
    uint32_t list_count[LIST_COUNT];
    uint32_t facing_count;
    uint32_t scan_total;
    uint32_t unused[24];
    uint32_t tally[TALLY_SIZE];
    uint32_t peak[TALLY_SIZE];
} GroupState;
ASSERT_SIZE(GroupState, 1152);

#endif
