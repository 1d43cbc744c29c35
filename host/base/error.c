#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set(ShoalError *error, ShoalStatus status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_prefix(ShoalError *error, const char *format, ...)
{
    if (!error)
        return;
    const ShoalError cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set(error, cause.status, "%s: %s", place, cause.message);
}

void *allocate(size_t count, size_t item_size, ShoalError *error)
{
    void *memory = calloc(count ? count : 1, item_size);
    if (!memory)
        error_set(error, SHOAL_FAILURE, "out of memory for %zu items of %zu bytes", count,
                  item_size);
    return memory;
}
