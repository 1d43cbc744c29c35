/* Docking, in two phases that see the poses from which the step began. First each connector hears
 * bids from the connectors on nearby bodies, which the broad phase has paired, and from the
 * surfaces that its body touches. Then two whose best bids are each other's dock, or pull. A bid
 * depends on the poses alone, so the order of work does not matter. */
#include "features/bonds/fit.cl"
#include "features/bonds/pool.cl"
#include "solve/contact_list.cl"

/* A bid is a rank, a tie-breaker of six bits, and a connector or a body. */
enum BidRank {
    BID_NONE,
    BID_PULL,
    BID_SURFACE,
    BID_CAPTURE
};
#define BID_SHIFT 30
#define TIE_SHIFT 24
#define LARGEST_TIE 63u
#define BIDDER_BITS ((1u << TIE_SHIFT) - 1)

/* In inner radii. */
#define TOUCHING_GAP 0.004f
/* Magnets whose axes are further from opposed than the angle with this cosine do not pull. */
#define PULLING_COSINE 0.5f

#define FOR_EACH_CONNECTOR(connector, s, body)                                                     \
    for (uint entry = (s)->fittings[body].first_connector, connector;                              \
         entry < (s)->fittings[body].end && (connector = (s)->fitted[entry], true); entry++)

INLINE bool is_seeking(const State *s, uint world, uint connector)
{
    const uint port = port_slot(s, world, connector);
    return s->docking[port] != DOCKING_OFF && !s->ports[port].partner && !s->ports[port].pause;
}

INLINE bool are_compatible(const State *s, uint one, uint other)
{
    __global const Connector *a = connector_at(s, one), *b = connector_at(s, other);
    return a->standard == b->standard && (a->gender == GENDER_NEUTRAL || a->gender != b->gender) &&
           (!(a->code | b->code) || rule_between(s, one, other)) &&
           is_hinged(s, one) == is_hinged(s, other);
}

/* Null unless the two have a well. */
INLINE __global const BondRule *well_between(const State *s, uint one, uint other)
{
    __global const BondRule *rule = rule_between(s, one, other);
    return rule && rule->energy != 0.0f ? rule : 0;
}

typedef struct Magnet {
    float pull, range;
} Magnet;

INLINE Magnet magnet_between(const State *s, uint one, uint other)
{
    __global const Connector *a = connector_at(s, one), *b = connector_at(s, other);
    __global const BondRule *rule = rule_between(s, one, other);
    return (Magnet){rule && rule->pull != BOND_AUTO ? rule->pull : 0.5f * (a->pull + b->pull),
                    rule && rule->pull_range != BOND_AUTO ? rule->pull_range
                                                          : max(a->pull_range, b->pull_range)};
}

/* `farness` is from 0 to 1. */
INLINE void bid_both_ways(const State *s, uint world, uint one, uint other, uint rank,
                          float farness)
{
    const uint tie = LARGEST_TIE - (uint)(farness * (LARGEST_TIE - 1));
    const uint bid = rank << BID_SHIFT | tie << TIE_SHIFT;
    if (!shared_max(s->dock_bids + port_slot(s, world, one), bid | other))
        reserve_dock(s, one);
    if (!shared_max(s->dock_bids + port_slot(s, world, other), bid | one))
        reserve_dock(s, other);
}

STAGE void match_connectors(const State *s, uint world, uint one, uint other)
{
    __global const Connector *a = connector_at(s, one), *b = connector_at(s, other);
    __global const BondRule *well = well_between(s, one, other);
    const Fit fit = fit_of(s, world, one, other);
    if (well) {
        const float farness = sqrt(place_in_well(well, &fit)) / WELL_MARGIN;
        if (farness < 1.0f)
            bid_both_ways(s, world, one, other, BID_PULL, farness);
        return;
    }
    const float distance = length_of(fit.apart), range = magnet_between(s, one, other).range;
    const bool catches =
        distance <= min(a->capture_distance, b->capture_distance) &&
        length_of(fit.misfit.xyz) <= sin(0.5f * min(a->capture_angle, b->capture_angle));
    const bool pulls = distance < range && z_axis_of(fit.misfit).z > PULLING_COSINE;
    if (catches || pulls)
        bid_both_ways(s, world, one, other, catches ? BID_CAPTURE : BID_PULL,
                      distance / max(range, a->capture_distance + b->capture_distance));
}

