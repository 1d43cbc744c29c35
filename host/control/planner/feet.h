/* A foot is a group of cubes on the floor, joined side by side. One with no seed can never be
 * built: its first cube would hang from the cube above it, and so go in between that and the floor.
 */
#ifndef SHOAL_PLANNER_FEET_H
#define SHOAL_PLANNER_FEET_H

#include "control/planner/teardown.h"

/* Fills `faults` with up to `room` cubes of such feet, and returns how many it filled. */
size_t feet_find_unseeded(Yard *yard, YardIndex *faults, size_t room);
/* Gives each a seed, or else a scaffold along the floor. Returns false if one cannot be reached. */
bool feet_support(Teardown *teardown, bool adds_seeds);

#endif
