/* The container of a checkpoint: a section for each named quantity, and a checksum of them all.
 * docs/checkpoints.md gives the layout. */
#ifndef SHOAL_CHECKPOINT_CHECKPOINT_FILE_H
#define SHOAL_CHECKPOINT_CHECKPOINT_FILE_H

#include <stdint.h>

#include "base/file.h"
#include "base/quantity.h"

enum {
    SECTION_NAME_BYTES = 64
};

typedef struct SectionName {
    char text[SECTION_NAME_BYTES];
} SectionName;

/* "" for a quantity that is not stored. */
SectionName section_name(const RecordType *type, const Quantity *quantity);

typedef struct CheckpointWriter {
    Output output;
    Text *bytes; /* In its place, or NULL. */
    uint64_t checksum;
    Quantity quantity; /* Of the section being written. */
} CheckpointWriter;

/* After a failure of any of these, call output_abandon. */
bool checkpoint_begin(CheckpointWriter *writer, const char *path, ShoalError *error);
/* The same into memory. It needs no abandoning. */
bool checkpoint_begin_in(CheckpointWriter *writer, Text *bytes);
/* Exactly `row_count` rows must follow. */
bool checkpoint_add_section(CheckpointWriter *writer, const char *name, Quantity quantity,
                            uint32_t row_count, ShoalError *error);
/* Takes the section's quantity from each record. */
bool checkpoint_add_row(CheckpointWriter *writer, const void *records, size_t record_size,
                        uint64_t count, ShoalError *error);
bool checkpoint_commit(CheckpointWriter *writer, ShoalError *error);

typedef struct Section {
    SectionName name;
    Quantity quantity; /* Within an item, which in version 1 holds others too. */
    size_t item_size;
    uint32_t row_count;
    uint64_t longest_row;
    const char *rows; /* Those that have not been taken. */
} Section;

typedef struct SectionRow {
    const char *items; /* Not aligned. */
    uint64_t count;
} SectionRow;

typedef ARRAY_OF(Section) Sections;

/* It shows a file of any version as one of the newest. */
typedef struct CheckpointReader {
    char *bytes;
    Sections sections;
} CheckpointReader;

/* Reads the file, and checks its kind, version, checksum and lengths. Messages start with the path.
 * The reader needs closing even after a failure. */
bool checkpoint_open(CheckpointReader *reader, const char *path, ShoalError *error);
/* The same for bytes that outlast the reader. */
bool checkpoint_open_bytes(CheckpointReader *reader, const char *bytes, size_t size,
                           ShoalError *error);
void checkpoint_close(CheckpointReader *reader);

/* One whose `rows` is NULL if the file lacks it. */
Section checkpoint_find(const CheckpointReader *reader, const char *name);
/* Past the last row, and in a section that the file lacks, rows are empty. */
SectionRow section_take_row(Section *section);

/* The type's quantity that the section is of and fits into, or NULL. */
const Quantity *section_place(const Section *section, const RecordType *type);
/* Takes a row into that quantity of as many records. */
void section_read_row(Section *section, const Quantity *place, void *records, size_t record_size);
bool section_is_zero(Section section);

#endif
