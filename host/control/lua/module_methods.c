/* shoal/module.h, as methods of a behaviour's `self`. */
#include <string.h>

#include "base/count_of.h"
#include "control/lua/binding.h"

#define ERROR(lua) (&script_of(lua)->error)

static int read_time(lua_State *lua)
{
    const ShoalModuleInfo info = shoal_module_info(binding_module(lua, 1));
    lua_pushnumber(lua, info.seconds);
    return 1;
}

static int read_steps(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)team_step(binding_module(lua, 1)->team));
    return 1;
}

static int read_body(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    const size_t body = lua_isnoneornil(lua, 2) ? 0 : binding_part(lua, 2, module, SHOAL_BODY);
    ShoalBodyState state;
    binding_check(lua, shoal_module_body(module, body, &state, ERROR(lua)));
    lua_createtable(lua, 0, 4);
    binding_set_numbers(lua, "position", state.position, 3);
    binding_set_numbers(lua, "orientation", state.orientation, 4);
    binding_set_numbers(lua, "velocity", state.velocity, 3);
    binding_set_numbers(lua, "angular_velocity", state.angular_velocity, 3);
    return 1;
}

static void set_number(lua_State *lua, const char *key, double number)
{
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, key);
}

static int read_joint(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    ShoalJointState state;
    binding_check(lua, shoal_module_joint(module, binding_part(lua, 2, module, SHOAL_JOINT), &state,
                                          ERROR(lua)));
    lua_createtable(lua, 0, 6);
    set_number(lua, "position", state.position);
    set_number(lua, "velocity", state.velocity);
    set_number(lua, "effort", state.effort);
    set_number(lua, "force", state.force);
    set_number(lua, "torque", state.torque);
    lua_pushboolean(lua, state.is_broken);
    lua_setfield(lua, -2, "broken");
    return 1;
}

static int read_connector(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    ShoalConnectorState state;
    binding_check(lua, shoal_module_connector(module, binding_part(lua, 2, module, SHOAL_CONNECTOR),
                                              &state, ERROR(lua)));
    lua_createtable(lua, 0, 8);
    binding_set_numbers(lua, "position", state.position, 3);
    binding_set_numbers(lua, "normal", state.normal, 3);
    binding_set_numbers(lua, "up", state.up, 3);
    set_number(lua, "force", state.force);
    set_number(lua, "torque", state.torque);
    lua_pushboolean(lua, state.dock != SHOAL_UNDOCKED);
    lua_setfield(lua, -2, "docked");
    if (state.dock == SHOAL_DOCKED || state.dock == SHOAL_DOCKED_TO_BODY) {
        const bool is_connector = state.dock == SHOAL_DOCKED;
        lua_pushinteger(lua, (lua_Integer)state.module);
        lua_setfield(lua, -2, "module");
        lua_pushstring(lua, shoal_module_part_name(&module->team->modules[state.module],
                                                   is_connector ? SHOAL_CONNECTOR : SHOAL_BODY,
                                                   state.part));
        lua_setfield(lua, -2, is_connector ? "connector" : "body");
    }
    return 1;
}

static int sense(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    double values[SHOAL_SENSOR_VALUES];
    const size_t count =
        shoal_module_sense(module, binding_part(lua, 2, module, SHOAL_SENSOR), values, ERROR(lua));
    binding_check(lua, count > 0);
    for (size_t i = 0; i < count; i++)
        lua_pushnumber(lua, values[i]);
    return (int)count;
}

