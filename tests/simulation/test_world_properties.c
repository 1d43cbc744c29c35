/* Worlds that differ, by their properties or their scenes, against the same worlds alone. */
#include <stdlib.h>

#include "simulation/sim.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/worlds.h"

typedef struct Traits {
    double gravity, ground, mass, friction, torque, speed, gain;
} Traits;

static const Traits usual = {9.81, 0.5, 1, 0.5, 4, 2, 50};

/* It flails on the ground, and is refined as it does. The score is what its accelerometer reads. */
static ShoalScene *flail(Traits own)
{
    return scene_printf("{'substeps': 6, 'gravity': [0, 0, %.17g], 'ground': {'friction': %.17g}, "
                        "'sleep': true, 'bodies': ["
                        " {'name': 'a', 'shape': {'box': [0.3, 0.1, 0.1]}, 'position': [0, 0, "
                        "0.08], 'mass': %.17g},"
                        " {'name': 'b', 'shape': {'box': [0.3, 0.1, 0.1]}, 'position': [0.32, 0, "
                        "0.08], 'mass': 1, 'friction': %.17g}],"
                        " 'joints': [{'type': 'hinge', 'a': 'a', 'b': 'b', 'anchor': [0.16, 0, "
                        "0.08], 'axis': [0, 1, 0],"
                        "  'motor': {'amplitude': 1, 'period': 0.6, 'max_torque': %.17g, "
                        "'max_speed': %.17g, 'gain': %.17g}}],"
                        " 'sensors': [{'name': 'imu', 'type': 'imu', 'body': 'a'}],"
                        " 'script': {'lua': 'function step(scene) scene:set_score((select(3, "
                        "scene:sense([[imu]])))) end'}}",
                        -own.gravity, own.ground, own.mass, own.friction, own.torque, own.speed,
                        own.gain);
}

static Traits random_traits(Dice *dice)
{
    return (Traits){dice_scale(dice, 1, 20),  dice_scale(dice, 0.1, 2), dice_scale(dice, 0.2, 5),
                    dice_scale(dice, 0.1, 2), dice_scale(dice, 0.5, 9), dice_scale(dice, 1, 9),
                    dice_scale(dice, 5, 90)};
}

static void give(ShoalSim *sim, uint32_t world, Traits own)
{
    const double values[][3] = {
        {0, 0, -own.gravity}, {own.ground}, {own.mass, 1}, {0.5, own.friction},
        {own.torque},         {own.speed},  {own.gain}};
    for (ShoalProperty property = 0; property <= SHOAL_MOTOR_GAIN; property++)
        MUST(shoal_sim_set_property(sim, property, &world, 1, values[property], &error));
}

static void properties_give_the_bits_of_a_scene_that_has_them(Dice *dice)
{
    const Traits first = random_traits(dice), second = random_traits(dice);
    force_schedule(dice_roll(dice, 2) ? "grid" : "resident");
    ShoalSim *sim = worlds_start(flail(usual), 4), *resumed = worlds_start(flail(usual), 4);
    ShoalSnapshot *snapshot = NULL;
    give(sim, 1, first);
    give(resumed, 0, second);
    MUST(shoal_sim_step(sim, 20, &error));
    give(sim, 2, second);
    MUST(shoal_sim_reset(sim, (uint32_t[]){2}, 1, NULL, &error) &&
         (snapshot = shoal_sim_snapshot(sim, (uint32_t[]){1}, 1, &error)) &&
         shoal_sim_restore_into(sim, snapshot, NULL, (uint32_t[]){3}, 1, &error) &&
         shoal_sim_step(sim, 20, &error) && shoal_sim_save_checkpoint(sim, "own.ckpt", &error) &&
         shoal_sim_load_checkpoint(resumed, "own.ckpt", &error) &&
         shoal_sim_reset(resumed, (uint32_t[]){3}, 1, NULL, &error) &&
         shoal_sim_step(resumed, 30, &error));
    force_schedule(NULL);
    assert_as_if_alone(resumed, 0, flail(usual), 70);
    assert_as_if_alone(resumed, 1, flail(first), 70);
    assert_as_if_alone(resumed, 2, flail(second), 50);
    assert_as_if_alone(resumed, 3, flail(first), 30);
    assert_int_not_equal(worlds_hash(resumed, 0), worlds_hash(resumed, 1));
    shoal_snapshot_free(snapshot);
    shoal_sim_free(resumed);
    shoal_sim_free(sim);
}

static ShoalScene *sleeper(void)
{
    return scene_printf("{'ground': {}, 'sleep': true, 'bodies': [{'name': 'box', 'shape': {'box': "
                        "[0.2, 0.2, 0.2]}, 'position': [0, 0, 0.1]}]}");
}

