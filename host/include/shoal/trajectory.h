/* Recording a scene or a tank as it runs, for OVITO, ParaView and the like. */
#ifndef SHOAL_TRAJECTORY_H
#define SHOAL_TRAJECTORY_H

#include <stdbool.h>
#include <stdint.h>

#include "shoal/assembly.h"
#include "shoal/error.h"
#include "shoal/scene.h"
#include "shoal/sim.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ShoalTrajectory ShoalTrajectory;

/* What becomes of a file that exists. */
typedef enum ShoalTrajectoryMode {
    SHOAL_TRAJECTORY_REPLACE, /* Atomically, when the first frame is recorded. */
    SHOAL_TRAJECTORY_CONTINUE /* Its frames stay. One of another run is refused. */
} ShoalTrajectoryMode;

/* Whether `path` ends with .gsd, .xyz, .extxyz or .pvd, which choose the format. */
bool shoal_trajectory_check_name(const char *path, ShoalError *error);

/* `scene` is the one that `sim` was made from, and may be freed at once. The simulation or the
 * assembly must outlive the trajectory. */
ShoalTrajectory *shoal_trajectory_of_sim(const ShoalSim *sim, const ShoalScene *scene,
                                         const char *path, ShoalTrajectoryMode mode,
                                         ShoalError *error);
/* The same for any world. */
ShoalTrajectory *shoal_trajectory_of_world(const ShoalSim *sim, uint32_t world, const char *path,
                                           ShoalTrajectoryMode mode, ShoalError *error);
/* Of one run's free and locked cubes. */
ShoalTrajectory *shoal_trajectory_of_assembly(const ShoalAssembly *assembly, uint32_t run,
                                              const char *path, ShoalTrajectoryMode mode,
                                              ShoalError *error);

/* Adds the present state as a frame, unless the file already reaches this step. The file can be
 * read at any time, and holds every frame recorded so far. */
bool shoal_trajectory_record(ShoalTrajectory *trajectory, ShoalError *error);
/* In the file, with those that it had before. */
uint64_t shoal_trajectory_frames(const ShoalTrajectory *trajectory);

/* Waits for the disk, and frees the trajectory even if that fails. */
bool shoal_trajectory_close(ShoalTrajectory *trajectory, ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
