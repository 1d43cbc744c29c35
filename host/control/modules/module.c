/* A module's parts by name, and orders to its motors and connectors. */
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/error.h"
#include "control/modules/controllers.h"
#include "features/joints/draft_joints.h"

enum {
    MOST_SUGGESTED = 256
};

static const char *const part_nouns[] = {"body", "joint", "connector", "sensor"};

ShoalModuleInfo shoal_module_info(const ShoalModule *module)
{
    const uint64_t steps = team_step(module->team);
    return (ShoalModuleInfo){
        .name = module->plan->name,
        .type = module->plan->setup->type->name,
        .number = module_number(module),
        .place = module->plan->place,
        .steps = steps,
        .seconds = (double)steps * module->team->controllers->timestep,
        .queued_actions = module->end_action - module->first_action,
        .messages = post_inbox(module).count,
    };
}

const char *shoal_module_part_name(const ShoalModule *module, ShoalPart part, size_t index)
{
    const Mechanism *own = module_mechanism(module->plan);
    switch (part) {
    case SHOAL_BODY:
        return shoal_scene_body_name(module->plan->setup->type, index);
    case SHOAL_JOINT:
        return index < own->joint_count ? own->joints[index].name : NULL;
    case SHOAL_CONNECTOR:
        return index < own->connector_count ? own->connectors[index].name : NULL;
    case SHOAL_SENSOR:
        return index < own->sensor_count ? own->sensors[index].name : NULL;
    default:
        return NULL;
    }
}

static const char *noun_of(ShoalPart part)
{
    return (unsigned)part <= SHOAL_SENSOR ? part_nouns[part] : "such part";
}

bool shoal_module_find(const ShoalModule *module, ShoalPart part, const char *name, size_t *index,
                       ShoalError *error)
{
    const char *names[MOST_SUGGESTED], *own;
    size_t count = 0;
    for (; (own = shoal_module_part_name(module, part, count)); count++) {
        *index = count;
        if (strcmp(own, name) == 0)
            return true;
        names[count % MOST_SUGGESTED] = own;
    }
    if (count == 0 || count > MOST_SUGGESTED)
        return BAD_INPUT(error, "there is no %s named \"%.255s\"", noun_of(part), name);
    return choice_find(noun_of(part), name, names, count, index, error);
}

bool module_check_part(const ShoalModule *module, ShoalPart part, size_t index, ShoalError *error)
{
    return shoal_module_part_name(module, part, index) ||
           BAD_INPUT(error, "\"%s\" has no %s %zu", module->plan->name, noun_of(part), index);
}

bool module_check_drive(const ShoalModule *module, size_t joint, ShoalDrive drive,
                        ShoalError *error)
{
    if (!module_check_part(module, SHOAL_JOINT, joint, error))
        return false;
    const SceneJoint *own = &module_mechanism(module->plan)->joints[joint];
    if (!own->has_motor)
        return BAD_INPUT(error, "the joint \"%s\" has no motor; give it \"motor\": {}", own->name);
    if ((unsigned)drive.mode > SHOAL_MOTOR_EFFORT ||
        !(fabs(drive.value) + fabs(drive.amplitude) + fabs(drive.phase) + fabs(drive.period) <=
          1e12))
        return BAD_INPUT(error, "the target for \"%s\" is not a finite number below 1e12",
                         own->name);
    return drive.amplitude == 0 || drive.period >= 1e-6 ||
           BAD_INPUT(error, "a wave for \"%s\" needs a positive period", own->name);
}

bool shoal_module_drive(ShoalModule *module, size_t joint, ShoalDrive drive, ShoalError *error)
{
    MotorOrder *commands = module_check_drive(module, joint, drive, error)
                               ? team_edit(module->team, FIELD_commands, error)
                               : NULL;
    if (!commands)
        return false;
    const MotorCommand command = {.mode = (enum MotorMode)drive.mode,
                                  .value = drive.value,
                                  .amplitude = drive.amplitude,
                                  .period = drive.amplitude != 0 ? drive.period : 0,
                                  .phase = drive.phase};
    command_pack(&commands[module->plan->first_joint + joint], &command,
                 module->team->controllers->timestep);
    return true;
}

bool module_check_docking(ShoalDocking docking, ShoalError *error)
{
    return (unsigned)docking <= SHOAL_DOCKING_GRAB ||
           BAD_INPUT(error, "%d is not a ShoalDocking", (int)docking);
}

bool shoal_module_set_docking(ShoalModule *module, size_t connector, ShoalDocking docking,
                              ShoalError *error)
{
    if (!module_check_docking(docking, error))
        return false;
    uint32_t *modes = module_check_part(module, SHOAL_CONNECTOR, connector, error)
                          ? team_edit(module->team, FIELD_docking, error)
                          : NULL;
    if (modes)
        modes[module->plan->first_connector + connector] = docking;
    return modes != NULL;
}

bool shoal_module_set_behaviour(ShoalModule *module, ShoalBehaviour *behaviour, size_t memory_size,
                                void *context, ShoalError *error)
{
    if (memory_size != module->memory_size) {
        void *memory = allocate(memory_size, 1, error);
        if (!memory)
            return false;
        free(module->memory);
        module->memory = memory;
        module->memory_size = memory_size;
    }
    module->team->behaviour_count += (size_t)(behaviour != NULL) - (module->behaviour != NULL);
    module->behaviour = behaviour;
    module->context = context;
    return true;
}
