#include "engine/storage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/heap_trim.h"
#include "engine/compact.h"
#include "engine/transfer.h"

#define GIB 1073741824.0

enum {
    ALIGNMENT = 256, /* Of an array, in bytes. */
    LARGE_BATCH_BYTES = 1 << 26,
    SORTED_GROUP_SIZE = 128,
    PACKED_GROUP_SIZE = 256,
    ELABORATE_GROUP_SIZE = 64 /* Each work-item then has a workspace of some kilobytes. */
};

#define FIELD_ROW(type, name, extent, lifetime) {#name, sizeof(type), extent, lifetime},
const FieldInfo field_info[FIELD_COUNT] = {SHOAL_FIELDS(FIELD_ROW)};

/* Where the device has put the bodies is no part of a world. */
static bool is_order(Field field)
{
    return field_info[field].extent == PER_SORTED_SLOT;
}

static bool is_drafted(Field field)
{
    return (field_info[field].lifetime == GIVEN || field_info[field].lifetime == STARTED) &&
           !is_order(field);
}

/* One program serves for either, since each variant costs a user a compilation. */
static bool is_elaborate(const Storage *storage, const Layout *layout)
{
    return storage->has_convex || layout->joint_slots > 0;
}

bool storage_is_elaborate(const Storage *storage)
{
    return is_elaborate(storage, &storage->layout);
}

uint32_t storage_gpu_group_size(const Storage *storage, const Layout *layout)
{
    return is_elaborate(storage, layout) ? ELABORATE_GROUP_SIZE
           : storage->sorts              ? SORTED_GROUP_SIZE
                                         : PACKED_GROUP_SIZE;
}

uint32_t storage_group_size(const Storage *storage, const Layout *layout)
{
    const DeviceLimits *limits = device_limits(storage->device);
    uint32_t size =
        limits->fixed_group ? limits->fixed_group : storage_gpu_group_size(storage, layout);
    while (size > limits->largest_group)
        size /= 2;
    return size;
}

static size_t item_count(const Storage *storage, const Layout *layout, Field field)
{
    const size_t worlds = storage->world_count, length = storage->lengths[field];
    const size_t bodies = worlds * layout->body_slots;
    const size_t contacts = worlds * layout->contact_slots;
    const size_t packs = storage->pack_count;
    const size_t groups = packs * storage->group_count;
    const size_t lanes = groups ? (size_t)storage_group_size(storage, layout) * storage->width : 0;
    const size_t tiles = (size_t)TILINGS * layout->tile_slots;
    const size_t regions = storage->group_count / PARTS_PER_CORE;
    const size_t pack_contacts = packs * layout->largest_pack * layout->contact_slots;
    const size_t pack_rows = (size_t)layout->largest_pack * layout->row_slots;
    const size_t pack_joint_rows = (size_t)layout->largest_pack * layout->joint_row_slots;
    const size_t sorted = storage->sorts ? (size_t)layout->body_slots + SORT_PADDING : 0;
    const size_t counts[EXTENT_COUNT] = {
        [PER_BATCH] = 1,
        [PER_TABLE] = length,
        [PER_LIST] = worlds * length,
        [PER_FEATURE_BODY] = length ? bodies : 0,
        [PER_LISTED_BODY] = length ? bodies : 0,
        [PER_FEATURE_CONTACT] = length ? pack_contacts : 0,
        [PER_WORLD] = worlds,
        [PER_LOADED_WORLD] = layout->bears_loads ? worlds : 0,
        [PER_BODY] = bodies,
        [PER_RICH_BODY] = layout->has_rich_friction ? bodies : 0,
        [PER_FINE_BODY] = layout->has_fine_positions ? bodies : 0,
        [PER_LOADED_BODY] = layout->bears_loads ? bodies : 0,
        [PER_LATE_BODY] = layout->has_births ? bodies : 0,
        [PER_SENSED_BODY] = layout->has_accelerometers ? bodies : 0,
        [PER_SUBSTEPPED] = storage->has_substeps ? bodies : 0,
        [PER_SORTED_SLOT] = storage->sorts ? bodies : 0,
        [PER_PAIR] = worlds * layout->pair_slots,
        [PER_CONVEX_PAIR] = length ? worlds * layout->pair_slots : 0,
        [PER_CONTACT] = contacts,
        [PER_LOADED_CONTACT] = layout->bears_loads ? contacts : 0,
        [PER_RICH_CONTACT] = layout->has_rich_friction ? contacts : 0,
        [PER_CARRIED] = length ? contacts : 0,
        [PER_HUB] = worlds * layout->hub_slots,
        [PER_HUB_BODY] = layout->hub_slots ? bodies : 0,
        [PER_SLEEPER] = layout->can_sleep ? bodies : 0,
        [PER_SLEEP_CONTACT] = layout->can_sleep ? contacts : 0,
        [PER_COMPACT_CONNECTOR] = layout->dock_slots ? layout->connector_slots : 0,
        [PER_POOLED_DOCK] = layout->dock_slots,
        [PER_SORTED] = packs * sorted,
        [PER_SORT_KEY] = sorted ? packs * (sorted * 2 * KEYS_PER_BODY + sorted / 4 * 4 +
                                           (size_t)(MOST_LEVELS + 2) * SMALLEST_TABLE)
                                : 0,
        [PER_TILED_BODY] = tiles ? packs * layout->body_slots : 0,
        [PER_TILE] = packs * tiles,
        [PER_GROUP_STAGED] = groups * layout->staged_slots,
        [PER_GROUP] = groups,
        [PER_GROUP_PAIR] = groups * layout->due_slots,
        [PER_GROUP_LISTED] = groups * layout->due_slots * LIST_COUNT,
        [PER_GROUP_LANE] = is_elaborate(storage, layout) ? groups * lanes : 0,
        [PER_PACK] = packs,
        [PER_PACK_CONTACT] = pack_contacts,
        [PER_PACK_COLOUR] = packs * (MASK_COLOURS * (1 + tiles + regions) + pack_rows / ROW_TILE),
        [PER_PACK_ROW] = packs * pack_rows,
        [PER_PACK_JOINT_ROW] = packs * pack_joint_rows,
        [PER_PACK_LEAP] = layout->has_leaps ? packs * (pack_rows + pack_joint_rows) : 0,
    };
    return counts[field_info[field].extent];
}

