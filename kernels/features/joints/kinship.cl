/* Bodies that pass through each other: those of one module, and those that are joined. */
#include "features/joints/slots.cl"

INLINE bool is_ghost(const State *s, uint world, uint body)
{
    return has_joints(s) && s->fittings[number_of(s, world, body)].family == GHOST_FAMILY;
}

INLINE bool are_kin(const State *s, uint world, uint one, uint other)
{
    if (!has_joints(s))
        return false;
    const uint a = number_of(s, world, one), b = number_of(s, world, other);
    const Fittings own = s->fittings[a];
    const uint family = s->fittings[b].family;
    if (own.family == GHOST_FAMILY || family == GHOST_FAMILY || (family && family == own.family))
        return true;
    for (uint i = own.first_joint; i < own.first_connector; i++) {
        __global const Joint *joint = joints_of(s, world) + s->fitted[i];
        if ((joint->parent == b || joint->child == b) && joint->kind != JOINT_NONE &&
            !s->joint_settings[s->fitted[i]].collides)
            return true;
    }
    for (uint i = own.first_connector; i < own.end; i++) {
        const uint partner = partner_connector(s, world, s->fitted[i]);
        if (partner != NO_CONNECTOR && body_of_connector(s, partner) == b && !is_hinged(s, partner))
            return true;
    }
    return false;
}
