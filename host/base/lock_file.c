#include "base/lock_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool lock_file_take(LockFile *lock, const char *path)
{
    snprintf(lock->path, sizeof lock->path, "%s", path);
    while (!lock->is_held) {
        lock->file = open(lock->path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock->file < 0)
            return true;
        struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        const bool is_taken =
            fcntl(lock->file, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN);
        /* Its last holder may have removed it since it was opened. */
        struct stat opened, named;
        lock->is_held =
            !is_taken && (fstat(lock->file, &opened) != 0 ||
                          (stat(lock->path, &named) == 0 && opened.st_ino == named.st_ino));
        if (!lock->is_held)
            close(lock->file);
        if (is_taken)
            return false;
    }
    return true;
}

void lock_file_drop(LockFile *lock)
{
    if (!lock->is_held)
        return;
    unlink(lock->path);
    close(lock->file);
    lock->is_held = false;
}
