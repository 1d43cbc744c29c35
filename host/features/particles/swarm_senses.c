/* What contact and range sensors get from particles. */
#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "features/particles/swarms.h"

bool swarms_add_touches(void *context, uint32_t world, double per_newton, double *touches,
                        ShoalError *error)
{
    const Swarm *swarm = &((const Swarms *)context)->each[world];
    float *forces = swarm_read_array(swarm, SWARM_FIELD_touches, error);
    const bool ok = forces;
    for (uint32_t body = 0; ok && body < swarm->batch->body_count; body++)
        touches[body] += per_newton * forces[body];
    free(forces);
    return ok;
}

static bool shorten_rays(const Swarm *swarm, Kernel sighting, Buffer rays, uint32_t count,
                         uint32_t stride, Buffer distances, ShoalError *error)
{
    const Storage *storage = &swarm->batch->storage;
    const uint32_t first_body = swarm->world * storage->layout.body_slots;
    const uint32_t first_ray = swarm->world * count, first_given = swarm->world * stride;
    const KernelArgument arguments[] = {VALUE_ARGUMENT(swarm->batch->stepping),
                                        VALUE_ARGUMENT(swarm->plan),
                                        VALUE_ARGUMENT(swarm->batch->worlds[swarm->world].step),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_settled]),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_first_step]),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_traits]),

                                        BUFFER_ARGUMENT(rays),
                                        VALUE_ARGUMENT(count),
                                        BUFFER_ARGUMENT(distances),
                                        VALUE_ARGUMENT(first_body),
                                        VALUE_ARGUMENT(first_ray),
                                        VALUE_ARGUMENT(first_given)};
    return storage_bind(storage, sighting, arguments, COUNT_OF(arguments), error) &&
           kernel_launch(storage->device, sighting, swarm->group_count, error);
}

bool swarms_shorten_rays(void *context, Buffer rays, uint32_t count, uint32_t stride,
                         Buffer distances, ShoalError *error)
{
    const Swarms *swarms = context;
    for (uint32_t i = 0; i < swarms->count; i++)
        if (!shorten_rays(&swarms->each[i], swarms->sighting, rays, count, stride, distances,
                          error))
            return false;
    return true;
}
