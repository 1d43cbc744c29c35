#include "io/trajectory/trajectory_format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_FRAME_BODIES = 4 * SCENE_MAX_BODIES,
    MAX_LINE_BYTES = LEGEND_MAX_BYTES + 4096
};

bool trajectory_mark(TrajectoryFile *file, FrameMark mark, ShoalError *error)
{
    const size_t count = file->frame_count;
    if (count > 0 && mark.step <= file->marks[count - 1].step)
        return BAD_INPUT(error, "frame %zu is no later than the one before; keep one run in a file",
                         count);
    if (mark.body_count > MAX_FRAME_BODIES)
        return BAD_INPUT(error, "frame %zu has %zu bodies, and the limit is %d", count,
                         mark.body_count, MAX_FRAME_BODIES);
    /* The list doubles whenever its length is a power of two. */
    if ((count & (count - 1)) == 0) {
        FrameMark *marks = realloc(file->marks, (2 * count + 1) * sizeof *marks);
        if (!marks)
            return FAILURE(error, "out of memory after %zu frames", count);
        file->marks = marks;
    }
    file->marks[file->frame_count++] = mark;
    return true;
}

bool trajectory_read_at(const TrajectoryFile *file, uint64_t place, void *data, size_t size,
                        ShoalError *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(fileno(file->stream), (char *)data + done, size - done, (off_t)(place + done));
        if (got <= 0)
            return BAD_INPUT(error, "cannot read: %s",
                             got < 0 ? strerror(errno) : "the file is cut short; copy it again");
        done += (size_t)got;
    }
    return true;
}

bool trajectory_write_at(const TrajectoryFile *file, uint64_t place, const void *data, size_t size,
                         ShoalError *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t put = pwrite(fileno(file->stream), (const char *)data + done, size - done,
                                   (off_t)(place + done));
        if (put <= 0)
            return FAILURE(error, "cannot write: %s", strerror(errno));
        done += (size_t)put;
    }
    return true;
}

bool trajectory_flush(TrajectoryFile *file, Text *bytes, ShoalError *error)
{
    if (!text_check(bytes, error) ||
        !trajectory_write_at(file, file->end, bytes->data, bytes->length, error))
        return false;
    file->end += bytes->length;
    bytes->length = 0;
    return true;
}

bool trajectory_trim(const TrajectoryFile *file, ShoalError *error)
{
    return ftruncate(fileno(file->stream), (off_t)file->end) == 0 ||
           FAILURE(error, "cannot write: %s", strerror(errno));
}

bool trajectory_read_line(const TrajectoryFile *file, Text *line)
{
    line->length = 0;
    text_append(line, "", 0);
    char piece[1024];
    while (!line->failed && line->length < MAX_LINE_BYTES &&
           fgets(piece, sizeof piece, file->stream)) {
        size_t length = strlen(piece);
        if (length == 0)
            return false;
        const bool has_ended = piece[length - 1] == '\n';
        text_append(line, piece, length - has_ended);
        if (has_ended)
            return !line->failed;
    }
    return false;
}
