/* The last stretch to an open cell: the near field that aligns a cube, and the test for a lock. */
#ifndef ODE_TANK_DOCKING_H
#define ODE_TANK_DOCKING_H

#include "structure.h"
#include "world.h"

typedef struct Approach {
    size_t cube;
    double distance_squared; /* Infinite when no cube is near. */
} Approach;

/* Gives each open cell its nearest cube. */
void docking_find_approaches(const World *world, const Structure *structure, Approach *approaches);
void docking_align(const World *world, const Structure *structure, const Approach *approaches);
bool docking_can_lock(const World *world, Approach approach);

#endif
