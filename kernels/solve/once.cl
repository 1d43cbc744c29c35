/* Impulses that act in one substep only. A row's own are given again in the next. */
#include "solve/row.cl"

/* Also to the speeds that a substep's impulses are told from, so that it is not given again. Spare
 * lanes repeat a row, so all are read before any is written. */
INLINE void add_once(const State *s, Index body, Mask wanted, Vec3 velocity, Vec3 spin)
{
    Quads changed[4];
    const Vec4 now = gather_member(s->motion, velocity, body);
    const Vec4 start = gather_member(s->substep_start, velocity, body);
    to_quads(changed, vec4(add(now.xyz, velocity), now.w));
    to_quads(changed + 1, vec4(add(gather_member(s->motion, spin, body).xyz, spin), 0.0f));
    to_quads(changed + 2, vec4(add(start.xyz, velocity), start.w));
    to_quads(changed + 3, vec4(add(gather_member(s->substep_start, spin, body).xyz, spin), 0.0f));
    for (uint lanes = lane_bits(wanted); lanes;) {
        const uint lane = take_lane(&lanes), slot = body.lane[lane];
        s->motion[slot].velocity = changed[0].lane[lane];
        s->motion[slot].spin = changed[1].lane[lane];
        s->substep_start[slot] = (Speeds){changed[2].lane[lane], changed[3].lane[lane]};
    }
}
