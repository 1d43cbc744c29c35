/* Adding robots to a scene. */
#include "model/robot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "model/materials.h"
#include "model/spawner.h"

/* Keeps robots' random numbers apart from those of generators. */
#define FIRST_ROBOT_STREAM 0x80000000u

typedef struct Totals {
    double robots, modules, bodies, connections, joints, connectors;
} Totals;

static double copies_of(const Robot *robot)
{
    const double *count = robot->repetition.count;
    return robot->repeats ? floor(count[0]) * floor(count[1]) * floor(count[2]) : 1;
}

static void count_robot(const Robot *robot, Totals *totals)
{
    const double copies = copies_of(robot);
    totals->robots += copies;
    totals->modules += copies * (double)robot->member_count;
    totals->connections += copies * (double)robot->link_count;
    for (size_t i = 0; i < robot->member_count; i++) {
        const ShoalScene *type = robot->members[i].setup->type;
        totals->bodies += copies * (double)type->body_count;
        totals->joints += copies * (double)type->mechanism.joint_count;
        totals->connectors += copies * (double)type->mechanism.connector_count;
    }
}

static bool make_room(ShoalScene *scene, const Robot *robots, size_t count, ShoalError *error)
{
    Totals totals = {.modules = 1, .bodies = (double)scene->body_count};
    for (size_t i = 0; i < count; i++) {
        count_robot(&robots[i], &totals);
        if (fmax(totals.bodies, fmax(totals.joints, totals.connectors)) >= SCENE_MAX_BODIES)
            return BAD_INPUT(error,
                             "robots[%zu]: makes %.0f bodies, %.0f joints and %.0f connectors in "
                             "all, but a scene holds fewer than %d of each",
                             i, totals.bodies, totals.joints, totals.connectors, SCENE_MAX_BODIES);
    }
    Population *all = &scene->population;
    return (count == 0 || scene_reserve(scene, (size_t)totals.bodies, error)) &&
           (all->modules =
                scene_allocate(scene, (size_t)totals.modules * sizeof *all->modules, error)) &&
           (all->robots =
                scene_allocate(scene, (size_t)totals.robots * sizeof *all->robots, error)) &&
           (all->connections = scene_allocate(
                scene, (size_t)totals.connections * sizeof *all->connections, error));
}

static const char *dotted(ShoalScene *scene, const char *owner, const char *name, size_t number,
                          ShoalError *error)
{
    return name ? scene_printf_name(scene, error, "%s.%s", owner, name)
                : scene_printf_name(scene, error, "%s.%zu", owner, number);
}

static bool add_module(ShoalScene *scene, const Robot *robot, uint32_t place, Pose frame,
                       ShoalError *error)
{
    Population *all = &scene->population;
    const RobotMember *member = &robot->members[place];
    const ShoalScene *type = member->setup->type;
    const char *owner = all->robots[all->robot_count - 1].name;
    const bool is_alone = robot->member_count == 1 && !member->name;
    const char *name = is_alone ? owner : dotted(scene, owner, member->name, place + 1, error);
    if (!name)
        return false;
    all->modules[all->module_count++] = (SceneModule){name,
                                                      member->setup,
                                                      (uint32_t)all->robot_count - 1,
                                                      place,
                                                      (uint32_t)scene->body_count,
                                                      (uint32_t)all->joint_count,
                                                      (uint32_t)all->connector_count};
    all->joint_count += type->mechanism.joint_count;
    all->connector_count += type->mechanism.connector_count;
    for (size_t i = 0; i < type->body_count; i++) {
        SceneBody *body = &scene->bodies[scene->body_count++];
        const Pose pose = pose_product(frame, member->setup->posture[i]);
        *body = type->bodies[i];
        body->is_static |= robot->is_fixed && place == 0 && i == 0;
        body->is_keyed = member->setup->materials;
        body->is_waiting = robot->is_waiting;
        body->state = (ShoalBodyState){0};
        vector_store(pose.at, body->state.position);
        rotation_store(pose.turn, body->state.orientation);
        if (!body->is_static)
            memcpy(body->state.velocity, robot->velocity, sizeof robot->velocity);
        if (!(body->name = dotted(scene, name, body->name, 0, error)))
            return false;
    }
    return !member->setup->materials ||
           materials_lay_over(scene->bodies + scene->body_count - type->body_count, type,
                              member->setup->materials, scene, error);
}

