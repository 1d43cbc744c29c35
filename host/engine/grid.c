#include "engine/grid.h"

#include "base/count_of.h"

enum {
    CPU_GROUPS_PER_CORE = 4, /* So that a core which starts late takes fewer. */
    CPU_DUE_SLOTS = 4096,
    GPU_GROUPS_PER_UNIT = 16,
    GPU_GROUP_SIZE = 128,
    GPU_DUE_SLOTS = 1024,
    BODIES_PER_GROUP = 64, /* At least. */
    /* With fewer rows or bodies, a launch costs more than sharing them out saves. */
    CPU_WIDE_ROWS = 2048,
    GPU_WIDE_ROWS = 512,
    BODIES_PER_ROW = 4,
    MOST_WIDE_COLOURS = 256,
    FIRST_WIDE_ROUNDS = 16,
    FIRST_WIDE_COLOURS = 12
};

#define FIELD_LIST(name, binds) static const Field name##_fields[] = {binds(FIELD_ID)};
GRID_KERNELS(FIELD_LIST)

#define KERNEL_ROW(name, binds) {"grid_" #name, name##_fields, COUNT_OF(name##_fields)},
static const struct {
    const char *name;
    const Field *fields;
    size_t field_count;
} kernels[GRID_KERNEL_COUNT] = {GRID_KERNELS(KERNEL_ROW)};

uint32_t grid_group_count(const ShoalDevice *device, uint32_t body_slots)
{
    const uint32_t units = shoal_device_info(device)->compute_units;
    /* One short of even shares, which PoCL splits more evenly among the cores. */
    const uint32_t most = device_limits(device)->fixed_group == 1 ? units * CPU_GROUPS_PER_CORE - 1
                                                                  : units * GPU_GROUPS_PER_UNIT;
    const uint32_t useful = body_slots / BODIES_PER_GROUP + 2;
    return useful < most ? useful : most;
}

uint32_t grid_due_slots(const ShoalDevice *device)
{
    return device_limits(device)->fixed_group == 1 ? CPU_DUE_SLOTS : GPU_DUE_SLOTS;
}

/* Lowers `fits` to the largest group that every kernel allows. */
static bool create_kernels(Grid *grid, const Storage *storage, uint32_t *fits, ShoalError *error)
{
    if (!storage_build(storage, "grid", *fits, &grid->program, error))
        return false;
    for (size_t i = 0; i < GRID_KERNEL_COUNT; i++) {
        if (!kernel_create(storage->device, grid->program, kernels[i].name, grid->kernels + i,
                           error))
            return false;
        while (*fits > 1 && *fits > grid->kernels[i].largest_group)
            *fits /= 2;
    }
    return true;
}

bool grid_create(Grid *grid, const Storage *storage, ShoalError *error)
{
    const DeviceLimits *limits = device_limits(storage->device);
    uint32_t size = limits->fixed_group ? limits->fixed_group : GPU_GROUP_SIZE;
    while (size > limits->largest_group)
        size /= 2;
    grid->wide_rounds = FIRST_WIDE_ROUNDS;
    grid->wide_colours = FIRST_WIDE_COLOURS;
    while (create_kernels(grid, storage, &size, error)) {
        if (size == grid->program.group_size)
            return true;
        grid_free(grid);
    }
    return false;
}

void grid_free(Grid *grid)
{
    for (size_t i = 0; i < GRID_KERNEL_COUNT; i++)
        kernel_free(grid->kernels + i);
    program_free(&grid->program);
}

bool grid_bind(const Grid *grid, const Storage *storage, const Stepping *stepping,
               ShoalError *error)
{
    for (size_t i = 0; i < GRID_KERNEL_COUNT; i++)
        if (!storage_bind(storage, grid->kernels[i], kernels[i].fields, kernels[i].field_count,
                          error) ||
            !kernel_bind(grid->kernels[i], kernels[i].field_count + 1, &VALUE_ARGUMENT(*stepping),
                         1, error))
            return false;
    return !grid->companion.context || grid->companion.bind(grid->companion.context, error);
}

/* A step being queued. A failure is sticky, so the step reads as a plain list of launches. */
typedef struct Step {
    const Grid *grid;
    const Storage *storage;
    const Stepping *stepping;
    Turn turn;
    ShoalError *error;
    bool has_failed;
} Step;

static void launch(Step *step, GridKernel which, uint32_t groups)
{
    const Kernel kernel = step->grid->kernels[which];
    step->has_failed = step->has_failed ||
                       !kernel_bind(kernel, kernels[which].field_count + 2,
                                    &VALUE_ARGUMENT(step->turn), 1, step->error) ||
                       !kernel_launch(step->storage->device, kernel, groups, step->error);
}

static void wide(Step *step, GridKernel which)
{
    launch(step, which, step->storage->group_count);
}

static void narrow(Step *step, GridKernel which)
{
    launch(step, which, 1);
}

/* Each of a kernel's first `count` colours, rounds or parts in turn. */
static void wide_each(Step *step, GridKernel which, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        step->turn.first = i;
        step->turn.end = i + 1;
        wide(step, which);
    }
}

static void wide_then_narrow(Step *step, GridKernel which, uint32_t wide_count)
{
    wide_each(step, which, wide_count);
    step->turn.first = wide_count;
    step->turn.end = ALL_THE_REST;
    narrow(step, which);
}

static void narrow_then_wide(Step *step, GridKernel which, uint32_t wide_count)
{
    step->turn.first = wide_count;
    step->turn.end = ALL_THE_REST;
    narrow(step, which);
    for (uint32_t i = wide_count; i-- > 0;) {
        step->turn.first = i;
        step->turn.end = i + 1;
        wide(step, which);
    }
}

