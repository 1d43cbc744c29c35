/* A row keeps its normal and its arms through a slice. Where a turning body carries another, that
 * would send the other off along the tangent, so the turn is followed to second order. */
#include "solve/once.cl"

/* In radians a slice. */
#define LEAST_SWIRL 1e-3f
/* In radians a step. A box that turns less meets a ball as if it did not turn. */
#define SWUNG_TURN 0.15f
/* Of outer radii, and of the squares of spins. */
#define CARRIER_SIZE 1.5f
#define LIKE_SPINS 0.04f
#define LIKE_ORBITS 0.0025f

INLINE Mask is_ball(const State *s, Index body)
{
    return gather_real(s->inner_radius, body) == gather_real(s->outer_radius, body);
}

INLINE Mask fills_its_box(const State *s, Index body)
{
    const Vec4 shape = gather(s->shape, body);
    const Real outer = gather_real(s->outer_radius, body);
    return (shape.w == 0.0f) & (magnitude(length3(shape.xyz) - outer) < 1e-4f * outer);
}

/* Wheels in a row also spin alike, but their centres do not go round each other. What is on a flat
 * carrier may slide, but only the orbit turns the normal of a ball. */
INLINE Mask orbit_each_other(const State *s, __global const Row *row, Vec3 spin, Mask is_on_ball)
{
    const Velocities v = load_velocities(s, row);
    const Vec3 velocity = sub(v.linear_a.xyz, v.linear_b.xyz);
    const Vec3 orbit = cross3(spin, sub(get3(&row->arm_b), get3(&row->arm_a)));
    const Vec3 astray = sub(velocity, orbit);
    const Real square = dot3(orbit, orbit);
    return (is_on_ball & (dot3(astray, astray) < LIKE_ORBITS * square)) |
           ((!is_on_ball) & (magnitude(dot3(velocity, orbit)) >= 0.5f * square));
}

/* The normal turns with the carrier only if its surface is flat or hollow there. A wheel's does
 * not. */
INLINE void find_carrier(const State *s, __global Row *row, bool minds_peers)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    const Real outer_a = gather_real(s->outer_radius, a), outer_b = gather_real(s->outer_radius, b);
    const Mask is_fixed = index_values(a) == index_values(get_index(row->moved));
    const Mask is_larger =
        is_fixed | (greater(outer_a, outer_b) > CARRIER_SIZE * lesser(outer_a, outer_b));
    if (!minds_peers && !any_lane(is_larger))
        return;
    const Vec3 spin_a = gather_member(s->motion, spin, a).xyz,
               spin_b = gather_member(s->motion, spin, b).xyz;
    const Mask is_on_b = is_fixed | (outer_a < outer_b);
    const Vec3 spin = choose3(is_on_b, spin_b, spin_a), slip = sub(spin_a, spin_b);
    const float least = LEAST_SWIRL / s->stepping.timestep;
    const Real square = dot3(spin, spin);
    Mask turn_alike = dot3(slip, slip) < LIKE_SPINS * square;
    Mask carries = (minds_peers ? is_larger | turn_alike : is_larger) & (square > least * least);
    if (!any_lane(carries))
        return;
    const Mask is_on_ball = (is_on_b & is_ball(s, b)) | ((!is_on_b) & is_ball(s, a));
    turn_alike &= orbit_each_other(s, row, spin, is_on_ball);
    carries &= turn_alike | (is_larger & !is_on_ball);
    *row->carrier = choose(carries, choose(is_on_b, 1.0f, -1.0f), 0.0f);
    if (!any_lane(carries))
        return;
    const Mat3 frame = get_mat3(&row->frame);
    const Mask is_hollow =
        choose(is_on_b, dot3(get3(&row->arm_b), frame.z), -dot3(get3(&row->arm_a), frame.z)) < 0.0f;
    const Mask is_flat = (is_on_b & is_ball(s, a) & fills_its_box(s, b)) |
                         ((!is_on_b) & is_ball(s, b) & fills_its_box(s, a));
    /* Between loose bodies, a blow along the old normal would add energy. */
    const Mask may_lead = has_joints(s) ? carries : is_fixed;
    const Mask is_swung = may_lead & (sqrt(square) * step_length(s) > SWUNG_TURN);
    const Mask tilts = carries & (turn_alike | is_hollow | (is_flat & is_swung));
    const Vec3 own = transform_back(frame, spin);
    set3(&row->carrier_spin, vec3(choose(tilts, own.x, 0.0f), choose(tilts, own.y, 0.0f),
                                  choose(carries, own.z, 0.0f)));
}

