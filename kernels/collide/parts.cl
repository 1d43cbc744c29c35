/* A body's convex parts, and what two of them make of meeting. Places are measured from a's centre,
 * along the world's axes. */
#include "collide/convex/footing.cl"
#include "collide/flight.cl"
#include "collide/manifold.cl"
#include "solve/contact_cache.cl"
#include "solve/prepare.cl"

/* Parts count as near within this share of their leeway, beyond their course. */
#define NEAR_LEEWAY 0.25f
/* Keeps a gap that is taken to be ample clear of the exact tests for a contact. */
#define AMPLE_SPARE 1.1f

/* One lane of a PairBlock. */
typedef struct Encounter {
    float3 course; /* Of a against b over the step. */
    float3 b_to_a;
    float3 down;
    float3 turn; /* Of a against b, in half a slice. */
    float last_share;
    float travelled, horizon, stride, leeway;
    uint pair;
} Encounter;

/* What touch_parts is given, what it works in, and what it finds. */
typedef struct PartWork {
    Convex a, b;
    float3 last_normal;                   /* Or zero. */
    __global const CachedContact *cached; /* Or null. */
    float3 way;                           /* Along which it found the gap. */
    Couple couple;
    Overlay overlay;
    Touch touch;
} PartWork;

/* The box around a whole body, which for a plain one is the body itself. */
INLINE Convex body_at(const State *s, uint body, float3 centre)
{
    const float4 shape = s->shape[body];
    return (Convex){centre,
                    axes_turned_by(s->orientation[body]),
                    shape.xyz,
                    shape.w,
                    1.0f,
                    s->inner_radius[body],
                    s->outer_radius[body],
                    shape.w > 0.0f ? PART_BALL : PART_BOX,
                    0,
                    0,
                    0,
                    0};
}

/* `plane` is a normal, and the plane's place along it. */
INLINE Convex plane_as_part(float4 plane)
{
    const Axes axes = contact_frame(plane.xyz);
    return (Convex){
        axes.z * plane.w, axes, (float3)(0.0f), 0.0f, 1.0f, FAR, FAR, PART_PLANE, 0, 0, 0, 0};
}

INLINE uint count_parts(const State *s, uint body)
{
    return !s->first_part[body] ? 1 : s->parts[s->first_part[body] - 1].part_count;
}

/* Returns which bodies have parts. The others get any valid one. */
INLINE Mask find_first_parts(const State *s, Index body, Index *part)
{
    const Index first = look_up(s->first_part, body);
    FOR_EACH_LANE (lane)
        part->lane[lane] = first.lane[lane] - (first.lane[lane] != 0);
    return index_values(first) != 0;
}

INLINE Convex part_of(const State *s, uint body, Convex whole, uint index)
{
    if (!s->first_part[body])
        return whole;
    __global const Part *part = s->parts + (s->first_part[body] - 1 + index);
    const Axes own = axes_turned_by(part->orientation);
    const Axes axes = {out_of_axes(whole.axes, own.x), out_of_axes(whole.axes, own.y),
                       out_of_axes(whole.axes, own.z)};
    return (Convex){whole.centre + out_of_axes(whole.axes, part->centre.xyz),
                    axes,
                    part->size.xyz,
                    part->size.w,
                    1.0f,
                    part->inner_radius,
                    part->centre.w,
                    part->kind,
                    part->vertex_count,
                    part->face_count,
                    s->part_points + part->first_vertex,
                    s->part_faces + part->first_face};
}

/* No distance between the two is less. */
INLINE float rough_gap(Convex a, Convex b)
{
    return max(distance_to_box(b, a.centre) - a.outer_radius,
               distance_to_box(a, b.centre) - b.outer_radius);
}

/* No looser than the test of record_gaps. */
INLINE bool is_within_reach(__global const Encounter *e, float gap)
{
    return e->travelled + gap < e->horizon;
}

/* Of one of the pair's contacts in the last step, or null. */
INLINE __global const CachedContact *cached_contact_of(const State *s, __global const Encounter *e,
                                                       uint number)
{
    const Pair pair = s->pairs[e->pair];
    FOR_EACH_CACHED (slot, s, s->world_of[pair.a], pair.a)
        if (s->contact_cache[slot].key == pair.key &&
            s->contact_cache[slot].part_and_colour >> COLOUR_BITS == number)
            return s->contact_cache + slot;
    return 0;
}

