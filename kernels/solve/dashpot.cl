/* A contact is damped for the mass that it moves, so a heavy body on a light one would ring for
 * long. It would slip a little at each swing, which can keep it ringing for ever. So under a
 * lasting load, the heavy body feels each change of that load some substeps ahead, as from a
 * dashpot. */
#include "solve/once.cl"
#include "solve/readings.cl"

/* Of the time in which the heavy body swings through a radian. */
#define DASHPOT_LEAD 0.25f
/* In tolerances. A contact that is pressed in less is not what holds the heavy body. */
#define DASHPOT_STRAIN 0.02f

INLINE bool may_have_dashpots(const State *s)
{
    return WITH_LOADS && s->stepping.substep_share < 1.0f && !s->stepping.iterations &&
           s->stepping.substeps > 1;
}

INLINE void prepare_dashpot(const State *s, __global Row *row, Real size)
{
    const Index a = get_index(row->a), moved = get_index(row->moved);
    const Real of_a = gather(s->mobility, a).w, of_b = gather(s->mobility, moved).w;
    const Real ratio = greater(of_a, of_b) / lesser(of_a, of_b);
    const Real sunk = normal_impulse(row) * (of_a + of_b) * substep_length(s);
    const Real lead = greater(DASHPOT_LEAD * sqrt(ratio) - 1.0f, 0.0f);
    /* The end of a blow would draw the heavy body on. */
    const float share = s->stepping.substep_share;
    const Mask lasts =
        sunk < allowances_of(s, a).need * (2.0f * share * share * s->stepping.tolerance) * size;
    *row->lead = choose(lasts & (sunk > DASHPOT_STRAIN * s->stepping.tolerance * size), lead, 0.0f);
}

INLINE void apply_dashpot(const State *s, __global const Row *row, const Velocities *v,
                          Twist change)
{
    const Mask on_a = v->linear_a.w < v->linear_b.w;
    const Real lead = choose(on_a, *row->lead, -*row->lead);
    const Vec3 force = scale(force_of(row, change), lead);
    const Vec3 torque = scale(torque_of(row, change), lead);
    const Mask leads = *row->lead > 0.0f;
    if (any_lane(leads & on_a))
        add_once(s, get_index(row->a), leads & on_a, scale(force, v->linear_a.w),
                 spin_gained(s, row, a, add_cross(torque, get3(&row->arm_a), force)));
    if (any_lane(leads & ~on_a))
        add_once(s, get_index(row->b), leads & ~on_a, scale(force, v->linear_b.w),
                 spin_gained(s, row, b, add_cross(torque, get3(&row->arm_b), force)));
}
