#include "tools/cli/companion.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

bool companion_start(const char *name, char *const *argv, const char *packages, ShoalError *error)
{
    char path[2 * PATH_MAX] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    if (slash) {
        snprintf(slash + 1, PATH_MAX, "%s", name);
        execv(path, argv);
    }
    if (!slash || errno == ENOENT)
        execvp(name, argv);
    if (errno != ENOENT)
        return FAILURE(error, "cannot start %s: %s", name, strerror(errno));
    return *packages
               ? FAILURE(error, "this build has no %s: install %s, and build again", name, packages)
               : FAILURE(error, "%s is missing: build it, and keep it beside shoal", name);
}
