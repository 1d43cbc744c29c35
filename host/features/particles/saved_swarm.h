/* What a checkpoint stores of particles. */
#ifndef SHOAL_PARTICLES_SAVED_SWARM_H
#define SHOAL_PARTICLES_SAVED_SWARM_H

#include "base/quantity.h"
#include "features/particles/swarms.h"

/* The slots of the lists are state, since a step that outgrows them is taken twice. */
typedef struct SavedSlots {
    uint32_t liquid, grains, brushes, snags;
} SavedSlots;

/* Starts zeroed. Each array has the items of one run after another. */
typedef struct SavedSwarms {
    ARRAY_OF(Sample) samples;
    ARRAY_OF(uint32_t) first_steps;
    ARRAY_OF(Float4) grips;
    ARRAY_OF(float) touches; /* This and the next two are zeros if a file lacks them. */
    ARRAY_OF(Haste) haste;
    ARRAY_OF(Float4) seeps;
    ARRAY_OF(SavedSlots) slots;
} SavedSwarms;

enum {
    SAVED_SAMPLES,
    SAVED_FIRST_STEPS,
    SAVED_GRIPS,
    SAVED_TOUCHES,
    SAVED_HASTE,
    SAVED_SEEPS,
    SAVED_SLOTS,
    SWARM_LISTS
};

void swarm_list_saved(SavedSwarms *saved, RecordList lists[SWARM_LISTS]);
/* Appends one run. */
bool swarm_save(const Swarm *swarm, SavedSwarms *saved, ShoalError *error);
/* From the next run. `taken` starts as zeros, and counts the items of each list. */
bool swarm_restore(Swarm *swarm, SavedSwarms *saved, size_t taken[SWARM_LISTS], ShoalError *error);
bool swarms_check_all_taken(SavedSwarms *saved, const size_t taken[SWARM_LISTS], ShoalError *error);

#endif
