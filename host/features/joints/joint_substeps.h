/* How short a substep must be for a scene's joints to hold. */
#ifndef SHOAL_JOINTS_JOINT_SUBSTEPS_H
#define SHOAL_JOINTS_JOINT_SUBSTEPS_H

#include "model/scene.h"

/* Infinite if nothing loads them. */
double joints_longest_substep(const ShoalScene *scene, double gravity);

#endif
