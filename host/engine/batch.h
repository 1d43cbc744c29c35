/* A batch of worlds on a device: stepping them, and growing their buffers when they run out. */
#ifndef SHOAL_ENGINE_BATCH_H
#define SHOAL_ENGINE_BATCH_H

#include "engine/grid.h"
#include "engine/packs.h"
#include "engine/reorder.h"
#include "engine/storage.h"
#include "shoal/usage.h"

/* Steps are counted in 32 bits on the device. */
#define BATCH_MAX_STEPS (UINT32_MAX - 1)

typedef struct BatchPlan {
    uint32_t run_count;
    uint32_t body_count; /* In the largest world. */
    Layout layout;       /* What the worlds have; the batch sets the capacities. */
    Stepping stepping;
    bool has_convex; /* Colliders other than boxes and spheres. */
    bool has_births;
    bool has_hook[HOOK_COUNT];
    Text prelude;       /* Source that comes before the kernels: see core/options.cl. */
    Text postlude;      /* Users' own code, which comes last so that it is what compilers blame. */
    bool has_companion; /* Which needs the grid schedule. Set it in the grid once the batch has
                           started. */
    double contacts_per_body;    /* That the run will come to need, where that can be foreseen. */
    size_t lengths[FIELD_COUNT]; /* Of the PER_TABLE arrays. */
} BatchPlan;

/* Turns one of those options on, ahead of any file that the prelude includes. */
void plan_option(BatchPlan *plan, const char *name);
/* As far as drafting needs it, with bodies in blocks of this width. */
Layout batch_plan_layout(const BatchPlan *plan, uint32_t width);
/* A batch copies what it needs. */
void batch_plan_free(BatchPlan *plan);

/* Sees to the worlds between launches, and lets those that wait for the host go on. */
typedef struct Attendant {
    void *context; /* NULL if there is none. */
    bool (*attend)(void *context, ShoalError *error);
} Attendant;

typedef struct Batch {
    Storage storage;
    Stepping stepping;
    Grid grid;
    Reorder reorder;
    Attendant attendant;
    uint32_t run_count;
    uint32_t body_count;
    Shelving shelving;
    WorldState *worlds; /* As of the last launch. */
    uint32_t *queue;
    uint32_t step;               /* That every unfinished world has reached, less its lead. */
    uint32_t last_launch_length; /* In steps. */
    double world_steps_a_second; /* In the last launch; it sets the length of the next. */
    double wall_seconds;
    double traffic_bytes;
    uint32_t colours;
    bool is_broken;         /* A launch or a growth failed part way. */
    bool outlives_failures; /* A world that fails only ends. Its owner must look for those. */
} Batch;

/* A NULL device means the default one. Fill `draft`, then call batch_start. */
Batch *batch_create(ShoalDevice *device, const BatchPlan *plan, Draft *draft, ShoalError *error);
bool batch_start(Batch *batch, ShoalError *error);
void batch_free(Batch *batch);

/* Whether one launch takes whole steps, or the host queues their phases. */
bool batch_follows_itinerary_itself(const Batch *batch);

/* How many worlds of this size it takes to keep the device busy. */
uint32_t batch_busy_run_count(const ShoalDevice *device, uint32_t body_count);

/* Where a run is in the arrays. Some worlds between runs are left empty. */
static inline uint32_t batch_world(const Batch *batch, uint32_t run)
{
    return run + run / batch->shelving.runs * batch->shelving.gap;
}

/* Gives the places of these runs to new ones, while the others go on as they were. Fill in the new
 * worlds in `draft`, then call batch_restart. */
bool batch_redraft(Batch *batch, const uint32_t *runs, size_t count, Draft *draft,
                   ShoalError *error);
bool batch_restart(Batch *batch, ShoalError *error);

/* After the arrays were loaded from a checkpoint. */
bool batch_resume(Batch *batch, ShoalError *error);
/* Fails if the device has failed, or a world has and the batch does not outlive that. */
bool batch_check_sound(const Batch *batch, ShoalError *error);
/* Fails if the solver could not follow that run, and says why. */
bool batch_check_run(const Batch *batch, uint32_t run, ShoalError *error);
/* After a change to `worlds`, with no other change of them waiting for a flush. */
bool batch_send_worlds(Batch *batch, ShoalError *error);
/* Ends a run from the next flush on, unless it has ended. */
bool batch_halt(Batch *batch, uint32_t run, enum WorldEnd end, ShoalError *error);
/* Makes the array of pushes, on their first use. The host's copies of arrays may move. */
bool batch_allow_pushes(Batch *batch, ShoalError *error);

/* Takes each unfinished world `steps` further, or to its end. Fails on a non-finite state. */
bool batch_step(Batch *batch, uint64_t steps, ShoalError *error);

/* Between steps. A spring with no body lets go. */
bool batch_set_spring(Batch *batch, uint32_t run, Spring spring, ShoalError *error);
/* Between steps; the worlds' settings must be made to match. */
bool batch_set_stepping(Batch *batch, Stepping stepping, ShoalError *error);

ShoalUsage batch_usage(const Batch *batch);

/* On the batch's clock. */
static inline uint32_t step_of(const WorldState *world)
{
    return world->step - world->lead;
}

#endif
