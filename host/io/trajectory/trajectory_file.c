#include "io/trajectory/trajectory_file.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/count_of.h"
#include "base/file.h"
#include "io/trajectory/trajectory_format.h"
#include "model/identity.h"

static const struct {
    const char *extension;
    TrajectoryFormat format;
} formats[] = {{".gsd", {gsd_scan, gsd_read, gsd_append}},
               {".xyz", {xyz_scan, xyz_read, xyz_append}},
               {".extxyz", {xyz_scan, xyz_read, xyz_append}},
               {".pvd", {pvd_scan, NULL, pvd_append}}};

static const TrajectoryFormat *find_format(const char *path, ShoalError *error)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i].format;
    error_set(error, SHOAL_BAD_INPUT,
              "%s: the name does not say which format; end it with .gsd, .xyz, or .pvd for VTK",
              path);
    return NULL;
}

bool trajectory_file_is_named(const char *path, ShoalError *error)
{
    return find_format(path, error) != NULL;
}

static bool located(bool ok, const TrajectoryFile *file, ShoalError *error)
{
    if (!ok)
        error_prefix(error, "%s", file->path);
    return ok;
}

static TrajectoryFile *new_file(const char *path, ShoalError *error)
{
    struct stat status = {.st_mode = S_IFREG};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, SHOAL_BAD_INPUT,
                  "%s: a trajectory must be an ordinary file, not a folder, a pipe or a device",
                  path);
        return NULL;
    }
    TrajectoryFile *file = allocate(1, sizeof *file, error);
    if (file && (file->format = find_format(path, error)) &&
        (file->path = string_copy(path, error))) {
        file->size = (uint64_t)status.st_size;
        return file;
    }
    trajectory_file_free(file);
    return NULL;
}

static bool scan(TrajectoryFile *file, const char *mode, ShoalError *error)
{
    if (!(file->stream = fopen(file->path, mode)))
        return BAD_INPUT(error, "cannot open: %s", strerror(errno));
    return file->format->scan(file, error) &&
           (file->frame_count > 0 ||
            BAD_INPUT(error, "the file is cut short before its first frame ends; copy it again"));
}

TrajectoryFile *trajectory_file_open(const char *path, ShoalError *error)
{
    TrajectoryFile *file = new_file(path, error);
    if (file && located(scan(file, "rb", error), file, error))
        return file;
    trajectory_file_free(file);
    return NULL;
}

TrajectoryContents trajectory_file_contents(const TrajectoryFile *file)
{
    return (TrajectoryContents){&file->legend, file->frame_count, file->is_cut_short};
}

uint64_t trajectory_file_step(const TrajectoryFile *file, size_t index)
{
    return file->marks[index].step;
}

size_t trajectory_file_body_count(const TrajectoryFile *file, size_t index)
{
    return file->marks[index].body_count;
}

static bool are_finite(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return false;
    return true;
}

static bool check_frame(const TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    for (size_t i = 0; i < frame->count; i++) {
        const FrameBody *body = &frame->bodies[i];
        if (body->kind >= file->legend.kinds->body_count || body->status >= BODY_STATUSES ||
            !(body->scale > 0) || !isfinite(body->scale) || !are_finite(body->position, 3) ||
            !are_finite(body->orientation, 4) || !are_finite(body->velocity, 3) ||
            !are_finite(body->angular_velocity, 3))
            return BAD_INPUT(error, "body %zu is damaged: a number is out of range", i);
    }
    return isfinite(frame->time) || BAD_INPUT(error, "its time is damaged");
}

bool trajectory_file_read(const TrajectoryFile *file, size_t index, Frame *frame, ShoalError *error)
{
    *frame = (Frame){0};
    if (!file->format->read)
        return BAD_INPUT(error, "%s: shoal does not read VTK frames; record as .gsd or .xyz",
                         file->path);
    if (index >= file->frame_count)
        return BAD_INPUT(error, "%s: there is no frame %zu; they go from 0 to %zu", file->path,
                         index, file->frame_count - 1);
    const FrameMark *mark = &file->marks[index];
    *frame = (Frame){.step = mark->step,
                     .count = mark->body_count,
                     .bodies = allocate(mark->body_count, sizeof *frame->bodies, error)};
    if (frame->bodies && file->format->read(file, index, frame, error) &&
        check_frame(file, frame, error))
        return true;
    free(frame->bodies);
    *frame = (Frame){0};
    error_prefix(error, "%s: frame %zu", file->path, index);
    return false;
}

static bool take_over(TrajectoryFile *file, const LegendPlan *plan, ShoalError *error)
{
    return scan(file, "r+b", error) &&
           identity_check(file->legend.identity, plan->identity, "trajectory", "name a new file",
                          error) &&
           (file->legend.kinds->body_count == plan->kind_count ||
            BAD_INPUT(error, "the trajectory lists other shapes than this run's; name a new file"));
}

TrajectoryFile *trajectory_file_create(const char *path, const LegendPlan *plan, bool continues,
                                       ShoalError *error)
{
    TrajectoryFile *file = new_file(path, error);
    if (file && file_check_writable(path, error) &&
        located(continues && file->size > 0 ? take_over(file, plan, error)
                                            : legend_create(&file->legend, plan, error),
                file, error))
        return file;
    trajectory_file_free(file);
    return NULL;
}

static bool append(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    return located(file->format->append(file, frame, error) &&
                       trajectory_mark(file, (FrameMark){.step = frame->step}, error),
                   file, error);
}

/* The stream is a second handle on the new file, so it outlives the commit. */
static bool replace_with(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    Output output;
    if (!output_open(&output, file->path, error))
        return false;
    file->stream = fdopen(dup(fileno(output.stream)), "wb");
    const bool ok =
        (file->stream || FAILURE(error, "%s: cannot write: %s", file->path, strerror(errno))) &&
        append(file, frame, error) && output_commit(&output, error);
    output_abandon(&output);
    return ok;
}

bool trajectory_file_append(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    if (file->has_failed)
        return FAILURE(error, "%s: an earlier frame could not be written", file->path);
    file->has_failed = !(file->stream ? append : replace_with)(file, frame, error);
    return !file->has_failed;
}

bool trajectory_file_sync(const TrajectoryFile *file, ShoalError *error)
{
    return !file->stream || fsync(fileno(file->stream)) == 0 ||
           FAILURE(error, "%s: cannot write: %s", file->path, strerror(errno));
}

bool trajectory_file_has_frames(const char *path)
{
    const TrajectoryFormat *format = find_format(path, NULL);
    return format && format->append == pvd_append && pvd_has_frames(path);
}

bool trajectory_file_move(const char *from, const char *to, ShoalError *error)
{
    const TrajectoryFormat *format = find_format(from, error);
    return format && (format->append != pvd_append || pvd_move_frames(from, to, error)) &&
           file_move(from, to, error);
}

void trajectory_file_free(TrajectoryFile *file)
{
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    legend_free(&file->legend);
    array_free(&file->index.any);
    free(file->marks);
    free(file->path);
    free(file);
}
