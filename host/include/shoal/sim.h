/* A scene running on a device. */
#ifndef SHOAL_SIM_H
#define SHOAL_SIM_H

#include <stdbool.h>
#include <stdint.h>

#include "shoal/body.h"
#include "shoal/checkpoint.h"
#include "shoal/device.h"
#include "shoal/error.h"
#include "shoal/measure.h"
#include "shoal/particle.h"
#include "shoal/scene.h"
#include "shoal/usage.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ShoalSim ShoalSim;

typedef struct ShoalSimInfo {
    uint64_t steps;
    uint32_t substeps;       /* Of the solver, in each step. */
    double wall_seconds;     /* Spent stepping. */
    double max_penetration;  /* The deepest overlap that the last step found. */
    double peak_penetration; /* The deepest overlap that any step found. */
    double max_joint_gap; /* The same two for how far the sides of a joint or a dock were apart. */
    double peak_joint_gap;
    size_t modules;
    bool has_goal; /* These four are what the scene's script has declared. */
    bool goal_reached;
    bool has_score;
    double score;
    size_t particles; /* Present or not. */
    bool has_ended; /* By itself, as a tank does once it is complete. Steps then leave it as it is.
                     */
} ShoalSimInfo;

/* Zeros give a world for each scene, and no log. */
typedef struct ShoalSimOptions {
    uint32_t
        worlds; /* Copies of the scene, stepped together. World i has the scene's seed plus i. */
    void (*log)(const char *line, void *context); /* Gets what scripts print. */
    void *log_context;
    /* A world that fails stops, and the others go on. With this set, no call fails for that, so
     * look for such worlds with the calls of shoal/worlds.h. */
    bool flags_failures;
    /* Lets the memory of a scene of plain bodies go when you free it. Worlds then cannot be reset,
     * given properties or named by their parts. */
    bool forgets_scene;
    bool needs_checkpoints; /* Refuses Lua at once if it keeps what a checkpoint cannot hold. */
} ShoalSimOptions;

/* Copies what it needs from the scene. A NULL device means the default one. */
ShoalSim *shoal_sim_create(const ShoalScene *scene, ShoalDevice *device, ShoalError *error);
ShoalSim *shoal_sim_create_with(const ShoalScene *scene, ShoalDevice *device,
                                ShoalSimOptions options, ShoalError *error);
/* World i is of scenes[i % count], and the worlds of one scene have seeds that count up from its
 * own. All need the same timestep. */
ShoalSim *shoal_sim_create_from(const ShoalScene *const *scenes, size_t count, ShoalDevice *device,
                                ShoalSimOptions options, ShoalError *error);
void shoal_sim_free(ShoalSim *sim);

/* The result does not depend on how the steps are split over calls. */
bool shoal_sim_step(ShoalSim *sim, uint64_t steps, ShoalError *error);

ShoalSimInfo shoal_sim_info(const ShoalSim *sim);
ShoalUsage shoal_sim_usage(const ShoalSim *sim);
/* The one that it was given, or chose. It lasts as long as the simulation. */
const ShoalDevice *shoal_sim_device(const ShoalSim *sim);
/* Fills one state for each body of the scene, in its order. */
bool shoal_sim_read(const ShoalSim *sim, ShoalBodyState *states, ShoalError *error);
/* Fills one state for each particle. They keep their order, which within a rope is from end to end.
 */
bool shoal_sim_read_particles(const ShoalSim *sim, ShoalParticleState *states, ShoalError *error);
/* Equal for the same scene, step count, device and driver. */
bool shoal_sim_state_hash(const ShoalSim *sim, uint64_t *hash, ShoalError *error);

/* The calls above are about world 0. For a world that there is not, the info is zeros. */
ShoalSimInfo shoal_sim_world_info(const ShoalSim *sim, uint32_t world);

/* The most substeps that the world has taken in a step: more than its info says, if it was refined.
 */
bool shoal_sim_most_substeps(const ShoalSim *sim, uint32_t world, uint32_t *substeps,
                             ShoalError *error);
bool shoal_sim_measures(const ShoalSim *sim, uint32_t world, ShoalMeasures *measures,
                        ShoalError *error);
bool shoal_sim_world_hash(const ShoalSim *sim, uint32_t world, uint64_t *hash, ShoalError *error);
bool shoal_sim_cluster_sizes(const ShoalSim *sim, uint32_t world, ShoalClusterSizes *sizes,
                             ShoalError *error);
bool shoal_sim_read_world(const ShoalSim *sim, uint32_t world, ShoalBodyState *states,
                          ShoalError *error);
/* As many as its own info says, since the seed can change their number a little. */
bool shoal_sim_read_world_particles(const ShoalSim *sim, uint32_t world, ShoalParticleState *states,
                                    ShoalError *error);

/* Sets the bodies of `count` worlds from `first` on. `states` has those of one world after another.
 * A state that is as it was read changes nothing, and only such a one is allowed for a body that is
 * static or waiting. A kinematic body keeps the velocity and spin that it is given. A refusal
 * changes no world. Docks that are pulled apart let go, but a joint that would open is refused. */
bool shoal_sim_write_worlds(ShoalSim *sim, uint32_t first, uint32_t count,
                            const ShoalBodyState *states, ShoalError *error);

/* Replaces the file atomically. A simulation of the same scene that loads it goes on with the same
 * bits; one of another scene refuses it, and is left as it was. */
bool shoal_sim_save_checkpoint(const ShoalSim *sim, const char *path, ShoalError *error);
bool shoal_sim_load_checkpoint(ShoalSim *sim, const char *path, ShoalError *error);
bool shoal_sim_inspect_checkpoint(const ShoalSim *sim, const char *path, ShoalCheckpointInfo *info,
                                  ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
