/* Letting a waiting robot or body into its world. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "control/modules/controllers.h"
#include "control/modules/rejoin.h"
#include "engine/readout.h"
#include "model/overlap.h"

static bool find_waiting(const ShoalScene *scene, const char *name, SceneRobot *found,
                         ShoalError *error)
{
    const Population *all = &scene->population;
    found->name = NULL;
    for (size_t i = 0; !found->name && i < all->robot_count; i++)
        if (strcmp(all->robots[i].name, name) == 0)
            *found = all->robots[i];
    const size_t own_bodies = all->robot_count ? all->robots->first_body : scene->body_count;
    for (uint32_t i = 0; !found->name && i < own_bodies; i++)
        if (strcmp(scene->bodies[i].name, name) == 0)
            *found = (SceneRobot){name, scene_body_pose(scene, i), i, 1};
    if (!found->name)
        return BAD_INPUT(error, "there is no robot or body named \"%.255s\"", name);
    return scene->bodies[found->first_body].is_waiting ||
           BAD_INPUT(error, "\"%s\" is in the world from the start; give it \"waiting\": true",
                     name);
}

static bool wanted_pose(Launching launching, Pose *pose, ShoalError *error)
{
    if (launching.position)
        pose->at = vector_of(launching.position);
    if (launching.orientation) {
        const Rotation turn = rotation_of(launching.orientation);
        const double length = hypot(turn.w, vector_length(turn.v));
        pose->turn = (Rotation){turn.w / length, vector_scale(turn.v, 1 / length)};
    }
    const double speed = launching.velocity ? vector_length(vector_of(launching.velocity)) : 0;
    return (vector_length(pose->at) <= SCENE_MAX_COORDINATE &&
            isfinite(pose->turn.w + vector_length(pose->turn.v)) && speed <= 1e4) ||
           BAD_INPUT(error, "a spawn needs a position within 1e6 m, an orientation that is not "
                            "zero, and a speed below 1e4 m/s");
}

typedef struct Present {
    const Colliders *colliders;
    const int32_t *role;
    const Float4 *position, *orientation;
    size_t newcomer;
    Pose of_newcomer;
} Present;

static bool locate_present(const void *context, size_t body, Pose *pose)
{
    const Present *now = context;
    *pose = now->of_newcomer;
    if (now->role[body] == ROLE_UNBORN)
        return body == now->newcomer;
    *pose = pose_product(unpacked_pose(now->position[body], now->orientation[body]),
                         pose_inverse(colliders_frame(now->colliders, (uint32_t)body)));
    return true;
}

/* A look at every body on every spawn would take quadratic time, and a crowd takes many spawns. */
static bool check_room(Team *team, SceneRobot robot, Pose move, Present present, ShoalError *error)
{
    const ShoalScene *scene = team->controllers->scene;
    size_t most_parts = 0;
    for (size_t i = robot.first_body; i < robot.first_body + robot.body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        const size_t parts = overlap_can_crowd(body) ? collider_part_count(&body->collider) : 0;
        team->unchecked_parts += parts;
        if (parts > most_parts) {
            most_parts = parts;
            present.newcomer = i;
        }
    }
    if (most_parts == 0 || team->unchecked_parts < OVERLAP_FEWEST_PARTS)
        return true;
    present.of_newcomer = pose_product(move, scene_body_pose(scene, present.newcomer));
    if (!overlap_check_body(scene, present.newcomer, locate_present, &present, error))
        return false;
    team->unchecked_parts = 0;
    return true;
}

static bool place_robot(Team *team, SceneRobot robot, Pose move, const double *velocity,
                        ShoalError *error)
{
    const Controllers *controllers = team->controllers;
    const Birth *births = team_fetch(team, FIELD_births, error);
    Placement *placements = births ? allocate(robot.body_count, sizeof *placements, error) : NULL;
    for (uint32_t i = 0, body = robot.first_body; placements && i < robot.body_count; i++, body++)
        placements[i] =
            (Placement){pose_product(pose_product(move, scene_body_pose(controllers->scene, body)),
                                     colliders_frame(controllers->colliders, body)),
                        velocity ? vector_of(velocity) : unpacked_vector(births[body].velocity),
                        unpacked_vector(births[body].spin), true, true};
    const Relocation relocation = {
        controllers->batch, controllers->scene, team->world, robot.first_body,
        robot.body_count,   placements,         true};
    const bool ok =
        placements && relocation_check(&relocation, error) && relocation_apply(&relocation, error);
    free(placements);
    return ok;
}

bool team_spawn(Team *team, const char *name, Launching launching, ShoalError *error)
{
    Controllers *controllers = team->controllers;
    SceneRobot robot;
    if (!find_waiting(controllers->scene, name, &robot, error))
        return false;
    Pose pose = robot.pose;
    int32_t *role;
    Float4 *velocity;
    const Float4 *position, *orientation;
    const Birth *births;
    if (!wanted_pose(launching, &pose, error) || !(role = team_edit(team, FIELD_role, error)) ||
        !(position = team_fetch(team, FIELD_position, error)) ||
        !(orientation = team_fetch(team, FIELD_orientation, error)) ||
        !(velocity = team_edit(team, FIELD_velocity, error)) ||
        !(births = team_fetch(team, FIELD_births, error)))
        return false;
    if (role[robot.first_body] != ROLE_UNBORN)
        return BAD_INPUT(
            error, "\"%s\" has been spawned already; use \"repeat\" or a generator for more", name);

    const Pose move = pose_product(pose, pose_inverse(robot.pose));
    if (!check_room(team, robot, move,
                    (Present){controllers->colliders, role, position, orientation, .newcomer = 0},
                    error) ||
        !place_robot(team, robot, move, launching.velocity, error))
        return false;
    for (uint32_t body = robot.first_body; body < robot.first_body + robot.body_count; body++) {
        role[body] = ROLE_DYNAMIC;
        velocity[body].w = births[body].velocity.w;
    }
    controllers->stamp++;
    return true;
}
