/* What the files of host/control/lua/runtime ask of C. */
#include <cjson/cJSON.h>
#include <string.h>

#include "base/encoding.h"
#include "control/lua/binding.h"
#include "control/lua/collector.h"
#include "control/lua/keys.h"
#include "control/lua/labels.h"
#include "control/lua/length.h"

enum {
    LONGEST_PRINT = 1 << 20
};

/* Recurs through Lua, which bounds the depth. */
static int push_json(lua_State *lua)
{
    const cJSON *item = lua_touserdata(lua, 1);
    if (cJSON_IsString(item))
        lua_pushstring(lua, item->valuestring);
    else if (cJSON_IsNumber(item) && item->valuedouble == item->valueint)
        lua_pushinteger(lua, item->valueint);
    else if (cJSON_IsNumber(item))
        lua_pushnumber(lua, item->valuedouble);
    else if (cJSON_IsBool(item))
        lua_pushboolean(lua, cJSON_IsTrue(item));
    else if (cJSON_IsNull(item))
        lua_pushnil(lua);
    else
        lua_newtable(lua);
    lua_Integer index = 0;
    for (cJSON *child = item->child; child; child = child->next) {
        if (cJSON_IsObject(item))
            lua_pushstring(lua, child->string);
        else
            lua_pushinteger(lua, ++index);
        lua_pushcfunction(lua, push_json);
        lua_pushlightuserdata(lua, child);
        lua_call(lua, 1, 1);
        lua_rawset(lua, -3);
    }
    return 1;
}

static void set_parameters(lua_State *lua, const char *text)
{
    lua_pushcfunction(lua, push_json);
    cJSON *json = cJSON_Parse(text ? text : "[]");
    if (!json)
        luaL_error(lua, "out of memory");
    lua_pushlightuserdata(lua, json);
    const int status = lua_pcall(lua, 1, 1, 0);
    cJSON_Delete(json);
    if (status != LUA_OK)
        lua_error(lua);
    lua_setfield(lua, -2, "parameters");
}

static void set_names(lua_State *lua, const char *key, const ShoalModule *module, ShoalPart part)
{
    lua_newtable(lua);
    const char *name;
    for (size_t i = 0; (name = shoal_module_part_name(module, part, i)); i++) {
        lua_pushstring(lua, name);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, key);
}

static void set_integer(lua_State *lua, const char *key, size_t value)
{
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, key);
}

/* Fills a new `self`. */
static int describe(lua_State *lua)
{
    const ShoalModule *module = binding_module(lua, 1);
    const ShoalModuleInfo info = shoal_module_info(module);
    lua_settop(lua, 1);
    lua_pushstring(lua, info.name);
    lua_setfield(lua, -2, "name");
    set_names(lua, "joints", module, SHOAL_JOINT);
    set_names(lua, "connectors", module, SHOAL_CONNECTOR);
    set_parameters(lua, module->plan->setup->parameters);
    if (info.number > 0) {
        set_integer(lua, "place", info.place + 1);
    } else {
        set_integer(lua, "modules", team_population(module->team)->module_count - 1);
        set_integer(lua, "world", module->team->run);
    }
    return 0;
}

static int draw(lua_State *lua)
{
    Script *script = script_of(lua);
    lua_pushnumber(lua, script->team ? team_chance(script->team, CHANCE_SCRIPT, script->draws++, 0)
                                     : binding_tank_chance(lua, script->draws++));
    return 1;
}

static int write_log(lua_State *lua)
{
    Script *script = script_of(lua);
    size_t size;
    const char *raw = luaL_checklstring(lua, 1, &size),
               *name = script->team ? script->team->modules[script->caller].plan->name
                                    : binding_push_tank_name(lua);
    size_t kept = size < LONGEST_PRINT ? size : LONGEST_PRINT;
    while (kept > LONGEST_PRINT - 3 && (raw[kept] & 0xc0) == 0x80) /* Within a character. */
        kept--;
    Text line = {0};
    encoding_append_printable(&line, name, strlen(name));
    text_printf(&line, ": ");
    encoding_append_printable(&line, raw, kept);
    if (kept < size)
        text_printf(&line, "... (cut: %zu more bytes)", size - kept);
    const bool ok = text_check(&line, &script->error);
    if (ok && script->options.log)
        script->options.log(line.data, script->options.log_context);
    text_free(&line);
    binding_check(lua, ok);
    return 0;
}

static int length(lua_State *lua)
{
    lua_pushinteger(lua, length_of(lua, 1));
    return 1;
}

const luaL_Reg runtime_helpers[] = {{"describe", describe},
                                    {"draw", draw},
                                    {"log", write_log},
                                    {"sorted_keys", keys_sorted},
                                    {"pairs", keys_pairs},
                                    {"next", keys_next},
                                    {"length", length},
                                    {"rawlen", length_raw},
                                    {"lengths", length_push_remembered},
                                    {"labels", labels_push_numbers},
                                    {"birth", sandbox_birth},
                                    {"collect", collector_run},
                                    {"set_metatable", collector_set_metatable},
                                    {"restore_metatable", collector_restore_metatable},
                                    {"iterator", iterator_create},
                                    {"iterator_kind", iterator_kind},
                                    {NULL, NULL}};
