#include "control/lua/binding.h"

#include <string.h>

#include "control/lua/keys.h"

void binding_check(lua_State *lua, bool ok)
{
    if (!ok)
        luaL_error(lua, "%s", script_of(lua)->error.message);
}

ShoalModule *binding_module(lua_State *lua, int index)
{
    lua_Integer number = -1;
    if (lua_istable(lua, index)) {
        binding_push_runtime(lua, "ids");
        lua_pushvalue(lua, index);
        number = lua_rawget(lua, -2) == LUA_TNUMBER ? lua_tointeger(lua, -1) : -1;
        lua_pop(lua, 2);
    }
    const Team *team = script_of(lua)->team;
    if (number < 0 || (size_t)number >= team_population(team)->module_count)
        luaL_error(lua, "expected a module; call its methods with a colon, as in self:time()");
    return &team->modules[number];
}

size_t binding_part(lua_State *lua, int index, const ShoalModule *module, ShoalPart part)
{
    size_t found = 0;
    if (lua_type(lua, index) != LUA_TSTRING)
        luaL_error(lua, "expected a name, got %s", luaL_typename(lua, index));
    binding_check(lua, shoal_module_find(module, part, lua_tostring(lua, index), &found,
                                         &script_of(lua)->error));
    return found;
}

void binding_push_runtime(lua_State *lua, const char *name)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, script_of(lua));
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
}

void binding_push_self(lua_State *lua, size_t number)
{
    binding_push_runtime(lua, "selves");
    lua_geti(lua, -1, (lua_Integer)number);
    lua_remove(lua, -2);
}

void binding_start_pairs(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    lua_pushcfunction(lua, keys_raw_pairs);
    lua_pushvalue(lua, index);
    lua_call(lua, 1, 1);
}

bool binding_next_pair(lua_State *lua)
{
    lua_pushvalue(lua, -1);
    lua_call(lua, 0, 2);
    const bool has_pair = !lua_isnil(lua, -2);
    lua_pop(lua, has_pair ? 0 : 3);
    return has_pair;
}

bool binding_read_numbers(lua_State *lua, int index, const char *key, double *numbers, int count)
{
    const int type = lua_getfield(lua, index, key);
    for (int i = 0; type != LUA_TNIL && i < count; i++) {
        if (type != LUA_TTABLE || lua_geti(lua, -1, i + 1) != LUA_TNUMBER)
            luaL_error(lua, "%s must be a list of %d numbers", key, count);
        numbers[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return type != LUA_TNIL;
}

bool binding_read_number(lua_State *lua, int index, const char *key, double *number)
{
    const int type = lua_getfield(lua, index, key);
    if (type == LUA_TNUMBER)
        *number = lua_tonumber(lua, -1);
    else if (type != LUA_TNIL)
        luaL_error(lua, "%s must be a number", key);
    lua_pop(lua, 1);
    return type != LUA_TNIL;
}

void binding_set_numbers(lua_State *lua, const char *key, const double *numbers, int count)
{
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, key);
}

void binding_check_keys(lua_State *lua, int index, const char *const *keys)
{
    if (!lua_istable(lua, index))
        luaL_error(lua, "expected a table such as {%s = ...}, got %s", keys[0],
                   luaL_typename(lua, index));
    index = lua_absindex(lua, index);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        size_t count = 0;
        while (keys[count] && strcmp(keys[count], key) != 0)
            count++;
        if (keys[count])
            continue;
        luaL_Buffer list;
        luaL_buffinit(lua, &list);
        for (size_t i = 0; i < count; i++) {
            luaL_addstring(&list, i ? ", " : "");
            luaL_addstring(&list, keys[i]);
        }
        luaL_pushresult(&list);
        luaL_error(lua, "unknown key \"%s\"; use %s", key, lua_tostring(lua, -1));
    }
}
