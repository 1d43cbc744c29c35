/* What Lua could do to outlast its limits, differ from run to run, or change at a checkpoint. */
#include <stdlib.h>

#include "base/count_of.h"
#include "base/file.h"
#include "control/lua/binding.h"
#include "simulation/sim.h"
#include "support/lone_script.h"
#include "support/message.h"
#include "support/scratch.h"

#define assert_stops(source, message) assert_script_stops(source, 1, message)

/* Each would go on for minutes or for ever. */
static void nothing_outlasts_the_limit(UNUSED void **state)
{
#define CLOSING "local x <close> = setmetatable({}, {__close = function() while true do end end}) "
    static const char *const sources[] = {
        "function step() " CLOSING "error('x') end",
        "function step() " CLOSING "while true do end end",
        "function step() while true do pcall(function() " CLOSING "error() end) end end",
        "function step() local x = ('a'):rep(20000) while true do x:find('a*b') end end",
        "function step() pcall(string.match, ('a'):rep(9999), '.-.-.-.-b') end",
        "function step() ('a'):rep(1e7):find(('a'):rep(1e6) .. 'b', 1, true) end",
        "function step() ('('):rep(1e7):gsub('%b()', '') end",
        "function step() for _ in ('a'):rep(99):gmatch(('a?'):rep(50) .. 'b') do end end",
        "function step() local x = ('a'):rep(1e7) while true do x:upper() end end",
        "function step() table.move({}, 1, 1e8, 2) end",
        "function step() table.remove(setmetatable({}, {__len = function() return 1e8 end}),1) end",
        "function step() table.concat(setmetatable({}, {__index = table.concat}), 1, 1, 1e18) end"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_stops(sources[i], "s.lua:1: stopped after");
}

static void assert_prints(const char *source, const char *expected)
{
    Workshop *shop = open_script(source);
    assert_string_equal(shop->log.data, expected);
    workshop_close(shop);
}

static void ordinary_patterns_match_in_long_texts(UNUSED void **state)
{
    assert_prints("function start() print((('.'):rep(1e5) .. 'm_1 calls m_2'):match("
                  "'([a-zA-Z0-9_]+) +calls +([a-zA-Z0-9_]+)')) end",
                  "scene: m_1\tm_2\n");
}

static void terminal_escapes_are_spelt_out(UNUSED void **state)
{
    assert_prints("function start() print('\\27[2J\\r\\0\\u{9b}\\x9b\\127é\\n', {['\\a'] = 1}) end",
                  "scene: \\x1b[2J\\x0d\\x00\\x9b\ufffd\\x7fé\n\t{\\x07 = 1}\n");
    assert_stops("function step() error('\\27]0;title\\a') end", "s.lua:1: \\x1b]0;title\\x07");
}

static void tables_and_functions_are_spelt_by_number(UNUSED void **state)
{
    assert_prints("function start() local t = {} "
                  "print(tostring(t), ('%d%% %s %p %p'):format(1, start, t, 1), tostring({})) end",
                  "scene: table: 0x00000001\t1% function: 0x00000002 0x00000001 (null)\ttable: "
                  "0x00000003\n");
}

static void table_made_weak_late_loses_nothing(UNUSED void **state)
{
    assert_prints("function start() local meta = {} local t = setmetatable({{}}, meta) "
                  "meta.__mode = 'v' for i = 1, 1e5 do local _ = {i} end print(t, meta) end",
                  "scene: {{}}\t{__mode = v}\n");
}

static void length_binds_as_in_lua_and_spares_strings_and_comments(UNUSED void **state)
{
    assert_prints("function start() local t = {1, 2, 3} -- #'\n"
                  "--[=[ ]] ' ]=]\n"
                  "print(-#t, 2^#t*2, 1 .. #t, #'#\\'#', [==[#]]#]==], \"#\", #{1, nil, 3}, "
                  "#setmetatable({}, {__len = function() return 7 end}), select('#', 1)) end",
                  "scene: -3\t16.0\t13\t3\t#]]#\t#\t3\t7\t1\n");
    assert_prints("function start() print('2'^3, #'ab' .. 'c') end", "scene: 8.0\t2c\n");
}

static void length_of_nothing_names_it(UNUSED void **state)
{
    assert_stops("function step() return #nothing end",
                 "s.lua:1: attempt to get length of a nil value (variable 'nothing')");
    assert_stops("function step(s) return #s.parameters.gone .. 'x' end",
                 "s.lua:1: attempt to get length of a nil value (field 'gone')");
    assert_stops("function step(s) return #s.joints[1] end", "length of a nil value (the scene's");
}

static void common_lists_with_holes_are_as_long_as_in_lua(UNUSED void **state)
{
    assert_prints("function start() local t, u, v, w = {}, {}, {}, {} t[3] = true "
                  "u[1] = 1 u[2] = 2 u[5] = 5 table.insert(u, 'x') "
                  "for i = 1, 8 do v[i] = i end v[4] = nil "
                  "for i = 1, 100 do w[#w + 1] = i end for i = 40, 50 do w[i] = nil end "
                  "print(#t, u[3], #v, #w, table.unpack({1, nil, nil, nil, nil, nil, 7})) end",
                  "scene: 0\tx\t8\t100\t1\tnil\tnil\tnil\tnil\tnil\t7\n");
}

static void length_is_always_a_border(UNUSED void **state)
{
    assert_prints("function start() local t, bad = {}, 0 for i = 1, 2e4 do "
                  "t[math.random(90)] = math.random() < i % 2000 / 1500 or nil local n = #t "
                  "if t[n + 1] or (n > 0 and not t[n]) then bad = bad + 1 end end print(bad) end",
                  "scene: 0\n");
}

static int64_t instructions_of(const char *statement)
{
    Text source = {0};
    text_printf(&source,
                "function start() local t, m = {1, 2}, {} "
                "for i = 1, 1000 do %s end end",
                statement);
    Workshop *shop = open_script(source.data);
    const int64_t left = shop->sim->scripts[0]->sandbox.instructions_left;
    workshop_close(shop);
    text_free(&source);
    return -left;
}

/* Each is set beside a line that Lua compiles to as many instructions. */
static void library_takes_nothing_from_the_budget(UNUSED void **state)
{
    static const char *const lines[][2] = {{"t[#t + 1] = i", "t[-i + 1] = i"},
                                           {"table.insert(t, i)", "math.max(i, i)"},
                                           {"table.remove(t)", "math.abs(i)"},
                                           {"table.concat(t)", "math.abs(i)"},
                                           {"table.unpack(t)", "math.abs(i)"},
                                           {"string.format('%s', t)", "math.max(i, i)"},
                                           {"tostring(t)", "type(t)"},
                                           {"pairs(t)", "type(t)"},
                                           {"next(t)", "type(t)"},
                                           {"setmetatable(t, m)", "rawequal(t, m)"}};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_near((double)instructions_of(lines[i][0]), (double)instructions_of(lines[i][1]),
                    100);
}

static void long_print_is_cut_between_letters(UNUSED void **state)
{
    Workshop *shop =
        open_script("function start() print(('\\255'):rep((1 << 20) - 1) .. 'é!') end");
    const size_t kept = strlen("scene: ") + strlen("\ufffd") * ((1 << 20) - 1);
    assert_above((double)shop->log.length, (double)kept);
    assert_string_equal(shop->log.data + kept, "... (cut: 3 more bytes)\n");
    workshop_close(shop);
}

static void strings_get_new_methods_and_tables_their_own_pairs(UNUSED void **state)
{
    assert_prints("function string.trim(s) return s:match('^%s*(.-)%s*$') end "
                  "function start() local proxy = setmetatable({}, {__pairs = function() "
                  "return next, {b = 2, a = 1, [true] = 0, [3] = 3} end}) "
                  "for k, v in pairs(proxy) do print((' x '):trim(), k, v) end end",
                  "scene: x\ttrue\t0\nscene: x\t3\t3\nscene: x\ta\t1\nscene: x\tb\t2\n");
}

static void ten_steps_then(Workshop *shop, const char *checkpoint)
{
    ShoalError error;
    workshop_step(shop, 10);
    assert_succeeds(shoal_sim_save_checkpoint(shop->sim, checkpoint, &error), error);
}

static void resumed_script_prints_what_an_unbroken_one_does(UNUSED void **state)
{
    static const char *const sources[] = {
        "function step() math.count = (math.count or 0) + 1 print(math.count, math.pi) "
        "math.pi = nil end",
        "local n = 0 function table.bump() n = n + 1 return n end "
        "function start() setmetatable(string, {__call = table.bump}) end "
        "function step() print(string(), n) end",
        "t = {} function start() for i = 1, 64 do t[i] = i end for i = 2, 63 do t[i] = nil end end "
        "function step() t[math.random(70)] = 1 table.insert(t, 2) table.remove(t, 1) "
        "print(#t, rawlen(t), table.unpack(t)) end",
        "t = {} function start() for i = 1, 200 do t[#t + 1] = i end end "
        "function step(s) if s:steps() == 5 then table.move({}, 1, 90, 50, t) end "
        "t[#t + 1] = 1 print(#t) end",
        "function start() string.sub, string.byte = nil function string.twice(s) return s .. s end "
        "end function step() print(('ab'):twice(), ('').sub) end",
        "local total = 0 local function counter(by) local c = 0 "
        "return function() c, total = c + by, total + 1.5 end, function() return c end end "
        "function step(s) if s:steps() % 4 == 1 then s.add, s.get = counter(s:steps()) end "
        "s.add() print(s.get(), total) end",
        "function start(s) s.word, s.pair, s.item = ('ab '):rep(15):gmatch('()%a+'), "
        "pairs({('x'):rep(15):byte(1, -1)}), ipairs({}) end "
        "function step(s) print(s.word(), s.pair(), s.item({5}, 0)) end",
        "kept = {} function step(s) print(tostring({}), tostring(kept), tostring(s)) end",
        "meta = {} function start() t = setmetatable({}, meta) end "
        "function step() meta.__gc, meta.__mode, t[#t + 1] = print, 'v', {} print(#t) end"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        Workshop *whole = open_script(sources[i]), *resumed = open_script(sources[i]);
        ShoalError error;
        ten_steps_then(whole, "half.ckpt");
        workshop_step(resumed, i % 3);
        assert_succeeds(shoal_sim_load_checkpoint(resumed->sim, "half.ckpt", &error), error);
        whole->log.length = resumed->log.length = 0;
        ten_steps_then(whole, "whole.ckpt");
        ten_steps_then(resumed, "resumed.ckpt");
        assert_string_equal(resumed->log.data, whole->log.data);
        assert_above((double)whole->log.length, 10 * sizeof "scene: ");
        workshop_close(whole);
        workshop_close(resumed);
    }
}

/* Each Lua state lies elsewhere in memory, and so orders its tables otherwise. */
static void equal_runs_save_equal_bytes(UNUSED void **state)
{
    scratch_write("mind.lua",
                  "seen = {[math.sin] = 1, [math.cos] = 2} function step(self) "
                  "seen[{self:steps()}], seen[function() end], seen[self] = 1, self:steps(), 3 "
                  "self:broadcast({[{1}] = 1, [{2}] = 2, [{3}] = 3}) "
                  "self:move({roll = 1, pitch_a = 0, pitch_b = 1}, 1) "
                  "self:broadcast({a = 1, b = 2, c = 3, d = self:body()}) end");
    Workshop *shops[4];
    char *saved[COUNT_OF(shops)];
    size_t size;
    for (size_t i = 0; i < COUNT_OF(shops); i++) {
        shops[i] = WORKSHOP("{'robots': [{'type': 'superbot', 'behaviour': 'mind.lua', 'repeat': "
                            "{'count': [2, 1, 1], 'spacing': [0.5, 1, 1]}}]}");
        ten_steps_then(shops[i], "same.ckpt");
        saved[i] = file_read("same.ckpt", 1 << 20, &size, NULL);
        assert_memory_equal(saved[i], saved[0], size);
    }
    for (size_t i = 0; i < COUNT_OF(shops); i++) {
        workshop_close(shops[i]);
        free(saved[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_outlasts_the_limit),
        cmocka_unit_test(ordinary_patterns_match_in_long_texts),
        cmocka_unit_test(terminal_escapes_are_spelt_out),
        cmocka_unit_test(tables_and_functions_are_spelt_by_number),
        cmocka_unit_test(table_made_weak_late_loses_nothing),
        cmocka_unit_test(length_binds_as_in_lua_and_spares_strings_and_comments),
        cmocka_unit_test(length_of_nothing_names_it),
        cmocka_unit_test(common_lists_with_holes_are_as_long_as_in_lua),
        cmocka_unit_test(length_is_always_a_border),
        cmocka_unit_test(library_takes_nothing_from_the_budget),
        cmocka_unit_test(long_print_is_cut_between_letters),
        cmocka_unit_test(strings_get_new_methods_and_tables_their_own_pairs),
        cmocka_unit_test(resumed_script_prints_what_an_unbroken_one_does),
        cmocka_unit_test(equal_runs_save_equal_bytes),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
