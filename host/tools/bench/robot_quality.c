#include "tools/bench/robot_quality.h"

#include <stdlib.h>

#include "base/error.h"
#include "tools/bench/convex_overlap.h"

/* In edges: further than an obstacle creeps if nothing touches it. */
static const double least_shove = 0.1;

static void measure_gaps(Quality *quality, const Linkage *linkage, const Pose *poses)
{
    double sum = 0;
    for (const Link *link = linkage->links; link < linkage->links + linkage->link_count; link++) {
        const double gap = vector_length(vector_sub(pose_apply(poses[link->a], link->on_a.at),
                                                    pose_apply(poses[link->b], link->on_b.at)));
        quality->joint_gap = fmax(quality->joint_gap, gap);
        sum += gap;
    }
    quality->mean_joint_gap +=
        (sum / (double)linkage->link_count - quality->mean_joint_gap) / quality->samples;
}

static void measure_places(Quality *quality, const Linkage *linkage, const Testbed *testbed,
                           const Pose *poses)
{
    const ShoalScene *scene = linkage->scene;
    uint64_t lost = 0, obstacles = 0, shoved = 0;
    double heights = 0, travel = 0;
    for (size_t i = scene->body_count - testbed->cubes; i < scene->body_count; i++) {
        const Vector moved = vector_sub(poses[i].at, scene_body_pose(scene, i).at);
        lost += !testbed_holds(testbed, poses[i].at.at);
        heights += poses[i].at.at[2];
        if (linkage->module_of[i]) {
            travel += moved.at[0];
        } else {
            obstacles++;
            shoved += vector_length(moved) > least_shove * testbed->edge;
        }
    }
    quality->lost = lost > quality->lost ? lost : quality->lost;
    quality->mean_height = heights / (double)testbed->cubes;
    quality->travel = travel / (double)(testbed->cubes - obstacles);
    quality->shoved = shoved;
}

bool robot_quality_sample(Quality *quality, const Linkage *linkage, const Testbed *testbed,
                          const ShoalBodyState *states, ShoalError *error)
{
    const ShoalScene *scene = linkage->scene;
    const size_t statics = scene->body_count - testbed->cubes;
    Pose *poses = allocate(scene->body_count, sizeof *poses, error);
    if (!poses)
        return false;
    for (size_t i = 0; i < scene->body_count; i++) {
        const ShoalBodyState *state = i < statics ? &scene->bodies[i].state : &states[i - statics];
        poses[i] = pose_of(state->position, state->orientation);
    }
    quality->samples++;
    quality->kinetic_energy = quality->jitter = NAN;
    measure_gaps(quality, linkage, poses);
    measure_places(quality, linkage, testbed, poses);
    const bool ok = convex_overlap_deepest(linkage, poses, &quality->penetration, error);
    quality->worst_penetration = fmax(quality->worst_penetration, quality->penetration);
    free(poses);
    return ok;
}

static Rotation unpacked_turn(const PackedPose *pose)
{
    const float *q = pose->orientation;
    return (Rotation){q[0], {{q[1], q[2], q[3]}}};
}

static double hinge_angle(const Link *link, Rotation a, Rotation b)
{
    const Rotation turn = rotation_product(rotation_inverse(rotation_product(a, link->on_a.turn)),
                                           rotation_product(b, link->on_b.turn));
    return 2 * atan2(turn.v.at[2], turn.w);
}

static bool is_driven(const MotorCommand *command)
{
    return command->amplitude != 0 || command->mode == MOTOR_VELOCITY;
}

void robot_quality_measure_motors(Quality *quality, const Linkage *linkage, const Testbed *testbed,
                                  const PackedPose *before, const ShoalBodyState *after)
{
    const size_t statics = linkage->scene->body_count - testbed->cubes;
    double turned = 0, driven = 0;
    for (const Link *link = linkage->links; link < linkage->links + linkage->link_count; link++) {
        if (!is_driven(&link->command))
            continue;
        const size_t a = link->a - statics, b = link->b - statics;
        const double from = hinge_angle(link, unpacked_turn(&before[a]), unpacked_turn(&before[b]));
        const double to =
            hinge_angle(link, rotation_of(after[a].orientation), rotation_of(after[b].orientation));
        turned += fabs(remainder(to - from, 2 * M_PI));
        driven++;
    }
    quality->motor_speed = turned / (driven * linkage->scene->timestep);
}
