/* What to add to a structure whose teardown has stuck. */
#ifndef SHOAL_PLANNER_REMEDY_H
#define SHOAL_PLANNER_REMEDY_H

#include "control/planner/teardown.h"

/* The cubes that nothing hangs from, but that have no way in. Fills at most `room`, and returns how
 * many it filled. */
size_t remedy_find_faults(Teardown *teardown, YardIndex *faults, size_t room);

/* Gives each part that hangs from a cube which could otherwise go a second support: a seed if it
 * stands on the floor, or else a scaffold. Returns false if it can add nothing. */
bool remedy_add(Teardown *teardown, bool adds_seeds);

/* A scaffold must be able to float away, and needs a way round it. */
bool remedy_suits_scaffold(const Yard *yard, YardIndex spot);
/* From `end` back along the teardown's `ways`, as far as a cube. */
void remedy_raise_scaffold(Teardown *teardown, YardIndex end);

#endif
