/* What contact and range sensors get from particles. */
#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "features/particles/swarm.h"

bool swarm_add_touches(void *context, double per_newton, double *touches, ShoalError *error)
{
    const Swarm *swarm = context;
    float *forces = swarm_read_array(swarm, SWARM_FIELD_touches, error);
    const bool ok = forces;
    for (uint32_t body = 0; ok && body < swarm->batch->body_count; body++)
        touches[body] += per_newton * forces[body];
    free(forces);
    return ok;
}

bool swarm_shorten_rays(void *context, Buffer rays, uint32_t count, Buffer distances,
                        ShoalError *error)
{
    const Swarm *swarm = context;
    const Storage *storage = &swarm->batch->storage;
    const KernelArgument arguments[] = {VALUE_ARGUMENT(swarm->plan),
                                        VALUE_ARGUMENT(swarm->batch->worlds->step),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_settled]),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_first_step]),
                                        BUFFER_ARGUMENT(swarm->buffers[SWARM_FIELD_traits]),
                                        BUFFER_ARGUMENT(storage->buffers[FIELD_position]),
                                        BUFFER_ARGUMENT(storage->buffers[FIELD_position_low]),
                                        BUFFER_ARGUMENT(storage->buffers[FIELD_orientation]),
                                        BUFFER_ARGUMENT(rays),
                                        VALUE_ARGUMENT(count),
                                        BUFFER_ARGUMENT(distances)};
    return kernel_bind(swarm->sighting, 0, arguments, COUNT_OF(arguments), error) &&
           kernel_launch(storage->device, swarm->sighting, swarm->group_count, error);
}
