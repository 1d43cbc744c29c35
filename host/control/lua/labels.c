#include "control/lua/labels.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "control/lua/collector.h"

static const char numbers_key;

int labels_push_numbers(lua_State *lua)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &numbers_key);
    return 1;
}

static bool is_object(lua_State *lua, int index)
{
    const int type = lua_type(lua, index);
    return type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD;
}

static void push_address(lua_State *lua, int index)
{
    const int numbers = lua_gettop(lua) + labels_push_numbers(lua);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, numbers) == LUA_TNIL) {
        lua_rawgeti(lua, numbers, 0);
        lua_pushinteger(lua, (lua_Integer)((lua_Unsigned)lua_tointeger(lua, -1) + 1));
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, numbers, 0);
        lua_pushvalue(lua, index);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, numbers);
    }
    char address[24];
    snprintf(address, sizeof address, "0x%08llx", (unsigned long long)lua_tointeger(lua, -1));
    lua_settop(lua, numbers - 1);
    lua_pushstring(lua, address);
}

/* Puts its label in the place of a value that Lua would spell by its address. */
static void replace_with_label(lua_State *lua, int index)
{
    const int top = lua_gettop(lua);
    if (is_object(lua, index) && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) {
        if (luaL_getmetafield(lua, index, "__name") != LUA_TSTRING)
            lua_pushstring(lua, luaL_typename(lua, index));
        lua_pushliteral(lua, ": ");
        push_address(lua, index);
        lua_concat(lua, 3);
        lua_replace(lua, index);
    }
    lua_settop(lua, top);
}

static int to_string(lua_State *lua)
{
    luaL_checkany(lua, 1);
    replace_with_label(lua, 1);
    luaL_tolstring(lua, 1, NULL);
    return 1;
}

/* The letter of the next conversion that takes a value, or `end`. */
static const char *next_conversion(const char *at, const char *end)
{
    while ((at = memchr(at, '%', (size_t)(end - at)))) {
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        if (*at != '%')
            return at;
        at++;
    }
    return end;
}

/* Its upvalue is Lua's own, which gets labels, and %s in place of %p. */
static int format(lua_State *lua)
{
    size_t size;
    const char *form = luaL_checklstring(lua, 1, &size), *end = form + size, *at = form;
    const int top = lua_gettop(lua);
    char *copy = NULL;
    for (int index = 2; index <= top && (at = next_conversion(at, end)) < end; index++, at++) {
        if (*at == 's')
            replace_with_label(lua, index);
        if (*at != 'p')
            continue;
        if (!copy)
            copy = memcpy(lua_newuserdatauv(lua, size, 0), form, size);
        copy[at - form] = 's';
        if (is_object(lua, index) || lua_type(lua, index) == LUA_TSTRING)
            push_address(lua, index);
        else
            lua_pushliteral(lua, "(null)");
        lua_replace(lua, index);
    }
    if (copy) {
        lua_pushlstring(lua, copy, size);
        lua_replace(lua, 1);
        lua_settop(lua, top);
    }
    /* Called in this frame, so that its errors name "format". */
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void labels_install(lua_State *lua)
{
    collector_push_weak_table(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &numbers_key);
    lua_register(lua, "tostring", to_string);
    lua_getglobal(lua, "string");
    lua_getfield(lua, -1, "format");
    lua_pushcclosure(lua, format, 1);
    lua_setfield(lua, -2, "format");
    lua_pop(lua, 1);
}
