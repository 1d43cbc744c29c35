#include "tools/bench/quality.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "tools/bench/overlap.h"

static double square(double value)
{
    return value * value;
}

static bool is_present(const Testbed *testbed, const ShoalBodyState *cube)
{
    const double *q = cube->orientation, *v = cube->velocity;
    return testbed_holds(testbed, cube->position) &&
           isfinite(q[0] + q[1] + q[2] + q[3] + v[0] + v[1] + v[2]);
}

bool quality_sample(Quality *quality, const Testbed *testbed, const ShoalBodyState *cubes,
                    ShoalError *error)
{
    uint64_t lost = 0;
    double heights = 0, squared_speeds = 0;
    for (const ShoalBodyState *cube = cubes; cube < cubes + testbed->cubes; cube++) {
        if (!is_present(testbed, cube)) {
            lost++;
            continue;
        }
        heights += cube->position[2];
        for (int k = 0; k < 3; k++)
            squared_speeds += square(cube->velocity[k]);
    }
    if (!overlap_deepest(testbed, cubes, &quality->penetration, error))
        return false;
    const double present = (double)(testbed->cubes - lost);
    const double energy = 0.5 * testbed->mass * squared_speeds / present;
    quality->samples++;
    quality->lost = lost > quality->lost ? lost : quality->lost;
    quality->worst_penetration = fmax(quality->worst_penetration, quality->penetration);
    quality->kinetic_energy += (energy - quality->kinetic_energy) / quality->samples;
    quality->mean_height = heights / present;
    return true;
}

static PackedPose packed_pose(const ShoalBodyState *cube)
{
    const double *p = cube->position, *q = cube->orientation;
    return (PackedPose){{(float)p[0], (float)p[1], (float)p[2]},
                        {(float)q[0], (float)q[1], (float)q[2], (float)q[3]}};
}

PackedPose *quality_copy_poses(const Testbed *testbed, const ShoalBodyState *cubes,
                               ShoalError *error)
{
    PackedPose *poses = allocate(testbed->cubes, sizeof *poses, error);
    for (size_t i = 0; poses && i < testbed->cubes; i++)
        poses[i] = packed_pose(&cubes[i]);
    return poses;
}

static Axes axes_of(const PackedPose *pose)
{
    const float *q = pose->orientation;
    return overlap_axes((const double[]){q[0], q[1], q[2], q[3]});
}

/* Over the eight corners the cross terms cancel, which leaves the centre and the three axes. */
static double mean_squared_move_of_corners(PackedPose from, PackedPose to, double edge)
{
    const Axes before = axes_of(&from), after = axes_of(&to);
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        sum += square((double)to.position[k] - from.position[k]);
        for (int i = 0; i < 3; i++)
            sum += square(0.5 * edge * (after.axis[i][k] - before.axis[i][k]));
    }
    return sum;
}

static int least_first(const void *a, const void *b)
{
    const float *first = a, *second = b;
    return (*first > *second) - (*first < *second);
}

bool quality_measure_jitter(Quality *quality, const Testbed *testbed, const PackedPose *before,
                            const ShoalBodyState *after, double timestep, ShoalError *error)
{
    float *squares = allocate(testbed->cubes, sizeof *squares, error);
    if (!squares)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < testbed->cubes; i++)
        if (is_present(testbed, &after[i]))
            squares[count++] = (float)mean_squared_move_of_corners(
                before[i], packed_pose(&after[i]), testbed->edge);
    qsort(squares, count, sizeof *squares, least_first);
    quality->jitter = count ? sqrtf(squares[count / 2]) / timestep : NAN;
    free(squares);
    return true;
}

double quality_drift(const Testbed *testbed, const PackedPose *before, const ShoalBodyState *after)
{
    double furthest = 0;
    for (size_t i = 0; i < testbed->cubes; i++) {
        double sum = 0;
        for (int k = 0; k < 3; k++)
            sum += square(after[i].position[k] - before[i].position[k]);
        furthest = fmax(furthest, sum);
    }
    return sqrt(furthest);
}
