/* A world whose connectors share rows, and whose docks are pooled, against a plain one. */
#include <stdlib.h>

#include "simulation/sim.h"
#include "support/crowd.h"
#include "support/property.h"
#include "support/trial.h"
#include "support/worlds.h"

/* Magnets pull, dock and tear as they land on a robot that grabs the ground, and then sleep. */
static ShoalSim *start(ShoalDevice *device, int seed)
{
    ShoalScene *scene = scene_printf(
        "{'ground': {}, 'robots': [{'type': 'superbot', 'modules': 2, 'chain': {'a': 'front', 'b': "
        "'back'}, 'position': [0, 0.5, 0.043], 'orientation': [1, 1, 0, 0], 'docking': 'grab'}, "
        "{'type': 'cube', 'position': [0, 0, 0.05], 'repeat': {'count': [3, 3, 3], 'spacing': "
        "[0.062, 0.062, 0.09], 'jitter': 0.004, 'seed': %d}}]}",
        seed);
    ShoalSim *sim;
    MUST(sim = shoal_sim_create(scene, device, &error));
    shoal_scene_free(scene);
    return sim;
}

static void assert_alike_after(ShoalSim *one, ShoalSim *other, uint64_t steps)
{
    MUST(shoal_sim_step(one, steps, &error));
    MUST(shoal_sim_step(other, steps, &error));
    assert_int_equal(worlds_hash(one, 0), worlds_hash(other, 0));
    for (size_t i = 0; i < 6 * shoal_sim_info(one).modules; i++) {
        ShoalConnectorState a, b;
        MUST(shoal_module_connector(worlds_module(one, 0, 1 + i / 6), i % 6, &a, &error));
        MUST(shoal_module_connector(worlds_module(other, 0, 1 + i / 6), i % 6, &b, &error));
        assert_true(a.dock == b.dock && a.module == b.module && a.force == b.force);
    }
}

static void compact_world_gives_the_same_bits_and_checkpoints(Dice *dice)
{
    const int seed = (int)dice_between(dice, 1, 1e6);
    ShoalDevice *usual = shared_device(), *thrifty;
    setenv("SHOAL_COMPACT_CONNECTORS", "1", true);
    MUST(thrifty = shoal_device_open(NULL, &error));
    unsetenv("SHOAL_COMPACT_CONNECTORS");
    force_schedule(seed % 2 ? "grid" : "resident");
    ShoalSim *plain = start(usual, seed), *compact = start(thrifty, seed),
             *resumed = start(thrifty, seed);
    force_schedule(NULL);
    const uint32_t first_slots = compact->batch->storage.layout.dock_slots;
    assert_alike_after(plain, compact, 40);
    assert_int_equal(plain->batch->storage.layout.dock_slots, 0);
    assert_true(first_slots > 0 && compact->batch->storage.layout.dock_slots > 4 * first_slots);

    MUST(shoal_sim_save_checkpoint(plain, "plain.ckpt", &error));
    MUST(shoal_sim_save_checkpoint(compact, "compact.ckpt", &error));
    MUST(shoal_sim_load_checkpoint(resumed, "plain.ckpt", &error));
    MUST(shoal_sim_load_checkpoint(plain, "compact.ckpt", &error));
    assert_alike_after(plain, resumed, 100);

    MUST(shoal_sim_reset(plain, NULL, 1, NULL, &error));
    MUST(shoal_sim_reset(compact, NULL, 1, NULL, &error));
    assert_alike_after(plain, compact, 20);
    shoal_sim_free(plain);
    shoal_sim_free(compact);
    shoal_sim_free(resumed);
    shoal_device_close(thrifty);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {PROPERTY(compact_world_gives_the_same_bits_and_checkpoints, 4)};
    return run_properties(properties, COUNT_OF(properties), arguments);
}
