/* A Lua state with bounds on its memory and on how long a call may run. */
#ifndef SHOAL_LUA_SANDBOX_H
#define SHOAL_LUA_SANDBOX_H

#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <stdint.h>

#include "model/module.h"

typedef struct Sandbox {
    lua_State *lua;
    size_t bytes, bytes_to_collect_at;
    int64_t blocks_made;
    double most_seconds; /* For one call. */
    int64_t instructions_left;
    double seconds_left;
    double last_check, last_cpu_check; /* The second is 0 until it is first needed. */
    bool is_counting, is_runaway;
    const char *runaway_file; /* Where it was stopped, which may be in a coroutine. */
    int runaway_line;
} Sandbox;

/* The sandbox must not move afterwards. */
bool sandbox_open(Sandbox *sandbox, ShoalError *error);
void sandbox_close(Sandbox *sandbox);
Sandbox *sandbox_of(lua_State *lua);

/* Of a table or a function: a number that is greater for one made later. It is 0 for a function of
 * C's that has no upvalues, which is never made. */
int sandbox_birth(lua_State *lua);

/* Calls `work` with `context` as a light userdata. An error is given the user's file and line. */
bool sandbox_run(Sandbox *sandbox, lua_CFunction work, void *context, ShoalError *error);
/* Within `work`, before each call of a user's function. */
void sandbox_renew_budget(Sandbox *sandbox);
/* After it, for the runtime's own work. */
void sandbox_stop_counting(Sandbox *sandbox);
/* Raises an error if the call's time is up. For a loop in C. */
void sandbox_check_clock(lua_State *lua);

/* These push one value, or raise an error. */
void sandbox_push_chunk(lua_State *lua, const Behaviour *behaviour);
/* What one of host/control/lua/runtime's files returns when given the top `argument_count` values.
 */
void sandbox_push_runtime(lua_State *lua, const char *name, int argument_count);

/* As globals, which only the runtime sees. Those for files and processes are never opened. */
void sandbox_open_libraries(lua_State *lua);

#endif
