#include "tools/viewer/edit/watch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/hash.h"

/* A document's folder is absolute, so any other name is that of something built in or inline. */
static uint64_t add_file(uint64_t stamp, const char *path)
{
    struct stat status;
    if (*path != '/' || stat(path, &status) != 0)
        return stamp;
    char facts[96];
    snprintf(facts, sizeof facts, "%jd %jd %ld %ju", (intmax_t)status.st_size,
             (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (uintmax_t)status.st_ino);
    return hash_bytes(stamp, facts, strlen(facts));
}

uint64_t watch_stamp(const Revision *revision)
{
    uint64_t stamp = HASH_START;
    if (!revision->scene)
        return stamp;
    for (const Behaviour *behaviour = revision->scene->population.behaviours; behaviour;
         behaviour = behaviour->next)
        stamp = add_file(stamp, behaviour->name);
    for (const ShoalScene *type = revision->scene->next_type; type; type = type->next_type)
        stamp = add_file(stamp, type->name);
    return stamp;
}
