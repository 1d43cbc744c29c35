/* A module's queue of actions. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "control/modules/controllers.h"

enum {
    MOST_ACTIONS = 65536
};

static bool check_action(const ShoalModule *module, ShoalAction action, ShoalError *error)
{
    if (!(action.seconds >= 0 && action.seconds <= 1e9))
        return BAD_INPUT(error, "an action takes from 0 to 1e9 seconds, not %g", action.seconds);
    if (module->end_action - module->first_action == MOST_ACTIONS)
        return BAD_INPUT(error, "%d actions are waiting already; queue more only when it is idle",
                         MOST_ACTIONS);
    switch (action.kind) {
    case SHOAL_ACTION_WAIT:
        return true;
    case SHOAL_ACTION_MOVE:
        return module_check_drive(module, action.part, (ShoalDrive){.value = action.value}, error);
    case SHOAL_ACTION_DOCK:
    case SHOAL_ACTION_GRAB:
    case SHOAL_ACTION_RELEASE:
        return module_check_part(module, SHOAL_CONNECTOR, action.part, error);
    default:
        return BAD_INPUT(error, "%d is not a ShoalActionKind", (int)action.kind);
    }
}

bool module_append_action(ShoalModule *module, Action action, ShoalError *error)
{
    const size_t count = module->end_action - module->first_action;
    if (module->end_action == module->action_room) {
        Action *actions = allocate(2 * count + 4, sizeof *actions, error);
        if (!actions)
            return false;
        if (count)
            memcpy(actions, module->actions + module->first_action, count * sizeof *actions);
        free(module->actions);
        module->actions = actions;
        module->action_room = 2 * count + 4;
        module->first_action = 0;
        module->end_action = count;
    }
    module->actions[module->end_action++] = action;
    module->team->busy_count += count == 0;
    return true;
}

bool shoal_module_queue(ShoalModule *module, ShoalAction action, ShoalError *error)
{
    if (!check_action(module, action, error))
        return false;
    const Action queued = {
        .kind = action.kind,
        .part = (uint32_t)action.part,
        .with_next = action.with_next,
        .steps = (uint64_t)round(action.seconds / module->team->controllers->timestep),
        .to = action.value};
    return module_append_action(module, queued, error);
}

void shoal_module_cancel(ShoalModule *module)
{
    module->team->busy_count -= module->end_action > module->first_action;
    module->first_action = module->end_action = 0;
}

/* From the last target if there was one, so that a loaded joint does not sag with each move. */
static bool begin_move(ShoalModule *module, Action *action, ShoalError *error)
{
    const MotorOrder *commands = team_fetch(module->team, FIELD_commands, error);
    ShoalJointState joint;
    if (!commands || !shoal_module_joint(module, action->part, &joint, error))
        return false;
    const MotorOrder *last = &commands[module->plan->first_joint + action->part];
    action->from =
        last->mode == MOTOR_POSITION && last->amplitude == 0 ? last->value : joint.position;
    return true;
}

static bool begin(ShoalModule *module, Action *action, ShoalError *error)
{
    action->has_begun = true;
    action->first_step = team_step(module->team);
    if (action->kind == SHOAL_ACTION_WAIT)
        return true;
    if (action->kind == SHOAL_ACTION_MOVE)
        return begin_move(module, action, error);
    return shoal_module_set_docking(module, action->part,
                                    action->kind == SHOAL_ACTION_DOCK   ? SHOAL_DOCKING_ON
                                    : action->kind == SHOAL_ACTION_GRAB ? SHOAL_DOCKING_GRAB
                                                                        : SHOAL_DOCKING_OFF,
                                    error);
}

static bool advance(ShoalModule *module, Action *action, bool *is_done, ShoalError *error)
{
    if (!action->has_begun && !begin(module, action, error))
        return false;
    const uint64_t taken = team_step(module->team) - action->first_step;
    *is_done = taken >= action->steps;
    if (action->kind == SHOAL_ACTION_MOVE) {
        const double t = *is_done ? 1 : (double)(taken + 1) / (double)action->steps;
        const double target = action->from + (action->to - action->from) * t * t * (3 - 2 * t);
        return shoal_module_drive(module, action->part,
                                  (ShoalDrive){.mode = SHOAL_MOTOR_POSITION, .value = target},
                                  error);
    }
    if (action->kind == SHOAL_ACTION_WAIT)
        return true;
    ShoalConnectorState connector;
    if (!shoal_module_connector(module, action->part, &connector, error))
        return false;
    *is_done &= (connector.dock == SHOAL_UNDOCKED) == (action->kind == SHOAL_ACTION_RELEASE);
    return true;
}

bool module_run_actions(ShoalModule *module, ShoalError *error)
{
    while (module->first_action < module->end_action) {
        size_t next = module->first_action;
        bool are_all_done = true, is_done;
        do {
            if (!advance(module, &module->actions[next], &is_done, error))
                return false;
            are_all_done &= is_done;
        } while (module->actions[next++].with_next && next < module->end_action);
        if (!are_all_done)
            return true;
        if (next == module->end_action)
            shoal_module_cancel(module);
        else
            module->first_action = next;
    }
    return true;
}
