/* A run that is saved and resumed goes on with the bits of one that never stopped. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/text.h"
#include "engine/draft_body.h"
#include "geometry/terrain.h"
#include "io/checkpoint/checkpoint_file.h"
#include "model/summed.h"
#include "support/dice.h"
#include "support/recordings.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/shared_device.h"

static const char *const schedules[] = {"resident", "grid"};

static uint64_t hash_of(const ShoalSim *sim)
{
    uint64_t hash = 0;
    assert_true(shoal_sim_state_hash(sim, &hash, NULL));
    return hash;
}

static ShoalSim *relay(ShoalSim *sim, const ShoalScene *scene)
{
    ShoalError error;
    ShoalSim *next = sim_after(scene, 0);
    assert_succeeds(shoal_sim_save_checkpoint(sim, "relay", &error) &&
                        shoal_sim_load_checkpoint(next, "relay", &error),
                    error);
    shoal_sim_free(sim);
    return next;
}

/* Hands the state to a new simulation at random steps. Returns the most bodies seen asleep. */
static uint64_t assert_relay_keeps_up(ShoalScene *scene, int legs, int longest_leg)
{
    uint64_t sleepers = 0;
    Dice dice = {1};
    for (size_t i = 0; i < COUNT_OF(schedules); i++) {
        setenv("SHOAL_SCHEDULE", schedules[i], 1);
        ShoalSim *steady = sim_after(scene, 0), *relayed = sim_after(scene, 0);
        for (int leg = 0; leg < legs; leg++) {
            const uint64_t steps = 1 + (uint64_t)dice_roll(&dice, longest_leg);
            relayed = relay(relayed, scene);
            assert_true(shoal_sim_step(steady, steps, NULL) &&
                        shoal_sim_step(relayed, steps, NULL));
            assert_int_equal(hash_of(relayed), hash_of(steady));
            const uint64_t asleep = shoal_sim_usage(relayed).sleeping_bodies;
            assert_int_equal(asleep, shoal_sim_usage(steady).sleeping_bodies);
            sleepers = asleep > sleepers ? asleep : sleepers;
        }
        assert_near(shoal_sim_info(relayed).peak_penetration,
                    shoal_sim_info(steady).peak_penetration, 0);
        shoal_sim_free(steady);
        shoal_sim_free(relayed);
    }
    unsetenv("SHOAL_SCHEDULE");
    shoal_scene_free(scene);
    return sleepers;
}

static ShoalScene *scene_in(const char *path)
{
    ShoalScene *scene = shoal_scene_load(path, NULL);
    assert_non_null(scene);
    return scene;
}

static void bounces_bullets_and_overlaps_resume_exactly(UNUSED void **state)
{
    assert_relay_keeps_up(scene_in(SOURCE_DIR "/tests/gpu/medley.json"), 10, 6);
}

static void every_collider_resumes_exactly(UNUSED void **state)
{
    assert_relay_keeps_up(scene_in(SOURCE_DIR "/tests/gpu/colliders.json"), 6, 8);
}

/* The pile outgrows the first buffers, sleeps, and is woken by what the emitter drops on it. */
static ShoalScene *sleepy_pile(void)
{
    return scene_printf(
        "{'sleep': true, 'substeps': 4, 'ground': {}, 'generators': ["
        "{'grid': {'count': [4, 4, 4], 'spacing': [1, 1, 1], 'jitter': 0.001},"
        " 'body': {'shape': {'box': [1, 1, 0.99]}, 'position': [0, 0, 0.5]}},"
        "{'emitter': {'count': 4, 'rate': 5, 'start': 1.2}, 'body': {'shape': {'sphere': 0.3},"
        " 'position': [1, 1, 5], 'velocity': [0, 0, -4]}}]}");
}

static void sleepers_and_emitters_resume_exactly(UNUSED void **state)
{
    assert_true(assert_relay_keeps_up(sleepy_pile(), 12, 36) > 0);
}

static void large_body_among_small_ones_resumes_exactly(UNUSED void **state)
{
    assert_relay_keeps_up(
        scene_printf("{'substeps': 4, 'ground': {}, 'bodies': [{'shape': {'box': [4, 4, 0.5]},"
                     " 'position': [0, 0, 0.25]}], 'generators': [{'grid': {'count': [5, 5, 1]},"
                     " 'random_orientation': true, 'body': {'shape': {'box': [0.3, 0.3, 0.3]},"
                     " 'position': [-1, -1, 0.8]}}]}"),
        5, 20);
}