INLINE float3 first_of(Vec3 v)
{
    const Reals x = {v.x}, y = {v.y}, z = {v.z};
    return (float3)(x.lane[0], y.lane[0], z.lane[0]);
}

INLINE Loads loads_of(__global const CachedContact *cached, float3 normal,
                      __global const Encounter *e)
{
    Loads loads = {{(float4)(0.0f)}, e->down, e->turn};
    if (!cached)
        return loads;
    const Mat3 frame = frame_around(spread((float4)(normal, 0.0f)));
    const float y[MAX_POINTS] = {cached->y.x, cached->y.y, cached->y.z, cached->y.w};
    for (uint k = 0; k < MAX_POINTS; k++)
        loads.point[k] = (float4)(first_of(frame.x) * cached->point[k].w + first_of(frame.y) * y[k],
                                  cached->point[k].z);
    return loads;
}

INLINE void forget_last_step(__global PartWork *work)
{
    work->cached = 0;
    work->last_normal = 0.0f;
}

/* Returns the gap, and sets the work's touch. The flight is that of collide/flight.cl, and the rule
 * for slow pairs that of may_touch. */
OUT_OF_LINE float touch_parts(__global const Encounter *e, __global PartWork *work)
{
    __global const Convex *a = &work->a, *b = &work->b;
    __global Touch *touch = &work->touch;
    const float margin = e->horizon - e->travelled;
    const float near = norm_of(e->course) + NEAR_LEEWAY * e->leeway;
    const float by_turning = margin - e->stride;
    const bool is_slow = e->stride <= FAST_STRIDE * min(a->inner_radius, b->inner_radius);
    const float ample =
        AMPLE_SPARE *
        (is_slow ? norm_of(e->course) * e->last_share + by_turning + e->leeway : margin);
    __global Couple *couple = &work->couple;
    Parting parting;
    float first_gap = 0.0f, share = 0.0f, closing;
    touch->points.count = 0;
    for (uint i = 0;; i++) {
        Convex moved = *b;
        moved.centre = b->centre - share * e->course;
        set_couple(couple, *a, moved, TIE_TOLERANCE);
        parting = find_parting(
            couple, i == 0 ? (Outlook){work->last_normal, near + couple->tolerance, ample}
                           : (Outlook){(float3)(0.0f), FAR, FAR});
        first_gap = i == 0 ? parting.gap : first_gap;
        work->way = parting.normal;
        if (first_gap > ample || !is_within_reach(e, first_gap))
            return first_gap;
        closing = -dot(parting.normal, e->course);
        if (i == FLIGHT_ITERATIONS || parting.gap <= couple->tolerance ||
            parting.gap >= closing * (e->last_share - share))
            break;
        share += parting.gap / closing;
    }
    const float crossed = closing * share;
    if (crossed < 0.0f || (is_slow && parting.gap > max(closing, 0.0f) + by_turning + e->leeway))
        return first_gap;

    touch->normal = parting.normal;
    touch->tolerance = couple->tolerance;
    touch->flown = share * e->course;
    work->overlay.loads = loads_of(work->cached, parting.normal, e);
    find_points(couple, &parting, margin - crossed, &work->overlay, &touch->points);
    touch->points.least_separation += crossed;
    for (uint k = 0; k < touch->points.count; k++)
        touch->points.point[k].w += crossed;
    return first_gap;
}

/* Returns the contact, or null. */
INLINE __global Contact *add_touch(const State *s, __global const Encounter *e,
                                   __global const Touch *touch)
{
    __global const ContactPoints *points = &touch->points;
    __global Contact *contact =
        points->count ? add_contact(s, e->pair, touch->number, points->least_separation) : 0;
    if (!contact)
        return 0;
    contact->normal = (float4)(touch->normal, 0.0f);
    contact->b_to_a = (float4)(e->b_to_a + touch->flown, 0.0f);
    contact->point_count = points->count;
    for (uint k = 0; k < MAX_POINTS; k++)
        contact->point[k] = points->point[k < points->count ? k : 0];
    return contact;
}
