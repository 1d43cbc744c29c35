/* Up to four contact points between two convex parts. Seen along the normal, the candidates are the
 * corners of the overlap of the two patches that face each other. */
#include "collide/convex/outline.cl"
#include "collide/convex/patch.cl"

/* Faces whose normals agree this well lie flat on each other. */
#define FLUSH_COSINE 0.9999f
#define FACET_COSINE 0.998f

/* A part in the contact's frame, and the patch that it shows the other. */
typedef struct Side {
    Convex part;
    Patch patch;
    float sign; /* 1 for a, which is above, and -1 for b. */
} Side;

/* What is known of where the contact is loaded. */
typedef struct Loads {
    float4 point[MAX_POINTS]; /* Of the last step, anywhere along the normal. w is the impulse. */
    float3 down;              /* The direction of gravity, or zero. */
    float3 turn;              /* Of a against b, in half a slice. */
} Loads;

typedef struct Candidates {
    Outline outline;
    Edges edges;       /* Those in hand. */
    float3 total;      /* Their x, their y and their number, even of those out of reach. */
    float gap, margin; /* The least separation that can be, and the most that counts. */
    float2 pivot;      /* The nearest point. */
    float tilt2;       /* Squared: the least about it that brings down a point beyond the margin. */
} Candidates;

/* Two patches seen along the normal, and what is made of them. */
typedef struct Overlay {
    Side a, b;
    Candidates found;
    Loads loads;
} Overlay;

OUT_OF_LINE void set_side(__global Side *side, __global const Couple *couple,
                          const Parting *parting, float sign, __global const Loads *loads)
{
    const Axes frame = contact_frame(parting->normal);
    Convex c = *(sign > 0.0f ? &couple->a : &couple->b);
    c.centre = into_axes(frame, c.centre);
    c.axes =
        (Axes){into_axes(frame, c.axes.x), into_axes(frame, c.axes.y), into_axes(frame, c.axes.z)};
    const float3 nearest = into_axes(frame, sign > 0.0f ? parting->on_a : parting->on_b);
    const float give = give_of(parting->gap, couple->tolerance);
    side->part = c;
    side->sign = sign;
    side->patch = patch_of(couple, &side->part, -sign, nearest, into_axes(frame, loads->down),
                           into_axes(frame, sign * loads->turn), give);
}

INLINE void note_dropped(__global Candidates *found, float2 place, float separation)
{
    const float2 arm = place - found->pivot;
    const float room = separation - max(found->gap, 0.0f);
    found->tilt2 = min(found->tilt2, room * room / (dot(arm, arm) + TINY));
}

INLINE void offer_point(__global Candidates *found, float3 point, __global const Side *other)
{
    const float height = on_patch(&other->patch, point).z;
    const float separation = max(other->sign * (height - point.z), found->gap);
    found->total += (float3)(point.xy, 1.0f);
    if (separation < found->margin)
        rank_point(&found->outline, (float4)(point.xy, 0.5f * (point.z + height), separation));
    else
        note_dropped(found, point.xy, separation);
}

/* Offers the ends of whatever stretch of each edge lies over the other patch. */
OUT_OF_LINE void offer_edges(__global Candidates *found, __global const Side *side,
                             __global const Side *other, float spare)
{
    const uint count = side->patch.corner_count;
    if (!has_area(&other->patch) || count == 0)
        return;
    float3 corner[BLOCK_ITEMS + 1];
    corner[BLOCK_ITEMS] = patch_corner(side->patch, side->part, count - 1);
    for (uint first = 0; first < count; first += BLOCK_ITEMS) {
        corner[0] = corner[BLOCK_ITEMS];
        UNROLL
        for (uint i = 0; i < BLOCK_ITEMS; i++)
            corner[i + 1] = patch_corner(side->patch, side->part, min(first + i, count - 1));
        __global Edges *edges = &found->edges;
        edges->x.all = EIGHT_OF(corner, x);
        edges->y.all = EIGHT_OF(corner, y);
        edges->end_x.all = EIGHT_OF(corner + 1, x);
        edges->end_y.all = EIGHT_OF(corner + 1, y);
        uint met = edges_over(&other->patch, &other->part, edges,
                              min(count - first, (uint)BLOCK_ITEMS), spare);
        while (met) {
            const uint i = take_bit(&met);
            offer_point(found, mix(corner[i], corner[i + 1], edges->first.at[i]), other);
            if (edges->last.at[i] < 1.0f)
                offer_point(found, mix(corner[i], corner[i + 1], edges->last.at[i]), other);
        }
    }
}

/* The two tips of the lens in which discs that lie flat on each other overlap. */
INLINE void offer_rim_crossings(__global Candidates *found, __global const Side *a,
                                __global const Side *b, float tolerance)
{
    const float ra = a->patch.disc_radius, rb = b->patch.disc_radius;
    const float3 apart = (float3)(b->patch.origin.xy - a->patch.origin.xy, 0.0f);
    const float distance = norm_of(apart);
    if (distance >= ra + rb || distance <= fabs(ra - rb) + POINT_SPACING * tolerance)
        return;
    const float along = 0.5f * (distance + (ra - rb) * (ra + rb) / distance);
    const float across = sqrt(max((ra - along) * (ra + along), 0.0f));
    for (int side = -1; side <= 1; side += 2) {
        const float3 offset =
            along * apart + (float)side * across * (float3)(-apart.y, apart.x, 0.0f);
        offer_point(found, on_patch(&a->patch, a->patch.origin + offset / distance), b);
    }
}

