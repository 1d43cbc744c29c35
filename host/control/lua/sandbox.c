#include "control/lua/sandbox.h"

#include <lua5.4/lualib.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/embedded.h"
#include "base/encoding.h"
#include "base/error.h"
#include "control/lua/collector.h"
#include "control/lua/labels.h"
#include "control/lua/length.h"

#define RUNTIME_CHUNK "=shoal"
/* For a loop of few but slow instructions. */
#define MOST_SECONDS 10.0
/* A longer pause, in which the thread did not run, is the machine's and not the script's. */
#define LONGEST_PAUSE 1.0

enum {
    MOST_BYTES = 512 << 20,
    LEAST_GARBAGE_BYTES = 64 << 10,
    /* Few, because one of them can take a second. */
    INSTRUCTIONS_PER_CHECK = 20,
    MOST_INSTRUCTIONS = 50000000
};

/* Each block comes after its number, which orders objects as their addresses cannot. */
static void *reallocate(void *context, void *block, size_t old_size, size_t size)
{
    Sandbox *sandbox = context;
    old_size = block ? old_size : 0;
    if (size > old_size && size - old_size > MOST_BYTES - sandbox->bytes)
        return NULL;
    int64_t *number = block ? (int64_t *)block - 1 : NULL;
    if (size == 0) {
        free(number);
        sandbox->bytes -= old_size;
        return NULL;
    }
    if (!(number = realloc(number, sizeof *number + size)))
        return NULL;
    *number = ++sandbox->blocks_made;
    sandbox->bytes += size - old_size;
    return number + 1;
}

int sandbox_birth(lua_State *lua)
{
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_isfunction(lua, 1), 1, "table or function");
    const bool has_block = !lua_iscfunction(lua, 1) || lua_getupvalue(lua, 1, 1);
    lua_pushinteger(lua, has_block ? ((const int64_t *)lua_topointer(lua, 1))[-1] : 0);
    return 1;
}

bool sandbox_open(Sandbox *sandbox, ShoalError *error)
{
    *sandbox = (Sandbox){.most_seconds = MOST_SECONDS};
    return (sandbox->lua = lua_newstate(reallocate, sandbox)) || FAILURE(error, "out of memory");
}

void sandbox_close(Sandbox *sandbox)
{
    if (sandbox->lua)
        lua_close(sandbox->lua);
}

