/* The direction along which two convex parts are furthest apart, or overlap least.
 *
 * The distance method needs cores that are apart. So sharp parts are first given rounded edges,
 * which is exact where faces meet. Otherwise a is lifted clear along that normal and measured
 * again, and each round of that finds a normal that is at least as good. */
#include "collide/convex/curved.cl"

/* Both are in inner radii of the smaller part. */
#define EDGE_ROUNDING 0.1f
#define LIFT_CLEARANCE 0.02f

#define LIFT_ROUNDS 4
/* In precisions. The last digits on a curve come slowly, and collide/convex/curved.cl finds them
 * anyway. */
#define CURVE_LENIENCE 10.0f
/* How much too narrow the gap may be taken to be, between parts that will not close it. */
#define CLEARANCE_SHARE 0.1f
/* A search goes on to this many times the gap that rules out a contact, since a better direction
 * spares the next few. */
#define AMPLE_BEYOND 4.0f

/* Of the faces that hold a point of the hull's surface, the one that looks most nearly one way. */
OUT_OF_LINE __global const PartFace *hull_face_at(__global const Couple *couple,
                                                  __global const Convex *hull, float3 point,
                                                  float3 toward)
{
    const float3 own = into_axes(hull->axes, point - hull->centre);
    const float3 way = into_axes(hull->axes, toward);
    const float penalty = 4.0f / couple->size;
    __global const float4 *planes =
        hull->points + hull->vertex_count + BLOCK_POINTS(hull->vertex_count);
    Leaders leaders = {(float8)(-FAR), (int8)(0)};
    KEEP_LOOP
    for (uint i = 0; i < hull->face_count; i += BLOCK_ITEMS) {
        const float8 depth =
            column_of(planes + i, 3) - along_columns(planes + i, own) - 2.0f * couple->tolerance;
        enter_eight(&leaders, i,
                    along_columns(planes + i, way) - penalty * (depth > 0.0f ? depth : 0.0f));
    }
    return hull->faces + min(winner_of(leaders), hull->face_count - 1);
}

/* Reorders a box's axes so that its z is the one most nearly along `toward`. */
INLINE void put_face_on_top(Convex *box, float3 toward)
{
    const Axes axes = box->axes;
    const float3 along = fabs(into_axes(axes, toward));
    if (along.x > max(along.y, along.z)) {
        box->axes = (Axes){axes.y, axes.z, axes.x};
        box->half_edges = box->half_edges.yzx;
    } else if (along.y > along.z) {
        box->axes = (Axes){axes.z, axes.x, axes.y};
        box->half_edges = box->half_edges.zxy;
    }
}

/* The normal of the flat face at a point that looks most nearly along `toward`. */
INLINE float3 flat_normal_at(__global const Couple *couple, __global const Convex *part,
                             float3 point, float3 toward)
{
    if (part->kind == PART_HULL) {
        const float3 normal = hull_face_at(couple, part, point, toward)->plane.xyz;
        return out_of_axes(part->axes, normal);
    }
    Convex c = *part;
    if (c.kind == PART_BOX)
        put_face_on_top(&c, toward);
    return dot(c.axes.z, toward) < 0.0f ? -c.axes.z : c.axes.z;
}

/* For deep overlaps: a part's faces, then its axes and the way out from its z, toward a. */
INLINE float3 guess_of(__global const Couple *couple, __global const Convex *c, float side, uint i)
{
    if (i < c->face_count)
        return side * out_of_axes(c->axes, c->faces[i].plane.xyz);
    const float3 apart = into_axes(c->axes, couple->a.centre - couple->b.centre);
    const float3 signs = apart < 0.0f ? (float3)(-1.0f) : (float3)(1.0f);
    const float3 radial = unit_or((float3)(apart.xy, 0.0f), (float3)(1.0f, 0.0f, 0.0f));
    i -= c->face_count;
    return i == 0   ? signs.z * c->axes.z
           : i == 1 ? signs.y * c->axes.y
           : i == 2 ? signs.x * c->axes.x
                    : out_of_axes(c->axes, radial);
}

/* Tries those of b, those of a, and both ways across the two z axes. */
OUT_OF_LINE void guess_deep_parting(__global const Couple *couple, Parting *parting)
{
    const uint of_b = couple->b.face_count + 4, of_both = of_b + couple->a.face_count + 4;
    float3 normal = 0.0f;
    for (uint i = 0; i < of_both + 2; i++) {
        if (i < of_both)
            normal = guess_of(couple, i < of_b ? &couple->b : &couple->a, i < of_b ? 1.0f : -1.0f,
                              i < of_b ? i : i - of_b);
        else
            normal = i == of_both
                         ? unit_or(cross(couple->a.axes.z, couple->b.axes.z), parting->normal)
                         : -normal;
        try_normal(couple, normal, -couple->tolerance, parting);
    }
}

