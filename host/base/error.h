/* Filling a ShoalError. */
#ifndef SHOAL_BASE_ERROR_H
#define SHOAL_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"

void error_set(ShoalError *error, ShoalStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the place, and ": ", before a message that a callee wrote without knowing it. */
void error_prefix(ShoalError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each is false, so that `return BAD_INPUT(error, ...)` both reports and fails. */
#define BAD_INPUT(error, ...) (error_set(error, SHOAL_BAD_INPUT, __VA_ARGS__), false)
#define FAILURE(error, ...) (error_set(error, SHOAL_FAILURE, __VA_ARGS__), false)

/* Zeroed memory for `count` items, even for none, or NULL and an error. */
void *allocate(size_t count, size_t item_size, ShoalError *error);

#endif