/* Adds to the first point's speeds, and to how far it has moved along the normal. */
INLINE void follow_carrier(const State *s, __global const Row *row, const Velocities *v,
                           enum Pass pass, uint substep, Twist *twist, Vec3 *moved)
{
    const Mat3 frame = get_mat3(&row->frame);
    const Vec3 spin = get3(&row->carrier_spin);
    const float lead = (pass == PASS_PUSH ? 0.5f : -0.5f) * substep_length(s);
    const float time = (float)(substep + (pass == PASS_RELAX)) * substep_length(s);
    const Vec3 shift = transform_back(frame, shift_apart(s, row));
    const Vec3 velocity = transform_back(frame, sub(v->linear_a.xyz, v->linear_b.xyz));
    const Vec3 carried =
        cross3(spin, transform_back(frame, sub(get3(&row->arm_b), get3(&row->arm_a))));
    const Vec3 midway = add_scaled(shift, velocity, lead);
    const Vec3 change = cross3(midway, spin);
    /* The normal has turned, and meets the motion over the carrier. */
    const Real leaning = (time + lead) * cross3(add(sub(velocity, carried), change), spin).z;
    const Real sunk = time * cross3(add_scaled(shift, carried, -0.5f * time), spin).z;
    const Mask carries = *row->carrier != 0.0f;
    twist->slide =
        choose3(carries, add(twist->slide, vec3(change.x, change.y, 0.0f)), twist->slide);
    twist->press.z = choose(carries, twist->press.z + change.z + leaning, twist->press.z);
    moved->z = choose(carries, moved->z + sunk, moved->z);
}

/* Of the load, from having moved over its carrier. Where the tilt is not followed, a torque that
 * tilts would do work that no speed at the contact answers for. */
INLINE Vec3 torque_of_shift(__global const Row *row, Vec3 shift, Vec3 force)
{
    const Vec3 whole = cross3(shift, force), normal = get3(&row->frame.z);
    const Mask tilts = (*row->carrier_spin.x != 0.0f) | (*row->carrier_spin.y != 0.0f);
    return choose3(tilts, whole, scale(normal, dot3(whole, normal)));
}

/* The row's load has been given where and as it acted when the slice began. This adds what the turn
 * since then has changed, and leaves the carrier the torque that keeps angular momentum. */
STAGE void turn_load(const State *s, __global const Row *row, uint substep)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    const Twist load = total_impulse(s, row);
    const Vec3 force = force_of(row, load), torque = torque_of(row, load);
    const Vec3 turn = scale(transform(get_mat3(&row->frame), get3(&row->carrier_spin)),
                            (float)substep * substep_length(s));
    const Velocities v = load_velocities(s, row);
    const Vec3 more = cross3(turn, force);
    const Vec3 shift = shift_apart(s, row);
    const Vec3 apart = add(sub(get3(&row->arm_b), get3(&row->arm_a)), shift);
    const Vec3 orbital = add_cross(torque_of_shift(row, shift, force), apart, more);
    const Vec3 on_rider = cross3(
        turn, add_cross(torque, choose3(*row->carrier > 0.0f, get3(&row->arm_a), get3(&row->arm_b)),
                        force));
    const Vec3 on_a = choose3(*row->carrier > 0.0f, on_rider, sub(on_rider, orbital));
    const Real inverse_a = v.linear_a.w, inverse_b = v.linear_b.w;
    const Mask moves_b = index_values(b) == index_values(get_index(row->moved));
    /* A split hub takes its torque where the pushes are summed. */
    const Mask turns = (*row->carrier != 0.0f) & (moves_b | (inverse_b == 0.0f));
    add_once(s, a, turns, scale(more, inverse_a), spin_gained(s, row, a, on_a));
    add_once(s, b, turns & moves_b, scale(more, -inverse_b),
             spin_gained(s, row, b, scale(add(on_a, orbital), -1.0f)));
}
