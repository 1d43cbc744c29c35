/* A force and a torque that turn with their body. */
#include "features/forces/law.cl"

INLINE Effect thruster_effect(const Subject *body, __global const thruster_keys *keys)
{
    const float3 force = rotated(body->frame, keys->force);
    return (Effect){.force = force,
                    .torque = rotated(body->frame, keys->torque) +
                              cross_product(force, offset_from(body, keys->position))};
}