static int drive(lua_State *lua)
{
    static const char *const keys[] = {"position", "velocity", "effort", "amplitude",
                                       "period",   "phase",    NULL};
    ShoalModule *module = binding_module(lua, 1);
    const size_t joint = binding_part(lua, 2, module, SHOAL_JOINT);
    ShoalDrive order = {.mode = SHOAL_MOTOR_POSITION, .period = 1};
    if (lua_type(lua, 3) == LUA_TNUMBER) {
        order.value = lua_tonumber(lua, 3);
    } else if (lua_type(lua, 3) == LUA_TSTRING) {
        luaL_argcheck(lua, strcmp(lua_tostring(lua, 3), "off") == 0, 3,
                      "the only word is \"off\"; give a position in SI, such as math.rad(45)");
        order.mode = SHOAL_MOTOR_OFF;
    } else {
        binding_check_keys(lua, 3, keys);
        int given = 0;
        for (ShoalMotorMode mode = SHOAL_MOTOR_POSITION; mode <= SHOAL_MOTOR_EFFORT; mode++)
            if (binding_read_number(lua, 3, keys[mode - 1], &order.value)) {
                order.mode = mode;
                given++;
            }
        luaL_argcheck(lua, given <= 1, 3, "give one of position, velocity and effort");
        binding_read_number(lua, 3, "amplitude", &order.amplitude);
        binding_read_number(lua, 3, "period", &order.period);
        binding_read_number(lua, 3, "phase", &order.phase);
    }
    binding_check(lua, shoal_module_drive(module, joint, order, ERROR(lua)));
    return 0;
}

static int set_docking(lua_State *lua)
{
    static const char *const modes[] = {"off", "on", "grab", NULL};
    ShoalModule *module = binding_module(lua, 1);
    const size_t connector = binding_part(lua, 2, module, SHOAL_CONNECTOR);
    binding_check(lua, shoal_module_set_docking(module, connector,
                                                (ShoalDocking)luaL_checkoption(lua, 3, NULL, modes),
                                                ERROR(lua)));
    return 0;
}

static int queue(lua_State *lua, ShoalAction action)
{
    binding_check(lua, shoal_module_queue(binding_module(lua, 1), action, ERROR(lua)));
    return 0;
}

static int queue_wait(lua_State *lua)
{
    return queue(lua,
                 (ShoalAction){.kind = SHOAL_ACTION_WAIT, .seconds = luaL_checknumber(lua, 2)});
}

static int queue_move(lua_State *lua)
{
    const ShoalModule *module = binding_module(lua, 1);
    const double seconds = luaL_checknumber(lua, 3);
    luaL_checktype(lua, 2, LUA_TTABLE);
    for (binding_start_pairs(lua, 2); binding_next_pair(lua); lua_pop(lua, 2)) {
        const size_t joint = binding_part(lua, -2, module, SHOAL_JOINT);
        luaL_argcheck(lua, lua_type(lua, -1) == LUA_TNUMBER, 2,
                      "each joint's target must be a number");
        queue(lua, (ShoalAction){SHOAL_ACTION_MOVE, joint, lua_tonumber(lua, -1), seconds, true});
    }
    return queue(lua, (ShoalAction){.kind = SHOAL_ACTION_WAIT, .seconds = seconds});
}

static int queue_at_connector(lua_State *lua, ShoalActionKind kind)
{
    return queue(
        lua, (ShoalAction){.kind = kind,
                           .part = binding_part(lua, 2, binding_module(lua, 1), SHOAL_CONNECTOR)});
}

static int queue_dock(lua_State *lua)
{
    return queue_at_connector(lua, SHOAL_ACTION_DOCK);
}

static int queue_grab(lua_State *lua)
{
    return queue_at_connector(lua, SHOAL_ACTION_GRAB);
}

static int queue_release(lua_State *lua)
{
    return queue_at_connector(lua, SHOAL_ACTION_RELEASE);
}

static int is_idle(lua_State *lua)
{
    lua_pushboolean(lua, shoal_module_info(binding_module(lua, 1)).queued_actions == 0);
    return 1;
}

static int cancel(lua_State *lua)
{
    shoal_module_cancel(binding_module(lua, 1));
    return 0;
}

