/* Reading particles back, and their section of a checkpoint: the lists' slots, then six arrays.
 * The slots are state, since a step that outgrows them is taken twice. Those of snags are the high
 * half of the brushes' word. Earlier releases lack them and the last one or three arrays, and with
 * three measure places from the world's origin. */
#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "base/hash.h"
#include "engine/readout.h"
#include "features/particles/swarm.h"

enum {
    MOST_SAVED_SLOTS = 1 << 16,
    EARLY_FIELDS = 3,
    FIELDS_TO_HASTE = 5
};

static const SwarmField saved_fields[] = {SWARM_FIELD_settled,    SWARM_FIELD_first_step,
                                          SWARM_FIELD_kept_grips, SWARM_FIELD_touches,
                                          SWARM_FIELD_haste,      SWARM_FIELD_kept_seeps};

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
                                    .is_present = first_steps[i] <= swarm->batch->worlds->step};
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

bool swarm_save(const Swarm *swarm, Text *bytes, ShoalError *error)
{
    uint32_t slots[LIST_OF_SNAGS];
    memcpy(slots, swarm->plan.slots, sizeof slots);
    slots[LIST_OF_BRUSHES] += swarm->plan.slots[LIST_OF_SNAGS] * MOST_SAVED_SLOTS;
    TEXT_APPEND_RECORD(bytes, slots);
    for (size_t i = 0; i < COUNT_OF(saved_fields); i++) {
        char *array = swarm_read_array(swarm, saved_fields[i], error);
        if (!array)
            return false;
        text_append(bytes, array, swarm->buffers[saved_fields[i]].size);
        free(array);
    }
    return true;
}

static size_t saved_size(const Swarm *swarm, size_t field_count)
{
    size_t size = 0;
    for (size_t i = 0; i < field_count; i++)
        size += swarm->buffers[saved_fields[i]].size;
    return size;
}

/* 0 if no release saves that many bytes. */
static size_t fields_in(const Swarm *swarm, size_t size)
{
    static const size_t counts[] = {COUNT_OF(saved_fields), FIELDS_TO_HASTE, EARLY_FIELDS};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (size == saved_size(swarm, counts[i]))
            return counts[i];
    return 0;
}

static bool fits(const Swarm *swarm, const uint32_t *slots, Cursor cursor)
{
    bool ok = true;
    for (size_t i = 0; i < PARTICLE_LISTS; i++)
        ok &= slots[i] < MOST_SAVED_SLOTS && (slots[i] == 0) == (swarm->plan.slots[i] == 0);
    const size_t fields = fields_in(swarm, cursor.left);
    if (fields < FIELDS_TO_HASTE)
        return ok && fields == EARLY_FIELDS;
    Haste haste;
    memcpy(&haste, cursor.at + saved_size(swarm, FIELDS_TO_HASTE - 1), sizeof haste);
    return ok && haste.rung <= MOST_HASTE_RUNG && haste.widening >= 0 &&
           haste.widening <= MOST_WIDENING && haste.next_widening == 0;
}

static bool measure_from_origin(const Swarm *swarm, ShoalError *error)
{
    const Buffer buffer = swarm->buffers[SWARM_FIELD_settled];
    Sample *samples = swarm_read_array(swarm, SWARM_FIELD_settled, error);
    for (size_t i = 0; samples && i < swarm->particle_count; i++) {
        samples[i].position.x -= swarm->plan.origin.x;
        samples[i].position.y -= swarm->plan.origin.y;
        samples[i].position.z -= swarm->plan.origin.z;
    }
    const bool ok =
        samples && buffer_write(swarm->batch->storage.device, buffer, samples, buffer.size, error);
    free(samples);
    return ok;
}

static bool read_slots(const Swarm *swarm, Cursor *cursor, uint32_t slots[PARTICLE_LISTS])
{
    uint32_t saved[LIST_OF_SNAGS];
    if (!CURSOR_READ(cursor, saved))
        return false;
    const uint32_t snags = saved[LIST_OF_BRUSHES] / MOST_SAVED_SLOTS;
    memcpy(slots, saved, sizeof saved);
    slots[LIST_OF_BRUSHES] %= MOST_SAVED_SLOTS;
    slots[LIST_OF_SNAGS] = snags ? snags : swarm->plan.slots[LIST_OF_SNAGS];
    return true;
}

bool swarm_restore(Swarm *swarm, Cursor cursor, ShoalError *error)
{
    uint32_t slots[PARTICLE_LISTS];
    if (!read_slots(swarm, &cursor, slots) || !fits(swarm, slots, cursor))
        return BAD_INPUT(error,
                         "the checkpoint's particles do not fit this run; use an earlier one");
    const size_t fields = fields_in(swarm, cursor.left);
    memcpy(swarm->plan.slots, slots, sizeof slots);
    for (size_t i = EARLY_FIELDS; i < COUNT_OF(saved_fields); i++)
        buffer_free(&swarm->buffers[saved_fields[i]]);
    bool ok = swarm_fit(swarm, error);
    for (size_t i = 0; ok && i < fields; i++) {
        const Buffer buffer = swarm->buffers[saved_fields[i]];
        ok = buffer_write(swarm->batch->storage.device, buffer, cursor_take(&cursor, buffer.size),
                          buffer.size, error);
    }
    return ok && (fields > EARLY_FIELDS || measure_from_origin(swarm, error));
}
