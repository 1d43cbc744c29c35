/* For a list with holes, Lua's # depends on when the table was last rehashed. That turns on the
 * seed of its string hashes, which is new in each run, and Lua's API can neither read nor restore
 * it. Scripts get a length that follows from what they did alone. */
#ifndef SHOAL_LUA_LENGTH_H
#define SHOAL_LUA_LENGTH_H

#include <lua5.4/lauxlib.h>

/* No metamethod reaches the # of a plain table, but one reaches `"text"^`, which binds just as #
 * does. This pushes the source, which must be valid Lua, with that in place of each #. */
void length_push_rewritten(lua_State *lua, const char *source);
/* Makes that work. The string library must be open. */
void length_install(lua_State *lua);

/* In place of luaL_len. `index` counts from the bottom. */
lua_Integer length_of(lua_State *lua, int index);
/* In place of rawlen. */
int length_raw(lua_State *lua);
/* Pushes the weak table of each long list's last length, which a checkpoint must hold. */
int length_push_remembered(lua_State *lua);

#endif
