#include "base/archive.h"

#include <stdint.h>

static _Thread_local Text *recording;
static _Thread_local Cursor replaying;

void archive_record_to(Text *bytes)
{
    recording = bytes;
}

void archive_replay(Cursor bytes)
{
    replaying = bytes;
}

static void add_string(const char *data, uint64_t size)
{
    TEXT_APPEND_RECORD(recording, size);
    text_append(recording, data, size);
    text_append(recording, "", 1);
}

static Cursor take_string(Cursor *cursor)
{
    uint64_t size;
    const char *data =
        CURSOR_READ(cursor, size) && size < cursor->left ? cursor_take(cursor, size + 1) : NULL;
    return data && !data[size] ? (Cursor){data, size} : (Cursor){0};
}

static Cursor find_in(Cursor cursor, const char *name)
{
    for (Cursor key; (key = take_string(&cursor)).at;) {
        const Cursor data = take_string(&cursor);
        if (strcmp(key.at, name) == 0)
            return data;
    }
    return (Cursor){0};
}

void archive_add(const char *name, const char *data, size_t size)
{
    if (!recording || find_in((Cursor){recording->data, recording->length}, name).at)
        return;
    add_string(name, strlen(name));
    add_string(data, size);
}

Cursor archive_find(const char *name)
{
    return find_in(replaying, name);
}