static size_t byte_count(const Storage *storage, const Layout *layout, Field field)
{
    return item_count(storage, layout, field) * (field == FIELD_rows
                                                     ? layout->row_words * sizeof(uint32_t)
                                                     : field_info[field].item_size);
}

/* Where the arrays lie for one layout. */
typedef struct Placement {
    Buffer arenas[FIELD_COUNT], arrays[FIELD_COUNT];
} Placement;

static size_t arena_count(const Storage *storage)
{
    return device_limits(storage->device)->separates_arrays ? FIELD_COUNT : ARENA_COUNT;
}

static size_t arena_of(const Storage *storage, Field field)
{
    const FieldInfo *info = &field_info[field];
    return arena_count(storage) == FIELD_COUNT ? field : ARENA_OF(info->extent, info->lifetime);
}

static size_t aligned(size_t offset)
{
    return (offset + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void place(const Storage *storage, const Layout *layout, Placement *placement)
{
    *placement = (Placement){0};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Buffer *arena = &placement->arenas[arena_of(storage, field)];
        const size_t offset = aligned(arena->size);
        placement->arrays[field] = (Buffer){NULL, byte_count(storage, layout, field), offset};
        arena->size =
            offset + compact_stored(storage, layout, field, placement->arrays[field]).size;
    }
}

bool storage_check_room(const Storage *storage, const Layout *layout, ShoalError *error)
{
    const ShoalDeviceInfo *info = shoal_device_info(storage->device);
    const uint64_t buffer_limit = device_limits(storage->device)->largest_buffer;
    Placement placement;
    place(storage, layout, &placement);
    size_t total = 0, largest = 0;
    bool is_indexable = true;
    for (size_t i = 0; i < arena_count(storage); i++) {
        total += placement.arenas[i].size;
        largest = placement.arenas[i].size > largest ? placement.arenas[i].size : largest;
    }
    for (Field field = 0; field < FIELD_COUNT; field++)
        is_indexable &= item_count(storage, layout, field) <= INT32_MAX;
    if (total <= info->memory_bytes && largest <= buffer_limit && is_indexable)
        return true;
    return FAILURE(error,
                   "this needs %.1f GiB of device memory, %.1f GiB of it in one piece, but %s has "
                   "%.1f GiB and allows %.1f GiB in one; use fewer runs or bodies",
                   (double)total / GIB, (double)largest / GIB, info->name,
                   (double)info->memory_bytes / GIB, (double)buffer_limit / GIB);
}

static bool is_unchanged(const Storage *storage, const Placement *placement, size_t arena)
{
    bool is_same = storage->arenas[arena].handle &&
                   storage->arenas[arena].size == placement->arenas[arena].size;
    for (Field field = 0; field < FIELD_COUNT; field++)
        is_same &= arena_of(storage, field) != arena ||
                   storage->buffers[field].size == placement->arrays[field].size;
    return is_same;
}

static bool refit(Storage *storage, const Layout *layout, Placement *placement, size_t arena,
                  ShoalError *error)
{
    Buffer old = storage->arenas[arena];
    bool ok = (storage->is_uploaded ? buffer_create : buffer_reserve)(
        storage->device, placement->arenas[arena].size, &storage->arenas[arena], error);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (arena_of(storage, field) != arena)
            continue;
        Buffer *array = &placement->arrays[field];
        array->handle = storage->arenas[arena].handle;
        ok = ok && (!old.handle || buffer_copy_rows(storage->device,
                                                    compact_stored(storage, &storage->layout, field,
                                                                   storage->buffers[field]),
                                                    compact_stored(storage, layout, field, *array),
                                                    storage->world_count, error));
        storage->buffers[field] = *array;
        free(storage->copies[field]);
        storage->copies[field] = NULL;
    }
    buffer_free(&old);
    return ok;
}

