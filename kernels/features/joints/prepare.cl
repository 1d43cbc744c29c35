/* Fills a row from its joints when a step begins, and hands the results back when it ends. */
#include "features/joints/breaking.cl"
#include "features/joints/gait.cl"
#include "features/joints/size.cl"
#include "features/joints/slots.cl"
#include "features/joints/solve.cl"

/* A dock that has caught is drawn onto its exact pose over this time. All at once, that would take
 * more force than most connectors are rated for. */
#define SETTLING_SECONDS 0.25f
/* In inner radii, at the planned substep. A dock that would stretch further is being drawn into
 * something, or against other docks. */
#define MOST_DRAWING 0.1f
/* Of its error, that a servo may try to make up in one substep. */
#define MOST_SERVO_CLOSING 0.5f

INLINE void put3(__global Column3 *column, uint lane, float3 value)
{
    IN_LANE(column->x, lane) = value.x;
    IN_LANE(column->y, lane) = value.y;
    IN_LANE(column->z, lane) = value.z;
}

INLINE void put4(__global Column4 *column, uint lane, float4 value)
{
    put3(&column->xyz, lane, value.xyz);
    IN_LANE(column->w, lane) = value.w;
}

INLINE void load_limb(const State *s, __global Limb *limb, uint lane, float3 anchor, float4 frame)
{
    put4(&limb->orientation, lane, s->orientation[limb->body[lane]]);
    put3(&limb->mobility, lane, s->mobility[limb->body[lane]].xyz);
    put3(&limb->anchor, lane, anchor);
    put4(&limb->frame, lane, frame);
}

INLINE void note_misfit(const State *s, __global Joint *joint, uint parent, uint child)
{
    const float4 back = undone(s->orientation[parent]), own = s->orientation[child];
    const float3 apart = offset_between(s, child, parent);
    const float4 turn =
        after(undone(joint->parent_frame), after(back, after(own, joint->child_frame)));
    joint->misfit_shift = (float4)(rotated(back, apart + rotated(own, joint->child_anchor.xyz)) -
                                       joint->parent_anchor.xyz,
                                   0.0f);
    joint->misfit_turn = turn.w < 0.0f ? -turn : turn;
}

INLINE void load_frames(const State *s, __global JointRow *row, uint lane, __global Joint *joint)
{
    const uint parent = row->parent.body[lane], child = row->child.body[lane];
    float3 shift = joint->kind == JOINT_DOCK ? (float3)(0.0f) : joint->misfit_shift.xyz;
    float4 frame = joint->parent_frame;
    const float age = (float)joint->age + share_of_step_taken(s, s->world_of[child]);
    const float left = 1.0f - age * step_length(s) / SETTLING_SECONDS;
    if (joint->kind == JOINT_DOCK && left > 0.0f) {
        /* One that was made in a slice that is taken again starts within a step. */
        if (age == 0.0f || joint->misfit_turn.w == 0.0f)
            note_misfit(s, joint, parent, child);
        const float share = left * left * (3.0f - 2.0f * left);
        shift = share * joint->misfit_shift.xyz;
        frame = after(frame, unit_rotation(share * joint->misfit_turn +
                                           (float4)(0.0f, 0.0f, 0.0f, 1.0f - share)));
    }
    float3 anchor = joint->parent_anchor.xyz + shift, apart = offset_between(s, child, parent);
    /* The world's anchor may be far from its origin, so the row is given the anchor for one. */
    if (joint->parent == WORLD_BODY) {
        apart = (s->position[child].xyz - joint->parent_anchor.xyz) +
                (s->position_low[child].xyz - shift);
        anchor = 0.0f;
    }
    load_limb(s, &row->parent, lane, anchor, frame);
    load_limb(s, &row->child, lane, joint->child_anchor.xyz, joint->child_frame);
    put3(&row->apart, lane, apart);
}

