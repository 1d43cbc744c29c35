/* What the scene's script can do besides what a module can. */
#include <string.h>

#include "control/lua/binding.h"

static int find_module(lua_State *lua)
{
    const Population *all = team_population(binding_module(lua, 1)->team);
    if (all->module_count == 1)
        luaL_error(lua, "there are no modules; add \"robots\" to the scene");
    size_t number = 1;
    if (lua_type(lua, 2) == LUA_TNUMBER)
        number = (size_t)luaL_checkinteger(lua, 2);
    else
        while (number < all->module_count &&
               strcmp(all->modules[number].name, luaL_checkstring(lua, 2)) != 0)
            number++;
    if (number < 1 || number >= all->module_count)
        luaL_error(lua,
                   "there is no module %s; they have ids from 1 to %d, and names such as \"%s\"",
                   luaL_tolstring(lua, 2, NULL), (int)all->module_count - 1,
                   all->modules[all->module_count - 1].name);
    binding_push_self(lua, number);
    return 1;
}

static int spawn(lua_State *lua)
{
    static const char *const keys[] = {"position", "orientation", "velocity", NULL};
    Team *team = binding_module(lua, 1)->team;
    double position[3], orientation[4], velocity[3];
    Launching launching = {0};
    if (!lua_isnoneornil(lua, 3)) {
        binding_check_keys(lua, 3, keys);
        launching = (Launching){
            binding_read_numbers(lua, 3, "position", position, 3) ? position : NULL,
            binding_read_numbers(lua, 3, "orientation", orientation, 4) ? orientation : NULL,
            binding_read_numbers(lua, 3, "velocity", velocity, 3) ? velocity : NULL};
    }
    binding_check(lua,
                  team_spawn(team, luaL_checkstring(lua, 2), launching, &script_of(lua)->error));
    return 0;
}

static int steer(lua_State *lua)
{
    static const char *const keys[] = {"velocity", "angular_velocity", NULL};
    Team *team = binding_module(lua, 1)->team;
    const char *name = luaL_checkstring(lua, 2);
    double velocity[3], spin[3];
    binding_check_keys(lua, 3, keys);
    const bool has_velocity = binding_read_numbers(lua, 3, "velocity", velocity, 3);
    const bool has_spin = binding_read_numbers(lua, 3, "angular_velocity", spin, 3);
    luaL_argcheck(lua, has_velocity || has_spin, 3,
                  "expected a table such as {velocity = {1, 0, 0}}");
    binding_check(lua, team_steer(team, name, has_velocity ? velocity : NULL,
                                  has_spin ? spin : NULL, &script_of(lua)->error));
    return 0;
}

static int set_goal(lua_State *lua)
{
    binding_module(lua, 1);
    luaL_argcheck(lua, !lua_isnone(lua, 2), 2, "say whether it is reached, as in set_goal(true)");
    script_of(lua)->judgement.has_goal = true;
    script_of(lua)->judgement.goal_reached = (uint32_t)lua_toboolean(lua, 2);
    return 0;
}

static int set_score(lua_State *lua)
{
    binding_module(lua, 1);
    luaL_argcheck(lua, isfinite(luaL_checknumber(lua, 2)), 2, "a score must be finite");
    script_of(lua)->judgement.has_score = true;
    script_of(lua)->judgement.score = lua_tonumber(lua, 2);
    return 0;
}

const luaL_Reg scene_methods[] = {
    {"module", find_module}, {"spawn", spawn},         {"steer", steer}, {"stir", binding_stir},
    {"set_goal", set_goal},  {"set_score", set_score}, {NULL, NULL}};
