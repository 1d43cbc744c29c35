/* A checkpoint does not depend on the device: runs are stored one after another, without spare
 * slots, and with bodies numbered within their own world. */
#include "io/checkpoint/checkpoint.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/capacity.h"
#include "model/identity.h"

#define IDENTITY_SECTION "identity"

#define CHECK_NAME(type, name, extent, lifetime)                                                   \
    _Static_assert(sizeof #name <= SECTION_NAME_BYTES, "too long for a section");
SHOAL_FIELDS(CHECK_NAME)

static bool is_saved(Field field)
{
    return field_info[field].lifetime == STARTED || field_info[field].lifetime == KEPT;
}

static size_t slots_of(const Batch *batch, Field field)
{
    return batch->storage.buffers[field].size / field_info[field].item_size /
           batch->storage.world_count;
}

static bool grows(Field field)
{
    const Extent extent = field_info[field].extent;
    return extent == PER_PAIR || extent == PER_CONTACT || extent == PER_SLEEP_CONTACT ||
           extent == PER_LOADED_CONTACT || extent == PER_RICH_CONTACT;
}

static size_t items_in_use(const Batch *batch, Field field, uint32_t world)
{
    const size_t slots = slots_of(batch, field);
    switch (field_info[field].extent) {
    case PER_BODY:
    case PER_FINE_BODY:
    case PER_LOADED_BODY:
    case PER_SENSED_BODY:
    case PER_SLEEPER:
    case PER_FEATURE_BODY:
        return slots ? batch->body_count : 0;
    case PER_PAIR:
        return batch->worlds[world].pair_count;
    case PER_CONTACT:
    case PER_LOADED_CONTACT:
    case PER_RICH_CONTACT:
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
    const Buffer buffer = batch->storage.buffers[field];
    char *array = allocate(buffer.size, 1, error);
    if (array && buffer_read(batch->storage.device, buffer, array, buffer.size, error))
        return array;
    free(array);
    return NULL;
}

static bool save_field(const Batch *batch, Field field, CheckpointWriter *writer, ShoalError *error)
{
    const FieldInfo *info = &field_info[field];
    char *array = read_array(batch, field, error);
    bool ok = array &&
              checkpoint_add_section(writer, info->name, info->item_size, batch->run_count, error);
    for (uint32_t run = 0; ok && run < batch->run_count; run++) {
        const uint32_t world = batch_world(batch, run);
        char *row = array + world * slots_of(batch, field) * info->item_size;
        const size_t count = items_in_use(batch, field, world);
        renumber(batch, field, world, row, count, true);
        ok = checkpoint_add_row(writer, row, count, error);
    }
    free(array);
    return ok;
}

bool checkpoint_save(const Batch *batch, const char *identity, const Annex *annexes,
                     const char *path, ShoalError *error)
{
    if (!batch_check_sound(batch, error))
        return false;
    CheckpointWriter writer;
    bool ok = checkpoint_begin(&writer, path, error) &&
              checkpoint_add_section(&writer, IDENTITY_SECTION, 1, 1, error) &&
              checkpoint_add_row(&writer, identity, strlen(identity) + 1, error);
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        ok = !is_saved(field) || batch->storage.buffers[field].size == 0 ||
             save_field(batch, field, &writer, error);
    for (const Annex *annex = annexes; ok && annex && annex->name; annex++)
        ok = annex->bytes.length == 0 ||
             (checkpoint_add_section(&writer, annex->name, 1, 1, error) &&
              checkpoint_add_row(&writer, annex->bytes.data, annex->bytes.length, error));
    ok = ok && checkpoint_commit(&writer, error);
    output_abandon(&writer.output);
    return ok;
}

const char *checkpoint_identity(const CheckpointReader *reader)
{
    Section section = checkpoint_find(reader, IDENTITY_SECTION);
    const SectionRow saved = section_take_row(&section);
    return saved.count > 0 && saved.items[saved.count - 1] == '\0' ? saved.items : NULL;
}

static bool check_identity(const CheckpointReader *reader, const char *identity, ShoalError *error)
{
    const char *saved = checkpoint_identity(reader);
    if (!saved)
        return BAD_INPUT(error, "the checkpoint does not say what it is of; use an earlier one");
    return identity_check(saved, identity, "checkpoint", "resume with the same input and settings",
                          error);
}

static bool fits(const Batch *batch, Field field, Section section)
{
    bool ok = section.row_count == batch->run_count;
    for (uint32_t run = 0; ok && run < batch->run_count; run++) {
        const uint64_t count = section_take_row(&section).count;
        ok = grows(field) ? count < INT32_MAX / 2 && slots_of(batch, field) > 0
                          : count == items_in_use(batch, field, 0);
    }
    return ok;
}

static bool check_section(const Batch *batch, Section section, ShoalError *error)
{
    Field field = 0;
    while (field < FIELD_COUNT && strcmp(field_info[field].name, section.name) != 0)
        field++;
    if (field == FIELD_COUNT || !is_saved(field) || section.item_size > field_info[field].item_size)
        return BAD_INPUT(
            error,
            "the checkpoint's \"%s\" holds state that this shoal does not know; update shoal",
            section.name);
    return fits(batch, field, section) ||
           BAD_INPUT(error, "the checkpoint's \"%s\" does not fit this run; use an earlier one",
                     section.name);
}

static bool take_if_annex(Section section, Annex *annexes)
{
    for (Annex *annex = annexes; annex && annex->name; annex++)
        if (strcmp(section.name, annex->name) == 0) {
            const SectionRow row = section_take_row(&section);
            text_append(&annex->bytes, row.items, row.count * section.item_size);
            return true;
        }
    return false;
}

/* Checks every section before anything changes, and finds the room that they need. */
static bool survey(const Batch *batch, const CheckpointReader *reader, Annex *annexes,
                   Layout *layout, ShoalError *error)
{
    for (const Section *section = reader->sections;
         section < reader->sections + reader->section_count; section++)
        if (strcmp(section->name, IDENTITY_SECTION) != 0 && !take_if_annex(*section, annexes) &&
            !check_section(batch, *section, error))
            return false;
    uint64_t pairs = 0, contacts = 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const uint64_t longest = checkpoint_find(reader, field_info[field].name).longest_row;
        uint64_t *most = field_info[field].extent == PER_PAIR ? &pairs : &contacts;
        if (grows(field) && longest > *most)
            *most = longest;
    }
    *layout = capacity_for_lists(&batch->storage, pairs, contacts);
    return true;
}

/* An earlier release's records may be shorter. */
static void copy_items(char *items, size_t item_size, SectionRow saved, size_t saved_size)
{
    for (size_t i = 0; i < saved.count; i++) {
        memcpy(items + i * item_size, saved.items + i * saved_size, saved_size);
        memset(items + i * item_size + saved_size, 0, item_size - saved_size);
    }
}

/* The scenery and the empty worlds of a STARTED array are not in the file. */
static bool load_field(Batch *batch, Field field, Section section, ShoalError *error)
{
    const FieldInfo *info = &field_info[field];
    const Buffer buffer = batch->storage.buffers[field];
    /* Low parts would not belong to the positions of a file that has none. */
    const bool starts_blank = info->lifetime == KEPT || field == FIELD_position_low;
    char *array = starts_blank ? allocate(buffer.size, 1, error) : read_array(batch, field, error);
    for (uint32_t run = 0; array && run < batch->run_count; run++) {
        const uint32_t world = batch_world(batch, run);
        char *row = array + world * slots_of(batch, field) * info->item_size;
        const SectionRow saved = section_take_row(&section);
        copy_items(row, info->item_size, saved, section.item_size);
        renumber(batch, field, world, row, saved.count, false);
    }
    const bool ok = array && buffer_write(batch->storage.device, buffer, array, buffer.size, error);
    free(array);
    return ok;
}

static bool load_sections(Batch *batch, const char *identity, Annex *annexes,
                          const CheckpointReader *reader, ShoalError *error)
{
    Layout layout;
    if (!check_identity(reader, identity, error) ||
        !survey(batch, reader, annexes, &layout, error) ||
        !storage_check_room(&batch->storage, &layout, error))
        return false;
    bool ok = storage_fit(&batch->storage, &layout, error);
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        ok = !is_saved(field) ||
             load_field(batch, field, checkpoint_find(reader, field_info[field].name), error);
    batch->is_broken = !ok || !batch_resume(batch, error);
    return !batch->is_broken;
}

bool checkpoint_load(Batch *batch, const char *identity, Annex *annexes, const char *path,
                     ShoalError *error)
{
    CheckpointReader reader;
    bool ok = checkpoint_open(&reader, path, error);
    if (ok && !(ok = load_sections(batch, identity, annexes, &reader, error)))
        error_prefix(error, "%s", path);
    checkpoint_close(&reader);
    return ok;
}

bool checkpoint_inspect(const Batch *batch, const char *identity, const char *path,
                        ShoalCheckpointInfo *found, ShoalError *error)
{
    CheckpointReader reader;
    const bool ok = checkpoint_open(&reader, path, error);
    const uint64_t bodies = checkpoint_find(&reader, field_info[FIELD_position].name).longest_row;
    *found = (ShoalCheckpointInfo){.relative_size =
                                       (double)bodies / (batch->body_count ? batch->body_count : 1),
                                   .is_same_run = ok && check_identity(&reader, identity, NULL)};
    Section worlds = checkpoint_find(&reader, field_info[FIELD_worlds].name);
    while (ok && worlds.row_count > 0) {
        const SectionRow row = section_take_row(&worlds);
        uint32_t step = 0;
        if (row.count * worlds.item_size >= offsetof(WorldState, step) + sizeof step)
            memcpy(&step, row.items + offsetof(WorldState, step), sizeof step);
        found->steps += step;
    }
    checkpoint_close(&reader);
    return ok;
}
