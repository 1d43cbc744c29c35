#include "geometry/moments.h"

#include "geometry/hull.h"
#include "geometry/terrain.h"

enum {
    JACOBI_SWEEPS = 12 /* Convergence is quadratic, and takes about five. */
};

void moments_add(Moments *sum, const Moments *part)
{
    if (part->volume == 0)
        return;
    const double share = part->volume / (sum->volume + part->volume);
    const Vector offset = vector_sub(part->centre, sum->centre);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sum->spread[i][j] += share * (part->spread[i][j] - sum->spread[i][j] +
                                          (1 - share) * offset.at[i] * offset.at[j]);
    sum->centre = vector_add_scaled(sum->centre, offset, share);
    sum->volume += part->volume;
}

Moments tetrahedron_moments(const Vector corners[4])
{
    const Vector base =
        vector_cross(vector_sub(corners[1], corners[0]), vector_sub(corners[2], corners[0]));
    Moments moments = {.volume = fabs(vector_dot(base, vector_sub(corners[3], corners[0]))) / 6};
    for (int k = 0; k < 4; k++)
        moments.centre = vector_add_scaled(moments.centre, corners[k], 0.25);
    for (int k = 0; k < 4; k++) {
        const Vector r = vector_sub(corners[k], moments.centre);
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                moments.spread[i][j] += r.at[i] * r.at[j] / 20;
    }
    return moments;
}

static Moments centred(double volume, double x2, double y2, double z2)
{
    return (Moments){.volume = volume, .spread = {{x2, 0, 0}, {0, y2, 0}, {0, 0, z2}}};
}

static Moments cylinder_moments(double r, double length)
{
    return centred(M_PI * r * r * length, r * r / 4, r * r / 4, length * length / 12);
}

/* A ball's two halves, moved apart. Each has its centre 3/8 of a radius from the cut. */
static Moments caps_moments(double r, double apart)
{
    return centred(4 * M_PI / 3 * pow(r, 3), r * r / 5, r * r / 5,
                   r * r / 5 + apart * (3 * r / 8 + apart / 4));
}

/* Of the box round it, made thick enough to have a centre. */
static Moments bounds_moments(const Terrain *terrain)
{
    const double least = 1e-6 * vector_length(terrain->half_edges), *half = terrain->half_edges.at;
    const double x = half[0] + least, y = half[1] + least, z = half[2] + least;
    Moments moments = centred(8 * x * y * z, x * x / 3, y * y / 3, z * z / 3);
    moments.centre = terrain->centre;
    return moments;
}

static Moments convex_moments(const Collider *convex)
{
    const double *size = convex->size;
    switch (convex->kind) {
    case COLLIDER_BOX:
        return centred(size[0] * size[1] * size[2], size[0] * size[0] / 12, size[1] * size[1] / 12,
                       size[2] * size[2] / 12);
    case COLLIDER_SPHERE:
        return caps_moments(convex->radius, 0);
    case COLLIDER_CYLINDER:
        return cylinder_moments(convex->radius, convex->length);
    case COLLIDER_CAPSULE: {
        const Moments caps = caps_moments(convex->radius, convex->length);
        Moments whole = cylinder_moments(convex->radius, convex->length);
        moments_add(&whole, &caps);
        return whole;
    }
    case COLLIDER_HEIGHTFIELD:
    case COLLIDER_MESH:
        return bounds_moments(convex->terrain);
    default:
        return convex->hull->moments;
    }
}

static const Moments *known_solid(const Collider *collider)
{
    return collider->kind == COLLIDER_COMPOUND ? collider->compound->solid : NULL;
}

double collider_volume(const Collider *collider)
{
    if (known_solid(collider))
        return known_solid(collider)->volume;
    double volume = 0;
    for (size_t i = 0; i < collider_part_count(collider); i++) {
        const CompoundPart part = collider_part(collider, i);
        volume += convex_moments(&part.collider).volume;
    }
    return volume;
}

/* The spread between two directions. */
static double spread_along(const Moments *moments, Vector u, Vector v)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += u.at[i] * vector_dot(vector_of(moments->spread[i]), v);
    return sum;
}

Moments collider_moments(const Collider *collider)
{
    if (known_solid(collider))
        return *known_solid(collider);
    Moments sum = {0};
    for (size_t k = 0; k < collider_part_count(collider); k++) {
        const CompoundPart part = collider_part(collider, k);
        const Rotation turn = rotation_of(part.orientation), back = rotation_inverse(turn);
        const Moments own = convex_moments(&part.collider);
        Moments placed = {
            .volume = own.volume,
            .centre = vector_add(vector_of(part.position), rotation_apply(turn, own.centre)),
        };
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                placed.spread[i][j] = spread_along(&own, rotation_apply(back, vector_axis(i)),
                                                   rotation_apply(back, vector_axis(j)));
        moments_add(&sum, &placed);
    }
    return sum;
}

/* Jacobi's method: turns the frame about one of its axes, to part the other two. */
static Rotation uncoupled(const Moments *moments, Rotation turn, int axis)
{
    const Vector u = rotation_apply(turn, vector_axis((axis + 1) % 3));
    const Vector v = rotation_apply(turn, vector_axis((axis + 2) % 3));
    const double uu = spread_along(moments, u, u), vv = spread_along(moments, v, v);
    const double uv = spread_along(moments, u, v);
    if (fabs(uv) <= 1e-12 * (uu + vv))
        return turn;
    const double half_angle = 0.25 * atan2(uu < vv ? -2 * uv : 2 * uv, fabs(uu - vv));
    return rotation_product(
        turn, (Rotation){cos(half_angle), vector_scale(vector_axis(axis), sin(half_angle))});
}

PrincipalFrame principal_frame(const Moments *moments)
{
    PrincipalFrame frame = {.centre = moments->centre, .turn = {.w = 1}};
    for (int i = 0; i < 3 * JACOBI_SWEEPS; i++)
        frame.turn = uncoupled(moments, frame.turn, i % 3);
    for (int i = 0; i < 3; i++) {
        const Vector axis = rotation_apply(frame.turn, vector_axis(i));
        const double spread = spread_along(moments, axis, axis);
        frame.inertia.at[(i + 1) % 3] += spread;
        frame.inertia.at[(i + 2) % 3] += spread;
    }
    return frame;
}
