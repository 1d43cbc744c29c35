/* Docks, messages, timers and actions under rules. */
#include <stdlib.h>
#include <string.h>

#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"
#include "support/worlds.h"

#define CHAIN "{'name': 'r', 'type': 'cube', 'modules': %d, 'chain': {'a': 'east', 'b': 'west'}}"
#define FLOATING "{'gravity': [0, 0, 0], 'timestep': '10ms', "
#define TOUCHING                                                                                   \
    FLOATING "'robots': [{'name': 'left', 'type': 'cube'}, "                                       \
             "{'name': 'right', 'type': 'cube', 'position': [0.051, 0, 0]}], "

static void step(ShoalSim *sim, uint64_t steps)
{
    MUST(shoal_sim_step(sim, steps, &error));
}

/* A digit for each module. */
static const char *states_of(const ShoalSim *sim, uint32_t world)
{
    static char digits[65];
    uint32_t states[64];
    const size_t count = shoal_sim_world_info(sim, world).modules;
    assert_true(count <= COUNT_OF(states));
    MUST(shoal_sim_read_states(sim, world, states, &error));
    for (size_t i = 0; i <= count; i++)
        digits[i] = (char)(i < count ? '0' + states[i] : 0);
    return digits;
}

static double measure_of(const ShoalSim *sim, uint32_t world, const char *name)
{
    ShoalMeasures all;
    MUST(shoal_sim_measures(sim, world, &all, &error));
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.list[i].name, name) == 0)
            return all.list[i].value;
    fail_msg("there is no measure %s", name);
    return NAN;
}

