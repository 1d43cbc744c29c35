/* Box or sphere against a plane or the inside of a round wall, which only corners can touch. */
#include "collide/box_face.cl"
#include "collide/container.cl"
#include "collide/convex.cl"
#include "collide/manifold.cl"
#include "core/elementary.cl"
#include "features/joints/kinship.cl"

/* In inner radii: corners this much further than the deepest have no say in the wall's normal. */
#define WALL_BLEND 0.05f

typedef struct Boundary {
    Vec3 origin;
    Vec4 shape; /* A plane's normal, or the wall's radius. */
} Boundary;

/* The way into the open from a point, of roughly unit length, and the point's clearance. */
INLINE Vec4 clearance(const Boundary *boundary, Vec3 point)
{
    const Real off_axis2 = point.x * point.x + point.y * point.y + TINY;
    const Vec3 inward = scale(vec3(point.x, point.y, 0.0f), -rough_inverse_root(off_axis2));
    const Mask is_wall = boundary->shape.w > 0.0f;
    return vec4(choose3(is_wall, inward, boundary->shape.xyz),
                choose(is_wall, boundary->shape.w - sqrt(off_axis2),
                       dot3(sub(point, boundary->origin), boundary->shape.xyz)));
}

INLINE Boundary boundary_of(const State *s, uint slot, uint number)
{
    if (is_round_wall(s, slot))
        return (Boundary){zero3(), vec4(zero3(), s->shape[slot].w)};
    const float4 plane = plane_of_boundary(s, slot, number);
    return (Boundary){spread(plane * plane.w), vec4(spread(plane), 0.0f)};
}

INLINE Boundary boundaries_of(const State *s, const PairBlock *pairs)
{
    const Boundary stored = {gather(s->position, pairs->b).xyz, gather(s->shape, pairs->b)};
    const Mask is_side = stored.shape.w < 0.0f;
    if (!any_lane(is_side))
        return stored;
    Quads planes;
    for (uint lane = 0; lane < WIDTH; lane++)
        planes.lane[lane] = plane_of_boundary(s, pairs->b.lane[lane],
                                              keyed_boundary(s->pairs[pairs->pair.lane[lane]].key));
    const Vec4 plane = from_quads(&planes);
    return (Boundary){choose3(is_side, scale(plane.xyz, plane.w), stored.origin),
                      choose4(is_side, vec4(plane.xyz, 0.0f), stored.shape)};
}

STAGE void find_boundary_pairs(const State *s, uint world, uint first)
{
    const Vec3 position = load_block(s->position, first).xyz;
    const Mask is_dynamic = INT_AT(s->role, first) == ROLE_DYNAMIC;
    for (uint i = 0; i < s->settings[world].boundary_count; i++) {
        const uint slot = boundary_slot(s, world, i);
        const Boundary boundary = boundary_of(s, slot, i);
        const Reals gap = {clearance(&boundary, position).w - REAL_AT(s->outer_radius, first)};
        for (uint near = lane_bits(is_dynamic & (gap.all < REAL_AT(s->slack, first))); near;) {
            const uint lane = take_lane(&near);
            if (is_ghost(s, world, first + lane))
                continue;
            const bool is_simple = is_round_wall(s, slot) ? suits_simple_wall(s, first + lane)
                                                          : is_plain(s, first + lane);
            const uint kind = is_simple ? PAIR_BOUNDARY : PAIR_CONVEX_BOUNDARY;
            add_pair(s, world, first + lane, slot, pair_key(kind, i), gap.lane[lane]);
        }
    }
}

INLINE void put_deeper_first(Vec4 *a, Vec4 *b, Real lead)
{
    const Mask swaps = b->w < a->w - lead;
    const Vec4 old_a = *a;
    *a = choose4(swaps, *b, old_a);
    *b = choose4(swaps, old_a, *b);
}

/* A contact has one normal: exact for a corner, and the mean for an edge or a face. */
INLINE Vec3 blended_normal(const Vec4 *clearances, Real gap, Real inner_radius)
{
    const Real fade = 1.0f / (WALL_BLEND * inner_radius);
    Vec3 normal = zero3();
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        normal = add_scaled(normal, clearances[k].xyz,
                            greater(1.0f - (clearances[k].w - gap) * fade, 0.0f));
    return direction(normal);
}

/* If the body keeps its course and spin through the step. */
INLINE Real corner_gap_at_end(const State *s, Index body, const Manifold *m)
{
    const Vec3 lever = scale(m->normal, s->stepping.timestep);
    const Vec3 tilt = cross3(lever, gather_member(s->motion, spin, body).xyz);
    Real gap = FAR;
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        gap = lesser(gap, m->point[k].w + dot3(tilt, m->point[k].xyz));
    return gap + dot3(lever, gather_member(s->motion, velocity, body).xyz);
}

STAGE void collide_boundaries(const State *s, uint first)
{
    const PairBlock pairs = load_due_pairs(s, LIST_BOUNDARIES, first);
    const Boundary boundary = boundaries_of(s, &pairs);
    const Vec3 centre = gather(s->position, pairs.a).xyz;
    const Vec4 shape = gather(s->shape, pairs.a);
    const Real inner_radius = least(shape.xyz) + shape.w;
    const Vec3 outward = scale(clearance(&boundary, centre).xyz, -1.0f);
    Face face = face_toward(axes_of(gather(s->orientation, pairs.a)), shape.xyz, outward);
    face.centre = add_scaled(face.centre, outward, shape.w);

    /* Opposite corners follow each other, so that the solver rocks a resting box least. */
    Manifold manifold;
    Vec4 found[MAX_POINTS];
    Real gap = FAR;
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++) {
        const Vec3 corner = corner_of(face, k == 1 ? 2 : k == 2 ? 1 : k);
        found[k] = clearance(&boundary, add(centre, corner));
        manifold.point[k] =
            vec4(corner, k > 0 ? choose(shape.w > 0.0f, FAR, found[k].w) : found[k].w);
        gap = lesser(gap, found[k].w);
    }
    manifold.normal = choose3(boundary.shape.w > 0.0f, blended_normal(found, gap, inner_radius),
                              boundary.shape.xyz);
    manifold.b_to_a = zero3(); /* A boundary never turns, so it needs no arm. */
    manifold.least_separation = gap;
    UNROLL
    for (uint k = 1; k < MAX_POINTS; k++)
        put_deeper_first(&manifold.point[0], &manifold.point[k], LEVEL_SLOPE * inner_radius);

    const Mask is_near =
        record_gaps(s, &pairs, gap) &
        may_touch(&pairs, inner_radius, gap, corner_gap_at_end(s, pairs.a, &manifold));
    add_manifolds(s, &pairs, is_near, 0, &manifold);
}
