/* Strategies in Lua, C and OpenCL C, against the built-in ones, each other and the tank's keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shoal/strategy.h"
#include "support/message.h"
#include "support/property.h"
#include "support/random_shape.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"

#define QUICK                                                                                      \
    "concentration=5% tank_radius=4.5cm tank_height=7cm flow=30 lock_distance=3mm "                \
    "lock_angle=30deg "
#define EXAMPLE(name) SOURCE_DIR "/examples/strategies/" name
#define BAR "#S##\n"

enum {
    WIDTH = 5,
    CUBES = 24,
    RUNS = 3
};

static void assert_same_runs(const TankRig *a, const TankRig *b)
{
    for (uint32_t run = 0; run < a->runs; run++) {
        assert_int_equal(tank_result(a, run).steps, tank_result(b, run).steps);
        assert_int_equal(tank_result(a, run).state_hash, tank_result(b, run).state_hash);
    }
}

static TankRig start_random(Dice dice, const char *strategy, const char *settings, bool has_ranks)
{
    ShoalShape *shape = random_shape(&dice, WIDTH, CUBES);
    const size_t volume = shape_volume(shape->size);
    shape->marks.priorities = has_ranks ? calloc(volume, sizeof(int32_t)) : NULL;
    for (size_t i = 0; has_ranks && i < volume; i++)
        shape->marks.priorities[i] = dice_roll(&dice, 3);
    return tank_start((TankPlan){.made = shape,
                                 .settings = settings,
                                 .strategy = strategy,
                                 .runs = RUNS,
                                 .seed = (uint64_t)dice_roll(&dice, 1000),
                                 .duration = 400});
}

/* The second is stepped in uneven slices. */
static void compare(TankRig a, TankRig b, Dice *dice)
{
    tank_step(&a, UINT64_MAX);
    while (shoal_assembly_info(b.assembly).finished_runs < b.runs)
        tank_step(&b, 1 + (uint64_t)dice_roll(dice, 3000));
    assert_same_runs(&a, &b);
    assert_above((double)shoal_assembly_info(a.assembly).placed, 2 * a.runs);
    tank_free(&a);
    tank_free(&b);
}

static void greedy_in_lua_is_the_built_in_one(Dice *dice)
{
    const char *settings =
        dice_roll(dice, 2) ? QUICK : QUICK "dead_module_rate=5% reverse_period=9";
    const bool has_ranks = dice_roll(dice, 2);
    compare(start_random(*dice, "greedy", settings, has_ranks),
            start_random(*dice, EXAMPLE("greedy.lua"), settings, has_ranks), dice);
}

/* Few cubes and a weak pump, so that sinks time out. */
static void cycling_in_lua_is_the_built_in_one(Dice *dice)
{
    const TankPlan plan = {.shape = "wrench",
                           .settings = "flow=2",
                           .runs = RUNS,
                           .seed = (uint64_t)dice_roll(dice, 1000),
                           .duration = 2000};
    TankPlan built_in = plan, own = plan;
    built_in.strategy = "cycling";
    own.strategy = EXAMPLE("cycling.lua");
    compare(tank_start(built_in), tank_start(own), dice);
}

static bool three_sinks(ShoalController *tank, void *memory, UNUSED void *context,
                        ShoalError *error)
{
    ShoalCellState cells[CUBES];
    size_t count = 0;
    bool ok = shoal_controller_frontier(tank, cells, &count, error) &&
              shoal_controller_close_all(tank, error);
    for (int neighbours = 6, opened = 0; neighbours >= 0; neighbours--)
        for (size_t i = 0; ok && i < count; i++)
            if (cells[i].neighbours == neighbours && opened++ < 3)
                ok = shoal_controller_open(tank, cells[i].at, error);
    ++*(int *)memory;
    return ok;
}

static TankRig with_function(TankRig rig, ShoalStrategy *strategy, void *context)
{
    ShoalError error;
    assert_succeeds(shoal_panel_set_strategy(shoal_assembly_panel(rig.assembly), strategy,
                                             sizeof(int), context, &error),
                    error);
    return rig;
}

