#include "model/module.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "model/scene.h"

size_t population_owner(const Population *population, size_t first, uint32_t item)
{
    size_t low = 0, high = population->module_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        uint32_t start;
        memcpy(&start, (const char *)&population->modules[middle] + first, sizeof start);
        *(start <= item ? &low : &high) = middle;
    }
    return low;
}

const Mechanism *module_mechanism(const SceneModule *module)
{
    return &module->setup->type->mechanism;
}

double module_coordinate(const ModuleSetup *setup, size_t joint)
{
    return setup->coordinates ? setup->coordinates[joint] : 0;
}

MotorCommand module_command(const SceneModule *module, size_t joint)
{
    const ModuleSetup *setup = module->setup;
    MotorCommand command = setup->commands ? setup->commands[joint]
                                           : module_mechanism(module)->joints[joint].motor.command;
    if (command.holds_start)
        command.value = module_coordinate(setup, joint);
    command.phase -= command.lag * module->place;
    return command;
}

const char *module_code(const SceneModule *module, size_t connector)
{
    return module->setup->codes ? module->setup->codes[connector]
                                : module_mechanism(module)->connectors[connector].code;
}

uint32_t module_body(const SceneModule *module, uint32_t body)
{
    return body == WORLD_BODY ? body : module->first_body + body;
}

uint32_t population_connector_body(const Population *population, uint32_t connector)
{
    const SceneModule *module = &population->modules[MODULE_WITH(population, connector, connector)];
    return module_body(
        module,
        module_mechanism(module)->connectors[connector - module->first_connector].mounting.body);
}

Pose dock_travel(double twist)
{
    return pose_reversed(joint_travel(JOINT_HINGE, twist));
}

/* Returns whether the joint placed a body. */
static bool pose_across(const SceneJoint *joint, double coordinate, Pose *posture, bool *is_placed)
{
    if (is_placed[joint->a] == is_placed[joint->b])
        return false;
    const Pose b_in_a =
        pose_product(pose_product(joint->on_a, joint_travel(joint->kind, coordinate)),
                     pose_inverse(joint->on_b));
    if (is_placed[joint->a])
        posture[joint->b] = pose_product(posture[joint->a], b_in_a);
    else
        posture[joint->a] = pose_product(posture[joint->b], pose_inverse(b_in_a));
    is_placed[joint->a] = is_placed[joint->b] = true;
    return true;
}

bool module_posture(const ShoalScene *type, const double *coordinates, Pose *posture,
                    ShoalError *error)
{
    bool *is_placed = allocate(type->body_count, sizeof *is_placed, error);
    if (!is_placed)
        return false;
    posture[0] = scene_body_pose(type, 0);
    is_placed[0] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < type->mechanism.joint_count; i++)
            has_grown |= pose_across(&type->mechanism.joints[i], coordinates ? coordinates[i] : 0,
                                     posture, is_placed);
    }
    size_t loose = 0;
    while (loose < type->body_count && is_placed[loose])
        loose++;
    free(is_placed);
    return loose == type->body_count ||
           BAD_INPUT(error, "no joints lead from \"%s\" to \"%s\"; a module must be in one piece",
                     type->bodies[0].name, type->bodies[loose].name);
}
