#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* The static functions that take no ShoalError leave the cause of a failure in errno. */

static bool fail_with(int cause)
{
    errno = cause;
    return false;
}

static bool report(ShoalError *error, ShoalStatus status, const char *path, const char *action)
{
    error_set(error, status, "%.800s: cannot %s: %s", *path ? path : "\"\"", action,
              strerror(errno));
    return false;
}

static bool copy_path(char copy[PATH_MAX], const char *path)
{
    if (!*path)
        return fail_with(ENOENT);
    return snprintf(copy, PATH_MAX, "%s", path) < PATH_MAX || fail_with(ENAMETOOLONG);
}

static bool is_same_node(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Stops at the end or just past `limit`, since a pipe's length is not known in advance. */
static char *read_stream(FILE *stream, size_t limit, size_t *size)
{
    char *data = NULL;
    size_t capacity = 0;
    for (*size = 0; *size == capacity && *size <= limit;) {
        capacity = 2 * capacity + 4096;
        capacity = capacity > limit ? limit + 1 : capacity;
        char *grown = realloc(data, capacity + 1);
        if (!grown) {
            free(data);
            return NULL;
        }
        data = grown;
        *size += fread(data + *size, 1, capacity - *size, stream);
    }
    data[*size] = '\0';
    return data;
}

char *file_read(const char *path, size_t limit, size_t *size, ShoalError *error)
{
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        report(error, SHOAL_BAD_INPUT, path, "read");
        return NULL;
    }
    size_t length;
    char *data = read_stream(stream, limit, &length);
    bool ok = data && !ferror(stream);
    if (!ok)
        report(error, data ? SHOAL_BAD_INPUT : SHOAL_FAILURE, path, "read");
    else if (length > limit)
        ok = BAD_INPUT(error, "%s: larger than the limit of %g MiB", path, (double)limit / 0x1p20);
    fclose(stream);
    if (!ok) {
        free(data);
        return NULL;
    }
    if (size)
        *size = length;
    return data;
}

static bool write_all(int file, const char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Closes the file either way, and keeps the earlier of two failures. */
static bool close_after(int file, bool ok)
{
    const int cause = errno;
    const bool closed = close(file) == 0;
    return ok ? closed : fail_with(cause);
}

/* Not mkstemp, whose files ignore the umask. */
static int create_temporary(const char *directory, char path[PATH_MAX])
{
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(path, PATH_MAX, "%s/.shoal-%ld-%u.tmp", directory, (long)getpid(), attempt) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

/* `old` describes the file being replaced, if there is one. */
static bool replace(const char *path, const struct stat *old, const void *data, size_t size)
{
    char copy[PATH_MAX];
    char temporary[PATH_MAX];
    const int file = copy_path(copy, path) ? create_temporary(dirname(copy), temporary) : -1;
    if (file < 0)
        return false;
    if (old)
        fchmod(file, old->st_mode & 0777); /* Best effort: some file systems have no modes. */
    if (close_after(file, write_all(file, data, size) && fsync(file) == 0) &&
        rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    return fail_with(cause);
}

static bool write_through(const char *path, const void *data, size_t size)
{
    /* Opening a redirected /dev/stdout again would truncate it and lose its position. */
    struct stat target, output;
    if (stat(path, &target) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
        is_same_node(&target, &output))
        return write_all(STDOUT_FILENO, data, size);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file >= 0 && close_after(file, write_all(file, data, size));
}

bool file_write(const char *path, const void *data, size_t size, ShoalError *error)
{
    struct stat old;
    const bool exists = lstat(path, &old) == 0;
    const bool ok = exists && !S_ISREG(old.st_mode)
                        ? write_through(path, data, size)
                        : replace(path, exists ? &old : NULL, data, size);
    return ok || report(error, SHOAL_FAILURE, path, "write");
}

static bool make_one_directory(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode) || fail_with(ENOTDIR);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

static bool make_directories(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!make_one_directory(path))
            return false;
        *slash = '/';
    }
    return make_one_directory(path);
}

bool directory_make(const char *path, ShoalError *error)
{
    char copy[PATH_MAX];
    return (copy_path(copy, path) && make_directories(copy)) ||
           report(error, SHOAL_FAILURE, path, "make the directory");
}

/* Tries it, because permissions do not tell the whole story. */
static bool can_create_in(const char *directory)
{
    char temporary[PATH_MAX];
    const int file = create_temporary(directory, temporary);
    return file >= 0 && close_after(file, unlink(temporary) == 0);
}

static bool can_write_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return fail_with(EISDIR);
        if (access(path, W_OK) != 0)
            return false;
        if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
            return true;
    } else if (errno != ENOENT) {
        return false;
    }
    char copy[PATH_MAX];
    if (!copy_path(copy, path))
        return false;
    return path[strlen(path) - 1] == '/' ? fail_with(EISDIR) : can_create_in(dirname(copy));
}

bool file_check_writable(const char *path, ShoalError *error)
{
    return can_write_file(path) || report(error, SHOAL_BAD_INPUT, path, "write");
}

static bool can_write_directory(const char *path)
{
    char copy[PATH_MAX];
    if (!copy_path(copy, path))
        return false;
    struct stat status;
    char *nearest = copy;
    while (lstat(nearest, &status) != 0) {
        if (errno != ENOENT || strcmp(nearest, ".") == 0)
            return false;
        nearest = dirname(nearest);
    }
    return can_create_in(nearest);
}

bool directory_check_writable(const char *path, ShoalError *error)
{
    return can_write_directory(path) || report(error, SHOAL_BAD_INPUT, path, "write there");
}

bool file_is_same(const char *path, const char *other_path)
{
    struct stat status, other;
    return stat(path, &status) == 0 && stat(other_path, &other) == 0 && S_ISREG(status.st_mode) &&
           is_same_node(&status, &other);
}
