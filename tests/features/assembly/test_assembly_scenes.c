/* A tank as a scene: a lab's own parts, other bodies among them, and the release of a structure. */
#include <stdio.h>
#include <string.h>

#include "features/forces/fluid.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/shared_device.h"
#include "support/tank_rig.h"
#include "support/trial.h"
#include "support/workshop.h"

#define SMALL_TANK "'tolerance': 0, 'container': {'radius': 0.035, 'height': 0.05}, "

static double measure(const Crowd *crowd, const char *name)
{
    return workshop_measure(&(Workshop){.sim = crowd->sim}, name);
}

static bool is_locked(const Solid *part)
{
    return length(part->velocity) == 0;
}

static void saved_scene_runs_with_the_bits_of_its_tank(Dice *dice)
{
    static const char *const strategies[] = {"greedy", "raster", "cycling", "skeleton", "planned"};
    static const char *const settings[] = {"free_cubes=40 reverse_period=20s",
                                           "cube_size=7mm clearance=5%",
                                           "tank_length=9cm tank_width=7cm tank_height=6cm",
                                           "cube_length=15mm cube_height=6mm agitation_torque=1",
                                           "misplace_rate=10% damage=30% concentration=3%"};
    ShoalError error;
    TankRig rig = tank_finish((TankPlan){.shape = "S##\n\n#.#\n",
                                         .from = dice_roll(dice, 2) ? "S#\n" : NULL,
                                         .strategy = strategies[dice_roll(dice, 5)],
                                         .settings = settings[dice_roll(dice, 5)],
                                         .seed = (uint64_t)dice_roll(dice, 1000),
                                         .duration = 200});
    assert_succeeds(shoal_assembly_save_scene(rig.assembly, "tank.json", &error), error);
    ShoalScene *scene = shoal_scene_load("tank.json", &error);
    assert_succeeds(scene, error);
    Crowd crowd = crowd_start(scene, NULL);
    crowd_step(&crowd, shoal_scene_info(scene).steps);
    assert_int_equal(crowd_hash(&crowd), tank_result(&rig, 0).state_hash);
    assert_int_equal(measure(&crowd, "placed"), tank_result(&rig, 0).placed);
    crowd_free(&crowd);
    tank_free(&rig);
}

static void spare_parts_do_not_count_as_overlapping(UNUSED Dice *dice)
{
    Crowd crowd = CROWD(
        "{'tolerance': 0, 'assembly': {'from': 'wrench', 'target': 'wrench', 'damage': 0.1}}");
    assert_above((double)crowd.count, 200);
    crowd_step(&crowd, 2);
    assert_between(measure(&crowd, "placed"), 52, 93);
    crowd_free(&crowd);
}

static void each_cell_gets_a_part_of_its_species(Dice *dice)
{
    char row[] = "aBAB";
    for (int i = 1; i < 4; i++)
        row[i] = "AB"[dice_roll(dice, 2)];
    Crowd crowd =
        CROWD("{" SMALL_TANK "'seed': %d, 'assembly': {'target': ['%s'], 'replenish': false, "
              "'clearance': '4%%', 'reverse_period': 100, 'species': [{'name': 'A', "
              "'symbol': 'A', 'count': 8}, {'name': 'B', 'symbol': 'B', 'count': 8}]}}",
              dice_roll(dice, 1000), row);
    crowd_run(&crowd, 20000);
    int locked = 0;
    for (size_t i = 0; i < crowd.count; i++)
        if (is_locked(&crowd.bodies[i])) {
            assert_int_equal(*shoal_scene_body_name(crowd.scene, i),
                             row[lround(crowd.bodies[i].position.x / EDGE + 1.5)] & ~0x20);
            locked++;
        }
    assert_int_equal(locked, 4);
    crowd_free(&crowd);
}

