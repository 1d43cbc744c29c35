/* The separating-axis test, which is exact for boxes and hulls. A cylinder offers the axes of a
 * prism of many sides, and so can only seem a little deeper than it is. */
#include "tools/bench/convex_overlap.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"

enum {
    HALF_PRISM_SIDES = 48,
    MOST_AXES = 3 * HULL_MAX_VERTICES
};

typedef struct Directions {
    size_t count;
    Vector at[MOST_AXES];
} Directions;

/* Seen from a. */
typedef struct Couple {
    const Collider *a, *b;
    Pose b_in_a;
} Couple;

/* A body's extent along x. */
typedef struct Extent {
    double low, high, radius;
    uint32_t body;
} Extent;

static double reach_along(const Collider *collider, Rotation turn, Vector direction)
{
    return collider_reach(collider, rotation_apply(rotation_inverse(turn), direction).at);
}

/* The origins are inside or on the solids, so only the way from a's to b's can be the shorter. */
static double overlap_along(const Couple *couple, Vector axis)
{
    const double length = vector_length(axis);
    if (length < 1e-9)
        return INFINITY;
    const double apart = vector_dot(axis, couple->b_in_a.at) / length;
    const Vector onward = vector_scale(axis, copysign(1, apart) / length);
    return collider_reach(couple->a, onward.at) +
           reach_along(couple->b, couple->b_in_a.turn, vector_scale(onward, -1)) - fabs(apart);
}

static void add_direction(Directions *list, Rotation turn, Vector direction)
{
    if (list->count < MOST_AXES)
        list->at[list->count++] = rotation_apply(turn, direction);
}

static void list_hull_edges(Directions *list, const Hull *hull, Rotation turn)
{
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint16_t *corners = hull->corners + face->first_corner;
        for (size_t i = 0, before = face->corner_count - 1; i < face->corner_count; before = i++)
            if (corners[before] < corners[i])
                add_direction(
                    list, turn,
                    vector_sub(hull->vertices[corners[i]], hull->vertices[corners[before]]));
    }
}

/* The edges of a box or a prism run along the normals of its faces. */
static void list_directions(Directions *list, const Collider *collider, Rotation turn,
                            bool of_edges)
{
    list->count = 0;
    if (collider->kind != COLLIDER_HULL) {
        const int sides = collider->kind == COLLIDER_BOX ? 2 : HALF_PRISM_SIDES;
        add_direction(list, turn, vector_axis(2));
        for (int i = 0; i < sides; i++)
            add_direction(list, turn, (Vector){{cos(M_PI * i / sides), sin(M_PI * i / sides), 0}});
    } else if (of_edges) {
        list_hull_edges(list, collider->hull, turn);
    } else {
        for (size_t i = 0; i < collider->hull->face_count; i++)
            add_direction(list, turn, collider->hull->faces[i].normal);
    }
}

/* It stops as soon as the overlap is seen to be no more than `enough`. */
static double overlap_of(const Couple *couple, double enough)
{
    Directions of_a, of_b;
    double depth = overlap_along(couple, couple->b_in_a.at);
    for (int of_edges = 0; of_edges < 2 && depth > enough; of_edges++) {
        list_directions(&of_a, couple->a, POSE_IDENTITY.turn, of_edges);
        list_directions(&of_b, couple->b, couple->b_in_a.turn, of_edges);
        const size_t count = of_edges ? of_a.count * of_b.count : of_a.count + of_b.count;
        for (size_t i = 0; i < count && depth > enough; i++) {
            const Vector axis = of_edges
                                    ? vector_cross(of_a.at[i / of_b.count], of_b.at[i % of_b.count])
                                : i < of_a.count ? of_a.at[i]
                                                 : of_b.at[i - of_a.count];
            depth = fmin(depth, overlap_along(couple, axis));
        }
    }
    return depth;
}

