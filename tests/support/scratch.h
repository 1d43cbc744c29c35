/* A temporary working directory, and small files in it. */
#ifndef SHOAL_TESTS_SCRATCH_H
#define SHOAL_TESTS_SCRATCH_H

#include <stdbool.h>

/* A cmocka group's set-up and tear-down. */
int scratch_enter(void **state);
int scratch_leave(void **state);

void scratch_write(const char *path, const char *text);
/* The caller frees the text. */
char *scratch_read(const char *path);
bool scratch_exists(const char *path);

#endif
