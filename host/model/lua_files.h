/* Lua files as text. What one requires is read with it, so that a run's input is known beforehand.
 */
#ifndef SHOAL_MODEL_LUA_FILES_H
#define SHOAL_MODEL_LUA_FILES_H

#include "base/arena.h"

enum {
    MOST_LUA_BYTES = 4 << 20
};

typedef struct Behaviour {
    struct Behaviour *next; /* In its scene. */
    const char *name;
    const char *source;
    size_t number;           /* From 0, in the order of first use. */
    const char *required_as; /* Such as "gaits/walk". NULL for a file that is run at the start. */
} Behaviour;

/* Past a comment or a string, or else one byte on. */
const char *lua_text_after_token(const char *at);

/* Reads a file, and puts it at the head of the list. */
Behaviour *lua_files_add(Behaviour **list, const char *path, Arena *arena, ShoalError *error);
/* Adds what the head of the list requires, and so on. `folder` is "" or ends with a slash. A file
 * that is not there is left for the call to report. */
bool lua_files_add_required(Behaviour **list, const char *folder, Arena *arena, ShoalError *error);

#endif
