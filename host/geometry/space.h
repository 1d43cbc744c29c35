/* Vectors and rotations in double precision. */
#ifndef SHOAL_GEOMETRY_SPACE_H
#define SHOAL_GEOMETRY_SPACE_H

#include <math.h>

typedef struct Vector {
    double at[3];
} Vector;

/* A unit quaternion. */
typedef struct Rotation {
    double w;
    Vector v;
} Rotation;

static inline Vector vector_of(const double v[3])
{
    return (Vector){{v[0], v[1], v[2]}};
}

static inline void vector_store(Vector a, double to[3])
{
    for (int i = 0; i < 3; i++)
        to[i] = a.at[i];
}

static inline Vector vector_axis(int axis)
{
    return (Vector){{axis == 0, axis == 1, axis == 2}};
}

static inline Vector vector_add(Vector a, Vector b)
{
    return (Vector){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

static inline Vector vector_sub(Vector a, Vector b)
{
    return (Vector){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static inline Vector vector_scale(Vector a, double factor)
{
    return (Vector){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

static inline Vector vector_add_scaled(Vector a, Vector b, double factor)
{
    return vector_add(a, vector_scale(b, factor));
}

static inline Vector vector_magnitudes(Vector a)
{
    return (Vector){{fabs(a.at[0]), fabs(a.at[1]), fabs(a.at[2])}};
}

static inline double vector_least(Vector a)
{
    return fmin(fmin(a.at[0], a.at[1]), a.at[2]);
}

static inline double vector_largest(Vector a)
{
    return fmax(fmax(a.at[0], a.at[1]), a.at[2]);
}

/* Component by component. */
static inline Vector vector_product(Vector a, Vector b)
{
    return (Vector){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}};
}

static inline double vector_dot(Vector a, Vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline Vector vector_cross(Vector a, Vector b)
{
    return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double vector_length(Vector a)
{
    return sqrt(vector_dot(a, a));
}

static inline Vector vector_direction(Vector a)
{
    return vector_scale(a, 1 / vector_length(a));
}

/* Some unit vector at right angles to a unit vector. */
static inline Vector vector_across(Vector a)
{
    return vector_direction(vector_cross(a, vector_axis(fabs(a.at[0]) > 0.7)));
}

static inline Rotation rotation_of(const double q[4])
{
    return (Rotation){q[0], vector_of(q + 1)};
}

static inline void rotation_store(Rotation q, double to[4])
{
    to[0] = q.w;
    vector_store(q.v, to + 1);
}

static inline Rotation rotation_inverse(Rotation q)
{
    return (Rotation){q.w, vector_scale(q.v, -1)};
}

/* First `inner`, then `outer`. */
static inline Rotation rotation_product(Rotation outer, Rotation inner)
{
    const Vector sum = vector_add_scaled(vector_scale(inner.v, outer.w), outer.v, inner.w);
    return (Rotation){outer.w * inner.w - vector_dot(outer.v, inner.v),
                      vector_add(sum, vector_cross(outer.v, inner.v))};
}

static inline Vector rotation_apply(Rotation q, Vector a)
{
    const Vector twice = vector_scale(vector_cross(q.v, a), 2);
    return vector_add(vector_add_scaled(a, twice, q.w), vector_cross(q.v, twice));
}

#endif
