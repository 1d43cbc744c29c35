#include "engine/compact.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    CONNECTORS_PER_SPARE_DOCK = 64
};

uint32_t compact_first_dock_slots(const Storage *storage, const Layout *layout)
{
    const bool pays = storage->world_count == 1 && storage->lengths[FIELD_mounts] > 0 &&
                      layout->connector_slots >= device_limits(storage->device)->least_compact;
    return pays ? (uint32_t)storage->lengths[FIELD_dock_places] + 1 +
                      layout->connector_slots / CONNECTORS_PER_SPARE_DOCK
                : 0;
}

static bool is_by_type(Field field)
{
    return field == FIELD_connectors || field == FIELD_joint_settings;
}

bool compact_translates(const Layout *layout, Field field)
{
    return layout->dock_slots &&
           (is_by_type(field) || field == FIELD_joints || field == FIELD_dock_places);
}

/* The rows of the scene's own joints come first. */
static size_t bytes_before_connectors(const Layout *layout, Field field, Buffer seen)
{
    return seen.size - layout->connector_slots * field_info[field].item_size;
}

Buffer compact_stored(const Storage *storage, const Layout *layout, Field field, Buffer seen)
{
    if (compact_translates(layout, field) && field != FIELD_dock_places)
        seen.size = bytes_before_connectors(layout, field, seen) +
                    (is_by_type(field) ? storage->lengths[FIELD_mounts] : layout->dock_slots) *
                        field_info[field].item_size;
    return seen;
}

static Buffer stored(const Storage *storage, Field field)
{
    return compact_stored(storage, &storage->layout, field, storage->buffers[field]);
}

/* The caller frees it. */
static void *read_stored(const Storage *storage, Field field, ShoalError *error)
{
    const Buffer buffer = stored(storage, field);
    void *rows = allocate(buffer.size, 1, error);
    if (rows && buffer_read(storage->device, buffer, rows, buffer.size, error))
        return rows;
    free(rows);
    return NULL;
}

static void spread_docks(const Joint *pool, const uint32_t *places, size_t count, Joint *docks)
{
    for (size_t i = 0; i < count; i++) {
        const Joint *own = pool + (places[i] & DOCK_PLACE_BITS);
        docks[i] = own->kind == JOINT_NONE ? (Joint){0} : *own;
        docks[i].heeded_mode = places[i] >> HEEDED_SHIFT;
    }
}

static void spread_types(Field field, const char *types, const Mount *mounts, size_t count,
                         void *rows)
{
    const size_t size = field_info[field].item_size;
    for (size_t i = 0; i < count; i++) {
        memcpy((char *)rows + i * size, types + mounts[i].type * size, size);
        if (field == FIELD_connectors)
            ((Connector *)rows)[i].body = mounts[i].body;
    }
}

bool compact_read(const Storage *storage, Field field, void *array, ShoalError *error)
{
    const Buffer seen = storage->buffers[field];
    if (field == FIELD_dock_places)
        return buffer_read(storage->device, seen, array, seen.size, error);
    const size_t first = bytes_before_connectors(&storage->layout, field, seen),
                 count = storage->layout.connector_slots;
    char *rows = read_stored(storage, field, error);
    void *map =
        rows ? read_stored(storage, is_by_type(field) ? FIELD_mounts : FIELD_dock_places, error)
             : NULL;
    const bool ok = map;
    if (ok)
        memcpy(array, rows, first);
    if (ok && is_by_type(field))
        spread_types(field, rows + first, map, count, (char *)array + first);
    else if (ok)
        spread_docks((const void *)(rows + first), map, count, (void *)((char *)array + first));
    free(map);
    free(rows);
    return ok;
}

/* Types are numbered in the order of their first connectors. */
static bool write_types(Storage *storage, Field field, const char *array, ShoalError *error)
{
    const Buffer buffer = stored(storage, field);
    const size_t size = field_info[field].item_size,
                 first = bytes_before_connectors(&storage->layout, field, storage->buffers[field]);
    Mount *sent = storage->copies[FIELD_mounts] ? NULL : read_stored(storage, FIELD_mounts, error);
    const Mount *mounts = sent ? sent : storage->copies[FIELD_mounts];
    char *rows = mounts ? allocate(buffer.size, 1, error) : NULL;
    if (rows)
        memcpy(rows, array, first);
    for (size_t i = 0, type = 0; rows && i < storage->layout.connector_slots; i++)
        if (mounts[i].type == type)
            memcpy(rows + first + type++ * size, array + first + i * size, size);
    const bool ok = rows && buffer_write(storage->device, buffer, rows, buffer.size, error);
    free(rows);
    free(sent);
    return ok;
}

/* The host's copies do not change in size, so whoever is editing them can go on. */
static bool enlarge_pool(Storage *storage, uint32_t slots, ShoalError *error)
{
    const Storage before = *storage;
    Layout layout = storage->layout;
    layout.dock_slots = slots;
    memset(storage->copies, 0, sizeof storage->copies);
    const bool ok = storage_fit(storage, &layout, error);
    memcpy(storage->copies, before.copies, sizeof before.copies);
    memcpy(storage->copy_is_current, before.copy_is_current, sizeof before.copy_is_current);
    return ok;
}

static bool write_docks(Storage *storage, const Joint *joints, ShoalError *error)
{
    const uint32_t count = storage->layout.connector_slots,
                   motors = storage->layout.joint_slots - count;
    const Joint *docks = joints + motors;
    uint32_t used = 1;
    for (uint32_t i = 0; i < count; i++)
        used += docks[i].kind != JOINT_NONE;
    if (used > storage->layout.dock_slots && !enlarge_pool(storage, used, error))
        return false;
    const Buffer pool = stored(storage, FIELD_joints), map = storage->buffers[FIELD_dock_places];
    Joint *rows = allocate(pool.size, 1, error);
    uint32_t *places = rows ? allocate(map.size, 1, error) : NULL;
    if (places)
        memcpy(rows, joints, motors * sizeof *rows);
    for (uint32_t i = 0, next = 1; places && i < count; i++) {
        places[i] = docks[i].heeded_mode << HEEDED_SHIFT;
        if (docks[i].kind != JOINT_NONE) {
            rows[motors + next] = docks[i];
            places[i] |= next++;
        }
    }
    const bool ok = places && buffer_write(storage->device, pool, rows, pool.size, error) &&
                    buffer_write(storage->device, map, places, map.size, error);
    free(places);
    free(rows);
    return ok;
}

/* The places are written with the joints. */
bool compact_write(Storage *storage, Field field, const void *array, ShoalError *error)
{
    return field == FIELD_dock_places ||
           (is_by_type(field) ? write_types(storage, field, array, error)
                              : write_docks(storage, array, error));
}