static void three_sinks_are_the_same_in_every_language(Dice *dice)
{
    shoal_allow_opencl(true);
    const Dice shape = *dice;
    compare(start_random(shape, EXAMPLE("three-sinks.lua"), QUICK, false),
            start_random(shape, EXAMPLE("three-sinks.cl"), QUICK, false), dice);
    compare(start_random(shape, EXAMPLE("three-sinks.lua"), QUICK, false),
            with_function(start_random(shape, "manual", QUICK, false), three_sinks, NULL), dice);
}

/* It uses every order. The one in OpenCL C also slips in the way that its parameter says. */
static void write_busy_strategies(void)
{
    shoal_allow_opencl(true);
    scratch_write(
        "busy.lua",
        "local wakes = 0\n"
        "function wake(tank)\n"
        "  wakes = wakes + 1\n"
        "  for _, cell in ipairs(tank:frontier()) do tank:open(cell, cell.valves[1]) end\n"
        "  tank:pump(wakes % 4 == 3 and -0.3 or 0.9)\n"
        "  tank:stir(tank:woken_by('timer') and 0.7 or 1)\n"
        "  tank:wake_after(wakes % 4 == 3 and 0.5 or 7)\n"
        "  local cube = tank:locks()[1]\n"
        "  if cube and wakes % 5 == 0 then tank:release(cube) end\n"
        "end\n");
    scratch_write(
        "busy.cl",
        "static void spin(Tank *tank) { for (;;) tank->memory[1]++; }\n"
        "void wake(Tank *tank) {\n"
        "  const int wakes = ++tank->memory[0], slip = tank->parameter;\n"
        "  if (slip == 1) tank_open(tank, tank_cell(tank, 0, 9, 0));\n"
        "  if (slip == 2) tank_open(tank, tank_cell(tank, 3, 0, 0));\n"
        "  if (slip == 3) tank_release(tank, tank_frontier(tank));\n"
        "  if (slip == 4) tank_pump(tank, NAN);\n"
        "  if (slip == 5) spin(tank);\n"
        "  if (slip == 6) do { tank_random(tank); } while (/* for (;;) */ true);\n"
        "  if (slip == 7 && tank->placed == 3) tank_release(tank, tank_cell(tank, 1, 0, 0));\n"
        "  if (slip == 8) while (tank->memory[1]++, true) continue;\n"
        "  for (TankCell c = tank_frontier(tank), d; d = c, (d).exists; c = tank_next(tank, c))\n"
        "    tank_set_valves(tank, c, c.valves & -c.valves);\n"
        "  if (slip) return;\n"
        "  tank_pump(tank, wakes % 4 == 3 ? -0.3f : 0.9f);\n"
        "  tank_stir(tank, tank->causes & WOKEN_BY_TIMER ? 0.7f : 1);\n"
        "  tank_wake_after(tank, wakes % 4 == 3 ? 0.5f : 7);\n"
        "  if (tank->lock_count && wakes % 5 == 0) tank_release(tank, tank_lock(tank, 0));\n"
        "}\n");
}

static void every_order_is_the_same_on_the_host_and_the_device(Dice *dice)
{
    const char *settings = dice_roll(dice, 2) ? QUICK : QUICK "misplace_rate=10% release_slots=30";
    write_busy_strategies();
    TankRig rig = start_random(*dice, "busy.lua", settings, false);
    tank_step(&rig, UINT64_MAX);
    uint32_t released = 0;
    for (uint32_t run = 0; run < RUNS; run++) {
        ShoalRepairs repairs;
        assert_true(shoal_assembly_repairs(rig.assembly, run, &repairs, NULL));
        released += repairs.released;
    }
    assert_above(released, 1);
    compare(rig, start_random(*dice, "busy.cl", settings, false), dice);
}

