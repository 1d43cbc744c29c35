#include "io/checkpoint/checkpoint_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "io/checkpoint/version1.h"

#define MAX_FILE_BYTES ((size_t)1 << 37)

enum {
    MAX_SECTIONS = 4096,
    VERSION_1_NAME_BYTES = 32,
    GATHERED_BYTES = 1 << 14
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are written as they lie");

typedef struct Header {
    char magic[12]; /* Its line ends show up a transfer as text. */
    uint32_t version;
} Header;

static const Header header = {{'S', 'H', 'O', 'A', 'L', 'C', 'K', 'P', '\r', '\n', '\032', '\n'},
                              2};

typedef struct SectionHeader {
    char name[SECTION_NAME_BYTES];
    char scalar[4];
    uint32_t components;
    uint32_t row_count;
} SectionHeader;

static const char scalar_names[SCALAR_COUNT][4] = {
    [SCALAR_U8] = "u8",   [SCALAR_I32] = "i32", [SCALAR_U32] = "u32",
    [SCALAR_U64] = "u64", [SCALAR_F32] = "f32", [SCALAR_F64] = "f64"};

SectionName section_name(const RecordType *type, const Quantity *quantity)
{
    SectionName name = {""};
    if (!strstr(quantity->name, "unused"))
        snprintf(name.text, sizeof name.text, "%s%s%s", type->name, *quantity->name ? "." : "",
                 quantity->name);
    return name;
}

static bool put(CheckpointWriter *writer, const void *data, size_t size, ShoalError *error)
{
    writer->checksum = hash_bytes(writer->checksum, data, size);
    if (writer->bytes)
        text_append(writer->bytes, data, size);
    return writer->bytes || output_write(&writer->output, data, size, error);
}

bool checkpoint_begin(CheckpointWriter *writer, const char *path, ShoalError *error)
{
    writer->checksum = HASH_START;
    writer->bytes = NULL;
    return output_open(&writer->output, path, error) && put(writer, &header, sizeof header, error);
}

bool checkpoint_begin_in(CheckpointWriter *writer, Text *bytes)
{
    writer->checksum = HASH_START;
    writer->bytes = bytes;
    return put(writer, &header, sizeof header, NULL);
}

bool checkpoint_add_section(CheckpointWriter *writer, const char *name, Quantity quantity,
                            uint32_t row_count, ShoalError *error)
{
    SectionHeader section = {.components = (uint32_t)(quantity.size / scalar_size(quantity.scalar)),
                             .row_count = row_count};
    snprintf(section.name, sizeof section.name, "%s", name);
    memcpy(section.scalar, scalar_names[quantity.scalar], sizeof section.scalar);
    writer->quantity = quantity;
    return put(writer, &section, sizeof section, error);
}

bool checkpoint_add_row(CheckpointWriter *writer, const void *records, size_t record_size,
                        uint64_t count, ShoalError *error)
{
    const size_t size = writer->quantity.size, offset = writer->quantity.offset;
    bool ok = put(writer, &count, sizeof count, error);
    if (size == record_size)
        return ok && put(writer, records, size * count, error);
    char gathered[GATHERED_BYTES];
    size_t length = 0;
    for (uint64_t i = 0; ok && i < count; i++) {
        const char *value = (const char *)records + i * record_size + offset;
        if (length + size > sizeof gathered) {
            ok = put(writer, gathered, length, error) && put(writer, value, size, error);
            length = 0;
        } else {
            memcpy(gathered + length, value, size);
            length += size;
        }
    }
    return ok && (length == 0 || put(writer, gathered, length, error));
}

bool checkpoint_commit(CheckpointWriter *writer, ShoalError *error)
{
    const uint64_t checksum = writer->checksum;
    return put(writer, &checksum, sizeof checksum, error) &&
           (writer->bytes ? text_check(writer->bytes, error)
                          : output_commit(&writer->output, error));
}

/* Before the rest is read, so that a huge file of another kind is refused at once. */
static bool check_header(const char *path, ShoalError *error)
{
    Header found = {0};
    if (!file_read_start(path, &found, sizeof found, error))
        return false;
    if (memcmp(found.magic, header.magic, strlen("SHOALCKP")) != 0)
        return BAD_INPUT(error, "%s: not a checkpoint; name a file that --checkpoint wrote", path);
    if (memcmp(found.magic, header.magic, sizeof found.magic) != 0 || found.version == 0)
        return BAD_INPUT(error,
                         "%s: the checkpoint is damaged or cut short, perhaps by a transfer as "
                         "text; copy it again as binary",
                         path);
    return found.version <= header.version ||
           BAD_INPUT(error,
                     "%s: the checkpoint is in format version %u, but this shoal reads up to %u; "
                     "update shoal",
                     path, found.version, header.version);
}

static bool read_heading(Cursor *cursor, Section *section)
{
    SectionHeader found;
    if (!CURSOR_READ(cursor, found))
        return false;
    Scalar scalar = 0;
    while (scalar < SCALAR_COUNT && memcmp(found.scalar, scalar_names[scalar], 4) != 0)
        scalar++;
    memcpy(section->name.text, found.name, sizeof found.name);
    section->item_size = found.components * scalar_size(scalar);
    section->quantity = (Quantity){"", scalar, 0, section->item_size};
    section->row_count = found.row_count;
    return scalar < SCALAR_COUNT;
}

static bool read_heading_of_version_1(Cursor *cursor, Section *section)
{
    uint32_t item_size;
    if (!cursor_read(cursor, section->name.text, VERSION_1_NAME_BYTES) ||
        !CURSOR_READ(cursor, item_size) || !CURSOR_READ(cursor, section->row_count))
        return false;
    section->item_size = item_size;
    section->quantity = (Quantity){"", SCALAR_U8, 0, item_size};
    return true;
}

/* False if they are not all within the file. */
static bool measure_rows(Cursor *cursor, Section *section)
{
    section->rows = cursor->at;
    for (uint32_t row = 0; row < section->row_count; row++) {
        uint64_t count;
        if (!CURSOR_READ(cursor, count) || count > cursor->left / section->item_size)
            return false;
        cursor_take(cursor, count * section->item_size);
        section->longest_row = count > section->longest_row ? count : section->longest_row;
    }
    return true;
}

/* A message may have to show it. */
static bool is_name(const SectionName *name)
{
    const size_t length = strnlen(name->text, sizeof name->text);
    for (size_t i = 0; i < length; i++)
        if (name->text[i] <= ' ' || name->text[i] > '~')
            return false;
    return length > 0 && length < sizeof name->text;
}

static bool list_sections(CheckpointReader *reader, const char *bytes, size_t size)
{
    uint64_t checksum;
    Header found;
    Cursor cursor = {bytes, size > sizeof checksum ? size - sizeof checksum : 0};
    if (!CURSOR_READ(&cursor, found))
        return false;
    memcpy(&checksum, cursor.at + cursor.left, sizeof checksum);
    if (checksum != hash_bytes(HASH_START, bytes, size - sizeof checksum))
        return false;
    while (cursor.left > 0 && reader->sections.count < MAX_SECTIONS) {
        Section section = {0};
        if (!(found.version == 1 ? read_heading_of_version_1 : read_heading)(&cursor, &section) ||
            !is_name(&section.name) || section.item_size == 0 || !measure_rows(&cursor, &section))
            return false;
        if (found.version == 1)
            version1_split(&section, &reader->sections);
        else
            ARRAY_ADD(&reader->sections, section);
    }
    return cursor.left == 0;
}

bool checkpoint_open(CheckpointReader *reader, const char *path, ShoalError *error)
{
    *reader = (CheckpointReader){0};
    size_t size;
    return check_header(path, error) &&
           (reader->bytes = file_read(path, MAX_FILE_BYTES, &size, error)) &&
           (list_sections(reader, reader->bytes, size) ||
            BAD_INPUT(
                error,
                "%s: the checkpoint is damaged or cut short; copy it again, or use an earlier one",
                path)) &&
           array_check(&reader->sections.any, error);
}

bool checkpoint_open_bytes(CheckpointReader *reader, const char *bytes, size_t size,
                           ShoalError *error)
{
    *reader = (CheckpointReader){0};
    return (list_sections(reader, bytes, size) ||
            BAD_INPUT(error, "the checkpoint is damaged; use an earlier one")) &&
           array_check(&reader->sections.any, error);
}

void checkpoint_close(CheckpointReader *reader)
{
    free(reader->bytes);
    array_free(&reader->sections.any);
    *reader = (CheckpointReader){0};
}

Section checkpoint_find(const CheckpointReader *reader, const char *name)
{
    FOR_EACH_ITEM (const Section, section, &reader->sections)
        if (strcmp(section->name.text, name) == 0)
            return *section;
    return (Section){0};
}

SectionRow section_take_row(Section *section)
{
    SectionRow row = {0};
    if (section->row_count == 0)
        return row;
    memcpy(&row.count, section->rows, sizeof row.count);
    row.items = section->rows + sizeof row.count;
    section->rows = row.items + row.count * section->item_size;
    section->row_count--;
    return row;
}

/* A vector may have gained components since. */
const Quantity *section_place(const Section *section, const RecordType *type)
{
    if (strncmp(section->name.text, type->name, strlen(type->name)) != 0)
        return NULL;
    for (const Quantity *place = type->quantities; place && place < type->quantities + type->count;
         place++)
        if (strcmp(section_name(type, place).text, section->name.text) == 0 &&
            place->scalar == section->quantity.scalar && place->size >= section->quantity.size)
            return place;
    return NULL;
}

void section_read_row(Section *section, const Quantity *place, void *records, size_t record_size)
{
    const SectionRow row = section_take_row(section);
    for (uint64_t i = 0; i < row.count; i++)
        memcpy((char *)records + i * record_size + place->offset,
               row.items + i * section->item_size + section->quantity.offset,
               section->quantity.size);
}

bool section_is_zero(Section section)
{
    while (section.row_count > 0) {
        const SectionRow row = section_take_row(&section);
        for (uint64_t i = 0; i < row.count * section.item_size; i++)
            if (row.items[i] != 0)
                return false;
    }
    return true;
}
