#include "engine/grid.h"

#include <string.h>

#include "base/count_of.h"
#include "engine/packs.h"

enum {
    GPU_GROUPS_PER_UNIT = 8,
    BODIES_PER_GROUP = 64, /* At least. */
    /* With fewer rows, a launch costs more than sharing them out saves. */
    CPU_WIDE_ROWS = 2048,
    GPU_WIDE_ROWS = 512,
    MOST_WIDE_COLOURS = 256,
    FIRST_WIDE_ROUNDS = 16,
    FIRST_WIDE_COLOURS = 12
};

#define KERNEL_NAME(kernel, unused) "step_" #kernel,
static const char *const kernel_names[] = {STEP_KERNELS(KERNEL_NAME, )};

#define ITS_PROGRAM(kernel, number) number,
static const uint32_t program_of_kernel[] = {KERNELS_0(ITS_PROGRAM, 0) KERNELS_1(
    ITS_PROGRAM, 1) KERNELS_2(ITS_PROGRAM, 2) KERNELS_3(ITS_PROGRAM, 3)};

#define PHASE_NAME(name) #name,
static const char *const phase_names[] = {STEP_PHASES(PHASE_NAME)};

#define ONE_MORE(name) +1 /* NOLINT(bugprone-macro-parentheses): a term of a sum. */
#define PHASES_IN(kernel, X) 0 PHASES_##kernel(X),
static const uint32_t phases_in_kernel[] = {STEP_KERNELS(PHASES_IN, ONE_MORE)};

uint32_t grid_group_count(const ShoalDevice *device, uint32_t body_slots)
{
    const uint32_t units = shoal_device_info(device)->compute_units;
    const uint32_t most = !has_cpu_form(device) ? units * GPU_GROUPS_PER_UNIT
                          : units > 1           ? units * PARTS_PER_CORE
                                                : 1;
    uint32_t useful = body_slots / BODIES_PER_GROUP + 2;
    if (has_cpu_form(device) && useful > PARTS_PER_CORE)
        useful -= useful % PARTS_PER_CORE;
    return useful < most ? useful : most;
}

static size_t kernel_count(const Grid *grid)
{
    return grid->group_size == 1 ? 1 : STEP_KERNEL_COUNT;
}

static size_t kernel_of(const Grid *grid, uint32_t phase)
{
    size_t kernel = 0;
    while (kernel + 1 < kernel_count(grid) && phase >= phases_in_kernel[kernel])
        phase -= phases_in_kernel[kernel++];
    return kernel;
}

bool grid_can_join(const Grid *grid, Phase one, Phase other)
{
    return kernel_of(grid, one) == kernel_of(grid, other);
}

static bool create_cpu_kernel(Grid *grid, const Storage *storage, ShoalError *error)
{
    return storage_build(storage, storage->sorts ? "crew" : "resident", 0, 1, grid->programs,
                         error) &&
           kernel_create(storage->device, grid->programs[0],
                         storage->sorts ? "step_crew" : "step_resident", grid->kernels, error);
}

/* Lowers `fits` to the largest group that every kernel allows. */
static bool create_gpu_kernels(Grid *grid, const Storage *storage, uint32_t *fits,
                               ShoalError *error)
{
    for (size_t i = 0; i < STEP_KERNEL_COUNT; i++) {
        if ((i == KERNEL_convex || i == KERNEL_bids || i == KERNEL_events) &&
            !storage_is_elaborate(storage))
            continue;
        Program *program = grid->programs + program_of_kernel[i];
        if ((!program->handle && !storage_build(storage, "launches", program_of_kernel[i],
                                                grid->group_size, program, error)) ||
            !kernel_create(storage->device, *program, kernel_names[i], grid->kernels + i, error))
            return false;
        while (*fits > 2 && *fits > grid->kernels[i].largest_group)
            *fits /= 2;
    }
    return true;
}

