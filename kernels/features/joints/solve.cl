/* Gauss-Seidel visits to a row of joints. The held axes are solved together, and then all that acts
 * on the free one, with the mass that it has while the others hold. */
#include "features/joints/drag.cl"
#include "features/joints/linearise.cl"
#include "solve/leap.cl"

typedef struct FreeAxis {
    Real speed, mass, per_mass;
    Real change; /* Of its impulse, in this visit. */
} FreeAxis;

INLINE void set_effort(__global JointRow *row, FreeAxis *axis, enum Effort which, Real impulse)
{
    const Real change = impulse - *row->effort[which];
    *row->effort[which] = impulse;
    axis->change += change;
    axis->speed += change * axis->per_mass;
}

/* Explicit while the substep resolves it, so that it loses no energy, and implicit once it does
 * not. A fixed joint is a hinge with a spring like those of its held axes. */
INLINE void solve_spring(__global JointRow *row, FreeAxis *axis, float time, float leak)
{
    const Mask is_fixed = is_welded(row);
    const Real old = *row->effort[EFFORT_SPRING];
    if (!any_lane(is_fixed | (*row->spring + *row->damper > 0.0f) | (old != 0.0f)))
        return;
    const Real spring =
        choose(is_fixed, axis->mass * (JOINT_CLOSING / (leak * time)), *row->spring);
    const Real grip =
        choose(is_fixed, axis->mass * (1.0f / leak),
               *row->damper + time * spring * lesser(time * spring * axis->per_mass, 1.0f));
    const Real excess = grip * axis->speed + spring * (*row->settled - *row->rest) + old;
    set_effort(row, axis, EFFORT_SPRING, old - excess * (axis->mass / (grip + axis->mass)));
}

INLINE void solve_joint_friction(__global JointRow *row, FreeAxis *axis)
{
    const Real old = *row->effort[EFFORT_FRICTION];
    if (any_lane((*row->friction > 0.0f) | (old != 0.0f)))
        set_effort(row, axis, EFFORT_FRICTION,
                   choose(*row->friction > 0.0f,
                          limited(old - axis->mass * axis->speed, *row->friction), 0.0f));
}

/* A servo yields under load as the held axes do, for the same reason. */
INLINE void solve_motor(__global JointRow *row, FreeAxis *axis, float yield)
{
    const Real old = *row->effort[EFFORT_MOTOR];
    const Real error = *row->goal - *row->settled - yield * old * axis->per_mass;
    const Real wanted = limited(*row->speed + *row->gain * error, *row->top_speed);
    const Real impulse = old + axis->mass * (wanted - axis->speed);
    set_effort(row, axis, EFFORT_MOTOR,
               lesser(greater(impulse, *row->least_impulse), *row->most_impulse));
}

/* `impulse` and `speed` are away from a stop that is `room` off. */
INLINE Real stop_impulse(Real impulse, Real speed, Real room, Real mass, float time, float leak)
{
    const Mask is_past = room < 0.0f;
    const Real least_speed = room * choose(is_past, -JOINT_CLOSING / time, -1.0f / time);
    return greater(impulse + mass * (least_speed - speed), 0.0f) *
           choose(is_past, 1.0f / (1.0f + leak), 1.0f);
}

INLINE void solve_limits(__global JointRow *row, FreeAxis *axis, float time, float leak)
{
    const Real old = *row->effort[EFFORT_LIMIT], at = *row->settled;
    const Real room = lesser(at - *row->lower, *row->upper - at);
    /* Far from both stops, the rest would give 0. */
    if (!any_lane((old != 0.0f) | (room <= (2.0f * time) * magnitude(axis->speed))))
        return;
    set_effort(row, axis, EFFORT_LIMIT,
               stop_impulse(old, axis->speed, at - *row->lower, axis->mass, time, leak) -
                   stop_impulse(-old, -axis->speed, *row->upper - at, axis->mass, time, leak));
}

