/* Which bodies make a pair. Every search ends here, so all find the same ones. */
#include "collide/convex.cl"
#include "collide/pair_list.cl"
#include "core/rotation.cl"
#include "features/joints/kinship.cl"

enum Trait {
    TRAIT_MOVES = 1,
    TRAIT_SPHERE = 2,
    TRAIT_CONVEX = 4,
    TRAIT_LEVEL_SHIFT = 8
};

INLINE Member member_of(const State *s, uint body)
{
    const uint traits = (s->role[body] == ROLE_DYNAMIC ? TRAIT_MOVES : 0) |
                        (s->shape[body].w > 0.0f ? TRAIT_SPHERE : 0) |
                        (is_plain(s, body) ? 0 : TRAIT_CONVEX);
    return (Member){body, traits, s->outer_radius[body], id_of(s, body)};
}

/* A ball is a centre and, in w, how far the body and its skin reach. Returns the lanes that meet.
 */
INLINE uint balls_meet(Vec4 balls, float4 other, Mask wanted, Reals *distance2)
{
    const Vec3 apart = sub(balls.xyz, spread(other));
    const Real range = balls.w + other.w;
    distance2->all = dot3(apart, apart);
    return lane_bits((distance2->all < range * range) & wanted);
}

/* See note_blur. */
INLINE float blur_of(const State *s, uint body)
{
    return WITH_FINE_POSITIONS ? s->position_low[body].w : 0.0f;
}

INLINE float4 ball_of(const State *s, uint body)
{
    return (float4)(s->position[body].xyz,
                    s->outer_radius[body] + s->slack[body] + blur_of(s, body));
}

/* From a point to the box that bounds a body. */
INLINE float distance_to_bounds(const State *s, uint body, float3 point)
{
    const float4 turn = s->orientation[body], shape = s->shape[body];
    const float3 apart = point - s->position[body].xyz;
    const float3 twice = 2.0f * cross_product(apart, turn.xyz);
    const float3 own = apart + turn.w * twice + cross_product(twice, turn.xyz);
    const float3 beyond = (own < 0.0f ? -own : own) - shape.xyz;
    const float3 v = beyond > 0.0f ? beyond : 0.0f;
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z) - shape.w;
}

/* a moves, and if both do it is the smaller, or the first. */
INLINE bool comes_first(Member one, Member other)
{
    if ((one.traits ^ other.traits) & TRAIT_MOVES)
        return one.traits & TRAIT_MOVES;
    return one.outer_radius != other.outer_radius ? one.outer_radius < other.outer_radius
                                                  : one.id < other.id;
}

INLINE void pair_members(const State *s, uint world, Member one, Member other, float distance2)
{
    const uint traits = one.traits | other.traits;
    if (!(traits & TRAIT_MOVES))
        return;
    const bool is_in_order = comes_first(one, other);
    const uint a = is_in_order ? one.body : other.body, b = is_in_order ? other.body : one.body;
    if (are_kin(s, world, a, b))
        return;
    const float blur = blur_of(s, a) + blur_of(s, b);
    float gap = sqrt(distance2) - (one.outer_radius + other.outer_radius) - blur;
    /* The ball round a wall would hold the whole pile. A kinematic body may sweep all of its own.
     */
    if (!(one.traits & other.traits & TRAIT_MOVES) && s->travel[b].y == 0.0f) {
        gap = distance_to_bounds(s, b, s->position[a].xyz) - s->outer_radius[a] - blur;
        if (gap >= s->slack[a])
            return;
    }
    const uint kind = traits & TRAIT_CONVEX   ? PAIR_CONVEX
                      : traits & TRAIT_SPHERE ? PAIR_SPHERE
                                              : PAIR_BOXES;
    add_pair(s, world, a, b,
             pair_key(kind, (is_in_order ? other.id : one.id) - first_body(s, world)), gap);
}
