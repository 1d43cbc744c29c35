#include "support/solid.h"

static const double water_density = 1000;

static Solid solid_of_volume(double volume, Vec position)
{
    return (Solid){.mass = water_density * volume,
                   .friction = 0.5,
                   .position = position,
                   .orientation = {.w = 1}};
}

Solid solid_box(Vec edges, Vec position)
{
    Solid box = solid_of_volume(edges.x * edges.y * edges.z, position);
    box.edges = edges;
    return box;
}

Solid solid_cube(double edge, Vec position)
{
    return solid_box(vec(edge, edge, edge), position);
}

Solid solid_ball(double radius, Vec position)
{
    Solid ball = solid_of_volume(4 * M_PI / 3 * pow(radius, 3), position);
    ball.radius = radius;
    return ball;
}

static Vec vec_of(const double *parts)
{
    return vec(parts[0], parts[1], parts[2]);
}

void solid_take_state(Solid *solid, const ShoalBodyState *state)
{
    solid->position = vec_of(state->position);
    solid->orientation = (Quat){state->orientation[0], vec_of(state->orientation + 1)};
    solid->velocity = vec_of(state->velocity);
    solid->spin = vec_of(state->angular_velocity);
}

Vec solid_axis(const Solid *solid, int axis)
{
    return rotate(solid->orientation, basis(axis));
}

Vec solid_corner(const Solid *box, int corner)
{
    const Vec side = vec(corner & 1 ? 0.5 : -0.5, corner & 2 ? 0.5 : -0.5, corner & 4 ? 0.5 : -0.5);
    return plus(box->position, rotate(box->orientation, times_each(side, box->edges)));
}

double solid_tilt(const Solid *solid)
{
    return angle_between(solid_axis(solid, 2), basis(2));
}

static Vec in_own_frame(const Solid *solid, Vec direction)
{
    return rotate(inverse(solid->orientation), direction);
}

static Vec magnitudes(Vec a)
{
    return vec(fabs(a.x), fabs(a.y), fabs(a.z));
}

double solid_reach(const Solid *solid, Vec direction)
{
    return solid->radius + 0.5 * dot(solid->edges, magnitudes(in_own_frame(solid, direction)));
}

Vec solid_inertia(const Solid *solid)
{
    const Vec squares = times_each(solid->edges, solid->edges);
    const double all = squares.x + squares.y + squares.z;
    const double ball = 0.4 * solid->radius * solid->radius;
    return times(plus(times(minus(vec(all, all, all), squares), 1.0 / 12), vec(ball, ball, ball)),
                 solid->mass);
}

static Vec spin_momentum(const Solid *solid)
{
    return rotate(solid->orientation,
                  times_each(solid_inertia(solid), in_own_frame(solid, solid->spin)));
}

Vec solid_angular_momentum(const Solid *solid)
{
    return plus(spin_momentum(solid), cross(solid->position, times(solid->velocity, solid->mass)));
}

double solid_kinetic_energy(const Solid *solid)
{
    return 0.5 * (solid->mass * dot(solid->velocity, solid->velocity) +
                  dot(solid->spin, spin_momentum(solid)));
}

/* Negative inside. */
static double distance_to_surface(const Solid *solid, Vec point)
{
    const Vec out = minus(magnitudes(in_own_frame(solid, minus(point, solid->position))),
                          times(solid->edges, 0.5));
    const double outside = length(vec(fmax(out.x, 0), fmax(out.y, 0), fmax(out.z, 0)));
    return outside + fmin(fmax(out.x, fmax(out.y, out.z)), 0) - solid->radius;
}

static double overlap_along(const Solid *a, const Solid *b, Vec axis)
{
    if (length(axis) < 1e-9)
        return INFINITY;
    axis = unit(axis);
    return solid_reach(a, axis) + solid_reach(b, axis) -
           fabs(dot(axis, minus(a->position, b->position)));
}

double solid_overlap(const Solid *a, const Solid *b)
{
    if (a->radius > 0)
        return a->radius - distance_to_surface(b, a->position);
    if (b->radius > 0)
        return b->radius - distance_to_surface(a, b->position);
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        least = fmin(least, overlap_along(a, b, solid_axis(a, i)));
        least = fmin(least, overlap_along(a, b, solid_axis(b, i)));
        for (int j = 0; j < 3; j++)
            least = fmin(least, overlap_along(a, b, cross(solid_axis(a, i), solid_axis(b, j))));
    }
    return least;
}
