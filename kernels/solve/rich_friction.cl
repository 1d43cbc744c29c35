/* Friction against rolling and twisting, and surfaces that move like a conveyor's belt. */
#include "core/elementary.cl"
#include "solve/row.cl"

/* Along the tangents. A belt that is tilted to the contact keeps only that part of its speed. */
INLINE Vec3 belt_velocity(const State *s, __global const Row *row, Index body)
{
    return transform_back(get_mat3(&row->frame),
                          turned(gather(s->orientation, body), gather(s->belts, body).xyz));
}

INLINE void prepare_rich_friction(const State *s, __global Row *row)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    const Vec4 of_a = gather(s->material, a), of_b = gather(s->material, b);
    const Vec3 belt = sub(belt_velocity(s, row, a), belt_velocity(s, row, b));
    *row->rich.rolling = greater(of_a.xyz.z, of_b.xyz.z);
    *row->rich.twisting = greater(of_a.w, of_b.w);
    *row->rich.belt_x = belt.x;
    *row->rich.belt_y = belt.y;
}

/* Adds the change of torque to `total`, and what it does to `twist`. */
INLINE void resist_turning(__global Row *row, Twist *twist, Twist *total)
{
    const Sym3 press = get_sym3(&row->press_mobility), slide = get_sym3(&row->slide_mobility);
    const Mat3 coupling = get_mat3(&row->slide_per_press);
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
