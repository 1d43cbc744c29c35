/* The kernels of the grid schedule, declared once for the device and the host. */
#ifndef SHOAL_SHARED_GRID_H
#define SHOAL_SHARED_GRID_H

#include "shared/fields.h"

/* The arrays that a kernel is given. A launch costs a CPU runtime half a microsecond for each, so
 * kernels that are launched often, or often have nothing to do, name theirs. */
/* clang-format off */
#define BINDS_ALL(F) SHOAL_FIELDS(F)
#define BIND(F, name) F(, name, , )
#define BINDS_ROWS(F) BIND(F, packs) BIND(F, colours) BIND(F, rows) BIND(F, motion)                \
    BIND(F, nudges) BIND(F, joint_rows)
#define BINDS_SOLVER(F) BINDS_ROWS(F) BIND(F, substep_start) BIND(F, world_of) BIND(F, gauges) \
    BIND(F, inner_radius)
#define BINDS_LEAPS(F) BINDS_ROWS(F) BIND(F, leaps)
#define BINDS_GAUGES(F) BIND(F, packs) BIND(F, worlds) BIND(F, gauges) BIND(F, hubs)
#define BINDS_GEARS(F) BIND(F, packs) BIND(F, motion) BIND(F, gears) BIND(F, gear_rows)
#define BINDS_MOTION(F) BIND(F, packs) BIND(F, settings) BIND(F, sliced) BIND(F, motion)           \
    BIND(F, substep_start) BIND(F, mobility) BIND(F, orientation) BIND(F, spin)                    \
    BIND(F, accelerations)
#define BINDS_HUBS(F) BINDS_ROWS(F) BIND(F, world_of) BIND(F, hub_bodies) BIND(F, hubs)            \
    BIND(F, outer_radius)
#define BINDS_COLOURS(F) BIND(F, packs) BIND(F, groups) BIND(F, world_of) BIND(F, contacts)        \
    BIND(F, colouring) BIND(F, waiting_even) BIND(F, waiting_odd) BIND(F, placings)                \
    BIND(F, colours) BIND(F, contact_cache)
#define BINDS_SORT(F) BIND(F, packs) BIND(F, groups) BIND(F, settings) BIND(F, worlds)             \
    BIND(F, role) BIND(F, position) BIND(F, outer_radius) BIND(F, slack) BIND(F, sort_plan)        \
    BIND(F, sort_keys) BIND(F, cell_starts) BIND(F, fittings) BIND(F, position_low)

/* X(name, arrays), in the order of a step. */
#define GRID_KERNELS(X)                                                                            \
    X(open_step,         BINDS_ALL)                                                                \
    X(before_slice,      BINDS_ALL)                                                                \
    X(begin_bodies,      BINDS_ALL)                                                                \
    X(survey_reaches,    BINDS_ALL)                                                                \
    X(plan_levels,       BINDS_SORT)                                                               \
    X(count_cells,       BINDS_SORT)                                                               \
    X(sum_cells,         BINDS_SORT)                                                               \
    X(scan_cells,        BINDS_SORT)                                                               \
    X(sort_bodies,       BINDS_ALL)                                                                \
    X(find_pairs,        BINDS_ALL)                                                                \
    X(find_contacts,     BINDS_ALL)                                                                \
    X(recall_contacts,   BINDS_ALL)                                                                \
    X(colour_contacts,   BINDS_COLOURS)                                                            \
    X(count_colours,     BINDS_COLOURS)                                                            \
    X(lay_out_colours,   BINDS_COLOURS)                                                            \
    X(assign_rows,       BINDS_ALL)                                                                \
    X(prepare_rows,      BINDS_ALL)                                                                \
    X(take_substeps,     BINDS_ALL)  /* In place of the next ten, if none is worth sharing. */     \
    X(aim_rebounds,      BINDS_ALL)                                                                \
    X(accelerate_bodies, BINDS_MOTION)                                                             \
    X(warm_start_rows,   BINDS_ROWS)                                                               \
    X(leap_rows,         BINDS_LEAPS)                                                              \
    X(solve_rows,        BINDS_SOLVER)                                                             \
    X(solve_gears,       BINDS_GEARS)                                                              \
    X(sum_hub_pushes,    BINDS_HUBS)                                                               \
    X(merge_hubs,        BINDS_HUBS)                                                               \
    X(precess_bodies,    BINDS_MOTION)                                                             \
    X(advance_bodies,    BINDS_MOTION)                                                             \
    X(read_gauges,       BINDS_ALL)                                                                \
    X(judge_slice,       BINDS_GAUGES)                                                             \
    X(restore_impulses,  BINDS_ALL)                                                                \
    X(remember_contacts, BINDS_ALL)                                                                \
    X(finish_bodies,     BINDS_ALL)                                                                \
    X(find_islands,      BINDS_ALL)                                                                \
    X(close_step,        BINDS_ALL)                                                                \
    X(after_step,        BINDS_ALL)
/* clang-format on */

#define GRID_KERNEL_ID(name, binds) GRID_##name,
typedef enum GridKernel {
    GRID_KERNELS(GRID_KERNEL_ID) GRID_KERNEL_COUNT
} GridKernel;

#define ALL_THE_REST 0xffffffffu

/* One launch of the grid schedule. A range of more than one colour or round needs barriers,
 * so it is launched as one work-group. */
typedef struct Turn {
    uint32_t world;
    uint32_t until_step;
    uint32_t substep;
    uint32_t sweep;
    uint32_t is_narrow;    /* One group takes all the substeps, however many there are. */
    Refinement refinement; /* For which the host has queued them otherwise. */
    uint32_t first;
    uint32_t end;
} Turn;
ASSERT_SIZE(Turn, 32);

#endif
