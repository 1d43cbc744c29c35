/* One array of actions in, a step, and one array of observations out. */
#include <string.h>

#include "base/error.h"
#include "control/modules/push.h"
#include "engine/readout.h"
#include "simulation/channels.h"

#define LARGEST_ACTION 1e11

static bool check_value(const ShoalChannels *channels, const Design *design, const Tap *tap,
                        double value, ShoalError *error)
{
    if (!(fabs(value) <= LARGEST_ACTION))
        return BAD_INPUT(error, "must be a finite number below %g, got %g", LARGEST_ACTION, value);
    if (tap->kind == SHOAL_ACT_STRENGTH)
        return scene_check_strength(&design->scene, tap->module, channels->names.data + tap->part,
                                    value, error);
    return tap->kind != SHOAL_ACT_DOCKING || fabs(value - SHOAL_DOCKING_ON) < 1.5 ||
           BAD_INPUT(error, "must be 0 for off, 1 for on or 2 for grab, got %g", value);
}

static bool check_actions(const ShoalChannels *channels, uint32_t world, const double *row,
                          ShoalError *error)
{
    const Wiring *wiring = wiring_of(channels, world, SHOAL_ACTIONS);
    size_t column = 0;
    FOR_EACH_ITEM (const Tap, tap, &wiring->taps)
        for (const size_t end = column + tap->width; column < end; column++)
            if (!check_value(channels, channels->sim->worlds[world].design, tap, row[column],
                             error)) {
                error_prefix(error, "actions[%u][%zu], \"%s\"", world, column,
                             channels->names.data + wiring->columns.items[column].name);
                return false;
            }
    return true;
}

static bool give_action(const ShoalChannels *channels, const SimWorld *world, const Tap *tap,
                        const double *values, ShoalError *error)
{
    if (tap->kind == SHOAL_ACT_FORCE || tap->kind == SHOAL_ACT_TORQUE)
        return push_body(world->design->batch, world_place(world), tap->part,
                         tap->kind == SHOAL_ACT_FORCE ? values : NULL,
                         tap->kind == SHOAL_ACT_TORQUE ? values : NULL, error);
    ShoalModule *module = &world_team(world)->modules[tap->module];
    if (tap->kind == SHOAL_ACT_DOCKING)
        return shoal_module_set_docking(module, tap->part, (ShoalDocking)lround(*values), error);
    if (tap->kind == SHOAL_ACT_STRENGTH)
        return shoal_module_set_force(module, channels->names.data + tap->part, "strength", values,
                                      1, error);
    const ShoalMotorMode mode = tap->kind == SHOAL_ACT_MOTOR_POSITION   ? SHOAL_MOTOR_POSITION
                                : tap->kind == SHOAL_ACT_MOTOR_VELOCITY ? SHOAL_MOTOR_VELOCITY
                                                                        : SHOAL_MOTOR_EFFORT;
    return shoal_module_drive(module, tap->part, (ShoalDrive){mode, .value = *values}, error);
}

static bool act(const ShoalChannels *channels, const double *actions, ShoalError *error)
{
    const ShoalSim *sim = channels->sim;
    const size_t width = channels->widths[SHOAL_ACTIONS];
    for (uint32_t world = 0; world < sim->world_count; world++)
        if (!sim->worlds[world].failure &&
            !check_actions(channels, world, actions + world * width, error))
            return false;
    for (uint32_t world = 0; world < sim->world_count; world++) {
        const double *values = actions + world * width;
        if (sim->worlds[world].failure)
            continue;
        FOR_EACH_ITEM (const Tap, tap, &wiring_of(channels, world, SHOAL_ACTIONS)->taps) {
            if (!give_action(channels, &sim->worlds[world], tap, values, error))
                return false;
            values += tap->width;
        }
    }
    return true;
}

static bool see_body(const SimWorld *world, const Tap *tap, double *values, ShoalError *error)
{
    ShoalBodyState state;
    if (!readout_body(&world->design->batch->storage, world_place(world), (uint32_t)tap->part,
                      &state, error))
        return false;
    colliders_restore_frames(&world->design->colliders, tap->part, 1, &state);
    const double *members[] = {state.position, state.orientation, state.velocity,
                               state.angular_velocity};
    memcpy(values, members[tap->kind - SHOAL_SEE_BODY_POSITION], tap->width * sizeof *values);
    return true;
}

static bool see(const SimWorld *world, const Tap *tap, double *values, ShoalError *error)
{
    if (tap->kind >= SHOAL_SEE_BODY_POSITION && tap->kind <= SHOAL_SEE_BODY_ANGULAR_VELOCITY)
        return see_body(world, tap, values, error);
    ShoalModule *module = &world_team(world)->modules[tap->module];
    if (tap->kind == SHOAL_SEE_SENSOR)
        return shoal_module_sense(module, tap->part, values, error);
    if (tap->kind == SHOAL_SEE_DOCKED) {
        const Port *ports = team_fetch(module->team, FIELD_ports, error);
        *values = ports && ports[module->plan->first_connector + tap->part].partner;
        return ports;
    }
    ShoalJointState joint = {0};
    const bool ok = shoal_module_joint(module, tap->part, &joint, error);
    *values = tap->kind == SHOAL_SEE_JOINT_POSITION   ? joint.position
              : tap->kind == SHOAL_SEE_JOINT_VELOCITY ? joint.velocity
                                                      : joint.effort;
    return ok;
}

static bool observe(const ShoalChannels *channels, double *values, ShoalError *error)
{
    for (size_t i = 0; i < channels->sim->batch_count; i++)
        if (!storage_prefetch(&channels->sim->batches[i]->storage, channels->uses, error))
            return false;
    for (uint32_t world = 0; world < channels->sim->world_count; world++) {
        const double *end = values + channels->widths[SHOAL_OBSERVATIONS];
        FOR_EACH_ITEM (const Tap, tap, &wiring_of(channels, world, SHOAL_OBSERVATIONS)->taps) {
            if (!see(&channels->sim->worlds[world], tap, values, error))
                return false;
            values += tap->width;
        }
        while (values < end)
            *values++ = 0;
    }
    return true;
}

bool shoal_channels_step(ShoalChannels *channels, const double *actions, uint64_t steps,
                         double *observations, ShoalError *error)
{
    return (!actions || act(channels, actions, error)) &&
           (steps == 0 || shoal_sim_step(channels->sim, steps, error)) &&
           (!observations || observe(channels, observations, error));
}
