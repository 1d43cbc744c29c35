/* The kernels that step a batch, and queueing their launches. */
#ifndef SHOAL_ENGINE_GRID_H
#define SHOAL_ENGINE_GRID_H

#include "engine/storage.h"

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
    bool (*shorten_rays)(void *context, Buffer rays, uint32_t count, uint32_t stride,
                         Buffer distances, ShoalError *error);
} Companion;

#define KERNEL_ID(kernel, unused) KERNEL_##kernel,
enum {
    STEP_KERNELS(KERNEL_ID, ) STEP_KERNEL_COUNT,
    STEP_PROGRAM_COUNT = 4
};

typedef struct Grid {
    Companion companion; /* Has no context if there is none. */
    uint32_t group_size;
    Program programs[STEP_PROGRAM_COUNT];
    Kernel kernels[STEP_KERNEL_COUNT]; /* A CPU has only the first, which runs any phase. */
    uint32_t launches;
    uint32_t bound_fit; /* The storage's count, and the stepping, that the kernels have. */
    Stepping bound_stepping;
    /* So many colouring rounds and colours get a launch each, and one group does the rest. They
     * are guessed from earlier steps, and change only the speed. */
    uint32_t wide_rounds;
    uint32_t wide_colours;
} Grid;

/* Of a team that has the device to itself. */
uint32_t grid_group_count(const ShoalDevice *device, uint32_t body_slots);

bool grid_create(Grid *grid, const Storage *storage, ShoalError *error);
void grid_free(Grid *grid);

/* Does nothing unless the arrays or the stepping have changed. */
bool grid_bind(Grid *grid, const Storage *storage, const Stepping *stepping, ShoalError *error);
/* Queues one turn for each of the launch's packs, and numbers the launch. */
bool grid_launch(Grid *grid, const Storage *storage, Launch launch, Turn turn, ShoalError *error);
/* Whether two phases are in one kernel. */
bool grid_can_join(const Grid *grid, Phase one, Phase other);
/* Learns from the last step how to launch the next ones. */
bool grid_adapt(Grid *grid, const Storage *storage, const PackState *pack, ShoalError *error);

#endif
