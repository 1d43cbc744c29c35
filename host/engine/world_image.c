#include "engine/world_image.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/transfer.h"

enum {
    ROW_ALIGNMENT = 16,
    COMMAND_BYTES = 32768 /* That could be copied in the time that a driver takes for a command. */
};

static WorldImage *image_of_sizes(const size_t *sizes, ShoalError *error)
{
    WorldImage head = {{0}};
    for (Field field = 0; field < FIELD_COUNT; field++)
        head.starts[field + 1] =
            head.starts[field] + (sizes[field] + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    WorldImage *image = allocate(1, sizeof head + head.starts[FIELD_COUNT], error);
    if (image)
        *image = head;
    return image;
}

WorldImage *image_create(const Layout *layout, const size_t *lengths, bool is_of_tables,
                         ShoalError *error)
{
    size_t sizes[FIELD_COUNT];
    storage_draft_sizes(layout, lengths, sizes);
    for (Field field = 0; field < FIELD_COUNT; field++)
        sizes[field] *= (field_info[field].extent == PER_TABLE) == is_of_tables;
    return image_of_sizes(sizes, error);
}

WorldImage *image_copy(const WorldImage *image, ShoalError *error)
{
    const size_t size = sizeof *image + image->starts[FIELD_COUNT];
    WorldImage *copy = allocate(1, size, error);
    return copy ? memcpy(copy, image, size) : NULL;
}

static void *row_in(WorldImage *image, Field field)
{
    return image && image_row_size(image, field) ? image->bytes + image->starts[field] : NULL;
}

Draft image_draft(WorldImage *image, WorldImage *tables, const Layout *layout)
{
#define FIELD_ROW(type, name, extent, lifetime)                                                    \
    row_in((extent) == PER_TABLE ? tables : image, FIELD_##name),
    return (Draft){SHOAL_FIELDS(FIELD_ROW) * layout};
}

void image_take_given(WorldImage *image, const WorldImage *from)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_info[field].lifetime == GIVEN)
            memcpy(image->bytes + image->starts[field], from->bytes + from->starts[field],
                   image_row_size(from, field));
}

void image_renumber(const Layout *layout, Field field, void *row, size_t size, uint32_t worlds)
{
    const uint32_t bodies = worlds * layout->body_slots;
    uint32_t *words = row;
    Pair *pairs = row;
    for (size_t i = 0; field == FIELD_pairs && i < size / sizeof *pairs; i++) {
        pairs[i].a += bodies;
        pairs[i].b += bodies;
    }
    const uint32_t shift = field == FIELD_world_of ? worlds
                           : field == FIELD_hub_of ? worlds * layout->hub_slots
                           : field == FIELD_hub_bodies || field == FIELD_island ? bodies
                                                                                : 0;
    for (size_t i = 0; shift && i < size / sizeof *words; i++)
        words[i] += field != FIELD_hub_of || words[i] ? shift : 0;
}

/* Of one world. 0 for an array that the worlds share, or that says where they lie. */
static size_t row_size(const Storage *storage, Field field)
{
    const Extent extent = field_info[field].extent;
    const bool is_own = extent != PER_TABLE && extent != PER_BATCH && extent != PER_SORTED_SLOT &&
                        extent != PER_FEATURE_CONTACT && extent < PER_SORTED;
    return is_own ? storage->buffers[field].size / storage->world_count : 0;
}

static size_t state_size(const Storage *storage, Field field)
{
    return field_info[field].lifetime == SCRATCH ? 0 : row_size(storage, field);
}

static bool goes_whole(const Storage *storage, Field field, size_t rows)
{
    return transfer_translates(storage, field) ||
           (rows - 1) * COMMAND_BYTES >= storage->buffers[field].size;
}

static Buffer row_on_device(const Storage *storage, Field field, uint32_t world)
{
    const Buffer array = storage->buffers[field];
    const size_t size = row_size(storage, field);
    return (Buffer){array.handle, size, array.offset + world * size};
}

