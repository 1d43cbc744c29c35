/* What a strategy sees and sets. */
#include <Random123/philox.h>
#include <limits.h>

#include "control/lua/binding.h"

static const char *const face_names[] = {"-x", "+x", "-y", "+y", "-z", "+z", NULL};

static ShoalError *error_of(lua_State *lua)
{
    return &script_of(lua)->error;
}

static ShoalController *tank_of(lua_State *lua)
{
    binding_push_self(lua, 0);
    if (!lua_rawequal(lua, 1, -1) || lua_gettop(lua) == 1)
        luaL_error(lua, "expected the tank; call its methods with a colon, as in tank:time()");
    lua_pop(lua, 1);
    return script_of(lua)->tank;
}

static ShoalControllerInfo info_of(lua_State *lua, ShoalController *tank)
{
    ShoalControllerInfo info = {0};
    binding_check(lua, shoal_controller_info(tank, &info, error_of(lua)));
    return info;
}

double binding_tank_chance(lua_State *lua, uint64_t count)
{
    const uint64_t seed = info_of(lua, script_of(lua)->tank).seed;
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    /* The device's streams are small numbers. */
    const philox4x32_ctr_t counter = {{(uint32_t)count, (uint32_t)(count >> 32), UINT32_MAX, 0}};
    return (philox4x32(counter, key).v[0] + 0.5) * 0x1p-32;
}

const char *binding_push_tank_name(lua_State *lua)
{
    return lua_pushfstring(lua, "seed %I", (lua_Integer)info_of(lua, script_of(lua)->tank).seed);
}

