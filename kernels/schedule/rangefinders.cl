/* Rays, which are cast between steps and only when a mind or a user asks. */
#define GRID
#include "collide/container.cl"
#include "collide/lattice.cl"
#include "collide/ray.cl"
#include "core/rotation.cl"
#include "features/joints/kinship.cl"
#include "shared/ray.h"

/* From inside. */
INLINE float ray_to_wall(const State *s, uint world, uint number, float3 origin, float3 heading)
{
    const uint slot = boundary_slot(s, world, number);
    if (!is_round_wall(s, slot)) {
        const float4 plane = plane_of_boundary(s, slot, number);
        return entry_of(span_below(dot(origin, plane.xyz) - plane.w, dot(heading, plane.xyz)));
    }
    const float radius = s->shape[slot].w, across = dot(heading.xy, heading.xy),
                outward = dot(origin.xy, heading.xy);
    const float room = max(radius * radius - dot(origin.xy, origin.xy), 0.0f);
    return across > TINY ? (sqrt(outward * outward + across * room) - outward) / across : FAR;
}

/* A locked module does not see its own cell. */
INLINE float ray_to_structure(const State *s, uint world, uint holder, float3 origin,
                              float3 heading, float range)
{
    const uint part = scenery_slot(s, world, SCENERY_STRUCTURE);
    for (uint i = 0; !s->tanks[world].release_step && i < s->tanks[world].placed; i++) {
        const float3 centre = cell_centre(s, world, locks_of(s, world)[i].cell);
        if (s->role[holder] != ROLE_ABSENT || holder >= end_body(s, world) ||
            any(fabs(centre - s->position[holder].xyz) > 0.5f * cell_edges(s, world)))
            range = ray_to_body(s, part, centre - origin, heading, range);
    }
    return range;
}

/* Of two that are as near, the order of the slots must not decide. */
INLINE RayHit nearer(RayHit hit, float distance, int target)
{
    const bool wins_tie =
        distance == hit.distance && hit.target >= 0 && target >= 0 && target < hit.target;
    return distance < hit.distance || wins_tie ? (RayHit){distance, target} : hit;
}

INLINE RayHit cast(const State *s, uint world, SensorRay ray)
{
    const uint holder = body_slot(s, world, ray.body);
    const uint ground = scenery_slot(s, world, SCENERY_FLOOR);
    const float3 arm = rotated(s->orientation[holder], ray.origin.xyz);
    const float3 origin = s->position[holder].xyz + arm;
    const float3 heading = rotated(s->orientation[holder], ray.direction.xyz);
    const float range = ray.origin.w;
    RayHit hit = {range, RAY_MET_NOTHING};
    if (s->settings[world].boundary_count)
        hit = nearer(
            hit, ray_to_floor(s, ground, offset_between(s, ground, holder) - arm, heading, range),
            RAY_MET_BOUNDARY);
    for (uint number = SCENERY_LID; number < s->settings[world].boundary_count; number++)
        hit = nearer(hit, ray_to_wall(s, world, number, origin, heading), RAY_MET_BOUNDARY);
    for (uint first = first_body(s, world); first < end_body(s, world); first += WIDTH)
        for (uint lanes = balls_in_sight(s, first, origin, heading, range); lanes;) {
            const uint body = first + take_lane(&lanes), own = number_of(s, world, body);
            if ((own < ray.first_unseen || own >= ray.end_unseen) && !is_ghost(s, world, body))
                hit = nearer(hit,
                             ray_to_body(s, body, offset_between(s, body, holder) - arm, heading,
                                         min(range, 1.001f * hit.distance + TINY)),
                             own);
        }
    if (WITH_ASSEMBLY)
        hit = nearer(hit, ray_to_structure(s, world, holder, origin, heading, hit.distance),
                     RAY_MET_STRUCTURE);
    return hit;
}

/* Each world's rays are `stride` after the last one's, so 0 gives all the same. Particles may go on
 * to shorten `distances`. */
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
cast_rays(STATE_PARAMETERS, __global const SensorRay *rays, uint ray_count, uint stride,
          uint first_world, uint world_count, __global RayHit *hits, __global float *distances)
{
    const State state = STATE_OF_PARAMETERS;
    FOR_EACH_ITEM (item, 0, world_count * ray_count) {
        const uint place = item / ray_count;
        hits[item] = cast(&state, first_world + place, rays[place * stride + item % ray_count]);
        distances[item] = hits[item].distance;
    }
}
