/* Taking chosen worlds back to their start, or to a state that was kept in memory. */
#include <stdlib.h>

#include "base/error.h"
#include "base/plural.h"
#include "simulation/host_state.h"
#include "simulation/images.h"
#include "simulation/properties.h"

struct ShoalSnapshot {
    uint64_t serial; /* Of its simulation. */
    size_t count;
    uint32_t *worlds;
    WorldImage **images;
    HostState *states;
};

static bool check_seeds(const uint32_t *seeds, size_t count, ShoalError *error)
{
    for (size_t i = 0; seeds && i < count; i++)
        if (seeds[i] > MOST_SEED)
            return BAD_INPUT(error, "a seed must be at most %d, got %u", MOST_SEED, seeds[i]);
    return true;
}

bool shoal_sim_reset(ShoalSim *sim, const uint32_t *worlds, size_t count, const uint32_t *seeds,
                     ShoalError *error)
{
    WorldImage **images = NULL;
    bool ok = sim_check_whole(sim, error) && sim_check_worlds(sim, worlds, count, error) &&
              check_seeds(seeds, count, error) &&
              (images = allocate(count, sizeof(WorldImage *), error));
    for (size_t i = 0; ok && i < count; i++) {
        SimWorld *world = &sim->worlds[chosen_world(worlds, i)];
        ok = (images[i] = properties_start(world, seeds ? seeds[i] : world->seed, error));
    }
    ok = ok && images_replace(sim, worlds, count, images, error);
    images_free(images, count);
    bool all_started = true;
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t world = chosen_world(worlds, i);
        ShoalError cause;
        sim->worlds[world].seed = seeds ? seeds[i] : sim->worlds[world].seed;
        if (host_restart(sim, world, &cause))
            continue;
        all_started = false;
        ok = sim_fail_world(sim, world, &cause, error);
    }
    return ok && sim_flush(sim, error) && (all_started || sim_check_sound(sim, error));
}

static bool fill(ShoalSnapshot *snapshot, const ShoalSim *sim, const uint32_t *worlds, size_t count,
                 ShoalError *error)
{
    if (!(snapshot->worlds = allocate(count, sizeof *snapshot->worlds, error)) ||
        !(snapshot->states = allocate(count, sizeof *snapshot->states, error)))
        return false;
    snapshot->serial = sim->serial;
    snapshot->count = count;
    for (size_t i = 0; i < count; i++) {
        snapshot->worlds[i] = chosen_world(worlds, i);
        if (!host_save(sim, snapshot->worlds[i], &snapshot->states[i], error))
            return false;
    }
    return (snapshot->images = images_capture(sim, worlds, count, error));
}

ShoalSnapshot *shoal_sim_snapshot(const ShoalSim *sim, const uint32_t *worlds, size_t count,
                                  ShoalError *error)
{
    ShoalSnapshot *snapshot =
        sim_check_whole(sim, error) && sim_check_worlds(sim, worlds, count, error)
            ? allocate(1, sizeof *snapshot, error)
            : NULL;
    if (snapshot && fill(snapshot, sim, worlds, count, error))
        return snapshot;
    shoal_snapshot_free(snapshot);
    return NULL;
}

void shoal_snapshot_free(ShoalSnapshot *snapshot)
{
    if (!snapshot)
        return;
    for (size_t i = 0; i < snapshot->count; i++)
        host_free_state(&snapshot->states[i]);
    images_free(snapshot->images, snapshot->count);
    free(snapshot->states);
    free(snapshot->worlds);
    free(snapshot);
}

static bool check_entry(const ShoalSim *sim, const ShoalSnapshot *snapshot, uint32_t entry,
                        uint32_t world, ShoalError *error)
{
    if (entry >= snapshot->count)
        return BAD_INPUT(error, "the snapshot has %zu world%s, and so no entry %u", snapshot->count,
                         plural(snapshot->count), entry);
    return sim->worlds[snapshot->worlds[entry]].design == sim->worlds[world].design ||
           BAD_INPUT(error, "world %u cannot take the state of world %u, which has another scene",
                     world, snapshot->worlds[entry]);
}

bool shoal_sim_restore_into(ShoalSim *sim, const ShoalSnapshot *snapshot, const uint32_t *entries,
                            const uint32_t *worlds, size_t count, ShoalError *error)
{
    if (snapshot->serial != sim->serial)
        return BAD_INPUT(error, "the snapshot is of another simulation; a checkpoint can go "
                                "from one to another");
    WorldImage **images = NULL;
    bool ok = sim_check_whole(sim, error) && sim_check_worlds(sim, worlds, count, error) &&
              (images = allocate(count, sizeof(WorldImage *), error));
    for (size_t i = 0; ok && i < count; i++)
        if ((ok = check_entry(sim, snapshot, chosen_world(entries, i), chosen_world(worlds, i),
                              error)))
            images[i] = snapshot->images[chosen_world(entries, i)];
    ok = ok && images_replace(sim, worlds, count, images, error);
    free(images);
    bool all_restored = true;
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t world = chosen_world(worlds, i), entry = chosen_world(entries, i);
        HostReading reading = host_start_reading(&snapshot->states[entry]);
        ShoalError cause;
        if (host_restore(sim, world, snapshot->worlds[entry], &reading, &cause))
            continue;
        all_restored = false;
        ok = sim_fail_world(sim, world, &cause, error);
    }
    return ok && sim_flush(sim, error) && (all_restored || sim_check_sound(sim, error));
}

bool shoal_sim_restore(ShoalSim *sim, const ShoalSnapshot *snapshot, ShoalError *error)
{
    return shoal_sim_restore_into(sim, snapshot, NULL, snapshot->worlds, snapshot->count, error);
}