STAGE void match_pair(const State *s, uint world, Pair pair)
{
    const uint a = number_of(s, world, pair.a), b = number_of(s, world, pair.b);
    if (b >= s->settings[world].body_count)
        return;
    FOR_EACH_CONNECTOR (one, s, a) {
        if (!is_seeking(s, world, one))
            continue;
        const float3 point = placed(s, world, one, pair.a).point;
        FOR_EACH_CONNECTOR (other, s, b)
            if (is_seeking(s, world, other) && are_compatible(s, one, other) &&
                length_of(placed(s, world, other, pair.a).point - point) <=
                    max(connector_at(s, one)->reach, connector_at(s, other)->reach))
                match_connectors(s, world, one, other);
    }
}

INLINE void start_dock(const State *s, uint world, uint connector, enum JointKind kind, uint parent,
                       float3 anchor, float4 frame)
{
    __global const Connector *own = connector_at(s, connector);
    const Joint fresh = {.parent_anchor = (float4)(anchor, 0.0f),
                         .parent_frame = frame,
                         .child_anchor = own->anchor,
                         .child_frame = reversed(own->frame),
                         .kind = kind,
                         .parent = parent,
                         .child = body_of_connector(s, connector)};
    *take_dock(s, world, connector) = fresh;
}

/* The pull falls off to nothing at its range, and turns the faces to fit as if it acted at their
 * rims. It is an impulse that the solver leaves as it is. */
INLINE void set_pull(const State *s, __global Joint *joint, __global const Connector *a,
                     Magnet magnet, const Fit *fit, float radius)
{
    const float distance = length_of(fit->apart);
    const float nearness = 1.0f - distance / magnet.range;
    const float impulse = magnet.pull * nearness * nearness * planned_substep(s);
    const float3 force = rotated(undone(fit->twist), fit->apart) *
                         (-impulse / (distance + 0.1f * a->capture_distance));
    const float3 torque = fit->misfit.xyz * (-2.0f * impulse * radius);
    const float held[HELD_AXES] = {force.x, force.y, force.z, torque.x, torque.y};
    for (uint i = 0; i < HELD_AXES; i++)
        joint->impulse[i] = held[i];
    joint->impulse[HELD_AXES + EFFORT_MOTOR] = torque.z;
}

/* The dock or the well is kept by the connector whose body is its child. */
STAGE void join_connectors(const State *s, uint world, uint connector, uint bidder, bool docks)
{
    __global const Connector *own = connector_at(s, connector), *other = connector_at(s, bidder);
    __global const BondRule *well = well_between(s, connector, bidder);
    const uint body = body_slot(s, world, body_of_connector(s, connector));
    const uint parent = body_of_connector(s, bidder);
    if (s->role[body] == ROLE_STATIC ||
        (connector < bidder && s->role[body_slot(s, world, parent)] != ROLE_STATIC))
        return;
    const Fit fit = fit_of(s, world, bidder, connector);
    start_dock(s, world, connector, docks ? JOINT_DOCK : JOINT_PULL, parent, other->anchor.xyz,
               after(other->frame, fit.twist));
    if (well) {
        __global Port *port = s->ports + port_slot(s, world, connector);
        port->neighbour = bidder + 1;
        port->is_bound = well->energy > 0.0f && place_in_well(well, &fit) < 1.0f;
    } else if (!docks) {
        set_pull(s, dock_at(s, world, connector), own, magnet_between(s, connector, bidder), &fit,
                 s->inner_radius[body]);
    }
}

INLINE void settle_connector(const State *s, uint world, uint connector)
{
    const uint slot = port_slot(s, world, connector), bid = s->dock_bids[slot];
    const uint rank = bid >> BID_SHIFT, bidder = bid & BIDDER_BITS;
    __global Port *port = s->ports + slot;
    if (rank == BID_SURFACE || (port->partner && !lets_go(s, world, connector)))
        return;
    __global Joint *joint = dock_at(s, world, connector);
    const bool is_mutual =
        rank != BID_NONE && s->dock_bids[port_slot(s, world, bidder)] == bid - bidder + connector;
    const bool docks = is_mutual && rank == BID_CAPTURE;
    if (port->partner || docks)
        renew_pairs_after_step(s, world);
    *port = (Port){docks ? bidder + 1 : 0, port->pause - (port->pause > 0)};
    if (joint->kind != JOINT_NONE)
        joint->kind = JOINT_NONE;
    if (is_mutual)
        join_connectors(s, world, connector, bidder, docks);
}

/* One body of a contact, and the surface that it meets there. */
typedef struct Foothold {
    uint world, body, surface, origin;
    float3 normal, point;
    uint bid;
} Foothold;

