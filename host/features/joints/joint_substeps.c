/* A joint is a spring of stiffness m / h^2, where m is the reduced mass of its bodies and h the
 * substep. So h follows from the load that it may have to bear. */
#include "features/joints/joint_substeps.h"

/* Of the smaller body's extent. */
#define ALLOWED_STRETCH 0.0025
#define ALLOWED_RADIANS 0.01
/* A long robot lies on the ground. No more than this many modules, or bodies as heavy as the
 * heaviest, are taken to hang from one joint. */
#define MOST_HANGING 10.0

typedef struct Link {
    double inverse_mass, extent;
} Link;

static Link link_of(const ShoalScene *owner, uint32_t index)
{
    if (index == WORLD_BODY || owner->bodies[index].is_static)
        return (Link){0, INFINITY};
    const SceneBody *body = &owner->bodies[index];
    double centre[3], half[3];
    collider_bounds(&body->collider, centre, half);
    return (Link){1 / body->mass, 2 * fmax(fmax(half[0], half[1]), half[2])};
}

static double longest_for(const ShoalScene *owner, double weight)
{
    double longest = INFINITY;
    for (size_t i = 0; i < owner->mechanism.joint_count; i++) {
        const SceneJoint *joint = &owner->mechanism.joints[i];
        const Link a = link_of(owner, joint->a), b = link_of(owner, joint->b);
        const double mass = 1 / (a.inverse_mass + b.inverse_mass),
                     extent = fmin(a.extent, b.extent);
        const double rating =
            joint->motor.most_effort < MECHANISM_UNLIMITED ? joint->motor.most_effort : 0;
        /* A motor presses no harder than its load resists, and some are rated far beyond that. */
        const double torque =
            joint->kind == JOINT_HINGE ? fmin(rating, MOST_HANGING * weight * extent) : 0;
        if (weight > 0)
            longest = fmin(longest, sqrt(ALLOWED_STRETCH * extent * mass / weight));
        if (torque > 0)
            longest = fmin(longest, sqrt(ALLOWED_RADIANS * mass * extent * extent / (6 * torque)));
    }
    return longest;
}

static double mass_on_own_joints(const ShoalScene *scene)
{
    double total = 0, heaviest = 0;
    for (size_t i = 0; i < scene->mechanism.joint_count; i++) {
        const SceneJoint *joint = &scene->mechanism.joints[i];
        const double a = link_of(scene, joint->a).inverse_mass,
                     b = link_of(scene, joint->b).inverse_mass;
        const double heavier = fmax(a > 0 ? 1 / a : 0, b > 0 ? 1 / b : 0);
        total += heavier;
        heaviest = fmax(heaviest, heavier);
    }
    return fmin(total, MOST_HANGING * heaviest);
}

double joints_longest_substep(const ShoalScene *scene, double gravity)
{
    double longest = longest_for(scene, gravity * mass_on_own_joints(scene));
    const double hanging = fmin((double)scene->population.module_count - 1, MOST_HANGING);
    for (const ShoalScene *type = scene->next_type; type; type = type->next_type) {
        double mass = 0;
        for (size_t i = 0; i < type->body_count; i++)
            mass += type->bodies[i].is_static ? 0 : type->bodies[i].mass;
        longest = fmin(longest, longest_for(type, gravity * hanging * mass));
    }
    return longest;
}