static uint32_t connector_number(const SceneModule *members, RobotEnd end)
{
    return end.member == WORLD_BODY ? WORLD_BODY
                                    : members[end.member].first_connector + end.connector;
}

static Pose pose_of_copy(const Robot *robot, uint32_t index, size_t copy)
{
    Pose pose = pose_of(robot->position, robot->orientation);
    if (!robot->repeats)
        return pose;
    const Repetition *rule = &robot->repetition;
    const Generator dice = {.seed = rule->seed, .index = FIRST_ROBOT_STREAM + index};
    const Spawner spawner = {.generator = &dice};
    pose.at = vector_add_scaled(pose.at, spawner_draw(&spawner, STREAM_PLACE, copy, 0).vector,
                                rule->jitter);
    if (rule->random_orientation)
        pose.turn = spawner_rotation(&spawner, copy);
    for (int axis = 0; axis < 3; copy /= (size_t)rule->count[axis++])
        pose.at.at[axis] += (double)(copy % (size_t)rule->count[axis]) * rule->spacing[axis];
    return pose;
}

static bool add_copy(ShoalScene *scene, const Robot *robot, const char *name, Pose pose,
                     const Pose *frames, ShoalError *error)
{
    Population *all = &scene->population;
    const SceneModule *members = all->modules + all->module_count;
    SceneRobot *added = &all->robots[all->robot_count++];
    *added = (SceneRobot){name, pose, (uint32_t)scene->body_count, 0};
    for (uint32_t i = 0; i < robot->member_count; i++)
        if (!add_module(scene, robot, i, pose_product(pose, frames[i]), error))
            return false;
    added->body_count = (uint32_t)scene->body_count - added->first_body;
    for (const RobotLink *link = robot->links; link < robot->links + robot->link_count; link++)
        all->connections[all->connection_count++] = (SceneConnection){
            connector_number(members, link->a), connector_number(members, link->b), link->twist};
    return true;
}

static bool add_robot(ShoalScene *scene, const Robot *robot, uint32_t index, ShoalError *error)
{
    Pose *frames = allocate(robot->member_count, sizeof *frames, error);
    bool ok = frames && robot_lay_out(robot, frames, error);
    for (size_t copy = 0; ok && (double)copy < copies_of(robot); copy++) {
        const char *name = robot->repeats
                               ? scene_printf_name(scene, error, "%s-%zu", robot->name, copy + 1)
                               : robot->name;
        ok = name && add_copy(scene, robot, name, pose_of_copy(robot, index, copy), frames, error);
    }
    free(frames);
    return ok;
}

bool robots_add(ShoalScene *scene, const Robot *robots, size_t count, ShoalError *error)
{
    if (!make_room(scene, robots, count, error))
        return false;
    scene->population.module_count = 1;
    for (uint32_t i = 0; i < count; i++)
        if (!add_robot(scene, &robots[i], i, error)) {
            error_prefix(error, "robots[%u]", i);
            return false;
        }
    return true;
}

bool population_admit_scene(ShoalScene *scene, const Behaviour *script, const char *parameters,
                            ShoalError *error)
{
    Population *all = &scene->population;
    const uint32_t joints = (uint32_t)scene->mechanism.joint_count;
    const uint32_t connectors = (uint32_t)scene->mechanism.connector_count;
    if (all->joint_count + joints >= SCENE_MAX_BODIES ||
        all->connector_count + connectors >= SCENE_MAX_BODIES)
        return BAD_INPUT(error, "a scene holds fewer than %d joints and connectors",
                         SCENE_MAX_BODIES);
    ModuleSetup *setup = scene_allocate(scene, sizeof *setup, error);
    if (!setup)
        return false;
    *setup = (ModuleSetup){.type = scene, .behaviour = script, .parameters = parameters};
    all->modules[0] = (SceneModule){.name = "scene", .setup = setup};
    for (size_t i = 1; i < all->module_count; i++) {
        all->modules[i].first_joint += joints;
        all->modules[i].first_connector += connectors;
    }
    for (size_t i = 0; i < all->connection_count; i++) {
        all->connections[i].a += connectors;
        all->connections[i].b += all->connections[i].b == WORLD_BODY ? 0 : connectors;
    }
    all->joint_count += joints;
    all->connector_count += connectors;
    return true;
}
