/* Reading bodies back from a batch. */
#ifndef SHOAL_SIM_READOUT_H
#define SHOAL_SIM_READOUT_H

#include "shoal/body.h"
#include "sim/storage.h"

/* Both take the first `count` slots of a world and pass over those that hold no body. */
bool readout_states(Storage *storage, uint32_t world, uint32_t count, ShoalBodyState *states,
                    ShoalError *error);
bool readout_hash(Storage *storage, uint32_t world, uint32_t count, uint64_t *hash,
                  ShoalError *error);

/* For the overlaps in a WorldState. */
double float_from_bits(uint32_t bits);

#endif
