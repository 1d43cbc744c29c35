#include "control/lua/collector.h"

#include <stdbool.h>

/* In the registry: each of the scripts' metatables, with its __mode during a collection. */
#define METATABLES "shoal.metatables"

void collector_push_weak_table(lua_State *lua)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

void collector_install(lua_State *lua)
{
    lua_gc(lua, LUA_GCSTOP);
    collector_push_weak_table(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, METATABLES);
}

static int get_raw(lua_State *lua, int table, const char *key)
{
    lua_pushstring(lua, key);
    return lua_rawget(lua, table);
}

/* Pops the value. */
static void set_raw(lua_State *lua, int table, const char *key)
{
    lua_pushstring(lua, key);
    lua_insert(lua, -2);
    lua_rawset(lua, table);
}

/* Exchanges each __mode that is a string for the `true` in the list, or back again. */
static void swap_modes(lua_State *lua, int list, bool hides)
{
    const int metatable = list + 1, listed = list + 2, own = list + 3;
    for (lua_pushnil(lua); lua_next(lua, list); lua_settop(lua, metatable)) {
        get_raw(lua, metatable, "__mode");
        if (lua_type(lua, hides ? own : listed) != LUA_TSTRING)
            continue;
        lua_pushvalue(lua, metatable);
        lua_insert(lua, own);
        lua_rawset(lua, list);
        set_raw(lua, metatable, "__mode");
    }
}

int collector_run(lua_State *lua)
{
    if (lua_getfield(lua, LUA_REGISTRYINDEX, METATABLES) == LUA_TTABLE) {
        swap_modes(lua, lua_gettop(lua), true);
        lua_gc(lua, LUA_GCCOLLECT);
        swap_modes(lua, lua_gettop(lua), false);
    }
    lua_pop(lua, 1);
    return 0;
}

/* Gives the first argument the second, a table with no __gc, as its metatable. */
static void attach(lua_State *lua)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, METATABLES);
    lua_pushvalue(lua, 2);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    lua_pushvalue(lua, 2);
    lua_setmetatable(lua, 1);
}

int collector_restore_metatable(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) {
        lua_setmetatable(lua, 1);
        return 0;
    }
    /* Lua looks for a finaliser only at this moment. */
    get_raw(lua, 2, "__gc");
    lua_pushnil(lua);
    set_raw(lua, 2, "__gc");
    attach(lua);
    set_raw(lua, 2, "__gc");
    return 0;
}

int collector_set_metatable(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL)
        return luaL_error(lua, "cannot change a protected metatable");
    if (lua_isnil(lua, 2)) {
        lua_pushnil(lua);
        lua_setmetatable(lua, 1);
    } else if (get_raw(lua, 2, "__gc") != LUA_TNIL || get_raw(lua, 2, "__mode") != LUA_TNIL) {
        return luaL_error(lua, "__gc and __mode are not available");
    } else {
        attach(lua);
    }
    lua_settop(lua, 1);
    return 1;
}
