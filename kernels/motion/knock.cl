/* A body that is struck can go much further than its contacts were sought for, and pass through
 * what it had no contact with. Its world then takes the step again, with that much more leeway. */
#include "collide/margins.cl"
#include "collide/travel.cl"
#include "joint/row.cl"

/* Each attempt can follow the blow one body further. */
#define MOST_ATTEMPTS 6
#define SPARE_LEEWAY 1.5f

INLINE void check_strides(const State *s, Index body)
{
    const Reals distance = {length3(gather_member(s->motion, shift, body).xyz)};
    const Real allowed = as_travel(gather(s->travel, body)).stride +
                         FAST_STRIDE * gather_real(s->inner_radius, body);
    for (uint lanes = lane_bits(distance.all > allowed); lanes;) {
        const uint lane = take_lane(&lanes);
        __global WorldState *world = s->worlds + s->world_of[body.lane[lane]];
        if (world->failed_attempts + 1 == MOST_ATTEMPTS ||
            PEEK(&world->must_repeat) == REPEAT_REFINED)
            continue;
        shared_max(&world->must_repeat, REPEAT_KNOCKED);
        shared_max((__global uint *)s->knock + body.lane[lane],
                   as_uint(SPARE_LEEWAY * distance.lane[lane]));
    }
}

STAGE void find_yanked_bodies(const State *s, uint first)
{
    __global const JointRow *row = joint_row_at(s, first);
    check_strides(s, get_index(row->child.body));
    check_strides(s, get_index(row->moved));
}

STAGE void find_knocked_bodies(const State *s, uint first)
{
    __global const Row *row = row_at(s, first);
    check_strides(s, get_index(row->a));
    check_strides(s, get_index(row->moved));
}