static void running_scene_can_be_wound_back(UNUSED void **state)
{
    ShoalScene *scene = sleepy_pile();
    ShoalSim *sim = sim_after(scene, 20);
    assert_true(shoal_sim_save_checkpoint(sim, "early", NULL) && shoal_sim_step(sim, 150, NULL));
    const uint64_t first_time = hash_of(sim);
    assert_true(shoal_sim_load_checkpoint(sim, "early", NULL));
    assert_int_equal(shoal_sim_info(sim).steps, 20);
    assert_true(shoal_sim_step(sim, 150, NULL));
    assert_int_equal(hash_of(sim), first_time);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

static ShoalAssembly *three_tanks(const char *target)
{
    ShoalAssemblyOptions options = shoal_assembly_default_options();
    options.runs = 3;
    ShoalShape *shape = shoal_shape_load(target, NULL);
    ShoalTank *tank = shoal_tank_create("recommended", NULL);
    assert_true(shape && shoal_tank_set(tank, "tank_height", "11cm", NULL) &&
                shoal_tank_set(tank, "tank_radius", "12cm", NULL) &&
                shoal_tank_set(tank, "sink_gain", "5", NULL));
    ShoalError error;
    ShoalAssembly *assembly = shoal_assembly_create(shape, tank, &options, shared_device(), &error);
    assert_succeeds(assembly != NULL, error);
    shoal_tank_free(tank);
    shoal_shape_free(shape);
    return assembly;
}

static void assert_same_runs(const ShoalAssembly *a, const ShoalAssembly *b)
{
    for (uint32_t i = 0; i < shoal_assembly_info(a).runs; i++) {
        ShoalRun run = {0}, other = {0};
        assert_true(shoal_assembly_run(a, i, &run, NULL) && shoal_assembly_run(b, i, &other, NULL));
        assert_int_equal(run.state_hash, other.state_hash);
        assert_int_equal(run.placed, other.placed);
        assert_int_equal(run.steps, other.steps);
        assert_near(run.mean_kinetic_energy, other.mean_kinetic_energy, 0);
        assert_memory_equal(&run.seconds_per_cube, &other.seconds_per_cube, sizeof(double));
    }
}

static void assert_tanks_resume(const char *target, const char *schedule)
{
    setenv("SHOAL_SCHEDULE", schedule, 1);
    ShoalAssembly *steady = three_tanks(target), *relayed = three_tanks(target);
    for (int leg = 0; leg < 3; leg++) {
        ShoalError error;
        ShoalAssembly *next = three_tanks(target);
        assert_succeeds(shoal_assembly_save_checkpoint(relayed, "relay", &error) &&
                            shoal_assembly_load_checkpoint(next, "relay", &error),
                        error);
        shoal_assembly_free(relayed);
        relayed = next;
        assert_true(leg < 2 || shoal_assembly_info(relayed).placed > 0);
        assert_true(shoal_assembly_step(steady, 100, NULL) && shoal_assembly_step(next, 100, NULL));
        assert_same_runs(steady, relayed);
    }
    shoal_assembly_free(steady);
    shoal_assembly_free(relayed);
    unsetenv("SHOAL_SCHEDULE");
}

static void write_block(const char *path, int layers)
{
    Text text = {0};
    for (int z = 0; z < layers; z++, text_printf(&text, "\n"))
        for (int y = 0; y < 15; y++)
            text_printf(&text, z == 0 && y % 2 == 0 ? "S#S#S#S#S#S#S#S\n" : "###############\n");
    scratch_write(path, text.data);
    text_free(&text);
}

static void tanks_resume_exactly(UNUSED void **state)
{
    write_block("slab.txt", 1);
    for (size_t i = 0; i < COUNT_OF(schedules); i++)
        assert_tanks_resume("slab.txt", schedules[i]);
}

static void tanks_with_a_tree_of_sinks_resume_exactly(UNUSED void **state)
{
    write_block("block.txt", 10);
    assert_tanks_resume("block.txt", "resident");
    CheckpointReader reader;
    assert_true(checkpoint_open(&reader, "relay", NULL));
    assert_true(checkpoint_find(&reader, "sink_tree.sum").longest_row > 0);
    checkpoint_close(&reader);
}

/* The first release saved it at step 10. It counted the overlap of parts twice, left seams open and
 * ignored a URDF file's friction. Never make it again. */
static void released_checkpoint_with_compounds_seams_and_friction_tags_opens(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene =
        shoal_scene_load(SOURCE_DIR "/tests/fixtures/surfaces-v1/scene.json", &error);
    assert_succeeds(scene, error);
    assert_non_null(scene->bodies[1].collider.terrain->as_given);
    assert_near(scene->bodies[3].material.friction, 1.5, 0);
    ShoalSim *sim = sim_after(scene, 0);
    ShoalBodyState states[4] = {0};
    assert_succeeds(shoal_sim_load_checkpoint(
                        sim, SOURCE_DIR "/tests/fixtures/surfaces-v1/step-10.ckpt", &error) &&
                        shoal_sim_read(sim, states, &error),
                    error);
    /* Where that release had the compound. */
    const double place[] = {-0.022255, 2.004900, 2.957349}, spin[] = {1.51018, 1.90647, 2.77989};
    for (int i = 0; i < 3; i++) {
        assert_near(states->position[i], place[i], 1e-6);
        assert_near(states->angular_velocity[i], spin[i], 1e-5);
    }
    assert_succeeds(shoal_sim_step(sim, 10, &error) && shoal_sim_read(sim, states, &error), error);
    assert_near(states[3].velocity[2], -1.962, 1e-4);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

#define UNIONS SOURCE_DIR "/tests/fixtures/unions-v1/"

static Vector velocity_of_origin(const SceneBody *body, const ShoalBodyState *state)
{
    const Vector arm = rotation_apply(rotation_of(state->orientation), form_of(body).frame.centre);
    return vector_sub(vector_of(state->velocity),
                      vector_cross(vector_of(state->angular_velocity), arm));
}

static ShoalBodyState state_in_next_line(FILE *csv)
{
    char line[512];
    ShoalBodyState state;
    assert_non_null(fgets(line, sizeof line, csv));
    char *at = strchr(line, ',');
    double *const lists[] = {state.position, state.orientation, state.velocity,
                             state.angular_velocity};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (int k = 0; k < (lists[i] == state.orientation ? 4 : 3); k++)
            lists[i][k] = strtod(at + 1, &at);
    return state;
}

static void assert_close(Vector a, Vector b)
{
    assert_below(vector_length(vector_sub(a, b)), 2e-6);
}

/* The first release wrote both files, with other centres of mass. Never make them again. */
static void
released_checkpoint_of_overlapping_parts_keeps_every_point_and_joint(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene = shoal_scene_load(UNIONS "scene.json", &error);
    assert_succeeds(scene, error);
    assert_relative(scene->bodies[2].mass, 1000 * (0.004 + 0.003 - 0.001), 1e-3);
    ShoalSim *sim = sim_after(scene, 0);
    ShoalBodyState states[7] = {0};
    assert_succeeds(shoal_sim_load_checkpoint(sim, UNIONS "step-20.ckpt", &error) &&
                        shoal_sim_read(sim, states, &error),
                    error);
    FILE *csv = fopen(UNIONS "step-20.csv", "r");
    assert_non_null(csv);
    char heading[128];
    assert_non_null(fgets(heading, sizeof heading, csv));
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        const ShoalBodyState then = state_in_next_line(csv), *now = &states[i];
        const SceneBody summed = body_as_summed(&scene->bodies[i]);
        for (int axis = 0; axis < 3; axis++)
            assert_close(pose_apply(pose_of(now->position, now->orientation), vector_axis(axis)),
                         pose_apply(pose_of(then.position, then.orientation), vector_axis(axis)));
        assert_close(vector_of(now->angular_velocity), vector_of(then.angular_velocity));
        assert_close(velocity_of_origin(&scene->bodies[i], now),
                     velocity_of_origin(&summed, &then));
    }
    fclose(csv);

    const uint64_t hash = hash_of(sim);
    sim = relay(sim, scene);
    assert_int_equal(hash_of(sim), hash);
    assert_succeeds(shoal_sim_step(sim, 40, &error) && shoal_sim_read(sim, states, &error), error);
    const Pose start = scene_body_pose(scene, 0),
               end = pose_of(states->position, states->orientation);
    const Vector hinge = {{0, 2.3, 3}};
    assert_below(
        vector_length(vector_sub(pose_apply(pose_product(end, pose_inverse(start)), hinge), hinge)),
        1e-3);
    assert_below(shoal_sim_info(sim).peak_joint_gap, 1e-3);
    assert_below(vector_length(vector_sub(vector_of(states[2].position), (Vector){{2, 0, 0.05}})),
                 1e-4);
    shoal_sim_free(sim);
    shoal_scene_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounces_bullets_and_overlaps_resume_exactly),
        cmocka_unit_test(every_collider_resumes_exactly),
        cmocka_unit_test(sleepers_and_emitters_resume_exactly),
        cmocka_unit_test(large_body_among_small_ones_resumes_exactly),
        cmocka_unit_test(running_scene_can_be_wound_back),
        cmocka_unit_test(released_checkpoint_with_compounds_seams_and_friction_tags_opens),
        cmocka_unit_test(released_checkpoint_of_overlapping_parts_keeps_every_point_and_joint),
        cmocka_unit_test(tanks_resume_exactly),
        cmocka_unit_test(tanks_with_a_tree_of_sinks_resume_exactly),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
