/* A string that grows. Running out of memory is sticky, so a writer checks once, at the end. */
#ifndef SHOAL_BASE_TEXT_H
#define SHOAL_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"

/* Starts zeroed. `data` is NULL until the first append, and ends with a NUL from then on. */
typedef struct Text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
/* Writes numbers with a decimal point in any locale. */
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_free(Text *text);

/* Fails if any append ran out of memory. */
bool text_check(const Text *text, ShoalError *error);
bool text_save(const Text *text, const char *path, ShoalError *error);

/* A copy for the caller to free, or NULL and an error. */
char *string_copy(const char *string, ShoalError *error);

#endif
