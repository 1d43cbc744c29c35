/* Connectors, docks and the built-in modules. */
#include "base/count_of.h"
#include "support/crowd.h"
#include "support/trial.h"
#include "support/workshop.h"

#define G 9.81

/* A 10 cm cube with a connector on its top and its bottom. */
#define BLOCK(keys)                                                                                \
    "{'bodies': [{'name': 'b', 'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': 1}], 'connectors': ["    \
    "{" keys " 'name': 'top', 'position': [0, 0, 0.05]}, {" keys                                   \
    " 'name': 'bottom', 'position': [0, 0, -0.05], 'normal': [0, 0, -1]}]}"

static bool is_docked(Workshop *shop, size_t module, const char *name)
{
    return workshop_connector(shop, module, name).dock != SHOAL_UNDOCKED;
}

/* Face to face, at a multiple of a quarter turn. */
static void assert_flush(ShoalConnectorState a, ShoalConnectorState b, double tolerance)
{
    assert_below(distance_between(a.position, b.position), 0.1 * tolerance);
    assert_below(vector_length(vector_add(vector_of(a.normal), vector_of(b.normal))), tolerance);
    assert_below(fabs(vector_dot(vector_of(a.up), vector_of(b.up))) *
                     vector_length(vector_cross(vector_of(a.up), vector_of(b.up))),
                 tolerance);
}

static void random_approaches_dock_flush_within_tolerance_and_not_beyond(UNUSED void **state)
{
    Dice dice = {7};
    int docked = 0;
    for (int trial = 0; trial < 40; trial++) {
        const double gap = 0.011 + 0.002 * dice_roll(&dice, 7),
                     angle = (1 + 2 * dice_roll(&dice, 6)) * M_PI / 180;
        const Vector axis =
            vector_direction((Vector){{dice_roll(&dice, 9) - 4, dice_roll(&dice, 9) - 4, 3}});
        const Rotation turn =
            rotation_product(rotation_about(axis, angle),
                             rotation_about(vector_axis(2), dice_roll(&dice, 4) * M_PI / 2));
        const Vector at = vector_add((Vector){{0.28 * gap, 0, 0.05 + 0.96 * gap}},
                                     rotation_apply(turn, (Vector){{0, 0, 0.05}}));
        Workshop *shop = WORKSHOP(
            "{'gravity': [0, 0, 0], 'robots': [{'type': " BLOCK(
                "'capture_distance': 0.02, 'capture_angle': '8deg',") ", 'modules': [{}, "
                                                                      "{'position': [%.9f, %.9f, "
                                                                      "%.9f], 'orientation': "
                                                                      "[%.9f, %.9f, %.9f, "
                                                                      "%.9f]}]}]}",
            at.at[0], at.at[1], at.at[2], turn.w, turn.v.at[0], turn.v.at[1], turn.v.at[2]);
        workshop_run(shop, 0.8);
        const bool should = gap < 0.02 && angle < 8 * M_PI / 180;
        assert_int_equal(is_docked(shop, 1, "top"), should);
        assert_int_equal(is_docked(shop, 2, "bottom"), should);
        if (should)
            assert_flush(workshop_connector(shop, 1, "top"), workshop_connector(shop, 2, "bottom"),
                         1e-4);
        docked += should;
        workshop_close(shop);
    }
    assert_between(docked, 10, 30);
}

