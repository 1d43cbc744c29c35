/* Whole files and directories. Messages start with the path. */
#ifndef SHOAL_BASE_FILE_H
#define SHOAL_BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"

/* Reads a file or a pipe of at most `limit` bytes, and adds a NUL that `size` does not count.
 * The caller frees the result. `size` may be NULL. */
char *file_read(const char *path, size_t limit, size_t *size, ShoalError *error);

/* Replaces a regular file atomically. A link, a pipe or a device is written through instead. */
bool file_write(const char *path, const void *data, size_t size, ShoalError *error);

/* Makes the directory and any missing parents. One that exists is fine. */
bool directory_make(const char *path, ShoalError *error);

/* These leave nothing behind, and count a path that cannot be written as bad input. */
bool file_check_writable(const char *path, ShoalError *error);
bool directory_check_writable(const char *path, ShoalError *error);

/* Whether both paths lead to one regular file. */
bool file_is_same(const char *path, const char *other_path);

#endif
