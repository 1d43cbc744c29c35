/* Converts a checkpoint that was made with the masses of model/summed.h. */
#ifndef SHOAL_CHECKPOINT_RECENTRE_H
#define SHOAL_CHECKPOINT_RECENTRE_H

#include "engine/draft_colliders.h"

/* Moves what has just been loaded into today's principal frames. Every point of every body keeps
 * its place and its velocity. */
bool recentre_batch(Batch *batch, const Colliders *colliders, ShoalError *error);

#endif