INLINE void load_motor(const State *s, __global JointRow *row, uint lane, uint world)
{
    const uint index = row->joint[lane], step = s->worlds[world].step;
    const MotorRating rating =
        index < motor_slots(s) ? s->ratings[world * motor_slots(s) + index] : (MotorRating){0.0f};
    const float time = substep_length(s), strongest = rating.most_effort * time;
    float goal = 0.0f, speed = 0.0f, gain = 0.0f, least = 0.0f, most = 0.0f;
    __global const MotorOrder *command = s->commands + world * motor_slots(s) + index;
    if (index >= motor_slots(s)) {
        least = most = IN_LANE(row->effort[EFFORT_MOTOR], lane); /* A magnet's twist. */
    } else if (command->mode != MOTOR_OFF) {
        const float now = motor_target(s, command, step), next = motor_target(s, command, step + 1);
        const float noise = motor_noise(s, world, index), mean = 0.5f * (now + next) + noise;
        goal = now + noise + (next - now) * share_of_step_taken(s, world);
        least = -strongest;
        most = strongest;
        speed = mean;
        if (command->mode == MOTOR_POSITION) {
            speed = (next - now) / step_length(s);
            gain = min(rating.gain, MOST_SERVO_CLOSING / time);
        } else if (command->mode == MOTOR_EFFORT) {
            /* It presses as hard as it is told for as long as it is short of its top speed. */
            speed = mean < 0.0f ? -rating.top_speed : rating.top_speed;
            least = clamp(mean * time, -strongest, 0.0f);
            most = clamp(mean * time, 0.0f, strongest);
        }
    }
    IN_LANE(row->goal, lane) = goal;
    IN_LANE(row->speed, lane) = speed;
    IN_LANE(row->gain, lane) = gain;
    IN_LANE(row->top_speed, lane) = rating.top_speed;
    IN_LANE(row->least_impulse, lane) = least;
    IN_LANE(row->most_impulse, lane) = most;
}

INLINE bool has_one_joint(const State *s, uint world, uint body)
{
    const Fittings own = s->fittings[number_of(s, world, body)];
    return own.first_connector == own.end && own.end - own.first_joint == 1;
}

INLINE void load_joint(const State *s, __global JointRow *row, uint lane)
{
    const uint world = s->world_of[row->child.body[lane]];
    __global Joint *joint = joint_at(s, world, row->joint[lane]);
    __global const JointSettings *settings = settings_at(s, row->joint[lane]);
    const float time = substep_length(s);
    const bool is_alone =
        has_one_joint(s, world, row->child.body[lane]) && has_one_joint(s, world, row->moved[lane]);
    row->kind[lane] = joint->kind == JOINT_DOCK && settings->is_hinged ? JOINT_HINGE : joint->kind;
    IN_LANE(row->leak, lane) = (is_alone ? LONE_JOINT_LEAK : JOINT_LEAK) * s->stepping.yield;
    IN_LANE(row->lower, lane) = settings->lower;
    IN_LANE(row->upper, lane) = settings->upper;
    IN_LANE(row->spring, lane) = settings->stiffness * time;
    const float ball_time = joint->kind == JOINT_BALL ? time : 0.0f;
    IN_LANE(row->damper, lane) = settings->damping * (time - ball_time);
    IN_LANE(row->rest, lane) = settings->rest;
    IN_LANE(row->friction, lane) = settings->friction * (time - ball_time);
    if (s->layout.has_ball_drag) {
        IN_LANE(row->drag_damper, lane) = settings->damping * ball_time;
        IN_LANE(row->drag_friction, lane) = settings->friction * ball_time;
        put3(&row->drag, lane, joint->drag.xyz * s->stepping.substep_share);
        put3(&row->drag_sum, lane, 0.0f);
    }
    IN_LANE(row->coordinate, lane) = joint->coordinate;
    FOR_EACH_AXIS (i, HELD_AXES)
        IN_LANE(row->held[i], lane) = joint->impulse[i] * s->stepping.substep_share;
    FOR_EACH_AXIS (i, EFFORT_COUNT)
        IN_LANE(row->effort[i], lane) = joint->impulse[HELD_AXES + i] * s->stepping.substep_share;
    load_frames(s, row, lane, joint);
    load_motor(s, row, lane, world);
    load_well(s, row, lane, world);
}

