/* A world that refines its steps has the same bits wherever it runs, or stops and says why. */
#include "support/crowd.h"
#include "support/message.h"
#include "support/program.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/trial.h"
#include "support/workshop.h"

enum Body {
    WEIGHT,
    FOOT,
    ROTOR,
    STRIKER,
    BODIES = STRIKER + 4
};

enum {
    STEPS = 40,
    WORLDS = 9
};

/* A load, a spin and a blow, which ask for substeps, slices and iterations. */
static ShoalScene *hard_scene(Dice dice, const char *keys)
{
    const double mass = dice_scale(&dice, 150, 400), spin = dice_scale(&dice, 100, 500);
    const double speed = dice_scale(&dice, 0.5, 2);
    return scene_printf(
        "{%s 'ground': {}, 'bodies': [{'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': %g, 'position': "
        "[0, 0, 0.15]}, {'shape': {'box': [0.1, 0.1, 0.1]}, 'mass': 0.1, 'position': [0, 0, "
        "0.05]}, "
        "{'name': 'rotor', 'shape': {'box': [0.02, 0.1, 0.12]}, 'position': [0.05, 2, 1], "
        "'angular_velocity': [%g, 0, 0]}, {'shape': {'sphere': 0.05}, 'position': [-0.2, -2, "
        "0.05], "
        "'velocity': [%g, 0, 0], 'friction': 0, 'restitution': 0.9}], 'generators': [{'grid': "
        "{'count': [3, 1, 1]}, 'body': {'shape': {'sphere': 0.05}, 'position': [0, -2, 0.05], "
        "'friction': 0, 'restitution': 0.9}}], "
        "'joints': [{'type': 'ball', 'a': 'world', 'b': 'rotor', 'anchor': [0, 2, 1]}]}",
        keys, mass, spin, speed);
}

static void both_schedules_refine_alike(Dice *dice)
{
    Crowd resident = crowd_start(hard_scene(*dice, ""), "resident");
    Crowd grid = crowd_start(hard_scene(*dice, ""), "grid");
    Crowd coarse = crowd_start(hard_scene(*dice, "'tolerance': 0,"), NULL);
    crowd_step(&resident, STEPS);
    for (int step = 0; step < STEPS; step++)
        crowd_step(&grid, 1);
    assert_int_equal(crowd_hash(&grid), crowd_hash(&resident));
    crowd_step(&coarse, STEPS);
    /* So the scene is one that needs refining. */
    assert_above(grid.bodies[WEIGHT].position.z - coarse.bodies[WEIGHT].position.z, 1e-4);
    assert_below(solid_overlap(&grid.bodies[WEIGHT], &grid.bodies[FOOT]), 0.001);
    crowd_free(&resident);
    crowd_free(&grid);
    crowd_free(&coarse);
}

static void scene_of_one_substep_refines(Dice *dice)
{
    Crowd crowd = crowd_start(hard_scene(*dice, "'substeps': 1,"), NULL);
    crowd_step(&crowd, STEPS);
    assert_below(solid_overlap(&crowd.bodies[WEIGHT], &crowd.bodies[FOOT]), 0.001);
    crowd_free(&crowd);
}

/* Each bit of `ease` takes one hardship away. */
static void ease_world(Workshop *shop, uint32_t world, uint32_t ease)
{
    ShoalError error;
    ShoalBodyState states[BODIES];
    assert_succeeds(shoal_sim_read_world(shop->sim, world, states, &error), error);
    if (ease & 1) {
        states[WEIGHT].position[0] = 1;
        states[WEIGHT].position[2] = 0.05;
    }
    states[ROTOR].angular_velocity[0] *= !(ease & 2);
    states[STRIKER].velocity[0] *= !(ease & 4);
    assert_succeeds(shoal_sim_write_worlds(shop->sim, world, 1, states, &error), error);
}

static void assert_same_bodies(const Workshop *a, uint32_t of_a, const Workshop *b, uint32_t of_b)
{
    ShoalError error;
    ShoalBodyState states[2][BODIES];
    assert_succeeds(shoal_sim_read_world(a->sim, of_a, states[0], &error) &&
                        shoal_sim_read_world(b->sim, of_b, states[1], &error),
                    error);
    assert_memory_equal(states[0], states[1], sizeof states[0]);
}

