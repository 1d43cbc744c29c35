#include "tools/cli/aside.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The outputs of one command stay together. */
static char last_parent[PATH_MAX], last_folder[PATH_MAX + 32];

static bool make_folder_in(const char *parent)
{
    for (unsigned number = 1;; number++) {
        snprintf(last_folder, sizeof last_folder, "%s/shoal-aside-%u", parent, number);
        const bool is_made = mkdir(last_folder, 0777) == 0;
        if (is_made || errno != EEXIST) {
            snprintf(last_parent, sizeof last_parent, "%s", is_made ? parent : "");
            return is_made;
        }
    }
}

bool aside_make(const char *path, int place, Text *aside)
{
    const char *name = strrchr(path, '/'), *temporary = getenv("TMPDIR");
    char parent[PATH_MAX] = "";
    if (!name)
        return false;
    if (place == ASIDE_BESIDE)
        snprintf(parent, sizeof parent, "%.*s", (int)(name - path), path);
    else if (place == ASIDE_IN_TEMPORARY_FOLDER)
        snprintf(parent, sizeof parent, "%s", temporary && *temporary ? temporary : "/tmp");
    else if (!getcwd(parent, sizeof parent))
        return false;
    aside->length = 0;
    text_printf(aside, "%s%s", last_folder, name);
    const bool has_room = *last_parent && strcmp(parent, last_parent) == 0 && !aside->failed &&
                          access(last_folder, F_OK) == 0 && access(aside->data, F_OK) != 0;
    if (!has_room && !make_folder_in(parent))
        return false;
    aside->length = 0;
    text_printf(aside, "%s%s", last_folder, name);
    return !aside->failed;
}

void aside_tidy(const Text *aside)
{
    char folder[2 * PATH_MAX];
    if (!aside->data || aside->failed)
        return;
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(aside->data, '/') - aside->data),
             aside->data);
    rmdir(folder);
}
