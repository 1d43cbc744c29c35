/* Whole files and directories. Messages start with the path. */
#ifndef SHOAL_BASE_FILE_H
#define SHOAL_BASE_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/text.h"

/* Reads a file or a pipe of at most `limit` bytes, and adds a NUL that `size` does not count.
 * The caller frees the result. `size` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *size, ShoalError *error);
/* Fills as much of `data` as the file has bytes for. */
bool file_read_start(const char *path, void *data, size_t size, ShoalError *error);

/* From now on, this thread's calls of file_read add their paths to `log`, each with its NUL. */
void file_log_reads(Text *log);

/* A file being written. It replaces the old one, or what a link leads to, only when committed. A
 * pipe or a device is written through instead. */
typedef struct Output {
    FILE *stream;
    bool is_atomic;
    char path[PATH_MAX];
    char target[PATH_MAX];
    char temporary[PATH_MAX];
} Output;

bool output_open(Output *output, const char *path, ShoalError *error);
bool output_write(Output *output, const void *data, size_t size, ShoalError *error);
bool output_commit(Output *output, ShoalError *error);
/* Does nothing after a commit, or a failure to open. */
void output_abandon(Output *output);

/* All of the above at once. */
bool file_write(const char *path, const void *data, size_t size, ShoalError *error);

/* Makes the directory and any missing parents. One that exists is fine. */
bool directory_make(const char *path, ShoalError *error);

/* These leave nothing behind, and count a path that cannot be written as bad input. */
bool file_check_writable(const char *path, ShoalError *error);
bool directory_check_writable(const char *path, ShoalError *error);

/* Whether writing to the path replaces nothing: it is a pipe, a device or standard output. */
bool file_is_stream(const char *path);
/* An absolute path without links. Its last name need not exist. */
bool file_resolve(const char *path, char resolved[PATH_MAX], ShoalError *error);
/* Within one file system, and atomically. */
bool file_move(const char *from, const char *to, ShoalError *error);

/* Whether the path has that ending, in any letter case. */
bool path_ends_with(const char *path, const char *ending);

/* Whether both paths lead to one regular file. */
bool file_is_same(const char *path, const char *other_path);

#endif
