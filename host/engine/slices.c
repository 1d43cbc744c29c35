#include "engine/slices.h"

enum {
    MOST_QUEUED_LAUNCHES = 2048,
    MOST_BODIES_ALONE = 2048 /* That one group moves faster than a launch for each substep would. */
};

/* A slice being queued. A failure is sticky, so the itinerary reads as a plain list of launches. */
typedef struct Guide {
    Batch *batch;
    Launch launch;
    Stepping stepping; /* Its counts are those of the turn's refinement. */
    Turn turn;
    Turn held; /* For one group. The next phases may join it. */
    uint32_t launches;
    ShoalError *error;
    bool has_failed;
} Guide;

static Turn *turn_of(Guide *guide)
{
    return &guide->turn;
}

static const Layout *layout_of(const Guide *guide)
{
    return &guide->batch->storage.layout;
}

static const Stepping *stepping_of(const Guide *guide)
{
    return &guide->stepping;
}

static void launch_held(Guide *guide)
{
    Batch *batch = guide->batch;
    if (!guide->held.parts)
        return;
    guide->has_failed = guide->has_failed || !grid_launch(&batch->grid, &batch->storage,
                                                          guide->launch, guide->held, guide->error);
    guide->held.parts = 0;
    guide->launches++;
}

static bool reads_turn(Phase phase)
{
    return phase == PHASE_open_step || phase == PHASE_colour_contacts ||
           (phase >= PHASE_solve_rows && phase <= PHASE_advance_bodies);
}

static void take(Guide *guide, Phase phase, uint32_t parts)
{
    Turn *held = &guide->held;
    const uint32_t later = phase - held->phase - 1;
    if (held->parts == 1 && parts == 1 && later < 32 && !(held->later_phases >> later) &&
        !reads_turn(phase) && grid_can_join(&guide->batch->grid, held->phase, phase)) {
        held->later_phases |= 1u << later;
        return;
    }
    launch_held(guide);
    *held = guide->turn;
    held->phase = phase;
    held->parts = parts;
}

static void narrow(Guide *guide, Phase phase)
{
    take(guide, phase, 1);
}

static void wide(Guide *guide, Phase phase)
{
    take(guide, phase, guide->batch->storage.group_count);
}

static void wide_solve(Guide *guide)
{
    const Storage *storage = &guide->batch->storage;
    const bool has_tiles = guide->turn.tiling != WITHOUT_TILES && storage->group_count > 1;
    take(guide, PHASE_solve_rows, has_tiles ? storage->layout.tile_slots : storage->group_count);
}

static bool has(const Guide *guide, Need need)
{
    const Storage *storage = &guide->batch->storage;
    const bool parts_pairs = !has_cpu_form(storage->device);
    const bool needs[NEED_COUNT] = {[NEED_BEFORE_SLICE] = storage->has_hook[HOOK_BEFORE_SLICE],
                                    [NEED_BEFORE_CLOSE] = storage->has_hook[HOOK_BEFORE_CLOSE],
                                    [NEED_AFTER_STEP] = storage->has_hook[HOOK_AFTER_STEP],
                                    [NEED_SORT] = storage->sorts,
                                    [NEED_SKINS] = !storage->sorts,
                                    [NEED_SEGMENTS] = !parts_pairs,
                                    [NEED_ROUND_PASS] = parts_pairs,
                                    [NEED_CONVEX_PASS] =
                                        parts_pairs && storage_is_elaborate(storage),
                                    [NEED_TILES] = storage->layout.tile_slots > 0};
    return needs[need];
}

static bool is_busy_round(const Guide *guide, uint32_t round)
{
    return round < guide->batch->grid.wide_rounds;
}

static uint32_t wide_colours(const Guide *guide)
{
    return guide->batch->grid.wide_colours;
}

static bool solves_alone(const Guide *guide)
{
    const Storage *storage = &guide->batch->storage;
    return !storage->has_companion && !storage->layout.tile_slots &&
           (storage->group_count == 1 ||
            (!wide_colours(guide) && storage->layout.body_slots <= MOST_BODIES_ALONE));
}

