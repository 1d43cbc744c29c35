/* The spring by which a user drags one body of a world. */
#include "core/state.cl"

/* Radians in a planned substep. Far softer than a contact, so that it cannot press a body through
 * one. */
#define SPRING_PHASE 0.08f
/* In outer radii. A longer spring pulls no harder. */
#define LONGEST_STRETCH 6.0f
/* As a share of the spring's rate. A body held by one point would otherwise swing for ever. */
#define SPRING_SPIN_DAMPING 0.2f

typedef struct Tugged {
    Vec3 velocity, spin;
} Tugged;

/* Beyond any lane if the dragged body is not in this block, or if there is none. */
INLINE uint dragged_lane(const State *s, uint world, uint first)
{
    const uint held = s->worlds[world].spring.body;
    return held ? numbered_body(s, world, held - 1) - first : WIDTH;
}

/* The spin that an impulse on the grip gives, in the body's frame. */
INLINE Vec3 spin_of_tug(Vec4 mobility, Vec3 grip, Vec3 impulse)
{
    const Vec3 moment = cross3(grip, impulse);
    return vec3(mobility.xyz.x * moment.x, mobility.xyz.y * moment.y, mobility.xyz.z * moment.z);
}

/* The speed that it gives the grip, and that the spring yields. */
INLINE Vec3 give_of_tug(Vec4 mobility, Vec3 grip, Vec3 impulse, float softness)
{
    return add_cross(scale(impulse, 1.0f + softness), spin_of_tug(mobility, grip, impulse), grip);
}

/* Critically damped and implicit, so it is stable at any timestep. Impulses are per unit mass. */
STAGE Tugged tug_of_spring(const State *s, uint world, uint first, Tugged before)
{
    __global const Spring *spring = &s->worlds[world].spring;
    const float phase = SPRING_PHASE * (float)s->stepping.substeps * s->stepping.substep_share;
    const float softness = 1.0f / (phase * (2.0f + phase));
    const float closing_rate = phase / ((2.0f + phase) * s->stepping.timestep);

    const Mat3 axes = axes_of(load_block(s->orientation, first));
    const Vec3 grip = vec3(spring->grip[0], spring->grip[1], spring->grip[2]);
    const Vec3 arm = transform(axes, grip);
    const Vec3 stretch = sub(vec3(spring->goal[0], spring->goal[1], spring->goal[2]),
                             add(load_block(s->position, first).xyz, arm));
    const Real length = lesser(length3(stretch), LONGEST_STRETCH * REAL_AT(s->outer_radius, first));
    const Vec3 spin = scale(before.spin, 1.0f / (1.0f + SPRING_SPIN_DAMPING * phase));
    const Vec3 wanted = transform_back(axes, sub(scale(direction(stretch), length * closing_rate),
                                                 add_cross(before.velocity, spin, arm)));

    Vec4 mobility = load_block(s->mobility, first);
    mobility.xyz = scale(mobility.xyz, 1.0f / (mobility.w + TINY));
    const Vec3 x = give_of_tug(mobility, grip, vec3(1.0f, 0.0f, 0.0f), softness);
    const Vec3 y = give_of_tug(mobility, grip, vec3(0.0f, 1.0f, 0.0f), softness);
    const Vec3 z = give_of_tug(mobility, grip, vec3(0.0f, 0.0f, 1.0f), softness);
    const Mat3 adjugate = {cross3(y, z), cross3(z, x), cross3(x, y)};
    const Vec3 impulse = scale(transform_back(adjugate, wanted), 1.0f / dot3(x, adjugate.x));
    return (Tugged){add(before.velocity, transform(axes, impulse)),
                    add(spin, transform(axes, spin_of_tug(mobility, grip, impulse)))};
}
