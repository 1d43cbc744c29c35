#include "support/worlds.h"

#include <stdlib.h>

ShoalSim *worlds_start(ShoalScene *scene, uint32_t count)
{
    const ShoalSimOptions options = {.worlds = count, .flags_failures = true};
    ShoalSim *sim;
    MUST(sim = shoal_sim_create_with(scene, shared_device(), options, &error));
    shoal_scene_free(scene);
    return sim;
}

uint64_t worlds_hash(const ShoalSim *sim, uint32_t world)
{
    uint64_t hash;
    MUST(shoal_sim_world_hash(sim, world, &hash, &error));
    return hash;
}

ShoalModule *worlds_module(ShoalSim *sim, uint32_t world, size_t number)
{
    ShoalModule *module;
    MUST(module = shoal_sim_module(sim, world, number, &error));
    return module;
}

ShoalBodyState worlds_body(const ShoalSim *sim, uint32_t world, size_t body)
{
    ShoalBodyState *states = calloc(shoal_sim_most_bodies(sim), sizeof *states);
    MUST(shoal_sim_read_world(sim, world, states, &error));
    const ShoalBodyState state = states[body];
    free(states);
    return state;
}

void assert_as_if_alone(const ShoalSim *sim, uint32_t world, ShoalScene *scene, uint64_t steps)
{
    ShoalSim *alone = worlds_start(scene, 1);
    MUST(shoal_sim_step(alone, steps, &error));
    assert_null(shoal_sim_failure(alone, 0));
    assert_int_equal(shoal_sim_world_info(sim, world).steps, steps);
    assert_int_equal(worlds_hash(sim, world), worlds_hash(alone, 0));
    assert_near(shoal_sim_world_info(sim, world).score, shoal_sim_info(alone).score, 0);
    shoal_sim_free(alone);
}
