/* Lua's own order of a table's keys depends on addresses. Here booleans come first, then numbers
 * and then strings, each in ascending order. Tables and functions have no order. */
#ifndef SHOAL_LUA_KEYS_H
#define SHOAL_LUA_KEYS_H

#include <lua5.4/lauxlib.h>

/* A list of those that have an order. */
int keys_sorted(lua_State *lua);
/* A script's `pairs` and `next`, which refuse the others. */
int keys_pairs(lua_State *lua);
int keys_next(lua_State *lua);
/* As `pairs`, but blind to __pairs, so that it gives an iterator alone. */
int keys_raw_pairs(lua_State *lua);

#endif
