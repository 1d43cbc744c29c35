/* How the bodies of a scene lie toward each other before it runs. */
#ifndef SHOAL_EDIT_CLEARANCE_H
#define SHOAL_EDIT_CLEARANCE_H

#include "tools/viewer/edit/revision.h"

enum {
    OVERLAP_MOST_BODIES = 20000
};

/* How far the marked things could sink before they met z = 0 or a heightfield. Negative if they are
 * in it, and infinite if there are none but terrain. */
double clearance_below(const Revision *revision, const bool *marks);

/* For each body, whether it lies in one that it collides with, or in the ground, by more than about
 * 2% of its size. Meshes are left out, and so is all of a scene of over OVERLAP_MOST_BODIES. The
 * caller frees the result. */
bool *clearance_find_overlaps(const Revision *revision, ShoalError *error);

#endif
