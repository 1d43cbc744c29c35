/* How long an order would take to build, and a search for a quicker one. */
#ifndef SHOAL_PLANNER_PACE_H
#define SHOAL_PLANNER_PACE_H

#include "control/planner/teardown.h"

/* Takes a teardown that has run to its end, and leaves it so with keys that are no slower to build.
 * A large structure is left as it is. */
bool pace_quicken(Teardown *teardown, ShoalError *error);

#endif
