/* An opening that draws the fluid in from the half of space in front of it. */
#include "features/forces/law.cl"

INLINE Effect sink_effect(const Subject *body, __global const sink_keys *keys)
{
    const float3 apart = offset_from(body, keys->position);
    if (dot_product(apart, rotated(body->frame, keys->normal)) < 0.0f)
        return (Effect){(float3)(0.0f)};
    const float distance = max(length_of(apart), body->radius), narrowing = keys->radius / distance;
    return (Effect){.flow = apart * (-0.5f * keys->flow * narrowing * narrowing / distance)};
}
