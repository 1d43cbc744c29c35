#include "control/lua/script.h"

#include <stdlib.h>

#include "base/error.h"
#include "control/lua/binding.h"

static int compile_all(lua_State *lua)
{
    for (const Behaviour *file = lua_touserdata(lua, 1); file; file = file->next) {
        sandbox_push_chunk(lua, file);
        lua_pop(lua, 1);
    }
    return 0;
}

bool script_check_strategy(const Behaviour *files, ShoalError *error)
{
    Sandbox sandbox;
    const bool ok =
        sandbox_open(&sandbox, error) && sandbox_run(&sandbox, compile_all, (void *)files, error);
    sandbox_close(&sandbox);
    return ok;
}

bool script_check_syntax(const ShoalScene *scene, ShoalError *error)
{
    return script_check_strategy(scene->population.behaviours, error);
}

static void push_functions(lua_State *lua, const luaL_Reg *functions)
{
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
}

static void open_runtime(Script *script)
{
    lua_State *lua = script->sandbox.lua;
    sandbox_open_libraries(lua);
    const int helpers = lua_gettop(lua) + 1;
    push_functions(lua, runtime_helpers);
    push_functions(lua, script->tank ? tank_methods : module_methods);
    push_functions(lua, script->tank ? tank_methods : scene_methods);
    lua_pushvalue(lua, helpers);
    push_functions(lua, string_searches);
    push_functions(lua, list_functions);
    sandbox_push_runtime(lua, "library.lua", 3);
    lua_pushvalue(lua, helpers);
    sandbox_push_runtime(lua, "packing.lua", 1);
    lua_pushvalue(lua, helpers);
    sandbox_push_runtime(lua, "closures.lua", 1);
    sandbox_push_runtime(lua, "coroutines.lua", 0);
    lua_pushboolean(lua, script->tank != NULL);
    sandbox_push_runtime(lua, "minds.lua", 8);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, script);
}

static void hand_over_file(Script *script, const char *taker, const Behaviour *file)
{
    lua_State *lua = script->sandbox.lua;
    binding_push_runtime(lua, taker);
    lua_pushinteger(lua, (lua_Integer)file->number);
    sandbox_push_chunk(lua, file);
    lua_pushstring(lua, file->required_as ? file->required_as : file->name);
    sandbox_renew_budget(&script->sandbox);
    lua_call(lua, 3, 0);
    sandbox_stop_counting(&script->sandbox);
}

static int load_files(lua_State *lua)
{
    Script *script = script_of(lua);
    open_runtime(script);
    for (const Behaviour *file = script->files; file; file = file->next)
        if (file->required_as)
            hand_over_file(script, "offer_file", file);
    for (const Behaviour *file = script->files; file; file = file->next)
        if (!file->required_as)
            hand_over_file(script, "run_file", file);
    binding_push_runtime(lua, "name_functions");
    lua_call(lua, 0, 0);
    return 0;
}

/* Now, and not hours later when the first checkpoint is due. */
static void check_can_be_saved(Script *script)
{
    sandbox_stop_counting(&script->sandbox);
    if (!script->options.needs_checkpoints)
        return;
    binding_push_runtime(script->sandbox.lua, "check_can_be_saved");
    lua_call(script->sandbox.lua, 0, 0);
}

/* Pushes the function and its `self`, if the module's file defines it. */
static bool push_callback(Script *script, const char *name)
{
    lua_State *lua = script->sandbox.lua;
    sandbox_stop_counting(&script->sandbox);
    lua_settop(lua, 0);
    binding_push_runtime(lua, "files");
    const size_t file =
        script->team ? script->team->modules[script->caller].plan->setup->behaviour->number : 0;
    lua_rawgeti(lua, -1, (lua_Integer)file);
    lua_pushstring(lua, name);
    if (lua_rawget(lua, -2) == LUA_TNIL)
        return false;
    binding_push_self(lua, script->caller);
    return true;
}

static void call(Script *script, int argument_count)
{
    sandbox_renew_budget(&script->sandbox);
    lua_call(script->sandbox.lua, argument_count, 0);
}

static void read_letters(Script *script)
{
    lua_State *lua = script->sandbox.lua;
    const ShoalModule *module = &script->team->modules[script->caller];
    for (size_t i = 0; i < post_inbox(module).count && push_callback(script, "receive"); i++) {
        const Letter letter = post_inbox(module).letters[i];
        if (letter.envelope.is_packed)
            binding_push_runtime(lua, "unpack");
        lua_pushlstring(lua, letter.bytes, letter.envelope.size);
        if (letter.envelope.is_packed)
            lua_call(lua, 1, 1);
        lua_pushstring(
            lua, letter.envelope.connector == BY_RADIO
                     ? "radio"
                     : shoal_module_part_name(module, SHOAL_CONNECTOR, letter.envelope.connector));
        lua_pushinteger(lua, letter.envelope.sender);
        call(script, 4);
    }
}

