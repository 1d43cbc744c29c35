#include "control/lua/length.h"

#include <stdbool.h>
#include <string.h>

#include "control/lua/collector.h"
#include "control/lua/sandbox.h"

#define BLANKS " \t\r\n"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum {
    MOST_PROBES = 3 * (2 * 64 + 16), /* Three for each stride out and back, and a few more. */
    LONG_LIST = 32,                  /* From here on, a search starts at the list's last length. */
    EXTRA_INSTRUCTIONS = 2           /* That the rewriting of one # adds. */
};

static const char remembered_key;

/* What Lua's own error would call the operand that starts here, if it is a name or a.b.c. */
static void add_operand_name(luaL_Buffer *result, const char *at)
{
    const char *kind = "variable", *name;
    size_t length;
    for (;; at++, kind = "field") {
        name = at + strspn(at, BLANKS);
        length = strspn(name, LETTERS);
        at = name + length + strspn(name + length, BLANKS);
        if (length == 0 || at[0] != '.' || at[1] == '.')
            break;
    }
    if (length == 0 || (*name >= '0' && *name <= '9') || (*at && strchr("([{:\"'^", *at)))
        return;
    luaL_addstring(result, " (");
    luaL_addstring(result, kind);
    luaL_addstring(result, " '");
    luaL_addlstring(result, name, length);
    luaL_addstring(result, "')");
}

/* The text starts with a NUL, as no numeral does, and goes on with the operand's name. */
void length_push_rewritten(lua_State *lua, const char *source)
{
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (const char *at = source, *end; *at; at = end) {
        end = lua_text_after_token(at);
        if (*at == '#') {
            luaL_addstring(&result, "\"\\0");
            add_operand_name(&result, end);
            luaL_addstring(&result, "\"^");
        } else {
            luaL_addlstring(&result, at, (size_t)(end - at));
        }
    }
    luaL_pushresult(&result);
}

/* The item stays on the stack, since taking each off again would double the cost. */
static bool has_item(lua_State *lua, int table, lua_Integer index)
{
    return lua_rawgeti(lua, table, index) != LUA_TNIL;
}

/* A list goes on over a lone hole, as it mostly does in Lua. */
static bool reaches(lua_State *lua, int table, lua_Integer index)
{
    return has_item(lua, table, index) ||
           (has_item(lua, table, index + 1) && has_item(lua, table, index == 1 ? 3 : index - 1));
}

/* The list reaches `low`, or that is 0, and it does not reach `high`. */
static lua_Integer end_between(lua_State *lua, int table, lua_Integer low, lua_Integer high)
{
    while (high - low > 1) {
        const lua_Integer middle = low + (high - low) / 2;
        *(reaches(lua, table, middle) ? &low : &high) = middle;
    }
    return low;
}

static lua_Integer end_from(lua_State *lua, int table, lua_Integer low)
{
    lua_Integer stride = 1;
    for (; low < LUA_MAXINTEGER / 4 && reaches(lua, table, low + stride); stride *= 2)
        low += stride;
    return end_between(lua, table, low, low + stride);
}

int length_push_remembered(lua_State *lua)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &remembered_key);
    return 1;
}

static lua_Integer long_length(lua_State *lua, int table)
{
    const int remembered = lua_gettop(lua) + length_push_remembered(lua);
    lua_pushvalue(lua, table);
    lua_rawget(lua, -2);
    const lua_Integer last = lua_tointeger(lua, -1);
    const lua_Integer length =
        last < LONG_LIST || last > LUA_MAXINTEGER / 4 ? end_from(lua, table, LONG_LIST)
        : reaches(lua, table, last)                   ? end_from(lua, table, last)
        : reaches(lua, table, last - 1)               ? last - 1
                                                      : end_between(lua, table, LONG_LIST, last);
    if (length != last) {
        lua_pushvalue(lua, table);
        lua_pushinteger(lua, length);
        lua_rawset(lua, remembered);
    }
    return length;
}

/* Like Lua, it tries the powers of two first. */
static lua_Integer table_length(lua_State *lua, int table)
{
    const int top = lua_gettop(lua);
    luaL_checkstack(lua, MOST_PROBES, NULL);
    lua_Integer size = 1;
    while (size <= LONG_LIST && reaches(lua, table, size))
        size *= 2;
    const lua_Integer length =
        size > LONG_LIST ? long_length(lua, table) : end_between(lua, table, size / 2, size);
    lua_settop(lua, top);
    return length;
}

static bool is_plain_table(lua_State *lua, int index)
{
    if (!lua_istable(lua, index))
        return false;
    if (luaL_getmetafield(lua, index, "__len") == LUA_TNIL)
        return true;
    lua_pop(lua, 1);
    return false;
}

lua_Integer length_of(lua_State *lua, int index)
{
    return is_plain_table(lua, index) ? table_length(lua, index) : luaL_len(lua, index);
}

int length_raw(lua_State *lua)
{
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1,
                     "table or string");
    lua_pushinteger(lua,
                    lua_istable(lua, 1) ? table_length(lua, 1) : (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

/* Its upvalue is the strings' own __pow, for "2"^3. */
static int raise_to_power(lua_State *lua)
{
    size_t size = 0;
    const char *text = lua_type(lua, 1) == LUA_TSTRING ? lua_tolstring(lua, 1, &size) : NULL;
    if (size == 0 || *text) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, 2, 1);
        return 1;
    }
    sandbox_of(lua)->instructions_left += EXTRA_INSTRUCTIONS;
    if (is_plain_table(lua, 2))
        lua_pushinteger(lua, table_length(lua, 2));
    else if (lua_istable(lua, 2) || lua_type(lua, 2) == LUA_TSTRING)
        lua_len(lua, 2);
    else
        luaL_error(lua, "attempt to get length of a %s value%s", luaL_typename(lua, 2), text + 1);
    return 1;
}

void length_install(lua_State *lua)
{
    collector_push_weak_table(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &remembered_key);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_getfield(lua, -1, "__pow");
    lua_pushcclosure(lua, raise_to_power, 1);
    lua_setfield(lua, -2, "__pow");
    lua_pop(lua, 2);
}
