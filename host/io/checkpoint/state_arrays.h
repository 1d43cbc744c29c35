/* A batch's device arrays in a checkpoint, with a row for each run. */
#ifndef SHOAL_CHECKPOINT_STATE_ARRAYS_H
#define SHOAL_CHECKPOINT_STATE_ARRAYS_H

#include "engine/batch.h"
#include "io/checkpoint/checkpoint_file.h"

bool state_arrays_save(const Batch *batch, CheckpointWriter *writer, ShoalError *error);
/* Fails unless some array of the batch can take the section. */
bool state_arrays_check(const Batch *batch, const Section *section, ShoalError *error);
/* Once every section has been checked. A failure for want of room changes nothing. */
bool state_arrays_load(Batch *batch, const CheckpointReader *reader, bool keeps_caches,
                       ShoalError *error);

#endif
