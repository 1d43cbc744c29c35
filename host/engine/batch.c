#include "engine/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/clock.h"
#include "base/count_of.h"
#include "base/error.h"
#include "engine/capacity.h"
#include "engine/slices.h"
#include "engine/traffic.h"

/* Between the host's waits: long enough to hide their cost, and short enough to answer a user. */
#define LAUNCH_SECONDS 0.2
/* For one world, whose steps can turn dear without warning, as when a pile lands. */
#define CPU_LAUNCH_BODY_STEPS 250000.0
#define CPU_STEADY_BODY_STEPS 2e6 /* Where nothing bears a load. */
#define GPU_LAUNCH_BODY_STEPS 2e7

enum {
    LARGEST_WORLD_TO_IDLE_CORES_FOR = 1024, /* In bodies. */
    LEAST_WIDE_TANK = 64,
    BODIES_PER_TILE_SLOT = 256 /* At most. */
};

static uint32_t round_up(uint32_t count, uint32_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

void plan_option(BatchPlan *plan, const char *name)
{
    Text whole = {.failed = plan->prelude.failed};
    text_printf(&whole, "#define %s 1\n%s", name, plan->prelude.length ? plan->prelude.data : "");
    text_free(&plan->prelude);
    plan->prelude = whole;
}

void batch_plan_free(BatchPlan *plan)
{
    text_free(&plan->prelude);
    text_free(&plan->postlude);
}

static char *copy_source(const Text *text, ShoalError *error)
{
    return text_check(text, error) ? string_copy(text->length ? text->data : "", error) : NULL;
}

static bool choose_schedule(Batch *batch, const BatchPlan *plan, ShoalError *error)
{
    static const char *const names[] = {"resident", "grid"};
    const char *wanted = getenv("SHOAL_SCHEDULE");
    const ShoalDevice *device = batch->storage.device;
    const bool fills_cores =
        has_cpu_form(device) && plan->run_count >= shoal_device_info(device)->compute_units;
    size_t choice =
        device_limits(device)->prefers_grid ||
        plan->body_count > (fills_cores ? LARGEST_PACKED_WORLD : LARGEST_WORLD_TO_IDLE_CORES_FOR);
    if (wanted && *wanted &&
        !choice_find("SHOAL_SCHEDULE", wanted, names, COUNT_OF(names), &choice, error))
        return false;
    batch->storage.sorts = choice == 1 || plan->has_companion;
    return true;
}

uint32_t batch_busy_run_count(const ShoalDevice *device, uint32_t body_count)
{
    if (body_count > LARGEST_PACKED_WORLD)
        return 1;
    const uint32_t slots =
        round_up(body_count + SCENERY_SLOTS, shoal_device_info(device)->vector_width);
    return packs_busy_run_count(device, slots);
}

/* Shadows start on a block of their own, since stages take bodies by whole blocks. */
static uint32_t body_slots_for(const BatchPlan *plan, uint32_t width)
{
    const uint32_t hubs = plan->layout.hub_slots;
    const uint32_t before_scenery =
        hubs ? round_up(plan->body_count, width) + hubs : plan->body_count;
    return round_up(before_scenery + SCENERY_SLOTS, width);
}

Layout batch_plan_layout(const BatchPlan *plan, uint32_t width)
{
    Layout layout = plan->layout;
    layout.body_slots = body_slots_for(plan, width);
    layout.has_births = plan->has_births;
    return layout;
}

/* The widest vectors take half as long again to compile. A large world's solver and a crowded
 * tank's sinks repay that. */
static bool pays_to_widen(const Storage *storage, const BatchPlan *plan)
{
    return storage->sorts ? plan->layout.bears_loads && !plan->has_companion
                          : !plan->layout.bears_loads && plan->body_count >= LEAST_WIDE_TANK;
}

static uint32_t row_words_for(const Batch *batch, const Layout *layout)
{
    return batch->stepping.has_restitution || layout->has_rich_friction ? ROW_WORDS
           : batch->storage.has_uneven_bodies                           ? UNEVEN_ROW_WORDS
                                                                        : EVEN_ROW_WORDS;
}

/* For what has been drafted or set since the arrays were made. */
static bool fit_rows(Batch *batch, ShoalError *error)
{
    Layout layout = batch->storage.layout;
    layout.row_words = row_words_for(batch, &layout);
    return layout.row_words <= batch->storage.layout.row_words ||
           storage_fit(&batch->storage, &layout, error);
}

static Layout shelve(Batch *batch, const BatchPlan *plan)
{
    Storage *storage = &batch->storage;
    const ShoalDevice *device = storage->device;
    storage->width = pays_to_widen(storage, plan) ? device_limits(device)->widest_vector
                                                  : shoal_device_info(device)->vector_width;
    Layout layout = batch_plan_layout(plan, storage->width);
    layout.row_words = row_words_for(batch, &layout);
    layout.least_tiled = device_limits(device)->least_tiled;
    if (layout.bears_loads && plan->body_count >= layout.least_tiled)
        for (layout.tile_slots = 2; layout.tile_slots * BODIES_PER_TILE_SLOT < plan->body_count;)
            layout.tile_slots *= 2;
    layout.has_strays = plan->has_companion || layout.gear_slots || layout.hub_slots;
    batch->shelving = packs_plan(storage, &layout, plan->run_count);
    storage->world_count = batch_world(batch, plan->run_count - 1) + 1;
    return layout;
}

static bool set_up(Batch *batch, const BatchPlan *plan, Draft *draft, ShoalError *error)
{
    Storage *storage = &batch->storage;
    if (!choose_schedule(batch, plan, error))
        return false;
    batch->run_count = plan->run_count;
    batch->body_count = plan->body_count;
    batch->stepping = plan->stepping;
    storage->has_companion = plan->has_companion;
    storage->has_substeps = plan->stepping.substeps > 1 || plan->stepping.tolerance > 0;
    storage->has_convex = plan->has_convex;
    memcpy(storage->has_hook, plan->has_hook, sizeof plan->has_hook);
    memcpy(storage->lengths, plan->lengths, sizeof plan->lengths);

    Layout layout = shelve(batch, plan), foreseen = layout;
    const double first_guess = batch->storage.sorts ? 0.125 : 0.5;
    capacity_for_contacts(storage, &layout, first_guess);
    capacity_for_contacts(storage, &foreseen, fmax(plan->contacts_per_body, first_guess));
    return (storage->prelude = copy_source(&plan->prelude, error)) &&
           (storage->postlude = copy_source(&plan->postlude, error)) &&
           storage_check_room(storage, &foreseen, error) && storage_fit(storage, &layout, error) &&
           (batch->worlds = allocate(storage->world_count, sizeof *batch->worlds, error)) &&
           (batch->queue = allocate(plan->run_count, sizeof *batch->queue, error)) &&
           storage_draft(storage, draft, error);
}

Batch *batch_create(ShoalDevice *device, const BatchPlan *plan, Draft *draft, ShoalError *error)
{
    Batch *batch = allocate(1, sizeof *batch, error);
    if (batch && (batch->storage.device = device_share(device, error)) &&
        set_up(batch, plan, draft, error))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    grid_free(&batch->grid);
    reorder_free(&batch->reorder);
    storage_free(&batch->storage);
    shoal_device_close(batch->storage.device);
    free(batch->worlds);
    free(batch->queue);
    free(batch);
}

bool batch_follows_itinerary_itself(const Batch *batch)
{
    const Storage *storage = &batch->storage;
    return has_cpu_form(storage->device) &&
           !(storage->sorts && (storage->has_companion || device_is_profiling(storage->device)));
}

static bool launch(Batch *batch, uint32_t queued, uint32_t until_step, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const Buffer worlds = storage->buffers[FIELD_worlds];
    storage_outdate_copies(storage);
    return buffer_write(storage->device, storage->buffers[FIELD_queue], batch->queue,
                        queued * sizeof *batch->queue, error) &&
           slices_queue(batch, queued, until_step, error) &&
           buffer_read(storage->device, worlds, batch->worlds, worlds.size, error);
}

/* Launches no step, so that a driver which compiles on first use does so outside the timings. */
bool batch_start(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    return storage_upload(storage, error) && fit_rows(batch, error) &&
           grid_create(&batch->grid, storage, error) &&
           reorder_create(&batch->reorder, storage, error) && launch(batch, 1, 0, error);
}

static bool review_launch(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const PackState *packs = storage_fetch(storage, FIELD_packs, error);
    if (!packs)
        return false;
    bool is_full = false;
    batch->colours = 0;
    for (uint32_t i = 0; i < storage->pack_count; i++) {
        is_full |= packs[i].is_full;
        batch->colours =
            packs[i].colour_count > batch->colours ? packs[i].colour_count : batch->colours;
    }
    if (!is_full)
        return batch_follows_itinerary_itself(batch) ||
               grid_adapt(&batch->grid, storage, packs, error);
    const Layout layout = capacity_after_overflow(storage, batch->worlds, packs);
    const Companion *companion = &batch->grid.companion;
    if (storage_fit(storage, &layout, error) &&
        (!companion->context || companion->make_room(companion->context, error)))
        return true;
    error_prefix(error, "the bodies have crowded together");
    return false;
}

static uint32_t queue_worlds_before(Batch *batch, uint32_t step)
{
    uint32_t queued = 0;
    for (uint32_t run = 0; run < batch->run_count; run++) {
        const uint32_t world = batch_world(batch, run);
        if (batch->worlds[world].end == END_NONE && step_of(&batch->worlds[world]) < step)
            batch->queue[queued++] = world;
    }
    return queued;
}

bool batch_check_run(const Batch *batch, uint32_t run, ShoalError *error)
{
    const WorldState *world = &batch->worlds[batch_world(batch, run)];
    switch (world->end) {
    case END_NOT_FINITE:
        return FAILURE(
            error,
            "a body's position or speed is no longer finite after step %u; try a smaller "
            "timestep or weaker forces",
            world->step);
    case END_UNSOLVED:
        return FAILURE(
            error,
            "step %u cannot be solved: even at the solver's finest, bodies would overlap or "
            "joints open by more than the tolerance of %g%%. Look for a jointed body that "
            "starts inside another, a kinematic body that crushes something, or joints that "
            "contradict each other. With tolerance=0 they yield instead",
            world->step + 1, 100.0 * batch->stepping.tolerance);
    case END_OUTRUN:
        return FAILURE(error,
                       "after step %u, particles are driven too fast to follow even with 256 times "
                       "the planned substeps. Slow what drives them, or try a larger "
                       "particle_spacing or a smaller timestep",
                       world->step);
    case END_CRUSHED:
        return FAILURE(
            error,
            "after step %u, a body crushes particles that have no way out, even with 256 "
            "times the planned substeps. Look for a kinematic body that closes on them. "
            "With tolerance=0 they yield instead",
            world->step);
    case END_TORN:
        return FAILURE(
            error,
            "after step %u, something would tear through cloth, rope or a soft body. Look "
            "for a kinematic body or a motor that drives on into it, or raise its "
            "stiffness. With tolerance=0 it passes through instead",
            world->step);
    default:
        return true;
    }
}

static bool check_ends(const Batch *batch, ShoalError *error)
{
    for (uint32_t run = 0; !batch->outlives_failures && run < batch->run_count; run++) {
        if (batch_check_run(batch, run, error))
            continue;
        if (batch->run_count > 1)
            error_prefix(error, "run %u", run);
        return false;
    }
    return true;
}

static bool attend(const Batch *batch, ShoalError *error)
{
    return !batch->attendant.context || batch->attendant.attend(batch->attendant.context, error);
}

static bool advance_to(Batch *batch, uint32_t step, ShoalError *error)
{
    batch->is_broken = !fit_rows(batch, error) ||
                       !reorder_if_due(&batch->reorder, &batch->storage, step - batch->step, error);
    if (batch->is_broken)
        return false;
    for (uint32_t queued; (queued = queue_worlds_before(batch, step)) > 0;) {
        batch->is_broken = !launch(batch, queued, step, error) || !review_launch(batch, error) ||
                           !attend(batch, error);
        if (batch->is_broken)
            return false;
    }
    batch->step = step;
    return check_ends(batch, error);
}

bool batch_check_sound(const Batch *batch, ShoalError *error)
{
    if (batch->is_broken)
        return FAILURE(error,
                       "the device failed in an earlier step, so this simulation cannot go on");
    return check_ends(batch, error);
}

/* The duration may have changed since the checkpoint, and nobody is dragging a body any more. */
bool batch_resume(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const Buffer worlds = storage->buffers[FIELD_worlds];
    storage_outdate_copies(storage);
    const WorldSettings *settings = storage_fetch(storage, FIELD_settings, error);
    if (!settings || !buffer_read(storage->device, worlds, batch->worlds, worlds.size, error))
        return false;
    batch->step = UINT32_MAX;
    for (uint32_t run = 0; run < batch->run_count; run++) {
        const uint32_t world = batch_world(batch, run);
        WorldState *state = &batch->worlds[world];
        state->spring = (Spring){0};
        state->lead = 0;
        if (state->end == END_NONE || state->end == END_DURATION)
            state->end = state->step < settings[world].last_step ? END_NONE : END_DURATION;
        if (state->end == END_NONE && state->step < batch->step)
            batch->step = state->step;
    }
    batch->step = batch->step < BATCH_MAX_STEPS ? batch->step : BATCH_MAX_STEPS;
    for (WorldState *state = batch->worlds; state < batch->worlds + storage->world_count; state++)
        if (state->end == END_NONE && state->step > batch->step)
            state->lead = state->step - batch->step;
    return buffer_write(storage->device, worlds, batch->worlds, worlds.size, error);
}

/* A short launch is a poor guide to a long one, so each is at most twice the last. Steps are shared
 * out evenly, or a small remainder would hold the next launches back. */
static uint32_t launch_length(const Batch *batch, uint32_t queued, uint32_t steps_left)
{
    const double body_steps = !has_cpu_form(batch->storage.device) ? GPU_LAUNCH_BODY_STEPS
                              : batch->storage.layout.bears_loads  ? CPU_LAUNCH_BODY_STEPS
                                                                   : CPU_STEADY_BODY_STEPS;
    const double affordable = fmin(LAUNCH_SECONDS * batch->world_steps_a_second / queued,
                                   body_steps / batch->storage.layout.body_slots);
    const double until_sort = batch->reorder.interval ? batch->reorder.interval : UINT32_MAX;
    const double longest =
        fmax(floor(fmin(fmin(affordable, until_sort), 2.0 * batch->last_launch_length)), 1.0);
    return (uint32_t)ceil(steps_left / ceil(steps_left / longest));
}

bool batch_send_worlds(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const Buffer worlds = storage->buffers[FIELD_worlds];
    storage->copy_is_current[FIELD_worlds] = false;
    return buffer_write(storage->device, worlds, batch->worlds, worlds.size, error);
}

/* Worlds that start again can keep a batch going for longer than its clock counts. */
static bool rewind_clock(Batch *batch, ShoalError *error)
{
    for (uint32_t world = 0; world < batch->storage.world_count; world++)
        batch->worlds[world].lead += batch->step;
    batch->step = 0;
    batch->is_broken = !batch_send_worlds(batch, error);
    return !batch->is_broken;
}

bool batch_step(Batch *batch, uint64_t steps, ShoalError *error)
{
    if (!batch_check_sound(batch, error) || !attend(batch, error))
        return false;
    for (uint32_t queued; steps > 0 && (queued = queue_worlds_before(batch, batch->step + 1));) {
        if (batch->step == BATCH_MAX_STEPS && !rewind_clock(batch, error))
            return false;
        const uint32_t room = BATCH_MAX_STEPS - batch->step;
        const uint32_t length = launch_length(batch, queued, steps < room ? (uint32_t)steps : room);
        steps -= length;
        batch->last_launch_length = length;
        const double start = clock_seconds();
        if (!advance_to(batch, batch->step + length, error))
            return false;
        const double seconds = clock_seconds() - start;
        batch->wall_seconds += seconds;
        const ShoalUsage usage = batch_usage(batch);
        batch->traffic_bytes +=
            length * traffic_of_step(&batch->stepping, &batch->storage.layout,
                                     (uint64_t)queued * batch->storage.layout.body_slots,
                                     usage.pairs, usage.contacts);
        batch->world_steps_a_second = (double)length * queued / fmax(seconds, 1e-6);
    }
    return true;
}

bool batch_redraft(Batch *batch, const uint32_t *runs, size_t count, Draft *draft,
                   ShoalError *error)
{
    if (!storage_redraft(&batch->storage, draft, error))
        return false;
    for (uint32_t world = 0; world < batch->storage.world_count; world++)
        draft->worlds[world].lead = draft->worlds[world].step;
    for (size_t i = 0; i < count; i++)
        storage_blank_world(&batch->storage, batch_world(batch, runs[i]));
    return true;
}

bool batch_restart(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    memcpy(batch->worlds, storage->copies[FIELD_worlds], storage->buffers[FIELD_worlds].size);
    batch->step = 0;
    batch->is_broken = !storage_send_redraft(storage, error);
    return !batch->is_broken;
}

bool batch_set_spring(Batch *batch, uint32_t run, Spring spring, ShoalError *error)
{
    batch->worlds[batch_world(batch, run)].spring = spring;
    return storage_flush(&batch->storage, error) && batch_send_worlds(batch, error);
}

bool batch_halt(Batch *batch, uint32_t run, enum WorldEnd end, ShoalError *error)
{
    const uint32_t world = batch_world(batch, run);
    WorldState *worlds = storage_change(&batch->storage, FIELD_worlds, error);
    if (worlds && worlds[world].end == END_NONE)
        worlds[world].end = batch->worlds[world].end = end;
    return worlds;
}

bool batch_allow_pushes(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    if (storage->lengths[FIELD_pushes])
        return true;
    Layout layout = storage->layout;
    layout.has_accelerations |= layout.bears_loads;
    storage->lengths[FIELD_accelerations] = layout.has_accelerations;
    storage->lengths[FIELD_pushes] = 1;
    batch->is_broken = !storage_flush(storage, error) || !storage_fit(storage, &layout, error);
    return !batch->is_broken;
}

bool batch_set_stepping(Batch *batch, Stepping stepping, ShoalError *error)
{
    Storage *storage = &batch->storage;
    batch->stepping = stepping;
    if (storage->has_substeps || stepping.substeps == 1)
        return true;
    const Layout layout = storage->layout;
    storage->has_substeps = true;
    batch->is_broken = !storage_fit(storage, &layout, error);
    return !batch->is_broken;
}

ShoalUsage batch_usage(const Batch *batch)
{
    ShoalUsage usage = {
        .schedule = batch->storage.sorts ? "grid" : "resident",
        .device_bytes = storage_bytes(&batch->storage),
        .colours = batch->colours,
        .traffic_bytes = batch->traffic_bytes,
    };
    for (uint32_t i = 0; i < batch->storage.world_count; i++) {
        usage.pairs += batch->worlds[i].pair_count;
        usage.sleeping_bodies += batch->worlds[i].sleeper_count;
        usage.contacts += batch->worlds[i].contact_count - batch->worlds[i].joint_count;
    }
    return usage;
}