static void a_checkpoint_keeps_a_strategys_memory(Dice *dice)
{
    write_busy_strategies();
    const char *strategy = dice_roll(dice, 3) ? "busy.lua" : "busy.cl";
    const uint64_t steps = (uint64_t)dice_roll(dice, 4) * (uint64_t)dice_roll(dice, 2000);
    TankRig first = start_random(*dice, strategy, QUICK, false),
            second = start_random(*dice, strategy, QUICK, false);
    ShoalError error;
    tank_step(&first, steps);
    tank_step(&second, 777);
    assert_succeeds(shoal_assembly_save_checkpoint(first.assembly, "t.ckpt", &error), error);
    assert_succeeds(shoal_assembly_load_checkpoint(second.assembly, "t.ckpt", &error), error);
    compare(first, second, dice);
}

static void half_the_pump_is_half_the_flow(UNUSED Dice *dice)
{
    scratch_write("half.lua", "function wake(tank) tank:pump(0.5)\n"
                              "for _, cell in ipairs(tank:frontier()) do tank:open(cell) end end");
    const TankPlan half = {.shape = "wrench",
                           .settings = "timestep=0.02 flow=7 near_field=7e-6",
                           .strategy = "half.lua",
                           .runs = RUNS,
                           .duration = 500};
    TankPlan weak = half;
    weak.settings = "timestep=0.02 flow=3.5 near_field=3.5e-6";
    weak.strategy = "greedy";
    compare(tank_start(half), tank_start(weak), dice);
}

static void stirring_scales_the_agitation_and_blowing_locks_nothing(UNUSED Dice *dice)
{
    scratch_write("calm.lua", "function wake(tank) tank:stir(0.25) end");
    TankRig rig = tank_finish((TankPlan){.strategy = "calm.lua", .runs = 8, .duration = 1500});
    TankRig calm = tank_finish((TankPlan){.settings = "agitation=1e-7 timestep=0.02",
                                          .strategy = "manual",
                                          .runs = 8,
                                          .duration = 1500});
    assert_relative(tank_summary(&rig).mean_kinetic_energy.mean,
                    tank_summary(&calm).mean_kinetic_energy.mean, 0.05);
    tank_free(&rig);
    tank_free(&calm);
    scratch_write("blow.lua", "function wake(tank) tank:pump(-0.1) tank:open({0, 0, 0}) end");
    rig = tank_finish(
        (TankPlan){.settings = QUICK, .strategy = "blow.lua", .runs = 4, .duration = 300});
    assert_int_equal(shoal_assembly_info(rig.assembly).placed, 0);
    tank_free(&rig);
}

static void a_long_timer_is_not_taken_for_a_stall(UNUSED Dice *dice)
{
    scratch_write("late.lua",
                  "function wake(tank)\n"
                  "  if tank:placed() == 2 and not tank:woken_by('timer') then\n"
                  "    tank:close_all()\n"
                  "    return tank:wake_after(tank:parameter() > 0 and 15000 or math.huge)\n"
                  "  end\n"
                  "  tank:close_all()\n"
                  "  tank:open(tank:frontier()[1])\n"
                  "end");
    TankRig rig = tank_finish((TankPlan){.shape = BAR, .settings = QUICK, .strategy = "late.lua"});
    assert_int_equal(tank_result(&rig, 0).end, SHOAL_RUN_STALLED);
    assert_below(tank_result(&rig, 0).simulated_seconds, 15000);
    tank_free(&rig);
    rig = tank_finish(
        (TankPlan){.shape = BAR, .settings = QUICK "strategy_parameter=1", .strategy = "late.lua"});
    assert_int_equal(tank_result(&rig, 0).end, SHOAL_RUN_COMPLETE);
    assert_above(tank_result(&rig, 0).simulated_seconds, 15000);
    tank_free(&rig);
}

static void a_change_of_target_wakes_it(Dice *dice)
{
    TankPlan plan = {.shape = "S##\n#..\n#..\n",
                     .from = "##S#\n..#.\n",
                     .settings = QUICK "damage=40%",
                     .strategy = "greedy",
                     .runs = RUNS,
                     .duration = 300};
    const TankRig built_in = tank_start(plan);
    plan.strategy = EXAMPLE("greedy.lua");
    TankRig own = tank_finish(plan);
    tank_step(&built_in, UINT64_MAX);
    for (uint32_t run = 0; run < RUNS; run++) {
        ShoalRepairs repairs;
        assert_true(shoal_assembly_repairs(own.assembly, run, &repairs, NULL));
        assert_above(repairs.released, 1);
        assert_int_equal(tank_result(&own, run).end, tank_result(&built_in, run).end);
    }
    compare(built_in, own, dice);
}

