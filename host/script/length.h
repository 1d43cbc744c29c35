/* For a list with holes, Lua's # depends on how the table lies in memory, which differs from run
 * to run and after a checkpoint. Scripts get a length that follows from the contents alone. */
#ifndef SHOAL_SCRIPT_LENGTH_H
#define SHOAL_SCRIPT_LENGTH_H

#include <lua5.4/lauxlib.h>

/* No metamethod reaches the # of a plain table, but one reaches `false^`, which binds just as #
 * does. This pushes the source, which must be valid Lua, with that in place of each #. */
void length_push_rewritten(lua_State *lua, const char *source);
/* Makes `false^` work. */
void length_install(lua_State *lua);

/* In place of rawlen. */
int length_raw(lua_State *lua);

#endif
