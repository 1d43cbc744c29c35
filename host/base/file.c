#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/archive.h"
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

static _Thread_local Text *read_log;

void file_log_reads(Text *log)
{
    read_log = log;
}

char *file_read(const char *path, size_t limit, size_t *size, ShoalError *error)
{
    const Cursor kept = archive_find(path);
    FILE *stream = kept.at ? fmemopen((void *)kept.at, kept.left, "rb") : fopen(path, "rb");
    if (!stream) {
        report(error, SHOAL_BAD_INPUT, path, "read");
        return NULL;
    }
    if (read_log)
        text_append(read_log, path, strlen(path) + 1);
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
    archive_add(path, data, length);
    if (size)
        *size = length;
    return data;
}

bool file_read_start(const char *path, void *data, size_t size, ShoalError *error)
{
    FILE *stream = fopen(path, "rb");
    const bool ok = (stream && (fread(data, 1, size, stream) == size || !ferror(stream))) ||
                    report(error, SHOAL_BAD_INPUT, path, "read");
    if (stream)
        fclose(stream);
    return ok;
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

/* Opening a redirected /dev/stdout again would truncate it and lose its position. */
static bool is_standard_output(const struct stat *target)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && is_same_node(target, &output);
}

bool file_is_stream(const char *path)
{
    struct stat target, own;
    return stat(path, &target) == 0 && lstat(path, &own) == 0 && !S_ISREG(own.st_mode) &&
           (!S_ISREG(target.st_mode) || is_standard_output(&target));
}

static int open_destination(Output *output)
{
    struct stat target, own;
    const bool exists = stat(output->path, &target) == 0;
    const bool is_plain = lstat(output->path, &own) != 0 || S_ISREG(own.st_mode);
    if (!is_plain && exists && is_standard_output(&target))
        return dup(STDOUT_FILENO);
    if (!is_plain && !(exists && S_ISREG(target.st_mode)))
        return open(output->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

    char copy[PATH_MAX];
    if (!(is_plain ? copy_path(output->target, output->path)
                   : realpath(output->path, output->target) != NULL) ||
        !copy_path(copy, output->target))
        return -1;
    const int file = create_temporary(dirname(copy), output->temporary);
    output->is_atomic = file >= 0;
    if (file >= 0 && exists)
        fchmod(file, target.st_mode & 0777); /* Best effort: some file systems have no modes. */
    return file;
}

bool output_open(Output *output, const char *path, ShoalError *error)
{
    *output = (Output){0};
    const int file = copy_path(output->path, path) ? open_destination(output) : -1;
    if (file >= 0 && !(output->stream = fdopen(file, "wb")))
        close_after(file, false);
    if (output->stream)
        return true;
    report(error, SHOAL_FAILURE, path, "write");
    output_abandon(output);
    return false;
}

bool output_write(Output *output, const void *data, size_t size, ShoalError *error)
{
    return size == 0 || fwrite(data, size, 1, output->stream) == 1 ||
           report(error, SHOAL_FAILURE, output->path, "write");
}

bool output_commit(Output *output, ShoalError *error)
{
    bool ok =
        fflush(output->stream) == 0 && (!output->is_atomic || fsync(fileno(output->stream)) == 0);
    if (ok) {
        ok = fclose(output->stream) == 0 &&
             (!output->is_atomic || rename(output->temporary, output->target) == 0);
        output->stream = NULL;
    }
    output->is_atomic &= !ok;
    if (!ok)
        report(error, SHOAL_FAILURE, output->path, "write");
    output_abandon(output);
    return ok;
}

void output_abandon(Output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->is_atomic)
        unlink(output->temporary);
    output->stream = NULL;
    output->is_atomic = false;
}

bool file_write(const char *path, const void *data, size_t size, ShoalError *error)
{
    Output output;
    const bool ok = output_open(&output, path, error) && output_write(&output, data, size, error) &&
                    output_commit(&output, error);
    output_abandon(&output);
    return ok;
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

bool file_resolve(const char *path, char resolved[PATH_MAX], ShoalError *error)
{
    char copy[PATH_MAX], folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    return realpath(path, resolved) ||
           (copy_path(copy, path) && realpath(dirname(copy), folder) &&
            (snprintf(resolved, PATH_MAX, "%s/%s", folder, slash ? slash + 1 : path) < PATH_MAX ||
             fail_with(ENAMETOOLONG))) ||
           report(error, SHOAL_BAD_INPUT, path, "write");
}

bool file_move(const char *from, const char *to, ShoalError *error)
{
    return rename(from, to) == 0 || report(error, SHOAL_FAILURE, to, "write");
}

bool file_is_same(const char *path, const char *other_path)
{
    struct stat status, other;
    return stat(path, &status) == 0 && stat(other_path, &other) == 0 && S_ISREG(status.st_mode) &&
           is_same_node(&status, &other);
}

bool path_ends_with(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) &&
           strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}
