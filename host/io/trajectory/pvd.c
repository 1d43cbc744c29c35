/* ParaView's index of a series: NAME.pvd lists the files in NAME_frames, a frame on each line. */
#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "io/trajectory/trajectory_format.h"
#include "io/trajectory/vtu.h"

#define LEGEND_START "<!-- shoal "
#define LEGEND_END " -->"
#define FRAME_START "<!-- step "
#define FRAME_ENDING "_%010" PRIu64 ".vtu"
#define FOOTER "</Collection></VTKFile>"

static const char *const part_names[] = {"surfaces", "bodies"};

static void append_escaped(Text *xml, const char *text)
{
    for (; *text; text++)
        if (strchr("&<>\"\n\r\t", *text))
            text_printf(xml, "&#%d;", *text);
        else
            text_append(xml, text, 1);
}

static void name_frames_folder(Text *folder, const char *index)
{
    text_printf(folder, "%.*s_frames", (int)(strlen(index) - strlen(".pvd")), index);
}

static bool is_frame(const struct dirent *entry)
{
    return fnmatch("bodies_[0-9]*.vtu", entry->d_name, 0) == 0 ||
           fnmatch("surfaces_[0-9]*.vtu", entry->d_name, 0) == 0;
}

bool pvd_has_frames(const char *path)
{
    Text folder = {0};
    name_frames_folder(&folder, path);
    DIR *listing = folder.failed ? NULL : opendir(folder.data);
    const struct dirent *entry = NULL;
    while (listing && (entry = readdir(listing)) && !is_frame(entry))
        continue;
    if (listing)
        closedir(listing);
    text_free(&folder);
    return entry != NULL;
}

/* Moves the frames in `folder` to `target`, or removes them if that is NULL. Other files stay, and
 * so does the frame whose names hold `spared`, which may be NULL. */
static bool empty_frames_folder(const char *folder, const char *target, const char *spared,
                                ShoalError *error)
{
    DIR *listing = opendir(folder);
    bool ok = true;
    for (const struct dirent *entry; ok && listing && (entry = readdir(listing));) {
        if (!is_frame(entry) || (spared && strstr(entry->d_name, spared)))
            continue;
        Text from = {0}, to = {0};
        text_printf(&from, "%s/%s", folder, entry->d_name);
        text_printf(&to, "%s/%s", target ? target : "", entry->d_name);
        ok = text_check(&from, error) && text_check(&to, error) &&
             (!target || file_move(from.data, to.data, error));
        if (ok && !target)
            unlink(from.data);
        text_free(&from);
        text_free(&to);
    }
    if (listing)
        closedir(listing);
    rmdir(folder);
    return ok;
}

bool pvd_move_frames(const char *from, const char *to, ShoalError *error)
{
    Text source = {0}, target = {0};
    name_frames_folder(&source, from);
    name_frames_folder(&target, to);
    const bool ok = text_check(&source, error) && text_check(&target, error) &&
                    empty_frames_folder(target.data, NULL, NULL, error) &&
                    directory_make(target.data, error) &&
                    empty_frames_folder(source.data, target.data, NULL, error);
    text_free(&source);
    text_free(&target);
    return ok;
}

/* Saves one of the frame's two files, and adds its tag to the line. */
static bool add_part(const TrajectoryFile *file, const Frame *frame, int part, Text *line,
                     ShoalError *error)
{
    const char *slash = strrchr(file->path, '/');
    Text path = {0};
    name_frames_folder(&path, file->path);
    bool ok = text_check(&path, error) && directory_make(path.data, error);
    text_printf(&path, "/%s" FRAME_ENDING, part_names[part], frame->step);
    ok = ok && text_check(&path, error) &&
         (part == 0 ? vtu_save_surfaces(&file->legend, frame, path.data, error)
                    : vtu_save_bodies(frame, path.data, error));
    if (ok) {
        text_printf(line, "<DataSet timestep=\"%.12g\" part=\"%d\" name=\"%s\" file=\"",
                    frame->time, part, part_names[part]);
        append_escaped(line, path.data + (slash ? slash + 1 - file->path : 0));
        text_printf(line, "\"/>");
    }
    text_free(&path);
    return ok;
}

/* ParaView opens the folder as a series too, and would mix the two recordings. */
static bool remove_older_frames(const TrajectoryFile *file, const Frame *first, ShoalError *error)
{
    Text folder = {0};
    char ending[32];
    name_frames_folder(&folder, file->path);
    snprintf(ending, sizeof ending, FRAME_ENDING, first->step);
    const bool ok =
        text_check(&folder, error) && empty_frames_folder(folder.data, NULL, ending, error);
    text_free(&folder);
    return ok;
}

/* The line and a new footer go over the old footer in one write. */
bool pvd_append(TrajectoryFile *file, const Frame *frame, ShoalError *error)
{
    Text xml = {0};
    const bool is_first = file->frame_count == 0;
    if (is_first)
        text_printf(&xml,
                    "<?xml version=\"1.0\"?>\n" LEGEND_START "%s" LEGEND_END
                    "\n<VTKFile type=\"Collection\" version=\"0.1\"><Collection>\n",
                    file->legend.json);
    text_printf(&xml, FRAME_START "%" PRIu64 " -->", frame->step);
    bool ok = add_part(file, frame, 0, &xml, error) && add_part(file, frame, 1, &xml, error);
    text_printf(&xml, "\n" FOOTER "\n");
    ok = ok && trajectory_flush(file, &xml, error) && trajectory_trim(file, error) &&
         (!is_first || remove_older_frames(file, frame, error));
    file->end -= strlen(FOOTER "\n");
    text_free(&xml);
    return ok;
}

static bool starts_with(const Text *line, const char *start)
{
    return strncmp(line->data, start, strlen(start)) == 0;
}

static bool scan_header(TrajectoryFile *file, Text *line, ShoalError *error)
{
    const bool has_declaration = trajectory_read_line(file, line) && starts_with(line, "<?xml");
    if (!has_declaration || !trajectory_read_line(file, line) || !starts_with(line, LEGEND_START))
        return NOT_OURS(error, "a PVD");
    const char *json = line->data + strlen(LEGEND_START), *end = strstr(json, LEGEND_END);
    if (!legend_parse(&file->legend, json, end ? (size_t)(end - json) : 0, error))
        return false;
    return (trajectory_read_line(file, line) && starts_with(line, "<VTKFile")) ||
           NOT_OURS(error, "a PVD");
}

static bool scan_frames(TrajectoryFile *file, Text *line, ShoalError *error)
{
    while (trajectory_read_line(file, line) && starts_with(line, FRAME_START) &&
           strstr(line->data, "name=\"bodies\"")) {
        const FrameMark mark = {.step = strtoull(line->data + strlen(FRAME_START), NULL, 10)};
        if (!trajectory_mark(file, mark, error))
            return false;
        file->end = (uint64_t)ftello(file->stream);
    }
    file->is_cut_short = line->failed || !starts_with(line, FOOTER);
    return getc(file->stream) == EOF ||
           BAD_INPUT(error, "line %zu is not as shoal wrote it; mend it, or name a new file",
                     file->frame_count + 4);
}

bool pvd_scan(TrajectoryFile *file, ShoalError *error)
{
    Text line = {0};
    const bool ok = scan_header(file, &line, error) && scan_frames(file, &line, error);
    text_free(&line);
    return ok;
}
