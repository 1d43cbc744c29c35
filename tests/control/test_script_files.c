/* Coroutines, and files that a script requires. */
#include <unistd.h>

#include "base/count_of.h"
#include "base/file.h"
#include "support/lone_script.h"
#include "support/message.h"
#include "support/scratch.h"

#define assert_stops(source, message) assert_script_stops(source, 2, message)

static void a_coroutine_goes_on_from_step_to_step(UNUSED void **state)
{
    Workshop *shop = open_script("step = coroutine.wrap(function(self)\n"
                                 "  for i = 1, 3 do print(i, self:steps()) coroutine.yield() end\n"
                                 "  print(coroutine.running(), coroutine.isyieldable())\n"
                                 "end)");
    workshop_step(shop, 4);
    assert_string_equal(shop->log.data, "scene: 1\t1\nscene: 2\t2\nscene: 3\t3\n"
                                        "scene: thread: 0x00000001\ttrue\n");
    workshop_close(shop);
}

static void no_coroutine_outlasts_the_limit(UNUSED void **state)
{
#define CLOSING "local x <close> = setmetatable({}, {__close = function() while true do end end}) "
    static const char *const bodies[] = {
        "coroutine.wrap(function()\nwhile true do end end)()",
        "while true do coroutine.resume(coroutine.create(function()\nwhile true do end end)) end",
        "local c = coroutine.create(function()\n" CLOSING
        "while true do end end) coroutine.resume(c) coroutine.close(c)",
        "local c = coroutine.create(function()\n" CLOSING
        "coroutine.yield() end) coroutine.resume(c) coroutine.close(c)"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        Text source = {0};
        text_printf(&source, "function step() %s end", bodies[i]);
        assert_stops(source.data, "s.lua:2: stopped after");
        text_free(&source);
    }
    assert_stops("step = coroutine.wrap(function(self)\nself:joint('x') end)",
                 "s.lua:2: there is no joint");
    assert_stops("function step() coroutine.wrap(function()\nerror('oh') end)() end",
                 "s.lua:2: oh");
    assert_stops("function step(self) self:broadcast({coroutine.create(step)}) end",
                 "cannot go into a message");
}

static void a_checkpoint_names_the_variable_that_keeps_a_coroutine(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"function step(self) self.gaits = {{walk = coroutine.create(print)}} end",
         "`self.gaits[1].walk`"},
        {"local walker = coroutine.wrap(print) function step() return walker end", "`walker`"},
        {"plan = {now = coroutine.create(print)} function step() end", "`plan.now`"},
        {"function step(self) self.set = {[coroutine.create(print)] = 1} end", "`self.set[...]`"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workshop *shop = open_script(cases[i][0]);
        ShoalError error;
        workshop_step(shop, 1);
        assert_false(shoal_sim_save_checkpoint(shop->sim, "c.ckpt", &error));
        assert_bad_input(error, cases[i][1]);
        assert_false(scratch_exists("c.ckpt"));
        workshop_step(shop, 1);
        workshop_close(shop);
    }
}

static void required_files_run_once_and_go_into_checkpoints(UNUSED void **state)
{
    static const char source[] =
        "local counter = require 'lib.counter' -- require 'nothing'\n"
        "function step(self)\n"
        "  for n in coroutine.wrap(function() coroutine.yield(counter.next()) end) do\n"
        "    if self:steps() > 1 then print(n, require(\"lib/late\").next()) end\n"
        "  end\n"
        "end";
    assert_true(directory_make("lib", NULL));
    scratch_write("lib/counter.lua",
                  "local n = 0 return {next = function() n = n + 1 return n end}");
    scratch_write("lib/late.lua", "local c, n = require('lib.counter'), 100\n"
                                  "return {next = function() n = n + c.next() return n end}");
    Workshop *first = open_script(source), *second = open_script(source);
    ShoalError error;
    workshop_step(first, 2);
    assert_succeeds(shoal_sim_save_checkpoint(first->sim, "c.ckpt", &error), error);
    assert_succeeds(shoal_sim_load_checkpoint(second->sim, "c.ckpt", &error), error);
    workshop_step(first, 1);
    workshop_step(second, 1);
    assert_string_equal(first->log.data, "scene: 2\t103\nscene: 4\t108\n");
    assert_string_equal(second->log.data, "scene: 4\t108\n");
    workshop_close(second);

    scratch_write("lib/late.lua", "return {}");
    second = open_script(source);
    assert_false(shoal_sim_load_checkpoint(second->sim, "c.ckpt", &error));
    assert_bad_input(error, "digest of scripts");
    workshop_close(first);
    workshop_close(second);
}

static void require_stays_in_the_folder(UNUSED void **state)
{
    assert_true(directory_make("inner", NULL));
    scratch_write("loop.lua", "\nrequire 'loop'");
    assert_stops("function step() require 'loop' end", "loop.lua:2: \"loop\" requires itself");
    assert_stops("function step() require 'gone' end", "s.lua:1: cannot require \"gone\"");
    assert_stops("function step() require 'inner/../loop' end", "cannot require");
    assert_stops("function step() require('lo' .. 'op') end", "write the name in quotes");

    assert_int_equal(symlink("../loop.lua", "inner/link.lua"), 0);
    scratch_write("inner/scene.json", "{\"script\": {\"lua\": \"require 'link'\"}}");
    ShoalError error;
    assert_null(shoal_scene_load("inner/scene.json", &error));
    assert_bad_input(error, "inner/link.lua leads out of its folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coroutine_goes_on_from_step_to_step),
        cmocka_unit_test(no_coroutine_outlasts_the_limit),
        cmocka_unit_test(a_checkpoint_names_the_variable_that_keeps_a_coroutine),
        cmocka_unit_test(required_files_run_once_and_go_into_checkpoints),
        cmocka_unit_test(require_stays_in_the_folder)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
