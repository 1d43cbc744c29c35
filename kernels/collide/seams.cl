/* A body sinks a little into what bears it, and would then catch on the edge of whatever lies flush
 * with that. So a contact is passed over if its other body does not rise above the bearing plane.
 */
#include "collide/container.cl"
#include "collide/convex.cl"
#include "core/rotation.cl"
#include "solve/contact_cache.cl"

/* In inner radii of the body that slides: how far it may have sunk in. */
#define SEAM_SINKING 0.04f
/* A normal that leans less than this from a plane's bears the load. */
#define UPRIGHT_COSINE 0.9999f
#define JUMP_COSINE 0.5f

INLINE bool was_pressed(__global const CachedContact *cached)
{
    return as_int(cached->earned) < 0;
}

/* How far a part of a body reaches from the body's centre. */
INLINE float extent_along(const State *s, uint body, uint part, float3 direction)
{
#ifdef HAS_CONVEX
    const Convex own = part_of(s, body, body_at(s, body, 0.0f), part);
    return dot_product(furthest_point(own, direction), direction) + own.rounding;
#else
    const float3 own = rotated(undone(s->orientation[body]), direction);
    return dot_product(own < 0.0f ? -own : own, s->shape[body].xyz) + s->shape[body].w;
#endif
}

/* The other side of a contact or a memory, and which parts meet. */
typedef struct Partner {
    uint body, own_part, part;
    bool is_plane, is_convex;
} Partner;

INLINE Partner partner_of(const State *s, uint a, uint key, uint number)
{
    const uint kind = key >> PAIR_KIND_SHIFT, world = s->world_of[a];
    const bool is_plane = kind == PAIR_BOUNDARY || kind == PAIR_CONVEX_BOUNDARY;
    if (kind == PAIR_CELL || (is_plane && keyed_boundary(key) != SCENERY_FLOOR))
        return (Partner){0};
    const uint body = is_plane ? scenery_slot(s, world, SCENERY_FLOOR) : keyed_body(s, world, key);
#ifdef HAS_CONVEX
    if (kind == PAIR_JOINT || (!is_plane && is_terrain(s, body)))
        return (Partner){0};
    const uint parts = count_parts(s, body);
    return (Partner){body, number / 2 / parts, number / 2 % parts, is_plane, true};
#else
    return (Partner){body, 0, 0, is_plane, true};
#endif
}

/* Of the partner's top along `up`, from a's centre. */
INLINE float top_of(const State *s, uint a, Partner partner, float3 up)
{
    return dot_product(offset_between(s, partner.body, a), up) +
           (partner.is_plane ? 0.0f : extent_along(s, partner.body, partner.part, up));
}

/* A contact's normal may be that of the sliding body, which leans a little. Its bearer's axes do
 * not. */
INLINE float3 upright_for(const State *s, uint bearer, float3 normal)
{
    const float3 own = rotated(undone(s->orientation[bearer]), normal);
    const float3 axis = own > UPRIGHT_COSINE    ? (float3)(1.0f)
                        : own < -UPRIGHT_COSINE ? (float3)(-1.0f)
                                                : (float3)(0.0f);
    return dot_product(axis, axis) > 0.0f ? rotated(s->orientation[bearer], axis) : normal;
}

/* The most that a body's turn in this slice can add to its extent. */
INLINE float swing_along(const State *s, uint body, float3 way)
{
    const float angle =
        length_of(cross_product(s->motion[body].spin.xyz, way)) * s->stepping.timestep;
    return min(angle * s->outer_radius[body], s->outer_radius[body] - s->inner_radius[body]);
}

/* How much nearer they may come in this slice. `way` leads from b to a. */
INLINE float approach_along(const State *s, uint a, uint b, float3 way)
{
    const float speed = dot_product(s->motion[b].velocity.xyz - s->motion[a].velocity.xyz, way);
    return max(speed * s->stepping.timestep + swing_along(s, a, way) + swing_along(s, b, way),
               0.0f);
}

INLINE bool lies_flush(const State *s, uint a, Partner ahead, Partner bearer, float3 up)
{
    const float level = top_of(s, a, ahead, up), sinking = SEAM_SINKING * s->inner_radius[a];
    /* In a heap, a body may be level for a moment as it strikes. */
    if (s->role[ahead.body] == ROLE_DYNAMIC &&
        approach_along(s, a, ahead.body, up) > 0.25f * sinking)
        return false;
    const bool are_fixed =
        s->role[ahead.body] != ROLE_DYNAMIC && s->role[bearer.body] != ROLE_DYNAMIC;
    const float rise = (are_fixed ? 2.0f * TIE_TOLERANCE * s->inner_radius[a] : 0.5f * sinking) +
                       4.0f * FLT_EPSILON * s->outer_radius[ahead.body];
    return level - top_of(s, a, bearer, up) < rise &&
           fabs(level + extent_along(s, a, ahead.own_part, -up)) < sinking;
}

