/* A large body that touches thousands of small ones would need as many colours. It is split instead
 * (Tonge, Benevolenski and Voroshilov, 2012): half its mass stays to meet the ground and other
 * large bodies, and the small contacts share the rest. They all read one shadow of the hub, and
 * write to none, so they can share a colour. After each pass the shares merge, which conserves
 * momentum. */
#include "solve/carrying.cl"

/* Pushes are summed in fixed point, as 2^-40 of a radian or an outer radius in each step. */
#define PUSH_UNIT 0x1p40f

INLINE uint shadow_slot(const State *s, uint hub)
{
    const uint slots = s->layout.hub_slots;
    return scenery_slot(s, hub / slots, 0) - slots + hub % slots;
}

/* The hub that `a` is a small partner of, or null. */
INLINE __global Hub *hub_touched(const State *s, uint a, uint b)
{
    const bool is_hub = s->hub_of[b] && s->role[b] == ROLE_DYNAMIC &&
                        s->outer_radius[b] >= HUB_SIZE_RATIO * s->outer_radius[a];
    return is_hub ? s->hubs + s->hub_of[b] - 1 : 0;
}

INLINE bool is_split(__global const Hub *hub)
{
    return hub->small_contacts > UNSPLIT_CONTACTS;
}

INLINE void count_hub_contact(const State *s, uint a, uint b)
{
    __global Hub *hub = hub_touched(s, a, b);
    if (hub)
        shared_add(&hub->small_contacts, 1);
}

INLINE void use_shadow_if_split(const State *s, uint world, __global Contact *contact)
{
    __global const Hub *hub = hub_touched(s, contact->a, contact->b);
    if (hub && is_split(hub)) {
        contact->b = shadow_slot(s, hub - s->hubs);
        contact->moved = contact->a;
    }
}

INLINE void split_hub(const State *s, uint hub)
{
    if (!is_split(s->hubs + hub))
        return;
    const uint body = slot_of(s, s->hub_bodies[hub]), shadow = shadow_slot(s, hub);
    s->mobility[body] *= 2.0f;
    s->mobility[shadow] = s->mobility[body] * (float)s->hubs[hub].small_contacts;
    s->orientation[shadow] = s->orientation[body];
    s->material[shadow] = s->material[body];
    if (s->layout.has_part_surfaces)
        s->first_part[shadow] = s->first_part[body];
    if (has_rich_friction(s))
        s->belts[shadow] = s->belts[body];
    if (is_accelerated(s))
        s->accelerations[shadow] = s->accelerations[body];
    s->motion[shadow] = s->motion[body];
    s->motion[body].velocity.w = s->mobility[body].w;
    s->motion[shadow].velocity.w = s->mobility[shadow].w;
    s->colouring[body].colours_used |= 1; /* It is not in free flight. */
}

INLINE void rejoin_hub(const State *s, uint hub)
{
    const uint body = slot_of(s, s->hub_bodies[hub]);
    s->mobility[body] *= 0.5f;
    s->motion[body].velocity.w = s->mobility[body].w;
}

/* What one work-item has summed for one hub. */
typedef struct HubPushes {
    uint hub;
    long sum[6];
} HubPushes;
#define NO_HUB 0xffffffffu

INLINE void hand_in_pushes(const State *s, HubPushes *pushes)
{
    if (pushes->hub != NO_HUB) {
        UNROLL
        for (uint i = 0; i < 6; i++)
            shared_add_long(s->hubs[pushes->hub].pushed[i], pushes->sum[i]);
    }
    *pushes = (HubPushes){NO_HUB};
}

INLINE void add_push(const State *s, HubPushes *pushes, uint hub, float4 linear, float4 angular)
{
    if (hub != pushes->hub)
        hand_in_pushes(s, pushes);
    pushes->hub = hub;
    const float unit = PUSH_UNIT * s->stepping.timestep / (2.0f * s->hubs[hub].small_contacts);
    const float4 move = linear * (unit / s->outer_radius[slot_of(s, s->hub_bodies[hub])]);
    const float4 turn = angular * unit;
    const float parts[6] = {move.x, move.y, move.z, turn.x, turn.y, turn.z};
    UNROLL
    for (uint i = 0; i < 6; i++)
        pushes->sum[i] -= (long)parts[i];
}

/* Sums what the block's impulses so far do to hubs. */
STAGE void sum_hub_pushes(const State *s, HubPushes *pushes, uint first, uint end, enum Pass pass)
{
    __global const Row *row = row_at(s, first);
    const Index b = get_index(row->b);
    if (!any_lane(index_values(b) != index_values(get_index(row->moved))))
        return;
    const Twist impulse = total_impulse(s, row);
    const Vec3 force = force_of(row, impulse);
    Vec3 torque = add_cross(torque_of(row, impulse), get3(&row->arm_b), force);
    /* A load that is carried round acts where it was when the substep began. */
    if (WITH_LOADS && any_lane(*row->carrier != 0.0f)) {
        const Velocities v = load_velocities(s, row);
        const Vec3 shift = add_scaled(shift_apart(s, row), sub(v.linear_a.xyz, v.linear_b.xyz),
                                      pass == PASS_RELAX ? -substep_length(s) : 0.0f);
        torque =
            choose3(*row->carrier != 0.0f, add(torque, torque_of_shift(row, shift, force)), torque);
    }
    Quads linear, angular;
    to_quads(&linear, vec4(scale(force, gather_member(s->motion, velocity, b).w), 0.0f));
    to_quads(&angular, vec4(spin_gained(s, row, b, torque), 0.0f));
    for (uint lane = 0; lane < WIDTH && first + lane < end; lane++) {
        const uint first_hub = s->world_of[b.lane[lane]] * s->layout.hub_slots;
        const uint place = (uint)b.lane[lane] - shadow_slot(s, first_hub);
        if (place < s->layout.hub_slots)
            add_push(s, pushes, first_hub + place, linear.lane[lane], angular.lane[lane]);
    }
}

/* Since the last merge, or all of it after a pass that applied every impulse anew. */
INLINE float take_push(__global Hub *hub, uint i, enum Pass pass)
{
    const long total = upsample((int)hub->pushed[i][1], hub->pushed[i][0]);
    const long applied = upsample((int)hub->applied[i][1], hub->applied[i][0]);
    for (uint word = 0; word < 2; word++)
        hub->applied[i][word] = plain_swap(&hub->pushed[i][word], 0);
    return (float)(pass == PASS_WARM ? total : total - applied);
}

INLINE void merge_hub(const State *s, uint index, enum Pass pass)
{
    __global Hub *hub = s->hubs + index;
    if (!is_split(hub))
        return;
    const uint body = slot_of(s, s->hub_bodies[index]);
    __global Motion *own = s->motion + body, *shadow = s->motion + shadow_slot(s, index);
    const float unit = 1.0f / (PUSH_UNIT * s->stepping.timestep);
    const float3 move =
        (float3)(take_push(hub, 0, pass), take_push(hub, 1, pass), take_push(hub, 2, pass));
    const float3 turn =
        (float3)(take_push(hub, 3, pass), take_push(hub, 4, pass), take_push(hub, 5, pass));
    const float3 velocity =
        0.5f * (own->velocity.xyz + shadow->velocity.xyz) + move * (unit * s->outer_radius[body]);
    own->velocity = (float4)(velocity, own->velocity.w);
    shadow->velocity = (float4)(velocity, shadow->velocity.w);
    own->spin = shadow->spin = 0.5f * (own->spin + shadow->spin) + (float4)(turn * unit, 0.0f);
}