static bool meet(Guide *guide, Moment moment)
{
    const Companion *companion = &guide->batch->grid.companion;
    if (!companion->context)
        return true;
    launch_held(guide);
    guide->has_failed =
        guide->has_failed ||
        !companion->queue(companion->context, guide->batch->queue[guide->launch.first_world],
                          moment, guide->turn.substep, guide->error);
    guide->launches += 4; /* Or thereabouts. */
    return !companion->moves_alone;
}

#define ITINERARY static
#include "shared/itinerary.h"

static const WorldState *queued_world(const Batch *batch, uint32_t place)
{
    return &batch->worlds[batch->queue[place]];
}

/* From `first` on: as many as there are packs for, and refined alike if the host plans the
 * substeps.
 */
static uint32_t worlds_to_launch(const Guide *guide, uint32_t first, uint32_t queued)
{
    const Batch *batch = guide->batch;
    const uint32_t most = batch->storage.pack_count * batch->storage.layout.largest_pack;
    const bool takes_any = solves_alone(guide);
    uint32_t count = 1;
    while (first + count < queued && count < most &&
           (takes_any || is_same_refinement(queued_world(batch, first)->refinement,
                                            queued_world(batch, first + count)->refinement)))
        count++;
    return count;
}

/* That the world which is furthest behind needs, if none is repeated or refined anew. */
static uint64_t slices_left(const Guide *guide)
{
    uint64_t most = 1;
    for (uint32_t i = 0; i < guide->launch.world_count; i++) {
        const WorldState *world = queued_world(guide->batch, guide->launch.first_world + i);
        const uint32_t step = world->step - world->lead, until_step = guide->launch.until_step;
        const uint64_t left =
            step < until_step ? ((uint64_t)(until_step - step) << MOST_HALVINGS) - world->progress
                              : 0;
        const uint64_t slices = left >> (MOST_HALVINGS - world->refinement.halvings);
        most = slices > most ? slices : most;
    }
    return most;
}

static void queue_launch(Guide *guide)
{
    const Batch *batch = guide->batch;
    const Storage *storage = &batch->storage;
    Launch *launch = &guide->launch;
    const uint32_t packs = packs_count(storage->device, &storage->layout, launch->world_count);
    launch->pack_count = packs < storage->pack_count ? packs : storage->pack_count;
    launch->world_lanes =
        packs_world_lanes(batch->grid.group_size, batch->body_count,
                          (launch->world_count + launch->pack_count - 1) / launch->pack_count);
    const Refinement refinement = queued_world(batch, launch->first_world)->refinement;
    guide->stepping.substeps = substeps_in_slice(batch->stepping.substeps, refinement);
    guide->stepping.iterations = iterations_at(refinement.iteration_rung);
    for (uint64_t left = slices_left(guide); left > 0 && guide->launches < MOST_QUEUED_LAUNCHES;
         left--) {
        guide->turn = (Turn){.is_whole = solves_alone(guide), .refinement = refinement};
        go_through_slice(guide);
    }
    launch_held(guide);
}

bool slices_queue(Batch *batch, uint32_t queued, uint32_t until_step, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const Companion *companion = &batch->grid.companion;
    if (!grid_bind(&batch->grid, storage, &batch->stepping, error) ||
        (companion->context && !companion->bind(companion->context, error)))
        return false;
    if (batch_follows_itinerary_itself(batch)) {
        const Launch launch = {.world_count = queued,
                               .pack_count = packs_count(storage->device, &storage->layout, queued),
                               .until_step = until_step};
        return grid_launch(&batch->grid, storage, launch,
                           (Turn){.phase = WHOLE_STEPS, .parts = storage->group_count}, error);
    }
    Guide guide = {batch, {.until_step = until_step}, batch->stepping, .error = error};
    for (Launch *launch = &guide.launch;
         launch->first_world < queued && guide.launches < MOST_QUEUED_LAUNCHES;
         launch->first_world += launch->world_count) {
        launch->world_count = worlds_to_launch(&guide, launch->first_world, queued);
        queue_launch(&guide);
    }
    return !guide.has_failed;
}
