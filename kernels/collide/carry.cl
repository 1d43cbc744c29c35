/* A pile that takes a step in many slices barely moves in each. A contact between two convex bodies
 * is then carried along with them, a vector of pairs at a time, until their motion has worn it out.
 *
 * Sliding cannot bring convex bodies deeper than the plane between them says. Only tilting can, so
 * it wears a contact far sooner. */
#include "collide/parts.cl"

/* Either wears a contact out: in radians, and in inner radii of the smaller body. */
#define MOST_TILT 0.015f
#define MOST_SLIP 0.06f
/* In radians. A patch that leans less against the normal is the face that gave it. */
#define OWN_FACE_LEAN 1e-4f

#ifdef HAS_CONVEX
#define has_carried(s) has_array(s, carried)
#else
#define has_carried(s) false
#endif

INLINE bool carries_contacts(const State *s)
{
    return has_carried(s) && s->stepping.halvings;
}

INLINE bool is_round(uint kind)
{
    return kind == PART_CYLINDER || kind == PART_CAPSULE;
}

/* A point on a curve must not turn with it, which is arranged only for an axis through the centre
 * of mass. */
INLINE bool can_carry(const State *s, uint body)
{
    if (!s->first_part[body])
        return s->shape[body].w == 0.0f;
    __global const Part *part = s->parts + s->first_part[body] - 1;
    return part->part_count == 1 && part->kind != PART_BALL &&
           (!is_round(part->kind) ||
            norm_of(part->centre.xyz) <= TIE_TOLERANCE * part->inner_radius);
}

INLINE bool gave_normal(__global const Patch *patch)
{
    return has_area(patch) &&
           dot(patch->normal.xy, patch->normal.xy) < OWN_FACE_LEAN * OWN_FACE_LEAN;
}

/* For a contact that touch_parts has just found. It must wear out before a corner that was too far
 * off to be kept can come down. */
INLINE bool allow_carrying(const State *s, Pair pair, __global const PartWork *work,
                           __global Contact *contact)
{
    if (pair.key >> PAIR_KIND_SHIFT != PAIR_CONVEX || work->touch.number ||
        dot(work->touch.flown, work->touch.flown) > 0.0f || !can_carry(s, pair.a) ||
        !can_carry(s, pair.b))
        return false;
    __global const Overlay *overlay = &work->overlay;
    contact->normal.w = min(sqrt(overlay->found.tilt2) / MOST_TILT, 1.0f);
    contact->b_to_a.w = gave_normal(&overlay->b.patch)   ? 0.0f
                        : gave_normal(&overlay->a.patch) ? 1.0f
                                                         : 0.5f;
    return true;
}

/* Once the slice can no longer be abandoned, and before its bodies move. */
INLINE void keep_for_carrying(const State *s, __global const Contact *contact)
{
    if (!has_carried(s) || contact->key >> PAIR_KIND_SHIFT != PAIR_CONVEX)
        return;
    __global Carried *kept = s->carried + contact->cached;
    kept->normal = contact->normal;
    if (!(contact->normal.w > 0.0f))
        return;
    kept->b_to_a = contact->b_to_a;
    for (uint k = 0; k < MAX_POINTS; k++)
        kept->point[k] =
            (float4)(contact->point[k].xyz, k < contact->point_count ? contact->point[k].w : FAR);
    kept->orientation_a = s->orientation[contact->a];
    kept->orientation_b = s->orientation[keyed_body(s, s->world_of[contact->a], contact->key)];
}

/* Follows all lanes' chains in step. Lanes with nothing to carry get any valid slot.
 *
 * The slice that closes a step searches afresh, so that what is reported and sensed is exact. So
 * does one that is taken again for a knock, which needs wider margins. */
INLINE uint find_carried(const State *s, const PairBlock *pairs, uint lanes, Index *slots)
{
    uint found = 0;
    for (uint lane = 0; lane < WIDTH; lane++)
        slots->lane[lane] = 0;
    while (lanes) {
        const uint lane = take_lane(&lanes);
        const Pair pair = s->pairs[pairs->pair.lane[lane]];
        const uint world = s->world_of[pair.a];
        if (closes_step(s, world) || s->worlds[world].failed_attempts)
            continue;
        FOR_EACH_CACHED (slot, s, world, pair.a)
            if (s->contact_cache[slot].key == pair.key &&
                s->contact_cache[slot].part_and_colour >> COLOUR_BITS == 0) {
                slots->lane[lane] = slot;
                found |= (uint)(s->carried[slot].normal.w > 0.0f) << lane;
                break;
            }
    }
    return found;
}

/* How a body's surface has turned since the last slice, and how fast it turns now. */
typedef struct Turning {
    Quat since;
    Vec3 spin;
} Turning;

