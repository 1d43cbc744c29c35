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

/* Only those that the scene gave lie here by their numbers. */
INLINE __global Joint *joints_of(const State *s, uint world)
{
    return s->joints + world * s->layout.joint_slots;
}

/* See host/engine/compact.h. Such a batch has one world. */
INLINE bool is_compact(const State *s)
{
    return s->layout.dock_slots;
}

INLINE uint dock_place(const State *s, uint connector)
{
    return is_compact(s) ? s->dock_places[connector] & DOCK_PLACE_BITS : connector;
}

/* One of JOINT_NONE may be shared, and must not be written. */
INLINE __global Joint *dock_at(const State *s, uint world, uint connector)
{
    return joints_of(s, world) + motor_slots(s) + dock_place(s, connector);
}

INLINE __global Joint *joint_at(const State *s, uint world, uint index)
{
    return index < motor_slots(s) ? joints_of(s, world) + index
                                  : dock_at(s, world, index - motor_slots(s));
}

INLINE uint type_of_connector(const State *s, uint connector)
{
    return is_compact(s) ? s->mounts[connector].type : connector;
}

/* For all but its body. */
INLINE __global const Connector *connector_at(const State *s, uint connector)
{
    return s->connectors + type_of_connector(s, connector);
}

INLINE uint body_of_connector(const State *s, uint connector)
{
    return is_compact(s) ? s->mounts[connector].body : s->connectors[connector].body;
}

INLINE __global const JointSettings *settings_at(const State *s, uint index)
{
    const uint motors = motor_slots(s);
    return s->joint_settings +
           (index < motors ? index : motors + type_of_connector(s, index - motors));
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
    return settings_at(s, motor_slots(s) + connector)->is_hinged;
}

/* Null if the table does not pair their codes. */
INLINE __global const BondRule *rule_between(const State *s, uint one, uint other)
{
    for (uint i = connector_at(s, one)->first_rule; i < connector_at(s, one)->end_rule; i++)
        if (s->bond_rules[i].code == connector_at(s, other)->code)
            return s->bond_rules + i;
    return 0;
}

/* The turns in which two connectors fit. 0 is any. */
INLINE uint symmetry_between(const State *s, uint one, uint other)
{
    return max(connector_at(s, one)->symmetry, connector_at(s, other)->symmetry);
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
