/* A spring from the centre of mass to a point. */
#include "features/forces/law.cl"

INLINE Effect tether_effect(const Subject *body, __global const tether_keys *keys)
{
    return (Effect){.force = -keys->stiffness * offset_from(body, keys->point)};
}
