#include "engine/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/clock.h"
#include "base/count_of.h"
#include "base/error.h"
#include "engine/capacity.h"
#include "engine/traffic.h"

/* Long enough to hide a launch's cost, and far short of a desktop driver's watchdog. */
#define LAUNCH_SECONDS 0.2
/* For one world, whose steps can turn dear without warning, as when a pile lands. */
#define LAUNCH_BODY_STEPS 250000.0

enum {
    /* In bodies. A world alone on its work-group tries every pair. */
    LARGEST_RESIDENT_WORLD = 4096,
    LARGEST_WORLD_TO_IDLE_CORES_FOR = 1024,
    /* A driver holds every launch that is queued, and the grid schedule adapts between waits. */
    MOST_QUEUED_SUBSTEPS = 128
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

static bool choose_schedule(Batch *batch, const BatchPlan *plan, ShoalError *error)
{
    static const char *const names[] = {"resident", "grid"};
    const char *wanted = getenv("SHOAL_SCHEDULE");
    const bool fills_device =
        plan->run_count >= shoal_device_info(batch->storage.device)->compute_units;
    size_t choice = plan->body_count >
                    (fills_device ? LARGEST_RESIDENT_WORLD : LARGEST_WORLD_TO_IDLE_CORES_FOR);
    if (wanted && *wanted &&
        !choice_find("SHOAL_SCHEDULE", wanted, names, COUNT_OF(names), &choice, error))
        return false;
    batch->uses_grid = choice == 1 || plan->has_companion;
    return true;
}

uint32_t batch_busy_run_count(const ShoalDevice *device, uint32_t body_count)
{
    if (body_count > LARGEST_RESIDENT_WORLD)
        return 1;
    const uint32_t slots =
        round_up(body_count + SCENERY_SLOTS, shoal_device_info(device)->vector_width);
    return resident_group_count(device, UINT32_MAX) *
           resident_largest_pack(device, UINT32_MAX, slots);
}

/* Shadows start on a block of their own, since stages take bodies by whole blocks. */
static uint32_t body_slots_for(const BatchPlan *plan, uint32_t width)
{
    const uint32_t hubs = plan->layout.hub_slots;
    const uint32_t before_scenery =
        hubs ? round_up(plan->body_count, width) + hubs : plan->body_count;
    return round_up(before_scenery + SCENERY_SLOTS, width);
}

static Layout shelve(Batch *batch, const BatchPlan *plan)
{
    Storage *storage = &batch->storage;
    const ShoalDevice *device = storage->device;
    Layout layout = plan->layout;
    layout.body_slots = body_slots_for(plan, shoal_device_info(device)->vector_width);
    layout.has_births = plan->has_births;
    if (batch->uses_grid) {
        layout.largest_pack = 1;
        batch->shelving = (Shelving){plan->run_count, 0};
        storage->group_count = grid_group_count(device, layout.body_slots);
        storage->pack_count = 1;
    } else {
        layout.largest_pack = resident_largest_pack(device, plan->run_count, layout.body_slots);
        batch->shelving = resident_shelving(device, plan->run_count, layout.body_slots);
        storage->group_count = storage->pack_count = resident_group_count(device, plan->run_count);
    }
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
    storage->sorts = batch->uses_grid;
    storage->has_substeps = plan->stepping.substeps > 1 || plan->stepping.tolerance > 0;
    storage->has_convex = plan->has_convex;
    memcpy(storage->has_hook, plan->has_hook, sizeof plan->has_hook);
    memcpy(storage->lengths, plan->lengths, sizeof plan->lengths);

    Layout layout = shelve(batch, plan), foreseen = layout;
    const double first_guess = batch->uses_grid ? 0.125 : 0.5;
    capacity_for_contacts(storage, &layout, first_guess);
    capacity_for_contacts(storage, &foreseen, fmax(plan->contacts_per_body, first_guess));
    return text_check(&plan->prelude, error) &&
           (storage->prelude =
                string_copy(plan->prelude.length ? plan->prelude.data : "", error)) &&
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
    resident_free(&batch->resident);
    grid_free(&batch->grid);
    storage_free(&batch->storage);
    shoal_device_close(batch->storage.device);
    free(batch->worlds);
    free(batch->queue);
    free(batch);
}

/* On the batch's clock. */
static uint32_t step_of(const WorldState *world)
{
    return world->step - world->lead;
}

static bool launch_resident(Batch *batch, uint32_t queued, uint32_t until_step, ShoalError *error)
{
    Storage *storage = &batch->storage;
    return buffer_write(storage->device, storage->buffers[FIELD_queue], batch->queue,
                        queued * sizeof *batch->queue, error) &&
           resident_launch(&batch->resident, storage, &batch->stepping, queued, until_step, error);
}

/* Repeated steps use attempts up, and what is left is queued after the next look. */
static bool launch_grid(Batch *batch, uint32_t queued, uint32_t until_step, ShoalError *error)
{
    bool ok = grid_bind(&batch->grid, &batch->storage, &batch->stepping, error);
    for (uint32_t i = 0, substeps = 0; i < queued; i++) {
        const WorldState *world = &batch->worlds[batch->queue[i]];
        const Turn turn = {batch->queue[i], until_step, .refinement = world->refinement};
        Stepping slice = batch->stepping;
        slice.substeps = substeps_in_slice(slice.substeps, turn.refinement);
        slice.iterations = iterations_at(turn.refinement.iteration_rung);
        uint64_t progress = ((uint64_t)step_of(world) << MOST_HALVINGS) + world->progress;
        do {
            ok = ok && grid_queue_slice(&batch->grid, &batch->storage, &slice, turn, error);
            if ((substeps += slice.substeps * push_sweeps(&slice)) >= MOST_QUEUED_SUBSTEPS)
                return ok;
            progress += 1u << (MOST_HALVINGS - turn.refinement.halvings);
        } while (progress >> MOST_HALVINGS < until_step);
    }
    return ok;
}

static bool launch(Batch *batch, uint32_t queued, uint32_t until_step, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const Buffer worlds = storage->buffers[FIELD_worlds];
    storage_outdate_copies(storage);
    return (batch->uses_grid ? launch_grid : launch_resident)(batch, queued, until_step, error) &&
           buffer_read(storage->device, worlds, batch->worlds, worlds.size, error);
}

/* Launches no step, so that a driver which compiles on first use does so outside the timings. */
bool batch_start(Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    return storage_upload(storage, error) &&
           (batch->uses_grid ? grid_create(&batch->grid, storage, error)
                             : resident_create(&batch->resident, storage, error)) &&
           launch(batch, 1, 0, error);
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
        return !batch->uses_grid || grid_adapt(&batch->grid, storage, packs, error);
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

static bool check_ends(const Batch *batch, ShoalError *error)
{
    for (uint32_t run = 0; run < batch->run_count; run++) {
        const WorldState *world = &batch->worlds[batch_world(batch, run)];
        if (world->end == END_NOT_FINITE)
            error_set(error, SHOAL_FAILURE,
                      "a body's position or speed is no longer finite after step %u; try a smaller "
                      "timestep or weaker forces",
                      world->step);
        else if (world->end == END_UNSOLVED)
            error_set(
                error, SHOAL_FAILURE,
                "step %u cannot be solved: even at the solver's finest, bodies would overlap or "
                "joints open by more than the tolerance of %g%%. Look for a jointed body that "
                "starts inside another, a kinematic body that crushes something, or joints that "
                "contradict each other. With tolerance=0 they yield instead",
                world->step + 1, 100.0 * batch->stepping.tolerance);
        else if (world->end == END_OUTRUN)
            error_set(error, SHOAL_FAILURE,
                      "after step %u, particles are driven too fast to follow even with 256 times "
                      "the planned substeps. Slow what drives them, or try a larger "
                      "particle_spacing or a smaller timestep",
                      world->step);
        else if (world->end == END_CRUSHED)
            error_set(error, SHOAL_FAILURE,
                      "after step %u, a body crushes particles that have no way out, even with 256 "
                      "times the planned substeps. Look for a kinematic body that closes on them. "
                      "With tolerance=0 they yield instead",
                      world->step);
        else if (world->end == END_TORN)
            error_set(
                error, SHOAL_FAILURE,
                "after step %u, something would tear through cloth, rope or a soft body. Look "
                "for a kinematic body or a motor that drives on into it, or raise its "
                "stiffness. With tolerance=0 it passes through instead",
                world->step);
        else
            continue;
        if (batch->run_count > 1)
            error_prefix(error, "run %u", run);
        return false;
    }
    return true;
}

static bool advance_to(Batch *batch, uint32_t step, ShoalError *error)
{
    for (uint32_t queued; (queued = queue_worlds_before(batch, step)) > 0;) {
        batch->is_broken = !launch(batch, queued, step, error) || !review_launch(batch, error);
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
    return buffer_write(storage->device, worlds, batch->worlds, worlds.size, error);
}

/* A short launch is a poor guide to a long one, so each is at most twice the last. Steps are shared
 * out evenly, or a small remainder would hold the next launches back. */
static uint32_t launch_length(const Batch *batch, uint32_t queued, uint32_t steps_left)
{
    const double affordable = fmin(LAUNCH_SECONDS * batch->world_steps_a_second / queued,
                                   LAUNCH_BODY_STEPS / batch->storage.layout.body_slots);
    const double longest = fmax(floor(fmin(affordable, 2.0 * batch->last_launch_length)), 1.0);
    return (uint32_t)ceil(steps_left / ceil(steps_left / longest));
}

bool batch_step(Batch *batch, uint64_t steps, ShoalError *error)
{
    if (!batch_check_sound(batch, error))
        return false;
    const uint32_t goal =
        steps < BATCH_MAX_STEPS - batch->step ? batch->step + (uint32_t)steps : BATCH_MAX_STEPS;
    for (uint32_t queued; (queued = queue_worlds_before(batch, goal)) > 0;) {
        const uint32_t length = launch_length(batch, queued, goal - batch->step);
        batch->last_launch_length = length;
        const double start = clock_seconds();
        if (!advance_to(batch, batch->step + length, error))
            return false;
        const double seconds = clock_seconds() - start;
        batch->wall_seconds += seconds;
        const ShoalUsage usage = batch_usage(batch);
        batch->traffic_bytes +=
            length * traffic_of_step(&batch->stepping,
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
    const Buffer worlds = batch->storage.buffers[FIELD_worlds];
    batch->worlds[batch_world(batch, run)].spring = spring;
    return buffer_write(batch->storage.device, worlds, batch->worlds, worlds.size, error);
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
        .schedule = batch->uses_grid ? "grid" : "resident",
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