static bool send_directory(Storage *storage, ShoalError *error)
{
    Directory directory = {.layout = storage->layout};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const Buffer array = storage->buffers[field];
        const Extent extent = field_info[field].extent;
        const size_t of_pack = extent >= PER_SORTED || extent == PER_FEATURE_CONTACT
                                   ? array.size / storage->pack_count
                                   : 0;
        const size_t of_group = extent >= PER_GROUP && extent < PER_PACK && storage->group_count > 1
                                    ? of_pack / storage->group_count
                                    : 0;
        directory.places[field] =
            (ArrayPlace){array.size ? array.offset : NO_ARRAY, of_pack, (uint32_t)of_group,
                         (uint32_t)arena_of(storage, field)};
    }
    return (storage->directory.handle ||
            buffer_create(storage->device, sizeof directory, &storage->directory, error)) &&
           buffer_write(storage->device, storage->directory, &directory, sizeof directory, error);
}

/* A large batch frees pieces that the heap would keep, and never use again. */
static void return_freed_memory(const Storage *storage)
{
    if (storage_bytes(storage) > LARGE_BATCH_BYTES)
        heap_trim();
}

bool storage_fit(Storage *storage, const Layout *layout, ShoalError *error)
{
    if (!storage_check_room(storage, layout, error))
        return false;
    Placement placement;
    place(storage, layout, &placement);
    storage_outdate_copies(storage);
    storage->fit_count++;
    /* Scratch is freed first and made last, which leaves room for copying the state. */
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_info[field].lifetime == SCRATCH)
            buffer_free(&storage->arenas[arena_of(storage, field)]);
    for (int is_scratch = 0; is_scratch < 2; is_scratch++) {
        for (size_t arena = 0; arena < arena_count(storage); arena++)
            if ((is_scratch || storage->arenas[arena].handle) &&
                !is_unchanged(storage, &placement, arena) &&
                !refit(storage, layout, &placement, arena, error))
                return false;
        return_freed_memory(storage);
    }
    storage->layout = *layout;
    return send_directory(storage, error) && device_finish(storage->device, error);
}

void storage_free(Storage *storage)
{
    free(storage->prelude);
    free(storage->postlude);
    buffer_free(&storage->directory);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        buffer_free(&storage->arenas[field]);
        free(storage->copies[field]);
    }
}

uint64_t storage_bytes(const Storage *storage)
{
    uint64_t total = 0;
    for (Field field = 0; field < FIELD_COUNT; field++)
        total += compact_stored(storage, &storage->layout, field, storage->buffers[field]).size;
    return total;
}

static bool make_copy(Storage *storage, Field field, ShoalError *error)
{
    if (!storage->copies[field])
        storage->copies[field] = allocate(storage->buffers[field].size, 1, error);
    return storage->copies[field] != NULL;
}

static Draft draft_of_copies(const Storage *storage)
{
#define FIELD_COPY(type, name, extent, lifetime) storage->copies[FIELD_##name],
    return (Draft){SHOAL_FIELDS(FIELD_COPY) storage->layout};
}

static void *part_of_copy(const Storage *storage, Field field, uint32_t world)
{
    const size_t row = field_info[field].extent == PER_TABLE
                           ? 0
                           : storage->buffers[field].size / storage->world_count;
    return storage->copies[field] ? (char *)storage->copies[field] + world * row : NULL;
}

