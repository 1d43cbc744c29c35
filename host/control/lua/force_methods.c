/* Pushing bodies, and steering forces and the stirring from Lua. */
#include "control/lua/binding.h"

int binding_set_force(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    luaL_argcheck(lua, lua_istable(lua, 3), 3, "expected a table such as {strength = 0.5}");
    for (binding_start_pairs(lua, 3); binding_next_pair(lua); lua_pop(lua, 2)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        const bool is_vector = lua_istable(lua, -1);
        double values[3] = {0};
        if (is_vector)
            binding_read_numbers(lua, 3, key, values, 3);
        else
            binding_read_number(lua, 3, key, values);
        binding_check(lua, shoal_module_set_force(module, name, key, values, is_vector ? 3 : 1,
                                                  &script_of(lua)->error));
    }
    return 0;
}

int binding_push(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    const int table = lua_type(lua, 2) == LUA_TSTRING ? 3 : 2;
    const size_t body = table == 3 ? binding_part(lua, 2, module, SHOAL_BODY) : 0;
    luaL_argcheck(lua, lua_istable(lua, table), table,
                  "expected a table such as {force = {0, 0, 1}}");
    binding_check_keys(lua, table, (const char *const[]){"force", "torque", NULL});
    ShoalPush push = {.force = {0}};
    binding_read_numbers(lua, table, "force", push.force, 3);
    binding_read_numbers(lua, table, "torque", push.torque, 3);
    binding_check(lua, shoal_module_push(module, body, push, &script_of(lua)->error));
    return 0;
}

int binding_stir(lua_State *lua)
{
    binding_check(lua, shoal_module_stir(binding_module(lua, 1), luaL_checknumber(lua, 2),
                                         &script_of(lua)->error));
    return 0;
}
