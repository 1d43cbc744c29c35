/* The broad phase of a small world, where trying every pair is quicker than sorting. */
#include "collide/pairing.cl"

/* Bodies that are tried before any is paired, which spares a CPU a branch that it cannot predict.
 */
#define MEETING_RUN (WIDTH == 1 ? 1 : 64)

/* The lanes of a block that are near another body. */
typedef struct Meeting {
    Reals distance2;
    uint other, lanes;
} Meeting;

/* A block of bodies against every later body of its world. */
STAGE void find_body_pairs(const State *s, uint world, uint first)
{
    Real reach = REAL_AT(s->outer_radius, first) + REAL_AT(s->slack, first);
    if (WITH_FINE_POSITIONS)
        reach += load_block(s->position_low, first).w;
    const Vec4 balls = vec4(load_block(s->position, first).xyz, reach);
    const Mask is_present = INT_AT(s->role, first) > ROLE_ABSENT;
    const Int body = LANE_NUMBERS + (int)first;
    for (uint other = first + 1, end = end_body(s, world); other < end;) {
        Meeting met[MEETING_RUN];
        uint count = 0;
        for (const uint last = min(other + MEETING_RUN, end); other < last; other++) {
            Meeting *next = met + (MEETING_RUN > 1 ? count : 0);
            const uint lanes = balls_meet(balls, ball_of(s, other),
                                          is_present & (body < (int)other), &next->distance2);
            next->other = other;
            next->lanes = lanes;
            count += (lanes != 0) & (s->role[other] > ROLE_ABSENT);
        }
        for (uint i = 0; i < count;) {
            Meeting *next = met + (MEETING_RUN > 1 ? i : 0);
            const uint lane = take_lane(&next->lanes);
            i += !next->lanes;
            pair_members(s, world, member_of(s, first + lane), member_of(s, next->other),
                         next->distance2.lane[lane]);
        }
    }
}
