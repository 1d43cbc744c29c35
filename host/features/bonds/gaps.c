/* Which parts touch, or nearly do. */
#include <stdlib.h>

#include "features/bonds/bonds.h"
#include "features/bonds/parts.h"

/* In radii of the smaller body. Bodies at rest on each other are no closer than rounding allows. */
#define TOUCHING_GAP 1e-3
#define LEAST_SINE 1e-6

typedef struct Ball {
    double left; /* Its least x, by which they are swept. */
    double radius;
    uint32_t body;
} Ball;

static int compare_balls(const void *a, const void *b)
{
    const double one = ((const Ball *)a)->left, other = ((const Ball *)b)->left;
    return (one > other) - (one < other);
}

typedef struct Solid {
    Collider collider;
    Pose pose;
} Solid;

static Solid solid_of(const Collider *collider, size_t index, Pose body)
{
    const CompoundPart part = collider_part(collider, index);
    return (Solid){part.collider, pose_product(body, pose_of(part.position, part.orientation))};
}

static double reach_along(const Solid *solid, Vector way)
{
    return vector_dot(solid->pose.at, way) +
           collider_reach(&solid->collider,
                          rotation_apply(rotation_inverse(solid->pose.turn), way).at);
}

static bool is_parted_along(const Solid *a, const Solid *b, Vector axis, double gap)
{
    if (vector_length(axis) == 0)
        return false;
    const Vector way = vector_direction(axis), back = vector_scale(way, -1);
    return -reach_along(a, way) - reach_along(b, back) > gap ||
           -reach_along(a, back) - reach_along(b, way) > gap;
}

/* By the separating axes of two boxes, and the line of centres for spheres. */
static bool is_parted(const Solid *a, const Solid *b, double gap)
{
    bool parted = is_parted_along(a, b, vector_sub(b->pose.at, a->pose.at), gap);
    for (int i = 0; !parted && i < 3; i++)
        parted = is_parted_along(a, b, pose_axis(a->pose, i), gap) ||
                 is_parted_along(a, b, pose_axis(b->pose, i), gap);
    for (int i = 0; !parted && i < 9; i++) {
        const Vector across = vector_cross(pose_axis(a->pose, i / 3), pose_axis(b->pose, i % 3));
        parted = vector_length(across) > LEAST_SINE && is_parted_along(a, b, across, gap);
    }
    return parted;
}

static bool are_near(const ShoalScene *scene, const Pose *poses, const Ball *a, const Ball *b)
{
    const double gap = fmax(bonds_of(scene)->gap, TOUCHING_GAP * fmin(a->radius, b->radius));
    if (vector_length(vector_sub(poses[a->body].at, poses[b->body].at)) >
        a->radius + b->radius + gap)
        return false;
    const Collider *one = &scene->bodies[a->body].collider,
                   *other = &scene->bodies[b->body].collider;
    for (size_t i = 0; i < collider_part_count(one); i++)
        for (size_t k = 0; k < collider_part_count(other); k++) {
            const Solid first = solid_of(one, i, poses[a->body]),
                        second = solid_of(other, k, poses[b->body]);
            if (!is_parted(&first, &second, gap))
                return true;
        }
    return false;
}

bool parts_join_near(const SceneParts *parts, const ShoalScene *scene, const Pose *poses,
                     const bool *is_present, Joins *joins, ShoalError *error)
{
    Ball *balls = allocate(scene->body_count, sizeof *balls, error), *end = balls;
    if (!balls)
        return false;
    for (uint32_t body = 0; body < scene->body_count; body++) {
        const uint32_t part = parts->of_body[body];
        if (part == NO_PART || !is_present[part] || scene->bodies[body].is_ghost)
            continue;
        const double radius = collider_radius_about(&scene->bodies[body].collider, (double[3]){0});
        *end++ = (Ball){poses[body].at.at[0] - radius, radius, body};
    }
    qsort(balls, (size_t)(end - balls), sizeof *balls, compare_balls);
    for (const Ball *a = balls; a < end; a++) {
        const double right = a->left + (2 + TOUCHING_GAP) * a->radius + bonds_of(scene)->gap;
        for (const Ball *b = a + 1; b < end && b->left <= right; b++) {
            const Join join = {parts->of_body[a->body], parts->of_body[b->body]};
            if (join.a != join.b && are_near(scene, poses, a, b))
                ARRAY_ADD(joins, join);
        }
    }
    free(balls);
    return true;
}
