/* Sensors, messages, actions, inverse kinematics and behaviours, through the C interface. */
#include <string.h>

#include "base/count_of.h"
#include "support/dice.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/workshop.h"

#define G 9.81
#define CHAIN(count)                                                                               \
    "{'name': 'r', 'type': 'superbot', 'fixed': true, 'modules': " #count                          \
    ", 'chain': {'a': 'front', 'b': 'back'}}"

static void sensors_read_what_closed_forms_give(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'ground': {}, 'bodies': [{'name': 'bob', 'shape': {'sphere': 0.1}, 'position': [1, 0, "
        "3]},"
        "{'name': 'low', 'shape': {'box': [1, 1, 1]}, 'mass': 2, 'position': [5, 0, 0.5]}, "
        "{'name': 'high', 'shape': {'box': [1, 1, 1]}, 'mass': 3, 'position': [5, 0, 1.5]},"
        "{'shape': {'sphere': 0.5}, 'static': true, 'position': [5, 4, 1.5]}],"
        "'joints': [{'name': 'j', 'type': 'hinge', 'a': 'world', 'b': 'bob', 'anchor': [0, 0, 3], "
        "'motor': {'velocity': 2}}], 'sensors': ["
        "{'name': 'imu', 'type': 'imu', 'body': 'bob', 'position': [1.5, 0, 3]}, {'name': 'pose', "
        "'type': 'pose', 'body': 'bob', 'position': [1.5, 0, 3]},"
        "{'name': 'encoder', 'type': 'joint', 'joint': 'j'}, {'name': 'load', 'type': 'contact', "
        "'body': 'low'},"
        "{'name': 'north', 'type': 'range', 'body': 'high', 'direction': [0, 1, 0]}, {'name': "
        "'down', 'type': 'range', 'body': 'bob', 'direction': [0, 3, -4]},"
        "{'name': 'sky', 'type': 'range', 'body': 'bob', 'range': 7}]}");
    workshop_run(shop, 1);
    assert_relative(workshop_sense(shop, 0, "imu", 0), -4 * 1.5, 0.002);
    assert_relative(workshop_sense(shop, 0, "imu", 2), G, 0.002);
    assert_relative(workshop_sense(shop, 0, "imu", 5), 2, 0.002);
    assert_near(workshop_sense(shop, 0, "pose", 1),
                1.5 * sin(workshop_sense(shop, 0, "encoder", 0)), 1e-3);
    assert_relative(workshop_sense(shop, 0, "load", 0), (5 + 3) * G, 0.002);
    assert_near(workshop_sense(shop, 0, "north", 0), 3.5, 1e-3);
    assert_near(workshop_sense(shop, 0, "down", 0), 3 / 0.8, 1e-3);
    assert_near(workshop_sense(shop, 0, "sky", 0), 7, 0);
    workshop_close(shop);
}

static void noise_has_its_spread_and_follows_the_seed(UNUSED void **state)
{
    static const char scene[] =
        "{'seed': %d, 'gravity': [0, 0, 0], 'bodies': [{'name': 'b', 'shape': {'sphere': 1}}], "
        "'joints': [{'name': 'j', 'type': 'hinge', 'a': 'world', 'b': 'b', "
        "'motor': {'velocity': 1, 'noise': 0.3}}], 'sensors': [{'name': 's', 'type': 'joint', "
        "'joint': 'j', 'noise': 0.2}]}";
    Workshop *shop = workshop_open(scene_printf(scene, 1), 2), *second = WORKSHOP(scene, 2);
    double sensed = 0, driven = 0;
    for (int i = 0; i < 1000; i++) {
        workshop_step(shop, 1);
        const ShoalJointState joint = workshop_joint(shop, 0, "j");
        sensed += pow(workshop_sense(shop, 0, "s", 0) - joint.position, 2) / 1000;
        driven += pow(joint.velocity - 1, 2) / 1000;
    }
    assert_relative(sqrt(sensed), 0.2, 0.07);
    assert_relative(sqrt(driven), 0.3, 0.07);
    workshop_step(second, 1000);
    assert_true(workshop_sense(shop, 0, "s", 0) != workshop_sense(second, 0, "s", 0));
    shop->world = 1;
    assert_true(workshop_sense(shop, 0, "s", 0) == workshop_sense(second, 0, "s", 0));
    workshop_close(shop);
    workshop_close(second);
}

static size_t message_count(Workshop *shop, size_t module)
{
    return shoal_module_info(workshop_module(shop, module)).messages;
}

static void message_crosses_a_dock_after_its_delay_unless_the_dock_parts(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'gravity': [0, 0, 0], 'message_delay': 0.03, 'robots': [" CHAIN(3) "]}");
    ShoalModule *middle = workshop_module(shop, 2);
    const size_t front = workshop_part(shop, 2, SHOAL_CONNECTOR, "front"),
                 back = workshop_part(shop, 2, SHOAL_CONNECTOR, "back");
    assert_true(shoal_module_send(middle, front, "hello", 6, NULL) &&
                shoal_module_send(middle, back, "lost", 5, NULL));
    assert_true(shoal_module_set_docking(middle, back, SHOAL_DOCKING_OFF, NULL));
    for (size_t step = 1; step <= 4; step++) {
        workshop_step(shop, 1);
        assert_int_equal(message_count(shop, 1), 0);
        assert_int_equal(message_count(shop, 3), step == 3);
        ShoalMessage message;
        if (shoal_module_message(workshop_module(shop, 3), 0, &message))
            assert_true(strcmp(message.data, "hello") == 0 && message.connector == back &&
                        message.sender == 2);
    }
    workshop_close(shop);
}

static void radio_reaches_those_in_range_and_loses_its_share(UNUSED void **state)
{
    for (int loss = 0; loss <= 30; loss += 30) {
        Workshop *shop =
            WORKSHOP("{'gravity': [0, 0, 0], 'radio_range': 0.9, 'radio_loss': '%d%%', 'robots': "
                     "[{'type': 'cube', "
                     "'repeat': {'count': [5, 5, 4], 'spacing': [0.4, 0.4, 0.4], 'jitter': 0.1}}]}",
                     loss);
        ShoalBodyState bodies[100];
        assert_true(shoal_sim_read(shop->sim, bodies, NULL));
        for (size_t i = 1; i <= 100; i++)
            assert_true(shoal_module_send(workshop_module(shop, i), SHOAL_RADIO, NULL, 0, NULL));
        workshop_step(shop, 1);
        double heard = 0, near = 0;
        for (size_t i = 0; i < 100; i++) {
            for (size_t j = 0; j < 100; j++)
                near += i != j && distance_between(bodies[i].position, bodies[j].position) <= 0.9;
            heard += (double)message_count(shop, i + 1);
            assert_true(loss || heard == near);
        }
        assert_near(heard / near, 1 - loss / 100.0, 0.03);
        workshop_close(shop);
    }
}

static void actions_run_in_order_and_together(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'robots': [" CHAIN(2) "]}");
    const ShoalAction actions[] = {
        {.kind = SHOAL_ACTION_WAIT, .seconds = 0.5},
        {SHOAL_ACTION_MOVE, 0, 0.8, 1, true},
        {SHOAL_ACTION_MOVE, 1, -0.4, 0.5, false},
        {.kind = SHOAL_ACTION_RELEASE, .part = workshop_part(shop, 1, SHOAL_CONNECTOR, "front")}};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        assert_true(shoal_module_queue(workshop_module(shop, 1), actions[i], NULL));
    workshop_run(shop, 0.5);
    assert_near(workshop_joint(shop, 1, "pitch_a").position, 0, 0.02);
    workshop_run(shop, 0.5);
    assert_near(workshop_joint(shop, 1, "pitch_a").position, 0.4, 0.04);
    workshop_run(shop, 0.5);
    assert_near(workshop_joint(shop, 1, "roll").position, -0.4, 0.01);
    assert_int_equal(workshop_connector(shop, 1, "front").dock, SHOAL_DOCKED);
    workshop_step(shop, 2);
    assert_int_equal(workshop_connector(shop, 1, "front").dock, SHOAL_UNDOCKED);
    assert_int_equal(shoal_module_info(workshop_module(shop, 1)).queued_actions, 0);
    workshop_close(shop);
}

