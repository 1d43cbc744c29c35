/* Each part gives up what earlier parts fill too, as rays through it find that. */
#include "geometry/union.h"

#include <stdlib.h>

#include "geometry/columns.h"
#include "geometry/hull.h"
#include "geometry/inertia.h"

/* Of a part's size or volume. Parts that share less only touch. */
#define FLUSH 1e-6
#define HIDDEN 0.995

enum {
    MOST_RAYS = 2584,
    FEWEST_RAYS = 55,
    MOST_TESTS = 1 << 21 /* Of a ray against a face, for one part. It gets fewer rays past that. */
};

typedef struct Span {
    double from, to; /* Empty unless from < to. */
} Span;

typedef struct Ray {
    Vector start, way;
} Ray;

typedef struct Box {
    Vector low, high;
} Box;

typedef struct Neighbour {
    const Collider *convex;
    Pose into; /* From the frame of the part in hand. */
} Neighbour;

static const Span everywhere = {-INFINITY, INFINITY}, nowhere = {INFINITY, -INFINITY};

static Span under_plane(Span span, Ray ray, Vector normal, double offset)
{
    const double depth = offset - vector_dot(normal, ray.start), rate = vector_dot(normal, ray.way);
    if (rate == 0)
        return depth > 0 ? span : nowhere;
    return rate > 0 ? (Span){span.from, fmin(span.to, depth / rate)}
                    : (Span){fmax(span.from, depth / rate), span.to};
}

static Span in_slab(Span span, Ray ray, int axis, double thickness)
{
    span = under_plane(span, ray, vector_axis(axis), thickness / 2);
    return under_plane(span, ray, vector_scale(vector_axis(axis), -1), thickness / 2);
}

static Span in_ball(Ray ray, double height, double radius)
{
    ray.start.at[2] -= height;
    const double a = vector_dot(ray.way, ray.way), b = vector_dot(ray.way, ray.start),
                 c = vector_dot(ray.start, ray.start) - radius * radius;
    if (a == 0 || b * b <= a * c)
        return c < 0 ? everywhere : nowhere;
    const double root = sqrt(b * b - a * c);
    return (Span){(-b - root) / a, (-b + root) / a};
}

static Span in_cylinder(Ray ray, double radius, double length)
{
    Ray flat = ray;
    flat.start.at[2] = flat.way.at[2] = 0;
    const Span span = in_slab(in_ball(flat, 0, radius), ray, 2, length);
    return span.from < span.to ? span : nowhere;
}

static Span span_in(const Collider *convex, Ray ray)
{
    Span span = everywhere;
    switch (convex->kind) {
    case COLLIDER_BOX:
        for (int axis = 0; axis < 3; axis++)
            span = in_slab(span, ray, axis, convex->size[axis]);
        return span;
    case COLLIDER_SPHERE:
        return in_ball(ray, 0, convex->radius);
    case COLLIDER_CYLINDER:
        return in_cylinder(ray, convex->radius, convex->length);
    case COLLIDER_CAPSULE:
        span = in_cylinder(ray, convex->radius, convex->length);
        for (int end = -1; end <= 1; end += 2) {
            const Span cap = in_ball(ray, end * convex->length / 2, convex->radius);
            span = (Span){fmin(span.from, cap.from), fmax(span.to, cap.to)};
        }
        return span;
    default:
        for (size_t i = 0; i < convex->hull->face_count && span.from < span.to; i++)
            span = under_plane(span, ray, convex->hull->faces[i].normal,
                               convex->hull->faces[i].offset);
        return span;
    }
}

static Box box_round(const Collider *convex, Pose pose)
{
    Box box = {pose.at, pose.at};
    for (int axis = 0; axis < 3; axis++) {
        const Vector forth = rotation_apply(rotation_inverse(pose.turn), vector_axis(axis));
        const Vector back = vector_scale(forth, -1);
        box.low.at[axis] -= collider_reach(convex, back.at);
        box.high.at[axis] += collider_reach(convex, forth.at);
    }
    return box;
}