static bool capture_field(Batch *batch, Field field, const RunImage *runs, size_t count,
                          ShoalError *error)
{
    Storage *storage = &batch->storage;
    const size_t size = state_size(storage, field);
    const char *whole = NULL;
    if (size && (storage->copy_is_current[field] || goes_whole(storage, field, count)) &&
        !(whole = storage_fetch(storage, field, error)))
        return false;
    for (const RunImage *own = runs; size && own < runs + count; own++) {
        const uint32_t world = batch_world(batch, own->run);
        void *row = own->image->bytes + own->image->starts[field];
        if (whole)
            memcpy(row, whole + world * size, size);
        else if (!buffer_queue_read(storage->device, row_on_device(storage, field, world), row,
                                    error))
            return false;
    }
    return true;
}

/* What lies past a world's last pair may be of any world. */
static void number_as_first(const Batch *batch, RunImage own)
{
    const Storage *storage = &batch->storage;
    const uint32_t world = batch_world(batch, own.run);
    for (Field field = 0; field < FIELD_COUNT; field++)
        image_renumber(&storage->layout, field, row_in(own.image, field),
                       state_size(storage, field), -world);
    Pair *pairs = row_in(own.image, FIELD_pairs);
    for (uint32_t i = batch->worlds[world].pair_count; i < storage->layout.pair_slots; i++)
        pairs[i] = (Pair){0};
}

bool batch_capture(Batch *batch, RunImage *runs, size_t count, ShoalError *error)
{
    Storage *storage = &batch->storage;
    size_t sizes[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++)
        sizes[field] = state_size(storage, field);
    bool ok = batch_check_sound(batch, error) && storage_flush(storage, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = (runs[i].image = image_of_sizes(sizes, error));
    for (Field field = 0; ok && count && field < FIELD_COUNT; field++)
        ok = capture_field(batch, field, runs, count, error);
    ok = device_finish(storage->device, ok ? error : NULL) && ok;
    for (size_t i = 0; ok && i < count; i++)
        number_as_first(batch, runs[i]);
    return ok;
}

static void fill_row(Batch *batch, Field field, RunImage own, char *row)
{
    Storage *storage = &batch->storage;
    const uint32_t world = batch_world(batch, own.run);
    const size_t size = row_size(storage, field), given = image_row_size(own.image, field);
    memset(row, 0, size);
    memcpy(row, own.image->bytes + own.image->starts[field], given < size ? given : size);
    image_renumber(&storage->layout, field, row, size, world);
    if (field == FIELD_settings)
        storage->has_uneven_bodies |= ((WorldSettings *)row)->has_uneven_bodies > 0;
    if (field != FIELD_worlds)
        return;
    WorldState *state = (WorldState *)row;
    state->lead = state->step - batch->step;
    state->spring = (Spring){0};
    batch->worlds[world] = *state;
}

/* Rows go by way of the host's copy, which so stays as current as it was. */
static bool replace_field(Batch *batch, Field field, const RunImage *runs, size_t count,
                          ShoalError *error)
{
    Storage *storage = &batch->storage;
    const bool is_whole = goes_whole(storage, field, count);
    char *copy =
        is_whole ? storage_edit(storage, field, error) : storage_room(storage, field, error);
    for (const RunImage *own = runs; copy && own < runs + count; own++) {
        const uint32_t world = batch_world(batch, own->run);
        char *row = copy + world * row_size(storage, field);
        fill_row(batch, field, *own, row);
        if (!is_whole &&
            !buffer_queue_write(storage->device, row_on_device(storage, field, world), row, error))
            return false;
    }
    return copy && (!is_whole || storage_send(storage, field, error));
}

bool batch_replace(Batch *batch, const RunImage *runs, size_t count, ShoalError *error)
{
    Storage *storage = &batch->storage;
    if (!batch_check_sound(batch, error) || !storage_flush(storage, error))
        return false;
    /* A step leaves the scratch fit for the next, unless it fails. */
    bool clears_scratch = false, ok = true;
    for (size_t i = 0; i < count; i++)
        clears_scratch |= batch->worlds[batch_world(batch, runs[i].run)].end > END_STALLED;
    for (Field field = 0; ok && count && field < FIELD_COUNT; field++)
        if (clears_scratch ? row_size(storage, field) : state_size(storage, field))
            ok = replace_field(batch, field, runs, count, error);
    batch->is_broken = !device_finish(storage->device, ok ? error : NULL) || !ok;
    return !batch->is_broken;
}
