/* From the numbers that joints and connectors have within a world to places in the arrays. */
#include "core/state.cl"

/* The floor's slot serves for the world: it is at the origin, unturned, and never moves. */
INLINE uint body_slot(const State *s, uint world, uint body)
{
    return body == WORLD_BODY ? scenery_slot(s, world, SCENERY_FLOOR)
                              : numbered_body(s, world, body);
}

/* The joints that the scene gave, each of which may have a motor. */
INLINE uint motor_slots(const State *s)
{
    return s->layout.joint_slots - s->layout.connector_slots;
}

INLINE __global Joint *joints_of(const State *s, uint world)
{
    return s->joints + world * s->layout.joint_slots;
}

INLINE uint port_slot(const State *s, uint world, uint connector)
{
    return world * s->layout.connector_slots + connector;
}

/* Its number, or NO_CONNECTOR if it holds a surface or nothing. */
#define NO_CONNECTOR 0xffffffffu
INLINE uint partner_connector(const State *s, uint world, uint connector)
{
    const uint partner = s->ports[port_slot(s, world, connector)].partner;
    return partner & PARTNER_IS_SURFACE ? NO_CONNECTOR : partner - 1;
}

INLINE bool is_hinged(const State *s, uint connector)
{
    return s->joint_settings[motor_slots(s) + connector].is_hinged;
}

/* Null if the table does not pair their codes. */
INLINE __global const BondRule *rule_between(const State *s, uint one, uint other)
{
    for (uint i = s->connectors[one].first_rule; i < s->connectors[one].end_rule; i++)
        if (s->bond_rules[i].code == s->connectors[other].code)
            return s->bond_rules + i;
    return 0;
}

/* The turns in which two connectors fit. 0 is any. */
INLINE uint symmetry_between(const State *s, uint one, uint other)
{
    return max(s->connectors[one].symmetry, s->connectors[other].symmetry);
}

/* Of a connector that has docked. */
INLINE bool lets_go(const State *s, uint world, uint connector)
{
    const uint partner = partner_connector(s, world, connector);
    return s->docking[port_slot(s, world, connector)] == DOCKING_OFF ||
           (partner != NO_CONNECTOR && s->docking[port_slot(s, world, partner)] == DOCKING_OFF);
}

/* Which bodies collide has changed. */
INLINE void renew_pairs_after_step(const State *s, uint world)
{
    shared_max(&s->worlds[world].pairs_are_stale, STALE_AFTER_STEP);
}
