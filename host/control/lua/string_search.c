/* string.find, match, gmatch and gsub, on the matcher that can be stopped. */
#include <string.h>

#include "control/lua/binding.h"
#include "control/lua/pattern.h"

typedef struct Match {
    const char *start, *end; /* `end` is NULL if there is none. */
} Match;

/* The subject is at `index`, and the pattern at `pattern_index`. */
static Matcher matcher_of(lua_State *lua, int index, int pattern_index)
{
    size_t length, pattern_length;
    const char *subject = luaL_checklstring(lua, index, &length),
               *pattern = luaL_checklstring(lua, pattern_index, &pattern_length);
    return (Matcher){.lua = lua,
                     .subject = subject,
                     .subject_end = subject + length,
                     .pattern = pattern,
                     .pattern_end = pattern + pattern_length};
}

static bool take_anchor(Matcher *matcher)
{
    const bool is_anchored = *matcher->pattern == '^';
    matcher->pattern += is_anchored;
    return is_anchored;
}

static lua_Integer subject_length(const Matcher *matcher)
{
    return matcher->subject_end - matcher->subject;
}

/* The third argument counts from 1, or back from the end. This counts from 0. */
static lua_Integer first_offset(const Matcher *matcher)
{
    const lua_Integer given = luaL_optinteger(matcher->lua, 3, 1), length = subject_length(matcher);
    return given > 0 ? given - 1 : given == 0 || given < -length ? 0 : length + given;
}

/* The first from `offset` on that does not end at `last_end`, so that empty ones move on. */
static Match search(Matcher *matcher, lua_Integer offset, bool is_anchored, lua_Integer last_end)
{
    for (; offset >= 0 && offset <= subject_length(matcher); offset++) {
        const char *start = matcher->subject + offset, *end = pattern_match(matcher, start);
        if (end && end - matcher->subject != last_end)
            return (Match){start, end};
        if (is_anchored)
            break;
    }
    return (Match){0};
}

static Match search_plain(Matcher *matcher, lua_Integer offset)
{
    const size_t length = (size_t)(matcher->pattern_end - matcher->pattern);
    for (; offset <= subject_length(matcher); offset++) {
        const char *start = matcher->subject + offset;
        if ((length == 0 || *start == *matcher->pattern) &&
            pattern_match_bytes(matcher, start, matcher->pattern, length))
            return (Match){start, start + length};
    }
    return (Match){0};
}

/* A pattern with no captures has the whole match as its first. */
static void push_capture(const Matcher *matcher, Match match, int index)
{
    lua_State *lua = matcher->lua;
    if (index > 0 && index >= matcher->capture_count)
        luaL_error(lua, "invalid capture index %%%d in replacement string", index + 1);
    const PatternCapture capture = matcher->capture_count
                                       ? matcher->captures[index]
                                       : (PatternCapture){match.start, match.end, false};
    if (!capture.end)
        luaL_error(lua, "unfinished capture");
    else if (capture.is_position)
        lua_pushinteger(lua, capture.start - matcher->subject + 1);
    else
        lua_pushlstring(lua, capture.start, (size_t)(capture.end - capture.start));
}

static int push_captures(const Matcher *matcher, Match match, int fewest)
{
    const int count = matcher->capture_count > fewest ? matcher->capture_count : fewest;
    luaL_checkstack(matcher->lua, count, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(matcher, match, i);
    return count;
}

static bool has_magic(const Matcher *matcher)
{
    for (const char *at = matcher->pattern; at < matcher->pattern_end; at++)
        if (*at && strchr("^$*+?.([%-", *at))
            return true;
    return false;
}

static int find(lua_State *lua)
{
    Matcher matcher = matcher_of(lua, 1, 2);
    const lua_Integer offset = first_offset(&matcher);
    const Match found = lua_toboolean(lua, 4) || !has_magic(&matcher)
                            ? search_plain(&matcher, offset)
                            : search(&matcher, offset, take_anchor(&matcher), -1);
    if (!found.end) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, found.start - matcher.subject + 1);
    lua_pushinteger(lua, found.end - matcher.subject);
    return 2 + push_captures(&matcher, found, 0);
}

