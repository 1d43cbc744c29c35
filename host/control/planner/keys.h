/* Which cubes a teardown should take first: those that would be placed last. */
#ifndef SHOAL_PLANNER_KEYS_H
#define SHOAL_PLANNER_KEYS_H

#include "control/planner/teardown.h"

/* The distance from a seed, through the structure. A `variation` above 0 makes the steps uneven. */
void keys_by_distance(Teardown *teardown, uint64_t variation);

#endif
