/* Turns a block of contacts into a row: all that stays the same through the substeps. */
#include "solve/carrying.cl"
#include "solve/dashpot.cl"
#include "solve/jam.cl"
#include "solve/materials.cl"
#include "solve/rich_friction.cl"
#include "solve/warm_start.cl"

/* In inner radii per step. A deep overlap opens no faster than this. */
#define PUSH_LIMIT 0.1f
/* In inner radii. A point this far apart is not about to bear a load. */
#define BEARING_GAP 0.02f
/* In inner radii. */
#define WEDGE_DEPTH 0.1f
/* In a pile, the few springs that overlap by this many inner radii grow stiffer, which spares
 * substeps. If all did, or one between very unlike masses, they would never come to rest. */
#define KNEE 0.007f
#define MOST_KNEE_CONTRAST 0.8f

/* Relative velocity per impulse at the first point, in the contact's frame. */
typedef struct Mobility {
    Real inverse_mass;
    Sym3 linear, angular;
    Mat3 linear_per_torque;
} Mobility;

/* Smooth except on one cone of normals, which leans where resting contacts seldom do: friction
 * impulses are remembered in this frame. */
INLINE Mat3 frame_around(Vec3 n)
{
    const Real side = choose(n.z < -0.37f, -1.0f, 1.0f);
    const Real k = -1.0f / (side + n.z);
    const Real shear = n.x * n.y * k;
    return (Mat3){vec3(1.0f + side * n.x * n.x * k, side * shear, -side * n.x),
                  vec3(shear, side + n.y * n.y * k, -n.y), n};
}

