/* A body that pivots on a hinged dock touches its partner along the hinge itself. The hinge carries
 * that edge round an arc, which contacts follow only roughly: they would see it sink in, and push
 * against the hinge with many times its true load. So while it turns, that edge is given room. */
#include "core/rotation.cl"
#include "features/joints/slots.cl"
#include "solve/contact_list.cl"

/* In the hinge's distance from the body's centre: how near to its axis a point is on the edge. */
#define EDGE_WIDTH 0.1f

INLINE void clear_edge(const State *s, __global Contact *contact, uint body, uint connector)
{
    __global const Connector *hinge = connector_at(s, connector);
    const float4 turned = s->orientation[body];
    const float3 anchor = offset_between(s, body, contact->a) + rotated(turned, hinge->anchor.xyz);
    const float3 axis = rotated(after(turned, hinge->frame), (float3)(0.0f, 0.0f, 1.0f));
    const float turn = fabs(dot_product(s->motion[body].spin.xyz, axis)) * s->stepping.timestep;
    const float arm = length_of(hinge->anchor.xyz);
    for (uint k = 0; k < contact->point_count; k++)
        if (length_of(cross_product(contact->point[k].xyz - anchor, axis)) < EDGE_WIDTH * arm) {
            contact->point[k].w += min(turn, EDGE_WIDTH) * arm;
            forbid_carrying(contact);
        }
}

INLINE void allow_for_pivots(const State *s, __global Contact *contact)
{
    for (uint side = 0; side < 2; side++) {
        const uint body = side ? contact->b : contact->a, world = s->world_of[contact->a];
        if (s->role[body] != ROLE_DYNAMIC)
            continue;
        const Fittings own = s->fittings[number_of(s, world, body)];
        for (uint i = own.first_connector; i < own.end; i++)
            if (s->ports[port_slot(s, world, s->fitted[i])].partner && is_hinged(s, s->fitted[i]))
                clear_edge(s, contact, body, s->fitted[i]);
    }
}