/* Its bodies are small and far apart, since the solver knows nothing of collisions. */
#define LINK(name, x)                                                                              \
    "{'name': '" name "', 'shape': {'sphere': 0.02}, 'mass': 1, 'position': [" #x ", 0, 0]}"
#define TREE                                                                                       \
    "{'gravity': [0, 0, 0], 'timestep': 0.02, 'substeps': 128, 'robots': [{'type': {'bodies': "    \
    "[" LINK("p", 0) "," LINK("q", 0.1) "," LINK("r", 0.2) "," LINK(                               \
        "s", 0.3) "], 'joints': ["                                                                 \
                  "{'name': 'pitch', 'type': 'hinge', 'a': "                                       \
                  "'p', 'b': 'q', 'axis': [0, 1, 0], 'lower': "                                    \
                  "-1, 'upper': 1, 'motor': {}},"                                                  \
                  "{'name': 'skew', 'type': 'hinge', 'a': "                                        \
                  "'r', 'b': 'q', 'axis': [1, 0, 1], 'motor': "                                    \
                  "{}},"                                                                           \
                  "{'name': 'slide', 'type': 'slider', 'a': "                                      \
                  "'r', 'b': 's', 'axis': [1, 0, 0], 'lower': "                                    \
                  "-0.05, 'upper': 0.05, 'motor': {}}], "                                          \
                  "'connectors': ["                                                                \
                  "{'name': 'back', 'body': 'p', 'position': "                                     \
                  "[-0.02, 0, 0], 'normal': [-1, 0, 0]}, "                                         \
                  "{'name': 'front', 'body': 's', 'position': "                                    \
                  "[0.32, 0, 0], 'normal': [1, 0, 0]},"                                            \
                  "{'name': 'side', 'body': 's', 'position': "                                     \
                  "[0.3, 0.02, 0], 'normal': [0, 1, 0]}]}, "                                       \
                  "'fixed': true, 'docking': 'off', "                                              \
                  "'modules': [%s], 'connections': ["                                              \
                  "{'a': '1.front', 'b': '2.back', 'turn': "                                       \
                  "1}, {'a': '2.side', 'b': '3.front'}, {'a': "                                    \
                  "'4.back', 'b': '2.front', 'turn': 3}]}]}"

