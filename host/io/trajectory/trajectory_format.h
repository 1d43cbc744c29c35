/* What each format of trajectory provides, and what it can use. Its messages leave out the path. */
#ifndef SHOAL_TRAJECTORY_TRAJECTORY_FORMAT_H
#define SHOAL_TRAJECTORY_TRAJECTORY_FORMAT_H

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"
#include "io/trajectory/trajectory_file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary frames are written as they lie");

typedef struct TrajectoryFormat {
    /* Fills the legend, marks each whole frame, and sets `end`. */
    bool (*scan)(TrajectoryFile *file, ShoalError *error);
    /* Fills the time and the bodies, for which there is room. NULL if frames cannot be read. */
    bool (*read)(const TrajectoryFile *file, size_t index, Frame *frame, ShoalError *error);
    /* Writes at `end`, and moves it on. The first frame brings the file's header. */
    bool (*append)(TrajectoryFile *file, const Frame *frame, ShoalError *error);
} TrajectoryFormat;

typedef struct FrameMark {
    uint64_t step;
    uint64_t place; /* The format's own way back to the frame. */
    size_t body_count;
} FrameMark;

struct TrajectoryFile {
    const TrajectoryFormat *format;
    char *path;
    FILE *stream;  /* NULL until a new file has its first frame. */
    uint64_t size; /* When it was opened. */
    uint64_t end;
    Legend legend;
    FrameMark *marks;
    size_t frame_count;
    bool is_cut_short;
    bool has_failed; /* In a write, so `end` is not to be trusted. */
    ARRAY_OF(struct GsdEntry)
    index; /* GSD's list of chunks, its place in the file and the bytes kept for it. */
    uint64_t index_place, index_room;
};

bool gsd_scan(TrajectoryFile *file, ShoalError *error);
bool gsd_read(const TrajectoryFile *file, size_t index, Frame *frame, ShoalError *error);
bool gsd_append(TrajectoryFile *file, const Frame *frame, ShoalError *error);
bool xyz_scan(TrajectoryFile *file, ShoalError *error);
bool xyz_read(const TrajectoryFile *file, size_t index, Frame *frame, ShoalError *error);
bool xyz_append(TrajectoryFile *file, const Frame *frame, ShoalError *error);
bool pvd_scan(TrajectoryFile *file, ShoalError *error);
bool pvd_has_frames(const char *path);
bool pvd_move_frames(const char *from, const char *to, ShoalError *error);
bool pvd_append(TrajectoryFile *file, const Frame *frame, ShoalError *error);

/* Refuses a frame that is out of order or too large. */
bool trajectory_mark(TrajectoryFile *file, FrameMark mark, ShoalError *error);

bool trajectory_read_at(const TrajectoryFile *file, uint64_t place, void *data, size_t size,
                        ShoalError *error);
bool trajectory_write_at(const TrajectoryFile *file, uint64_t place, const void *data, size_t size,
                         ShoalError *error);
/* Writes the bytes at `end`, moves that on, and empties them. */
bool trajectory_flush(TrajectoryFile *file, Text *bytes, ShoalError *error);
/* Drops whatever follows `end`. */
bool trajectory_trim(const TrajectoryFile *file, ShoalError *error);

/* The stream's next line, without its end. False if none is left that has an end, or if it is
 * longer than any that shoal writes; `line` then has what was read. */
bool trajectory_read_line(const TrajectoryFile *file, Text *line);

#define NOT_OURS(error, format_name)                                                               \
    BAD_INPUT(error, "not " format_name " file that shoal wrote; name one from --trajectory")

#endif