static Workshop *unlike_worlds(Dice dice, const char *schedule)
{
    force_schedule(schedule);
    Workshop *batch = workshop_open(hard_scene(dice, ""), WORLDS);
    force_schedule(NULL);
    for (uint32_t world = 0; world < WORLDS; world++)
        ease_world(batch, world, world);
    return batch;
}

static void world_among_unlike_ones_is_as_it_is_alone(Dice *dice)
{
    Workshop *batches[] = {unlike_worlds(*dice, "resident"), unlike_worlds(*dice, "grid")};
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        workshop_step(batches[i], STEPS);
    for (uint32_t world = 0; world < WORLDS; world++) {
        Workshop *alone = workshop_open(hard_scene(*dice, ""), 1);
        ease_world(alone, 0, world);
        workshop_step(alone, STEPS);
        for (size_t i = 0; i < COUNT_OF(batches); i++)
            assert_same_bodies(batches[i], world, alone, 0);
        workshop_close(alone);
    }
    for (size_t i = 0; i < COUNT_OF(batches); i++)
        workshop_close(batches[i]);
}

static void checkpoint_keeps_what_each_world_has_learnt(Dice *dice)
{
    Workshop *whole = unlike_worlds(*dice, "resident"), *resumed = unlike_worlds(*dice, "resident");
    ShoalError error;
    workshop_step(whole, 1 + (uint64_t)dice_roll(dice, STEPS / 2));
    assert_succeeds(shoal_sim_save_checkpoint(whole->sim, "hard.ckpt", &error) &&
                        shoal_sim_load_checkpoint(resumed->sim, "hard.ckpt", &error),
                    error);
    workshop_step(whole, STEPS / 2);
    workshop_step(resumed, STEPS / 2);
    for (uint32_t world = 0; world < WORLDS; world++)
        assert_same_bodies(whole, world, resumed, world);
    workshop_close(whole);
    workshop_close(resumed);
}

/* A kinematic press comes down on a cube, which it reaches in the fifth step. */
static ShoalScene *press_scene(Dice *dice)
{
    const double edge = dice_scale(dice, 0.02, 1), speed = edge * dice_scale(dice, 0.5, 5);
    return scene_printf("{'ground': {}, 'duration': 1, 'bodies': [{'shape': {'box': " VEC
                        "}, 'position': [0, 0, %.17g]}, {'shape': {'box': " VEC "}, 'kinematic': "
                        "true, 'position': [0, 0, %.17g], 'velocity': [0, 0, %.17g]}]}",
                        edge, edge, edge, edge / 2, 3 * edge, 3 * edge, edge,
                        1.5 * edge + 0.045 * speed, -speed);
}

static void press_that_crushes_a_cube_stops_the_run(Dice *dice)
{
    Crowd crowd = crowd_start(press_scene(dice), NULL);
    ShoalError error;
    crowd_step(&crowd, 4);
    assert_false(shoal_sim_step(crowd.sim, 20, &error));
    assert_int_equal(error.status, SHOAL_FAILURE);
    assert_contains(error.message, "cannot be solved");
    assert_contains(error.message, "kinematic");
    crowd_free(&crowd);
}

static void command_fails_on_a_scene_that_cannot_be_solved(Dice *dice)
{
    shoal_scene_free(press_scene(dice));
    scratch_write("press.json", scene_last_text());
    Outcome outcome = program_launch((Launch){.line = "run press.json"});
    assert_int_equal(outcome.exit_code, 1);
    assert_contains(outcome.err, "cannot be solved");
    outcome_free(&outcome);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(both_schedules_refine_alike, 2),
        PROPERTY(scene_of_one_substep_refines, 1),
        PROPERTY(world_among_unlike_ones_is_as_it_is_alone, 1),
        PROPERTY(checkpoint_keeps_what_each_world_has_learnt, 2),
        PROPERTY(press_that_crushes_a_cube_stops_the_run, 2),
        PROPERTY(command_fails_on_a_scene_that_cannot_be_solved, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
