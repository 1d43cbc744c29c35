#include "script/length.h"

#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_HOLE = 4 /* That a list is taken to go on after, as {1, nil, 3} does in Lua. */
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

/* Past a comment or a string, or else one byte on. */
static const char *after_token(const char *at)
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

void length_push_rewritten(lua_State *lua, const char *source)
{
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (const char *at = source, *end; *at; at = end) {
        end = after_token(at);
        if (*at == '#')
            luaL_addstring(&result, " false^");
        else
            luaL_addlstring(&result, at, (size_t)(end - at));
    }
    luaL_pushresult(&result);
}

static bool has_item(lua_State *lua, int table, lua_Integer index)
{
    const bool has = lua_rawgeti(lua, table, index) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

/* An item, from `last` on, that has none after it. Strides double, then halve. */
static lua_Integer border_from(lua_State *lua, int table, lua_Integer last)
{
    lua_Integer stride = 1;
    for (; last < LUA_MAXINTEGER / 4 && has_item(lua, table, last + stride); stride *= 2)
        last += stride;
    while ((stride /= 2) > 0)
        last += has_item(lua, table, last + stride) ? stride : 0;
    return last;
}

static lua_Integer table_length(lua_State *lua, int table)
{
    lua_Integer last = border_from(lua, table, 0);
    for (int hole = 1; hole <= LONGEST_HOLE; hole++)
        if (has_item(lua, table, last + hole + 1)) {
            last = border_from(lua, table, last + hole + 1);
            hole = 0;
        }
    return last;
}

int length_raw(lua_State *lua)
{
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1,
                     "table or string");
    lua_pushinteger(lua,
                    lua_istable(lua, 1) ? table_length(lua, 1) : (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

static int raise_to_power(lua_State *lua)
{
    if (!lua_isboolean(lua, 1) || lua_toboolean(lua, 1))
        return luaL_error(lua, "attempt to perform arithmetic on a boolean value");
    if (lua_istable(lua, 2) && luaL_getmetafield(lua, 2, "__len") == LUA_TNIL)
        lua_pushinteger(lua, table_length(lua, 2));
    else
        lua_len(lua, 2);
    return 1;
}

void length_install(lua_State *lua)
{
    lua_pushboolean(lua, false);
    lua_newtable(lua);
    lua_pushcfunction(lua, raise_to_power);
    lua_setfield(lua, -2, "__pow");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
