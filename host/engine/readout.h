/* Reading bodies back from a batch. */
#ifndef SHOAL_ENGINE_READOUT_H
#define SHOAL_ENGINE_READOUT_H

#include "engine/storage.h"
#include "geometry/pose.h"
#include "shoal/body.h"

/* Both take the first `count` slots of a world. The hash passes over those that hold no body. */
bool readout_states(Storage *storage, uint32_t world, uint32_t count, bool skips_absent,
                    ShoalBodyState *states, ShoalError *error);
bool readout_hash(Storage *storage, uint32_t world, uint32_t count, uint64_t *hash,
                  ShoalError *error);

bool readout_body(Storage *storage, uint32_t world, uint32_t body, ShoalBodyState *state,
                  ShoalError *error);

static inline Vector unpacked_vector(Float4 packed)
{
    return (Vector){{packed.x, packed.y, packed.z}};
}

static inline Pose unpacked_pose(Float4 position, Float4 orientation)
{
    return (Pose){unpacked_vector(position), {orientation.w, unpacked_vector(orientation)}};
}

/* For the overlaps in a WorldState. */
double float_from_bits(uint32_t bits);

#endif
