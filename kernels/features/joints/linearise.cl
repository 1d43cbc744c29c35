/* Brings a row up to the bodies' present poses. Every substep does, since a thin link that had
 * turned by a few degrees would answer an impulse many times as strongly as the row expected. */
#include "core/rotation.cl"
#include "features/joints/well.cl"

/* Keeps the mobility definite where a tiny body hangs on a long arm and rounding would not. */
#define PIVOT_SPARE 1.000001f
/* Of the rate at which a gap closes at the planned substep, and of the gap. */
#define SLOW_CLOSING 0.25f
#define CLOSING_IN_STEP 0.08f
/* Per radian in a substep. A fast turn opens gaps of its own. */
#define CLOSING_BY_TURN 10.0f

/* Returns the joint's frame in the world, and leaves the arm to the limb's own anchor. */
INLINE Quat pose_limb(const State *s, __global Limb *limb)
{
    const Vec3 turn = gather_member(s->motion, turn, get_index(limb->body)).xyz;
    const Quat orientation = compose(rotation_by(turn, length3(turn)), get4(&limb->orientation));
    const Mat3 axes = axes_of(orientation);
    set3(&limb->arm, transform(axes, get3(&limb->anchor)));
    set_sym3(&limb->inverse_inertia, principal_tensor(axes, get3(&limb->mobility)));
    return compose(orientation, get4(&limb->frame));
}

/* Of those a whole turn apart, the angle nearest to `near`. */
INLINE Real twist_near(Quat q, Real near)
{
    const Real turns = 2.0f * turns_of(magnitude(q.w), sign_of(q.w) * q.xyz.z);
    return (turns + nearest_whole(near * (0.5f * M_1_PI_F) - turns)) * (2.0f * M_PI_F);
}

/* Leaves the gaps of the held axes in `bias`. */
INLINE void measure_joints(const State *s, __global JointRow *row)
{
    const Quat parent = pose_limb(s, &row->parent), child = pose_limb(s, &row->child);
    const Vec3 shift = sub(gather_member(s->motion, shift, get_index(row->child.body)).xyz,
                           gather_member(s->motion, shift, get_index(row->parent.body)).xyz);
    const Vec3 parent_arm = get3(&row->parent.arm);
    const Vec3 apart = add(add(sub(get3(&row->apart), parent_arm), get3(&row->child.arm)), shift);
    const Mat3 frame = axes_of(parent);
    set_mat3(&row->frame, frame);
    set3(&row->parent.arm, add(parent_arm, apart));

    const Quat relative = compose(conjugate(parent), child);
    const Vec3 z = axes_of(relative).z;
    const Mask slides = is_kind(row, JOINT_SLIDER), is_ball = is_kind(row, JOINT_BALL);
    const Real twist = twist_near(relative, choose(slides, 0.0f, *row->coordinate));
    Six gaps = as_six(row, transform_back(frame, apart), vec3(-z.y, z.x, twist));
    if (any_lane(has_well(row)))
        feel_wells(row, transform_back(frame, apart), relative, z);
    Vec3 axis = frame.z;
    if (any_lane(is_ball)) {
        const Vec3 swing = direction(vec3(1e-9f - z.y, z.x, 0.0f));
        const Real angle = turns_of(z.z, sqrt(z.x * z.x + z.y * z.y)) * (2.0f * M_PI_F);
        axis = choose3(is_ball, transform(frame, swing), axis);
        gaps.at[FREE_AXIS] = choose(is_ball, angle, gaps.at[FREE_AXIS]);
    }
    set3(&row->axis, axis);
    *row->coordinate = gaps.at[FREE_AXIS];
    *row->gap = length3(vec3(gaps.at[0], gaps.at[1], choose(slides, 0.0f, gaps.at[2])));
    FOR_EACH_AXIS (i, HELD_AXES)
        *row->bias[i] = gaps.at[i];
}

/* Adds to the lower triangle what the limb's turning contributes. */
INLINE void add_limb_mobility(__global const JointRow *row, __global const Limb *limb,
                              Real mobility[JOINT_AXES][JOINT_AXES])
{
    const Mat3 frame = get_mat3(&row->frame);
    const Vec3 arm = get3(&limb->arm), axis = get3(&row->axis), along = cross3(arm, frame.z);
    const Mask slides = is_kind(row, JOINT_SLIDER);
    const Vec3 levers[JOINT_AXES] = {cross3(arm, frame.x),
                                     cross3(arm, frame.y),
                                     choose3(slides, axis, along),
                                     frame.x,
                                     frame.y,
                                     choose3(slides, along, axis)};
    FOR_EACH_AXIS (i, JOINT_AXES) {
        const Vec3 spin = sym_times(get_sym3(&limb->inverse_inertia), levers[i]);
        FOR_EACH_AXIS (j, i + 1)
            mobility[i][j] += dot3(spin, levers[j]);
    }
}