INLINE void visit_joints(const State *s, __global JointRow *row, Velocities *v)
{
    Six change = axis_speeds(row, v);
    FOR_EACH_AXIS (i, JOINT_AXES)
        change.at[i] += *row->bias[i];
    FreeAxis axis = {change.at[FREE_AXIS], *row->free_mass, 1.0f / *row->free_mass, 0.0f};
    FOR_EACH_AXIS (i, HELD_AXES)
        axis.speed -= *row->reaction[i] * change.at[i];
    FETCH_NEXT_JOINTS(row, parent.arm, child.orientation);
    FETCH_NEXT_JOINTS(row, child.arm, frame);
    solve_held_axes(row, change.at);
    /* What only answers the free axis's impulse must not leak, or a motor would tear a small body
     * off a long arm. */
    const float leak = JOINT_LEAK * s->stepping.yield;
    const Real held_leak = choose(is_kind(row, JOINT_PULL), 0.0f, *row->leak);
    const Real kept = -*row->firmness;
    const Six total = joint_impulse(row, 1.0f);
    FOR_EACH_AXIS (i, HELD_AXES) {
        const Real load = total.at[i] + *row->reaction[i] * total.at[FREE_AXIS];
        change.at[i] = (change.at[i] + held_leak * load) * kept;
    }

    const float time = substep_length(s);
    solve_spring(row, &axis, time, leak);
    solve_joint_friction(row, &axis);
    FETCH_NEXT_JOINTS(row, frame, factor);
    solve_motor(row, &axis, time * s->stepping.yield);
    solve_limits(row, &axis, time, leak);

    FETCH_NEXT_JOINTS(row, factor, sum);
    change.at[FREE_AXIS] = axis.change;
    FOR_EACH_AXIS (i, HELD_AXES) {
        change.at[i] -= *row->reaction[i] * axis.change;
        *row->held[i] += change.at[i];
    }
    push_limbs(row, v, &change);
}

INLINE void sum_joint_impulses(const State *s, __global JointRow *row)
{
    const Six impulse = joint_impulse(row, 1.0f);
    FOR_EACH_AXIS (i, JOINT_AXES)
        *row->sum[i] += impulse.at[i];
    if (any_drag(s, row))
        set3(&row->drag_sum, add(get3(&row->drag_sum), get3(&row->drag)));
    *row->motor_sum += *row->effort[EFFORT_MOTOR];
}

/* The bodies have been given the last substep's impulses along the last substep's axes. */
INLINE void follow_bodies(const State *s, __global JointRow *row, Velocities *v)
{
    sum_joint_impulses(s, row);
    *row->goal += *row->speed * substep_length(s);
    const Six taken = joint_impulse(row, -1.0f);
    const Velocities expected = *v;
    push_limbs(row, v, &taken);
    apply_drag(s, row, v, -1.0f);
    linearise_joints(s, row, &expected);
    const Six given = joint_impulse(row, 1.0f);
    push_limbs(row, v, &given);
    apply_drag(s, row, v, 1.0f);
}

STAGE void leap_joints(const State *s, uint first, uint iteration)
{
    __global JointRow *row = joint_row_at(s, first);
    __global Column *last = leap_at(s, pack_row_slots(s) + first)->last;
    Six change;
    FOR_EACH_AXIS (i, HELD_AXES)
        change.at[i] = leap(row->held[i], last[i], iteration);
    change.at[FREE_AXIS] = 0.0f;
    FOR_EACH_AXIS (i, EFFORT_COUNT)
        change.at[FREE_AXIS] += leap(row->effort[i], last[HELD_AXES + i], iteration);
    Velocities v = load_limbs(s, row);
    push_limbs(row, &v, &change);
    store_limbs(s, row, &v);
}

STAGE void solve_joint_row(const State *s, uint first, const SolverSweep *sweep, uint substep)
{
    __global JointRow *row = joint_row_at(s, first);
    /* The next block's limbs are found through its own members, so those come a block sooner. */
    FETCH_NEXT_JOINTS(row + 1, joint, parent.orientation);
    FETCH_NEXT_JOINTS(row + 1, child.body, child.orientation);
    Velocities v = load_limbs(s, row);
    fetch_next_limbs(s, row, first);
    if (sweep->opens_push && substep > 0)
        follow_bodies(s, row, &v);
    if (sweep->pass == PASS_WARM) {
        const Six impulse = joint_impulse(row, 1.0f);
        push_limbs(row, &v, &impulse);
        apply_drag(s, row, &v, 1.0f);
    } else {
        visit_joints(s, row, &v);
    }
    store_limbs(s, row, &v);
    if (sweep->pass != PASS_WARM && any_drag(s, row))
        solve_drag(s, row);
}
