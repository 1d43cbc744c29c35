/* The quantities that each device array holds, by the names that checkpoints give them. */
#ifndef SHOAL_CHECKPOINT_STATE_TYPES_H
#define SHOAL_CHECKPOINT_STATE_TYPES_H

#include "engine/field.h"
#include "io/checkpoint/checkpoint_file.h"

/* Begins the names of what the solver can work out again. */
#define CACHE_PREFIX "cache."

/* It has no quantities unless the array is STARTED or KEPT. */
RecordType state_type(Field field);

/* Whether it has an item for each pair or contact, and so grows in a run. */
bool field_grows(Field field);
bool is_cache(const char *name);

#endif
