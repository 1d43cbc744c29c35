/* Collecting garbage so that no script can tell when. A metatable can be given a __mode or a __gc
 * at any time, so the collector runs only when it is called here, and sees neither. */
#ifndef SHOAL_LUA_COLLECTOR_H
#define SHOAL_LUA_COLLECTOR_H

#include <lua5.4/lauxlib.h>

/* Stops Lua's own. */
void collector_install(lua_State *lua);
int collector_run(lua_State *lua);
/* A script's setmetatable, which refuses both. */
int collector_set_metatable(lua_State *lua);
/* In place of debug.setmetatable, for a script's table whose metatable may since have got them. */
int collector_restore_metatable(lua_State *lua);
/* For the runtime's own use. Its keys are weak. */
void collector_push_weak_table(lua_State *lua);

#endif