/* With no replenishment a locked part keeps its slot, so brute force sees the structure too. */
static void bricks_lock_the_right_way_round_and_stay_solid(Dice *dice)
{
    const Vec cell = {dice_between(dice, 0.012, 0.016), EDGE, dice_between(dice, 0.004, 0.008)};
    Crowd crowd =
        CROWD("{'tolerance': 0, 'seed': %d, 'container': {'length': 0.08, 'width': 0.06, 'height': "
              "0.04}, 'assembly': {'target': ['S#', '', '#.'], 'strategy': 'raster', 'replenish': "
              "false, 'free_cubes': 12, 'clearance': '5%%', 'cube_length': %.17g, 'cube_height': "
              "%.17g, 'when_complete': 'go_on', 'reverse_period': 100}}",
              dice_roll(dice, 1000), cell.x, cell.z);
    for (int i = 0; i < 200 && measure(&crowd, "placed") < 3; i++)
        crowd_run(&crowd, 100);
    double deepest = 0;
    for (int i = 0; i < 200; i++) {
        crowd_run(&crowd, 1);
        deepest = fmax(deepest, crowd_deepest_overlap(&crowd));
    }
    assert_below(deepest, 0.1 * cell.z);
    int locked = 0;
    for (const Solid *part = crowd.bodies; part < crowd.bodies + crowd.count; part++) {
        assert_near(distance(part->edges, times(cell, 0.95)), 0, 1e-9);
        assert_below(fmax(fabs(part->position.x) / 0.04, fabs(part->position.y) / 0.03), 1);
        if (!is_locked(part))
            continue;
        locked++;
        assert_near(fabs(part->position.x), cell.x / 2, 1e-7);
        for (int axis = 0; axis < 3; axis++)
            assert_near(fabs(dot(rotate(part->orientation, basis(axis)), basis(axis))), 1, 1e-6);
    }
    assert_int_equal(locked, 3);
    crowd_free(&crowd);
}

/* Placed parts hold up a body that is no part, with or without their bevels. */
static void heavy_ball_rests_on_the_structure(Dice *dice)
{
    Crowd crowd = CROWD(
        "{'bodies': [{'shape': {'sphere': 0.008}, 'density': 3000, 'rolling_friction': 0, "
        "'position': [%g, %g, 0.03]}], 'fluid': {'agitation': 0}, 'assembly': {'from': ['S##', "
        "'###', '###'], "
        "'target': ['S##', '###', '###'], 'free_cubes': 1, 'when_complete': 'go_on', 'bevel': %g}}",
        dice_between(dice, -0.002, 0.002), dice_between(dice, -0.002, 0.002),
        0.1 * dice_roll(dice, 2));
    crowd_run(&crowd, 1);
    assert_near(crowd.bodies->position.z, EDGE + 0.008, 1e-4);
    crowd_free(&crowd);
}

static void range_sensor_sees_the_structure(Dice *dice)
{
    const double y = dice_between(dice, -0.004, 0.004);
    Crowd crowd =
        CROWD("{'bodies': [{'name': 'eye', 'shape': {'sphere': 0.001}, 'static': true, 'position': "
              "[-0.04, %g, 0.005]}], 'sensors': [{'name': 'ray', 'body': 'eye', 'type': 'range', "
              "'direction': [1, 0, 0]}], 'assembly': {'from': ['S##'], 'target': ['S##'], "
              "'free_cubes': 1, 'when_complete': 'go_on', 'clearance': 0.1}, 'script': {'lua': "
              "'function step(scene) scene:set_score(scene:sense([[ray]])) end'}}",
              y);
    crowd_step(&crowd, 1);
    assert_near(shoal_sim_info(crowd.sim).score, 0.04 - 1.45 * EDGE, 1e-6);
    crowd_free(&crowd);
}

#define RELEASED_ELL                                                                               \
    "{'seed': %d, 'container': {'radius': 0.035, 'height': 0.05}, 'forces': [{'type': 'load', "    \
    "'body': 'structure', 'force': [0, 0, 2e-4]}], 'assembly': {'target': ['S#', '#.'], "          \
    "'free_cubes': 10, 'bevel': '10%%', 'clearance': '5%%', 'when_complete': 'release'}}"

/* The lift acts only once it is a body, and takes it to the lid. */
static void finished_structure_goes_on_as_one_body(Dice *dice)
{
    const int seed = dice_roll(dice, 1000);
    Crowd crowd = CROWD(RELEASED_ELL, seed), resumed = CROWD(RELEASED_ELL, seed);
    const size_t structure = crowd.count - 1;
    assert_string_equal(shoal_scene_body_name(crowd.scene, structure), "structure");
    assert_relative(crowd.scene->bodies[structure].mass, 3 * CUBE_MASS, 1e-9);
    for (int i = 0; i < 1000 && isnan(measure(&crowd, "release_seconds")); i++) {
        assert_near(length(crowd.bodies[structure].position), 0, 1e-8);
        assert_true(shoal_sim_save_checkpoint(crowd.sim, "before.ckpt", NULL));
        crowd_run(&crowd, 10);
    }
    assert_true(shoal_sim_load_checkpoint(resumed.sim, "before.ckpt", NULL));
    crowd_run(&crowd, 20);
    crowd_run(&resumed, 30);
    assert_int_equal(crowd_hash(&resumed), crowd_hash(&crowd));
    assert_between(crowd.bodies[structure].position.z, 0.02, 0.06);
    crowd_free(&crowd);
    crowd_free(&resumed);
}

