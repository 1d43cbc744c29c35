/* The patterns and lists that scripts get, against Lua's own. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
#include <string.h>

#include "support/workshop.h"

#define TRIALS SOURCE_DIR "/tests/fixtures/library-trials.lua"

static void random_calls_give_what_lua_gives(UNUSED void **state)
{
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_int_equal(luaL_dofile(lua, TRIALS), LUA_OK);
    assert_int_equal(luaL_dostring(lua, "local lines = {} function print(...) lines[#lines + 1] = "
                                        "'scene: ' .. table.concat({...}, '\\t') .. '\\n' end "
                                        "start() return table.concat(lines)"),
                     LUA_OK);
    Workshop *shop = WORKSHOP("{'script': '" TRIALS "'}");
    const char *expected = lua_tostring(lua, -1), *got = shop->log.data;
    size_t lines = 0;
    for (size_t length; *expected; expected += length, got += length, lines++) {
        length = strcspn(expected, "\n") + 1;
        if (strncmp(got, expected, length) != 0)
            fail_msg("line %zu: got %.200s, and not %.200s", lines + 1, got, expected);
    }
    assert_int_equal(lines, 21000);
    workshop_close(shop);
    lua_close(lua);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_give_what_lua_gives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