bool grid_create(Grid *grid, const Storage *storage, ShoalError *error)
{
    uint32_t size = storage_group_size(storage, &storage->layout);
    grid->wide_rounds = storage->group_count > 1 ? FIRST_WIDE_ROUNDS : 0;
    grid->wide_colours = storage->group_count > 1 ? FIRST_WIDE_COLOURS : 0;
    while (size != grid->group_size) {
        grid_free(grid);
        grid->group_size = size;
        if (!(size == 1 ? create_cpu_kernel(grid, storage, error)
                        : create_gpu_kernels(grid, storage, &size, error)))
            return false;
    }
    return true;
}

void grid_free(Grid *grid)
{
    for (size_t i = 0; i < STEP_KERNEL_COUNT; i++)
        kernel_free(grid->kernels + i);
    for (size_t i = 0; i < STEP_PROGRAM_COUNT; i++)
        program_free(grid->programs + i);
}

bool grid_bind(Grid *grid, const Storage *storage, const Stepping *stepping, ShoalError *error)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): kernels see its bits. */
    const bool is_same = !memcmp(&grid->bound_stepping, stepping, sizeof *stepping);
    if (is_same && grid->bound_fit == storage->fit_count)
        return true;
    for (size_t i = 0; i < kernel_count(grid); i++)
        if (grid->kernels[i].handle &&
            !storage_bind(storage, grid->kernels[i], &VALUE_ARGUMENT(*stepping), 1, error))
            return false;
    grid->bound_fit = storage->fit_count;
    grid->bound_stepping = *stepping;
    return true;
}

/* A crew's cores wait for each other in memory, which only a CPU allows. */
static uint32_t crew_size(const Storage *storage, Turn turn)
{
    const ShoalDeviceInfo *info = shoal_device_info(storage->device);
    if (turn.parts == 1 || strcmp(info->kind, "cpu") != 0)
        return 1;
    return info->compute_units < storage->group_count ? info->compute_units : storage->group_count;
}

bool grid_launch(Grid *grid, const Storage *storage, Launch launch, Turn turn, ShoalError *error)
{
    launch.number = grid->launches++ % UINT32_MAX + 1;
    launch.group_count = storage->group_count;
    launch.seats = crew_size(storage, turn);
    const uint32_t cores =
        launch.pack_count < storage->pack_count ? launch.pack_count : storage->pack_count;
    /* With one group for each, PoCL may give a thread two and leave another asleep. */
    const uint32_t groups = kernel_count(grid) > 1 ? launch.pack_count * turn.parts
                            : storage->sorts       ? 2 * launch.seats - 1
                                                   : cores;
    Kernel kernel = grid->kernels[kernel_of(grid, turn.phase)];
    kernel.label = turn.phase < PHASE_COUNT ? phase_names[turn.phase] : NULL;
    const KernelArgument arguments[] = {VALUE_ARGUMENT(launch), VALUE_ARGUMENT(turn)};
    return kernel_bind(kernel, storage_argument_count(storage) + 1, arguments, COUNT_OF(arguments),
                       error) &&
           kernel_launch(storage->device, kernel, groups, error);
}

bool grid_adapt(Grid *grid, const Storage *storage, const PackState *pack, ShoalError *error)
{
    if (storage->group_count == 1)
        return true;
    Colour colours[MOST_WIDE_COLOURS];
    const Buffer buffer = storage->buffers[FIELD_colours];
    const size_t size = buffer.size < sizeof colours ? buffer.size : sizeof colours;
    if (!buffer_read(storage->device, buffer, colours, size, error))
        return false;
    const uint32_t wide_rows = has_cpu_form(storage->device) ? CPU_WIDE_ROWS : GPU_WIDE_ROWS;
    const uint32_t regions = has_cpu_form(storage->device) ? pack->region_count : 1;
    grid->wide_rounds = pack->busy_rounds;
    grid->wide_colours = 0;
    for (uint32_t i = 0; i < pack->colour_count && i < size / sizeof *colours; i++)
        if (rows_in_colour(colours[i]) * (i < MASK_COLOURS ? regions : 1) >= wide_rows)
            grid->wide_colours = i + 1;
    return true;
}
