/* The face of a box that looks most nearly along a direction. */
#include "core/vector.cl"

/* Which component of a vector is the largest in size; z if neither flag is set. */
typedef struct MainAxis {
    Mask is_x, is_y;
} MainAxis;

/* The corners are centre +- u +- v. */
typedef struct Face {
    Vec3 centre, u, v;
} Face;

INLINE MainAxis main_axis(Vec3 v)
{
    const Vec3 size = magnitudes(v);
    const Mask is_x = size.x > greater(size.y, size.z);
    return (MainAxis){is_x, (size.y > size.z) & !is_x};
}

INLINE Real pick(MainAxis axis, Real x, Real y, Real z)
{
    return choose(axis.is_x, x, choose(axis.is_y, y, z));
}

INLINE Vec3 pick3(MainAxis axis, Vec3 x, Vec3 y, Vec3 z)
{
    return choose3(axis.is_x, x, choose3(axis.is_y, y, z));
}

/* Cycles the components so that the main axis comes last. */
INLINE Vec3 main_axis_last(MainAxis axis, Vec3 v)
{
    return vec3(pick(axis, v.y, v.z, v.x), pick(axis, v.z, v.x, v.y), pick(axis, v.x, v.y, v.z));
}

INLINE Vec3 main_axis_restored(MainAxis axis, Vec3 v)
{
    return vec3(pick(axis, v.z, v.y, v.x), pick(axis, v.x, v.z, v.y), pick(axis, v.y, v.x, v.z));
}

/* Measured from the box's centre. The face holds the corner that lies furthest along `toward`. */
INLINE Face face_toward(Mat3 axes, Vec3 half_edges, Vec3 toward)
{
    const Vec3 along = transform_back(axes, toward);
    const MainAxis axis = main_axis(along);
    const Vec3 x = scale(axes.x, half_edges.x);
    const Vec3 y = scale(axes.y, half_edges.y);
    const Vec3 z = scale(axes.z, half_edges.z);
    return (Face){scale(pick3(axis, x, y, z), sign_of(pick(axis, along.x, along.y, along.z))),
                  pick3(axis, y, z, x), pick3(axis, z, x, y)};
}

/* Corners 0 to 3 go round the face. */
INLINE Vec3 corner_of(Face face, uint corner)
{
    const Vec3 edge_middle =
        corner == 0 || corner == 3 ? add(face.centre, face.u) : sub(face.centre, face.u);
    return corner < 2 ? add(edge_middle, face.v) : sub(edge_middle, face.v);
}
