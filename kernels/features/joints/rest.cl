/* What keeps joined bodies from sleeping, and what wakes them. All of it can be done twice, since
 * the step may yet be abandoned. */
#include "features/joints/slots.cl"
#include "solve/waking.cl"

/* A servo this near its goal only holds: in radians, or for a slider in the child's inner radii. */
#define SERVO_HOLDING 0.002f
/* Added to a connector's `enum Docking` while it has no partner. */
#define DOCKING_SEEKS 4u

/* Returns whether the body was asleep. */
INLINE bool rouse(const State *s, uint world, uint body)
{
    wake_if_asleep(s, s->worlds + world, body);
    atomic_min(s->rest_steps + body, 0);
    return s->role[body] == ROLE_ASLEEP;
}

INLINE bool rouse_joined(const State *s, uint world, __global const Joint *joint)
{
    const bool child_slept = rouse(s, world, body_slot(s, world, joint->child));
    return rouse(s, world, body_slot(s, world, joint->parent)) || child_slept;
}

/* However slowly, and even if it has stalled. */
INLINE bool is_driving(const State *s, uint world, uint index, __global const MotorOrder *command)
{
    __global const Joint *joint = joints_of(s, world) + index;
    if (command->mode == MOTOR_OFF)
        return false;
    if (command->amplitude != 0.0f || s->joint_settings[index].noise != 0.0f)
        return true;
    if (command->mode != MOTOR_POSITION)
        return command->value != 0.0f;
    const float unit =
        joint->kind == JOINT_SLIDER ? s->inner_radius[body_slot(s, world, joint->child)] : 1.0f;
    return fabs(command->value - joint->coordinate) > SERVO_HOLDING * unit;
}

/* A new order counts as heeded only once its bodies are awake. */
INLINE void heed_motor(const State *s, uint world, uint index)
{
    __global Joint *joint = joints_of(s, world) + index;
    __global const MotorOrder *command = s->commands + world * motor_slots(s) + index;
    const bool is_new =
        joint->heeded_mode != command->mode || joint->heeded_value != command->value;
    if (joint->kind == JOINT_NONE || !(is_new || is_driving(s, world, index, command)) ||
        rouse_joined(s, world, joint))
        return;
    joint->heeded_mode = command->mode;
    joint->heeded_value = command->value;
}

/* A sleeper and a static body make no pair, so it would never hear the static connector's bid. */
INLINE bool rouse_suitors(const State *s, uint world, uint connector)
{
    __global const Connector *own = connector_at(s, connector);
    const uint host = body_slot(s, world, body_of_connector(s, connector));
    bool any_slept = false;
    for (uint other = 0; s->worlds[world].sleeper_count && other < s->layout.connector_slots;
         other++) {
        const uint body = body_slot(s, world, body_of_connector(s, other));
        const float range = length_of(own->anchor.xyz) +
                            length_of(connector_at(s, other)->anchor.xyz) +
                            max(own->reach, connector_at(s, other)->reach);
        if (s->role[body] == ROLE_ASLEEP && length_of(offset_between(s, body, host)) <= range)
            any_slept |= rouse(s, world, body);
    }
    return any_slept;
}

INLINE uint heeded_docking(const State *s, uint world, uint connector)
{
    return is_compact(s) ? s->dock_places[connector] >> HEEDED_SHIFT
                         : dock_at(s, world, connector)->heeded_mode;
}

INLINE void set_heeded_docking(const State *s, uint world, uint connector, uint mode)
{
    if (is_compact(s))
        s->dock_places[connector] = dock_place(s, connector) | mode << HEEDED_SHIFT;
    else
        dock_at(s, world, connector)->heeded_mode = mode;
}

INLINE void heed_connector(const State *s, uint world, uint connector)
{
    __global Joint *joint = dock_at(s, world, connector);
    const uint port = port_slot(s, world, connector);
    const bool is_free = !s->ports[port].partner && !s->ports[port].pause;
    const uint mode = s->docking[port] + (is_free ? DOCKING_SEEKS : 0);
    if (joint->kind == JOINT_PULL ||
        (joint->kind == JOINT_DOCK && (joint->age == 0 || lets_go(s, world, connector))))
        rouse_joined(s, world, joint);
    if (heeded_docking(s, world, connector) == mode)
        return;
    const uint body = body_slot(s, world, body_of_connector(s, connector));
    if (!(s->role[body] == ROLE_STATIC ? is_free && rouse_suitors(s, world, connector)
                                       : rouse(s, world, body)))
        set_heeded_docking(s, world, connector, mode);
}

INLINE void mind_rest(const State *s, uint world, uint index)
{
    if (index < motor_slots(s))
        heed_motor(s, world, index);
    else
        heed_connector(s, world, index - motor_slots(s));
    __global Joint *joint = joint_at(s, world, index);
    if (joint->kind == JOINT_NONE)
        return;
    const int child = s->role[body_slot(s, world, joint->child)];
    const int parent = s->role[body_slot(s, world, joint->parent)];
    if (child == ROLE_ASLEEP)
        joint->rate = 0.0f;
    /* One of them has just been born. */
    if (min(child, parent) == ROLE_DYNAMIC && max(child, parent) == ROLE_ASLEEP)
        rouse_joined(s, world, joint);
}
