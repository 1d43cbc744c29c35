/* Joints and docks that give way under their load. */
#include "core/rotation.cl"
#include "features/joints/slots.cl"

/* For its load to carry a connector that was torn off out of reach. */
#define TORN_SECONDS 0.25f

/* A hinge has no face, so pressure on it is what acts across its axis from centre to centre. */
INLINE float3 pressing_way(__global const Joint *joint)
{
    const float4 swing =
        (float4)(0.0f, 0.0f, sin(0.5f * joint->coordinate), cos(0.5f * joint->coordinate));
    const float3 apart =
        rotated(undone(joint->parent_frame), joint->parent_anchor.xyz) -
        rotated(swing, rotated(undone(joint->child_frame), joint->child_anchor.xyz));
    const float3 across = (float3)(apart.xy, 0.0f);
    return across / (length_of(across) + FLT_MIN);
}

/* A dock bears any force that presses it shut. */
INLINE float3 tearing_force(__global const Joint *joint, __global const JointSettings *settings)
{
    if (joint->kind != JOINT_DOCK)
        return joint->force.xyz;
    const float3 way = settings->is_hinged ? pressing_way(joint) : (float3)(0.0f, 0.0f, 1.0f);
    return joint->force.xyz - way * max(dot_product(joint->force.xyz, way), 0.0f);
}

/* A force and a torque. A dock is as strong as its codes' rule says, or its weaker connector. */
INLINE float2 strength_of(const State *s, uint index, uint partner)
{
    __global const JointSettings *own = settings_at(s, index);
    const float2 alone = (float2)(own->break_force, own->break_torque);
    if (partner == NO_CONNECTOR)
        return alone;
    __global const JointSettings *other = settings_at(s, motor_slots(s) + partner);
    __global const BondRule *rule = rule_between(s, index - motor_slots(s), partner);
    return (float2)(rule && rule->break_force != BOND_AUTO ? rule->break_force
                                                           : min(alone.x, other->break_force),
                    rule && rule->break_torque != BOND_AUTO ? rule->break_torque
                                                            : min(alone.y, other->break_torque));
}

INLINE void break_if_overloaded(const State *s, uint world, uint index)
{
    __global Joint *joint = joint_at(s, world, index);
    const bool is_dock = joint->kind == JOINT_DOCK;
    const uint connector = index - motor_slots(s);
    const uint partner = is_dock ? partner_connector(s, world, connector) : NO_CONNECTOR;
    const float2 strength = strength_of(s, index, partner);
    if (!(length_of(tearing_force(joint, settings_at(s, index))) > strength.x ||
          length_of(joint->torque.xyz) > strength.y))
        return;
    const Port torn = {0, (uint)ceil(TORN_SECONDS / step_length(s))};
    joint->kind = JOINT_NONE;
    if (is_dock)
        s->ports[port_slot(s, world, connector)] = torn;
    if (partner != NO_CONNECTOR)
        s->ports[port_slot(s, world, partner)] = torn;
    renew_pairs_after_step(s, world);
}
