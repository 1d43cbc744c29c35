/* Puts each piece where its body is. */
#include "core/state.cl"
#include "shared/view.h"

INLINE float3 cross_of(float3 a, float3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

INLINE float squared_length(float3 v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

INLINE float4 product_of(float4 a, float4 b)
{
    return (float4)(a.w * b.xyz + b.w * a.xyz + cross_of(a.xyz, b.xyz),
                    a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

INLINE float4 orientation_before(const State *s, uint body, float lag)
{
    if (lag == 0.0f)
        return s->orientation[body];
    const float3 half_turn = -0.5f * lag * s->spin[body].xyz;
    return product_of((float4)(half_turn, 1.0f), s->orientation[body]) /
           sqrt(1.0f + squared_length(half_turn));
}

INLINE uint guise_of(int role)
{
    return role == ROLE_DYNAMIC  ? GUISE_AWAKE
           : role == ROLE_ASLEEP ? GUISE_ASLEEP
           : role == ROLE_STATIC ? GUISE_STATIC
                                 : GUISE_HIDDEN;
}

INLINE Instance posed(const State *s, uint body, float3 place, Instance piece, float lag)
{
    const float4 q = orientation_before(s, body, lag);
    const float3 velocity = s->velocity[body].xyz;
    const float3 twice = 2.0f * cross_of(q.xyz, piece.position.xyz);
    const float3 arm = piece.position.xyz + q.w * twice + cross_of(q.xyz, twice);
    piece.position = (float4)(place + s->position[body].xyz - lag * velocity + arm,
                              sqrt(squared_length(velocity)));
    piece.orientation = product_of(q, piece.orientation);
    piece.tag |= guise_of(s->role[body]) << GUISE_SHIFT;
    return piece;
}

/* A body that is yet to be born counts toward the bounds, so that its emitter is in the picture. */
INLINE void count_body(const State *s, uint body, float3 place, Census *census)
{
    if (s->role[body] == ROLE_ABSENT || s->role[body] == ROLE_STATIC)
        return;
    const float3 centre = place + s->position[body].xyz;
    const float3 low = centre - s->outer_radius[body], high = centre + s->outer_radius[body];
    census->low.xyz = low < census->low.xyz ? low : census->low.xyz;
    census->high.xyz = high > census->high.xyz ? high : census->high.xyz;
    const float speed2 = squared_length(s->velocity[body].xyz);
    census->kinetic_energy += 0.5f * speed2 / s->mobility[body].w;
    census->squared_speeds += speed2;
    census->bodies += s->role[body] != ROLE_UNBORN;
}

VIEW_KERNEL view_poses(VIEW_PARAMETERS, __global const Instance *pieces,
                       __global Instance *instances, __global Census *censuses)
{
    const State state = STATE_OF_PARAMETERS, *s = &state;
    FOR_EACH_ITEM (item, 0, query.count) {
        const uint number = pieces[item].tag, world = run_worlds[number / query.body_count];
        instances[item] = posed(s, numbered_body(s, world, number % query.body_count),
                                places[world].xyz, pieces[item], query.lag);
    }
    Census census = {(float4)(FAR), (float4)(-FAR), 0.0f, 0.0f, 0, 0};
    FOR_EACH_ITEM (number, 0, query.run_count * query.body_count) {
        const uint world = run_worlds[number / query.body_count];
        count_body(s, numbered_body(s, world, number % query.body_count), places[world].xyz,
                   &census);
    }
    censuses[get_global_id(0)] = census;
}
