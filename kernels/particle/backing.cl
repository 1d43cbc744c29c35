/* Whether the dry side of a body lies against another, so that liquid would seep between them, or
 * against nothing, as that of a piston or a plug does. */
#include "collide/ray.cl"
#include "joint/kinship.cl"
#include "particle/swarm.cl"

/* In spacings. Particles keep out of a gap that is narrower. */
#define WIDEST_SEAM 1.5f

/* `way` is a unit vector from the body's centre. */
OUT_OF_LINE bool is_backed(const State *s, uint body, float3 way, float spacing)
{
    const float3 centre = s->position[body].xyz;
    const float radius = s->outer_radius[body],
                reach = radius - ray_distance(s, body, centre + radius * way, -way, radius) +
                        WIDEST_SEAM * spacing;
    if (s->settings->boundary_count &&
        ray_distance(s, scenery_slot(s, 0, SCENERY_FLOOR), centre, way, reach) < reach)
        return true;
    for (uint first = 0; first < s->settings->body_count; first += WIDTH)
        for (uint lanes = balls_in_sight(s, first, centre, way, reach); lanes;) {
            const uint other = first + take_lane(&lanes);
            if (other != body && !is_ghost(s, 0, other) &&
                ray_distance(s, other, centre, way, reach) < reach)
                return true;
        }
    return false;
}
