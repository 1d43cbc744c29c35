/* A file that one process at a time can hold. The system lets go of it if the process dies. */
#ifndef SHOAL_BASE_LOCK_FILE_H
#define SHOAL_BASE_LOCK_FILE_H

#include <limits.h>
#include <stdbool.h>

/* Starts zeroed. */
typedef struct LockFile {
    bool is_held;
    int file;
    char path[PATH_MAX + 32];
} LockFile;

/* Takes the lock at `path`. False only if another process holds it: some cluster file systems have
 * no locks, and work goes on there without one. */
bool lock_file_take(LockFile *lock, const char *path);
/* Removes the file. */
void lock_file_drop(LockFile *lock);

#endif
