/* The exact state of a module's bodies, joints and connectors. */
#include "control/modules/controllers.h"
#include "engine/readout.h"

bool shoal_module_body(ShoalModule *module, size_t body, ShoalBodyState *state, ShoalError *error)
{
    const Team *team = module->team;
    const size_t index = module->plan->first_body + body;
    if (!module_check_part(module, SHOAL_BODY, body, error) ||
        !readout_body(&team->controllers->batch->storage, team->world, (uint32_t)index, state,
                      error))
        return false;
    colliders_restore_frames(team->controllers->colliders, index, 1, state);
    return true;
}

bool shoal_module_joint(ShoalModule *module, size_t joint, ShoalJointState *state,
                        ShoalError *error)
{
    const Joint *joints = module_check_part(module, SHOAL_JOINT, joint, error)
                              ? team_fetch(module->team, FIELD_joints, error)
                              : NULL;
    if (!joints)
        return false;
    const Joint *own = &joints[module->plan->first_joint + joint];
    *state = (ShoalJointState){own->coordinate + 0.0,
                               own->rate + 0.0,
                               own->effort + 0.0,
                               vector_length(unpacked_vector(own->force)),
                               vector_length(unpacked_vector(own->torque)),
                               own->kind == JOINT_NONE};
    return true;
}

bool module_mounted_pose(ShoalModule *module, const Mounting *mounting, Pose *pose,
                         ShoalError *error)
{
    ShoalBodyState body;
    if (!shoal_module_body(module, mounting->body, &body, error))
        return false;
    *pose = pose_product(pose_of(body.position, body.orientation), mounting->pose);
    return true;
}

static void name_partner(const Population *all, uint32_t partner, ShoalConnectorState *state)
{
    const uint32_t body = partner & ~PARTNER_IS_SURFACE;
    if (body == partner) {
        state->dock = SHOAL_DOCKED;
        state->module = MODULE_WITH(all, connector, partner - 1);
        state->part = partner - 1 - all->modules[state->module].first_connector;
    } else if (body == WORLD_BODY) {
        state->dock = SHOAL_DOCKED_TO_WORLD;
    } else {
        state->dock = SHOAL_DOCKED_TO_BODY;
        state->module = MODULE_WITH(all, body, body);
        state->part = body - all->modules[state->module].first_body;
    }
}

bool shoal_module_connector(ShoalModule *module, size_t connector, ShoalConnectorState *state,
                            ShoalError *error)
{
    const Port *ports;
    const Joint *joints;
    Pose face;
    if (!module_check_part(module, SHOAL_CONNECTOR, connector, error) ||
        !(ports = team_fetch(module->team, FIELD_ports, error)) ||
        !(joints = team_fetch(module->team, FIELD_joints, error)) ||
        !module_mounted_pose(
            module, &module_mechanism(module->plan)->connectors[connector].mounting, &face, error))
        return false;
    *state = (ShoalConnectorState){.dock = SHOAL_UNDOCKED};
    vector_store(face.at, state->position);
    vector_store(pose_axis(face, 2), state->normal);
    vector_store(pose_axis(face, 0), state->up);

    const Population *all = team_population(module->team);
    const size_t slot = module->plan->first_connector + connector;
    const uint32_t partner = ports[slot].partner;
    if (!partner)
        return true;
    name_partner(all, partner, state);
    const Joint *dock = &joints[all->joint_count + slot];
    if (dock->kind != JOINT_DOCK && state->dock == SHOAL_DOCKED)
        dock = &joints[all->joint_count + partner - 1];
    state->force = vector_length(unpacked_vector(dock->force));
    state->torque = vector_length(unpacked_vector(dock->torque));
    return true;
}
