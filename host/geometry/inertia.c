#include "geometry/inertia.h"

#include "base/error.h"

/* A flat plate is on the bound, and files round its moments to a few digits. */
#define ROUNDING_SHARE 0.01

Moments moments_of_tensor(double mass, Vector centre, const double tensor[TENSOR_ENTRIES])
{
    Moments moments = {.volume = mass, .centre = centre};
    const double half_trace = 0.5 * (tensor[0] + tensor[1] + tensor[2]);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            moments.spread[i][k] = (i == k ? half_trace - tensor[i] : -tensor[2 + i + k]) / mass;
    return moments;
}

Moments moments_placed(const Moments *moments, Pose pose)
{
    Moments placed = {.volume = moments->volume, .centre = pose_apply(pose, moments->centre)};
    const Vector axes[] = {pose_axis(pose, 0), pose_axis(pose, 1), pose_axis(pose, 2)};
    for (int to = 0; to < 9; to++)
        for (int from = 0; from < 9; from++)
            placed.spread[to / 3][to % 3] += axes[from / 3].at[to / 3] * axes[from % 3].at[to % 3] *
                                             moments->spread[from / 3][from % 3];
    return placed;
}

bool inertia_check_possible(const PrincipalFrame *frame, double mass, ShoalError *error)
{
    const double *moment = frame->inertia.at, sum = moment[0] + moment[1] + moment[2];
    for (int i = 0; i < 3; i++)
        if (!(moment[i] >= -1e-9 * fabs(sum) &&
              moment[i] <= (1 + ROUNDING_SHARE) * (sum - moment[i])))
            return BAD_INPUT(
                error,
                "no body has the principal moments %.4g, %.4g and %.4g kg.m2: none may "
                "be negative, or exceed the sum of the other two; correct the inertia, "
                "or leave it out to take it from the shape",
                mass * moment[0], mass * moment[1], mass * moment[2]);
    return true;
}

bool principal_frame_is_own(const PrincipalFrame *frame)
{
    return vector_length(frame->centre) == 0 && vector_length(frame->turn.v) == 0;
}
