/* A place and a turn, in double precision. */
#ifndef SHOAL_GEOMETRY_POSE_H
#define SHOAL_GEOMETRY_POSE_H

#include "geometry/space.h"

typedef struct Pose {
    Vector at;
    Rotation turn;
} Pose;

#define POSE_IDENTITY ((Pose){.turn = {.w = 1}})

static inline Pose pose_of(const double position[3], const double orientation[4])
{
    return (Pose){vector_of(position), rotation_of(orientation)};
}

static inline Vector pose_apply(Pose pose, Vector point)
{
    return vector_add(pose.at, rotation_apply(pose.turn, point));
}

/* `inner` is given in the frame of `outer`. */
static inline Pose pose_product(Pose outer, Pose inner)
{
    return (Pose){pose_apply(outer, inner.at), rotation_product(outer.turn, inner.turn)};
}

static inline Pose pose_inverse(Pose pose)
{
    const Rotation back = rotation_inverse(pose.turn);
    return (Pose){rotation_apply(back, vector_scale(pose.at, -1)), back};
}

/* `pose` as seen from `frame`. */
static inline Pose pose_within(Pose frame, Pose pose)
{
    return pose_product(pose_inverse(frame), pose);
}

static inline Vector pose_axis(Pose pose, int axis)
{
    return rotation_apply(pose.turn, vector_axis(axis));
}

static inline Rotation rotation_about(Vector axis, double angle)
{
    return (Rotation){cos(0.5 * angle), vector_scale(axis, sin(0.5 * angle))};
}

static inline double rotation_angle(Rotation turn)
{
    return 2 * atan2(vector_length(turn.v), fabs(turn.w));
}

/* Half a turn about x. */
static inline Pose pose_reversed(Pose pose)
{
    return (Pose){pose.at, rotation_product(pose.turn, (Rotation){0, vector_axis(0)})};
}

/* Takes z to `z`, and x to `x`. They are unit vectors at right angles. */
static inline Rotation rotation_onto(Vector z, Vector x)
{
    const Vector across = vector_cross(vector_axis(2), z);
    const double sine = vector_length(across);
    const Rotation tilt =
        rotation_about(sine > 0 ? vector_direction(across) : vector_axis(0), atan2(sine, z.at[2]));
    const Vector seen = rotation_apply(rotation_inverse(tilt), x);
    return rotation_product(tilt, rotation_about(vector_axis(2), atan2(seen.at[1], seen.at[0])));
}

#endif
