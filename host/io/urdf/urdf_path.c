/* Finding the files that a URDF names, with or without ROS. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/archive.h"
#include "io/urdf/urdf_reader.h"

typedef struct Search {
    const char *in_packages; /* Such as "arm/meshes/hand.stl". */
    const char *in_package;  /* Then "meshes/hand.stl". */
    char found[PATH_MAX];
} Search;

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool try_path(Search *search, const char *folder, size_t length, const char *middle,
                     const char *rest)
{
    return snprintf(search->found, PATH_MAX, "%.*s/%s%s", (int)length, folder, middle, rest) <
               PATH_MAX &&
           is_file(search->found);
}

static bool try_ancestors(Search *search, const char *folder, const char *rest)
{
    char whole[PATH_MAX];
    if (!realpath(*folder ? folder : ".", whole))
        return false;
    for (size_t length = strlen(whole) + 1; length-- > 0;)
        if ((whole[length] == '/' || !whole[length]) && try_path(search, whole, length, "", rest))
            return true;
    return false;
}

/* An entry may hold packages, or be the package itself. */
static bool try_variable(Search *search, const char *variable, const char *middle)
{
    const size_t name_length = (size_t)(search->in_package - search->in_packages) - 1;
    for (const char *at = getenv(variable); at && *(at += strspn(at, ":"));
         at += strcspn(at, ":")) {
        const size_t length = strcspn(at, ":");
        const bool is_package =
            length > name_length && at[length - name_length - 1] == '/' &&
            strncmp(at + length - name_length, search->in_packages, name_length) == 0;
        if (try_path(search, at, length, middle, search->in_packages) ||
            (is_package && try_path(search, at, length, "", search->in_package)))
            return true;
    }
    return false;
}

/* The last try is for a package whose folder was renamed, as a download's often is. */
static const char *find_in_package(const char *name, const char *rest, ShoalScene *type,
                                   ShoalError *error)
{
    const char *slash = strchr(rest, '/');
    Search search = {.in_packages = rest, .in_package = slash ? slash + 1 : NULL};
    if (slash && (try_ancestors(&search, type->folder, rest) ||
                  try_variable(&search, "ROS_PACKAGE_PATH", "") ||
                  try_variable(&search, "AMENT_PREFIX_PATH", "share/") ||
                  try_ancestors(&search, type->folder, search.in_package)))
        return scene_printf_name(type, error, "%s", search.found);
    (void)BAD_INPUT(error,
                    "the mesh \"%s\" is missing; put its package in a folder above this file, or "
                    "in ROS_PACKAGE_PATH",
                    name);
    return NULL;
}

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Exporters on Windows write backslashes. */
static const char *with_slashes(const char *name, ShoalScene *type, ShoalError *error)
{
    char *copy = string_copy(name, error);
    for (char *at = copy; at && (at = strchr(at, '\\'));)
        *at = '/';
    return copy && scene_adopt(type, copy, error) ? copy : NULL;
}

static const char *search_for(const char *name, ShoalScene *type, ShoalError *error)
{
    if (!(name = with_slashes(name, type, error)))
        return NULL;
    if (after(name, "package://"))
        return find_in_package(name, after(name, "package://"), type, error);
    const char *path =
        scene_resolve_path(type, after(name, "file://") ? after(name, "file://") : name, error);
    return !path || is_file(path) ||
                   BAD_INPUT(error, "the mesh \"%s\" is missing; there is no file %s", name, path)
               ? path
               : NULL;
}

/* A packed scene remembers where each search ended, since the folders may have gone. */
const char *urdf_find_mesh(const char *name, ShoalScene *type, ShoalError *error)
{
    const char *key = scene_printf_name(type, error, "\n%s\n%s", type->folder, name);
    if (!key)
        return NULL;
    if (archive_find(key).at)
        return scene_printf_name(type, error, "%s", archive_find(key).at);
    const char *path = search_for(name, type, error);
    if (path)
        archive_add(key, path, strlen(path));
    return path;
}
