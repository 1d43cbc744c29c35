/* Each joint joins the step as a contact without points. So it is coloured with the contacts, and
 * keeps its colour as they do, however docks come and go. */
#include "features/joints/rest.cl"
#include "features/joints/row.cl"
#include "solve/contact_list.cl"

INLINE bool takes_part(const State *s, uint world, uint index)
{
    if (s->layout.can_sleep)
        mind_rest(s, world, index);
    __global const Joint *joint = joint_at(s, world, index);
    if (joint->kind == JOINT_NONE ||
        (joint->kind == JOINT_DOCK && lets_go(s, world, index - motor_slots(s))))
        return false;
    const uint child = body_slot(s, world, joint->child);
    const uint parent = body_slot(s, world, joint->parent);
    return s->role[child] == ROLE_DYNAMIC && s->role[parent] != ROLE_ASLEEP &&
           s->role[parent] != ROLE_UNBORN;
}

INLINE void list_joint(const State *s, uint world, uint index)
{
    __global Contact *contact = new_contact(s);
    if (!contact)
        return;
    __global const Joint *joint = joint_at(s, world, index);
    contact->a = body_slot(s, world, joint->child);
    contact->b = body_slot(s, world, joint->parent);
    contact->moved = s->role[contact->b] == ROLE_DYNAMIC ? contact->b : contact->a;
    contact->key = (uint)PAIR_JOINT << PAIR_KIND_SHIFT | index;
    contact->part = joint->parent; /* A colour holds only while the bodies are the same. */
    contact->point_count = 0;
}

/* Those that it is the child of, so that they are listed in the bodies' order. Returns how many. */
STAGE uint list_joints(const State *s, uint world, uint body)
{
    const uint number = number_of(s, world, body);
    const Fittings own = s->fittings[number];
    uint listed = 0;
    for (uint i = own.first_joint; i < own.end; i++) {
        const bool is_dock = i >= own.first_connector;
        const uint index = s->fitted[i] + (is_dock ? motor_slots(s) : 0);
        if ((is_dock || joints_of(s, world)[index].child == number) &&
            takes_part(s, world, index)) {
            list_joint(s, world, index);
            listed++;
        }
    }
    return listed;
}

INLINE void assign_joint_row(const State *s, uint place, __global const Contact *contact)
{
    __global JointRow *row = joint_row_at(s, place / WIDTH * WIDTH);
    row->joint[place % WIDTH] = contact->key & ((1u << PAIR_KIND_SHIFT) - 1);
    row->child.body[place % WIDTH] = contact->a;
    row->parent.body[place % WIDTH] = contact->b;
    row->moved[place % WIDTH] = contact->moved;
}
