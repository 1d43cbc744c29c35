#include "model/lua_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/archive.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/file.h"

#define BLANKS " \t\r\n"

enum {
    MOST_REQUIRED = 1000,
    LONGEST_NAME = 255
};

/* Past the [[...]] or [==[...]==] that starts here, or NULL if none does. */
static const char *after_long_bracket(const char *at)
{
    const size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    while (*at && !(*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']'))
        at++;
    return *at ? at + level + 2 : at;
}

const char *lua_text_after_token(const char *at)
{
    const bool is_comment = at[0] == '-' && at[1] == '-';
    const char *end = after_long_bracket(is_comment ? at + 2 : at);
    if (end || is_comment)
        return end ? end : at + strcspn(at, "\r\n");
    if (*at != '"' && *at != '\'')
        return at + 1;
    for (end = at + 1; *end && *end != *at;)
        end += *end == '\\' && end[1] ? 2 : 1;
    return *end ? end + 1 : end;
}

Behaviour *lua_files_add(Behaviour **list, const char *path, Arena *arena, ShoalError *error)
{
    size_t size;
    char *bytes = file_read(path, MOST_LUA_BYTES, &size, error);
    char *source = bytes ? encoding_decode(bytes, size, path, error) : NULL;
    Behaviour *added = source ? arena_allocate(arena, 1, sizeof *added, error) : NULL;
    const bool ok = added && (added->name = arena_copy(arena, path, error)) &&
                    (added->source = arena_copy(arena, source, error));
    free(bytes);
    free(source);
    if (!ok)
        return NULL;
    added->next = *list;
    added->number = *list ? (*list)->number + 1 : 0;
    return *list = added;
}

/* Of a call such as require "gaits.walk" that starts here, with slashes for its dots. */
static bool read_required_name(const char *at, char name[LONGEST_NAME + 1])
{
    if (strncmp(at, "require", strlen("require")) != 0)
        return false;
    at += strlen("require");
    at += strspn(at, BLANKS "(");
    const size_t length = *at == '"' || *at == '\'' ? strcspn(at + 1, "\"'\\\n") : 0;
    if (length == 0 || length > LONGEST_NAME || at[length + 1] != *at)
        return false;
    for (size_t i = 0; i < length; i++)
        name[i] = (char)(at[i + 1] == '.' ? '/' : at[i + 1]);
    name[length] = '\0';
    return *name != '/' && !strstr(name, "//");
}

/* A link could lead out of it. */
static bool check_is_within(const char *path, const char *folder, ShoalError *error)
{
    char file[PATH_MAX], top[PATH_MAX];
    if (!realpath(path, file) || !realpath(*folder ? folder : ".", top))
        return BAD_INPUT(error, "%s: cannot be read", path);
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    return (strncmp(file, top, length) == 0 && file[length] == '/') ||
           BAD_INPUT(error, "%s leads out of its folder, where require cannot go; copy it there",
                     path);
}

static bool add_required(Behaviour **list, const char *name, const char *folder, Arena *arena,
                         ShoalError *error)
{
    size_t count = 0;
    for (const Behaviour *known = *list; known; known = known->next) {
        if (known->required_as && strcmp(known->required_as, name) == 0)
            return true;
        count += known->required_as != NULL;
    }
    Text path = {0};
    text_printf(&path, "%s%s.lua", folder, name);
    const bool is_packed = !path.failed && archive_find(path.data).at;
    bool ok = text_check(&path, error);
    if (ok && (is_packed || access(path.data, F_OK) == 0)) {
        Behaviour *added;
        ok = (count < MOST_REQUIRED || BAD_INPUT(error, "%s: scripts may require %d files at most",
                                                 path.data, MOST_REQUIRED)) &&
             (is_packed || check_is_within(path.data, folder, error)) &&
             (added = lua_files_add(list, path.data, arena, error)) &&
             (added->required_as = arena_copy(arena, name, error));
    }
    text_free(&path);
    return ok;
}

bool lua_files_add_required(Behaviour **list, const char *folder, Arena *arena, ShoalError *error)
{
    for (size_t number = (*list)->number; number <= (*list)->number; number++) {
        const Behaviour *file = *list;
        while (file->number != number)
            file = file->next;
        char name[LONGEST_NAME + 1];
        for (const char *at = file->source; *at; at = lua_text_after_token(at))
            if (read_required_name(at, name) && !add_required(list, name, folder, arena, error))
                return false;
    }
    return true;
}