INLINE Turning turning_of(const State *s, Index body, Quat before)
{
    const Quat now = gather(s->orientation, body);
    const Turning whole = {compose(now, conjugate(before)),
                           gather_member(s->motion, spin, body).xyz};
    Index part;
    const Mask has_part = find_first_parts(s, body, &part);
    const Int kind = index_values(gather_index(s->parts, kind, part));
    const Mask spins_unseen = has_part & ((kind == PART_CYLINDER) | (kind == PART_CAPSULE));
    if (!any_lane(spins_unseen))
        return whole;
    const Vec3 own = axes_of(gather_member(s->parts, orientation, part)).z;
    const Vec3 from = turned(before, own), to = turned(now, own);
    const Real cosine = sqrt(greater(0.5f + 0.5f * dot3(from, to), 0.25f));
    return (Turning){
        choose4(spins_unseen, vec4(scale(cross3(from, to), 0.5f / cosine), cosine), whole.since),
        choose3(spins_unseen, add_scaled(whole.spin, to, -dot3(whole.spin, to)), whole.spin)};
}

INLINE Vec3 between(Vec3 from, Vec3 to, Real share)
{
    return add_scaled(from, sub(to, from), share);
}

/* Adds the contacts that can be carried among `lanes`, and returns their lanes. Their pairs stay
 * due. */
STAGE uint carry_contacts(const State *s, const PairBlock *pairs, uint lanes)
{
    Index slot;
    lanes = find_carried(s, pairs, lanes, &slot);
    if (!lanes)
        return 0;
    const Turning a = turning_of(s, pairs->a, gather_member(s->carried, orientation_a, slot));
    const Turning b = turning_of(s, pairs->b, gather_member(s->carried, orientation_b, slot));
    const Vec4 old_normal = gather_member(s->carried, normal, slot);
    const Vec4 old_offset = gather_member(s->carried, b_to_a, slot);
    const Vec3 b_to_a = offsets_between(s, pairs->a, pairs->b);

    /* The normal goes with the face that gave it, and the points with the other body. */
    const Real with_a = old_offset.w;
    const Vec3 normal_a = turned(a.since, old_normal.xyz),
               normal_b = turned(b.since, old_normal.xyz);
    const Vec3 normal = direction(between(normal_b, normal_a, with_a));
    Quads points[MAX_POINTS];
    Real slip2 = 0.0f, deepest = FAR;
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++) {
        const Vec4 old = gather_member(s->carried, point[k], slot);
        const Vec3 on_a = turned(a.since, old.xyz);
        const Vec3 on_b = sub(turned(b.since, add(old.xyz, old_offset.xyz)), b_to_a);
        const Vec3 slip = sub(on_a, on_b);
        const Real separation = old.w + dot3(slip, normal);
        slip2 = greater(slip2, dot3(slip, slip));
        deepest = lesser(deepest, separation);
        to_quads(&points[k], vec4(between(on_a, on_b, with_a), separation));
    }

    const float time = s->stepping.timestep;
    const Real size =
        lesser(gather_real(s->inner_radius, pairs->a), gather_real(s->inner_radius, pairs->b));
    const Real per_slip = 1.0f / (MOST_SLIP * size);
    const Vec3 course = scale(sub(gather_member(s->motion, velocity, pairs->a).xyz,
                                  gather_member(s->motion, velocity, pairs->b).xyz),
                              time);
    const Real life = old_normal.w - length3(sub(normal_a, normal_b)) * (1.0f / MOST_TILT) -
                      sqrt(slip2) * per_slip;
    const Real coming = length3(cross3(sub(a.spin, b.spin), normal)) * (time / MOST_TILT) +
                        length3(course) * per_slip;
    /* As in touch_parts. Whether a wider gap still needs a contact is for a search to say. */
    const Real widest =
        greater(-dot3(course, normal), 0.0f) + margin_of(pairs) - pairs->stride + pairs->leeway;
    lanes &= lane_bits((life > coming) & (deepest < widest) & !is_fast(pairs, size));

    Quads normals, offsets;
    const Reals least_separation = {deepest};
    to_quads(&normals, vec4(normal, life));
    to_quads(&offsets, vec4(b_to_a, with_a));
    for (uint rest = lanes; rest;) {
        const uint lane = take_lane(&rest);
        s->pairs[pairs->pair.lane[lane]].due = 0.0f;
        __global Contact *contact =
            add_contact(s, pairs->pair.lane[lane], 0, least_separation.lane[lane]);
        if (!contact)
            continue;
        uint count = 0;
        UNROLL
        for (uint k = 0; k < MAX_POINTS; k++) {
            const bool exists = points[k].lane[lane].w < 0.5f * FAR;
            contact->point[k] = exists ? points[k].lane[lane] : points[0].lane[lane];
            count += exists;
        }
        contact->normal = normals.lane[lane];
        contact->b_to_a = offsets.lane[lane];
        contact->point_count = count;
    }
    return lanes;
}
