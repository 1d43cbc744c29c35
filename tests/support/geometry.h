/* Vectors and rotations in double precision, which share no code with the engine. */
#ifndef SHOAL_TESTS_GEOMETRY_H
#define SHOAL_TESTS_GEOMETRY_H

#include <math.h>

#define DEGREE (M_PI / 180)

typedef struct Vec {
    double x, y, z;
} Vec;

typedef struct Quat {
    double w;
    Vec v;
} Quat;

static inline Vec vec(double x, double y, double z)
{
    return (Vec){x, y, z};
}

static inline Vec plus(Vec a, Vec b)
{
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec minus(Vec a, Vec b)
{
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec times(Vec a, double factor)
{
    return vec(a.x * factor, a.y * factor, a.z * factor);
}

static inline Vec times_each(Vec a, Vec b)
{
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline double dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec cross(Vec a, Vec b)
{
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(Vec a)
{
    return sqrt(dot(a, a));
}

static inline double distance(Vec a, Vec b)
{
    return length(minus(a, b));
}

static inline Vec unit(Vec a)
{
    return times(a, 1 / length(a));
}

static inline Vec basis(int axis)
{
    return vec(axis == 0, axis == 1, axis == 2);
}

static inline double angle_between(Vec a, Vec b)
{
    return atan2(length(cross(a, b)), dot(a, b));
}

static inline Quat rotation(Vec axis, double angle)
{
    return (Quat){cos(angle / 2), times(unit(axis), sin(angle / 2))};
}

static inline Quat inverse(Quat q)
{
    return (Quat){q.w, times(q.v, -1)};
}

static inline Vec rotate(Quat q, Vec a)
{
    const Vec twice = times(cross(q.v, a), 2 / (q.w * q.w + dot(q.v, q.v)));
    return plus(a, plus(times(twice, q.w), cross(q.v, twice)));
}

#endif
