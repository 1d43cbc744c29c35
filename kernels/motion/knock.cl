/* A body that is struck can go much further than its contacts were sought for, and pass through
 * what it had no contact with. Its world then takes the step again, with that much more leeway. */
#include "collide/margins.cl"
#include "collide/travel.cl"
#include "motion/detour.cl"
#include "solve/row.cl"

/* Each attempt can follow the blow one body further. */
#define MOST_ATTEMPTS 6
#define SPARE_LEEWAY 1.5f

/* In inner radii. Short of a crowd, no body may stray further from its foreseen course. */
#define LONGEST_DETOUR 0.02f

INLINE void repeat_with_leeway(const State *s, Index body, Mask wanted, Real leeway)
{
    const Reals leeways = {leeway};
    for (uint lanes = lane_bits(wanted); lanes;) {
        const uint lane = take_lane(&lanes);
        __global WorldState *world = s->worlds + s->world_of[body.lane[lane]];
        if (world->failed_attempts + 1 == MOST_ATTEMPTS ||
            PEEK(&world->must_repeat) == REPEAT_REFINED)
            continue;
        shared_max(&world->must_repeat, REPEAT_KNOCKED);
        shared_max((__global uint *)s->knock + body.lane[lane],
                   as_uint(SPARE_LEEWAY * leeways.lane[lane]));
    }
}

INLINE Real longest_stride(Vec4 travel, Real inner_radius)
{
    return as_travel(travel).stride + FAST_STRIDE * inner_radius;
}

INLINE void check_strides(const State *s, Index body)
{
    const Real distance = length3(gather_member(s->motion, shift, body).xyz);
    const Real allowed =
        longest_stride(gather(s->travel, body), gather_real(s->inner_radius, body));
    repeat_with_leeway(s, body, distance > allowed, distance);
}

/* Of the body's furthest point. A long one is left to check_strides, since fast pairs follow a
 * glance. */
STAGE void find_detours(const State *s, uint world, uint first)
{
    const float crowding = s->gauges[world].allowance.z;
    const Real inner = REAL_AT(s->inner_radius, first);
    const Detour own = detours_in_block(s, first);
    const Real strayed = own.aside + swing(own.angle, inner, REAL_AT(s->outer_radius, first));
    const Real detour = lesser(strayed, FAST_STRIDE * inner);
    const Real allowed = as_travel(load_block(s->travel, first)).leeway +
                         inner * (LONGEST_DETOUR / (1.0f - crowding));
    repeat_with_leeway(s, clamped(first, first + WIDTH),
                       (detour > allowed) & (load_block(s->velocity, first).w > 0.0f), detour);
}

/* A pile can have many more rows than bodies, and a suspension many fewer. */
STAGE void find_knocked_among_held(const State *s, uint first)
{
    const Mask is_held = colours_in_block(s, first) != 0;
    if (!any_lane(is_held))
        return;
    const Real distance = length3(load_member(s->motion, shift, first).xyz);
    const Real allowed =
        longest_stride(load_block(s->travel, first), REAL_AT(s->inner_radius, first));
    repeat_with_leeway(s, clamped(first, first + WIDTH), is_held & (distance > allowed), distance);
}

STAGE void find_knocked_bodies(const State *s, uint first)
{
    __global const Row *row = row_at(s, first);
    check_strides(s, get_index(row->a));
    check_strides(s, get_index(row->moved));
}
