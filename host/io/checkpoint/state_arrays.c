/* A checkpoint does not depend on the device: runs are stored one after another, without spare
 * slots, and with bodies numbered within their own world. */
#include "io/checkpoint/state_arrays.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/capacity.h"
#include "engine/transfer.h"
#include "io/checkpoint/state_types.h"

static size_t slots_of(const Batch *batch, Field field)
{
    return batch->storage.buffers[field].size / field_info[field].item_size /
           batch->storage.world_count;
}

static size_t items_in_use(const Batch *batch, Field field, uint32_t world)
{
    const size_t slots = slots_of(batch, field);
    if (field_follows_body(field) || field_info[field].extent == PER_LISTED_BODY)
        return slots ? batch->body_count : 0;
    switch (field_info[field].extent) {
    case PER_PAIR:
        return batch->worlds[world].pair_count;
    case PER_CONVEX_PAIR:
        return slots ? batch->worlds[world].pair_count : 0;
    case PER_CONTACT:
    case PER_LOADED_CONTACT:
    case PER_RICH_CONTACT:
    case PER_CARRIED:
        return batch->storage.layout.can_sleep || !slots ? slots
                                                         : batch->worlds[world].contact_count;
    default:
        return slots;
    }
}

/* In the file, a world's bodies count from 0 and its scenery follows them. */
static uint32_t renumbered(const Batch *batch, uint32_t world, uint32_t body, bool is_saving)
{
    const uint32_t slots = batch->storage.layout.body_slots;
    const uint32_t gap = slots - SCENERY_SLOTS - batch->body_count;
    const uint32_t own = is_saving ? body - world * slots : body;
    const uint32_t skipped = own >= batch->body_count ? gap : 0;
    return is_saving ? own - skipped : world * slots + own + skipped;
}

static void renumber(const Batch *batch, Field field, uint32_t world, void *row, size_t count,
                     bool is_saving)
{
    Pair *pairs = row;
    uint32_t *islands = row;
    for (size_t i = 0; field == FIELD_pairs && i < count; i++) {
        pairs[i].a = renumbered(batch, world, pairs[i].a, is_saving);
        pairs[i].b = renumbered(batch, world, pairs[i].b, is_saving);
    }
    for (size_t i = 0; field == FIELD_island && i < count; i++)
        islands[i] = renumbered(batch, world, islands[i], is_saving);
}

static char *read_array(const Batch *batch, Field field, ShoalError *error)
{
    char *array = allocate(batch->storage.buffers[field].size, 1, error);
    if (array && transfer_read(&batch->storage, field, array, error))
        return array;
    free(array);
    return NULL;
}

static char *row_of(const Batch *batch, Field field, char *array, uint32_t run)
{
    return array + batch_world(batch, run) * slots_of(batch, field) * field_info[field].item_size;
}

static bool save_field(const Batch *batch, Field field, CheckpointWriter *writer, ShoalError *error)
{
    const RecordType type = state_type(field);
    if (type.count == 0 || slots_of(batch, field) == 0)
        return true;
    char *array = read_array(batch, field, error);
    bool ok = array;
    for (uint32_t run = 0; ok && run < batch->run_count; run++) {
        const uint32_t world = batch_world(batch, run);
        renumber(batch, field, world, row_of(batch, field, array, run),
                 items_in_use(batch, field, world), true);
    }
    for (size_t i = 0; ok && i < type.count; i++) {
        const SectionName name = section_name(&type, &type.quantities[i]);
        if (!*name.text)
            continue;
        ok = checkpoint_add_section(writer, name.text, type.quantities[i], batch->run_count, error);
        for (uint32_t run = 0; ok && run < batch->run_count; run++)
            ok = checkpoint_add_row(writer, row_of(batch, field, array, run), type.size,
                                    items_in_use(batch, field, batch_world(batch, run)), error);
    }
    free(array);
    return ok;
}

bool state_arrays_save(const Batch *batch, CheckpointWriter *writer, ShoalError *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (!save_field(batch, field, writer, error))
            return false;
    return true;
}

static bool fits(const Batch *batch, Field field, Section section)
{
    bool ok = section.row_count == batch->run_count;
    for (uint32_t run = 0; ok && run < batch->run_count; run++) {
        const uint64_t count = section_take_row(&section).count;
        ok = field_grows(field)      ? count < INT32_MAX / 2 && slots_of(batch, field) > 0
             : field == FIELD_pushes ? count == batch->body_count
                                     : count == items_in_use(batch, field, 0);
    }
    return ok;
}

bool state_arrays_check(const Batch *batch, const Section *section, ShoalError *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const RecordType type = state_type(field);
        /* Zeros say nothing, so the run need have no array for them. */
        if (section_place(section, &type))
            return fits(batch, field, *section) ||
                   (slots_of(batch, field) == 0 && section_is_zero(*section)) ||
                   BAD_INPUT(error,
                             "the checkpoint's \"%s\" does not fit this run; use an earlier one",
                             section->name.text);
    }
    return BAD_INPUT(
        error, "the checkpoint's \"%s\" holds state that this shoal does not know; update shoal",
        section->name.text);
}

/* The file's sections, less its caches if they are to be rebuilt. */
typedef struct Loading {
    Batch *batch;
    const CheckpointReader *reader;
    bool keeps_caches;
} Loading;