/* Bit i is set if point i does. */
INLINE uint lie_over_both(__global Edges *points, float8 x, float8 y, uint count,
                          __global const Side *a, __global const Side *b, float spare)
{
    points->x.all = points->end_x.all = x;
    points->y.all = points->end_y.all = y;
    const uint over_a = edges_over(&a->patch, &a->part, points, count, spare);
    return over_a & edges_over(&b->patch, &b->part, points, count, spare);
}

/* Seats the points that bore a load, as they are now, unless they are gone. */
INLINE void seat_old_points(__global Candidates *found, __global const Loads *loads, Axes frame,
                            __global const Side *a, __global const Side *b, float tolerance)
{
    float3 place[BLOCK_ITEMS];
    UNROLL
    for (uint k = 0; k < BLOCK_ITEMS; k++)
        place[k] = into_axes(frame, loads->point[k % MAX_POINTS].xyz);
    const uint held = lie_over_both(&found->edges, EIGHT_OF(place, x), EIGHT_OF(place, y),
                                    MAX_POINTS, a, b, 2.0f * tolerance);
    for (uint k = 0; k < MAX_POINTS; k++) {
        const float above = on_patch(&a->patch, place[k]).z,
                    below = on_patch(&b->patch, place[k]).z;
        const float separation = max(above - below, found->gap);
        if (loads->point[k].w > 0.0f && held >> k & 1 && separation < found->margin)
            seat_point(&found->outline, k,
                       (float4)(place[k].xy, 0.5f * (above + below), separation));
    }
}

/* Whether a patch is one facet of a surface that goes on past its edges. */
INLINE bool is_facet(__global const Side *side)
{
    const float3 normal = into_axes(side->part.axes, side->patch.normal);
    uint alike = 0;
    for (uint i = 0; i < side->part.face_count; i++)
        alike += dot(side->part.faces[i].plane.xyz, normal) > FACET_COSINE;
    return alike > 1;
}

/* Faces that are flush with each other, as across a seam, overlap in a mere sliver or not at all. A
 * contact there would come and go, and catch a sliding body. */
INLINE bool only_share_an_edge(__global Candidates *found, __global const Side *a,
                               __global const Side *b, float tolerance)
{
    if (b->part.kind == PART_PLANE)
        return false;
    if (found->total.z == 0.0f)
        return a->patch.disc_radius + b->patch.disc_radius == 0.0f;
    const float2 middle = found->total.xy / found->total.z;
    return !lie_over_both(&found->edges, middle.x, middle.y, 1, a, b, -tolerance);
}

INLINE ContactPoints point_of_ball(__global const Couple *couple, const Parting *parting)
{
    __global const Convex *a = &couple->a, *b = &couple->b;
    const float3 point = a->kind == PART_BALL ? a->centre - a->rounding * parting->normal
                                              : b->centre + b->rounding * parting->normal;
    return (ContactPoints){{(float4)(point, parting->gap)}, parting->gap, 1};
}

/* Only points less than `margin` apart count. The overlay's loads must be set. */
OUT_OF_LINE void find_points(__global const Couple *couple, const Parting *parting, float margin,
                             __global Overlay *overlay, __global ContactPoints *kept)
{
    if (couple->a.kind == PART_BALL || couple->b.kind == PART_BALL) {
        *kept = point_of_ball(couple, parting);
        return;
    }
    const float tolerance = couple->tolerance;
    __global const Loads *loads = &overlay->loads;
    __global Side *a = &overlay->a, *b = &overlay->b;
    set_side(a, couple, parting, 1.0f, loads);
    set_side(b, couple, parting, -1.0f, loads);
    if (a->patch.corner_count == 2 && b->patch.corner_count == 2)
        widen_if_parallel(&b->patch, &a->patch, POINT_SPACING * tolerance);
    const bool are_flush = min(-a->patch.normal.z, b->patch.normal.z) >= FLUSH_COSINE;

    __global Candidates *found = &overlay->found;
    begin_outline(&found->outline, parting->gap, tolerance,
                  min(a->part.outer_radius, b->part.outer_radius));
    for (uint k = 0; k < MAX_POINTS; k++)
        found->outline.feet += loads->point[k].w > 0.0f;
    found->total = 0.0f;
    found->gap = parting->gap;
    found->margin = margin;
    const Axes frame = contact_frame(parting->normal);
    found->pivot = into_axes(frame, parting->on_a).xy;
    found->tilt2 = FAR;
    offer_edges(found, a, b, tolerance);
    offer_edges(found, b, a, tolerance);
    if (are_flush) {
        offer_rim_crossings(found, a, b, tolerance);
        seat_old_points(found, loads, frame, a, b, tolerance);
    }
    *kept = (ContactPoints){{(float4)(0.0f)}, FAR, 0};
    if (are_flush && only_share_an_edge(found, a, b, tolerance) && !is_facet(a) && !is_facet(b))
        return;

    /* Patches miss the nearest point where a rim meets an edge, or two lines cross. */
    const float nearest = max(dot(parting->on_a - parting->on_b, parting->normal), parting->gap);
    kept->least_separation = min(nearest, found->outline.least_separation);
    if (found->outline.least_separation > nearest + 2.0f * tolerance)
        kept->point[0] =
            (float4)(into_axes(frame, 0.5f * (parting->on_a + parting->on_b)), nearest);
    else
        kept->point[0] = first_point(&found->outline);
    keep_widest(&found->outline, frame, tolerance, kept);
}
