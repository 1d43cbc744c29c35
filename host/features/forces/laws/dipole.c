/* A point magnet, which feels every other one in its world. */
#include "features/forces/laws/dipole.h"

#include "base/error.h"
#include "engine/draft_body.h"

/* The magnetic constant over 4 pi. */
#define MAGNETIC_FACTOR 1e-7

static const Parameter keys[] = {
    PARAMETER_ROW(Dipole, moment, VECTOR, "A.m2", "0,0,0", -1e9, 1e9, "Along the body's axes"),
    PARAMETER_ROW(Dipole, position, VECTOR, "m", "0,0,0", -1e4, 1e4, "In the body's frame"),
    PARAMETER_ROW(
        Dipole, radius, NUMBER, "m", PARAMETER_AUTO, 1e-9, 1e4,
        "Two pull no harder once their radii overlap; auto is most of its depth in the body"),
};

/* Leaves room for bodies that touch to sink in a little. */
#define DEPTH_SHARE 0.9

static bool settle(const ShoalScene *owner, SceneForce *force, ShoalError *error)
{
    Dipole *own = (Dipole *)force->keys;
    const Collider *collider = &owner->bodies[force->body].collider;
    const Vector point = pose_apply(force->frame, vector_of(own->position));
    double depth = collider_inner_radius(collider);
    for (int face = 0; face < 6; face++) {
        const Vector way = vector_scale(vector_axis(face / 2), face % 2 ? 1 : -1);
        depth = fmin(depth, collider_reach(collider, way.at) - vector_dot(point, way));
    }
    own->radius = own->radius > 0 ? own->radius : DEPTH_SHARE * depth;
    return own->radius > 1e-3 * collider_inner_radius(collider) ||
           BAD_INPUT(error, "a dipole on the surface of its body would pull without limit; move "
                            "its \"position\" inside, or give it a \"radius\"");
}

static double moment_of(const PlacedForce *force)
{
    return force->given->law == &dipole_law
               ? fabs(force->given->strength) *
                     vector_length(vector_of(((const Dipole *)force->given->keys)->moment))
               : 0;
}

double dipole_swing_rate(const ShoalScene *scene, const PlacedForce *force, double field)
{
    if (moment_of(force) == 0 || scene->bodies[force->body].is_static)
        return 0;
    const SceneBody *body = &scene->bodies[force->body];
    const Vector inertia = form_of(body).frame.inertia;
    return sqrt(moment_of(force) * field / (body->mass * vector_least(inertia)));
}

/* End to end with the one that can hold it most tightly. Both swing, which doubles the stiffness.
 */
static double rate(const ShoalScene *scene, const SceneForces *all, const PlacedForce *force)
{
    double field = 0;
    for (const PlacedForce *other = all->placed; other < all->placed + all->placed_count; other++)
        if (moment_of(other) > 0 && other->body != force->body) {
            const double distance = ((const Dipole *)force->given->keys)->radius +
                                    ((const Dipole *)other->given->keys)->radius;
            field = fmax(field, 2 * MAGNETIC_FACTOR * moment_of(other) / pow(distance, 3));
        }
    return dipole_swing_rate(scene, force, 2 * field);
}

const ForceLaw dipole_law = {
    .name = "dipole", .keys = FORCE_KEYS(keys), .needs_body = true, .settle = settle, .rate = rate};
