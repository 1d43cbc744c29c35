/* The counters of a step in progress. */
#ifndef SHOAL_SHARED_PACK_H
#define SHOAL_SHARED_PACK_H

#include "shared/contact.h"
#include "shared/phases.h"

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
    float tile_quarters_per_metre; /* 0 for a world without tiles. */
    uint32_t has_strays;
    uint32_t part_count;   /* In its team. */
    uint32_t region_count; /* See solve/regions.cl. */
    uint32_t unused[8];
    uint32_t contact_count;
    uint32_t capture_count;
    uint32_t waiting_count[3]; /* By colouring round, in rotation. */
    uint32_t tiled_body_count;
    uint32_t vacant_dock_count, reserved_dock_count, taken_dock_count; /* See bonds/pool.cl. */
    uint32_t unused_too[7];
} PackState;
ASSERT_SIZE(PackState, 192);

enum {
    TALLY_SIZE = 128,
    PARTS_PER_CORE = 4 /* Of a CPU, so that one which starts late takes fewer. */
};

/* The lists that core/segments.cl fills. */
enum Segmented {
    SEGMENTED_PAIRS,
    SEGMENTED_CONTACTS,
    SEGMENTED_COUNT
};

typedef struct Segment {
    uint32_t next, end;
    uint32_t taken; /* From this one and those before it. */
} Segment;

/* Of one work-group. It counts in `tally` and adds the sums to shared counters once, since an
 * atomic for each item would make cores queue for one cache line. */
typedef struct GroupState {
    uint32_t list_count[LIST_COUNT];
    uint32_t facing_count;
    uint32_t scan_total;
    uint32_t staged_count;
    uint32_t first_handed_in;
    Segment segments[SEGMENTED_COUNT];
    uint32_t unused[16];
    uint32_t tally[TALLY_SIZE];
    uint32_t peak[TALLY_SIZE];
} GroupState;
ASSERT_SIZE(GroupState, 1152);

/* A CPU core's place in a crew, on cache lines of its own: see schedule/crew.cl. */
typedef struct CrewSeat {
    uint32_t parts_left;
    uint32_t end_part;
    Turn turn;
    uint32_t queued; /* The world's place. */
    uint32_t unused[2];
    uint32_t taken_in; /* The number of a launch. */
    uint32_t holder;
    uint32_t unused_too[14];
} CrewSeat;
ASSERT_SIZE(CrewSeat, 128);

typedef struct Crew {
    uint32_t parts_done;
    uint32_t unused[31];
    uint32_t arrivals;
    uint32_t spent_launch; /* The number of the last that has no more work. */
    uint32_t unused_too[30];
} Crew;
ASSERT_SIZE(Crew, 256);

#endif