static void a_sleeper_falls_when_its_gravity_turns_over(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(sleeper(), 2);
    MUST(shoal_sim_step(sim, 100, &error));
    assert_int_equal(shoal_sim_usage(sim).sleeping_bodies, 2);
    MUST(shoal_sim_set_property(sim, SHOAL_GRAVITY, (uint32_t[]){1}, 1, (double[]){0, 0, 2},
                                &error) &&
         shoal_sim_step(sim, 100, &error));
    assert_near(worlds_body(sim, 1, 0).velocity[2], 2, 0.02);
    assert_as_if_alone(sim, 0, sleeper(), 200);
    shoal_sim_free(sim);
}

static void a_bad_value_changes_no_world(UNUSED Dice *dice)
{
    ShoalSim *sim = worlds_start(sleeper(), 2);
    double masses[2];
    REFUSED(shoal_sim_set_property(sim, SHOAL_MASS, NULL, 2, (double[]){3, -1}, &error),
            "world 1: the mass of body 0, \"box\": must be");
    REFUSED(shoal_sim_set_property(sim, SHOAL_FRICTION, NULL, 1, (double[]){NAN}, &error),
            "friction");
    MUST(shoal_sim_get_property(sim, SHOAL_MASS, NULL, 2, masses, &error));
    assert_near(masses[0], 8, 1e-9);
    shoal_sim_free(sim);
}

/* The first three are the same modules put together differently. */
static ShoalScene *robot(uint32_t kind)
{
    static const char *const robots[] = {
        "'modules': 2, 'chain': {'a': 'front', 'b': 'back'}",
        "'modules': 2, 'chain': {'a': 'left_b', 'b': 'right_a'}",
        "'modules': 2, 'chain': {'a': 'front', 'b': 'back', 'turn': 1}, 'friction': 0.3",
        "'modules': 3, 'chain': {'a': 'front', 'b': 'back'}"};
    return scene_printf(
        "{'substeps': 20, 'ground': {}, 'bodies': [{'name': 'post', 'shape': {'sphere': 0.01}, "
        "'static': true,"
        " 'position': [%g, 0, 1]}], 'sensors': [{'name': 'eye', 'type': 'range', 'body': 'post',"
        " 'direction': [0, %g, -1], 'range': 9}],"
        " 'robots': [{'type': 'superbot', %s, 'position': [0, 0, 0.05], 'motors': {'pitch_a': "
        "{'amplitude': 0.6, "
        "'period': 1}}}],"
        " 'script': {'lua': 'function step(scene) scene:set_score(scene:sense([[eye]])) end'}}",
        0.01 * kind, 0.1 * kind, robots[kind]);
}

static ShoalSim *menagerie(void)
{
    ShoalScene *scenes[] = {robot(0), robot(3), robot(1), robot(2)};
    ShoalSim *sim;
    MUST(sim = shoal_sim_create_from((const ShoalScene *const *)scenes, 4, shared_device(),
                                     (ShoalSimOptions){.worlds = 7}, &error));
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        shoal_scene_free(scenes[i]);
    return sim;
}

static void each_world_has_its_own_robot_and_like_ones_share_a_batch(UNUSED Dice *dice)
{
    ShoalSim *sim = menagerie(), *resumed = menagerie();
    ShoalSnapshot *snapshot = NULL;
    assert_int_equal(sim->batch_count, 2);
    MUST(shoal_sim_step(sim, 15, &error) && (snapshot = shoal_sim_snapshot(sim, NULL, 1, &error)) &&
         shoal_sim_reset(sim, (uint32_t[]){6, 1}, 2, NULL, &error) &&
         shoal_sim_save_checkpoint(sim, "many.ckpt", &error) &&
         shoal_sim_load_checkpoint(resumed, "many.ckpt", &error) &&
         shoal_sim_step(resumed, 25, &error));
    REFUSED(shoal_sim_restore_into(sim, snapshot, NULL, (uint32_t[]){2}, 1, &error),
            "another scene");
    for (uint32_t world = 0; world < 7; world++)
        assert_as_if_alone(resumed, world, robot((uint32_t[]){0, 3, 1, 2}[world % 4]),
                           world == 1 || world == 6 ? 25 : 40);
    ShoalSim *other = worlds_start(robot(0), 7);
    REFUSED(shoal_sim_load_checkpoint(other, "many.ckpt", &error), "other scenes");
    shoal_sim_free(other);
    shoal_snapshot_free(snapshot);
    shoal_sim_free(resumed);
    shoal_sim_free(sim);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(properties_give_the_bits_of_a_scene_that_has_them, 6),
        PROPERTY(a_sleeper_falls_when_its_gravity_turns_over, 1),
        PROPERTY(a_bad_value_changes_no_world, 1),
        PROPERTY(each_world_has_its_own_robot_and_like_ones_share_a_batch, 1),
    };
    setenv("SHOAL_SORT_INTERVAL", "1", false);
    return run_properties(properties, COUNT_OF(properties), arguments);
}