static int match_once(lua_State *lua)
{
    Matcher matcher = matcher_of(lua, 1, 2);
    const lua_Integer offset = first_offset(&matcher);
    const Match found = search(&matcher, offset, take_anchor(&matcher), -1);
    if (found.end)
        return push_captures(&matcher, found, 1);
    lua_pushnil(lua);
    return 1;
}

int string_next_match(lua_State *lua)
{
    Matcher matcher = matcher_of(lua, lua_upvalueindex(1), lua_upvalueindex(2));
    const Match found = search(&matcher, lua_tointeger(lua, lua_upvalueindex(3)), false,
                               lua_tointeger(lua, lua_upvalueindex(4)));
    if (!found.end)
        return 0;
    lua_pushinteger(lua, found.end - matcher.subject);
    lua_copy(lua, -1, lua_upvalueindex(3));
    lua_replace(lua, lua_upvalueindex(4));
    return push_captures(&matcher, found, 1);
}

static int match_each(lua_State *lua)
{
    const Matcher matcher = matcher_of(lua, 1, 2);
    const lua_Integer offset = first_offset(&matcher);
    lua_settop(lua, 2);
    lua_pushinteger(lua, offset);
    lua_pushinteger(lua, -1);
    lua_pushcclosure(lua, string_next_match, 4);
    return 1;
}

static void add_template(const Matcher *matcher, Match match, luaL_Buffer *result)
{
    size_t length;
    const char *at = lua_tolstring(matcher->lua, 3, &length);
    for (const char *end = at + length; at < end; at++) {
        if (*at != '%' || *++at == '%') {
            luaL_addchar(result, *at);
        } else if (*at == '0') {
            luaL_addlstring(result, match.start, (size_t)(match.end - match.start));
        } else if (*at >= '1' && *at <= '9') {
            push_capture(matcher, match, *at - '1');
            luaL_addvalue(result);
        } else {
            luaL_error(matcher->lua, "invalid use of '%%' in replacement string");
        }
    }
}

static void add_looked_up(const Matcher *matcher, Match match, luaL_Buffer *result)
{
    lua_State *lua = matcher->lua;
    if (lua_istable(lua, 3)) {
        push_capture(matcher, match, 0);
        lua_gettable(lua, 3);
    } else {
        lua_pushvalue(lua, 3);
        lua_call(lua, push_captures(matcher, match, 1), 1);
    }
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        lua_pushlstring(lua, match.start, (size_t)(match.end - match.start));
    }
    if (!lua_isstring(lua, -1))
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    luaL_addvalue(result);
}

static int substitute(lua_State *lua)
{
    Matcher matcher = matcher_of(lua, 1, 2);
    const bool is_anchored = take_anchor(&matcher), is_template = lua_isstring(lua, 3);
    const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    luaL_argexpected(lua, is_template || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                     "string/function/table");
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    lua_Integer count = 0, copied = 0;
    for (; count < most && !(is_anchored && count > 0); count++) {
        const Match found = search(&matcher, copied, is_anchored, count > 0 ? copied : -1);
        if (!found.end)
            break;
        const char *before = matcher.subject + copied;
        luaL_addlstring(&result, before, (size_t)(found.start - before));
        (is_template ? add_template : add_looked_up)(&matcher, found, &result);
        copied = found.end - matcher.subject;
        sandbox_check_clock(lua);
    }
    luaL_addlstring(&result, matcher.subject + copied, (size_t)(subject_length(&matcher) - copied));
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

const luaL_Reg string_searches[] = {{"find", find},
                                    {"match", match_once},
                                    {"gmatch", match_each},
                                    {"gsub", substitute},
                                    {NULL, NULL}};