/* The goals are where a robot that starts at random angles has its tips, so they can be reached. */
static void inverse_kinematics_brings_two_tips_of_a_tree_to_their_goals(UNUSED void **state)
{
    static const char *const tips[] = {"back", "front"};
    Dice dice = {3};
    for (int trial = 0; trial < 6; trial++) {
        Text modules = {0};
        for (int i = 0; i < 4; i++)
            text_printf(&modules,
                        "%s{'angles': {'pitch': '%ddeg', 'skew': '%ddeg', 'slide': '%dmm'}}",
                        i ? "," : "", dice_roll(&dice, 61) - 30, dice_roll(&dice, 121) - 60,
                        dice_roll(&dice, 61) - 30);
        Workshop *posed = WORKSHOP(TREE, modules.data), *shop = WORKSHOP(TREE, "{}, {}, {}, {}");
        ShoalReachGoal goals[2] = {0};
        for (size_t i = 0; i < 2; i++) {
            const ShoalConnectorState tip = workshop_connector(posed, 3 + i, tips[i]);
            goals[i] = (ShoalReachGoal){
                .module = 3 + i, .connector = workshop_part(shop, 3 + i, SHOAL_CONNECTOR, tips[i])};
            memcpy(goals[i].position, tip.position, sizeof tip.position);
            memcpy(goals[i].normal, tip.normal, sizeof tip.normal);
        }
        ShoalReach reach;
        assert_true(shoal_module_reach(workshop_module(shop, 1), 0, goals, 2, &reach, NULL));
        assert_below(reach.miss, 2e-4);
        for (const ShoalJointTarget *target = reach.targets;
             target < reach.targets + reach.target_count; target++)
            assert_true(shoal_module_queue(
                workshop_module(shop, target->module),
                (ShoalAction){SHOAL_ACTION_MOVE, target->joint, target->position, 4, true}, NULL));
        workshop_run(shop, 4.5);
        for (size_t i = 0; i < 2; i++) {
            assert_below(distance_between(workshop_connector(shop, 3 + i, tips[i]).position,
                                          goals[i].position),
                         0.001);
            assert_below(
                distance_between(workshop_connector(shop, 3 + i, tips[i]).normal, goals[i].normal),
                0.01);
        }
        goals[0].position[0] = 3;
        assert_true(shoal_module_reach(workshop_module(shop, 1), 0, goals, 1, &reach, NULL));
        assert_above(reach.miss, 2);
        text_free(&modules);
        workshop_close(posed);
        workshop_close(shop);
    }
}

