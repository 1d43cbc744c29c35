/* Box against box or placed cube, in two stages: most due pairs fail the first, and the costlier
 * second then runs on full vectors. */
#include "collide/clip.cl"
#include "collide/manifold.cl"
#include "collide/separating_axis.cl"
#include "tank/lattice.cl"

/* A normal that leans this far toward a covered face belongs to a seam, not to the surface. */
#define SEAM_LEAN 0.1f
/* In inner radii: an overlap that contacts with the neighbouring cells will undo. */
#define SEAM_DEPTH 0.4f

INLINE Mask is_cell_pair(const PairBlock *pairs)
{
    return (as_unsigned(pairs->key) >> PAIR_KIND_SHIFT) == (uint)PAIR_CELL;
}

INLINE Boxes load_boxes(const State *s, const PairBlock *pairs, Quat orientation_b)
{
    const Vec3 half_b = gather(s->shape, pairs->b).xyz;
    Vec3 centre_b = gather(s->position, pairs->b).xyz;
    if (is_tank(s))
        centre_b = choose3(is_cell_pair(pairs),
                           keyed_cell_centre(s, pairs->key, centre_b, 2.0f * half_b.x), centre_b);
    const Quat into_b = conjugate(orientation_b);
    return (Boxes){axes_of(compose(into_b, gather(s->orientation, pairs->a))),
                   turned(into_b, sub(gather(s->position, pairs->a).xyz, centre_b)),
                   gather(s->shape, pairs->a).xyz, half_b};
}

INLINE Mask is_covered(Int covered, int axis, Real side)
{
    return ((side > 0.0f ? covered >> 1 : covered) & (1 << 2 * axis)) != 0;
}

INLINE Mask leans_into_seam(Int covered, Vec3 n)
{
    return (is_covered(covered, 0, n.x) & (magnitude(n.x) > SEAM_LEAN)) |
           (is_covered(covered, 1, n.y) & (magnitude(n.y) > SEAM_LEAN)) |
           (is_covered(covered, 2, n.z) & (magnitude(n.z) > SEAM_LEAN));
}

/* Placed cubes form one solid, so a cube must slide over their seams as over a flat wall. A seam's
 * normal gives way to an exposed face. Returns the lanes that are left with a contact. */
INLINE Mask avoid_seams(const Boxes *boxes, Int covered, Axis *axis)
{
    const Mask is_seam = leans_into_seam(covered, axis->normal);
    const Vec3 gaps = gaps_across_b(boxes);
    const Vec3 side = boxes->centre;
    const Axis exposed =
        widest_face_of_b(boxes, vec3(choose(is_covered(covered, 0, side.x), -FAR, gaps.x),
                                     choose(is_covered(covered, 1, side.y), -FAR, gaps.y),
                                     choose(is_covered(covered, 2, side.z), -FAR, gaps.z)));
    const Real depth = SEAM_DEPTH * boxes->half_b.x;
    const Mask gives_way = is_seam & (exposed.gap > lesser(axis->gap, 0.0f) - depth);
    axis->normal = choose3(gives_way, exposed.normal, axis->normal);
    return (!is_seam) | gives_way | (axis->gap < -depth);
}

STAGE void separate_boxes(const State *s, uint first)
{
    const PairBlock pairs = load_due_pairs(s, LIST_BOXES, first);
    const Boxes boxes = load_boxes(s, &pairs, gather(s->orientation, pairs.b));
    Axis axis = widest_axis(&boxes);
    Mask is_near = record_gaps(s, &pairs, axis.gap);
    if (is_tank(s))
        is_near &= avoid_seams(&boxes, is_cell_pair(&pairs) ? keyed_faces(pairs.key) : 0, &axis);

    Quads normals;
    to_quads(&normals, vec4(axis.normal, 0.0f));
    for (uint lanes = lane_bits(is_near), slot; lanes;) {
        const uint lane = take_lane(&lanes);
        if (take_slot(s, &s->packs->facing_count, pack_contact_slots(s), &slot))
            s->facing[slot] = (Facing){normals.lane[lane], pairs.pair.lane[lane], {0, 0, 0}};
    }
}

STAGE void clip_facing_boxes(const State *s, uint first, uint count)
{
    const Index entry = clamped(first, count);
    const Index pair = gather_index(s->facing, pair, entry);
    const PairBlock pairs = load_pairs(s, pair, lanes_in_use(first, count));
    const Quat orientation_b = gather(s->orientation, pairs.b);
    const Boxes boxes = load_boxes(s, &pairs, orientation_b);
    const Vec3 normal = gather_member(s->facing, normal, entry).xyz;

    Manifold manifold;
    clip_boxes(&boxes, normal, margin_of(&pairs), manifold.point);
    const Mat3 axes_b = axes_of(orientation_b);
    manifold.normal = transform(axes_b, normal);
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        manifold.point[k].xyz = transform(axes_b, manifold.point[k].xyz);
    add_manifolds(s, &pairs, pairs.in_use, &manifold);
}
