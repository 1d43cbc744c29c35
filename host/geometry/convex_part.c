#include "geometry/convex_part.h"

#include <ccd/ccd.h>

#include "geometry/hull.h"

static double sign_of(double value)
{
    return (value > 0) - (value < 0);
}

static Vector centre_of(const Collider *convex)
{
    return convex->kind == COLLIDER_HULL ? convex->hull->moments.centre : (Vector){{0}};
}

static Vector support(const Collider *convex, Vector toward)
{
    const double *at = toward.at, level = fmax(hypot(at[0], at[1]), 1e-300);
    const Vector end = {{0, 0, 0.5 * convex->length * sign_of(at[2])}};
    if (convex->kind == COLLIDER_BOX)
        return (Vector){{0.5 * convex->size[0] * sign_of(at[0]),
                         0.5 * convex->size[1] * sign_of(at[1]),
                         0.5 * convex->size[2] * sign_of(at[2])}};
    if (convex->kind == COLLIDER_CYLINDER)
        return vector_add_scaled(end, (Vector){{at[0] / level, at[1] / level}}, convex->radius);
    if (convex->kind != COLLIDER_HULL)
        return vector_add_scaled(convex->kind == COLLIDER_CAPSULE ? end : (Vector){{0}},
                                 vector_direction(toward), convex->radius);
    const Vector *best = convex->hull->vertices;
    for (size_t i = 1; i < convex->hull->vertex_count; i++)
        if (vector_dot(convex->hull->vertices[i], toward) > vector_dot(*best, toward))
            best = &convex->hull->vertices[i];
    return *best;
}

ConvexPart convex_part_of(const Collider *collider, Pose pose, size_t index)
{
    const CompoundPart part = collider_part(collider, index);
    return (ConvexPart){part.collider,
                        pose_product(pose, pose_of(part.position, part.orientation))};
}

Vector convex_part_furthest(const ConvexPart *part, Vector toward, double scale)
{
    const Vector centre = centre_of(&part->collider);
    const Vector point =
        support(&part->collider, rotation_apply(rotation_inverse(part->pose.turn), toward));
    return pose_apply(part->pose, vector_add_scaled(centre, vector_sub(point, centre), scale));
}

/* libccd's tolerances are absolute, so it sees the parts in a unit of about their size. */
typedef struct Measured {
    const ConvexPart *part;
    double unit;
} Measured;

static void support_for_ccd(const void *object, const ccd_vec3_t *toward, ccd_vec3_t *point)
{
    const Measured *measured = object;
    const Vector found = convex_part_furthest(
        measured->part, (Vector){{toward->v[0], toward->v[1], toward->v[2]}}, CONVEX_PART_SHRUNK);
    for (int axis = 0; axis < 3; axis++)
        point->v[axis] = (ccd_real_t)(found.at[axis] / measured->unit);
}

bool convex_parts_overlap(const ConvexPart *a, const ConvexPart *b)
{
    const double origin[3] = {0};
    const double reach =
        collider_radius_about(&a->collider, origin) + collider_radius_about(&b->collider, origin);
    if (vector_length(vector_sub(a->pose.at, b->pose.at)) > reach)
        return false;
    /* Unlike its MPR, libccd's GJK always ends. */
    const ccd_t settings = {.first_dir = ccdFirstDirDefault,
                            .support1 = support_for_ccd,
                            .support2 = support_for_ccd,
                            .max_iterations = 100};
    return ccdGJKIntersect(&(Measured){a, reach}, &(Measured){b, reach}, &settings);
}