static void assert_slips(const char *strategy, const char *settings, const char *message)
{
    TankRig rig =
        tank_start((TankPlan){.shape = BAR, .settings = settings, .strategy = strategy, .runs = 2});
    ShoalError error;
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_false(shoal_assembly_step(rig.assembly, UINT64_MAX, &error));
        assert_bad_input(error, message);
    }
    assert_false(shoal_assembly_save_checkpoint(rig.assembly, "bad.ckpt", &error));
    assert_int_equal(tank_result(&rig, 0).end, SHOAL_RUN_UNFINISHED);
    tank_free(&rig);
}

static void slips_in_opencl_have_their_line(UNUSED Dice *dice)
{
    static const char *const messages[] = {
        "busy.cl:4: the cell 0,9,0 has no valve, since it is not of the target",
        "busy.cl:5: the cell 3,0,0 has no such valve",
        "busy.cl:6: the cell 1,0,0 has no cube",
        "busy.cl:7: the pump takes a share",
        "busy.cl:1: stopped after a million turns",
        "busy.cl:9: stopped after a million turns",
        "busy.cl:10: a release would set more cubes adrift",
        "busy.cl:11: stopped after a million turns"};
    write_busy_strategies();
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        char settings[200];
        snprintf(settings, sizeof settings, "%srelease_slots=1 strategy_parameter=%zu", QUICK,
                 i + 1);
        assert_slips("busy.cl", settings, messages[i]);
    }
}