INLINE void refine_by_lifting(__global const Couple *couple, Parting *parting)
{
    const float clear = LIFT_CLEARANCE * couple->size - couple->a.rounding - couple->b.rounding;
    const bool is_curved = couple->a.kind == PART_CYLINDER || couple->b.kind == PART_CYLINDER;
    const Rigour rigour = {(is_curved ? CURVE_LENIENCE : 1.0f) * couple->precision, 0.0f,
                           couple->precision, FAR, true};
    KEEP_LOOP
    for (uint round = 0; round < LIFT_ROUNDS; round++) {
        const Parting before = *parting;
        const float lift = max(clear - before.gap, 0.0f);
        find_nearest(&couple->a, &couple->b, lift, rigour, parting);
        if (parting->gap < before.gap)
            parting->normal = before.normal, parting->gap = before.gap;
        /* The next round would lift a to nearly the same place. */
        const float aside = lift * norm_of(parting->normal - before.normal);
        if (aside < couple->tolerance || parting->gap < before.gap + couple->precision)
            break;
    }
}

/* A face's own normal is exact, and the same in every step. Those of b come first. */
INLINE bool prefer_face(__global const Couple *couple, Parting *parting)
{
    __global const Convex *a = &couple->a, *b = &couple->b;
    const float3 normal = parting->normal;
    const float allowance =
        a->rounding + b->rounding > 0.0f ? couple->precision : couple->tolerance;
    if (b->rounding == 0.0f &&
        try_normal(couple, flat_normal_at(couple, b, parting->on_b, normal), allowance, parting))
        return true;
    return a->rounding == 0.0f &&
           try_normal(couple, -flat_normal_at(couple, a, parting->on_a, -normal), allowance,
                      parting);
}

INLINE Parting parting_from_plane(__global const Convex *a, __global const Convex *plane)
{
    const float3 normal = plane->axes.z, deepest = support_point(a, -normal) - a->rounding * normal;
    const float gap = dot(deepest - plane->centre, normal);
    return (Parting){normal, deepest, deepest - gap * normal, gap};
}

/* What a search for the parting may take for granted. */
typedef struct Outlook {
    float3 last_normal; /* Or zero. */
    float near;         /* A wider gap will not close, and is worth little trouble. */
    float ample;        /* With a wider one there is no contact. */
} Outlook;

/* Most neighbours in a heap are near but not touching, and a plane between them will do. */
INLINE bool find_clearance(__global const Couple *couple, Outlook outlook, Parting *parting)
{
    const Rigour rigour = {couple->precision, CLEARANCE_SHARE, outlook.near,
                           AMPLE_BEYOND * outlook.ample, false};
    return find_nearest(&couple->a, &couple->b, 0.0f, rigour, parting) &&
           parting->gap > outlook.near;
}

/* Returns whether the normal still needs lifting. */
INLINE bool part_rounded(__global Couple *couple, float depth, Parting *parting)
{
    __global const Convex *a = &couple->a, *b = &couple->b;
    couple->simpler_a = with_edges_rounded(*a, depth);
    couple->simpler_b = with_edges_rounded(*b, depth);
    const bool is_shallow = find_nearest(&couple->simpler_a, &couple->simpler_b, 0.0f,
                                         exact_to(couple->precision, false), parting);
    const float widest = dot(parting->on_a - parting->on_b, parting->normal);
    parting->gap = gap_along(a, b, parting->normal);
    if (!is_shallow)
        guess_deep_parting(couple, parting);
    return !is_shallow || parting->gap < widest - 0.5f * couple->tolerance;
}

OUT_OF_LINE Parting find_parting(__global Couple *couple, Outlook outlook)
{
    __global const Convex *a = &couple->a, *b = &couple->b;
    if (b->kind == PART_PLANE)
        return parting_from_plane(a, b);
    const float depth = a->rounding + b->rounding > 0.0f ? 0.0f : EDGE_ROUNDING * couple->size;
    Parting parting = {unit_or(a->centre - b->centre, b->axes.z), a->centre, b->centre, -FAR};
    if (depth > 0.0f && dot(outlook.last_normal, outlook.last_normal) > 0.0f) {
        parting.normal = outlook.last_normal;
        parting.gap = gap_along(a, b, parting.normal);
    }
    /* Parts that still touch along the last normal can be lifted along it at once. */
    const bool still_touch = parting.gap > -2.0f * depth && parting.gap <= outlook.near;
    if (!still_touch && depth > 0.0f && outlook.near < FAR &&
        find_clearance(couple, outlook, &parting)) {
        if (parting.gap <= outlook.ample)
            prefer_face(couple, &parting);
        return parting;
    }
    if ((still_touch || part_rounded(couple, depth, &parting)) && parting.gap <= outlook.ample)
        refine_by_lifting(couple, &parting);
    if (parting.gap <= outlook.ample && !prefer_face(couple, &parting)) {
        fit_sides(couple, &parting);
        fit_rims(couple, &parting);
    }
    return parting;
}
