/* Lua's patterns. Lua's own matcher cannot be stopped, and may take years; this one watches the
 * sandbox's clock. */
#ifndef SHOAL_LUA_PATTERN_H
#define SHOAL_LUA_PATTERN_H

#include "control/lua/sandbox.h"

enum {
    PATTERN_MAX_CAPTURES = 32
};

typedef struct PatternCapture {
    const char *start, *end; /* `end` is NULL while it is open. */
    bool is_position;
} PatternCapture;

typedef struct Matcher {
    lua_State *lua;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end;
    size_t work; /* Bytes looked at since the clock was. */
    int depth, capture_count;
    PatternCapture captures[PATTERN_MAX_CAPTURES];
} Matcher;

/* Where a match that starts at `at` ends, or NULL. Raises an error for a malformed pattern. */
const char *pattern_match(Matcher *matcher, const char *at);
/* Whether the subject has these very bytes at `at`. */
bool pattern_match_bytes(Matcher *matcher, const char *at, const char *bytes, size_t length);

#endif
