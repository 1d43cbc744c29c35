/* The host's side of the grid schedule: queueing the launches of a step. */
#ifndef SHOAL_ENGINE_GRID_H
#define SHOAL_ENGINE_GRID_H

#include "engine/storage.h"
#include "shared/grid.h"

typedef enum Moment {
    MOMENT_SUBSTEP, /* Before the bodies take it. */
    MOMENT_JUDGED,  /* The last at which the step can be refined and repeated. */
    MOMENT_SOLVED,  /* It is known by now whether the step must be repeated. */
    MOMENT_CLOSED
} Moment;

/* Whatever else takes each step with the bodies of each world. */
typedef struct Companion {
    void *context;
    bool (*bind)(void *context, ShoalError *error);
    bool (*queue)(void *context, uint32_t world, Moment moment, uint32_t substep,
                  ShoalError *error);
    bool (*make_room)(void *context, ShoalError *error); /* After any buffer was full. */
    bool moves_alone; /* No body does, so theirs need no substeps. */
    /* For sensors: its normal forces on each body, and where it stops each SensorRay. */
    bool (*add_touches)(void *context, uint32_t world, double per_newton, double *touches,
                        ShoalError *error);
    bool (*shorten_rays)(void *context, Buffer rays, uint32_t count, Buffer distances,
                         ShoalError *error);
} Companion;

typedef struct Grid {
    Companion companion; /* Has no context if there is none. */
    Program program;
    Kernel kernels[GRID_KERNEL_COUNT];
    /* So many colouring rounds and colours get a launch each, and one group does the rest. They
     * are guessed from earlier steps, and change only the speed. */
    uint32_t wide_rounds;
    uint32_t wide_colours;
    bool solves_in_one_group;
} Grid;

uint32_t grid_group_count(const ShoalDevice *device, uint32_t body_slots);
/* Pairs that a group tests at a time. */
uint32_t grid_due_slots(const ShoalDevice *device);

bool grid_create(Grid *grid, const Storage *storage, ShoalError *error);
void grid_free(Grid *grid);

/* Before queueing, whenever the arrays may have changed. */
bool grid_bind(const Grid *grid, const Storage *storage, const Stepping *stepping,
               ShoalError *error);
/* Queues one attempt at a world's next slice, which does nothing once it is at `until_step`. Of
 * `stepping`, the counts must be those of the turn's refinement. */
bool grid_queue_slice(const Grid *grid, const Storage *storage, const Stepping *stepping, Turn turn,
                      ShoalError *error);
/* Learns from the last step how to launch the next ones. */
bool grid_adapt(Grid *grid, const Storage *storage, const PackState *pack, ShoalError *error);

#endif