static Section find_section(const Loading *loading, Field field, size_t quantity)
{
    const RecordType type = state_type(field);
    const SectionName name = section_name(&type, &type.quantities[quantity]);
    const bool is_wanted = *name.text && slots_of(loading->batch, field) > 0 &&
                           (loading->keeps_caches || !is_cache(name.text));
    return is_wanted ? checkpoint_find(loading->reader, name.text) : (Section){0};
}

/* The quantity with the longest rows; its `rows` is NULL if the file has none of the array. */
static Section longest_section(const Loading *loading, Field field)
{
    Section longest = {0};
    for (size_t i = 0; i < state_type(field).count; i++) {
        const Section section = find_section(loading, field, i);
        if (section.rows && (!longest.rows || section.longest_row > longest.longest_row))
            longest = section;
    }
    return longest;
}

static Layout layout_for(const Loading *loading)
{
    uint64_t pairs = 0, contacts = 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const uint64_t longest =
            field_grows(field) ? longest_section(loading, field).longest_row : 0;
        const Extent extent = field_info[field].extent;
        uint64_t *most = extent == PER_PAIR || extent == PER_CONVEX_PAIR ? &pairs : &contacts;
        *most = longest > *most ? longest : *most;
    }
    return capacity_for_lists(&loading->batch->storage, pairs, contacts);
}

static void fill_array(const Loading *loading, Field field, char *array)
{
    const Batch *batch = loading->batch;
    const RecordType type = state_type(field);
    Section saved = longest_section(loading, field), again = saved;
    for (uint32_t run = 0; run < batch->run_count; run++)
        memset(row_of(batch, field, array, run), 0, section_take_row(&saved).count * type.size);
    for (size_t i = 0; i < type.count; i++) {
        Section section = find_section(loading, field, i);
        for (uint32_t run = 0; run < batch->run_count; run++)
            section_read_row(&section, &type.quantities[i], row_of(batch, field, array, run),
                             type.size);
    }
    for (uint32_t run = 0; run < batch->run_count; run++)
        renumber(batch, field, batch_world(batch, run), row_of(batch, field, array, run),
                 section_take_row(&again).count, false);
}

/* The scenery and the empty worlds of a STARTED array are not in the file. */
static bool load_field(const Loading *loading, Field field, ShoalError *error)
{
    Batch *batch = loading->batch;
    const Buffer buffer = batch->storage.buffers[field];
    if (state_type(field).count == 0 || buffer.size == 0)
        return true;
    /* Low parts would not belong to the positions of a file that has none. */
    const bool starts_blank = field_info[field].lifetime == KEPT || field == FIELD_position_low;
    char *array = starts_blank ? allocate(buffer.size, 1, error) : read_array(batch, field, error);
    if (array)
        fill_array(loading, field, array);
    const bool ok = array && transfer_write(&batch->storage, field, array, error);
    free(array);
    return ok;
}

/* As when a world starts, it has no pairs or contacts. A sleeper needs its own, so all wake. */
static void start_afresh(WorldState *world, int32_t *roles, uint32_t body_count)
{
    world->pairs_are_stale = STALE_NOW;
    world->pair_count = world->contact_count = world->joint_count = 0;
    world->sleeper_count = world->held_count = world->vacant_count = 0;
    for (uint32_t body = 0; body < body_count; body++)
        roles[body] = roles[body] == ROLE_ASLEEP ? ROLE_DYNAMIC : roles[body];
}

/* What the file leaves out because it follows from the rest. */
static bool derive(const Loading *loading, ShoalError *error)
{
    Batch *batch = loading->batch;
    Storage *storage = &batch->storage;
    storage_outdate_copies(storage);
    const Float4 *mobility = storage_fetch(storage, FIELD_mobility, error);
    Float4 *velocity = mobility ? storage_edit(storage, FIELD_velocity, error) : NULL;
    int32_t *roles = velocity ? storage_edit(storage, FIELD_role, error) : NULL;
    WorldState *worlds = roles ? storage_edit(storage, FIELD_worlds, error) : NULL;
    for (uint32_t run = 0; worlds && run < batch->run_count; run++) {
        const size_t world = batch_world(batch, run), first = world * storage->layout.body_slots;
        if (!loading->keeps_caches)
            start_afresh(&worlds[world], roles + first, batch->body_count);
        for (size_t body = first; body < first + batch->body_count; body++)
            velocity[body].w = roles[body] == ROLE_DYNAMIC ? mobility[body].w : 0;
    }
    return worlds && storage_send(storage, FIELD_velocity, error) &&
           storage_send(storage, FIELD_role, error) && storage_send(storage, FIELD_worlds, error);
}

bool state_arrays_load(Batch *batch, const CheckpointReader *reader, bool keeps_caches,
                       ShoalError *error)
{
    const Loading loading = {batch, reader, keeps_caches};
    const RecordType pushes = state_type(FIELD_pushes);
    if (checkpoint_find(reader, section_name(&pushes, pushes.quantities).text).rows &&
        !batch_allow_pushes(batch, error))
        return false;
    const Layout layout = layout_for(&loading);
    if (!storage_check_room(&batch->storage, &layout, error))
        return false;
    bool ok = storage_fit(&batch->storage, &layout, error);
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        ok = load_field(&loading, field, error);
    batch->is_broken = !ok || !derive(&loading, error) || !batch_resume(batch, error);
    return !batch->is_broken;
}
