/* How far a row of joints gives way under its load. */
#include "features/joints/gear.cl"
#include "features/joints/size.cl"
#include "features/joints/solve.cl"
#include "solve/load_path.cl"

typedef struct Flex {
    Real gap, bend;
} Flex;

/* With no iterations. `firm` is the part of the free axis's impulse that is not meant to yield. */
INLINE Flex flex_under(const State *s, __global const JointRow *row, const Velocities *limbs,
                       const Six *impulse, Real firm)
{
    Velocities v = {vec4(zero3(), limbs->linear_a.w), vec4(zero3(), limbs->linear_b.w), zero3(),
                    zero3()};
    push_limbs(row, &v, impulse);
    apply_drag(s, row, &v, 1.0f);
    Six speeds = axis_speeds(row, &v);
    FOR_EACH_AXIS (i, HELD_AXES)
        speeds.at[i] = choose(*row->inverse_pivot[i] > 0.0f, speeds.at[i], 0.0f);
    speeds.at[FREE_AXIS] = choose(is_kind(row, JOINT_PULL), 0.0f, firm / *row->free_mass);
    const float time = substep_length(s);
    return (Flex){time * length3(linear_part(row, &speeds)),
                  time * length3(angular_part(row, &speeds))};
}

/* A bend that lasts is also judged with its whole limb's. */
INLINE Real strain_of(Flex flex, Real size, Allowance allowance)
{
    return greater(flex.gap / size, 0.25f * allowance.leniency * flex.bend);
}

INLINE Real tilt_mobility(__global const Limb *limb)
{
    return -least(scale(get3(&limb->mobility), -1.0f));
}

STAGE void gauge_joint_row(const State *s, uint first)
{
    __global JointRow *row = joint_row_at(s, first);
    const Index child = get_index(row->child.body), moved = get_index(row->moved);
    const Velocities v = load_limbs(s, row);
    const Allowance allowance = allowances_of(s, child);
    const Real size = size_for_gap(s, child, moved, allowance);
    const Six last = joint_impulse(row, 1.0f);
    const Real firm = *row->effort[EFFORT_LIMIT] +
                      choose(*row->gain > 0.0f, *row->effort[EFFORT_MOTOR], 0.0f) +
                      choose(is_welded(row), *row->effort[EFFORT_SPRING], 0.0f);
    Six mean;
    FOR_EACH_AXIS (i, JOINT_AXES)
        mean.at[i] = (*row->sum[i] + last.at[i]) / (float)s->stepping.substeps;
    const Flex flex = flex_under(s, row, &v, &last, firm);
    const Real strain = strain_of(flex, size, allowance);
    const Real usual = strain_of(flex_under(s, row, &v, &mean, firm), size, allowance);
    const Real give =
        s->stepping.yield * choose(is_sparse(allowance), greater(usual, strain), usual);
    note_give(s, child, give - allowance.give, strain - allowance.strain);
    note_turn(s, child, greater(length3(v.angular_a), length3(v.angular_b)) * s->stepping.timestep);

    const uint lanes = lanes_on_front(s, child, moved, !is_kind(row, JOINT_PULL));
    if (!lanes)
        return;
    const float time = substep_length(s), share = s->stepping.substep_share;
    const Real lasting = lasting_share(allowance, strain);
    const Vec3 parent_arm =
        choose3(index_values(child) == index_values(moved), zero3(), get3(&row->parent.arm));
    const Vec3 apart = sub(parent_arm, get3(&row->child.arm));
    const Vec3 impulse = transform(get_mat3(&row->frame), linear_part(row, &last));
    const PathLink link = {
        (time * time) / (share * share) *
            (tilt_mobility(&row->child) + tilt_mobility(&row->parent)),
        greater(dot3(impulse, apart), 0.0f) * lasting * sqrt(allowance.leniency) / time,
        flex.bend * lasting * allowance.leniency * allowance.leniency / (share * share),
        length3(apart), true};
    offer_paths(s, lanes, child, moved, &link);
}

INLINE void gauge_gear(const State *s, uint world, uint index)
{
    __global const GearRow *row = s->gear_rows + world * s->layout.gear_slots + index;
    if (row->mass == 0.0f)
        return;
    const float strain = fabs(row->impulse) * substep_length(s) / (row->mass * row->size);
    const float4 allowance = s->gauges[world].allowance;
    note_give(s, clamped(row->body[2], row->body[2] + 1), strain * s->stepping.yield - allowance.x,
              strain - allowance.y);
}
