/* A spring from the centre of mass to a point. */
Effect tether_effect(const Subject *body, __global const tether_keys *keys)
{
    return (Effect){.force = -keys->stiffness * offset_from(body, keys->point)};
}
