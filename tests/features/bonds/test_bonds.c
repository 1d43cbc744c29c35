/* Codes and their table, hinged docks, and wells. */
#include "base/count_of.h"
#include "support/crowd.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/workshop.h"

#define G 9.81

/* Two built-in cubes whose east and west faces are 2 mm apart. */
#define FACING(one, other, turned)                                                                 \
    "'gravity': [0, 0, 0], 'robots': [{'name': 'r', 'type': 'cube', 'modules': [{" one             \
    "}, {" other " 'position': [0.052, 0, 0], 'orientation': [1, " turned ", 0, 0]}]}]"
#define A_AND_B FACING("'codes': {'east': 'A', 'top': 'C'}", "'codes': 'B',", "0")

static void only_codes_that_the_table_pairs_dock(UNUSED void **state)
{
    static const struct {
        const char *scene;
        double bonds;
    } cases[] = {
        {"{" A_AND_B ", 'bonds': {'pairs': [['A', 'B']]}}", 1},
        {"{" A_AND_B ", 'bonds': {'pairs': [['B', 'C'], {'a': 'B', 'b': 'A'}]}}", 1},
        {"{" A_AND_B ", 'bonds': {'pairs': [['A', 'A'], ['B', 'B'], ['C', 'B']]}}", 0},
        {"{" FACING("'codes': 'A'", "'codes': 'A',", "0") ", 'bonds': {'pairs': [['A', 'A']]}}", 1},
        {"{" FACING("'codes': 'A'", "'codes': 'a',", "0") ", 'bonds': {'pairs': [['A', 'A']]}}", 0},
        {"{" FACING("'codes': 'A'", "", "0") ", 'bonds': {'pairs': [['A', 'A']]}}", 0},
        {"{" FACING("'codes': {'top': 'A'}", "", "0") ", 'bonds': {'pairs': [['A', 'A']]}}", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workshop *shop = WORKSHOP("%s", cases[i].scene);
        workshop_run(shop, 0.5);
        assert_near(workshop_measure(shop, "bonds"), cases[i].bonds, 0);
        assert_near(workshop_body(shop, "r.2.cube").position[0], cases[i].bonds > 0 ? 0.051 : 0.052,
                    1e-5);
        workshop_close(shop);
    }
}

/* The second cube starts a quarter turn round. A connection's turn is the measure of the pair's. */
static void pair_with_a_turn_docks_only_as_a_connection_with_that_turn_lies(UNUSED void **state)
{
    int docked = 0;
    for (int turn = 0; turn < 4; turn++) {
        Workshop *laid = WORKSHOP("{'robots': [{'name': 'r', 'type': 'cube', 'modules': 2, "
                                  "'connections': [{'a': '1.east', 'b': '2.west', 'turn': %d}]}]}",
                                  turn);
        Workshop *shop = WORKSHOP("{" FACING("'codes': 'A'", "'codes': 'B',",
                                             "1") ", 'bonds': "
                                                  "{'pull': 0, 'turn': %d, 'pairs': [['A', 'B']]}}",
                                  turn);
        const bool is_alike = distance_between(workshop_connector(laid, 2, "west").up,
                                               workshop_connector(shop, 2, "west").up) < 0.01;
        workshop_run(shop, 0.1);
        assert_near(workshop_measure(shop, "bonds"), is_alike, 0);
        docked += is_alike;
        workshop_close(laid);
        workshop_close(shop);
    }
    assert_int_equal(docked, 1);
}

/* The cubes' own magnets pull with 2 N over 20 mm, and hold 20 N. */
static void pair_pulls_and_breaks_at_its_own_strength(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'gravity': [0, 0, 0], 'timestep': 0.001, 'robots': [{'name': 'r', 'type': 'cube', "
        "'codes': {'east': 'A', 'west': 'B'}, 'modules': [{}, {'position': [0.15, 0, 0]}]}], "
        "'bonds': {'pull': 9, 'pairs': [{'a': 'A', 'b': 'B', 'pull': 0.4, 'pull_range': 0.2}]}}");
    workshop_step(shop, 11);
    assert_relative(workshop_body(shop, "r.1.cube").velocity[0], 0.4 * 0.25 * 0.01 / 0.1, 0.01);
    workshop_close(shop);

    static const double ratings[] = {0.9, 1.1, 0.9 * 30, 1.1 * 30};
    for (size_t i = 0; i < COUNT_OF(ratings); i++) {
        const double weight = i < 2 ? 1 : 30;
        shop = WORKSHOP("{'gravity': [0, 0, %g], 'timestep': 0.05, 'robots': [{'type': 'cube', "
                        "'fixed': true, 'codes': "
                        "'A', 'modules': 2, 'chain': {'a': 'bottom', 'b': 'top'}}], 'bonds': "
                        "{'pairs': [{'a': 'A', 'b': 'A', 'break_force': %g}]}}",
                        -weight / 0.1, ratings[i]);
        workshop_run(shop, 0.3);
        assert_near(workshop_measure(shop, "bonds"), ratings[i] > weight, 0);
        workshop_close(shop);
    }
}

/* A 10 cm cube of 1 kg lies on a fixed one, and each has a hinge on their shared eastern edge. */
#define HINGED(gravity, axis, keys)                                                                \
    "{'gravity': [0, 0, " gravity "], 'timestep': 0.001, 'bodies': ["                              \
    "{'name': 'base', 'shape': {'box': [0.1, 0.1, 0.1]}, 'static': true}, {'name': 'cube', "       \
    "'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': 1, 'friction': 0, 'position': [0, 0, 0.1]}], "     \
    "'connectors': [{'body': 'base', 'position': [0.05, 0, 0.05], 'hinge': [0, 1, 0]}, "           \
    "{'name': 'edge', 'body': 'cube', 'position': [0.05, 0, 0.05], 'hinge': [0, " axis ", 0]" keys \
    "}]}"

static const double arm = 0.1 * M_SQRT1_2, edge_inertia = 2.0 / 3 * 0.01;

/* Once the dock has settled. `lever` is 0.05 for a spin about the edge, and 0 about the middle. */
static void spin_cube(Workshop *shop, double spin, double lever)
{
    workshop_run(shop, 0.3);
    ShoalBodyState states[2];
    assert_true(shoal_sim_read(shop->sim, states, NULL));
    states[1].velocity[0] = states[1].velocity[2] = lever * spin;
    states[1].angular_velocity[1] = spin;
    assert_true(shoal_sim_write_worlds(shop->sim, 0, 1, states, NULL));
}

static void cube_pivots_over_a_shared_edge_only_with_the_energy_to_rise(UNUSED void **state)
{
    const double least = sqrt(2 * G * (arm - 0.05) / edge_inertia);
    for (int i = 0; i < 4; i++) {
        const double spin = least * (i % 2 ? 1.03 : 0.97);
        Workshop *shop = WORKSHOP(HINGED("-9.81", "%d", ""), i < 2 ? 1 : -1);
        spin_cube(shop, spin, 0.05);
        for (int sample = 0; sample < 10; sample++) {
            workshop_run(shop, 0.02);
            const ShoalBodyState cube = workshop_body(shop, "cube");
            const double now = cube.angular_velocity[1];
            assert_relative(0.5 * edge_inertia * now * now + G * (cube.position[2] - 0.1),
                            0.5 * edge_inertia * spin * spin, 0.02);
            assert_near(distance_between(cube.position, (double[]){0.05, 0, 0.05}), arm, 1e-4);
        }
        /* Only a contact with the base can stop it, on top or half a turn on. */
        workshop_run(shop, 1);
        assert_below(distance_between(workshop_body(shop, "cube").position,
                                      i % 2 ? (double[]){0.1, 0, 0} : (double[]){0, 0, 0.1}),
                     5e-4);
        assert_near(workshop_measure(shop, "bonds"), 1, 0);
        workshop_close(shop);
    }
}

/* About its middle a cube has a quarter of the inertia that it has about an edge. */
static void spun_cube_keeps_its_angular_momentum_about_the_edge(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(HINGED("0", "1", ""));
    spin_cube(shop, 8, 0);
    workshop_run(shop, 0.5);
    assert_relative(workshop_body(shop, "cube").angular_velocity[1], 8.0 / 4, 0.005);
    workshop_close(shop);
}

static void hinge_breaks_when_the_swing_pulls_harder_than_it_holds(UNUSED void **state)
{
    for (int holds = 0; holds < 2; holds++) {
        Workshop *shop =
            WORKSHOP(HINGED("0", "1", ", 'break_force': %g"), 25 * arm * (holds ? 1.02 : 0.98));
        spin_cube(shop, 5, 0.05);
        workshop_run(shop, 0.5);
        assert_near(workshop_measure(shop, "bonds"), holds, 0);
        workshop_close(shop);
    }
    Workshop *shop = WORKSHOP(HINGED("-9.81", "1", ", 'break_force': 0.1"));
    workshop_run(shop, 0.2);
    assert_near(workshop_measure(shop, "bonds"), 1, 0);
    workshop_close(shop);
}

static void pivot_cube_rolls_to_the_next_cell_by_its_flywheel(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'timestep': 0.002, 'robots': [{'type': 'pivot-cube', 'fixed': "
                              "true}, {'type': 'pivot-cube', 'fixed': "
                              "true, 'position': [0.05, 0, 0]}, {'name': 'r', 'type': "
                              "'pivot-cube', 'position': [0, 0, 0.05]}]}");
    workshop_run(shop, 0.3);
    static const char *const released[] = {"bottom_west", "bottom_north", "bottom_south"};
    for (size_t i = 0; i < COUNT_OF(released); i++)
        assert_true(shoal_module_set_docking(workshop_module(shop, 3),
                                             workshop_part(shop, 3, SHOAL_CONNECTOR, released[i]),
                                             SHOAL_DOCKING_OFF, NULL));
    workshop_drive(shop, 3, "flywheel", SHOAL_MOTOR_EFFORT, -0.2);
    workshop_run(shop, 0.02);
    workshop_drive(shop, 3, "flywheel", SHOAL_MOTOR_EFFORT, 0);
    workshop_run(shop, 1);
    assert_below(
        distance_between(workshop_body(shop, "r.shell").position, (double[]){0.05, 0, 0.05}), 5e-4);
    assert_near(workshop_connector(shop, 3, "top_east").position[0], 0.075, 5e-4);
    assert_int_equal(workshop_connector(shop, 3, "top_east").dock, SHOAL_DOCKED);
    workshop_close(shop);
}

/* Two balls of 0.1 kg whose connectors are on stalks, so that they swing without touching. */
#define STALKS(symmetry)                                                                           \
    "{'gravity': [0, 0, 0], 'bodies': [{'name': 'a', 'shape': {'sphere': 0.03}, 'mass': 0.1, "     \
    "'angular_velocity': [0.5, 0.3, 0]}, {'name': 'b', 'shape': {'sphere': 0.03}, 'mass': 0.1, "   \
    "'position': [0.11, 0.005, 0]}], 'connectors': ["                                              \
    "{'name': 'a', 'body': 'a', 'position': [0.05, 0, 0], 'normal': [1, 0, 0], 'code': 'A', "      \
    "'symmetry': " symmetry "}, {'name': 'b', 'body': 'b', 'position': [0.06, 0.005, 0], "         \
    "'normal': [-1, 0, 0], 'code': 'A', 'symmetry': " symmetry "}], "                              \
    "'bonds': {'energy': %g, 'pull_range': 0.03, 'angle': '90deg', 'pairs': [['A', 'A']]}}"

static double kinetic_energy(ShoalBodyState ball)
{
    return 0.05 * (pow(vector_length(vector_of(ball.velocity)), 2) +
                   0.4 * 0.03 * 0.03 * pow(vector_length(vector_of(ball.angular_velocity)), 2));
}

static double energy_of_stalks(Workshop *shop, double depth, bool minds_turn)
{
    const ShoalConnectorState a = workshop_connector(shop, 0, "a"),
                              b = workshop_connector(shop, 0, "b");
    const ShoalBodyState one = workshop_body(shop, "a"), other = workshop_body(shop, "b");
    const double misfit =
        minds_turn ? rotation_angle(rotation_product(rotation_inverse(rotation_of(one.orientation)),
                                                     rotation_of(other.orientation)))
                   : acos(fmin(-vector_dot(vector_of(a.normal), vector_of(b.normal)), 1));
    const double q =
        pow(distance_between(a.position, b.position) / 0.03, 2) + 2 * pow(sin(misfit / 2), 2);
    return kinetic_energy(one) + kinetic_energy(other) - depth * pow(fmax(1 - q, 0), 2);
}

/* Some hundred swings, at the timestep that the scene chooses. */
static void well_neither_heats_nor_cools_a_bound_pair(UNUSED void **state)
{
    for (int symmetry = 0; symmetry < 2; symmetry++) {
        const double depth = 0.01;
        Workshop *shop = WORKSHOP(STALKS("%d"), symmetry, symmetry, depth);
        double means[2] = {0};
        const double swing = energy_of_stalks(shop, depth, symmetry) + depth;
        for (int i = 0; i < 200; i++) {
            workshop_step(shop, i == 100 ? 10000 : 3);
            means[i / 100] += (energy_of_stalks(shop, depth, symmetry) + depth) / 100;
        }
        assert_relative(means[0], swing, 0.02);
        assert_relative(means[1], swing, 0.02);
        assert_near(workshop_measure(shop, "bonds"), 1, 0);
        assert_int_equal(workshop_connector(shop, 0, "a").dock, SHOAL_UNDOCKED);
        workshop_close(shop);
    }
}

static void negative_energy_repels_and_is_given_back_as_motion(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(STALKS("1"), -0.01);
    const double start = energy_of_stalks(shop, -0.01, true);
    workshop_step(shop, 2);
    assert_near(workshop_measure(shop, "bonds"), 0, 0);
    workshop_run(shop, 0.5);
    assert_relative(kinetic_energy(workshop_body(shop, "a")) +
                        kinetic_energy(workshop_body(shop, "b")),
                    start, 0.03);
    workshop_close(shop);
}

static void wells_and_hinges_give_the_same_bits_on_both_schedules_and_resumed(UNUSED void **state)
{
    static const char scene[] =
        "{'ground': {}, 'timestep': 0.002, 'bonds': {'energy': '20mJ', 'pairs': [['A', 'A']]}, "
        "'robots': ["
        "{'type': 'cube', 'codes': 'A', 'position': [0, 0, 0.03], 'repeat': {'count': [2, 2, 2], "
        "'spacing': [0.06, 0.06, 0.06], 'jitter': 0.003}}, "
        "{'type': 'pivot-cube', 'position': [1, 0, 0.025], 'modules': [{}, {'position': [0, 0, "
        "0.05], 'docking': "
        "{'bottom_west': 'off', 'bottom_north': 'off', 'bottom_south': 'off'}, 'motors': "
        "{'flywheel': {'torque': -0.05}}}]}]}";
    force_schedule("grid");
    Workshop *grid = WORKSHOP("%s", scene);
    force_schedule(NULL);
    Workshop *first = WORKSHOP("%s", scene), *second = WORKSHOP("%s", scene);
    workshop_step(grid, 60);
    workshop_step(first, 25);
    assert_true(shoal_sim_save_checkpoint(first->sim, "bonds.ckpt", NULL));
    assert_true(shoal_sim_load_checkpoint(second->sim, "bonds.ckpt", NULL));
    workshop_step(second, 35);
    assert_int_equal(workshop_hash(second), workshop_hash(grid));
    assert_near(workshop_measure(second, "largest_cluster"), 8, 0);
    assert_near(workshop_measure(second, "clusters"), 2, 0);
    workshop_close(grid);
    workshop_close(first);
    workshop_close(second);
}

#define WITH(bonds) "{" A_AND_B ", 'bonds': " bonds "}"
#define OWN(keys, rest) "{'bodies': [{'shape': {'sphere': 1}}], 'connectors': [{" keys "}]" rest "}"

static void bad_bonds_are_refused_with_the_cause(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {WITH("[]"), "bonds: expected an object"},
        {WITH("{'pairs': {'A': 'B'}}"), "bonds.pairs: expected a list such as"},
        {WITH("{'pairs': ['A', 'B']}"), "bonds.pairs[0]: expected two codes"},
        {WITH("{'pairs': [['A', 2]]}"), "bonds.pairs[0][1]: expected a code"},
        {WITH("{'pairs': [{'a': 'A'}]}"), "bonds.pairs[0].b: missing"},
        {WITH("{'pairs': [['A', 'b']]}"),
         "pairs[0]: no connector has the code \"b\"; did you mean \"B\""},
        {WITH("{'pairs': [['A', 'B'], ['B', 'A']]}"),
         "pairs[1]: \"B\" and \"A\" are paired already"},
        {WITH("{'energy': 1, 'pairs': [{'a': 'A', 'b': 'B', 'pull': 1}]}"),
         "both an \"energy\" and a \"pull\""},
        {WITH("{'pairs': [{'a': 'A', 'b': 'B', 'pull': -1}]}"), "bonds.pairs[0].pull: must"},
        {WITH("{'energy': 1}"), "has \"energy\" but no \"pairs\""},
        {WITH("{'structure': 3}"), "bonds.structure: has 3 parts, but the scene only 2"},
        {WITH("{'structure': [[0, 0, 0], [2, 0, 0]]}"), "bonds.structure: is in 2 pieces"},
        {WITH("{'structure': [[0, 0, 0], [1, 0]]}"), "bonds.structure"},
        {WITH("{'structure': 'wrnch'}"), "wrench"},
        {"{'bodies': [{'shape': {'sphere': 1}}], 'bonds': {}}", "no connectors to bond"},
        {"{'robots': [{'type': 'cube', 'codes': {'est': 'A'}}]}", "did you mean \"east\""},
        {OWN("'code': 'A'", ", 'bonds': {'energy': 1, 'pairs': [['A', 'A']]}"),
         "no \"pull_range\""},
        {OWN("'hinge': [0, 0, 0]", ""), "connectors[0].hinge: must not be zero"},
        {OWN("'hinge': [0, 1, 0], 'normal': [1, 0, 0]", ""), "both \"hinge\" and \"normal\""},
        {"{'robots': [{'modules': 2, 'chain': {'a': 'face', 'b': 'edge'}, 'type': " OWN(
             "'name': 'face'}, {'name': 'edge', 'hinge': [1, 0, 0]", "") "}]}",
         "\"edge\" is a hinge and \"face\" is not"}};
    assert_each_refused(cases, COUNT_OF(cases));
    ShoalScene *scene = scene_printf("{" A_AND_B "}");
    assert_contains(shoal_scene_warnings(scene), "they bond to nothing");
    shoal_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_codes_that_the_table_pairs_dock),
        cmocka_unit_test(pair_with_a_turn_docks_only_as_a_connection_with_that_turn_lies),
        cmocka_unit_test(pair_pulls_and_breaks_at_its_own_strength),
        cmocka_unit_test(cube_pivots_over_a_shared_edge_only_with_the_energy_to_rise),
        cmocka_unit_test(spun_cube_keeps_its_angular_momentum_about_the_edge),
        cmocka_unit_test(hinge_breaks_when_the_swing_pulls_harder_than_it_holds),
        cmocka_unit_test(pivot_cube_rolls_to_the_next_cell_by_its_flywheel),
        cmocka_unit_test(well_neither_heats_nor_cools_a_bound_pair),
        cmocka_unit_test(negative_energy_repels_and_is_given_back_as_motion),
        cmocka_unit_test(wells_and_hinges_give_the_same_bits_on_both_schedules_and_resumed),
        cmocka_unit_test(bad_bonds_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
