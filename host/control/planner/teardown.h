/* Takes the finished structure apart, always by the cube of highest key that could have been placed
 * last. In reverse that is an order of assembly, and each cube's way in says who must wait for it.
 */
#ifndef SHOAL_PLANNER_TEARDOWN_H
#define SHOAL_PLANNER_TEARDOWN_H

#include "control/planner/heap.h"
#include "control/planner/support.h"

typedef struct Teardown {
    Yard *yard;
    Survey survey;
    float *keys;       /* By spot; the caller sets those of the cubes. */
    bool spares_loops; /* Opens a loop only when nothing else can go. */

    YardIndex *vacated; /* The cubes taken, and the cells that became reachable, in turn. */
    size_t vacated_count;
    uint32_t *rules; /* By spot: the prerequisites of features/assembly/records.h. */
    size_t cubes_left;
    bool had_choice; /* If not, any other order would have stuck as well. */

    uint8_t *ways; /* By spot: how it was entered. */
    Heap candidates, loops;
} Teardown;

/* Free it even after a failure. */
bool teardown_create(Teardown *teardown, Yard *yard, ShoalError *error);
void teardown_free(Teardown *teardown);

/* Returns whether it got to the end. If not, the yard holds what is left. */
bool teardown_run(Teardown *teardown);
/* Goes on from there, if nothing has been added since but seeds. */
bool teardown_resume(Teardown *teardown);

#endif