static void queue_broad_phase(Step *step)
{
    wide(step, GRID_survey_reaches);
    narrow(step, GRID_plan_levels);
    wide(step, GRID_count_cells);
    wide(step, GRID_sum_cells);
    wide(step, GRID_scan_cells);
    wide(step, GRID_sort_bodies);
    wide(step, GRID_find_pairs);
}

static void queue_rows(Step *step)
{
    wide(step, GRID_find_contacts);
    wide(step, GRID_recall_contacts);
    wide_then_narrow(step, GRID_colour_contacts, step->grid->wide_rounds);
    wide(step, GRID_count_colours);
    narrow(step, GRID_lay_out_colours);
    wide(step, GRID_assign_rows);
    wide(step, GRID_prepare_rows);
}

static void queue_sweep(Step *step, uint32_t number)
{
    const SolverSweep sweep = sweep_at(step->stepping, number);
    const GridKernel which = sweep.pass == PASS_WARM   ? GRID_warm_start_rows
                             : sweep.pass == PASS_LEAP ? GRID_leap_rows
                                                       : GRID_solve_rows;
    step->turn.sweep = number;
    (sweep.is_backward ? narrow_then_wide : wide_then_narrow)(step, which,
                                                              step->grid->wide_colours);
    if (step->storage->layout.gear_slots)
        wide(step, GRID_solve_gears);
    if (step->storage->layout.hub_slots) {
        wide(step, GRID_sum_hub_pushes);
        wide(step, GRID_merge_hubs);
    }
    if (sweep.pass == PASS_WARM)
        wide(step, GRID_precess_bodies);
    if (sweep.closes_push)
        wide(step, GRID_advance_bodies);
}

static void queue_companion(Step *step, Moment moment, uint32_t substep)
{
    const Companion *companion = &step->grid->companion;
    step->has_failed = step->has_failed || (companion->context &&
                                            !companion->queue(companion->context, step->turn.world,
                                                              moment, substep, step->error));
}

static void queue_substep(Step *step, uint32_t substep)
{
    step->turn.substep = substep;
    queue_companion(step, MOMENT_SUBSTEP, substep);
    if (step->grid->companion.moves_alone)
        return;
    if (step->stepping->has_restitution)
        wide(step, GRID_aim_rebounds);
    wide(step, GRID_accelerate_bodies);
    for (uint32_t number = !takes_warm_sweep(step->stepping, substep);
         number < sweeps_in_substep(step->stepping); number++)
        queue_sweep(step, number);
}

bool grid_queue_slice(const Grid *grid, const Storage *storage, const Stepping *stepping, Turn turn,
                      ShoalError *error)
{
    Step step = {grid, storage, stepping, turn, error, false};
    step.turn.is_narrow = grid->solves_in_one_group && !grid->companion.context;
    narrow(&step, GRID_open_step);
    if (storage->has_hook[HOOK_BEFORE_SLICE])
        wide(&step, GRID_before_slice);
    wide(&step, GRID_begin_bodies);
    queue_broad_phase(&step);
    queue_rows(&step);
    if (step.turn.is_narrow)
        narrow(&step, GRID_take_substeps);
    else
        for (uint32_t substep = 0; substep < stepping->substeps; substep++)
            queue_substep(&step, substep);
    if (stepping->tolerance > 0) {
        wide(&step, GRID_read_gauges);
        narrow(&step, GRID_judge_slice);
        queue_companion(&step, MOMENT_JUDGED, stepping->substeps);
        wide(&step, GRID_restore_impulses);
    }
    wide(&step, GRID_remember_contacts);
    wide(&step, GRID_finish_bodies);
    if (storage->layout.can_sleep)
        wide_each(&step, GRID_find_islands, ISLAND_PARTS);
    queue_companion(&step, MOMENT_SOLVED, stepping->substeps);
    narrow(&step, GRID_close_step);
    queue_companion(&step, MOMENT_CLOSED, stepping->substeps);
    if (storage->has_hook[HOOK_AFTER_STEP])
        wide_then_narrow(&step, GRID_after_step, 1);
    return !step.has_failed;
}

static uint32_t rows_in(const Colour *colour)
{
    return colour->end_row - colour->first_row + colour->end_joint_row -
           colour->bucket_row[JOINT_BUCKET];
}

bool grid_adapt(Grid *grid, const Storage *storage, const PackState *pack, ShoalError *error)
{
    Colour colours[MOST_WIDE_COLOURS];
    const Buffer buffer = storage->buffers[FIELD_colours];
    const size_t size = buffer.size < sizeof colours ? buffer.size : sizeof colours;
    if (!buffer_read(storage->device, buffer, colours, size, error))
        return false;
    const bool has_one_core =
        shoal_device_info(storage->device)->compute_units == 1 && grid->program.group_size == 1;
    const uint32_t wide_rows = grid->program.group_size == 1 ? CPU_WIDE_ROWS : GPU_WIDE_ROWS;
    grid->wide_rounds = has_one_core ? 0 : pack->busy_rounds;
    grid->wide_colours = 0;
    for (uint32_t i = 0; !has_one_core && i < pack->colour_count && i < size / sizeof *colours; i++)
        if (rows_in(&colours[i]) >= wide_rows)
            grid->wide_colours = i + 1;
    grid->solves_in_one_group =
        has_one_core ||
        (grid->wide_colours == 0 && storage->layout.body_slots <= BODIES_PER_ROW * wide_rows);
    return true;
}