Sandbox *sandbox_of(lua_State *lua)
{
    void *sandbox;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

/* The coarse clock costs almost nothing, and moves every few milliseconds. */
static void charge_time(Sandbox *sandbox)
{
    const double now = clock_seconds_on(CLOCK_MONOTONIC_COARSE);
    if (now == sandbox->last_check)
        return;
    const double cpu = clock_seconds_on(CLOCK_THREAD_CPUTIME_ID);
    const double busy = sandbox->last_cpu_check > 0 ? cpu - sandbox->last_cpu_check : 0;
    sandbox->seconds_left -= fmin(now - sandbox->last_check, LONGEST_PAUSE + busy);
    sandbox->last_check = now;
    sandbox->last_cpu_check = cpu;
}

/* When memory has doubled, or has gone half of the way to the limit. */
static void collect_if_due(Sandbox *sandbox)
{
    if (sandbox->bytes < sandbox->bytes_to_collect_at)
        return;
    collector_run(sandbox->lua);
    const size_t kept = sandbox->bytes, spare = (MOST_BYTES - kept) / 2;
    sandbox->bytes_to_collect_at = kept + (kept < spare ? kept : spare) + LEAST_GARBAGE_BYTES;
}

static void check_budget(lua_State *lua, lua_Debug *event)
{
    (void)event;
    Sandbox *sandbox = sandbox_of(lua);
    collect_if_due(sandbox);
    sandbox->instructions_left -= INSTRUCTIONS_PER_CHECK;
    sandbox->is_runaway |= sandbox->is_counting && sandbox->instructions_left < 0;
    sandbox_check_clock(lua);
}

static bool find_users_frame(lua_State *lua, lua_Debug *frame)
{
    for (int level = 0; lua_getstack(lua, level, frame) && lua_getinfo(lua, "Sl", frame); level++)
        if (frame->source[0] == '@')
            return true;
    return false;
}

/* Once the budget is spent every instruction fails, so neither pcall nor __close can go on. */
void sandbox_check_clock(lua_State *lua)
{
    Sandbox *sandbox = sandbox_of(lua);
    if (!sandbox->is_counting)
        return;
    charge_time(sandbox);
    if (!(sandbox->is_runaway |= sandbox->seconds_left < 0))
        return;
    lua_Debug frame;
    if (!sandbox->runaway_file && find_users_frame(lua, &frame)) {
        sandbox->runaway_file = frame.source + 1;
        sandbox->runaway_line = frame.currentline;
    }
    lua_sethook(lua, check_budget, LUA_MASKCOUNT, 1);
    lua_sethook(sandbox->lua, check_budget, LUA_MASKCOUNT, 1);
    lua_pushfstring(lua,
                    "stopped after %d instructions or %d seconds in one call; is there a loop "
                    "that never ends, or a pattern that tries too many ways?",
                    MOST_INSTRUCTIONS, (int)sandbox->most_seconds);
    lua_error(lua);
}

void sandbox_stop_counting(Sandbox *sandbox)
{
    sandbox->is_counting = sandbox->is_runaway = false;
    sandbox->runaway_file = NULL;
    lua_sethook(sandbox->lua, check_budget, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
}

void sandbox_renew_budget(Sandbox *sandbox)
{
    sandbox_stop_counting(sandbox);
    collect_if_due(sandbox);
    sandbox->instructions_left = MOST_INSTRUCTIONS;
    sandbox->seconds_left = sandbox->most_seconds;
    sandbox->last_check = clock_seconds_on(CLOCK_MONOTONIC_COARSE);
    sandbox->last_cpu_check = 0;
    sandbox->is_counting = true;
}

/* Skips "NAME:LINE: " if the message starts so. */
static const char *after_place(const char *message, const char *name)
{
    const size_t length = strlen(name);
    if (strncmp(message, name, length) != 0 || message[length] != ':')
        return NULL;
    const char *rest = message + length + 1 + strspn(message + length + 1, "0123456789");
    return rest[0] == ':' && rest[1] == ' ' ? rest + 2 : NULL;
}

/* The innermost place in a user's file, with its whole name, which Lua would shorten. */
static int locate_error(lua_State *lua)
{
    const char *message =
        lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "an error that is not a string";
    const char *bare = after_place(message, &RUNTIME_CHUNK[1]);
    message = bare ? bare : message;
    const Sandbox *sandbox = sandbox_of(lua);
    lua_Debug frame;
    if (sandbox->runaway_file) {
        lua_pushfstring(lua, "%s:%d: %s", sandbox->runaway_file, sandbox->runaway_line, message);
    } else if (find_users_frame(lua, &frame)) {
        /* One from a coroutine has its own line, and `frame` is where that was resumed. */
        bare = after_place(message, frame.short_src);
        const long line =
            bare ? strtol(message + strlen(frame.short_src) + 1, NULL, 10) : frame.currentline;
        lua_pushfstring(lua, "%s:%d: %s", frame.source + 1, (int)line, bare ? bare : message);
    } else {
        lua_pushstring(lua, message);
    }
    return 1;
}

static void report(const char *message, ShoalError *error)
{
    Text text = {0};
    encoding_append_printable(&text, message, strnlen(message, sizeof error->message));
    if (text_check(&text, error))
        error_set(error, SHOAL_BAD_INPUT, "%s", text.data);
    text_free(&text);
}

bool sandbox_run(Sandbox *sandbox, lua_CFunction work, void *context, ShoalError *error)
{
    lua_State *lua = sandbox->lua;
    lua_pushcfunction(lua, locate_error);
    lua_pushcfunction(lua, work);
    lua_pushlightuserdata(lua, context);
    const int status = lua_pcall(lua, 1, 0, -3);
    sandbox_stop_counting(sandbox);
    if (status == LUA_ERRMEM)
        error_set(error, SHOAL_BAD_INPUT,
                  "the scripts of one world may use %d MiB; is there a table that only grows?",
                  MOST_BYTES >> 20);
    else if (status != LUA_OK)
        report(lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "a script failed", error);
    lua_settop(lua, 0);
    return status == LUA_OK;
}

static void compile(lua_State *lua, const char *source, const char *name)
{
    if (luaL_loadbufferx(lua, source, strlen(source), name, "t") != LUA_OK)
        lua_error(lua);
}

/* A slip is reported in the source as it was written. */
void sandbox_push_chunk(lua_State *lua, const Behaviour *behaviour)
{
    const char *source = behaviour->source;
    source += *source == '#' ? strcspn(source, "\n") : 0;
    const char *name = lua_pushfstring(lua, "@%s", behaviour->name);
    compile(lua, source, name);
    length_push_rewritten(lua, source);
    compile(lua, lua_tostring(lua, -1), name);
    lua_insert(lua, -4);
    lua_pop(lua, 3);
}

void sandbox_push_runtime(lua_State *lua, const char *name, int argument_count)
{
    const EmbeddedFile *file = embedded_runtime;
    while (file->path && strcmp(file->path, name) != 0)
        file++;
    if (!file->text) {
        luaL_error(lua, "this build lacks %s", name);
        return;
    }
    compile(lua, file->text, RUNTIME_CHUNK);
    lua_insert(lua, -1 - argument_count);
    lua_call(lua, argument_count, 1);
}

void sandbox_open_libraries(lua_State *lua)
{
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_DBLIBNAME, luaopen_debug},  {NULL, NULL}};
    for (const luaL_Reg *library = libraries; library->name; library++) {
        luaL_requiref(lua, library->name, library->func, true);
        lua_pop(lua, 1);
    }
    length_install(lua);
    labels_install(lua);
    collector_install(lua);
    sandbox_stop_counting(sandbox_of(lua));
}
