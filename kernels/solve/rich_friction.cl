/* Friction against rolling and twisting, and surfaces that move like a conveyor's belt. */
#include "core/elementary.cl"
#include "solve/readings.cl"
#include "solve/row.cl"

/* A body that rolls faster than the give's slope would make it in this many steps has been set
 * going. */
#define STARTING_STEPS 5.0f
/* A heap has over 32 contacts. */
#define HEAP_CROWDING 0.032f
/* Of the root of gravity times its radius. A body whose rim turns slower is settling. */
#define SETTLING_SPEED 0.2f

/* Along the tangents. A belt that is tilted to the contact keeps only that part of its speed. */
INLINE Vec3 belt_velocity(const State *s, __global const Row *row, Index body)
{
    return transform_back(get_mat3(&row->frame),
                          turned(gather(s->orientation, body), gather(s->belts, body).xyz));
}

INLINE void prepare_rich_friction(const State *s, __global Row *row, Vec4 of_a, Vec4 of_b)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    const Vec3 belt = sub(belt_velocity(s, row, a), belt_velocity(s, row, b));
    *row->rich.rolling = greater(of_a.xyz.z, of_b.xyz.z);
    *row->rich.twisting = greater(of_a.w, of_b.w);
    *row->rich.belt_x = belt.x;
    *row->rich.belt_y = belt.y;
}

INLINE Int without_one(Int colours)
{
    return colours & (colours - 1);
}

/* Either body meets three others, or both move and each meets two, as in a groove along a wall. */
INLINE Mask is_in_heap(const State *s, __global const Row *row)
{
    const Index a = get_index(row->a), moved = get_index(row->moved);
    const Int of_a = without_one(index_values(gather_index(s->colouring, colours_used, a)));
    const Int of_b = without_one(index_values(gather_index(s->colouring, colours_used, moved)));
    const Mask both_move = index_values(a) != index_values(moved);
    return (allowances_of(s, a).crowding > HEAP_CROWDING) &
           (((without_one(of_a) | without_one(of_b)) != 0) |
            (both_move & (of_a != 0) & (of_b != 0)));
}

/* A loose support gives way unevenly, and a round body would roll down the slope that its own
 * weight makes. So one that is at rest is held against that much. The hollows of a heap are true
 * only to the tolerance, and one that is settling there is held against that. */
INLINE void hold_against_give(const State *s, __global Row *row, Real size)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    const Real radius = greater(gather(s->belts, a).w, gather(s->belts, b).w);
    const Velocities v = load_velocities(s, row);
    const float time = planned_substep(s) / s->stepping.substep_share;
    const Real slope = lesser(heaviest_kick(row) * time / size, s->stepping.tolerance);
    const Real gravity = gather_member(s->settings, gravity, look_up(s->world_of, a)).w;
    const Vec3 spin = sub(v.angular_a, v.angular_b);
    const Real speed = radius * length3(cross3(spin, get3(&row->frame.z)));
    const Mask rests =
        (v.linear_b.w > 0.0f) & (speed < slope * gravity * (STARTING_STEPS * step_length(s)));
    const Mask settles =
        is_in_heap(s, row) & (radius * length3(spin) < SETTLING_SPEED * sqrt(gravity * radius));
    const Real arm = choose(settles, s->stepping.tolerance * radius, 0.0f);
    *row->rich.rolling =
        greater(greater(*row->rich.rolling, arm), choose(rests, slope * radius, 0.0f));
    *row->rich.twisting = greater(*row->rich.twisting, arm);
}

/* Adds the change of torque to `total`, and what it does to `twist`. */
INLINE void resist_turning(const State *s, __global Row *row, Twist *twist, Twist *total)
{
    const TwistMobility mobility = mobility_of(s, row);
    const Sym3 press = mobility.press, slide = mobility.slide;
    const Mat3 coupling = mobility.slide_per_press;
    const Real load = normal_impulse(row), mass = 1.0f / (press.xx + press.yy);
    const Vec3 old = get3(&row->rich.torque);
    const Real x = old.x - mass * twist->press.x, y = old.y - mass * twist->press.y;
    const Real share = lesser(*row->rich.rolling * load / sqrt(x * x + (y * y + FLT_MIN)), 1.0f);
    const Vec3 torque =
        vec3(x * share, y * share,
             limited(old.z - twist->slide.z / slide.zz, *row->rich.twisting * load));
    set3(&row->rich.torque, torque);

    const Twist change = pure_torque(sub(torque, old));
    twist->press = add(twist->press,
                       add(sym_times(press, change.press), transform_back(coupling, change.slide)));
    twist->slide =
        add(twist->slide, add(sym_times(slide, change.slide), transform(coupling, change.press)));
    *total = (Twist){add(total->press, change.press), add(total->slide, change.slide)};
}
