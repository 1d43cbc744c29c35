/* What a tank's recording holds, beside shoal/trajectory.h. */
#ifndef SHOAL_SIMULATION_TRAJECTORY_H
#define SHOAL_SIMULATION_TRAJECTORY_H

#include "shoal/assembly.h"

/* Scaffolds and misplaced cubes count, as they are in the frames. */
typedef struct LockedCubes {
    uint32_t now, most;
} LockedCubes;

LockedCubes trajectory_locked_cubes(const ShoalAssembly *assembly, uint32_t run);

#endif