INLINE Foothold foothold_of(const State *s, __global const Contact *contact, bool is_a)
{
    const uint world = s->world_of[contact->a];
    const uint kind = contact->key >> PAIR_KIND_SHIFT, a = number_of(s, world, contact->a);
    const uint b = kind == PAIR_BOUNDARY || kind == PAIR_CONVEX_BOUNDARY
                       ? WORLD_BODY
                       : contact->key & BIDDER_BITS;
    const float4 point = contact->point[0];
    const float3 on_a = point.xyz;
    return (Foothold){world,
                      is_a ? a : b,
                      is_a ? b : a,
                      contact->a,
                      is_a ? contact->normal.xyz : -contact->normal.xyz,
                      is_a ? on_a - point.w * contact->normal.xyz : on_a,
                      (uint)BID_SURFACE << BID_SHIFT | (contact->part & LARGEST_TIE) << TIE_SHIFT |
                          (is_a ? b : a)};
}

INLINE void match_surface(const State *s, const Foothold *hold, uint connector)
{
    const uint port = port_slot(s, hold->world, connector);
    if (!is_seeking(s, hold->world, connector) || is_hinged(s, connector))
        return;
    __global const Connector *own = connector_at(s, connector);
    const Placed face = placed(s, hold->world, connector, hold->origin);
    if (fabs(dot_product(face.point - hold->point, hold->normal)) <= own->capture_distance &&
        -dot_product(z_axis_of(face.frame), hold->normal) >= cos(own->capture_angle)) {
        shared_max(s->dock_bids + port, hold->bid);
        reserve_dock(s, connector);
    }
}

/* The connector is to lie flat on the surface, straight below where it is. */
INLINE void grab_surface(const State *s, const Foothold *hold, uint connector)
{
    const uint port = port_slot(s, hold->world, connector);
    if (s->dock_bids[port] != hold->bid)
        return;
    const Placed face = placed(s, hold->world, connector, hold->origin);
    const float3 inward = -z_axis_of(face.frame);
    const float4 tilt = unit_rotation(
        (float4)(cross_product(inward, hold->normal), 1.0f + dot_product(inward, hold->normal)));
    const float3 point =
        face.point - hold->normal * dot_product(face.point - hold->point, hold->normal);
    const uint surface = body_slot(s, hold->world, hold->surface);
    const float4 back = undone(s->orientation[surface]);
    start_dock(s, hold->world, connector, JOINT_DOCK, hold->surface,
               rotated(back, point + offset_between(s, hold->origin, surface)),
               after(back, after(tilt, reversed(face.frame))));
    s->ports[port] = (Port){PARTNER_IS_SURFACE | hold->surface, 0};
}

/* The points of a pair that is still apart lie somewhere in the gap, and do not tell where the
 * surface is. Those on the ground, which has no arm, lie on the body. */
INLINE bool shows_surface(const State *s, __global const Contact *contact)
{
    const float3 arm = contact->b_to_a.xyz;
    if (dot_product(arm, arm) == 0.0f)
        return true;
    const Foothold hold = foothold_of(s, contact, true);
    const float3 flown =
        offset_between(s, contact->a, body_slot(s, hold.world, hold.surface)) - arm;
    return contact->point[0].w - dot_product(flown, hold.normal) <
           TOUCHING_GAP * s->inner_radius[contact->a];
}

STAGE void meet_surfaces(const State *s, __global const Contact *contact, bool has_heard_bids)
{
    for (uint side = 0; contact->point_count && side < 2; side++) {
        const Foothold hold = foothold_of(s, contact, side == 0);
        if (hold.body == WORLD_BODY || s->role[body_slot(s, hold.world, hold.body)] == ROLE_STATIC)
            continue;
        FOR_EACH_CONNECTOR (connector, s, hold.body)
            if (has_heard_bids)
                grab_surface(s, &hold, connector);
            else if (s->docking[port_slot(s, hold.world, connector)] == DOCKING_GRAB &&
                     shows_surface(s, contact))
                match_surface(s, &hold, connector);
    }
}

INLINE bool has_grabbed(const State *s, __global const Contact *contact, bool is_a)
{
    const Foothold hold = foothold_of(s, contact, is_a);
    bool found = false;
    if (hold.body != WORLD_BODY)
        FOR_EACH_CONNECTOR (connector, s, hold.body)
            found |= s->ports[port_slot(s, hold.world, connector)].partner ==
                     (PARTNER_IS_SURFACE | hold.surface);
    return found;
}

/* A grab may hold its body a little way into the surface. If their contact grew stiffer with the
 * dock, each would ask for more of the other without end. */
STAGE void soften_if_grabbed(const State *s, __global Contact *contact)
{
    if (!contact->point_count || !(has_grabbed(s, contact, true) || has_grabbed(s, contact, false)))
        return;
    const float share = s->stepping.substep_share * s->stepping.substep_share * s->stepping.yield;
    forbid_carrying(contact);
    for (uint k = 0; k < contact->point_count; k++)
        contact->point[k].w = max(contact->point[k].w, share * contact->point[k].w);
}