/* A module that waits to be spawned starts with the rest, but takes no steps. */
static bool is_present(Script *script, const ShoalModule *module)
{
    if (script->caller == 0 ||
        !script->team->controllers->scene->bodies[module->plan->first_body].is_waiting)
        return true;
    const int32_t *roles = team_fetch(script->team, FIELD_role, &script->error);
    binding_check(script->sandbox.lua, roles);
    return roles && roles[module->plan->first_body] != ROLE_UNBORN;
}

/* The scene goes last, so that it judges what the modules have done. */
static int call_each(lua_State *lua)
{
    Script *script = script_of(lua);
    const bool is_start = lua_touserdata(lua, 1) == NULL;
    const size_t count = team_population(script->team)->module_count;
    for (size_t i = 1; i <= count; i++) {
        script->caller = i % count;
        const ShoalModule *module = &script->team->modules[script->caller];
        if (!module->plan->setup->behaviour || (!is_start && !is_present(script, module)))
            continue;
        read_letters(script);
        if (push_callback(script, is_start ? "start" : "step"))
            call(script, 1);
    }
    check_can_be_saved(script);
    return 0;
}

static bool run_minds(Script *script, bool is_start, ShoalError *error)
{
    ShoalError own;
    if (sandbox_run(&script->sandbox, call_each, is_start ? NULL : script, &own))
        return true;
    const Team *team = script->team;
    Text who = {0};
    if (script->caller)
        text_printf(&who, "module \"%s\", ", team->modules[script->caller].plan->name);
    if (team->controllers->batch->run_count > 1)
        text_printf(&who, "world %u, ", team->run);
    error_set(error, own.status, "%.700s (%s%sstep %u)", own.message,
              script->caller ? "" : "the scene's script, ", who.data ? who.data : "",
              (unsigned)team_step(team));
    text_free(&who);
    return false;
}

static Script *start(Script like, ShoalError *error)
{
    Script *script = allocate(1, sizeof *script, error);
    if (!script)
        return NULL;
    *script = like;
    if (sandbox_open(&script->sandbox, error) &&
        sandbox_run(&script->sandbox, load_files, NULL, error) &&
        (!script->team || run_minds(script, true, error)))
        return script;
    script_free(script);
    return NULL;
}

Script *script_start(Team *team, ScriptOptions options, ShoalError *error)
{
    return start(
        (Script){.files = team_population(team)->behaviours, .team = team, .options = options},
        error);
}

Script *script_start_strategy(const Behaviour *files, ShoalController *tank, ScriptOptions options,
                              ShoalError *error)
{
    return start((Script){.files = files, .tank = tank, .options = options}, error);
}

static int wake(lua_State *lua)
{
    Script *script = script_of(lua);
    if (push_callback(script, "wake"))
        call(script, 1);
    check_can_be_saved(script);
    return 0;
}

bool script_wake(Script *script, ShoalError *error)
{
    return sandbox_run(&script->sandbox, wake, NULL, error);
}

void script_free(Script *script)
{
    if (script)
        sandbox_close(&script->sandbox);
    free(script);
}

bool script_step(Script *script, ShoalError *error)
{
    return run_minds(script, false, error);
}

Judgement script_judgement(const Script *script)
{
    return script->judgement;
}

static int save(lua_State *lua)
{
    const Script *script = script_of(lua);
    Text *bytes = lua_touserdata(lua, 1);
    binding_push_runtime(lua, "save");
    lua_call(lua, 0, 1);
    size_t length;
    const char *state = lua_tolstring(lua, -1, &length);
    const uint64_t size = length;
    TEXT_APPEND_RECORD(bytes, script->judgement);
    TEXT_APPEND_RECORD(bytes, script->draws);
    TEXT_APPEND_RECORD(bytes, size);
    text_append(bytes, state, length);
    return 0;
}

bool script_save(Script *script, Text *bytes, ShoalError *error)
{
    return sandbox_run(&script->sandbox, save, bytes, error);
}

static int restore(lua_State *lua)
{
    Script *script = script_of(lua);
    Cursor *cursor = lua_touserdata(lua, 1);
    uint64_t size = 0;
    if (!CURSOR_READ(cursor, script->judgement) || !CURSOR_READ(cursor, script->draws) ||
        !CURSOR_READ(cursor, size) || size > cursor->left)
        return luaL_error(lua, "it is cut short");
    binding_push_runtime(lua, "restore");
    lua_pushlstring(lua, cursor_take(cursor, size), size);
    lua_call(lua, 1, 0);
    return 0;
}

bool script_restore(Script *script, Cursor *cursor, ShoalError *error)
{
    if (sandbox_run(&script->sandbox, restore, cursor, error))
        return true;
    error_prefix(error, "the scripts' state in the checkpoint cannot be read");
    return false;
}
