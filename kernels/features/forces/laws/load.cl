/* A force and a torque along the axes of the world. */
#include "features/forces/law.cl"

INLINE Effect load_effect(const Subject *body, __global const load_keys *keys)
{
    return (Effect){.force = keys->force + body->mass * keys->acceleration, .torque = keys->torque};
}
