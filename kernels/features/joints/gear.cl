/* A gear ties two joints, and so up to four bodies, which is more than colours keep apart. Gears
 * have a phase of their own in each pass, in which one work-item takes a whole train. */
#include "core/rotation.cl"
#include "features/joints/row.cl"
#include "features/joints/slots.cl"
#include "solve/leap.cl"

INLINE void set_gear_body(const State *s, __global GearRow *row, uint i, uint body, float3 linear,
                          float3 angular)
{
    const float4 turn = s->orientation[body], mobility = s->mobility[body];
    row->body[i] = body;
    row->linear[i] = (float4)(linear, mobility.w);
    row->angular[i] = (float4)(angular, 0.0f);
    row->spin_per_impulse[i] =
        (float4)(rotated(turn, mobility.xyz * rotated(undone(turn), angular)), 0.0f);
}

/* How the joint's coordinate, times `weight`, follows from its bodies' speeds. */
INLINE void set_gear_side(const State *s, uint world, __global GearRow *row, uint i,
                          __global const Joint *joint, float weight)
{
    const uint parent = body_slot(s, world, joint->parent),
               child = body_slot(s, world, joint->child);
    const float3 axis =
        rotated(after(s->orientation[parent], joint->parent_frame), (float3)(0.0f, 0.0f, weight));
    const float3 arm = rotated(s->orientation[child], joint->child_anchor.xyz);
    const float3 far_arm = arm + offset_between(s, child, parent);
    const bool slides = joint->kind == JOINT_SLIDER;
    const float3 linear = slides ? axis : (float3)(0.0f);
    set_gear_body(s, row, i, child, linear, slides ? cross_product(arm, axis) : axis);
    set_gear_body(s, row, i + 1, parent, -linear, slides ? cross_product(axis, far_arm) : -axis);
}

INLINE bool is_turning(const State *s, uint world, __global const Joint *joint)
{
    return joint->kind != JOINT_NONE && s->role[body_slot(s, world, joint->child)] == ROLE_DYNAMIC;
}

STAGE void prepare_gear(const State *s, uint world, uint index)
{
    const Gear gear = s->gears[index];
    __global GearRow *row = s->gear_rows + world * s->layout.gear_slots + index;
    __global const Joint *driver = joints_of(s, world) + gear.driver;
    __global const Joint *driven = joints_of(s, world) + gear.driven;
    set_gear_side(s, world, row, 0, driver, -gear.ratio);
    set_gear_side(s, world, row, 2, driven, 1.0f);
    float mobility = 0.0f;
    for (uint i = 0; i < GEAR_BODIES; i++)
        for (uint j = 0; j < GEAR_BODIES; j++)
            if (row->body[i] == row->body[j])
                mobility += row->linear[i].w * dot_product(row->linear[i].xyz, row->linear[j].xyz) +
                            dot_product(row->spin_per_impulse[i].xyz, row->angular[j].xyz);
    const bool meshes = is_turning(s, world, driver) && is_turning(s, world, driven);
    row->mass = meshes && mobility > 0.0f ? 1.0f / mobility : 0.0f;
    row->error = driven->coordinate - gear.ratio * driver->coordinate - gear.offset;
    row->impulse = s->gear_impulses[row - s->gear_rows] * s->stepping.substep_share;
    row->size = driven->kind == JOINT_SLIDER ? 2.0f * s->inner_radius[row->body[2]] : 2.0f;
}

INLINE void finish_gear(const State *s, uint world, uint index)
{
    const uint slot = world * s->layout.gear_slots + index;
    s->gear_impulses[slot] = s->gear_rows[slot].impulse / s->stepping.substep_share;
}

INLINE void visit_gear(const State *s, __global GearRow *row, const SolverSweep *sweep)
{
    const enum Pass pass = sweep->pass;
    float speed = 0.0f, error = row->error;
    for (uint i = 0; i < GEAR_BODIES; i++) {
        const Motion motion = s->motion[row->body[i]];
        const float3 linear = row->linear[i].xyz, angular = row->angular[i].xyz;
        speed += dot_product(linear, motion.velocity.xyz) + dot_product(angular, motion.spin.xyz);
        error += dot_product(linear, motion.shift.xyz) + dot_product(angular, motion.turn.xyz);
    }
    /* The bodies have moved on by the time they relax, and the joints aim as they did before. */
    error -= pass == PASS_RELAX ? speed * substep_length(s) : 0.0f;
    float change = row->impulse;
    if (pass == PASS_LEAP) {
        change = sweep->iteration > 1
                     ? momentum_at(sweep->iteration) * (row->impulse - row->last_impulse)
                     : 0.0f;
        row->last_impulse = row->impulse;
    } else if (pass != PASS_WARM) {
        const float leak = JOINT_LEAK * s->stepping.yield;
        speed += error * (JOINT_CLOSING / substep_length(s));
        change = (row->mass * speed + leak * row->impulse) * (-1.0f / (1.0f + leak));
    }
    row->impulse += pass == PASS_WARM ? 0.0f : change;
    for (uint i = 0; i < GEAR_BODIES; i++)
        if (row->linear[i].w > 0.0f) {
            __global Motion *motion = s->motion + row->body[i];
            motion->velocity += (float4)(row->linear[i].xyz * (row->linear[i].w * change), 0.0f);
            motion->spin += row->spin_per_impulse[i] * change;
        }
}

STAGE void solve_gear_train(const State *s, uint world, uint first, const SolverSweep *sweep)
{
    const uint slot = world * s->layout.gear_slots + first;
    for (uint i = slot; i < slot + s->gears[first].train_length; i++)
        if (s->gear_rows[i].mass > 0.0f)
            visit_gear(s, s->gear_rows + i, sweep);
}
