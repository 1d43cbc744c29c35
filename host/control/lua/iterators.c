/* What `pairs` and `gmatch` return. Their upvalues are plain data, so a checkpoint can hold one
 * that is half way through. */
#include "base/count_of.h"
#include "control/lua/binding.h"

int iterator_next_pair(lua_State *lua)
{
    const int table = lua_upvalueindex(1), keys = lua_upvalueindex(2);
    luaL_checktype(lua, table, LUA_TTABLE);
    luaL_checktype(lua, keys, LUA_TTABLE);
    for (lua_Integer place = lua_tointeger(lua, lua_upvalueindex(3));
         place < LUA_MAXINTEGER && lua_rawgeti(lua, keys, ++place) != LUA_TNIL; lua_pop(lua, 2)) {
        lua_pushinteger(lua, place);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL)
            return 2;
    }
    return 1;
}

static const char *const names[] = {"pairs", "gmatch", NULL};
static const struct {
    lua_CFunction next;
    int upvalue_count;
} kinds[] = {{iterator_next_pair, 3}, {string_next_match, 4}};

int iterator_create(lua_State *lua)
{
    const int kind = luaL_checkoption(lua, 1, NULL, names);
    lua_settop(lua, 1 + kinds[kind].upvalue_count);
    lua_pushcclosure(lua, kinds[kind].next, kinds[kind].upvalue_count);
    return 1;
}

int iterator_kind(lua_State *lua)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        if (lua_tocfunction(lua, 1) == kinds[kind].next) {
            lua_pushstring(lua, names[kind]);
            return 1;
        }
    return 0;
}