/* Cuts `box` down to what it shares with `own`, and says whether that is anything. */
static bool cut_to(Box *box, Box own)
{
    bool is_left = true;
    for (int axis = 0; axis < 3; axis++) {
        box->low.at[axis] = fmax(box->low.at[axis], own.low.at[axis]);
        box->high.at[axis] = fmin(box->high.at[axis], own.high.at[axis]);
        is_left &=
            box->high.at[axis] - box->low.at[axis] > FLUSH * (own.high.at[axis] - own.low.at[axis]);
    }
    return is_left;
}

static Pose pose_of_part(const CompoundPart *part)
{
    return pose_of(part->position, part->orientation);
}

/* Lists the earlier parts that may reach into one, and lays rays over where they may. */
static size_t find_neighbours(const CompoundPart *parts, const Box *boxes, size_t index,
                              Neighbour *neighbours, Columns *columns)
{
    const Box own = box_round(&parts[index].collider, POSE_IDENTITY);
    *columns = (Columns){.low = own.high, .high = own.low};
    size_t count = 0, faces = 1;
    for (size_t i = 0; i < index; i++) {
        const Collider *convex = &parts[i].collider;
        Box box = boxes[i];
        if (!cut_to(&box, boxes[index]))
            continue;
        const Pose pose = pose_within(pose_of_part(&parts[index]), pose_of_part(&parts[i]));
        box = box_round(convex, pose);
        if (!cut_to(&box, own))
            continue;
        neighbours[count++] = (Neighbour){convex, pose_inverse(pose)};
        faces += convex->kind == COLLIDER_HULL ? convex->hull->face_count : 6;
        for (int axis = 0; axis < 3; axis++) {
            columns->low.at[axis] = fmin(columns->low.at[axis], box.low.at[axis]);
            columns->high.at[axis] = fmax(columns->high.at[axis], box.high.at[axis]);
        }
    }
    columns->count = (size_t)fmax(FEWEST_RAYS, fmin(MOST_RAYS, MOST_TESTS / (double)faces));
    return count;
}

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

static Moments shared_moments(const Collider *own, const Neighbour *neighbours, size_t count,
                              const Columns *columns)
{
    Moments shared = {0};
    for (size_t k = 0; k < columns->count; k++) {
        const Ray ray = {column_foot(columns, k), vector_axis(columns->axis)};
        Span left = span_in(own, ray), spans[COMPOUND_MAX_PARTS];
        size_t found = 0;
        for (size_t i = 0; left.from < left.to && i < count; i++) {
            const Pose into = neighbours[i].into;
            spans[found] = span_in(neighbours[i].convex, (Ray){pose_apply(into, ray.start),
                                                               rotation_apply(into.turn, ray.way)});
            found += spans[found].from < spans[found].to;
        }
        qsort(spans, found, sizeof *spans, compare_spans);
        for (size_t i = 0; i < found; i++) {
            const Span both = {fmax(left.from, spans[i].from), fmin(left.to, spans[i].to)};
            if (both.from >= both.to)
                continue;
            const Moments column = column_moments(columns, ray.start, both.from, both.to);
            moments_add(&shared, &column);
            left.from = both.to;
        }
    }
    return shared;
}

/* What the rays leave of a hidden part is only their error. */
static Moments unshared_moments(const Collider *convex, Moments shared)
{
    Moments own = collider_moments(convex);
    if (shared.volume > HIDDEN * own.volume)
        return (Moments){0};
    shared.volume *= -1;
    moments_add(&own, &shared);
    return own;
}

bool union_moments(const CompoundPart *parts, size_t count, Moments *moments)
{
    Box boxes[COMPOUND_MAX_PARTS];
    Neighbour neighbours[COMPOUND_MAX_PARTS];
    bool overlaps = false;
    *moments = (Moments){0};
    for (size_t i = 0; i < count; i++) {
        const Collider *convex = &parts[i].collider;
        Columns columns;
        boxes[i] = box_round(convex, pose_of_part(&parts[i]));
        const size_t found = find_neighbours(parts, boxes, i, neighbours, &columns);
        Moments shared = found ? shared_moments(convex, neighbours, found, &columns) : (Moments){0};
        shared.volume *= shared.volume > FLUSH * collider_volume(convex);
        overlaps |= shared.volume > 0;
        const Moments own = unshared_moments(convex, shared);
        const Moments placed = moments_placed(&own, pose_of_part(&parts[i]));
        moments_add(moments, &placed);
    }
    return overlaps;
}
