/* The floor, the lid and the walls of a world, which are numbered in that order. */
#include "core/state.cl"

INLINE uint boundary_slot(const State *s, uint world, uint number)
{
    return scenery_slot(s, world, min(number, (uint)SCENERY_WALL));
}

INLINE bool is_round_wall(const State *s, uint slot)
{
    return s->shape[slot].w > 0.0f;
}

/* For any but a round wall: the normal into the open, and the plane's place along it. */
INLINE float4 plane_of_boundary(const State *s, uint slot, uint number)
{
    const float4 shape = s->shape[slot];
    if (shape.w == 0.0f)
        return (float4)(shape.xyz, shape.z * s->position[slot].z);
    const uint side = number - SCENERY_WALL;
    const float sign = side & 1 ? -1.0f : 1.0f;
    return side & 2 ? (float4)(0.0f, sign, 0.0f, -shape.y) : (float4)(sign, 0.0f, 0.0f, -shape.x);
}

INLINE uint keyed_boundary(uint key)
{
    return key & 7;
}
