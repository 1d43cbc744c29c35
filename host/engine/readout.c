#include "engine/readout.h"

#include <string.h>

#include "base/hash.h"

typedef struct BodyArrays {
    const int32_t *role;
    const Float4 *position, *position_low, *orientation, *velocity, *spin;
} BodyArrays;

static bool fetch_bodies(Storage *storage, BodyArrays *arrays, ShoalError *error)
{
    arrays->position_low = NULL;
    return (!storage->layout.has_fine_positions ||
            (arrays->position_low = storage_fetch(storage, FIELD_position_low, error))) &&
           (arrays->role = storage_fetch(storage, FIELD_role, error)) &&
           (arrays->position = storage_fetch(storage, FIELD_position, error)) &&
           (arrays->orientation = storage_fetch(storage, FIELD_orientation, error)) &&
           (arrays->velocity = storage_fetch(storage, FIELD_velocity, error)) &&
           (arrays->spin = storage_fetch(storage, FIELD_spin, error));
}

/* Adding zero drops the sign of a zero: the one thing that a world's neighbours can change. */
static void widen(Float4 from, double *to)
{
    to[0] = from.x + 0.0;
    to[1] = from.y + 0.0;
    to[2] = from.z + 0.0;
}

static ShoalBodyState state_of(const BodyArrays *arrays, size_t slot)
{
    ShoalBodyState state = {.orientation = {arrays->orientation[slot].w + 0.0}};
    widen(arrays->position[slot], state.position);
    if (arrays->position_low) {
        state.position[0] += arrays->position_low[slot].x;
        state.position[1] += arrays->position_low[slot].y;
        state.position[2] += arrays->position_low[slot].z;
    }
    widen(arrays->orientation[slot], state.orientation + 1);
    widen(arrays->velocity[slot], state.velocity);
    widen(arrays->spin[slot], state.angular_velocity);
    return state;
}

bool readout_states(Storage *storage, uint32_t world, uint32_t count, bool skips_absent,
                    ShoalBodyState *states, ShoalError *error)
{
    BodyArrays arrays;
    if (!fetch_bodies(storage, &arrays, error))
        return false;
    const size_t first = (size_t)world * storage->layout.body_slots;
    for (size_t slot = first; slot < first + count; slot++)
        if (!skips_absent || arrays.role[slot] != ROLE_ABSENT)
            *states++ = state_of(&arrays, slot);
    return true;
}

bool readout_body(Storage *storage, uint32_t world, uint32_t body, ShoalBodyState *state,
                  ShoalError *error)
{
    BodyArrays arrays;
    if (!fetch_bodies(storage, &arrays, error))
        return false;
    *state = state_of(&arrays, (size_t)world * storage->layout.body_slots + body);
    return true;
}

bool readout_hash(Storage *storage, uint32_t world, uint32_t count, uint64_t *hash,
                  ShoalError *error)
{
    BodyArrays arrays;
    if (!fetch_bodies(storage, &arrays, error))
        return false;
    const size_t first = (size_t)world * storage->layout.body_slots;
    *hash = HASH_START;
    for (size_t slot = first; slot < first + count; slot++) {
        const ShoalBodyState state = state_of(&arrays, slot);
        if (arrays.role[slot] != ROLE_ABSENT)
            *hash = hash_bytes(*hash, &state, sizeof state);
    }
    return true;
}

double float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
