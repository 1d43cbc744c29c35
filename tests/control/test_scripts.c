/* Behaviours and scene scripts in Lua: their calls, their errors, their limits and their state. */
#include "base/count_of.h"
#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/workshop.h"

static const char snake[] =
    "{'message_delay': 0.04, 'script': 'judge.lua', 'parameters': {'far': 0.3}, 'bodies': "
    "[{'name': 'ball', 'shape': {'sphere': 0.05}, 'waiting': true}], "
    "'robots': [{'name': 'snake', 'type': 'superbot', 'fixed': true, 'behaviour': 'mind.lua', "
    "'parameters': {'gain': 2, 'list': [1, 'b']}, "
    "'modules': [{}, {'parameters': {'gain': 3}}], 'chain': {'a': 'front', 'b': 'back'}}, {'name': "
    "'spare', 'type': 'smores', 'waiting': true}]}";

static ShoalScene *snake_with(const char *mind, const char *judge)
{
    scratch_write("mind.lua", mind);
    scratch_write("judge.lua", judge);
    return scene_printf("%s", snake);
}

#define IDLE "function step() end"

static void behaviours_sense_act_and_talk(UNUSED void **state)
{
    Workshop *shop =
        workshop_open(snake_with("\xef\xbb\xbf"
                                 "function start(self)\r\n"
                                 "  print(self.id, self.place, self.parameters.gain, "
                                 "self.parameters.list[2], self:connector('front').connector)\r\n"
                                 "  self:send('front', {hops = 1, path = {self.name}})\r\n"
                                 "end\r\n"
                                 "function receive(self, message, through, sender)\r\n"
                                 "  print(message.path[1], through, sender, self:steps())\r\n"
                                 "  self:move({roll = 0.1 * self.parameters.gain}, 0.3)\r\n"
                                 "end",
                                 "function step(scene)\n"
                                 "  local roll = scene:module('snake.2'):joint('roll').position\n"
                                 "  scene:set_goal(roll > scene.parameters.far - 0.01)\n"
                                 "  scene:set_score(roll)\n"
                                 "end"),
                      1);
    workshop_run(shop, 0.1);
    assert_string_equal(
        shop->log.data,
        "snake.1: 1\t1\t2\tb\tback\nsnake.2: 2\t2\t3\tb\tnil\nsnake.2: snake.1\tback\t1\t4\n");
    assert_true(shoal_sim_info(shop->sim).has_goal && !shoal_sim_info(shop->sim).goal_reached);
    workshop_run(shop, 0.5);
    assert_true(shoal_sim_info(shop->sim).goal_reached);
    assert_near(shoal_sim_info(shop->sim).score, 0.3, 0.002);
    workshop_close(shop);
}

static void scene_spawns_a_body_and_a_robot_that_then_fall(UNUSED void **state)
{
    Workshop *shop = workshop_open(
        snake_with(IDLE,
                   "function step(scene) if scene:steps() == 20 then\n"
                   "  scene:spawn('ball', {position = {5, 0, 0}, velocity = {1, 0, 0}})\n"
                   "  scene:spawn('spare', {position = {0, 5, 0}, orientation = {1, 0, 0, 1}})\n"
                   "end end"),
        1);
    workshop_run(shop, 0.7);
    assert_below(
        distance_between(workshop_body(shop, "ball").position, (double[]){5.5, 0, -9.81 / 8}),
        1e-3);
    assert_below(distance_between(workshop_connector(shop, 3, "top").position,
                                  (double[]){0, 5.04, -9.81 / 8}),
                 3e-3);
    workshop_close(shop);
}