static void slips_in_lua_have_their_line(UNUSED Dice *dice)
{
    static const char *const cases[][2] = {
        {"function wake(t)\nt:open({0, 9, 0}) end", "s.lua:2: the cell 0,9,0 has no valve"},
        {"function wake(t) t:open({1, 0, 0}, '+x') end", "s.lua:1: the cell 1,0,0 has no such"},
        {"function wake(t) t:open({1, 0, 0}, 'up') end", "invalid option 'up'"},
        {"function wake(t) t:open({1, 0, 0}) end", "since it is filled"},
        {"function wake(t) t:open(t:frontier()[2]) end", "s.lua:1: expected a cell"},
        {"function wake(t) t:open({1.5, 0, 0}) end", "s.lua:1: expected a cell"},
        {"function wake(t) t.close_all() end", "with a colon"},
        {"function wake(t) t:stir(2) end", "s.lua:1: the stirring takes a share"},
        {"function wake(t) t:wake_after(0/0) end", "s.lua:1: a timer takes"},
        {"function wake(t)\n\nwhile true do end end", "s.lua:3: stopped after"},
        {"function wake(t) for _, c in ipairs(t:frontier()) do t:open(c) end\n"
         "if t:placed() == 3 then t:release({1, 0, 0}) end end",
         "s.lua:2: a release would set more cubes adrift"},
        {"function step() end", "s.lua: defines no wake"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("s.lua", cases[i][0]);
        assert_slips("s.lua", QUICK "release_slots=1", cases[i][1]);
    }
}

static void assert_refused(const char *name, const char *text, const char *message)
{
    ShoalShape *shape = tank_shape(BAR);
    const ShoalAssemblyOptions options = {.strategy = name, .runs = 1};
    ShoalError error;
    scratch_write(name, text);
    assert_null(shoal_assembly_create(shape, NULL, &options, NULL, &error));
    assert_bad_input(error, message);
    shoal_shape_free(shape);
}

static void files_that_cannot_run_are_refused(UNUSED Dice *dice)
{
    shoal_allow_opencl(false);
    assert_refused("s.cl", "void wake(Tank *tank) {}", "--allow-opencl");
    shoal_allow_opencl(true);
    assert_refused("s.lua", "function wake(t)\nend end", "s.lua:2:");
    assert_refused("s.py", "", "shoal.Tanks");
    assert_refused("a \"b\".cl", "\xef\xbb\xbfvoid wake(Tank *tank)\r\n{ oops; }",
                   "a \"b\".cl:2: use of undeclared");
    assert_refused("s.cl", "int f(int n)\n{ while (n) n++; return n; }\nvoid wake(Tank *tank) {}",
                   "s.cl:2: 'tank' is unavailable: a function with a loop");
    assert_refused("s.cl", "void awake(Tank *tank) {} /* wake() */",
                   "s.cl: has no function \"wake\"");
    assert_refused("s.cl", "void wake(Tank *tank) {\nagain: goto again; }", "s.cl:2: goto");
    assert_refused("s.cl", "int f(int n)\n{ return n ? f(n - 1) : 0; }", "s.cl:2: f comes to call");
    assert_refused("s.cl",
                   "int g(int n);\n#define G(n) \\\n g(n)\n__attribute__((pure)) int f(int n) "
                   "{ return G(n); }\nint g(int n) { return f (n); }",
                   "s.cl:5: f comes to call");
    assert_refused("s.cl", "// goto\n # include \"x.h\"", "s.cl:2: #include");
}

static void arrays_of_cells_open_valves_between_steps(UNUSED Dice *dice)
{
    TankRig rig =
        tank_start((TankPlan){.shape = BAR, .settings = QUICK, .strategy = "manual", .runs = 2});
    ShoalPanel *panel = shoal_assembly_panel(rig.assembly);
    ShoalError error;
    uint8_t flags[2][4];
    assert_false(shoal_panel_open_cells(panel, (uint8_t[]){0, 1, 0, 0, 0, 1, 1, 0}, &error));
    assert_bad_input(error, "run 1: the cell 2,0,0 has no such valve");
    assert_succeeds(shoal_panel_open_cells(panel, (uint8_t[]){0, 0, 0, 0, 0, 1, 0, 0}, &error),
                    error);
    assert_succeeds(shoal_panel_read_cells(panel, flags[0], &error), error);
    assert_int_equal(flags[0][1], SHOAL_IS_TARGET | SHOAL_IS_FRONTIER);
    assert_int_equal(flags[1][1], SHOAL_IS_TARGET | SHOAL_IS_FRONTIER | SHOAL_IS_OPEN);
    tank_run(&rig, 200);
    assert_succeeds(shoal_panel_read_cells(panel, flags[0], &error), error);
    assert_int_equal(tank_result(&rig, 0).placed, 0);
    assert_int_equal(flags[1][1], SHOAL_IS_TARGET | SHOAL_IS_FILLED);
    assert_int_equal(flags[1][2], SHOAL_IS_TARGET | SHOAL_IS_FRONTIER);
    assert_int_equal(flags[1][3], SHOAL_IS_TARGET);
    tank_free(&rig);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(greedy_in_lua_is_the_built_in_one, 6),
        PROPERTY(cycling_in_lua_is_the_built_in_one, 1),
        PROPERTY(three_sinks_are_the_same_in_every_language, 2),
        PROPERTY(every_order_is_the_same_on_the_host_and_the_device, 3),
        PROPERTY(a_checkpoint_keeps_a_strategys_memory, 5),
        PROPERTY(half_the_pump_is_half_the_flow, 1),
        PROPERTY(stirring_scales_the_agitation_and_blowing_locks_nothing, 1),
        PROPERTY(a_long_timer_is_not_taken_for_a_stall, 1),
        PROPERTY(a_change_of_target_wakes_it, 1),
        PROPERTY(slips_in_opencl_have_their_line, 1),
        PROPERTY(slips_in_lua_have_their_line, 1),
        PROPERTY(files_that_cannot_run_are_refused, 1),
        PROPERTY(arrays_of_cells_open_valves_between_steps, 1)};
    return run_properties(properties, COUNT_OF(properties), arguments);
}