/* Passes a count along the chain, and rolls by it. */
static bool relay(ShoalModule *module, void *memory, void *context, ShoalError *error)
{
    int *total = memory;
    ShoalMessage message;
    for (size_t i = 0; shoal_module_message(module, i, &message); i++)
        *total += *(const int *)message.data + 1;
    const ShoalModuleInfo info = shoal_module_info(module);
    if (context && info.steps == 5) {
        *error = (ShoalError){SHOAL_FAILURE, "flat battery"};
        return false;
    }
    return shoal_module_send(module, 3, total, sizeof *total, error) &&
           (info.queued_actions ||
            shoal_module_queue(
                module, (ShoalAction){SHOAL_ACTION_MOVE, 1, sin(*total), 0.07, false}, error));
}

static Workshop *relays(void *context)
{
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'message_delay': 0.05, 'message_loss': 0.2, 'robots': [" CHAIN(
            3) "]}");
    for (size_t i = 1; i <= 3; i++)
        assert_true(shoal_module_set_behaviour(workshop_module(shop, i), relay, sizeof(int),
                                               context, NULL));
    return shop;
}

static void checkpoint_restores_memory_actions_and_messages_in_flight(UNUSED void **state)
{
    Workshop *whole = relays(NULL), *resumed = relays(NULL);
    ShoalError error;
    workshop_step(whole, 33);
    assert_succeeds(shoal_sim_save_checkpoint(whole->sim, "minds.ckpt", &error), error);
    workshop_step(whole, 40);
    workshop_step(resumed, 9);
    assert_succeeds(shoal_sim_load_checkpoint(resumed->sim, "minds.ckpt", &error), error);
    workshop_step(resumed, 15);
    workshop_step(resumed, 25);
    assert_int_equal(workshop_hash(resumed), workshop_hash(whole));
    assert_above(fabs(workshop_joint(whole, 3, "roll").position), 0.001);
    workshop_close(whole);
    workshop_close(resumed);
}

static void failed_behaviour_stops_the_run_and_is_named(UNUSED void **state)
{
    Workshop *shop = relays(state);
    ShoalError error;
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_false(shoal_sim_step(shop->sim, 10, &error));
        assert_string_equal(error.message, "module \"r.1\": flat battery");
        assert_int_equal(shoal_sim_info(shop->sim).steps, 5);
    }
    assert_false(shoal_module_drive(workshop_module(shop, 1), 0,
                                    (ShoalDrive){SHOAL_MOTOR_POSITION, NAN, 0, 0, 0}, &error));
    assert_bad_input(error, "not a finite number");
    assert_false(shoal_module_set_docking(workshop_module(shop, 1), 6, SHOAL_DOCKING_ON, &error));
    assert_bad_input(error, "has no connector 6");
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sensors_read_what_closed_forms_give),
        cmocka_unit_test(noise_has_its_spread_and_follows_the_seed),
        cmocka_unit_test(message_crosses_a_dock_after_its_delay_unless_the_dock_parts),
        cmocka_unit_test(radio_reaches_those_in_range_and_loses_its_share),
        cmocka_unit_test(actions_run_in_order_and_together),
        cmocka_unit_test(inverse_kinematics_brings_two_tips_of_a_tree_to_their_goals),
        cmocka_unit_test(checkpoint_restores_memory_actions_and_messages_in_flight),
        cmocka_unit_test(failed_behaviour_stops_the_run_and_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
