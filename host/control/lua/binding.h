/* What the files of host/control/lua share. */
#ifndef SHOAL_LUA_BINDING_H
#define SHOAL_LUA_BINDING_H

#include "control/lua/sandbox.h"
#include "control/lua/script.h"

struct Script {
    Sandbox sandbox; /* First, so that a Lua state leads here. */
    const Behaviour *files;
    Team *team; /* One of these two is NULL. */
    ShoalController *tank;
    ScriptOptions options;
    Judgement judgement;
    uint64_t draws;   /* By math.random. */
    size_t caller;    /* The module whose code is running. */
    ShoalError error; /* Of a call that Lua made. */
};

static inline Script *script_of(lua_State *lua)
{
    return (Script *)sandbox_of(lua);
}

/* The methods of `self`, those of the scene alone, those of a tank, and what the runtime needs. */
extern const luaL_Reg module_methods[], scene_methods[], tank_methods[], runtime_helpers[];

/* force_methods.c. */
int binding_push(lua_State *lua);
int binding_set_force(lua_State *lua);
int binding_stir(lua_State *lua);
/* tank_methods.c. The chance is strictly between 0 and 1, and follows the run's seed. */
double binding_tank_chance(lua_State *lua, uint64_t count);
const char *binding_push_tank_name(lua_State *lua);
/* string_search.c. The iterator's upvalues are the subject, the pattern, the offset to go on from
 * and that of the last match's end. */
extern const luaL_Reg string_searches[];
int string_next_match(lua_State *lua);

/* lists.c. Most of the `table` library. */
extern const luaL_Reg list_functions[];

/* iterators.c. From "pairs" or "gmatch" and its upvalues, and from an iterator to that word. */
int iterator_create(lua_State *lua);
int iterator_kind(lua_State *lua);
/* Its upvalues are the table, a list of its keys, and how many of those have been passed. */
int iterator_next_pair(lua_State *lua);

/* Raises the script's `error` unless `ok`. */
void binding_check(lua_State *lua, bool ok);
/* The module that the table at `index`, counted from the bottom, stands for. */
ShoalModule *binding_module(lua_State *lua, int index);
size_t binding_part(lua_State *lua, int index, const ShoalModule *module, ShoalPart part);
void binding_push_self(lua_State *lua, size_t number);
/* Pushes a member of what runtime/minds.lua returned. */
void binding_push_runtime(lua_State *lua, const char *name);

/* A walk over a table in the order of a script's `pairs`, since lua_next's differs from run to run.
 * The first pushes an iterator. The second, with that on top, pushes a key and a value, or pops it.
 */
void binding_start_pairs(lua_State *lua, int index);
bool binding_next_pair(lua_State *lua);

/* Each is about a member of the table at `index`. Reading returns false if there is none. */
bool binding_read_numbers(lua_State *lua, int index, const char *key, double *numbers, int count);
bool binding_read_number(lua_State *lua, int index, const char *key, double *number);
void binding_set_numbers(lua_State *lua, const char *key, const double *numbers, int count);
/* Refuses a key of the table that is not in the list, which ends with NULL. */
void binding_check_keys(lua_State *lua, int index, const char *const *keys);

#endif