/* Between loose bodies, only contacts that slide are tried, which spares a pile at rest. One that
 * bore a load on fixed ground is tried if its normal has jumped, as where a corner only just
 * overlaps. */
INLINE bool may_be_seam(const State *s, __global const Contact *contact)
{
    if (!contact->point_count)
        return false;
    const uint slot = contact->recalled - 1;
    const bool is_loaded = contact->recalled && was_pressed(s->contact_cache + slot);
    if (contact->moved == contact->a)
        return !is_loaded ||
               dot_product(s->last_normals[slot].xyz, contact->normal.xyz) < JUMP_COSINE;
    /* A heap that is landing is too uneven to have seams. */
    if (is_loaded || s->gauges[s->world_of[contact->a]].allowance.x > 0.25f * SEAM_SINKING)
        return false;
    const float4 velocity = s->motion[contact->b].velocity - s->motion[contact->a].velocity;
    return length_of(velocity.xyz) * s->stepping.timestep >
           TIE_TOLERANCE * s->inner_radius[contact->a];
}

/* Before anything has borne a load, what is level with the body's foot will. */
INLINE float3 level_with_foot(const State *s, __global const Contact *contact, Partner ahead)
{
    const float4 gravity = s->settings[s->world_of[contact->a]].gravity;
    if (gravity.w == 0.0f)
        return 0.0f;
    const float3 up = upright_for(s, ahead.body, gravity.xyz / -gravity.w);
    return fabs(dot_product(up, contact->normal.xyz)) < 0.5f &&
                   lies_flush(s, contact->a, ahead, ahead, up)
               ? up
               : (float3)(0.0f);
}

INLINE bool was_flown(const State *s, __global const Contact *contact, Partner ahead)
{
    return length_of(contact->b_to_a.xyz - offset_between(s, contact->a, ahead.body)) >
           TIE_TOLERANCE * s->inner_radius[contact->a] +
               4.0f * FLT_EPSILON * s->outer_radius[ahead.body];
}

/* The normal of the plane that the partner lies flush with, or zero. Cached contacts come in no
 * fixed order, so of several bearers the one with the least key gives it. */
INLINE float3 plane_of_seam(const State *s, __global const Contact *contact, Partner ahead)
{
    const uint a = contact->a, world = s->world_of[a];
    float3 found = s->worlds[world].step == 0 ? level_with_foot(s, contact, ahead) : (float3)(0.0f);
    ulong least = ULONG_MAX;
    FOR_EACH_CACHED (slot, s, world, a) {
        __global const CachedContact *cached = s->contact_cache + slot;
        const uint part = cached->part_and_colour >> COLOUR_BITS;
        const ulong key = upsample(cached->key, part);
        if (cached->key >> PAIR_KIND_SHIFT == PAIR_JOINT || !was_pressed(cached) || key > least)
            continue;
        const Partner bearer = partner_of(s, a, cached->key, part);
        if (!bearer.is_convex)
            continue;
        const float3 up = upright_for(s, bearer.body, s->last_normals[slot].xyz);
        if (dot_product(up, contact->normal.xyz) > -0.5f && lies_flush(s, a, ahead, bearer, up)) {
            found = up;
            least = key;
        }
    }
    return found;
}

INLINE void put_out_of_reach(const State *s, __global Contact *contact)
{
    forbid_carrying(contact);
    for (uint k = 0; k < MAX_POINTS; k++)
        contact->point[k].w = s->outer_radius[contact->a] + 2.0f * s->travel[contact->a].y;
}

INLINE void pass_over_seam(const State *s, __global Contact *contact)
{
    if (!may_be_seam(s, contact))
        return;
    const Partner ahead = partner_of(s, contact->a, contact->key, contact->part);
    if (!ahead.is_convex || ahead.is_plane)
        return;
    const float3 up = plane_of_seam(s, contact, ahead);
    if (dot_product(up, up) == 0.0f)
        return;
    const bool bears =
        dot_product(up, contact->normal.xyz) > UPRIGHT_COSINE && !was_flown(s, contact, ahead);
    /* An edge that leaned at all would kick the body up. The next search also starts from this
     * normal, and must find the top and not the side. */
    if (!bears || contact->point_count < 3) {
        contact->normal.xyz = up;
        forbid_carrying(contact);
    }
    if (!bears)
        put_out_of_reach(s, contact);
}
