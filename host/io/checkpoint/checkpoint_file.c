#include "io/checkpoint/checkpoint_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"

#define MAX_FILE_BYTES ((size_t)1 << 37)

enum {
    MAX_SECTIONS = 4096
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are written as they lie");

typedef struct Header {
    char magic[12]; /* Its line ends show up a transfer as text. */
    uint32_t version;
} Header;

static const Header header = {{'S', 'H', 'O', 'A', 'L', 'C', 'K', 'P', '\r', '\n', '\032', '\n'},
                              1};

typedef struct SectionHeader {
    char name[SECTION_NAME_BYTES];
    uint32_t item_size;
    uint32_t row_count;
} SectionHeader;

static bool put(CheckpointWriter *writer, const void *data, size_t size, ShoalError *error)
{
    writer->checksum = hash_bytes(writer->checksum, data, size);
    return output_write(&writer->output, data, size, error);
}

bool checkpoint_begin(CheckpointWriter *writer, const char *path, ShoalError *error)
{
    writer->checksum = HASH_START;
    return output_open(&writer->output, path, error) && put(writer, &header, sizeof header, error);
}

bool checkpoint_add_section(CheckpointWriter *writer, const char *name, size_t item_size,
                            uint32_t row_count, ShoalError *error)
{
    SectionHeader section = {.item_size = (uint32_t)item_size, .row_count = row_count};
    snprintf(section.name, sizeof section.name, "%s", name);
    writer->item_size = item_size;
    return put(writer, &section, sizeof section, error);
}

bool checkpoint_add_row(CheckpointWriter *writer, const void *items, uint64_t count,
                        ShoalError *error)
{
    return put(writer, &count, sizeof count, error) &&
           put(writer, items, writer->item_size * count, error);
}

bool checkpoint_commit(CheckpointWriter *writer, ShoalError *error)
{
    return output_write(&writer->output, &writer->checksum, sizeof writer->checksum, error) &&
           output_commit(&writer->output, error);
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

/* Returns the section's end, or NULL if that is not within the file. */
static const char *measure_section(Section *section, const char *next, const char *end)
{
    SectionHeader found;
    if ((size_t)(end - next) < sizeof found)
        return NULL;
    memcpy(&found, next, sizeof found);
    if (found.item_size == 0 || found.name[sizeof found.name - 1] != '\0')
        return NULL;
    *section = (Section){next, found.item_size, found.row_count, 0, next + sizeof found};
    next = section->rows;
    for (uint32_t row = 0; row < found.row_count; row++) {
        uint64_t count;
        if ((size_t)(end - next) < sizeof count)
            return NULL;
        memcpy(&count, next, sizeof count);
        next += sizeof count;
        if (count > (size_t)(end - next) / found.item_size)
            return NULL;
        next += count * found.item_size;
        section->longest_row = count > section->longest_row ? count : section->longest_row;
    }
    return next;
}

static bool list_sections(CheckpointReader *reader, size_t size)
{
    uint64_t checksum;
    if (size < sizeof header + sizeof checksum)
        return false;
    size -= sizeof checksum;
    const char *next = reader->bytes + sizeof header, *end = reader->bytes + size;
    memcpy(&checksum, end, sizeof checksum);
    if (checksum != hash_bytes(HASH_START, reader->bytes, size))
        return false;
    while (next && next < end && reader->section_count < MAX_SECTIONS)
        next = measure_section(&reader->sections[reader->section_count++], next, end);
    for (Section *s = reader->sections; next == end && s < reader->sections + reader->section_count;
         s++)
        s->name = !strcmp(s->name, "memories")       ? "contact_cache"
                  : !strcmp(s->name, "first_memory") ? "first_cached"
                                                     : s->name;
    return next == end;
}

bool checkpoint_open(CheckpointReader *reader, const char *path, ShoalError *error)
{
    *reader = (CheckpointReader){0};
    size_t size;
    return check_header(path, error) &&
           (reader->bytes = file_read(path, MAX_FILE_BYTES, &size, error)) &&
           (reader->sections = allocate(MAX_SECTIONS, sizeof *reader->sections, error)) &&
           (list_sections(reader, size) ||
            BAD_INPUT(
                error,
                "%s: the checkpoint is damaged or cut short; copy it again, or use an earlier one",
                path));
}

void checkpoint_close(CheckpointReader *reader)
{
    free(reader->bytes);
    free(reader->sections);
    *reader = (CheckpointReader){0};
}

Section checkpoint_find(const CheckpointReader *reader, const char *name)
{
    for (size_t i = 0; i < reader->section_count; i++)
        if (strcmp(reader->sections[i].name, name) == 0)
            return reader->sections[i];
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