INLINE Sym3 sym_add(Sym3 a, Sym3 b)
{
    return (Sym3){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

/* Also stores the body's inverse inertia in world axes. */
INLINE Mobility body_mobility(const State *s, Index body, Mat3 frame, Vec3 arm,
                              __global Real *world_xx, __global SymRest *world_rest)
{
    const Vec4 inverse = gather(s->mobility, body);
    const Mask is_uneven = (inverse.xyz.x != inverse.xyz.y) | (inverse.xyz.y != inverse.xyz.z);
    /* The part that all axes share needs no turning, and for cubes and spheres that is all. */
    const Real even = least(inverse.xyz);
    Sym3 world = {even, even, even, 0.0f, 0.0f, 0.0f};
    Sym3 angular = world;
    if (any_lane(is_uneven)) {
        const Vec3 rest = sub(inverse.xyz, vec3(even, even, even));
        const Mat3 axes = axes_of(gather(s->orientation, body));
        const Mat3 seen = {transform_back(frame, axes.x), transform_back(frame, axes.y),
                           transform_back(frame, axes.z)};
        world = sym_add(world, principal_tensor(axes, rest));
        angular = sym_add(angular, principal_tensor(seen, rest));
    }
    set_tensor(s, world_xx, world_rest, world);

    const Vec3 r = transform_back(frame, arm);
    const Mat3 spin = sym_columns(angular);
    const Mat3 c = {cross3(spin.x, r), cross3(spin.y, r), cross3(spin.z, r)};
    const Vec3 x = add_scaled(scale(c.y, r.z), c.z, -r.y);
    const Vec3 y = add_scaled(scale(c.z, r.x), c.x, -r.z);
    const Vec3 z = add_scaled(scale(c.x, r.y), c.y, -r.x);
    const Sym3 linear = {inverse.w + x.x, inverse.w + y.y, inverse.w + z.z, x.y, x.z, y.z};
    return (Mobility){inverse.w, linear, angular, c};
}

INLINE void set_mobility(const State *s, __global Row *row, const Mobility *a, const Mobility *b)
{
    const Sym3 l = sym_add(a->linear, b->linear);
    const Sym3 w = sym_add(a->angular, b->angular);
    const Vec3 x = add(a->linear_per_torque.x, b->linear_per_torque.x);
    const Vec3 y = add(a->linear_per_torque.y, b->linear_per_torque.y);
    const Vec3 z = add(a->linear_per_torque.z, b->linear_per_torque.z);
    set_sym3(&row->linear_mobility, l);
    set_tensor(s, row->angular_mobility, &row->uneven.angular_mobility, w);
    *row->xy = x.y, *row->xz = x.z, *row->yz = y.z;
    __global UnevenRest *rest = &row->uneven;
    if (has_uneven_rows(s))
        *rest->xx = x.x, *rest->yx = y.x, *rest->yy = y.y, *rest->zx = z.x, *rest->zy = z.y,
        *rest->zz = z.z;
}

INLINE void set_point(const State *s, __global Row *row, uint k, Vec4 found, Mask exists)
{
    __global RowPoint *point = row->point + k;
    const Vec3 offset = sub(found.xyz, get3(&row->arm_a));
    const Real x = choose(exists, dot3(offset, get3(&row->frame.x)), 0.0f);
    const Real y = choose(exists, dot3(offset, get3(&row->frame.y)), 0.0f);
    const Vec3 normal = normal_jacobian(x, y);
    const Sym3 slide = mobility_of(s, row).slide;
    const Real both_tangents =
        slide.xx + slide.yy + 2.0f * (x * slide.yz - y * slide.xz) + (x * x + y * y) * slide.zz;
    *point->x = x;
    *point->y = y;
    *point->separation = choose(exists, found.w, 0.0f);
    *point->normal_mass =
        choose(exists, 1.0f / dot3(normal, sym_times(mobility_of(s, row).press, normal)), 0.0f);
    /* One mass for both tangents, so that sliding friction opposes the sliding exactly. */
    *point->tangent_mass = choose(exists, 2.0f / both_tangents, 0.0f);
    *point->rebound = 0.0f;
}

/* Each point's spring is in proportion to the mass that it moves. Where a heavy body bears on a
 * small part of a light one, all the points move the same mass. Their springs must then be weaker,
 * or together they would shake the load. */
INLINE Real weakening_of(const State *s, __global const Row *row, Real contrast, Real size)
{
    if (!any_lane(contrast != 0.0f))
        return 1.0f;
    Vec3 weighted = zero3();
    FOR_EACH_POINT (k, row) {
        __global const RowPoint *point = row->point + k;
        const Real nearness =
            greater(1.0f - greater(*point->separation, 0.0f) / (BEARING_GAP * size), 0.0f);
        weighted = add_scaled(weighted, normal_jacobian(*point->x, *point->y),
                              nearness * *point->normal_mass);
    }
    const Real crowding =
        dot3(weighted, sym_times(mobility_of(s, row).press, weighted)) / (weighted.z + TINY);
    return choose(contrast != 0.0f, 1.0f + contrast * contrast * greater(crowding - 1.0f, 0.0f),
                  1.0f);
}

/* A rim on fixed ground gains and loses points that all but coincide. If each had a whole spring,
 * that would keep it rocking. */
INLINE Real sharing_of(const State *s, Index contact, Index a, Index moved, Real contrast)
{
#ifdef HAS_CONVEX
    const Int kind = index_values(gather_index(s->contacts, key, contact)) >> PAIR_KIND_SHIFT & 7;
    return choose((kind == PAIR_CONVEX) & (index_values(a) == index_values(moved)), 1.0f, contrast);
#else
    return contrast;
#endif
}

/* Returns how unlike the masses of two moving bodies are, from -1 to 1. */
INLINE Real set_geometry(const State *s, __global Row *row, Index contact, Index a, Index b)
{
    const Mat3 frame = frame_around(gather_member(s->contacts, normal, contact).xyz);
    const Vec3 arm_a = gather_member(s->contacts, point[0], contact).xyz;
    const Vec3 arm_b = add(arm_a, gather_member(s->contacts, b_to_a, contact).xyz);
    set_mat3(&row->frame, frame);
    set3(&row->arm_a, arm_a);
    set3(&row->arm_b, arm_b);
    const Mobility of_a =
        body_mobility(s, a, frame, arm_a, row->inverse_inertia_a, &row->uneven.inverse_inertia_a);
    const Mobility of_b =
        body_mobility(s, b, frame, arm_b, row->inverse_inertia_b, &row->uneven.inverse_inertia_b);
    set_mobility(s, row, &of_a, &of_b);
    const Real sum = of_a.inverse_mass + of_b.inverse_mass;
    return choose(of_b.inverse_mass > 0.0f, (of_a.inverse_mass - of_b.inverse_mass) / sum, 0.0f);
}

/* A cube that snaps into its cell can pin another against the structure. No real force presses that
 * hard, so its friction must not hold the wedge. */
INLINE Mask is_wedged(__global const Row *row, Real size)
{
    return least_separation(row, zero3()) < -WEDGE_DEPTH * size;
}

STAGE void prepare_row(const State *s, uint first)
{
    __global Row *row = row_at(s, first);
    fetch_contacts_ahead(s, first, true);
    const Index contact = get_index(s->row_contact + first);
    const Index a = gather_index(s->contacts, a, contact);
    const Index b = gather_index(s->contacts, b, contact);
    const Index moved = gather_index(s->contacts, moved, contact);
    set_index(row->a, a);
    set_index(row->b, b);
    set_index(row->moved, moved);
    const Real contrast = set_geometry(s, row, contact, a, b);

    const Index point_count = gather_index(s->contacts, point_count, contact);
    uint most = 0;
    FOR_EACH_LANE (lane)
        most = point_count.lane[lane] > most ? point_count.lane[lane] : most;
    *row->point_count = most;
    for (uint k = 0; k < most; k++)
        set_point(s, row, k, gather_member(s->contacts, point[k], contact),
                  index_values(point_count) > (int)k);

    const Materials materials = materials_of_row(s, first, a, b);
    const Real size = least_radius(s, row);
    *row->friction = materials.a.xyz.x * materials.b.xyz.x;
    if (WITH_ASSEMBLY)
        *row->friction = choose(is_wedged(row, size), 0.0f, *row->friction);
    *row->push_limit = size * (PUSH_LIMIT / step_length(s));
    const bool is_pile = WITH_LOADS && s->settings->body_count >= PILE_BODIES;
    *row->knee = is_pile ? choose(magnitude(contrast) < MOST_KNEE_CONTRAST, KNEE * size, FAR) : FAR;
    *row->deepest = 0.0f;
    *row->carrier = 0.0f;
    if (WITH_LOADS)
        find_carrier(s, row, !is_pile);
    *row->softness = s->stepping.softness *
                     weakening_of(s, row, sharing_of(s, contact, a, moved, contrast), size);
    *row->firmness = 1.0f / (1.0f + *row->softness);
    if (has_rich_friction(s))
        prepare_rich_friction(s, row, materials.a, materials.b);
    if (WITH_LOADS && s->packs->forgives)
        forgive_overlap(s, row, recall_earned_overlap(s, contact), size);
    recall_impulses(s, row, contact, size);
    /* The limit is on how fast an overlap opens, and not on the load that a spring can bear. */
    if (WITH_LOADS && !is_stiffened(&s->stepping))
        *row->push_limit += *row->softness * heaviest_kick(row);
    if (has_rich_friction(s))
        hold_against_give(s, row, size);
    if (may_have_dashpots(s))
        prepare_dashpot(s, row, size);
}
