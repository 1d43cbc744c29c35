#include "control/lua/keys.h"

#include "control/lua/binding.h"

/* 0 for what has no order, and for nil, which so comes before every key. */
static int rank_of(lua_State *lua, int index)
{
    const int type = lua_type(lua, index);
    return type == LUA_TBOOLEAN ? 1 : type == LUA_TNUMBER ? 2 : type == LUA_TSTRING ? 3 : 0;
}

static void check_key(lua_State *lua, int index)
{
    if (!rank_of(lua, index))
        luaL_error(lua, "pairs and next cannot order a key that is a %s; use an id or a name",
                   luaL_typename(lua, index));
}

static bool is_before(lua_State *lua, int a, int b)
{
    const int first = rank_of(lua, a), second = rank_of(lua, b);
    if (first != second)
        return first < second;
    if (lua_isboolean(lua, a))
        return lua_toboolean(lua, a) < lua_toboolean(lua, b);
    sandbox_check_clock(lua);
    return lua_compare(lua, a, b, LUA_OPLT);
}

static int compare(lua_State *lua)
{
    lua_pushboolean(lua, is_before(lua, 1, 2));
    return 1;
}

/* Leaves the table that is the first argument, and the list. */
static void list_keys(lua_State *lua, bool needs_all)
{
    const int list = 2, previous = 3, key = 4;
    bool is_sorted = true; /* As those of a list are. */
    lua_Integer count = 0;
    lua_settop(lua, 1);
    lua_newtable(lua);
    for (lua_settop(lua, key); lua_next(lua, 1); lua_settop(lua, key)) {
        if (needs_all)
            check_key(lua, key);
        else if (!rank_of(lua, key))
            continue;
        is_sorted = is_sorted && is_before(lua, previous, key);
        lua_copy(lua, key, previous);
        lua_pushvalue(lua, key);
        lua_rawseti(lua, list, ++count);
    }
    if (!is_sorted) {
        lua_getglobal(lua, "table");
        lua_getfield(lua, -1, "sort");
        lua_pushvalue(lua, list);
        lua_pushcfunction(lua, compare);
        lua_call(lua, 2, 0);
    }
    lua_settop(lua, list);
}

int keys_sorted(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    list_keys(lua, false);
    return 1;
}

int keys_raw_pairs(lua_State *lua)
{
    if (!lua_istable(lua, 1))
        return luaL_error(lua, "pairs needs a table, got %s", luaL_typename(lua, 1));
    list_keys(lua, true);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, iterator_next_pair, 3);
    return 1;
}

int keys_pairs(lua_State *lua)
{
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") == LUA_TNIL)
        return keys_raw_pairs(lua);
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
}

int keys_next(lua_State *lua)
{
    const int last = 2, best = 3, key = 4;
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, last);
    if (!lua_isnil(lua, last))
        check_key(lua, last);
    for (lua_settop(lua, key); lua_next(lua, 1); lua_settop(lua, key)) {
        check_key(lua, key);
        if (is_before(lua, last, key) && (lua_isnil(lua, best) || is_before(lua, key, best)))
            lua_copy(lua, key, best);
    }
    if (lua_isnil(lua, best))
        return 1;
    lua_pushvalue(lua, best);
    lua_rawget(lua, 1);
    return 2;
}
