/* The container of a checkpoint: named sections, and a checksum of them all. docs/checkpoints.md
 * gives the layout. */
#ifndef SHOAL_CHECKPOINT_CHECKPOINT_FILE_H
#define SHOAL_CHECKPOINT_CHECKPOINT_FILE_H

#include <stdint.h>

#include "base/file.h"

enum {
    SECTION_NAME_BYTES = 32
};

typedef struct CheckpointWriter {
    Output output;
    uint64_t checksum;
    size_t item_size; /* Of the section being written. */
} CheckpointWriter;

/* After a failure of any of these, call output_abandon. */
bool checkpoint_begin(CheckpointWriter *writer, const char *path, ShoalError *error);
/* Exactly `row_count` rows must follow. */
bool checkpoint_add_section(CheckpointWriter *writer, const char *name, size_t item_size,
                            uint32_t row_count, ShoalError *error);
bool checkpoint_add_row(CheckpointWriter *writer, const void *items, uint64_t count,
                        ShoalError *error);
bool checkpoint_commit(CheckpointWriter *writer, ShoalError *error);

typedef struct Section {
    const char *name;
    size_t item_size;
    uint32_t row_count;
    uint64_t longest_row;
    const char *rows; /* Those that have not been taken. */
} Section;

typedef struct SectionRow {
    const char *items; /* Not aligned. */
    uint64_t count;
} SectionRow;

typedef struct CheckpointReader {
    char *bytes;
    Section *sections;
    size_t section_count;
} CheckpointReader;

/* Reads the file, and checks its kind, version, checksum and lengths. Messages start with the path.
 * The reader needs closing even after a failure. */
bool checkpoint_open(CheckpointReader *reader, const char *path, ShoalError *error);
void checkpoint_close(CheckpointReader *reader);

/* One with no name if the file lacks it. */
Section checkpoint_find(const CheckpointReader *reader, const char *name);
/* Past the last row, and in a section that the file lacks, rows are empty. */
SectionRow section_take_row(Section *section);

#endif