static void assert_stopped(const char *mind, const char *judge, const char *message)
{
    ShoalScene *scene = snake_with(mind, judge);
    ShoalError error;
    ShoalSim *sim = shoal_sim_create(scene, shared_device(), &error);
    assert_false(sim && shoal_sim_step(sim, 5, &error) &&
                 shoal_sim_save_checkpoint(sim, "never.ckpt", &error));
    assert_bad_input(error, message);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static void errors_name_the_file_the_line_and_the_module(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"function step(self)\n  if self.id == 2 then local x = nil + 1 end\nend",
         "mind.lua:2: attempt to perform arithmetic on a nil value (module \"snake.2\", step 1)"},
        {"\nfunction step(self", "mind.lua:2: ')' expected"},
        {"function start(self)\n\n self:drive('rol', 1) end",
         "mind.lua:3: unknown joint \"rol\"; did you mean \"roll\"?"},
        {"function step(self) self.time() end",
         "mind.lua:1: expected a module; call its methods with a colon"},
        {"function step(self) self:drive('roll', {speed = 1}) end",
         "unknown key \"speed\"; use position, velocity"},
        {"function step(self) self:drive('roll', 0/0) end", "not a finite number"},
        {"function step(self)\n for _ in pairs({[{}] = 1}) do end end",
         "mind.lua:2: pairs and next cannot order"},
        {"function step(self) self:send('front', {step}) end", "cannot go into a message"},
        {"function step(self) self:broadcast(('x'):rep(5000)) end", "4096 bytes at most"},
        {"function step(self) self:spawn('ball') end", "nil value (method 'spawn')"},
        {"function step(self)\n self:broadcast(function() return self end) end",
         "mind.lua:2: this function cannot go"},
        {"step = 0.1", "mind.lua: `step` must be a function, not a number"},
        {"function step(self) self:drive('roll', '45deg') end", "give a position in SI"},
        {"function update() end", "mind.lua: defines none of start, step and receive"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_stopped(cases[i][0], IDLE, cases[i][1]);
    assert_stopped(IDLE, "function step(scene) scene:spawn('ball') end",
                   "judge.lua:1: \"ball\" has been spawned already");
    assert_stopped(IDLE, "function step(scene) scene:set_goal() end", "as in set_goal(true)");
    assert_stopped(IDLE, "function start(scene) scene:module(9) end",
                   "(the scene's script, step 0)");
}

static void runaway_scripts_are_stopped(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"function step()\n while true do pcall(function() while true do end end) end end",
         "mind.lua:2: stopped after"},
        {"local function f() return 1 + f() end function step() f() end", "stack overflow"},
        {"function step() local s = ('x'):rep(1e6):rep(1e3) end", "may use 512 MiB"},
        {"function step() (''):rep(1 << 60) end", "too much to do"},
        {"function step() table.move({}, 1, 1 << 60, 1) end", "too much to do"},
        {"function step() setmetatable({}, {__gc = step}) end", "not available"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_stopped(cases[i][0], IDLE, cases[i][1]);
}

static void scripts_reach_no_files_and_get_the_same_order_every_time(UNUSED void **state)
{
    Workshop *shop = workshop_open(
        snake_with(
            IDLE,
            "function start()\n"
            "  print(io, os, xpcall, load, loadfile, dofile, debug, package, _G, string.dump, "
            "getmetatable(''), getmetatable(_ENV))\n"
            "  local keys = {}\n"
            "  for key in pairs({z = 1, a = 1, m = 1, [2.5] = 1, 1}) do keys[#keys + 1] = key end\n"
            "  local list = {}\n"
            "  for i = 1, 99 do list[i] = {key = math.random(5), i = i} end\n"
            "  table.sort(list, function(a, b) return a.key < b.key end)\n"
            "  for i = 2, 99 do assert(list[i - 1].key * 100 + list[i - 1].i < list[i].key * 100 + "
            "list[i].i) end\n"
            "  print(table.concat(keys, ' '), next({z = 1, m = 2}), list[1].key, list[99].key, "
            "('a=12'):match('(%a+)=(%d+)'))\n"
            "end"),
        1);
    assert_string_equal(
        shop->log.data,
        "scene: nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tfalse\tfalse\nscene: 1 2.5 a m "
        "z\tm\t1\t5\ta\t12\n");
    workshop_close(shop);
}

static void checkpoint_restores_globals_upvalues_selves_and_docks(UNUSED void **state)
{
    static const char mind[] = "local calls, phases = 0, {}\n"
                               "local Tally = {} Tally.__index = Tally\n"
                               "function Tally:add(n) self.sum = self.sum + n + calls end\n"
                               "function phases.a(self) self:move({roll = math.random()}, 0.13) "
                               "self.phase = phases.b end\n"
                               "function phases.b(self) self:wait(0.05) self.phase = phases.a end\n"
                               "function start(self) self.tally = setmetatable({sum = 0, owner = "
                               "self, f = math.abs}, Tally) self.phase = phases.a end\n"
                               "function receive(self, message) self.tally:add(message[1]) end\n"
                               "function step(self)\n"
                               "  calls, total = calls + 1, (total or 0) + self.tally.f(-0.5)\n"
                               "  self:broadcast({self.tally.owner.tally.sum % 7})\n"
                               "  self:send('front', {total})\n"
                               "  if self:idle() then self:phase() end\n"
                               "  self:drive('pitch_b', math.sin(self.tally.sum + total))\n"
                               "  if self:steps() == 30 then self:docking('back', 'off') end\n"
                               "end";
    static const char judge[] =
        "function step(scene) scene:set_score(scene:module(2).tally.sum)\n"
        "if scene:steps() == 9 then scene:spawn('spare', {position = {0, 1, 0}}) end end";
    for (uint64_t saved = 25; saved <= 35; saved += 5) {
        Workshop *whole = workshop_open(snake_with(mind, judge), 1),
                 *resumed = workshop_open(snake_with(mind, judge), 1);
        ShoalError error;
        workshop_step(whole, saved);
        assert_succeeds(shoal_sim_save_checkpoint(whole->sim, "lua.ckpt", &error), error);
        assert_succeeds(shoal_sim_load_checkpoint(resumed->sim, "lua.ckpt", &error), error);
        workshop_step(whole, 30);
        workshop_step(resumed, 30);
        assert_int_equal(workshop_hash(resumed), workshop_hash(whole));
        assert_true(shoal_sim_info(whole->sim).score > 100 &&
                    shoal_sim_info(resumed->sim).score == shoal_sim_info(whole->sim).score);
        assert_int_equal(workshop_connector(resumed, 1, "front").dock, SHOAL_UNDOCKED);
        workshop_close(whole);
        workshop_close(resumed);
    }
    Workshop *other = workshop_open(snake_with(IDLE, judge), 1);
    ShoalError error;
    assert_false(shoal_sim_load_checkpoint(other->sim, "lua.ckpt", &error));
    assert_bad_input(error, "digest of scripts");
    workshop_close(other);
}

/* It was saved at step 10, with a message on its way and a release waiting. Never make it again. */
static void checkpoint_of_the_first_release_with_robots_goes_on(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene = shoal_scene_load(SOURCE_DIR "/tests/fixtures/robots-v1/scene.json", &error);
    assert_succeeds(scene, error);
    Workshop *shop = workshop_open(scene, 1);
    assert_succeeds(shoal_sim_load_checkpoint(
                        shop->sim, SOURCE_DIR "/tests/fixtures/robots-v1/step-10.ckpt", &error),
                    error);
    assert_near(workshop_joint(shop, 0, "pole").position, 0.2, 1e-3);
    workshop_step(shop, 10);
    assert_near(shoal_sim_info(shop->sim).score, 15 + 25, 0);
    assert_int_equal(workshop_connector(shop, 1, "base").dock, SHOAL_DOCKED);
    workshop_step(shop, 1);
    assert_int_equal(workshop_connector(shop, 1, "base").dock, SHOAL_UNDOCKED);
    workshop_close(shop);
}

static void command_reports_the_goal_and_refuses_a_broken_script(UNUSED void **state)
{
    scratch_write("goal.json", "{\"script\": \"goal.lua\", \"duration\": 0.05}");
    scratch_write("goal.lua", "function step(scene) scene:set_goal(scene:steps() == 5) end");
    Outcome outcome = program_succeed("run goal.json --json");
    assert_true(cJSON_IsTrue(member_of(outcome.json, "goal_reached")));
    outcome_free(&outcome);
    scratch_write("goal.lua", "\n\nfunction");
    program_refuse("run goal.json", "goal.lua:3:");
}

static void module_that_keeps_an_id_of_its_own_still_acts_for_itself(UNUSED void **state)
{
    Workshop *shop = workshop_open(
        snake_with(
            "function start(self) self.id = 3 - self.id self:drive('roll', 0.1 * self.place) end",
            IDLE),
        1);
    workshop_run(shop, 0.5);
    assert_near(workshop_joint(shop, 1, "roll").position, 0.1, 0.005);
    assert_near(workshop_joint(shop, 2, "roll").position, 0.2, 0.005);
    workshop_close(shop);
}

static void print_shows_what_a_table_holds(UNUSED void **state)
{
    Workshop *shop = workshop_open(
        snake_with(IDLE,
                   "function start() local t = {0.5, 'b', go = start} t.own = t print(t) end"),
        1);
    assert_string_equal(shop->log.data, "scene: {0.5, b, go = function, own = {0.5, b, go = "
                                        "function, own = {0.5, b, go = function, own = {...}}}}\n");
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(behaviours_sense_act_and_talk),
        cmocka_unit_test(scene_spawns_a_body_and_a_robot_that_then_fall),
        cmocka_unit_test(errors_name_the_file_the_line_and_the_module),
        cmocka_unit_test(runaway_scripts_are_stopped),
        cmocka_unit_test(scripts_reach_no_files_and_get_the_same_order_every_time),
        cmocka_unit_test(checkpoint_restores_globals_upvalues_selves_and_docks),
        cmocka_unit_test(checkpoint_of_the_first_release_with_robots_goes_on),
        cmocka_unit_test(command_reports_the_goal_and_refuses_a_broken_script),
        cmocka_unit_test(module_that_keeps_an_id_of_its_own_still_acts_for_itself),
        cmocka_unit_test(print_shows_what_a_table_holds),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
