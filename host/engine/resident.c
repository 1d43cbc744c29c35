#include "engine/resident.h"

#include "base/count_of.h"

enum {
    PACK_BODIES = 1024, /* Enough to fill a CPU's vectors, and little enough for its cache. */
    GAP_BODIES = 1024,  /* A page of the narrowest array. */
    GPU_GROUPS_PER_UNIT = 32,
    SMALLEST_GPU_GROUP = 32,
    LARGEST_GPU_GROUP = 256
};

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static bool runs_alone(const ShoalDevice *device)
{
    return device_limits(device)->fixed_group == 1;
}

uint32_t resident_largest_pack(const ShoalDevice *device, uint32_t world_count, uint32_t body_slots)
{
    return runs_alone(device) && body_slots < PACK_BODIES
               ? lesser(PACK_BODIES / body_slots, world_count)
               : 1;
}

uint32_t resident_group_count(const ShoalDevice *device, uint32_t world_count)
{
    const uint32_t per_unit = runs_alone(device) ? 1 : GPU_GROUPS_PER_UNIT;
    return lesser(per_unit * shoal_device_info(device)->compute_units, world_count);
}

Shelving resident_shelving(const ShoalDevice *device, uint32_t run_count, uint32_t body_slots)
{
    const uint32_t cores = shoal_device_info(device)->compute_units;
    return (Shelving){(run_count + cores - 1) / cores,
                      runs_alone(device) ? GAP_BODIES / body_slots : 0};
}

static uint32_t group_size_for(const Storage *storage)
{
    const DeviceLimits *limits = device_limits(storage->device);
    if (limits->fixed_group)
        return limits->fixed_group;
    uint32_t size = SMALLEST_GPU_GROUP;
    while (size < storage->layout.body_slots && size < LARGEST_GPU_GROUP)
        size *= 2;
    return lesser(size, limits->largest_group);
}

/* A kernel that needs many registers may be allowed a smaller group than the device's largest. */
bool resident_create(Resident *resident, const Storage *storage, ShoalError *error)
{
    for (uint32_t size = group_size_for(storage);; size /= 2) {
        if (!storage_build(storage, "resident", size, &resident->program, error) ||
            !kernel_create(storage->device, resident->program, "step_resident", &resident->kernel,
                           error))
            return false;
        if (size <= resident->kernel.largest_group || size == 1)
            return true;
        resident_free(resident);
    }
}

void resident_free(Resident *resident)
{
    kernel_free(&resident->kernel);
    program_free(&resident->program);
}

/* As few packs as will hold the worlds, rounded up so that every core gets as many. */
static uint32_t pack_count_for(const Storage *storage, uint32_t worlds)
{
    const uint32_t cores = shoal_device_info(storage->device)->compute_units;
    const uint32_t round_of_packs = cores * storage->layout.largest_pack;
    return lesser((worlds + round_of_packs - 1) / round_of_packs * cores, worlds);
}

bool resident_launch(Resident *resident, const Storage *storage, const Stepping *stepping,
                     uint32_t queued, uint32_t until_step, ShoalError *error)
{
    const Launch launch = {queued, pack_count_for(storage, queued), until_step,
                           resident->launches++ % UINT32_MAX + 1};
    const KernelArgument arguments[] = {VALUE_ARGUMENT(*stepping), VALUE_ARGUMENT(launch)};
    static const Field all[] = {SHOAL_FIELDS(FIELD_ID)};
    return storage_bind(storage, resident->kernel, all, FIELD_COUNT, error) &&
           kernel_bind(resident->kernel, FIELD_COUNT + 1, arguments, COUNT_OF(arguments), error) &&
           kernel_launch(storage->device, resident->kernel,
                         lesser(launch.pack_count, storage->group_count), error);
}