/* A string goes as it is, so that behaviours in C can read it. */
static int post(lua_State *lua, size_t connector, int value)
{
    luaL_checkany(lua, value);
    const bool is_packed = lua_type(lua, value) != LUA_TSTRING;
    binding_push_runtime(lua, "pack");
    lua_pushvalue(lua, value);
    if (is_packed)
        lua_call(lua, 1, 1);
    size_t size;
    const char *bytes = lua_tolstring(lua, -1, &size);
    binding_check(lua,
                  post_send(binding_module(lua, 1), connector, bytes, size, is_packed, ERROR(lua)));
    return 0;
}

static int send(lua_State *lua)
{
    return post(lua, binding_part(lua, 2, binding_module(lua, 1), SHOAL_CONNECTOR), 3);
}

static int broadcast(lua_State *lua)
{
    return post(lua, SHOAL_RADIO, 2);
}

/* From the table on top. */
static ShoalReachGoal read_goal(lua_State *lua, const ShoalModule *asker)
{
    static const char *const keys[] = {"module", "connector", "position", "normal", "up", NULL};
    binding_check_keys(lua, -1, keys);
    double number = (double)module_number(asker);
    binding_read_number(lua, -1, "module", &number);
    if (!(number >= 0 && number < (double)team_population(asker->team)->module_count))
        luaL_error(lua, "there is no module %f", number);
    ShoalReachGoal goal = {.module = (size_t)number};
    if (!binding_read_numbers(lua, -1, "position", goal.position, 3))
        luaL_error(lua, "a goal needs a position");
    binding_read_numbers(lua, -1, "normal", goal.normal, 3);
    binding_read_numbers(lua, -1, "up", goal.up, 3);
    lua_getfield(lua, -1, "connector");
    goal.connector = binding_part(lua, -1, &asker->team->modules[goal.module], SHOAL_CONNECTOR);
    lua_pop(lua, 1);
    return goal;
}

/* Gives a table of targets for each module's id, ready for `move`, and the miss. */
static int reach(lua_State *lua)
{
    ShoalModule *module = binding_module(lua, 1);
    const size_t base = binding_part(lua, 2, module, SHOAL_BODY);
    luaL_checktype(lua, 3, LUA_TTABLE);
    ShoalReachGoal goals[SHOAL_REACH_GOALS + 1];
    size_t count = 0;
    for (; count < COUNT_OF(goals) && lua_geti(lua, 3, (lua_Integer)count + 1) != LUA_TNIL;
         lua_pop(lua, 1))
        goals[count++] = read_goal(lua, module);
    ShoalReach result = {0};
    binding_check(lua, shoal_module_reach(module, base, goals, count, &result, ERROR(lua)));
    lua_newtable(lua);
    for (const ShoalJointTarget *target = result.targets;
         target < result.targets + result.target_count; target++) {
        if (lua_rawgeti(lua, -1, (lua_Integer)target->module) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_newtable(lua);
        }
        set_number(lua,
                   shoal_module_part_name(&module->team->modules[target->module], SHOAL_JOINT,
                                          target->joint),
                   target->position);
        lua_rawseti(lua, -2, (lua_Integer)target->module);
    }
    lua_pushnumber(lua, result.miss);
    return 2;
}

const luaL_Reg module_methods[] = {{"time", read_time},
                                   {"steps", read_steps},
                                   {"body", read_body},
                                   {"joint", read_joint},
                                   {"connector", read_connector},
                                   {"sense", sense},
                                   {"drive", drive},
                                   {"force", binding_set_force},
                                   {"push", binding_push},
                                   {"docking", set_docking},
                                   {"wait", queue_wait},
                                   {"move", queue_move},
                                   {"dock", queue_dock},
                                   {"grab", queue_grab},
                                   {"release", queue_release},
                                   {"idle", is_idle},
                                   {"cancel", cancel},
                                   {"send", send},
                                   {"broadcast", broadcast},
                                   {"reach", reach},
                                   {NULL, NULL}};
