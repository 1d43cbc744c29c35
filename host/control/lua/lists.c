/* The `table` library, with the length of control/lua/length.h, and with loops that can be stopped.
 */
#include <limits.h>

#include "control/lua/binding.h"
#include "control/lua/length.h"

enum {
    ITEMS_PER_CHECK = 64,
    MOST_MOVED = 100000000,
    MOST_ARGUMENTS = 255 /* That `unpack` looks for beyond a hole. */
};

static lua_Integer checked_length(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    return length_of(lua, 1);
}

static void check_clock(lua_State *lua, lua_Integer item)
{
    if (item % ITEMS_PER_CHECK == 0)
        sandbox_check_clock(lua);
}

/* From the first argument to the table at `to`. */
static void move_items(lua_State *lua, lua_Integer first, lua_Integer count, int to,
                       lua_Integer place)
{
    if (count > MOST_MOVED)
        luaL_error(lua, "moving over %d items is too much to do", MOST_MOVED);
    const bool is_backward = count > 0 && place > first && place <= first + (count - 1) &&
                             lua_compare(lua, 1, to, LUA_OPEQ);
    for (lua_Integer done = 0; done < count; check_clock(lua, ++done)) {
        const lua_Integer offset = is_backward ? count - 1 - done : done;
        lua_geti(lua, 1, first + offset);
        lua_seti(lua, to, place + offset);
    }
}

static int move(lua_State *lua)
{
    const lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3),
                      place = luaL_checkinteger(lua, 4);
    const int to = lua_isnoneornil(lua, 5) ? 1 : 5;
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_checktype(lua, to, LUA_TTABLE);
    if (last >= first) {
        luaL_argcheck(lua, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many items to move");
        luaL_argcheck(lua, place <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
        move_items(lua, first, last - first + 1, to, place);
    }
    lua_pushvalue(lua, to);
    return 1;
}

static int insert(lua_State *lua)
{
    const lua_Integer count = checked_length(lua);
    luaL_argcheck(lua, count < LUA_MAXINTEGER, 1, "list too long");
    lua_Integer place = count + 1;
    if (lua_gettop(lua) == 3) {
        place = luaL_checkinteger(lua, 2);
        luaL_argcheck(lua, place >= 1 && place <= count + 1, 2, "position out of bounds");
        if (place <= count)
            move_items(lua, place, count - place + 1, 1, place + 1);
    } else if (lua_gettop(lua) != 2) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    lua_seti(lua, 1, place);
    return 0;
}

static int remove_item(lua_State *lua)
{
    const lua_Integer count = checked_length(lua), place = luaL_optinteger(lua, 2, count);
    luaL_argcheck(lua, place == count || (place >= 1 && place - 1 <= count), 2,
                  "position out of bounds");
    lua_geti(lua, 1, place);
    if (place < count)
        move_items(lua, place + 1, count - place, 1, place);
    lua_pushnil(lua);
    lua_seti(lua, 1, place < count ? count : place);
    return 1;
}

static int concat(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    size_t separator_size;
    const char *separator = luaL_optlstring(lua, 2, "", &separator_size);
    const lua_Integer first = luaL_optinteger(lua, 3, 1),
                      last = luaL_opt(lua, luaL_checkinteger, 4, length_of(lua, 1));
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (lua_Integer i = first; i <= last; check_clock(lua, ++i)) {
        lua_geti(lua, 1, i);
        if (!lua_isstring(lua, -1))
            luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                       luaL_typename(lua, -1), i);
        luaL_addvalue(&result);
        if (i == last)
            break;
        luaL_addlstring(&result, separator, separator_size);
    }
    luaL_pushresult(&result);
    return 1;
}

/* What is unpacked is mostly a list of arguments, such as {...}, whose nils Lua passes over. */
static lua_Integer last_argument(lua_State *lua)
{
    lua_Integer last = checked_length(lua);
    if (last >= MOST_ARGUMENTS || luaL_getmetafield(lua, 1, "__len") != LUA_TNIL)
        return last;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        const lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        last = key > last && key <= MOST_ARGUMENTS ? key : last;
    }
    return last;
}

static int unpack(lua_State *lua)
{
    const lua_Integer first = luaL_optinteger(lua, 2, 1),
                      last = luaL_opt(lua, luaL_checkinteger, 3, last_argument(lua));
    if (first > last)
        return 0;
    const lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
    if (span >= INT_MAX - LUA_MINSTACK || !lua_checkstack(lua, (int)span + LUA_MINSTACK))
        return luaL_error(lua, "too many results to unpack");
    for (int i = 0; i <= (int)span; check_clock(lua, ++i))
        lua_geti(lua, 1, first + i);
    return (int)span + 1;
}

const luaL_Reg list_functions[] = {{"move", move},     {"insert", insert}, {"remove", remove_item},
                                   {"concat", concat}, {"unpack", unpack}, {NULL, NULL}};
