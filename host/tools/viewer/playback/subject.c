#include "tools/viewer/playback/subject.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "io/shapes/shape_file.h"
#include "io/shapes/shape_sniff.h"
#include "io/trajectory/trajectory_file.h"
#include "io/urdf/urdf_file.h"

SubjectKind subject_kind_of(const char *path)
{
    struct stat status = {0};
    char start[4096] = "";
    const char *dot = strrchr(path, '.');
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return SUBJECT_RESULTS;
    if (trajectory_file_is_named(path, NULL))
        return SUBJECT_TRAJECTORY;
    if (urdf_file_is_named(path))
        return SUBJECT_SCENE;
    if (S_ISREG(status.st_mode))
        file_read_start(path, start, sizeof start - 1, NULL);
    const bool is_json =
        (dot && strcasecmp(dot, ".json") == 0) || start[strspn(start, " \t\r\n")] == '{';
    return is_json && !shape_file_is_mesh(path) && !shape_sniff_cell_list(start) ? SUBJECT_SCENE
                                                                                 : SUBJECT_TANKS;
}
