/* Several worlds with particles in one simulation. */
#include "support/matter.h"
#include "support/message.h"
#include "support/scratch.h"

enum {
    WORLDS = 3,
    STEPS = 12,
    MOST_PARTICLES = 400
};

/* A ball falls into sand and water beside a bob on a rope, under a sensor that looks down. The
 * water is squeezed enough to outgrow its lists. */
static Workshop *open_worlds(int seed, uint32_t worlds)
{
    return workshop_open(
        scene_printf(
            "{'seed': %d, 'ground': {}, 'bodies': ["
            "{'name': 'ball', 'shape': {'sphere': 0.03}, 'position': [0, 0, 0.06], 'velocity': [0, "
            "0, -0.3]},"
            "{'name': 'bob', 'shape': {'sphere': 0.02}, 'position': [0.3, 0, 0.1], 'velocity': "
            "[0.2, 0, 0]},"
            "{'name': 'eye', 'shape': {'sphere': 0.01}, 'position': [0.045, 0.01, 0.5]}],"
            "'particles': [{'type': 'sand', 'shape': {'box': [0.12, 0.08, 0.05]}, 'position': [0, "
            "0, 0.025]},"
            "{'type': 'water', 'shape': {'box': [0.06, 0.06, 0.04]}, 'position': [-0.1, 0, 0.02]},"
            "{'type': 'rope', 'position': [0.3, 0, 0.2], 'to': [0.3, 0, 0.12], 'stiffness': 50, "
            "'pins': "
            "[{'at': [0.3, 0, 0.2]}, {'at': [0.3, 0, 0.12], 'body': 'bob'}]}],"
            "'sensors': [{'name': 'c', 'type': 'contact', 'body': 'ball'},"
            "{'name': 'r', 'type': 'range', 'body': 'eye', 'direction': [0, 0, -1]}]}",
            seed),
        worlds);
}

/* So that no two worlds' bodies are alike. */
static void nudge(Workshop *shop, uint32_t world, uint32_t amount)
{
    ShoalBodyState bodies[3];
    assert_true(shoal_sim_read_world(shop->sim, world, bodies, NULL));
    bodies[0].velocity[2] -= 0.4 * amount;
    bodies[1].velocity[1] += 0.1 * amount;
    bodies[2].position[2] += 0.01 * amount;
    assert_true(shoal_sim_write_worlds(shop->sim, world, 1, bodies, NULL));
}

static uint64_t hash_of(const Workshop *shop, uint32_t world)
{
    uint64_t hash = 0;
    assert_true(shoal_sim_world_hash(shop->sim, world, &hash, NULL));
    return hash;
}

static void each_world_has_the_bits_that_it_has_alone(UNUSED void **state)
{
    static ShoalParticleState own[MOST_PARTICLES];
    Workshop *batch = open_worlds(5, WORLDS);
    for (uint32_t world = 0; world < WORLDS; world++)
        nudge(batch, world, world);
    workshop_step(batch, STEPS);
    assert_int_not_equal(hash_of(batch, 0), hash_of(batch, 1));
    for (batch->world = 0; batch->world < WORLDS; batch->world++) {
        const uint32_t world = batch->world;
        Workshop *alone = open_worlds(5 + (int)world, 1);
        nudge(alone, 0, world);
        workshop_step(alone, STEPS);
        assert_int_equal(hash_of(batch, world), workshop_hash(alone));
        const Cloud cloud = cloud_of(alone, ALL_GROUPS);
        assert_in_range(cloud.count, 50, MOST_PARTICLES);
        assert_int_equal(shoal_sim_world_info(batch->sim, world).particles, cloud.count);
        assert_true(shoal_sim_read_world_particles(batch->sim, world, own, NULL));
        for (size_t i = 0; i < cloud.count; i++)
            assert_near(distance_between(own[i].position, cloud.particles[i].position), 0, 0);
        const double range = workshop_sense(batch, 0, "r", 0);
        assert_near(range, workshop_sense(alone, 0, "r", 0), 0);
        assert_below(range, workshop_body(batch, "eye").position[2] - 0.005);
        assert_above(workshop_sense(alone, 0, "c", 0), 1e-3);
        assert_near(workshop_sense(batch, 0, "c", 0), workshop_sense(alone, 0, "c", 0), 0);
        workshop_close(alone);
    }
    ShoalError error;
    assert_false(shoal_sim_read_world_particles(batch->sim, WORLDS, own, &error));
    assert_bad_input(error, "there is no world 3");
    workshop_close(batch);
}

static void checkpoint_resumes_every_world_exactly(UNUSED void **state)
{
    ShoalError error;
    Workshop *steady = open_worlds(5, WORLDS), *resumed = open_worlds(5, WORLDS);
    nudge(steady, 1, 2);
    workshop_step(steady, 5);
    assert_succeeds(shoal_sim_save_checkpoint(steady->sim, "batch.ckpt", &error) &&
                        shoal_sim_load_checkpoint(resumed->sim, "batch.ckpt", &error),
                    error);
    workshop_step(steady, 3);
    workshop_step(resumed, 3);
    for (uint32_t world = 0; world < WORLDS; world++)
        assert_int_equal(hash_of(resumed, world), hash_of(steady, world));
    workshop_close(steady);
    workshop_close(resumed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_world_has_the_bits_that_it_has_alone),
        cmocka_unit_test(checkpoint_resumes_every_world_exactly),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
