#include "tools/viewer/edit/user_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/error.h"
#include "io/scene/named_file.h"

bool user_folder(UserFolder which, char path[PATH_MAX], ShoalError *error)
{
    static const struct {
        const char *variable, *below_home, *own;
    } folders[] = {{"XDG_DATA_HOME", "/.local/share", "palette"},
                   {"XDG_STATE_HOME", "/.local/state", "autosaves"}};
    const char *base = getenv(folders[which].variable), *home = getenv("HOME");
    const bool is_set = base && *base == '/';
    if (!is_set && !(home && *home))
        return FAILURE(error, "there is no folder for the %s; set HOME or %s", folders[which].own,
                       folders[which].variable);
    snprintf(path, PATH_MAX, "%s%s/shoal/%s/", is_set ? base : home,
             is_set ? "" : folders[which].below_home, folders[which].own);
    return true;
}

static int compare_names(const void *left, const void *right)
{
    const char *a = ((const FileName *)left)->text, *b = ((const FileName *)right)->text;
    const int folders_first = !strchr(a, '/') - !strchr(b, '/'), order = strcasecmp(a, b);
    return folders_first ? folders_first : order ? order : strcmp(a, b);
}

void folder_list(const char *folder, const char *ending, FileNames *names)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    const size_t first = names->count;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        struct stat status;
        if (entry->d_name[0] == '.' || fstatat(dirfd(entries), entry->d_name, &status, 0) != 0)
            continue;
        FileName name = {{0}};
        snprintf(name.text, sizeof name.text, "%s%s", entry->d_name,
                 S_ISDIR(status.st_mode) ? "/" : "");
        if (!ending || path_ends_with(name.text, ending))
            ARRAY_ADD(names, name);
    }
    closedir(entries);
    if (names->count > first)
        qsort(names->items + first, names->count - first, sizeof(FileName), compare_names);
}
