/* The sections "minds" and "particles" of format version 1, which were runs of structs. */
#ifndef SHOAL_CHECKPOINT_VERSION1_HOST_H
#define SHOAL_CHECKPOINT_VERSION1_HOST_H

#include "base/cursor.h"
#include "control/modules/saved_minds.h"
#include "features/particles/saved_swarm.h"

/* Each fills what starts zeroed, and is false if the bytes do not add up. */
bool version1_read_minds(Cursor cursor, SavedMinds *minds);
bool version1_read_particles(Cursor cursor, const Swarm *swarm, SavedSwarms *saved);

#endif