/* An axis that is not held gets no pivot, and so drops out. */
INLINE void factor_mobility(__global JointRow *row, Real mobility[JOINT_AXES][JOINT_AXES])
{
    const Mask pulls = is_kind(row, JOINT_PULL), turns_freely = pulls | is_kind(row, JOINT_BALL);
    Real reaction[HELD_AXES];
    FOR_EACH_AXIS (i, HELD_AXES)
        reaction[i] = mobility[FREE_AXIS][i];
    FOR_EACH_AXIS (i, JOINT_AXES)
        mobility[i][i] *= PIVOT_SPARE;
    FOR_EACH_AXIS (j, HELD_AXES) {
        const Real inverse = choose(j < 3 ? pulls : turns_freely, 0.0f, 1.0f / mobility[j][j]);
        *row->inverse_pivot[j] = inverse;
        UNROLL
        for (uint i = j + 1; i < JOINT_AXES; i++) {
            const Real share = mobility[i][j] * inverse;
            if (i < HELD_AXES)
                *row->factor[BELOW(i, j)] = share;
            UNROLL
            for (uint k = j + 1; k <= i; k++)
                mobility[i][k] -= share * mobility[k][j];
        }
    }
    *row->free_mass = 1.0f / mobility[FREE_AXIS][FREE_AXIS];
    solve_held_axes(row, reaction);
    FOR_EACH_AXIS (i, HELD_AXES)
        *row->reaction[i] = reaction[i];
}

/* Bodies that turn carry the anchors along arcs. Aiming for where the arcs end, and not along their
 * tangents, is what keeps a pendulum's energy. */
INLINE Six arc_speeds(const State *s, __global const JointRow *row, const Velocities *v)
{
    const float time = substep_length(s);
    const Vec3 a = v->angular_a, b = v->angular_b;
    const Vec3 along_a = cross3(a, get3(&row->child.arm)),
               along_b = cross3(b, get3(&row->parent.arm));
    const Real square_a = dot3(a, a), square_b = dot3(b, b);
    const Vec3 inward =
        add_scaled(sub(cross3(a, along_a), cross3(b, along_b)),
                   sub(scale(along_b, square_b), scale(along_a, square_a)), time / 3.0f);
    /* Past a radian in a substep the series is worse than nothing. */
    const Real reach = time * time * (square_a + square_b);
    const Real share = 0.5f * time / (1.0f + reach * (1.0f / 24.0f + reach));
    const Vec3 sliding = add_scaled(anchor_speed(row, v), inward, share);
    return onto_axes(row, scale(add_cross(inward, scale(b, -2.0f), sliding), share),
                     scale(cross3(a, b), share));
}

/* Of its gaps, that a joint feels. One that has been made stiffer takes back only slowly what its
 * load no longer explains, or it would fling its limb, unless the gap is wide. Gaps are weighed by
 * their energy. */
INLINE Real felt_share(const State *s, __global const JointRow *row, const Velocities *v,
                       Real twist)
{
    const Six total = joint_impulse(row, 1.0f);
    Real impulses[HELD_AXES];
    FOR_EACH_AXIS (i, HELD_AXES)
        impulses[i] = *row->bias[i];
    solve_held_axes(row, impulses);
    Real stored = twist * twist * *row->free_mass;
    Real borne = twist * *row->effort[EFFORT_SPRING] * JOINT_LEAK * s->stepping.yield;
    FOR_EACH_AXIS (i, HELD_AXES) {
        stored += *row->bias[i] * impulses[i];
        borne +=
            *row->bias[i] * (total.at[i] + *row->reaction[i] * total.at[FREE_AXIS]) * *row->leak;
    }
    const Real explained = greater(-borne, 0.0f) * (substep_length(s) / JOINT_CLOSING);
    const float slow = min(SLOW_CLOSING * s->stepping.substep_share,
                           CLOSING_IN_STEP / JOINT_CLOSING * substep_length(s) / step_length(s));
    const Real turn = sqrt(dot3(v->angular_a, v->angular_a) + dot3(v->angular_b, v->angular_b)) *
                      substep_length(s);
    const Real excess = greater(1.0f - *row->wide_gap / (*row->gap + FLT_MIN), 0.0f);
    return lesser(slow + excess * s->stepping.substep_share + CLOSING_BY_TURN * turn +
                      explained / (stored + FLT_MIN),
                  1.0f);
}

INLINE void linearise_joints(const State *s, __global JointRow *row, const Velocities *v)
{
    measure_joints(s, row);
    const Real inverse_mass = v->linear_a.w + v->linear_b.w;
    const Six own = as_six(row, vec3(inverse_mass, inverse_mass, inverse_mass), zero3());
    Real mobility[JOINT_AXES][JOINT_AXES];
    FOR_EACH_AXIS (i, JOINT_AXES)
        FOR_EACH_AXIS (j, i + 1)
            mobility[i][j] = i == j ? own.at[i] : (Real)(0.0f);
    FETCH_NEXT_JOINTS(row, parent.orientation, parent.arm);
    add_limb_mobility(row, &row->child, mobility);
    FETCH_NEXT_JOINTS(row, child.orientation, child.arm);
    add_limb_mobility(row, &row->parent, mobility);
    factor_mobility(row, mobility);

    FETCH_NEXT_JOINTS(row, sum, drag_damper);
    const Six arcs = arc_speeds(s, row, v);
    Real offset = 0.0f, felt = 1.0f;
    FOR_EACH_AXIS (i, HELD_AXES)
        offset += *row->reaction[i] * *row->bias[i];
    *row->settled = *row->coordinate - offset;
    if (is_stiffened(&s->stepping)) {
        felt = felt_share(s, row, v, choose(is_welded(row), *row->settled, 0.0f));
        *row->settled *= choose(is_welded(row), felt, 1.0f);
    }
    const Real closing = felt * (JOINT_CLOSING / substep_length(s));
    FOR_EACH_AXIS (i, HELD_AXES)
        *row->bias[i] = closing * *row->bias[i] + arcs.at[i];
    *row->bias[FREE_AXIS] = closing * offset + arcs.at[FREE_AXIS];
}
