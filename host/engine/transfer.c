#include "engine/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/compact.h"

bool transfer_translates(const Storage *storage, Field field)
{
    return compact_translates(&storage->layout, field) ||
           (storage->is_reordered && (field == FIELD_pairs || field_follows_body(field)));
}

/* From slots to ids, or back. */
static bool translate(const Storage *storage, Field field, Field map, const char *from, char *to,
                      ShoalError *error)
{
    const Buffer buffer = storage->buffers[map];
    uint32_t *shifts = allocate(buffer.size, 1, error);
    const bool ok = shifts && buffer_read(storage->device, buffer, shifts, buffer.size, error);
    const size_t size = field_info[field].item_size, count = storage->buffers[field].size / size;
    for (uint32_t i = 0; ok && i < count; i++) {
        if (field == FIELD_pairs) {
            Pair pair;
            memcpy(&pair, from + i * size, size);
            pair.a += shifts[pair.a];
            pair.b += shifts[pair.b];
            memcpy(to + i * size, &pair, size);
        } else {
            memcpy(to + (uint32_t)(i + shifts[i]) * size, from + i * size, size);
        }
    }
    free(shifts);
    return ok;
}

bool transfer_read(const Storage *storage, Field field, void *array, ShoalError *error)
{
    const Buffer buffer = storage->buffers[field];
    if (compact_translates(&storage->layout, field))
        return compact_read(storage, field, array, error);
    if (!transfer_translates(storage, field))
        return buffer_read(storage->device, buffer, array, buffer.size, error);
    char *sorted = allocate(buffer.size, 1, error);
    const bool ok = sorted && buffer_read(storage->device, buffer, sorted, buffer.size, error) &&
                    translate(storage, field, FIELD_to_id, sorted, array, error);
    free(sorted);
    return ok;
}

bool transfer_write(Storage *storage, Field field, const void *array, ShoalError *error)
{
    const Buffer buffer = storage->buffers[field];
    if (compact_translates(&storage->layout, field))
        return compact_write(storage, field, array, error);
    if (!transfer_translates(storage, field))
        return buffer_write(storage->device, buffer, array, buffer.size, error);
    char *sorted = allocate(buffer.size, 1, error);
    const bool ok = sorted && translate(storage, field, FIELD_to_slot, array, sorted, error) &&
                    buffer_write(storage->device, buffer, sorted, buffer.size, error);
    free(sorted);
    return ok;
}

bool transfer_read_body(const Storage *storage, Field field, size_t id, void *item,
                        ShoalError *error)
{
    uint32_t shift = 0;
    return (!storage->is_reordered ||
            buffer_read_item(storage->device, storage->buffers[FIELD_to_slot], id, &shift,
                             sizeof shift, error)) &&
           buffer_read_item(storage->device, storage->buffers[field], (uint32_t)(id + shift), item,
                            field_info[field].item_size, error);
}
