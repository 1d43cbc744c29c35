#include "base/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/error.h"
#include "base/file.h"

/* Makes room for `extra` more bytes and the NUL. */
static bool reserve(Text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (extra < text->capacity - text->length)
        return true;
    const size_t capacity = 2 * (text->length + extra) + 64;
    char *data = extra < SIZE_MAX / 4 - text->length ? realloc(text->data, capacity) : NULL;
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void text_append(Text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length > 0)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_printf(Text *text, const char *format, ...)
{
    locale_t previous = c_locale_enter();
    size_t needed = 0;
    while (reserve(text, needed)) {
        const size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(text->data + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            break;
        }
        text->data[text->length] = '\0';
    }
    c_locale_leave(previous);
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

bool text_check(const Text *text, ShoalError *error)
{
    return !text->failed || FAILURE(error, "out of memory after %zu bytes of text", text->length);
}

bool text_save(const Text *text, const char *path, ShoalError *error)
{
    if (text_check(text, error))
        return file_write(path, text->data, text->length, error);
    error_prefix(error, "%s", path);
    return false;
}

char *string_copy(const char *string, ShoalError *error)
{
    const size_t size = strlen(string) + 1;
    char *copy = allocate(size, 1, error);
    return copy ? memcpy(copy, string, size) : NULL;
}