static void set_integer(lua_State *lua, const char *key, lua_Integer value)
{
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_boolean(lua_State *lua, const char *key, bool value)
{
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

static void set_faces(lua_State *lua, const char *key, uint32_t faces)
{
    lua_createtable(lua, __builtin_popcount(faces), 0);
    for (lua_Integer count = 0; faces; faces &= faces - 1) {
        lua_pushstring(lua, face_names[__builtin_ctz(faces)]);
        lua_rawseti(lua, -2, ++count);
    }
    lua_setfield(lua, -2, key);
}

static int push_cell(lua_State *lua, const ShoalCellState *cell)
{
    lua_createtable(lua, 0, 10);
    set_integer(lua, "x", cell->at[0]);
    set_integer(lua, "y", cell->at[1]);
    set_integer(lua, "z", cell->at[2]);
    set_integer(lua, "neighbours", cell->neighbours);
    set_integer(lua, "rank", cell->rank);
    set_boolean(lua, "is_target", cell->is_target);
    set_boolean(lua, "is_filled", cell->is_filled);
    set_boolean(lua, "is_dead", cell->is_dead);
    set_faces(lua, "valves", cell->valves);
    set_faces(lua, "open", cell->open);
    return 1;
}

static int take_coordinate(lua_State *lua)
{
    int is_whole;
    const lua_Integer value = lua_tointegerx(lua, -1, &is_whole);
    if (!is_whole || value < INT_MIN || value > INT_MAX)
        luaL_error(lua, "expected a cell, such as one of tank:frontier() or {0, 2, 1}");
    lua_pop(lua, 1);
    return (int)value;
}

/* The second argument: a cell, or a list of its coordinates. */
static const int *read_cell(lua_State *lua, int at[3])
{
    static const char *const axes[] = {"x", "y", "z"};
    for (int axis = 0; axis < 3; axis++) {
        if (!lua_istable(lua, 2)) {
            lua_pushnil(lua);
        } else if (lua_getfield(lua, 2, axes[axis]) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_geti(lua, 2, axis + 1);
        }
        at[axis] = take_coordinate(lua);
    }
    return at;
}

static int get_cell(lua_State *lua)
{
    ShoalController *tank = tank_of(lua);
    int at[3];
    for (int axis = 0; axis < 3; axis++) {
        luaL_checkinteger(lua, axis + 2);
        lua_pushvalue(lua, axis + 2);
        at[axis] = take_coordinate(lua);
    }
    ShoalCellState cell = {.at = {0}};
    binding_check(lua, shoal_controller_cell(tank, at, &cell, error_of(lua)));
    return push_cell(lua, &cell);
}

static int push_cells(lua_State *lua,
                      bool (*list)(ShoalController *, ShoalCellState *, size_t *, ShoalError *))
{
    ShoalController *tank = tank_of(lua);
    ShoalCellState *cells =
        lua_newuserdatauv(lua, info_of(lua, tank).most_cells * sizeof *cells, 0);
    size_t count = 0;
    binding_check(lua, list(tank, cells, &count, error_of(lua)));
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_cell(lua, &cells[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int get_frontier(lua_State *lua)
{
    return push_cells(lua, shoal_controller_frontier);
}

static int get_locks(lua_State *lua)
{
    return push_cells(lua, shoal_controller_locks);
}

static int get_time(lua_State *lua)
{
    lua_pushnumber(lua, info_of(lua, tank_of(lua)).seconds);
    return 1;
}

static int get_parameter(lua_State *lua)
{
    lua_pushnumber(lua, info_of(lua, tank_of(lua)).parameter);
    return 1;
}

static int get_placed(lua_State *lua)
{
    lua_pushinteger(lua, info_of(lua, tank_of(lua)).placed);
    return 1;
}

static int get_missing(lua_State *lua)
{
    lua_pushinteger(lua, info_of(lua, tank_of(lua)).missing);
    return 1;
}

static int get_size(lua_State *lua)
{
    const ShoalControllerInfo info = info_of(lua, tank_of(lua));
    for (int axis = 0; axis < 3; axis++)
        lua_pushinteger(lua, info.size[axis]);
    return 3;
}

static int woken_by(lua_State *lua)
{
    static const char *const causes[] = {"start", "lock", "timer", "change", NULL};
    const uint32_t bits = info_of(lua, tank_of(lua)).causes;
    lua_pushboolean(lua, (int)(bits >> luaL_checkoption(lua, 2, NULL, causes) & 1));
    return 1;
}

static int open_cell(lua_State *lua)
{
    ShoalController *tank = tank_of(lua);
    int at[3];
    uint32_t faces = 0;
    for (int index = 3; index <= lua_gettop(lua); index++)
        faces |= 1u << luaL_checkoption(lua, index, NULL, face_names);
    read_cell(lua, at);
    binding_check(lua, faces ? shoal_controller_set_valves(tank, at, faces, error_of(lua))
                             : shoal_controller_open(tank, at, error_of(lua)));
    return 0;
}

static int close_cell(lua_State *lua)
{
    ShoalController *tank = tank_of(lua);
    int at[3];
    binding_check(lua, shoal_controller_set_valves(tank, read_cell(lua, at), 0, error_of(lua)));
    return 0;
}

static int close_all(lua_State *lua)
{
    binding_check(lua, shoal_controller_close_all(tank_of(lua), error_of(lua)));
    return 0;
}

static int release(lua_State *lua)
{
    ShoalController *tank = tank_of(lua);
    int at[3];
    read_cell(lua, at);
    luaL_where(lua, 1);
    const size_t length = lua_rawlen(lua, -1); /* It ends in a colon and a space, or is empty. */
    const char *place = length ? lua_pushlstring(lua, lua_tostring(lua, -1), length - 2) : NULL;
    binding_check(lua, shoal_controller_release(tank, at, place, error_of(lua)));
    return 0;
}

static int set_number(lua_State *lua, bool (*set)(ShoalController *, double, ShoalError *))
{
    ShoalController *tank = tank_of(lua);
    binding_check(lua, set(tank, luaL_checknumber(lua, 2), error_of(lua)));
    return 0;
}

static int pump(lua_State *lua)
{
    return set_number(lua, shoal_controller_pump);
}

static int stir(lua_State *lua)
{
    return set_number(lua, shoal_controller_stir);
}

static int wake_after(lua_State *lua)
{
    return set_number(lua, shoal_controller_wake_after);
}

const luaL_Reg tank_methods[] = {{"cell", get_cell},
                                 {"frontier", get_frontier},
                                 {"locks", get_locks},
                                 {"time", get_time},
                                 {"parameter", get_parameter},
                                 {"placed", get_placed},
                                 {"missing", get_missing},
                                 {"size", get_size},
                                 {"woken_by", woken_by},
                                 {"open", open_cell},
                                 {"close", close_cell},
                                 {"close_all", close_all},
                                 {"release", release},
                                 {"pump", pump},
                                 {"stir", stir},
                                 {"wake_after", wake_after},
                                 {NULL, NULL}};