STAGE void prepare_joint_row(const State *s, uint first)
{
    __global JointRow *row = joint_row_at(s, first);
    for (uint lane = 0; lane < WIDTH; lane++)
        load_joint(s, row, lane);
    FOR_EACH_AXIS (i, JOINT_AXES)
        *row->sum[i] = 0.0f;
    *row->motor_sum = 0.0f;
    if (is_stiffened(&s->stepping))
        set_wide_gap(s, row);
    *row->firmness = 1.0f / (1.0f + *row->leak);
    const Velocities v = load_limbs(s, row);
    linearise_joints(s, row, &v);
}

INLINE bool must_back_off(const State *s, __global const Joint *joint, __global const JointRow *row,
                          uint lane, float3 force)
{
    if (joint->kind != JOINT_DOCK || joint->age == 0 || !is_gauged(s) ||
        (float)joint->age * step_length(s) >= SETTLING_SECONDS)
        return false;
    const uint child = row->child.body[lane];
    const float mobility = s->mobility[child].w + s->mobility[row->parent.body[lane]].w;
    return length_of(force) * mobility * planned_substep(s) * planned_substep(s) >
           MOST_DRAWING * s->inner_radius[child];
}

STAGE void finish_joint_row(const State *s, uint first)
{
    __global JointRow *row = joint_row_at(s, first);
    const float per_step = 1.0f / step_length(s), per_share = 1.0f / s->stepping.substep_share;
    const Velocities v = load_limbs(s, row);
    const Reals rate = {axis_speeds(row, &v).at[FREE_AXIS]};
    sum_joint_impulses(s, row);
    measure_joints(s, row);
    Six mean;
    FOR_EACH_AXIS (i, JOINT_AXES)
        mean.at[i] = *row->sum[i] * per_step;
    Vec3 turning = angular_part(row, &mean);
    Quads force, torque, drag;
    if (s->layout.has_ball_drag) {
        turning = add_scaled(turning, get3(&row->drag_sum), per_step);
        to_quads(&drag, vec4(get3(&row->drag), 0.0f));
    }
    to_quads(&force, vec4(linear_part(row, &mean), 0.0f));
    to_quads(&torque, vec4(turning, 0.0f));

    for (uint lane = 0; lane < WIDTH; lane++) {
        const uint child = row->child.body[lane], world = s->world_of[child];
        const bool is_spare = lane > 0 && child == row->child.body[lane - 1];
        if (is_spare || row->kind[lane] == JOINT_PULL)
            continue;
        __global Joint *joint = joint_at(s, world, row->joint[lane]);
        const bool backs_off =
            must_back_off(s, joint, row, lane, force.lane[lane].xyz * slices_in_step(s));
        joint->age -= backs_off && joint->age > 1;
        if (s->worlds[world].must_repeat)
            continue;
        const float earlier = s->worlds[world].progress ? 1.0f : 0.0f;
        joint->force = earlier * joint->force + force.lane[lane];
        joint->torque = earlier * joint->torque + torque.lane[lane];
        joint->effort = earlier * joint->effort + IN_LANE(row->motor_sum, lane) * per_step;
        joint->coordinate = IN_LANE(row->coordinate, lane);
        joint->rate = rate.lane[lane];
        FOR_EACH_AXIS (i, HELD_AXES)
            joint->impulse[i] = IN_LANE(row->held[i], lane) * per_share;
        FOR_EACH_AXIS (i, EFFORT_COUNT)
            joint->impulse[HELD_AXES + i] = IN_LANE(row->effort[i], lane) * per_share;
        if (s->layout.has_ball_drag)
            joint->drag = drag.lane[lane] * per_share;
        shared_max(&s->worlds[world].last_gap, as_uint(IN_LANE(row->gap, lane)));
        if (closes_step(s, world)) {
            joint->age += !backs_off;
            break_if_overloaded(s, world, row->joint[lane]);
        }
    }
}
