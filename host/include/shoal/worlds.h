/* The worlds of a simulation one by one: their failures, resets, snapshots and properties.
 *
 * A list of worlds is `count` of their numbers, or NULL for the first `count`. A call that refuses
 * its input changes no world. */
#ifndef SHOAL_WORLDS_H
#define SHOAL_WORLDS_H

#include "shoal/sim.h"

#ifdef __cplusplus
extern "C" {
#endif

uint32_t shoal_sim_world_count(const ShoalSim *sim);
/* In any world. Arrays of all worlds' bodies have so many for each. */
size_t shoal_sim_most_bodies(const ShoalSim *sim);
/* Past a world's last body, the states are NaN. */
bool shoal_sim_read_worlds(const ShoalSim *sim, const uint32_t *worlds, size_t count,
                           ShoalBodyState *states, ShoalError *error);
/* As shoal_sim_write_worlds, for a list. */
bool shoal_sim_write_chosen(ShoalSim *sim, const uint32_t *worlds, size_t count,
                            const ShoalBodyState *states, ShoalError *error);

typedef struct ShoalWorldStatus {
    uint64_t steps; /* Since it started or was reset. */
    double score;   /* NaN unless its script has set one. */
    uint32_t seed;
    bool has_ended; /* Also if it has failed. */
    bool has_failed;
    bool goal_reached;
} ShoalWorldStatus;

/* Fills one for each world. It does not touch the device. */
void shoal_sim_read_status(const ShoalSim *sim, ShoalWorldStatus *statuses);
uint32_t shoal_sim_failure_count(const ShoalSim *sim);
/* NULL for a world that is sound. It lasts until the world is reset or restored. */
const ShoalError *shoal_sim_failure(const ShoalSim *sim, uint32_t world);

/* Each starts again, with the bits of a new world that has its seed and properties. NULL `seeds`
 * keeps their own. Behaviours in C stay, with their memory zeroed. */
bool shoal_sim_reset(ShoalSim *sim, const uint32_t *worlds, size_t count, const uint32_t *seeds,
                     ShoalError *error);

/* Whole worlds in memory, with their seeds and properties. It serves only the simulation that it
 * was taken from, and any number of times. */
typedef struct ShoalSnapshot ShoalSnapshot;

ShoalSnapshot *shoal_sim_snapshot(const ShoalSim *sim, const uint32_t *worlds, size_t count,
                                  ShoalError *error);
void shoal_snapshot_free(ShoalSnapshot *snapshot);
/* Puts each world back where it came from. */
bool shoal_sim_restore(ShoalSim *sim, const ShoalSnapshot *snapshot, ShoalError *error);
/* Makes worlds[i] a copy of the snapshot's entries[i], which must be of the same scene. An entry is
 * a place in the list that the snapshot was taken of, and may be named many times. */
bool shoal_sim_restore_into(ShoalSim *sim, const ShoalSnapshot *snapshot, const uint32_t *entries,
                            const uint32_t *worlds, size_t count, ShoalError *error);

typedef enum ShoalProperty {
    SHOAL_GRAVITY,         /* Three numbers. */
    SHOAL_GROUND_FRICTION, /* One, which is the container's if there is one. */
    SHOAL_MASS,            /* By body. Its inertia keeps in proportion. */
    SHOAL_FRICTION,
    SHOAL_MOTOR_MAX_EFFORT, /* By joint: those of module 0, then of module 1, and so on. */
    SHOAL_MOTOR_MAX_SPEED,
    SHOAL_MOTOR_GAIN
} ShoalProperty;

/* How many numbers each world has in the next two calls. Past a world's last body or joint they are
 * read as NaN, and ignored when they are set. */
size_t shoal_sim_property_size(const ShoalSim *sim, ShoalProperty property);
bool shoal_sim_get_property(const ShoalSim *sim, ShoalProperty property, const uint32_t *worlds,
                            size_t count, double *values, ShoalError *error);
/* Between steps. Resets keep it, and snapshots and checkpoints hold it. */
bool shoal_sim_set_property(ShoalSim *sim, ShoalProperty property, const uint32_t *worlds,
                            size_t count, const double *values, ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
