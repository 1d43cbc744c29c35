/* The phases of a step, and what a team is told to run one. */
#ifndef SHOAL_SHARED_PHASES_H
#define SHOAL_SHARED_PHASES_H

#include "shared/world.h"

/* In the order of a step. On a GPU each list is a kernel, which keeps its registers few. */
/* clang-format off */
#define PHASES_open(X) X(open_step) X(before_slice)
#define PHASES_begin(X) X(begin_bodies)
#define PHASES_sort(X)                                                                             \
    X(survey_reaches) X(plan_levels) X(count_cells) X(sum_cells) X(scan_cells) X(sort_bodies)
#define PHASES_pairs(X) X(renew_skins) X(find_pairs) X(close_pairs)
#define PHASES_boxes(X) X(find_box_contacts)
#define PHASES_rounds(X) X(find_round_contacts)
#define PHASES_convex(X) X(find_convex_contacts)
#define PHASES_recall(X) X(close_contacts) X(recall_contacts)
#define PHASES_colour(X) X(colour_contacts) X(count_colours) X(lay_out_tiles) X(lay_out_colours)
#define PHASES_bids(X) X(bid_for_docks)
#define PHASES_assign(X) X(assign_rows)
#define PHASES_joints(X) X(prepare_joints)
#define PHASES_prepare(X) X(prepare_rows)
#define PHASES_solve(X) X(solve_rows)
#define PHASES_between(X)                                                                          \
    X(aim_rebounds) X(accelerate_bodies) X(solve_gears) X(sum_hub_pushes) X(merge_hubs)            \
    X(precess_bodies) X(advance_bodies)
#define PHASES_gauge(X) X(read_gauges) X(judge_slice)
#define PHASES_remember(X) X(restore_impulses) X(remember_contacts)
#define PHASES_finish(X) X(finish_bodies) X(join_islands) X(stir_islands) X(sleep_islands)
#define PHASES_events(X) X(choose_events) X(handle_events) X(events_handled)
#define PHASES_close(X) X(close_step) X(after_step) X(end_step)

/* The kernels make up four programs, since a GPU's compiler is slower with one than with all four. */
#define KERNELS_0(K, X) K(open, X) K(begin, X) K(sort, X) K(pairs, X) K(boxes, X) K(rounds, X)
#define KERNELS_1(K, X) K(convex, X)
#define KERNELS_2(K, X) K(recall, X) K(colour, X) K(assign, X) K(joints, X) K(prepare, X) K(solve, X)
#define KERNELS_3(K, X)                                                                            \
    K(bids, X) K(between, X) K(gauge, X) K(remember, X) K(finish, X) K(events, X) K(close, X)
#define STEP_KERNELS(K, X) KERNELS_0(K, X) KERNELS_1(K, X) KERNELS_2(K, X) KERNELS_3(K, X)
/* clang-format on */
#define PHASES_OF(kernel, X) PHASES_##kernel(X)
#define STEP_PHASES(X) STEP_KERNELS(PHASES_OF, X)

#define PHASE_ID(name) PHASE_##name,
typedef enum Phase {
    STEP_PHASES(PHASE_ID) PHASE_COUNT,
    WHOLE_STEPS = PHASE_COUNT /* A CPU then follows the itinerary itself. */
} Phase;

#define ALL_THE_REST 0xffffffffu
#define WITHOUT_TILES TILINGS
/* Contacts that wait for a colour. Fewer are not worth sharing out. */
#define BUSY_ROUND 2048

/* Phases that only some worlds or devices have. */
typedef enum Need {
    NEED_BEFORE_SLICE,
    NEED_BEFORE_CLOSE,
    NEED_AFTER_STEP,
    NEED_SORT,
    NEED_SKINS,
    NEED_SEGMENTS,
    NEED_ROUND_PASS,
    NEED_CONVEX_PASS,
    NEED_TILES,
    NEED_COUNT
} Need;

/* When a companion, such as a world's particles, takes its part in a slice. */
typedef enum Moment {
    MOMENT_SUBSTEP, /* Before the bodies take it. */
    MOMENT_JUDGED,  /* The last at which the step can be refined and repeated. */
    MOMENT_SOLVED,  /* It is known by now whether the step must be repeated. */
    MOMENT_CLOSED
} Moment;

/* The worlds that one launch steps. */
typedef struct Launch {
    uint32_t first_world; /* Of `queue`. */
    uint32_t world_count;
    uint32_t pack_count;
    uint32_t until_step;
    uint32_t number;      /* Differs from one launch to the next, and is never 0. */
    uint32_t world_lanes; /* Work-items for each world, where a group has several at once. */
    uint32_t seats;       /* In a CPU's crew. */
    uint32_t group_count; /* In a team. */
} Launch;
ASSERT_SIZE(Launch, 32);

/* A phase, and how much of it. */
typedef struct Turn {
    uint32_t phase;
    uint32_t later_phases; /* A team of one group goes on with these. Bit 0 is the next. */
    uint32_t parts;        /* That its work is cut into. */
    uint32_t is_whole;     /* One group takes all the substeps, however many there are. */
    Refinement refinement; /* For which the substeps have been planned otherwise. */
    uint32_t substep;
    uint32_t sweep;
    uint32_t goes_on; /* To the next sweep. */
    uint32_t tiling;
    uint32_t first, end; /* Of colours or rounds. More than one need barriers, so one part. */
} Turn;
ASSERT_SIZE(Turn, 44);

static inline uint32_t includes_phase(Turn turn, uint32_t phase)
{
    const uint32_t later = phase - turn.phase - 1;
    return phase == turn.phase || (later < 32 && turn.later_phases >> later & 1);
}

#endif
