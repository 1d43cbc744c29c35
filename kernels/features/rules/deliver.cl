/* Each connector takes what its partner has sent, or parts from it if either has let go. */
#include "features/joints/rest.cl"
#include "features/rules/handle.cl"

/* No connector has this mode, so its body wakes. */
#define UNHEEDED_DOCKING 3u

INLINE void part_dock(const State *s, uint world, uint connector)
{
    __global Joint *joint = dock_at(s, world, connector);
    if (joint->kind != JOINT_NONE)
        joint->kind = JOINT_NONE;
    s->ports[port_slot(s, world, connector)] = (Port){0, s->grammar->pause};
    if (can_sleep(s))
        set_heeded_docking(s, world, connector, UNHEEDED_DOCKING);
    renew_pairs_after_step(s, world);
}

INLINE void deliver_over_dock(const State *s, uint world, uint connector)
{
    const uint port = port_slot(s, world, connector);
    if (!s->ports[port].partner)
        return;
    const uint partner = partner_connector(s, world, connector), own = s->outboxes[port];
    const uint sent = partner == NO_CONNECTOR ? 0 : s->outboxes[port_slot(s, world, partner)];
    if (own & LETS_GO)
        forget_dock(s, port);
    if ((own | sent) & LETS_GO) {
        part_dock(s, world, connector);
    } else if (sent) {
        const uint waiting = (39 - clz(s->inboxes[port])) / 8;
        if (waiting < sizeof(uint))
            s->inboxes[port] |= sent << 8 * waiting;
        else
            shared_add(s->lost_messages + world, 1);
    }
}
