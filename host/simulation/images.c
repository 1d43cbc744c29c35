#include "simulation/images.h"

#include <stdlib.h>

#include "base/error.h"

/* Those of the list that are in one batch. */
typedef struct Share {
    RunImage *runs;
    size_t *places; /* In the list. */
    size_t count;
} Share;

static bool make_room(Share *share, size_t count, ShoalError *error)
{
    return (share->runs = allocate(count, sizeof *share->runs, error)) &&
           (share->places = allocate(count, sizeof *share->places, error));
}

static void find_share(const ShoalSim *sim, const Batch *batch, const uint32_t *worlds,
                       size_t count, Share *share)
{
    share->count = 0;
    for (size_t i = 0; i < count; i++) {
        const SimWorld *world = &sim->worlds[chosen_world(worlds, i)];
        if (world->design->batch == batch) {
            share->runs[share->count] = (RunImage){world->run, NULL};
            share->places[share->count++] = i;
        }
    }
}

WorldImage **images_capture(const ShoalSim *sim, const uint32_t *worlds, size_t count,
                            ShoalError *error)
{
    Share share = {0};
    WorldImage **images = allocate(count, sizeof(WorldImage *), error);
    bool ok = images && make_room(&share, count, error);
    for (size_t batch = 0; ok && batch < sim->batch_count; batch++) {
        find_share(sim, sim->batches[batch], worlds, count, &share);
        ok = !share.count || batch_capture(sim->batches[batch], share.runs, share.count, error);
        for (size_t i = 0; i < share.count; i++)
            images[share.places[i]] = share.runs[i].image;
    }
    free(share.runs);
    free(share.places);
    if (!ok)
        images_free(images, count);
    return ok ? images : NULL;
}

bool images_replace(ShoalSim *sim, const uint32_t *worlds, size_t count, WorldImage *const *images,
                    ShoalError *error)
{
    Share share = {0};
    bool ok = make_room(&share, count, error);
    for (size_t batch = 0; ok && batch < sim->batch_count; batch++) {
        find_share(sim, sim->batches[batch], worlds, count, &share);
        for (size_t i = 0; i < share.count; i++)
            share.runs[i].image = images[share.places[i]];
        ok = !share.count || batch_replace(sim->batches[batch], share.runs, share.count, error);
    }
    for (size_t i = 0; i < count; i++)
        sim->worlds[chosen_world(worlds, i)].design->controllers.stamp++;
    free(share.runs);
    free(share.places);
    return ok;
}

void images_free(WorldImage **images, size_t count)
{
    for (size_t i = 0; images && i < count; i++)
        free(images[i]);
    free(images);
}