static void only_fitting_and_enabled_connectors_dock(UNUSED void **state)
{
    static const struct {
        const char *lower, *upper, *docking;
        bool docks;
    } cases[] = {{"'gender': 'male'", "'gender': 'female'", "on", true},
                 {"'gender': 'male'", "'gender': 'male'", "on", false},
                 {"'gender': 'male'", "'gender': 'neutral'", "on", true},
                 {"'standard': 'x'", "'standard': 'y'", "on", false},
                 {"'symmetry': 4", "'symmetry': 4", "off", false},
                 {"'symmetry': 4", "'up': [0, 1, 0], 'symmetry': 4", "on", true},
                 {"'symmetry': 2", "'up': [0, 1, 0], 'symmetry': 2", "on", false},
                 {"'symmetry': 0", "'up': [2, 1, 0], 'symmetry': 0", "on", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workshop *shop =
            WORKSHOP("{'bodies': [{'name': 'post', 'shape': {'box': [1, 1, 1]}, 'static': true}], "
                     "'connectors': [{'body': 'post', 'position': [0.2, 0, 0.5], %s}], "
                     "'robots': [{'position': [0.2, 0, 0.56], 'docking': '%s', 'type': {'bodies': "
                     "[{'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': 1}], "
                     "'connectors': [{'name': 'foot', 'position': [0, 0, -0.05], 'normal': [0, 0, "
                     "-1], %s}]}}]}",
                     cases[i].lower, cases[i].docking, cases[i].upper);
        workshop_run(shop, 0.3);
        assert_int_equal(is_docked(shop, 1, "foot"), cases[i].docks);
        workshop_close(shop);
    }
}

/* A motor pulls ever harder on the lower of two docked blocks. */
static void dock_breaks_at_its_rating_and_bears_any_pressure(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'substeps': 8, 'robots': [{'name': 'r', 'fixed': true, "
        "'type': " BLOCK(
            "'break_force': 89,") ", 'modules': 2, 'chain': {'a': 'bottom', 'b': 'top'}}], "
                                  "'joints': [{'name': 'pull', 'type': 'slider', 'a': 'world', "
                                  "'b': 'r.2.b', 'motor': {'force': 500}}]}");
    workshop_run(shop, 0.5);
    assert_true(is_docked(shop, 1, "bottom"));
    double force = 500;
    while (is_docked(shop, 1, "bottom") && force > -200) {
        force -= force > -80 ? 10 : 0.25;
        workshop_drive(shop, 0, "pull", SHOAL_MOTOR_EFFORT, force);
        workshop_step(shop, 3);
    }
    assert_relative(force, -89, 0.01);
    workshop_run(shop, 0.2);
    assert_false(is_docked(shop, 2, "top"));
    assert_below(workshop_body(shop, "r.2.b").position[2], -1);
    workshop_close(shop);
}

static void set_docking(Workshop *shop, size_t module, const char *name, ShoalDocking docking)
{
    assert_true(shoal_module_set_docking(workshop_module(shop, module),
                                         workshop_part(shop, module, SHOAL_CONNECTOR, name),
                                         docking, NULL));
}

static void released_modules_fall_away_or_rest_on_each_other(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'robots': [{'name': 'r', 'type': " BLOCK(
        "") ", 'modules': 3, 'chain': {'a': 'top', 'b': 'bottom'}}],"
            "'joints': [{'type': 'fixed', 'a': 'world', 'b': 'r.2.b'}]}");
    workshop_run(shop, 0.5);
    assert_relative(workshop_connector(shop, 1, "top").force, G, 0.01);
    set_docking(shop, 2, "bottom", SHOAL_DOCKING_OFF);
    set_docking(shop, 3, "bottom", SHOAL_DOCKING_OFF);
    workshop_run(shop, 0.5);
    assert_false(is_docked(shop, 1, "top") || is_docked(shop, 2, "top"));
    assert_relative(workshop_body(shop, "r.1.b").position[2], -0.5 * G * 0.25, 0.01);
    assert_near(workshop_body(shop, "r.3.b").position[2], 0.2, 2e-4);
    workshop_close(shop);
}

static void grabbing_holds_the_ground_and_lifts_an_object(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'gravity': [3, 0, -9.81], 'ground': {'friction': 0}, 'robots': "
                              "[{'name': 'r', 'docking': 'grab', 'position': [0, 0, 0.06], "
                              "'orientation': [1, 0.03, 0, 0], 'type': " BLOCK("") "}]}");
    workshop_run(shop, 1);
    const ShoalConnectorState foot = workshop_connector(shop, 1, "bottom");
    assert_int_equal(foot.dock, SHOAL_DOCKED_TO_WORLD);
    assert_below(distance_between(foot.position, (double[]){0, 0, 0}), 0.01);
    assert_near(foot.position[2], 0, 1e-4);
    assert_near(foot.normal[2], -1, 1e-5);
    workshop_close(shop);

    shop =
        WORKSHOP("{'ground': {}, 'sleep': true, 'bodies': [{'name': 'can', 'shape': {'cylinder': "
                 "{'radius': 0.1, 'length': 0.2}}, 'mass': 2, 'position': [0, 0, 0.1]}], "
                 "'robots': [{'name': 'r', 'docking': {'bottom': 'grab'}, 'position': [0, 0, "
                 "0.45], 'type': " BLOCK(
                     "") "}], "
                         "'joints': [{'name': 'lift', 'type': 'slider', 'a': 'world', 'b': 'r.b', "
                         "'motor': {'position': -0.2, 'max_speed': 0.2, 'max_force': 99}}]}");
    workshop_run(shop, 1.5);
    assert_int_equal(workshop_connector(shop, 1, "bottom").dock, SHOAL_DOCKED_TO_BODY);
    workshop_drive(shop, 0, "lift", SHOAL_MOTOR_POSITION, 0);
    workshop_run(shop, 1.5);
    assert_near(workshop_body(shop, "can").position[2], 0.3, 0.001);
    assert_relative(workshop_joint(shop, 0, "lift").effort, 3 * G, 0.01);
    workshop_close(shop);
}

static void grab_holds_an_object_flush_however_it_was_met(UNUSED void **state)
{
    static const char *const shapes[] = {"{'box': [0.3, 0.3, 0.2]}",
                                         "{'cylinder': {'radius': 0.15, 'length': 0.2}}",
                                         "{'sphere': 0.1}"};
    Dice dice = {7};
    for (size_t i = 0; i < 4 * COUNT_OF(shapes); i++) {
        Workshop *shop = WORKSHOP("{'gravity': [0, 0, 0], 'bodies': [{'name': 'o', 'shape': %s, "
                                  "'mass': 2, 'restitution': %d}], "
                                  "'robots': [{'name': 'r', 'docking': 'grab', 'position': [0, 0, "
                                  "%g], 'velocity': [0, 0, %g], 'type': " BLOCK("") "}]}",
                                  shapes[i / 4], (int)(i % 2), dice_between(&dice, 0.155, 0.16),
                                  -dice_between(&dice, 0.05, 0.4));
        workshop_run(shop, 1);
        assert_int_equal(workshop_connector(shop, 1, "bottom").dock, SHOAL_DOCKED_TO_BODY);
        assert_near(distance_between(workshop_body(shop, "r.b").position,
                                     workshop_body(shop, "o").position),
                    0.15, 2e-4);
        workshop_close(shop);
    }
}

/* The grab draws the block 4 mm into the floor, against its own contact. */
static void grab_by_a_sunken_connector_is_solved(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'ground': {}, 'robots': [{'name': 'r', 'docking': 'grab', 'position': [0, 0, 0.05], "
        "'type': {'bodies': [{'name': 'b', 'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': 1}], "
        "'connectors': [{'name': 'foot', 'position': [0, 0, -0.046], 'normal': [0, 0, -1]}]}}]}");
    workshop_run(shop, 2);
    assert_int_equal(workshop_connector(shop, 1, "foot").dock, SHOAL_DOCKED_TO_WORLD);
    assert_between(workshop_body(shop, "r.b").position[2], 0.0455, 0.05);
    workshop_close(shop);
}

/* Both blocks are fixed, within reach of each other but 15 mm apart. */
static void dock_that_cannot_close_stays_where_it_is_stopped(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'gravity': [0, 0, 0], 'robots': [{'name': 'r', 'type': " BLOCK(
        "'capture_distance': 0.02,") ", "
                                     "'modules': [{}, {'position': [0, 0, 0.115]}]}], 'joints': ["
                                     "{'type': 'fixed', 'a': 'world', 'b': 'r.1.b'}, {'type': "
                                     "'fixed', 'a': 'world', 'b': 'r.2.b'}]}");
    workshop_run(shop, 1);
    assert_true(is_docked(shop, 1, "top"));
    assert_near(workshop_body(shop, "r.1.b").position[2], 0, 0.001);
    assert_near(workshop_body(shop, "r.2.b").position[2], 0.115, 0.001);
    workshop_close(shop);
}

static void magnets_pull_as_stated_and_turn_cubes_to_fit(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'timestep': 0.001, 'robots': [{'name': 'r', 'type': " BLOCK(
            "'pull': 2, 'pull_range': 0.1,") ", 'modules': [{}, {'position': [0, 0, 0.15]}]}]}");
    workshop_step(shop, 21);
    assert_relative(workshop_body(shop, "r.1.b").velocity[2], 2 * 0.25 * 0.02, 0.02);
    assert_near(workshop_body(shop, "r.1.b").velocity[2], -workshop_body(shop, "r.2.b").velocity[2],
                1e-7);
    workshop_close(shop);

    shop =
        WORKSHOP("{'gravity': [0, 0, 0], 'timestep': 0.005, 'robots': [{'type': 'cube', 'modules': "
                 "[{}, {'position': [0.063, 0.004, 0.002], 'orientation': [1, 0.15, 0.05, 0]}]}]}");
    workshop_run(shop, 2);
    assert_true(is_docked(shop, 1, "east"));
    assert_flush(workshop_connector(shop, 1, "east"), workshop_connector(shop, 2, "west"), 1e-3);
    workshop_close(shop);
}

/* The first module is fixed. Its outer pitch bears n more, which is (0.042 + 0.084 n) n m g. */
static void superbot_holds_out_as_many_modules_as_its_torque_allows(UNUSED void **state)
{
    for (int held = 1; held <= 3; held++) {
        Workshop *shop = WORKSHOP("{'robots': [{'type': 'superbot', 'fixed': true, 'modules': %d, "
                                  "'chain': {'a': 'front', 'b': 'back'}}]}",
                                  held + 1);
        double lowest = 0;
        for (int i = 0; i < 30; i++) {
            workshop_run(shop, 0.1);
            lowest = fmin(lowest, workshop_connector(shop, (size_t)held + 1, "front").position[2]);
        }
        const double module = 0.88 * G;
        const double outer = (0.042 + 0.084 * held) * held * module;
        const double inner =
            outer + 0.084 * held * module + 0.25 * module * (0.007 + 0.077 + 0.084);
        const ShoalJointState root = workshop_joint(shop, 1, "pitch_a");
        if (inner < 6.38) {
            assert_relative(root.effort, inner, 0.01);
            assert_near(root.position, 0, 0.02);
            assert_near(workshop_connector(shop, (size_t)held + 1, "front").position[2], 0,
                        0.04 * 0.168 * (held + 1));
        } else {
            assert_below(lowest, -0.3);
        }
        assert_int_equal(inner < 6.38, held <= 2);
        workshop_close(shop);
    }
}

static const char ring[] =
    "{'ground': {}, 'robots': [{'type': 'superbot', 'modules': 6, 'position': [0, 0, 0.1], "
    "'angles': {'pitch_a': '30deg', 'pitch_b': '30deg'}, "
    "'motors': {'pitch_a': {'amplitude': 0.4, 'lag': 0.333333}, 'pitch_b': 'off'}, 'chain': {'a': "
    "'front', 'b': 'back', 'closed': true}}, "
    "{'type': 'rover', 'position': [-1, 0.05, 0], 'motors': {'left': {'velocity': 50}, 'right': "
    "{'velocity': 45}}}, "
    "{'type': 'cube', 'position': [1, 0, 0.1], 'repeat': {'count': [3, 3, 2], 'spacing': [0.06, "
    "0.06, 0.06], 'jitter': 0.002}}, "
    "{'type': 'smores', 'position': [0, 1, 0.05], 'motors': {'left': {'velocity': 2}, 'tilt': "
    "{'amplitude': 1}}}, "
    "{'type': 'roombot', 'position': [0, -1, 0.07], 'motors': {'middle': {'velocity': 1}, "
    "'diagonal_a': {'velocity': 2}}}]}";

static void closed_loop_stays_closed_and_both_schedules_agree(UNUSED void **state)
{
    force_schedule("resident");
    Workshop *resident = workshop_open(scene_printf("%s", ring), 3);
    force_schedule("grid");
    Workshop *grid = WORKSHOP("%s", ring);
    force_schedule(NULL);
    for (uint64_t steps = 1; steps <= 64; steps *= 2) {
        workshop_step(resident, steps);
        workshop_step(grid, steps);
        assert_int_equal(workshop_hash(grid), workshop_hash(resident));
    }
    resident->world = 2;
    assert_true(workshop_joint(resident, 3, "pitch_b").position ==
                workshop_joint(grid, 3, "pitch_b").position);
    assert_flush(workshop_connector(grid, 6, "front"), workshop_connector(grid, 1, "back"), 0.017);
    size_t stacked = 0;
    for (size_t cube = 8; cube < 17; cube++)
        stacked += is_docked(grid, cube, "top");
    assert_above((double)stacked, 4);
    workshop_close(resident);
    workshop_close(grid);
}

static void wheeled_modules_roll_as_far_as_their_wheels_turn(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'ground': {'friction': 1}, 'robots': [{'name': 'rover', 'type': 'rover', "
                 "'motors': {'left': {'velocity': 20}, 'right': {'velocity': 20}}},"
                 "{'name': 'smores', 'type': 'smores', 'position': [0, 1, 0.04], 'motors': "
                 "{'left': {'velocity': 2}, 'right': {'velocity': 2}}}]}");
    workshop_run(shop, 1);
    assert_relative(workshop_body(shop, "rover.chassis").velocity[0], 20 * 0.25 * 0.05, 0.01);
    assert_relative(workshop_body(shop, "smores.core").velocity[0], 2 * 0.04, 0.02);
    const double sag = workshop_joint(shop, 1, "front_left_spring").position +
                       workshop_joint(shop, 1, "rear_right_spring").position;
    assert_near(sag / 2, 1.9 * G / (4 * 600) - 0.008, 1e-4);
    workshop_close(shop);
}

static void many_worlds_try_a_gait_each_and_match_one_alone(UNUSED void **state)
{
    static const char scene[] =
        "{'ground': {}, 'robots': [{'name': 'r', 'type': 'superbot', 'modules': 2, 'position': [0, "
        "0, 0.042], 'chain': {'a': 'front', 'b': 'back'}}]}";
    Workshop *shops[] = {workshop_open(scene_printf("%s", scene), 20), WORKSHOP("%s", scene)};
    for (uint32_t i = 0; i < 21; i++) {
        Workshop *shop = shops[i / 20];
        shop->world = i % 20;
        for (size_t k = 0; k < 4; k++) {
            const ShoalDrive wave = {SHOAL_MOTOR_POSITION, 0, 0.4, 1,
                                     (double)k * (i < 20 ? i : 15) / 20};
            assert_true(
                shoal_module_drive(workshop_module(shop, 1 + k / 2), 2 * (k % 2), wave, NULL));
        }
    }
    workshop_run(shops[0], 2);
    workshop_run(shops[1], 2);
    shops[0]->world = 15;
    const ShoalBodyState among = workshop_body(shops[0], "r.1.end_a"),
                         alone = workshop_body(shops[1], "r.1.end_a");
    assert_memory_equal(&among, &alone, sizeof among);
    shops[0]->world = 5;
    assert_above(fabs(workshop_body(shops[0], "r.1.end_a").position[0] - alone.position[0]), 0.02);
    workshop_close(shops[0]);
    workshop_close(shops[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_approaches_dock_flush_within_tolerance_and_not_beyond),
        cmocka_unit_test(only_fitting_and_enabled_connectors_dock),
        cmocka_unit_test(dock_breaks_at_its_rating_and_bears_any_pressure),
        cmocka_unit_test(released_modules_fall_away_or_rest_on_each_other),
        cmocka_unit_test(grabbing_holds_the_ground_and_lifts_an_object),
        cmocka_unit_test(grab_holds_an_object_flush_however_it_was_met),
        cmocka_unit_test(grab_by_a_sunken_connector_is_solved),
        cmocka_unit_test(dock_that_cannot_close_stays_where_it_is_stopped),
        cmocka_unit_test(magnets_pull_as_stated_and_turn_cubes_to_fit),
        cmocka_unit_test(superbot_holds_out_as_many_modules_as_its_torque_allows),
        cmocka_unit_test(closed_loop_stays_closed_and_both_schedules_agree),
        cmocka_unit_test(wheeled_modules_roll_as_far_as_their_wheels_turn),
        cmocka_unit_test(many_worlds_try_a_gait_each_and_match_one_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