Draft storage_world_draft(const Storage *storage, uint32_t world)
{
    void *rows[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++)
        rows[field] = part_of_copy(storage, field, world);
#define FIELD_ROW_OF_WORLD(type, name, extent, lifetime) rows[FIELD_##name],
    return (Draft){SHOAL_FIELDS(FIELD_ROW_OF_WORLD) storage->layout};
}

bool storage_draft(Storage *storage, Draft *draft, ShoalError *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (is_drafted(field) && !make_copy(storage, field, error))
            return false;
    *draft = draft_of_copies(storage);
    return true;
}

void storage_draft_sizes(const Layout *layout, const size_t *lengths, size_t sizes[FIELD_COUNT])
{
    Storage one = {.world_count = 1};
    memcpy(one.lengths, lengths, sizeof one.lengths);
    for (Field field = 0; field < FIELD_COUNT; field++)
        sizes[field] = is_drafted(field) ? byte_count(&one, layout, field) : 0;
}

void storage_blank_tables(Storage *storage)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (is_drafted(field) && field_info[field].extent == PER_TABLE)
            memset(storage->copies[field], 0, storage->buffers[field].size);
}

/* Zeroes what no draft fills: the array, unless it is drafted, and the gap after it. */
static bool clear_undrafted(const Storage *storage, Field field, ShoalError *error)
{
    const Buffer array = compact_stored(storage, &storage->layout, field, storage->buffers[field]);
    const size_t limit = storage->arenas[arena_of(storage, field)].size,
                 first = array.offset + (is_drafted(field) ? array.size : 0),
                 next = aligned(array.offset + array.size);
    return buffer_clear(storage->device,
                        (Buffer){array.handle, (next < limit ? next : limit) - first, first},
                        error);
}

static bool upload_field(Storage *storage, Field field, ShoalError *error)
{
    const bool ok =
        !storage->copies[field] || !is_drafted(field) || storage_send(storage, field, error);
    free(storage->copies[field]);
    storage->copies[field] = NULL;
    return ok;
}

/* The arrays are first touched here, as their drafts are freed, so that a CPU never holds both. The
 * joints go first, since a compact batch's shrink the most. */
bool storage_upload(Storage *storage, ShoalError *error)
{
    bool ok = upload_field(storage, FIELD_joints, error);
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        ok = upload_field(storage, field, error);
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        ok = clear_undrafted(storage, field, error);
    storage->is_uploaded = true;
    return_freed_memory(storage);
    return ok;
}

void *storage_edit(Storage *storage, Field field, ShoalError *error)
{
    if (!storage->copy_is_current[field])
        storage->copy_is_current[field] =
            make_copy(storage, field, error) &&
            transfer_read(storage, field, storage->copies[field], error);
    return storage->copy_is_current[field] ? storage->copies[field] : NULL;
}

const void *storage_fetch(Storage *storage, Field field, ShoalError *error)
{
    return storage_edit(storage, field, error);
}

bool storage_prefetch(Storage *storage, const bool is_wanted[FIELD_COUNT], ShoalError *error)
{
    bool is_queued[FIELD_COUNT] = {false}, ok = true;
    for (Field field = 0; ok && field < FIELD_COUNT; field++) {
        is_queued[field] = is_wanted[field] && !storage->copy_is_current[field] &&
                           storage->buffers[field].size && !transfer_translates(storage, field);
        ok = !is_queued[field] || (make_copy(storage, field, error) &&
                                   buffer_queue_read(storage->device, storage->buffers[field],
                                                     storage->copies[field], error));
    }
    ok = device_finish(storage->device, ok ? error : NULL) && ok;
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        storage->copy_is_current[field] |= is_queued[field];
    return ok;
}

bool storage_send(Storage *storage, Field field, ShoalError *error)
{
    const WorldSettings *settings = storage->copies[FIELD_settings];
    for (uint32_t i = 0; field == FIELD_settings && i < storage->world_count; i++)
        storage->has_uneven_bodies |= settings[i].has_uneven_bodies > 0;
    storage->copy_is_changed[field] = false;
    return transfer_write(storage, field, storage->copies[field], error);
}

void *storage_change(Storage *storage, Field field, ShoalError *error)
{
    void *copy = storage_edit(storage, field, error);
    storage->copy_is_changed[field] |= copy != NULL;
    return copy;
}

void *storage_fetch_world(Storage *storage, Field field, uint32_t world, ShoalError *error)
{
    return storage_edit(storage, field, error) ? part_of_copy(storage, field, world) : NULL;
}

void *storage_change_world(Storage *storage, Field field, uint32_t world, ShoalError *error)
{
    return storage_change(storage, field, error) ? part_of_copy(storage, field, world) : NULL;
}

