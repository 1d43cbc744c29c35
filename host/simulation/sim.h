/* What a running simulation is made of. */
#ifndef SHOAL_SIMULATION_SIM_H
#define SHOAL_SIMULATION_SIM_H

#include "control/lua/script.h"
#include "simulation/design.h"

enum {
    MOST_SEED = INT32_MAX
};

typedef struct SimWorld {
    Design *design;
    uint32_t run; /* In its design's batch. */
    uint32_t seed;
    ShoalError *failure; /* NULL while it is sound. */
    double *properties;  /* See properties.h. NULL while all are its scene's. */
    WorldImage *start;   /* With those, before its seed. Made when first needed. */
} SimWorld;

struct ShoalSim {
    ShoalSimOptions options;
    uint64_t serial; /* That no other simulation has. */
    SimWorld *worlds;
    Script **scripts; /* By world. NULL for one with no Lua. */
    uint32_t world_count, failure_count;
    uint32_t most_bodies; /* In any world. */
    Design *designs;
    size_t design_count;
    Batch **batches;
    size_t batch_count;
    Batch *batch;       /* World 0's, which is shown. It has every world of a lone scene. */
    const Swarm *swarm; /* World 0's too. NULL if there are no particles. */
    Text identity;      /* For checkpoints. */
    double mind_seconds;
    ShoalError fault; /* Of a checkpoint that was half loaded, after which no world can go on. */
};

static inline uint32_t world_place(const SimWorld *world)
{
    return batch_world(world->design->batch, world->run);
}

static inline const WorldState *world_state(const SimWorld *world)
{
    return &world->design->batch->worlds[world_place(world)];
}

/* It has no scene if that has no features, and may then have been forgotten. */
static inline Survey world_survey(const SimWorld *world)
{
    const Design *design = world->design;
    return (Survey){design->controllers.teams ? &design->scene : NULL, &design->colliders,
                    design->batch, world->run};
}

/* NULL in a scene with nothing for a mind to use. Its modules may be yet to muster. */
static inline Team *world_team(const SimWorld *world)
{
    Team *teams = world->design->controllers.teams;
    return teams ? &teams[world->run - world->design->first_run] : NULL;
}

/* NULL with no particles. */
static inline Swarm *world_swarm(const SimWorld *world)
{
    return world->design->swarms.each ? &world->design->swarms.each[world->run] : NULL;
}

/* The one that it has until it is reset with another. */
static inline uint32_t world_usual_seed(const SimWorld *world)
{
    return (uint32_t)world->design->scene.seed + world->run - world->design->first_run;
}

static inline ScriptOptions sim_script_options(const ShoalSim *sim)
{
    return (ScriptOptions){sim->options.log, sim->options.log_context,
                           sim->options.needs_checkpoints};
}

/* A list of worlds as the public calls take it. */
static inline uint32_t chosen_world(const uint32_t *worlds, size_t index)
{
    return worlds ? worlds[index] : (uint32_t)index;
}

bool sim_check_world(const ShoalSim *sim, uint32_t world, ShoalError *error);
/* Refuses a world that is not there, or that is listed twice. */
bool sim_check_worlds(const ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalError *error);
/* Sends the device what was edited. */
bool sim_flush(const ShoalSim *sim, ShoalError *error);

/* These are in failures.c. The first fails after the device or a checkpoint has, and the second
 * also after any world has, unless the user asked for flags. */
bool sim_check_whole(const ShoalSim *sim, ShoalError *error);
bool sim_check_sound(const ShoalSim *sim, ShoalError *error);
/* Halts a world from the next flush on. It keeps the first cause that it is given. */
bool sim_fail_world(ShoalSim *sim, uint32_t world, const ShoalError *cause, ShoalError *error);
void sim_clear_failure(ShoalSim *sim, uint32_t world);
/* Flags the worlds that the device has given up. */
bool sim_note_failures(ShoalSim *sim, ShoalError *error);

#endif
