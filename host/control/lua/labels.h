/* Lua spells a table or a function by its address, which differs from run to run. Here each gets
 * the next number when it is first spelt. */
#ifndef SHOAL_LUA_LABELS_H
#define SHOAL_LUA_LABELS_H

#include <lua5.4/lauxlib.h>

/* Replaces the globals `tostring` and `string.format`. */
void labels_install(lua_State *lua);
/* Pushes the weak table of each object's number, with the last number at 0. A checkpoint must hold
 * it. */
int labels_push_numbers(lua_State *lua);

#endif