/* Straight down from the surface, for a point in the field's frame. */
static double depth_in_field(const Terrain *field, Vector point)
{
    const size_t columns = field->head.columns, rows = field->head.rows;
    const Vector first = terrain_vertex(field, 0), last = terrain_vertex(field, columns * rows - 1);
    const double x =
        (point.at[0] - first.at[0]) / (last.at[0] - first.at[0]) * (double)(columns - 1);
    const double y = (point.at[1] - first.at[1]) / (last.at[1] - first.at[1]) * (double)(rows - 1);
    if (!(x >= 0 && y >= 0 && x < (double)(columns - 1) && y < (double)(rows - 1)))
        return 0;
    const size_t corner = (size_t)y * columns + (size_t)x;
    const double u = x - floor(x), v = y - floor(y);
    return (1 - fmax(u, v)) * terrain_vertex(field, corner).at[2] +
           fabs(u - v) * terrain_vertex(field, corner + (u > v ? 1 : columns)).at[2] +
           fmin(u, v) * terrain_vertex(field, corner + columns + 1).at[2] - point.at[2];
}

/* The hills are gentle and only boxes crawl on them, so corners are what sinks in. */
static double overlap_with_field(const Terrain *field, const Collider *box, Pose pose)
{
    double depth = 0;
    for (int corner = 0; box->kind == COLLIDER_BOX && corner < 8; corner++) {
        Vector point;
        for (int k = 0; k < 3; k++)
            point.at[k] = (corner >> k & 1 ? 0.5 : -0.5) * box->size[k];
        depth = fmax(depth, depth_in_field(field, pose_apply(pose, point)));
    }
    return depth;
}

static double overlap_of_bodies(const Linkage *linkage, const Pose *poses, const Extent *one,
                                const Extent *other, double enough)
{
    const Vector apart = vector_sub(poses[one->body].at, poses[other->body].at);
    const double reach = one->radius + other->radius;
    if (vector_dot(apart, apart) > reach * reach ||
        !linkage_may_collide(linkage, one->body, other->body))
        return 0;
    const SceneBody *bodies = linkage->scene->bodies;
    const bool swaps = bodies[other->body].is_static;
    const uint32_t a = (swaps ? other : one)->body, b = (swaps ? one : other)->body;
    const Couple couple = {&bodies[a].collider, &bodies[b].collider,
                           pose_within(poses[a], poses[b])};
    return collider_is_terrain(couple.a)
               ? overlap_with_field(couple.a->terrain, couple.b, couple.b_in_a)
               : overlap_of(&couple, enough);
}

static int lowest_first(const void *a, const void *b)
{
    const Extent *first = a, *second = b;
    return (first->low > second->low) - (first->low < second->low);
}

bool convex_overlap_deepest(const Linkage *linkage, const Pose *poses, double *depth,
                            ShoalError *error)
{
    const ShoalScene *scene = linkage->scene;
    Extent *extents = allocate(scene->body_count, sizeof *extents, error), *end = extents;
    if (!extents)
        return false;
    *depth = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        const Pose pose = poses[i];
        if (body->is_ghost || !isfinite(vector_length(pose.at) + pose.turn.w))
            continue;
        const double radius = collider_radius_about(&body->collider, (double[3]){0});
        *end++ = (Extent){pose.at.at[0] - radius, pose.at.at[0] + radius, radius, i};
        if (scene->has_ground && !body->is_static)
            *depth = fmax(*depth, reach_along(&body->collider, pose.turn, (Vector){{0, 0, -1}}) -
                                      pose.at.at[2]);
    }
    qsort(extents, (size_t)(end - extents), sizeof *extents, lowest_first);
    for (const Extent *one = extents; one < end; one++)
        for (const Extent *other = one + 1; other < end && other->low < one->high; other++)
            *depth = fmax(*depth, overlap_of_bodies(linkage, poses, one, other, *depth));
    free(extents);
    return true;
}
