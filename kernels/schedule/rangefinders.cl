/* Range sensors, which are cast between steps and only when a mind asks. */
#define GRID
#include "collide/ray.cl"
#include "core/rotation.cl"
#include "features/joints/kinship.cl"
#include "shared/ray.h"

INLINE float cast(const State *s, uint world, SensorRay ray)
{
    const uint holder = body_slot(s, world, ray.body);
    const uint ground = scenery_slot(s, world, SCENERY_FLOOR);
    const float3 arm = rotated(s->orientation[holder], ray.origin.xyz);
    const float3 origin = s->position[holder].xyz + arm;
    const float3 heading = rotated(s->orientation[holder], ray.direction.xyz);
    float range = ray.origin.w;
    if (s->settings[world].boundary_count)
        range = ray_to_body(s, ground, offset_between(s, ground, holder) - arm, heading, range);
    for (uint first = first_body(s, world); first < end_body(s, world); first += WIDTH)
        for (uint lanes = balls_in_sight(s, first, origin, heading, ray.origin.w); lanes;) {
            const uint body = first + take_lane(&lanes), own = body - first_body(s, world);
            if ((own < ray.first_unseen || own >= ray.end_unseen) && !is_ghost(s, world, body))
                range = ray_to_body(s, body, offset_between(s, body, holder) - arm, heading, range);
        }
    return range;
}

__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
cast_rays(STATE_PARAMETERS(SHOAL_FIELDS), __global const SensorRay *rays, uint ray_count,
          uint world_count, __global float *distances)
{
    const State state = STATE_OF_PARAMETERS(SHOAL_FIELDS);
    FOR_EACH_ITEM (item, 0, world_count * ray_count)
        distances[item] = cast(&state, item / ray_count, rays[item % ray_count]);
}
