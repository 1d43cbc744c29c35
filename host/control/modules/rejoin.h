/* Bodies that the host puts somewhere between steps, and all that follows from where they are. */
#ifndef SHOAL_MODULES_REJOIN_H
#define SHOAL_MODULES_REJOIN_H

#include "engine/batch.h"
#include "model/scene.h"

/* In the body's principal frame, as the device has it. */
typedef struct Placement {
    Pose pose;
    Vector velocity, spin;
    bool is_changed;
    bool is_moved; /* Its pose has changed too. */
} Placement;

/* Of a run of one world's bodies. */
typedef struct Relocation {
    Batch *batch;
    const ShoalScene *scene; /* For the names of its joints. */
    uint32_t world, first_body, body_count;
    const Placement *placements;
    bool are_newborn; /* They have had no contacts. */
} Relocation;

/* Refuses one that would open a joint, pass its limit or slip a gear, since the next step would
 * fling the bodies back. */
bool relocation_check(const Relocation *move, ShoalError *error);
/* Changes the host's copies, for the next flush. Docks that it pulls apart let go. */
bool relocation_apply(const Relocation *move, ShoalError *error);

#endif
