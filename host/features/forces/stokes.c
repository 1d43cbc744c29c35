#include "features/forces/stokes.h"

/* Of the sphere with a unit cube's second moments. */
#define CUBE_RADIUS sqrt(5.0 / 12.0)
#define CUBE_DRAG 12.0
#define CUBE_SPIN_DRAG 7.2

/* The integrands fall exponentially at both ends in the logarithm, so equal steps of it converge
 * fast. */
#define LOG_STEP 0.5
enum {
    FIRST_LOG_STEP = -100,
    LAST_LOG_STEP = 80
};

/* Oberbeck's integrals over l from 0 to infinity, with D^2 = (a^2 + l)(b^2 + l)(c^2 + l): returns
 * that of 1 / D, and fills in those of 1 / ((a^2 + l) D) and the like. */
static double integrate(Vector squares, Vector *each)
{
    const double *q = squares.at, scale = q[0] + q[1] + q[2];
    double whole = 0;
    *each = (Vector){{0}};
    for (int step = FIRST_LOG_STEP; step <= LAST_LOG_STEP; step++) {
        const double l = scale * exp(step * LOG_STEP);
        const double part = LOG_STEP * l / sqrt((q[0] + l) * (q[1] + l) * (q[2] + l));
        whole += part;
        for (int i = 0; i < 3; i++)
            each->at[i] += part / (q[i] + l);
    }
    return whole;
}

static Vector squared_semi_axes(const Moments *moments, Pose frame)
{
    Vector squares = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        const Vector way = pose_axis(frame, axis);
        for (int i = 0; i < 3; i++)
            squares.at[axis] += 5 * way.at[i] * vector_dot(vector_of(moments->spread[i]), way);
    }
    return squares;
}

Resistance stokes_resistance(const Collider *collider, Pose frame)
{
    const Moments moments = collider_moments(collider);
    const Vector squares = squared_semi_axes(&moments, frame);
    const bool is_sphere = collider->kind == COLLIDER_SPHERE;
    const double linear = is_sphere ? 1 : CUBE_DRAG / (6 * M_PI * CUBE_RADIUS);
    const double angular = is_sphere ? 1 : CUBE_SPIN_DRAG / (8 * M_PI * pow(CUBE_RADIUS, 3));
    Resistance found = {.volume = moments.volume,
                        .centre = pose_apply(pose_inverse(frame), moments.centre)};
    Vector each;
    const double whole = integrate(squares, &each), *q = squares.at;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        found.linear.at[i] = linear * 16 * M_PI / (whole + q[i] * each.at[i]);
        found.angular.at[i] =
            angular * 16 * M_PI * (q[j] + q[k]) / (3 * (q[j] * each.at[j] + q[k] * each.at[k]));
    }
    return found;
}