static void dock_holds_only_if_a_rewrite_fits_it(UNUSED Dice *dice)
{
    static const struct {
        const char *rewrite, *more, *states;
        double bonds;
    } cases[] = {
        {"'from': ['a', 'b'], 'to': ['c', 'a']", "", "20", 1},
        {"'from': ['b', 'a'], 'to': ['c', '*'], 'connectors': ['west', ['top', 'east']]", "", "02",
         1},
        {"'from': ['a', 'b'], 'to': ['c', 'c'], 'connectors': ['west', 'all']", "", "01", 0},
        {"'from': ['a', 'b'], 'to': ['c', 'c'], 'bond': 'break'", "", "22", 0},
        {"'from': ['a', 'a'], 'to': ['c', 'c']", "", "01", 0},
        {"'from': ['a', 'a'], 'to': ['c', 'c']", "'unmatched': 'keep',", "01", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalSim *sim = worlds_start(
            scene_printf(TOUCHING
                         "'rules': {%s 'states': ['a', 'b', 'c'], 'start': {'right': 'b'}, "
                         "'rewrites': [{'on': 'dock', %s}]}}",
                         cases[i].more, cases[i].rewrite),
            1);
        step(sim, 5);
        assert_string_equal(states_of(sim, 0), cases[i].states);
        assert_near(measure_of(sim, 0, "bonds"), cases[i].bonds, 0);
        shoal_sim_free(sim);
    }
}

static void docks_pass_as_often_as_their_probability_and_take_either_side(Dice *dice)
{
    const uint32_t worlds = 600;
    const double chance = dice_between(dice, 0.2, 0.8);
    ShoalSim *sim = worlds_start(
        scene_printf(TOUCHING
                     "'seed': %d, 'rules': {'states': ['a', 'b', 'c'], 'rewrites': [{'on': "
                     "'dock', 'from': ['a', 'a'], 'to': ['b', 'c'], 'probability': %.17g}]}}",
                     (int)dice_between(dice, 0, 1e6), chance),
        worlds);
    step(sim, 5);
    double ways[2] = {0};
    for (uint32_t world = 0; world < worlds; world++) {
        ways[0] += strcmp(states_of(sim, world), "12") == 0;
        ways[1] += strcmp(states_of(sim, world), "21") == 0;
    }
    assert_near(ways[0] + ways[1], worlds * chance, 4 * sqrt(worlds * chance * (1 - chance)));
    assert_near(ways[0] - ways[1], 0, 4 * sqrt(worlds * chance));
    shoal_sim_free(sim);
}

static void bonds_decay_at_their_rate_and_timers_try_again(Dice *dice)
{
    const double rate = dice_between(dice, 2, 6), chance = dice_between(dice, 0.1, 0.4),
                 pairs = 400;
    ShoalSim *sim = worlds_start(
        scene_printf(
            FLOATING
            "'robots': [{'type': 'cube', 'modules': 2, 'chain': {'a': 'east', 'b': "
            "'west'}, 'repeat': {'count': [20, 20, 1], 'spacing': [1, 1, 1]}}], "
            "'rules': {'states': ['a', 'b'], 'rewrites': ["
            "{'on': 'timer', 'from': 'a', 'to': 'b', 'after': '70ms', 'probability': %.17g},"
            "{'on': 'bond', 'from': ['*', '*'], 'bond': 'break', 'rate': %.17g}]}}",
            chance, rate),
        1);
    step(sim, 25);
    /* Three of the steps went to the timers. */
    const double held = exp(-rate * 0.22), unrung = pow(1 - chance, 3);
    assert_near(measure_of(sim, 0, "bonds"), pairs * held, 4 * sqrt(pairs * held * (1 - held)));
    assert_near(measure_of(sim, 0, "state_a"), 2 * pairs * unrung,
                4 * sqrt(2 * pairs * unrung * (1 - unrung)));
    shoal_sim_free(sim);
}

static ShoalScene *relay(int length, int delay)
{
    return scene_printf(
        FLOATING "'robots': [" CHAIN
                 "], 'rules': {'states': ['idle', 'told', 'head'], 'start': {'r.1': "
                 "'head'}, 'rewrites': [{'on': 'timer', 'from': 'head', 'after': '%d0ms', 'to': "
                 "{'state': 'told', 'send': 'go'}}, {'on': 'message', 'message': 'go', 'from': "
                 "'idle', 'to': {'state': 'told', 'send': {'others': 'go'}}}]}}",
        length, delay);
}

static void message_crosses_one_dock_in_each_step(Dice *dice)
{
    const int length = (int)dice_between(dice, 3, 12), delay = (int)dice_between(dice, 1, 9);
    ShoalSim *sim = worlds_start(relay(length, delay), 1);
    for (int steps = 1; steps <= delay + length; steps++) {
        step(sim, 1);
        assert_int_equal(strspn(states_of(sim, 0), "1"), fmin(fmax(steps - delay + 1, 0), length));
    }
    shoal_sim_free(sim);
}

/* The middle one hears from both sides in two steps running, and counts. */
static void messages_that_come_together_wait_their_turn(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(
        scene_printf(
            FLOATING
            "'robots': [" CHAIN "], 'rules': {'states': ['a', 'b', 'c', 'n0', 'n1', "
            "'n2', 'n3', 'n4'], 'start': {'r.2': 'n0'}, 'rewrites': ["
            "{'on': 'timer', 'after': '10ms', 'from': 'a', 'to': {'state': 'b', 'send': 'x'}},"
            "{'on': 'timer', 'after': '10ms', 'from': 'b', 'to': {'state': 'c', 'send': 'y'}},"
            "{'on': 'message', 'message': 'x', 'from': 'n0', 'to': 'n1'},"
            "{'on': 'message', 'message': 'x', 'from': 'n1', 'to': 'n2'},"
            "{'on': 'message', 'message': 'y', 'from': 'n2', 'to': 'n3'},"
            "{'on': 'message', 'message': 'y', 'from': 'n3', 'to': 'n4'}]}}",
            3),
        8);
    step(sim, 5);
    for (uint32_t world = 0; world < 8; world++)
        assert_string_equal(states_of(sim, world), "272");
    shoal_sim_free(sim);
}

/* Both ends send in every step, and the middle one handles one message in each but the first. */
static void messages_that_find_no_room_are_counted(Dice *dice)
{
    const int steps = (int)dice_between(dice, 20, 40);
    ShoalSim *sim = worlds_start(
        scene_printf(FLOATING "'robots': [" CHAIN "], 'rules': {'states': ['a', 'b'], 'start': "
                              "{'r.2': 'b'}, 'rewrites': ["
                              "{'on': 'timer', 'after': '10ms', 'from': 'a', 'to': {'send': 'x'}},"
                              "{'on': 'message', 'from': 'b', 'to': 'b'}]}}",
                     3),
        1);
    step(sim, (uint64_t)steps);
    assert_near(measure_of(sim, 0, "lost_messages"), 2 * steps - (steps - 1) - 2 * 4, 0);
    shoal_sim_free(sim);
}

static void short_timer_does_not_hide_a_longer_one(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(
        scene_printf(FLOATING
                     "'robots': [" CHAIN "], 'rules': {'states': ['a', 'b'], 'rewrites': ["
                     "{'on': 'timer', 'after': '20ms', 'from': 'a', 'to': {'docking': 'on'}},"
                     "{'on': 'timer', 'after': '60ms', 'from': 'a', 'to': 'b'}]}}",
                     2),
        1);
    step(sim, 5);
    assert_string_equal(states_of(sim, 0), "00");
    step(sim, 1);
    assert_string_equal(states_of(sim, 0), "11");
    shoal_sim_free(sim);
}

static void sleeper_that_is_let_go_hears_of_it_and_falls(UNUSED Dice *dice)
{
    static const char *const ways[] = {"'release': 'bottom'", "'docking': {'bottom': 'off'}"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ShoalSim *sim = worlds_start(
            scene_printf(
                "{'sleep': true, 'timestep': '10ms', 'robots': [{'name': 'r', 'type': 'cube', "
                "'modules': 2, "
                "'fixed': true, 'chain': {'a': 'bottom', 'b': 'top'}}], 'rules': {'states': "
                "['hanging', 'holding', 'lost', 'done'], 'start': {'r.1': 'holding'}, "
                "'rewrites': [{'on': 'timer', 'after': 3, 'from': 'holding', 'to': {'state': "
                "'done', %s}}, {'on': 'undock', 'connector': 'top', 'from': '*', 'to': 'lost'}]}}",
                ways[i]),
            1);
        step(sim, 299);
        assert_int_equal(shoal_sim_usage(sim).sleeping_bodies, 1);
        step(sim, 31);
        assert_string_equal(states_of(sim, 0), "32");
        assert_near(worlds_body(sim, 0, 1).velocity[2], -0.3 * GRAVITY, 0.011 * GRAVITY);
        shoal_sim_free(sim);
    }
}

static void states_drive_the_motors_of_the_types_that_have_them(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(
        scene_printf(FLOATING
                     "'robots': [{'type': 'cube', 'position': [1, 0, 0]}, {'type': 'superbot'}], "
                     "'rules': {'states': [{'name': 'a', 'motors': {'roll': {'position': 0.3}}}, "
                     "{'name': 'b', 'motors': {'roll': {'position': '-20deg'}}}], "
                     "'rewrites': [{'on': 'timer', 'from': 'a', 'to': 'b'}]}}"),
        1);
    for (int second = 0; second < 2; second++) {
        ShoalJointState roll;
        step(sim, 99);
        MUST(shoal_module_joint(worlds_module(sim, 0, 2), 1, &roll, &error));
        assert_near(roll.position, second ? -M_PI / 9 : 0.3, 0.005);
    }
    shoal_sim_free(sim);
}

static void checkpoint_and_hash_hold_states_clocks_and_messages(Dice *dice)
{
    const uint64_t before = (uint64_t)dice_between(dice, 1, 9);
    ShoalSim *sim = worlds_start(relay(8, 4), 2), *resumed = worlds_start(relay(8, 4), 2),
             *other = worlds_start(relay(8, 5), 2);
    step(sim, before);
    MUST(shoal_sim_save_checkpoint(sim, "run.ckpt", &error));
    MUST(shoal_sim_load_checkpoint(resumed, "run.ckpt", &error));
    REFUSED(shoal_sim_load_checkpoint(other, "run.ckpt", &error), "rules");
    step(sim, 9 - before);
    step(resumed, 9 - before);
    step(other, 9);
    assert_string_equal(states_of(resumed, 1), "11111100");
    assert_int_equal(worlds_hash(resumed, 1), worlds_hash(sim, 1));
    assert_int_not_equal(worlds_hash(other, 1), worlds_hash(sim, 1));
    MUST(shoal_sim_reset(sim, NULL, 2, NULL, &error));
    step(sim, 9);
    assert_int_equal(worlds_hash(resumed, 1), worlds_hash(sim, 1));
    shoal_sim_free(sim);
    shoal_sim_free(resumed);
    shoal_sim_free(other);
}

/* Four seeds make four rods, and leave six of the 22 cubes over. */
static void example_grows_a_rod_of_four_from_each_seed(UNUSED Dice *dice)
{
    ShoalScene *scene;
    MUST(scene = shoal_scene_load(SOURCE_DIR "/examples/ruled-rods.json", &error));
    ShoalSim *sim = worlds_start(scene, 1);
    for (int look = 0; look < 100 && measure_of(sim, 0, "state_done") < 16; look++)
        step(sim, 1000);
    step(sim, 200);
    assert_near(measure_of(sim, 0, "yield"), 16.0 / 22, 1e-12);
    assert_near(measure_of(sim, 0, "bonds"), 12, 0);
    assert_near(measure_of(sim, 0, "state_done"), 16, 0);
    assert_near(measure_of(sim, 0, "state_free"), 6, 0);
    assert_string_equal(shoal_sim_state_name(sim, 0, 5), "done");
    assert_null(shoal_sim_state_name(sim, 0, 6));
    shoal_sim_free(sim);
}

#define RULES(keys) "{'robots': [{'name': 'bot', 'type': 'superbot'}], 'rules': {" keys "}}"
#define REWRITE(keys) RULES("'states': ['idle'], 'rewrites': [{" keys "}]")
#define TIMER(keys) REWRITE("'on': 'timer', 'from': 'idle', 'to': {" keys "}")

static void bad_rules_are_refused_with_their_place(UNUSED Dice *dice)
{
    static const char *const cases[][2] = {
        {"{'rules': {'states': ['a']}}", "rules: need modules"},
        {RULES(""), "rules.states: needs 1 to 1024"},
        {RULES("'states': ['a', 'a']"), "is already the name"},
        {RULES("'states': ['a b']"), "rules.states[0]: must be 1 to 24 small letters"},
        {RULES("'states': [{'name': 'a', 'send': 'x'}]"), "send"},
        {RULES("'states': ['a'], 'start': {'bat': 'a'}"), "no robot or module is named \"bat\""},
        {RULES("'states': ['a'], 'start': {'bot': 'b'}"), "rules.start.bot: "},
        {RULES("'states': ['a'], 'function': 'mine.cl'"), "--allow-opencl"},
        {RULES("'states': ['a'], 'function': 'mine.cl', 'rewrites': []"), "takes the place of"},
        {REWRITE("'from': 'idle'"), "rules.rewrites[0].on: missing"},
        {REWRITE("'on': 'timer'"), "rules.rewrites[0].from: missing"},
        {REWRITE("'on': 'timer', 'from': 'idel'"), "did you mean \"idle\""},
        {REWRITE("'on': 'dock', 'from': 'idle'"), "expected a list of two"},
        {REWRITE("'on': 'bond', 'from': ['*', '*'], 'probability': 0.5"), "give a \"rate\""},
        {REWRITE("'on': 'undock', 'from': '*', 'probability': 2"), "probability"},
        {REWRITE("'on': 'undock', 'from': '*', 'connector': 'frnt'"), "did you mean \"front\""},
        {REWRITE("'on': 'undock', 'from': '*', 'connector': []"), "a connector's name"},
        {REWRITE("'on': 'message', 'from': '*', 'message': 'go'"), "which none sends"},
        {TIMER("'send': {'this': 'go'}"), "needs an event that came by a connector"},
        {TIMER("'release': 'free'"), "has no dock"},
        {TIMER("'docking': 'of'"), "rules.rewrites[0].to.docking: "},
        {TIMER("'motors': {'rol': 'off'}"), "did you mean \"roll\""},
        {TIMER("'motors': {'roll': {'table': [0, 1]}}"), "no \"table\""},
    };
    assert_each_refused(cases, COUNT_OF(cases));
    ShoalSim *sim = worlds_start(scene_printf(FLOATING "'robots': [" CHAIN "]}", 2), 1);
    REFUSED(shoal_sim_read_states(sim, 0, (uint32_t[2]){0}, &error), "has no \"rules\"");
    shoal_sim_free(sim);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(dock_holds_only_if_a_rewrite_fits_it, 1),
        PROPERTY(docks_pass_as_often_as_their_probability_and_take_either_side, 2),
        PROPERTY(bonds_decay_at_their_rate_and_timers_try_again, 2),
        PROPERTY(message_crosses_one_dock_in_each_step, 3),
        PROPERTY(messages_that_come_together_wait_their_turn, 1),
        PROPERTY(messages_that_find_no_room_are_counted, 2),
        PROPERTY(short_timer_does_not_hide_a_longer_one, 1),
        PROPERTY(sleeper_that_is_let_go_hears_of_it_and_falls, 1),
        PROPERTY(states_drive_the_motors_of_the_types_that_have_them, 1),
        PROPERTY(checkpoint_and_hash_hold_states_clocks_and_messages, 4),
        PROPERTY(example_grows_a_rod_of_four_from_each_seed, 1),
        PROPERTY(bad_rules_are_refused_with_their_place, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