bool storage_flush(Storage *storage, ShoalError *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (storage->copy_is_changed[field] && !storage_send(storage, field, error))
            return false;
    return true;
}

void *storage_room(Storage *storage, Field field, ShoalError *error)
{
    return make_copy(storage, field, error) ? storage->copies[field] : NULL;
}

bool storage_redraft(Storage *storage, Draft *draft, ShoalError *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_info[field].lifetime != SCRATCH && !storage_edit(storage, field, error))
            return false;
    *draft = draft_of_copies(storage);
    return true;
}

void storage_blank_world(Storage *storage, uint32_t world)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const size_t row = storage->buffers[field].size / storage->world_count;
        if (field_info[field].lifetime != SCRATCH && field_info[field].extent != PER_TABLE &&
            !is_order(field))
            memset((char *)storage->copies[field] + world * row, 0, row);
    }
}

void storage_copy_world(Storage *storage, uint32_t from, uint32_t to)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const size_t row = storage->buffers[field].size / storage->world_count;
        char *rows = storage->copies[field];
        if (is_drafted(field) && field_info[field].extent != PER_TABLE)
            memcpy(rows + to * row, rows + from * row, row);
    }
}

static bool send_zeros(Storage *storage, Field field, ShoalError *error)
{
    if (!make_copy(storage, field, error))
        return false;
    memset(storage->copies[field], 0, storage->buffers[field].size);
    return storage_send(storage, field, error);
}

/* All bodies go back to their first slots, since a new world may have fewer. */
bool storage_send_redraft(Storage *storage, ShoalError *error)
{
    storage->is_reordered = false;
    bool ok = true;
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        if (is_order(field))
            ok = send_zeros(storage, field, error);
        else if (field_info[field].lifetime != SCRATCH)
            ok = storage_send(storage, field, error);
    return ok;
}

void storage_outdate_copies(Storage *storage)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        storage->copy_is_current[field] = false;
}

size_t storage_argument_count(const Storage *storage)
{
    return arena_count(storage) + 1;
}

bool storage_bind(const Storage *storage, Kernel kernel, const KernelArgument *others, size_t count,
                  ShoalError *error)
{
    static void *const null = NULL;
    const size_t arenas = arena_count(storage);
    KernelArgument arguments[FIELD_COUNT + 1];
    for (size_t i = 0; i < arenas; i++)
        arguments[i] =
            storage->arenas[i].size ? BUFFER_ARGUMENT(storage->arenas[i]) : VALUE_ARGUMENT(null);
    arguments[arenas] = BUFFER_ARGUMENT(storage->directory);
    return kernel_bind(kernel, 0, arguments, arenas + 1, error) &&
           kernel_bind(kernel, arenas + 1, others, count, error);
}

void storage_write_program(const Storage *storage, const char *schedule, Text *text)
{
    const Layout *layout = &storage->layout;
    const bool is_resident = strcmp(schedule, "resident") == 0;
    const bool is_for_gpu = strcmp(schedule, "launches") == 0;
    /* On a GPU, a world too small for tiles shares the program of those that have them. */
    const bool has_tiles =
        layout->tile_slots || (is_for_gpu && storage->sorts && layout->bears_loads);
    if (is_resident || is_for_gpu || strcmp(schedule, "crew") == 0)
        text_printf(text, "#define TEAMS\n#define WITH_SORT %d\n%s", storage->sorts,
                    has_tiles ? "#define WITH_TILES 1\n" : "");
    if (is_for_gpu && !layout->tree_slots)
        text_printf(text, "#define WITH_SINK_TREE 0\n");
    if (!is_resident)
        text_printf(text, "#define GRID\n");
    text_printf(text, "%s%s%s%s#include \"schedule/%s.cl\"\n%s",
                storage_is_elaborate(storage) ? "#define HAS_CONVEX\n#define HAS_JOINTS\n" : "",
                layout->bears_loads ? "" : "#define WITH_LOADS 0\n",
                layout->has_fine_positions ? "" : "#define WITH_FINE_POSITIONS 0\n",
                storage->prelude, schedule, storage->postlude);
}

bool storage_build(const Storage *storage, const char *schedule, uint32_t number,
                   uint32_t group_size, Program *program, ShoalError *error)
{
    Text text = {0};
    text_printf(&text, "#undef WIDTH\n#define WIDTH %u\n#define PROGRAM %u\n", storage->width,
                number);
    storage_write_program(storage, schedule, &text);
    const bool ok = text_check(&text, error) &&
                    program_build(storage->device, text.data, group_size, program, error);
    text_free(&text);
    return ok;
}
