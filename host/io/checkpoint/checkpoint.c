#include "io/checkpoint/checkpoint.h"

#include <string.h>

#include "base/error.h"
#include "io/checkpoint/maker.h"
#include "io/checkpoint/state_arrays.h"
#include "io/checkpoint/state_types.h"
#include "model/identity.h"

#define IDENTITY_SECTION "identity"
#define VERSION_SECTION CACHE_PREFIX "version"

/* Raise it when what a cache holds comes to mean something else. A file with none has 1. */
static const uint32_t cache_version = 1;

DEFINE_RECORD_TYPE(identity_type, char, IDENTITY_SECTION, WHOLE_RECORD)
DEFINE_RECORD_TYPE(maker_type, char, MAKER_SECTION, WHOLE_RECORD)
DEFINE_RECORD_TYPE(version_type, uint32_t, VERSION_SECTION, WHOLE_RECORD)

static bool save_records(CheckpointWriter *writer, const RecordType *type, const void *records,
                         size_t count, ShoalError *error)
{
    for (size_t i = 0; count > 0 && i < type->count; i++) {
        const SectionName name = section_name(type, &type->quantities[i]);
        if (*name.text &&
            !(checkpoint_add_section(writer, name.text, type->quantities[i], 1, error) &&
              checkpoint_add_row(writer, records, type->size, count, error)))
            return false;
    }
    return true;
}

bool checkpoint_save(const Batch *batch, const char *identity, const RecordList *lists,
                     const char *path, ShoalError *error)
{
    if (!batch_check_sound(batch, error))
        return false;
    const DeviceLabel maker = device_label(shoal_device_info(batch->storage.device));
    CheckpointWriter writer;
    bool ok = checkpoint_begin(&writer, path, error) &&
              save_records(&writer, identity_type(), identity, strlen(identity) + 1, error) &&
              save_records(&writer, maker_type(), maker.text, strlen(maker.text) + 1, error) &&
              save_records(&writer, version_type(), &cache_version, 1, error) &&
              state_arrays_save(batch, &writer, error);
    for (const RecordList *list = lists; ok && list && list->type; list++)
        ok = array_check(list->records, error) &&
             save_records(&writer, list->type, list->records->items, list->records->count, error);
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

static bool has_cache_version(Section section)
{
    uint32_t version = 0;
    const Quantity *place = section_place(&section, version_type());
    if (place && section.longest_row == 1)
        section_read_row(&section, place, &version, sizeof version);
    return version == cache_version;
}

/* The list whose records the section is of, or NULL. */
static const RecordList *list_for(const Section *section, const RecordList *lists)
{
    for (const RecordList *list = lists; list && list->type; list++)
        if (section_place(section, list->type))
            return list;
    return NULL;
}

static bool read_into_list(Section section, const RecordList *list, ShoalError *error)
{
    Array *records = list->records;
    if (section.row_count != 1 || (records->count && records->count != section.longest_row))
        return BAD_INPUT(error, "the checkpoint's \"%s\" does not fit this run; use an earlier one",
                         section.name.text);
    array_append(records, NULL, section.longest_row - records->count, list->type->size);
    if (!array_check(records, error))
        return false;
    section_read_row(&section, section_place(&section, list->type), records->items,
                     list->type->size);
    return true;
}

/* Checks every section before the batch changes. Caches are kept only if all of them will do. */
static bool survey(const Batch *batch, const CheckpointReader *reader, const RecordList *lists,
                   bool *keeps_caches, ShoalError *error)
{
    const Section version = checkpoint_find(reader, VERSION_SECTION);
    *keeps_caches = version.rows ? has_cache_version(version) : cache_version == 1;
    FOR_EACH_ITEM (const Section, section, &reader->sections) {
        const char *name = section->name.text;
        const RecordList *list = list_for(section, lists);
        if (!strcmp(name, IDENTITY_SECTION) || !strcmp(name, VERSION_SECTION) ||
            !strcmp(name, MAKER_SECTION))
            continue;
        if (is_cache(name))
            *keeps_caches &= state_arrays_check(batch, section, NULL);
        else if (!(list ? read_into_list(*section, list, error)
                        : state_arrays_check(batch, section, error)))
            return false;
    }
    return true;
}

bool checkpoint_load(Batch *batch, const char *identity, const RecordList *lists, const char *path,
                     ShoalError *error)
{
    CheckpointReader reader;
    const bool is_open = checkpoint_open(&reader, path, error);
    bool keeps_caches;
    const bool ok = is_open && check_identity(&reader, identity, error) &&
                    survey(batch, &reader, lists, &keeps_caches, error) &&
                    state_arrays_load(batch, &reader, keeps_caches, error);
    if (ok)
        device_note_change(batch->storage.device, checkpoint_maker(&reader));
    if (is_open && !ok)
        error_prefix(error, "%s", path);
    checkpoint_close(&reader);
    return ok;
}

bool checkpoint_pack(const Batch *batch, Text *bytes, ShoalError *error)
{
    CheckpointWriter writer;
    return batch_check_sound(batch, error) && checkpoint_begin_in(&writer, bytes) &&
           save_records(&writer, version_type(), &cache_version, 1, error) &&
           state_arrays_save(batch, &writer, error) && checkpoint_commit(&writer, error);
}

bool checkpoint_unpack(Batch *batch, const char *bytes, size_t size, ShoalError *error)
{
    CheckpointReader reader;
    bool keeps_caches;
    const bool ok = checkpoint_open_bytes(&reader, bytes, size, error) &&
                    survey(batch, &reader, NULL, &keeps_caches, error) &&
                    state_arrays_load(batch, &reader, keeps_caches, error);
    checkpoint_close(&reader);
    return ok;
}

bool checkpoint_inspect(const Batch *batch, const char *identity, const char *path,
                        ShoalCheckpointInfo *found, ShoalError *error)
{
    CheckpointReader reader;
    const bool ok = checkpoint_open(&reader, path, error);
    const uint64_t bodies = checkpoint_find(&reader, "body.position").longest_row;
    *found = (ShoalCheckpointInfo){.relative_size =
                                       (double)bodies / (batch->body_count ? batch->body_count : 1),
                                   .is_same_run = ok && check_identity(&reader, identity, NULL)};
    Section steps = checkpoint_find(&reader, "world.step");
    while (ok && steps.row_count > 0 && steps.longest_row == 1 && steps.quantity.size == 4) {
        uint32_t step = 0;
        section_read_row(&steps, &(Quantity){.size = sizeof step}, &step, sizeof step);
        found->steps += step;
    }
    checkpoint_close(&reader);
    return ok;
}