#define BARE_MODULES(count, connectors)                                                            \
    "'robots': [{'name': 'bot', 'repeat': {'count': [" #count ", 1, 1], 'spacing': [1, 0, 0]}, "   \
    "'type': {'bodies': [{'shape': {'box': [0.01, 0.01, 0.01]}, 'density': 1000}], "               \
    "'connectors': [" connectors "]}}], "

/* But for the release, it would be a suspension. */
static void modules_with_no_connector_are_released(Dice *dice)
{
    Crowd crowd =
        CROWD("{" SMALL_TANK BARE_MODULES(
                  10, "") "'seed': %d, 'assembly': {'target': "
                          "['S'], 'parts': 'bot', 'symmetric': true, 'when_complete': 'release'}}",
              dice_roll(dice, 1000));
    for (int i = 0; i < 200 && measure(&crowd, "placed") == 0; i++)
        crowd_run(&crowd, 10);
    assert_near(measure(&crowd, "release_seconds"), measure(&crowd, "last_lock_seconds"), 0.02);
    crowd_free(&crowd);
}

static void cell_for_any_species_is_released_with_the_mean_mass(UNUSED Dice *dice)
{
    ShoalScene *scene = scene_printf(
        "{'assembly': {'target': ['a#'], 'when_complete': 'release', 'species': [{'symbol': 'A', "
        "'density': 2000, 'count': 3}, {'symbol': 'B', 'density': 6000, 'count': 1}]}}");
    assert_relative(scene->bodies[scene->body_count - 1].mass, (2 + 3) * CUBE_MASS, 1e-9);
    shoal_scene_free(scene);
}

static void fluid_keeps_the_keys_of_the_tank_that_it_leaves_out(UNUSED Dice *dice)
{
    ShoalScene *scene = scene_printf(
        "{'fluid': {'viscosity': 0.002}, 'assembly': {'target': ['S#'], 'cube_size': '5mm'}}");
    assert_relative(scene_fluid(scene)->viscosity, 0.002, 1e-12);
    assert_relative(scene_fluid(scene)->agitation, AGITATION / 4, 1e-12);
    assert_near(scene_fluid(scene)->agitation_torque, 0, 0);
    shoal_scene_free(scene);
}

static void module_locks_only_in_its_posture(UNUSED Dice *dice)
{
    for (int is_bent = 0; is_bent < 2; is_bent++) {
        Crowd crowd = CROWD("{'fluid': {'density': 742, 'viscosity': 1, 'agitation': 0}, 'robots': "
                            "[{'name': 'bot', 'type': 'superbot', 'docking': 'off', 'behaviour': "
                            "{'lua': 'function start(self) self:drive([[pitch_b]], %g) end'}}], "
                            "'assembly': {'parts': 'bot', 'target': ['S'], 'probe_distance': 0.1, "
                            "'flow': 100, 'near_field': '50mN', 'when_complete': 'release'}}",
                            0.6 * is_bent);
        crowd_run(&crowd, 15);
        assert_int_equal(measure(&crowd, "placed"), !is_bent);
        crowd_free(&crowd);
    }
}

