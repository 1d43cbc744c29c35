/* The damping and the dry friction of a ball joint: one torque, against its whole relative spin. */
#include "features/joints/row.cl"

#define DRAG_ITERATIONS 4

INLINE Mask has_drag(__global const JointRow *row)
{
    return *row->drag_damper + *row->drag_friction > 0.0f;
}

/* `force` is at the anchor. Both are impulses in the parent's frame. */
INLINE void drag_limbs(__global const JointRow *row, Velocities *v, Vec3 force, Vec3 torque)
{
    const Mat3 frame = get_mat3(&row->frame);
    const Mask drags = has_drag(row);
    Velocities pushed = *v;
    push_limbs_in_world(row, &pushed, transform(frame, force), transform(frame, torque));
    /* Adding nothing could flip the sign of a zero, by what the other lanes hold. */
    v->linear_a.xyz = choose3(drags, pushed.linear_a.xyz, v->linear_a.xyz);
    v->linear_b.xyz = choose3(drags, pushed.linear_b.xyz, v->linear_b.xyz);
    v->angular_a = choose3(drags, pushed.angular_a, v->angular_a);
    v->angular_b = choose3(drags, pushed.angular_b, v->angular_b);
}

INLINE bool any_drag(const State *s, __global const JointRow *row)
{
    return s->layout.has_ball_drag && any_lane(has_drag(row));
}

INLINE void apply_drag(const State *s, __global const JointRow *row, Velocities *v, float sign)
{
    if (any_drag(s, row))
        drag_limbs(row, v, zero3(), scale(get3(&row->drag), sign));
}

INLINE Vec3 spin_in_frame(__global const JointRow *row, const Velocities *v)
{
    return transform_back(get_mat3(&row->frame), sub(v->angular_a, v->angular_b));
}

/* The spin that a torque gives while the anchors hold, and in `force` what holds them. */
INLINE Vec3 answer_to(__global const JointRow *row, const Velocities *limbs, Vec3 torque,
                      Vec3 *force)
{
    Velocities v = {vec4(zero3(), limbs->linear_a.w), vec4(zero3(), limbs->linear_b.w), zero3(),
                    zero3()};
    drag_limbs(row, &v, zero3(), torque);
    Six held = axis_speeds(row, &v);
    solve_held_axes(row, held.at);
    *force = vec3(-held.at[0], -held.at[1], -held.at[2]);
    drag_limbs(row, &v, *force, zero3());
    return spin_in_frame(row, &v);
}

/* Solves (m + shift) x = b by elimination, which a thin limb's uneven mobility does not upset. */
INLINE Vec3 solve_shifted(Mat3 m, Real shift, Vec3 b)
{
    const Real first = m.x.x + shift, yx = m.x.y / first, zx = m.x.z / first;
    const Real second = m.y.y + shift - yx * m.x.y, zy = (m.y.z - zx * m.x.y) / second;
    const Real third = m.z.z + shift - zx * m.x.z - zy * zy * second;
    const Real by = b.y - yx * b.x, z = (b.z - zx * b.x - zy * by) / third;
    const Real y = by / second - zy * z;
    return vec3(b.x / first - yx * y - zx * z, y, z);
}

/* The spin that is left is `give` times the torque, and against it. That is 0 for a ball that
 * sticks. Newton's method comes to it from below, and is exact at once with no dry friction. */
INLINE Vec3 drag_against(Mat3 mobility, Vec3 spin, Real damper, Real friction)
{
    Real give = 0.0f;
    for (uint i = 0; i < DRAG_ITERATIONS; i++) {
        const Vec3 torque = solve_shifted(mobility, give, spin);
        const Real size = length3(torque);
        const Mask turns = size * size > TINY;
        const Vec3 way = scale(torque, 1.0f / size);
        const Real dry = friction / size;
        const Real slope = damper + dry * dot3(way, solve_shifted(mobility, give, way));
        give = choose(turns, greater(give + (1.0f - dry - damper * give) / slope, 0.0f), give);
    }
    return scale(solve_shifted(mobility, give, spin), -1.0f);
}

/* After a visit, which has left the anchors together. */
STAGE void solve_drag(const State *s, __global JointRow *row)
{
    Velocities v = load_limbs(s, row);
    const Mask drags = has_drag(row);
    Mat3 forces;
    const Mat3 mobility = {answer_to(row, &v, vec3(1.0f, 0.0f, 0.0f), &forces.x),
                           answer_to(row, &v, vec3(0.0f, 1.0f, 0.0f), &forces.y),
                           answer_to(row, &v, vec3(0.0f, 0.0f, 1.0f), &forces.z)};
    const Vec3 old = get3(&row->drag);
    const Vec3 spin = sub(spin_in_frame(row, &v), transform(mobility, old));
    const Vec3 drag =
        choose3(drags, drag_against(mobility, spin, *row->drag_damper, *row->drag_friction), old);
    const Vec3 force = transform(forces, sub(drag, old));
    set3(&row->drag, drag);
    *row->held[0] = choose(drags, *row->held[0] + force.x, *row->held[0]);
    *row->held[1] = choose(drags, *row->held[1] + force.y, *row->held[1]);
    *row->held[2] = choose(drags, *row->held[2] + force.z, *row->held[2]);
    drag_limbs(row, &v, force, sub(drag, old));
    store_limbs(s, row, &v);
}
