#include "engine/reorder.h"

#include "engine/grid.h"

static bool launch_move(Reorder *reorder, const Storage *storage, Move move, ShoalError *error)
{
    const Stepping unused = {0};
    if (reorder->bound_fit != storage->fit_count &&
        !storage_bind(storage, reorder->kernel, &VALUE_ARGUMENT(unused), 1, error))
        return false;
    reorder->bound_fit = storage->fit_count;
    const uint32_t slots = storage->world_count * storage->layout.body_slots;
    return kernel_bind(reorder->kernel, storage_argument_count(storage) + 1, &VALUE_ARGUMENT(move),
                       1, error) &&
           kernel_launch(storage->device, reorder->kernel, grid_group_count(storage->device, slots),
                         error);
}

bool reorder_create(Reorder *reorder, const Storage *storage, ShoalError *error)
{
    /* Particles keep hold of bodies by their slots. */
    if (!storage->sorts || storage->has_companion)
        return true;
    reorder->interval = device_limits(storage->device)->sort_interval;
    reorder->steps_left = 1; /* The first step chooses the slots. */
    /* The launch moves no world. A driver that compiles on first use does so outside the timings.
     */
    return storage_build(storage, "reorder", 0, storage_group_size(storage, &storage->layout),
                         &reorder->program, error) &&
           kernel_create(storage->device, reorder->program, "reorder_bodies", &reorder->kernel,
                         error) &&
           launch_move(reorder, storage, (Move){0}, error);
}

void reorder_free(Reorder *reorder)
{
    kernel_free(&reorder->kernel);
    program_free(&reorder->program);
}

static size_t words_of_body(const Storage *storage)
{
    size_t bytes = 0;
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_follows_body(field) && storage->buffers[field].size)
            bytes += field_info[field].item_size;
    return bytes / sizeof(uint32_t);
}

bool reorder_if_due(Reorder *reorder, Storage *storage, uint32_t steps, ShoalError *error)
{
    const bool is_due = reorder->interval && steps > reorder->steps_left;
    const uint32_t left = is_due ? reorder->interval : reorder->steps_left;
    reorder->steps_left = left > steps ? left - steps : 0;
    storage->is_reordered |= is_due;
    for (uint32_t word = 0; is_due && word < words_of_body(storage); word += MOVED_WORDS)
        for (uint32_t comes_back = 0; comes_back < 2; comes_back++)
            if (!launch_move(reorder, storage, (Move){word, comes_back, storage->world_count},
                             error))
                return false;
    return true;
}
