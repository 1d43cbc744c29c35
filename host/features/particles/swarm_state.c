/* Reading particles back. */
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "engine/readout.h"
#include "features/particles/swarm.h"

void *swarm_read_array(const Swarm *swarm, SwarmField field, ShoalError *error)
{
    const Buffer buffer = swarm->buffers[field];
    void *array = allocate(buffer.size, 1, error);
    if (array && buffer_read(swarm->batch->storage.device, buffer, array, buffer.size, error))
        return array;
    free(array);
    return NULL;
}

/* Gives each state to `take`. */
static bool visit(const Swarm *swarm, void (*take)(const ShoalParticleState *, size_t, void *),
                  void *context, ShoalError *error)
{
    Sample *samples = swarm_read_array(swarm, SWARM_FIELD_settled, error);
    uint32_t *first_steps = samples ? swarm_read_array(swarm, SWARM_FIELD_first_step, error) : NULL;
    Float4 *traits = first_steps ? swarm_read_array(swarm, SWARM_FIELD_traits, error) : NULL;
    const bool ok = traits;
    const Vector origin = vector_add(unpacked_vector(swarm->plan.origin), (Vector){{0}});
    for (size_t i = 0; ok && i < swarm->particle_count; i++) {
        ShoalParticleState state = {.mass = traits[i].x,
                                    .radius = traits[i].y,
                                    .group = (size_t)samples[i].position.w,
                                    .is_present =
                                        first_steps[i] <= swarm->batch->worlds[swarm->world].step};
        /* Adding zero drops the sign of a zero. */
        vector_store(vector_add(unpacked_vector(samples[i].position), origin), state.position);
        vector_store(vector_add(unpacked_vector(samples[i].velocity), (Vector){{0}}),
                     state.velocity);
        take(&state, i, context);
    }
    free(samples);
    free(first_steps);
    free(traits);
    return ok;
}

static void store_state(const ShoalParticleState *state, size_t index, void *states)
{
    ((ShoalParticleState *)states)[index] = *state;
}

bool swarm_read(const Swarm *swarm, ShoalParticleState *states, ShoalError *error)
{
    return visit(swarm, store_state, states, error);
}

static void hash_state(const ShoalParticleState *state, size_t index, void *context)
{
    (void)index;
    uint64_t *hash = context;
    if (state->is_present)
        *hash = hash_bytes(hash_bytes(*hash, state->position, sizeof state->position),
                           state->velocity, sizeof state->velocity);
}

bool swarm_hash(const Swarm *swarm, uint64_t *hash, ShoalError *error)
{
    return visit(swarm, hash_state, hash, error);
}
