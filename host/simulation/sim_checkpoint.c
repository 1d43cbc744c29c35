/* Checkpoints of a simulation: the device's arrays, and the host's state. */
#include <stdlib.h>

#include "base/error.h"
#include "io/checkpoint/checkpoint.h"
#include "io/checkpoint/recentre.h"
#include "io/checkpoint/version1_host.h"
#include "simulation/host_state.h"
#include "simulation/properties.h"

enum {
    OWN_LISTS = 5
};

/* Starts zeroed. */
typedef struct Contents {
    HostState host;
    Bytes batches; /* After the first, one after another. */
    ARRAY_OF(uint64_t) batch_sizes;
    Bytes unions;                   /* Only says that what parts share was counted once. */
    Bytes old_minds, old_particles; /* As format version 1 has them. */
    RecordList lists[OWN_LISTS + HOST_LISTS + 1];
} Contents;

DEFINE_RECORD_TYPE(batches_type, char, "batch.contents", WHOLE_RECORD)
DEFINE_RECORD_TYPE(batch_size_type, uint64_t, "batch.size", WHOLE_RECORD)
DEFINE_RECORD_TYPE(unions_type, char, "unions", WHOLE_RECORD)
DEFINE_RECORD_TYPE(old_minds_type, char, "minds", WHOLE_RECORD)
DEFINE_RECORD_TYPE(old_particles_type, char, "particles", WHOLE_RECORD)

static const RecordList *list_contents(Contents *contents)
{
    RecordList *lists = contents->lists;
    *lists++ = (RecordList){batches_type(), &contents->batches.any};
    *lists++ = (RecordList){batch_size_type(), &contents->batch_sizes.any};
    *lists++ = (RecordList){unions_type(), &contents->unions.any};
    *lists++ = (RecordList){old_minds_type(), &contents->old_minds.any};
    *lists++ = (RecordList){old_particles_type(), &contents->old_particles.any};
    host_list_state(&contents->host, lists);
    return contents->lists;
}

static void free_contents(Contents *contents)
{
    for (const RecordList *list = list_contents(contents); list->type; list++)
        array_free(list->records);
}

static bool pack_batch(const Batch *batch, Contents *contents, ShoalError *error)
{
    Text bytes = {0};
    const bool ok = checkpoint_pack(batch, &bytes, error);
    ARRAY_APPEND(&contents->batches, bytes.data, bytes.length);
    ARRAY_ADD(&contents->batch_sizes, bytes.length);
    text_free(&bytes);
    return ok;
}

bool shoal_sim_save_checkpoint(const ShoalSim *sim, const char *path, ShoalError *error)
{
    Contents contents = {0};
    bool ok = sim_check_sound(sim, error) && sim_flush(sim, error);
    for (uint32_t world = 0; ok && world < sim->world_count; world++)
        ok = host_save(sim, world, &contents.host, error);
    for (size_t i = 1; ok && i < sim->batch_count; i++)
        ok = pack_batch(sim->batches[i], &contents, error);
    if (sim->designs->colliders.has_unions)
        ARRAY_ADD(&contents.unions, '1');
    ok = ok &&
         checkpoint_save(sim->batch, sim->identity.data, list_contents(&contents), path, error);
    free_contents(&contents);
    return ok;
}

static Cursor cursor_on(const Bytes *bytes)
{
    return (Cursor){bytes->items, bytes->count};
}

static bool migrate(const ShoalSim *sim, Contents *contents, ShoalError *error)
{
    const Colliders *colliders = &sim->designs->colliders;
    if (colliders->has_unions && contents->unions.count == 0 &&
        !recentre_batch(sim->batch, colliders, error))
        return false;
    if (!version1_read_minds(cursor_on(&contents->old_minds), &contents->host.minds))
        return BAD_INPUT(error, "the checkpoint's minds do not fit this run; use an earlier one");
    return !sim->swarm || contents->old_particles.count == 0 ||
           version1_read_particles(cursor_on(&contents->old_particles), sim->swarm,
                                   &contents->host.swarms) ||
           BAD_INPUT(error, "the checkpoint's particles do not fit this run; use an earlier one");
}

static bool unpack_batches(ShoalSim *sim, const Contents *contents, ShoalError *error)
{
    Cursor cursor = cursor_on(&contents->batches);
    for (size_t i = 1; i < sim->batch_count; i++) {
        const bool is_listed = contents->batch_sizes.count + 1 == sim->batch_count;
        const size_t size = is_listed ? contents->batch_sizes.items[i - 1] : SIZE_MAX;
        const char *bytes = cursor_take(&cursor, size);
        if (!bytes)
            return BAD_INPUT(error,
                             "the checkpoint's scenes do not fit this run; use an earlier one");
        if (!checkpoint_unpack(sim->batches[i], bytes, size, error))
            return false;
    }
    return true;
}

static bool is_altered(const SimWorld *world)
{
    return world->properties || world->seed != world_usual_seed(world);
}

/* A file has no arrays that no step changes, so those follow from seeds and properties. */
static bool restore_worlds(ShoalSim *sim, HostState *state, ShoalError *error)
{
    HostReading reading = host_start_reading(state);
    uint32_t *altered = allocate(sim->world_count, sizeof *altered, error);
    size_t count = 0;
    bool ok = altered;
    for (uint32_t world = 0; ok && world < sim->world_count; world++) {
        const bool was_altered = is_altered(&sim->worlds[world]);
        ok = host_restore(sim, world, world, &reading, error);
        if (was_altered || is_altered(&sim->worlds[world]))
            altered[count++] = world;
    }
    ok = ok && host_check_all_read(&reading, error) &&
         properties_send(sim, altered, count, false, error) && sim_note_failures(sim, error) &&
         sim_flush(sim, error);
    free(altered);
    return ok;
}

/* Some bodies have been replaced by now, so a failure here is a fault. */
static bool restore(ShoalSim *sim, Contents *contents, const char *path, ShoalError *error)
{
    sim->fault.status = SHOAL_OK;
    if (!unpack_batches(sim, contents, &sim->fault) || !migrate(sim, contents, &sim->fault) ||
        !restore_worlds(sim, &contents->host, &sim->fault))
        error_prefix(&sim->fault, "%s", path);
    return sim_check_whole(sim, error);
}

bool shoal_sim_load_checkpoint(ShoalSim *sim, const char *path, ShoalError *error)
{
    Contents contents = {0};
    const bool ok =
        sim_flush(sim, error) &&
        checkpoint_load(sim->batch, sim->identity.data, list_contents(&contents), path, error) &&
        restore(sim, &contents, path, error);
    free_contents(&contents);
    return ok;
}

bool shoal_sim_inspect_checkpoint(const ShoalSim *sim, const char *path, ShoalCheckpointInfo *info,
                                  ShoalError *error)
{
    return checkpoint_inspect(sim->batch, sim->identity.data, path, info, error);
}