static void likely_slips_get_a_warning(UNUSED Dice *dice)
{
    static const char *const cases[][2] = {
        {"{'fluid': {'agitation': 0}, 'assembly': {'target': ['S#']}}", "nothing stirs"},
        {"{" BARE_MODULES(2, "") "'assembly': {'target': ['S##'], 'parts': 'bot'}}",
         "3 cells and there are only 2 parts"},
        {"{" BARE_MODULES(
             2, "{'capture_distance': '1mm'}") "'assembly': {'target': ['S#'], 'parts': 'bot', "
                                               "'clearance': '20%', 'when_complete': 'release'}}",
         "leaves 2.5 mm"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalScene *scene = scene_printf("%s", cases[i][0]);
        assert_contains(shoal_scene_warnings(scene), cases[i][1]);
        shoal_scene_free(scene);
    }
}

static void tank_shrinks_with_small_cubes_only_if_all_still_fits(UNUSED Dice *dice)
{
    static const struct {
        const char *target, *keys;
        double radius;
    } cases[] = {{"S#", "'free_cubes': 3", 0.1 * TANK_RADIUS},
                 {"S####################", "'free_cubes': 3", TANK_RADIUS},
                 {"S#", "'concentration': 1e-5", TANK_RADIUS}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShoalScene *scene = scene_printf("{'assembly': {'cube_size': '1mm', 'target': ['%s'], %s}}",
                                         cases[i].target, cases[i].keys);
        assert_relative(scene->container.radius, cases[i].radius, 1e-9);
        shoal_scene_free(scene);
    }
}

static void bad_combinations_name_both_parts(UNUSED Dice *dice)
{
#define ROBOTS                                                                                     \
    "'robots': [{'name': 'bot', 'type': 'superbot'}], 'container': {'radius': 1, 'height': 1}, "
#define SPECIES "'species': [{'symbol': 'A'}]"
    static const char *const cases[][2] = {
        {"{'assembly': {'target': 'wrench', 'free_cubes': 9, 'concentration': 0.1}}",
         "free_cubes and concentration"},
        {"{'fluid': {'viscosity': 0}, 'assembly': {'target': 'wrench'}}",
         "\"assembly\" act through drag, and a \"fluid\""},
        {"{'assembly': {'target': ['a'], 'strategy': 'planned', " SPECIES "}}",
         "\"species\" cannot be combined with the strategy \"planned\""},
        {"{'assembly': {'target': ['a'], 'damage': 0.1, " SPECIES "}}",
         "\"species\" cannot be combined with \"damage\""},
        {"{" ROBOTS "'assembly': {'target': ['S'], 'parts': 'bot', 'bevel': 0.1}}",
         "\"bevel\" is for plain parts, and \"parts\""},
        {"{" ROBOTS "'assembly': {'target': ['S'], 'parts': 'rob'}}",
         "none of the \"robots\" is named \"rob\""},
        {"{'assembly': {'target': 'wrench'}, 'particles': [{'type': 'water', 'shape': {'sphere': "
         "0.1}}]}",
         "\"particles\""},
        {"{'container': {'length': 0.05, 'width': 0.05, 'height': 0.2}, 'assembly': {'target': "
         "'wrench'}}",
         "\"container\" is too small for the \"target\""},
        {"{'joints': [{'type': 'ball', 'a': 'world', 'b': 'part-1'}], 'assembly': {'target': "
         "'wrench'}}",
         "holds a free part of the \"assembly\""},
        {"{'assembly': {'target': 'wrench', 'agitation': 1e-7}}", "fluid.agitation"},
        {"{'assembly': {'target': ['S'], 'when_complete': 'release', 'misplace_rate': 0.1}}",
         "\"release\" lets the target go, and \"misplace_rate\""},
        {"{'assembly': {'target': ['aB'], " SPECIES "}}", "\"B\""},
    };
    assert_each_refused(cases, COUNT_OF(cases));
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(saved_scene_runs_with_the_bits_of_its_tank, 6),
        PROPERTY(spare_parts_do_not_count_as_overlapping, 1),
        PROPERTY(each_cell_gets_a_part_of_its_species, 2),
        PROPERTY(bricks_lock_the_right_way_round_and_stay_solid, 2),
        PROPERTY(heavy_ball_rests_on_the_structure, 2),
        PROPERTY(range_sensor_sees_the_structure, 1),
        PROPERTY(finished_structure_goes_on_as_one_body, 1),
        PROPERTY(modules_with_no_connector_are_released, 1),
        PROPERTY(cell_for_any_species_is_released_with_the_mean_mass, 1),
        PROPERTY(fluid_keeps_the_keys_of_the_tank_that_it_leaves_out, 1),
        PROPERTY(module_locks_only_in_its_posture, 1),
        PROPERTY(likely_slips_get_a_warning, 1),
        PROPERTY(tank_shrinks_with_small_cubes_only_if_all_still_fits, 1),
        PROPERTY(bad_combinations_name_both_parts, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
