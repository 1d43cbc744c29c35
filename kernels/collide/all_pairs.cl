/* The broad phase of a small world, where trying every pair is quicker than sorting. */
#include "collide/pairing.cl"

/* A block of bodies against every later body of its world. */
STAGE void find_body_pairs(const State *s, PairWriter *writer, uint first)
{
    Real reach = REAL_AT(s->outer_radius, first) + REAL_AT(s->slack, first);
    if (WITH_FINE_POSITIONS)
        reach += load_block(s->position_low, first).w;
    const Vec4 balls = vec4(load_block(s->position, first).xyz, reach);
    const Mask is_present = INT_AT(s->role, first) > ROLE_ABSENT;
    const Int body = LANE_NUMBERS + (int)first;
    for (uint other = first + 1, end = end_body(s, writer->world); other < end; other++) {
        Reals distance;
        uint near =
            balls_meet(balls, ball_of(s, other), is_present & (body < (int)other), &distance);
        while (near && s->role[other] > ROLE_ABSENT) {
            const uint lane = take_lane(&near);
            pair_members(s, writer, member_of(s, first + lane), member_of(s, other),
                         distance.lane[lane]);
        }
    }
}
