#include "control/modules/ray_caster.h"

#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"

enum {
    GPU_GROUP_SIZE = 32
};

static bool build(RayCaster *caster, const Storage *storage, ShoalError *error)
{
    const uint32_t fixed = device_limits(storage->device)->fixed_group;
    return (caster->program.handle ||
            storage_build(storage, "rangefinders", 0, fixed ? fixed : GPU_GROUP_SIZE,
                          &caster->program, error)) &&
           (caster->kernel.handle ||
            kernel_create(storage->device, caster->program, "cast_rays", &caster->kernel, error));
}

static bool fit(ShoalDevice *device, Buffer *buffer, size_t size, ShoalError *error)
{
    if (buffer->handle && buffer->size == size)
        return true;
    buffer_free(buffer);
    return buffer_create(device, size, buffer, error);
}

bool caster_load(RayCaster *caster, const Batch *batch, Volley volley, const SensorRay *rays,
                 ShoalError *error)
{
    ShoalDevice *device = batch->storage.device;
    const size_t total = (size_t)volley.world_count * volley.count;
    if (total > INT32_MAX)
        return BAD_INPUT(error, "%zu rays are too many for one call; cast fewer at a time", total);
    caster->volley = volley;
    free(caster->results);
    return (caster->results = allocate(total, sizeof *caster->results, error)) &&
           build(caster, &batch->storage, error) &&
           fit(device, &caster->rays, (volley.stride ? total : volley.count) * sizeof *rays,
               error) &&
           fit(device, &caster->hits, total * sizeof(RayHit), error) &&
           fit(device, &caster->distances, total * sizeof(float), error) &&
           buffer_write(device, caster->rays, rays, caster->rays.size, error);
}

static bool meet_particles(RayCaster *caster, const Batch *batch, ShoalError *error)
{
    const Companion *companion = &batch->grid.companion;
    const size_t size = caster->distances.size;
    float *distances = allocate(size, 1, error);
    const bool ok = distances &&
                    companion->shorten_rays(companion->context, caster->rays, caster->volley.count,
                                            caster->volley.stride, caster->distances, error) &&
                    buffer_read(batch->storage.device, caster->distances, distances, size, error);
    for (size_t i = 0; ok && i < size / sizeof *distances; i++)
        if (distances[i] < caster->results[i].distance)
            caster->results[i] = (RayHit){distances[i], RAY_MET_PARTICLES};
    free(distances);
    return ok;
}

bool caster_cast(RayCaster *caster, Batch *batch, ShoalError *error)
{
    Storage *storage = &batch->storage;
    const Volley *volley = &caster->volley;
    const KernelArgument arguments[] = {
        VALUE_ARGUMENT(batch->stepping),     BUFFER_ARGUMENT(caster->rays),
        VALUE_ARGUMENT(volley->count),       VALUE_ARGUMENT(volley->stride),
        VALUE_ARGUMENT(volley->first_world), VALUE_ARGUMENT(volley->world_count),
        BUFFER_ARGUMENT(caster->hits),       BUFFER_ARGUMENT(caster->distances)};
    const size_t groups = grid_group_count(storage->device, volley->world_count * volley->count);
    return storage_flush(storage, error) &&
           storage_bind(storage, caster->kernel, arguments, COUNT_OF(arguments), error) &&
           kernel_launch(storage->device, caster->kernel, groups, error) &&
           buffer_read(storage->device, caster->hits, caster->results, caster->hits.size, error) &&
           (!batch->grid.companion.context || meet_particles(caster, batch, error));
}

void caster_free(RayCaster *caster)
{
    kernel_free(&caster->kernel);
    program_free(&caster->program);
    buffer_free(&caster->rays);
    buffer_free(&caster->hits);
    buffer_free(&caster->distances);
    free(caster->results);
    *caster = (RayCaster){0};
}
