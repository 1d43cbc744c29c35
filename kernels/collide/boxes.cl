/* Box against box or placed cube, in two stages: most due pairs fail the first, and the costlier
 * second then runs on full vectors. */
#include "collide/clip.cl"
#include "collide/flight.cl"
#include "collide/lattice.cl"
#include "collide/manifold.cl"
#include "collide/separating_axis.cl"

INLINE Mask is_cell_pair(const PairBlock *pairs)
{
    return WITH_ASSEMBLY ? (as_unsigned(pairs->key) >> PAIR_KIND_SHIFT) == (uint)PAIR_CELL
                         : (Mask)0;
}

INLINE Boxes load_boxes(const State *s, const PairBlock *pairs, Quat into_b, Vec3 centre)
{
    return (Boxes){axes_of(compose(into_b, gather(s->orientation, pairs->a))), centre,
                   gather(s->shape, pairs->a).xyz, gather(s->shape, pairs->b).xyz};
}

INLINE Vec3 between_centres(const State *s, const PairBlock *pairs)
{
    const Vec3 apart = offsets_between(s, pairs->a, pairs->b);
    if (!any_lane(is_cell_pair(pairs)))
        return apart;
    const Vec3 edges = gather_member(s->tank_settings, cell, look_up(s->world_of, pairs->a)).xyz;
    return choose3(is_cell_pair(pairs),
                   sub(apart, keyed_cell_centre(s, pairs->key, zero3(), edges)), apart);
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
 * normal gives way to an exposed face, or failing that counts only once the two overlap. Returns
 * the lanes that are left with a contact. */
INLINE Mask avoid_seams(const Boxes *boxes, Int covered, Axis *axis)
{
    const Mask is_seam = leans_into_seam(covered, axis->normal);
    const Vec3 gaps = gaps_across_b(boxes);
    const Vec3 side = boxes->centre;
    const Axis exposed =
        widest_face_of_b(boxes, vec3(choose(is_covered(covered, 0, side.x), -FAR, gaps.x),
                                     choose(is_covered(covered, 1, side.y), -FAR, gaps.y),
                                     choose(is_covered(covered, 2, side.z), -FAR, gaps.z)));
    const Real depth = SEAM_DEPTH * least(boxes->half_b);
    const Mask gives_way = is_seam & (exposed.gap > lesser(axis->gap, 0.0f) - depth);
    axis->normal = choose3(gives_way, exposed.normal, axis->normal);
    return (!is_seam) | gives_way | (axis->gap < 0.0f);
}

/* Along a fixed normal, if both boxes keep their course and spin through the step. */
INLINE Real gap_at_end(const State *s, const PairBlock *pairs, const Boxes *boxes, Quat into_b,
                       Vec3 normal, Vec3 course)
{
    const Vec3 lever = scale(normal, s->stepping.timestep);
    const Vec3 seen_by_a =
        add_cross(normal, lever, turned(into_b, gather_member(s->motion, spin, pairs->a).xyz));
    const Vec3 seen_by_b =
        add_cross(normal, lever, turned(into_b, gather_member(s->motion, spin, pairs->b).xyz));
    return dot3(normal, add(boxes->centre, course)) - dot3(boxes->half_b, magnitudes(seen_by_b)) -
           dot3(boxes->half_a, magnitudes(transform_back(boxes->axes, seen_by_a)));
}

INLINE void add_facing(const State *s, const PairBlock *pairs, Mask wanted, Vec4 normal,
                       Vec3 centre)
{
    Quads normals, centres;
    to_quads(&normals, normal);
    to_quads(&centres, vec4(centre, 0.0f));
    for (uint lanes = lane_bits(wanted); lanes;) {
        const uint lane = take_lane(&lanes);
        const uint slot = group_add(&s->groups->facing_count, 1);
        s->facing[slot].normal = normals.lane[lane];
        s->facing[slot].centre = centres.lane[lane];
        s->facing[slot].pair = pairs->pair.lane[lane];
    }
}

/* A hard blow off centre spins a box about its contact points, and its centre flies on. So the ball
 * inside it gets a contact too, which no turn can slip. */
INLINE void list_cores(const State *s, const PairBlock *pairs, Mask wanted)
{
    for (uint lanes = lane_bits(wanted); lanes;)
        due_list(s, LIST_CORES)[group_add(&s->groups->list_count[LIST_CORES], 1)] =
            pairs->pair.lane[take_lane(&lanes)];
}

STAGE void separate_boxes(const State *s, uint first)
{
    const PairBlock pairs = load_due_pairs(s, LIST_BOXES, first);
    const Quat into_b = conjugate(gather(s->orientation, pairs.b));
    Boxes boxes = load_boxes(s, &pairs, into_b, zero3());
    const Vec3 start = turned(into_b, between_centres(s, &pairs));
    boxes.centre = start;
    Axis axis = widest_axis(&boxes);
    Mask is_near = record_gaps(s, &pairs, axis.gap);

    /* A bounce shows any error in where it was struck, so with restitution every pair is fast. */
    const Real size = s->stepping.has_restitution ? 0.0f : smaller_inner_radius(&boxes);
    Flight flight = begin_flight(s, &pairs, is_near & is_fast(&pairs, size), into_b);
    const Real core = least(boxes.half_a);
    list_cores(s, &pairs,
               is_near & !is_cell_pair(&pairs) &
                   (dot3(flight.course, flight.course) > core * core));
    is_near &= may_touch(&pairs, size, axis.gap,
                         gap_at_end(s, &pairs, &boxes, into_b, axis.normal, flight.course));
    for (uint i = 0; i < FLIGHT_ITERATIONS && fly_on(&flight, axis.normal, axis.gap); i++) {
        boxes.centre = flown(&flight, start);
        const Axis further = widest_axis(&boxes);
        axis.normal = choose3(flight.share > 0.0f, further.normal, axis.normal);
        axis.gap = choose(flight.share > 0.0f, further.gap, axis.gap);
    }
    if (any_lane(is_near & is_cell_pair(&pairs)))
        is_near &= avoid_seams(&boxes, is_cell_pair(&pairs) ? keyed_faces(pairs.key) : 0, &axis);
    const Real crossed = gap_flown(&flight, axis.normal);
    add_facing(s, &pairs, is_near & (crossed >= 0.0f), vec4(axis.normal, crossed), boxes.centre);
}

STAGE void clip_facing_boxes(const State *s, uint first, uint count)
{
    const Index entry = clamped(first, count);
    const PairBlock pairs =
        load_pairs(s, gather_index(s->facing, pair, entry), lanes_in_use(first, count));
    const Quat orientation_b = gather(s->orientation, pairs.b);
    const Boxes boxes = load_boxes(s, &pairs, conjugate(orientation_b),
                                   gather_member(s->facing, centre, entry).xyz);
    const Vec4 normal = gather_member(s->facing, normal, entry);

    Manifold manifold;
    manifold.least_separation =
        normal.w + clip_boxes(&boxes, normal.xyz, margin_of(&pairs) - normal.w, manifold.point);
    const Mat3 axes_b = axes_of(orientation_b);
    manifold.normal = transform(axes_b, normal.xyz);
    manifold.b_to_a = transform(axes_b, boxes.centre);
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        manifold.point[k] =
            vec4(transform(axes_b, manifold.point[k].xyz), manifold.point[k].w + normal.w);
    add_manifolds(s, &pairs, pairs.in_use, 0, &manifold);
}
