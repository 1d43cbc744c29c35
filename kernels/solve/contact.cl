/* Gauss-Seidel visits to a row of contacts, with soft normal impulses and Coulomb friction. */
#include "core/elementary.cl"
#include "solve/carrying.cl"
#include "solve/dashpot.cl"
#include "solve/residual.cl"
#include "solve/restitution.cl"
#include "solve/rich_friction.cl"
#include "solve/row.cl"

/* Over a row's points. With one, a flat impact leaves a spin of a few percent. */
#define SWEEPS_PER_VISIT 2
/* Of the planned rate, and of the most that is undone in a step. */
#define SLOW_RECOVERY 0.06f
#define SLOW_DEPTH 0.56f

INLINE void push_body(const State *s, Index body, Vec4 linear, Vec3 force, Vec3 spin)
{
    scatter_member(s->motion, velocity, body,
                   vec4(add_scaled(linear.xyz, force, linear.w), linear.w));
    scatter_member(s->motion, spin, body, vec4(spin, 0.0f));
}

/* A static b is shared by many rows and must not be written: its result goes to a's slot, where
 * a's own then replaces it. */
INLINE void apply_impulse(const State *s, __global const Row *row, const Velocities *v,
                          Twist impulse)
{
    const Vec3 force = force_of(row, impulse), torque = torque_of(row, impulse);
    const Vec3 back = scale(force, -1.0f);
    push_body(
        s, get_index(row->moved), v->linear_b, back,
        add(v->angular_b,
            spin_gained(s, row, b, add_cross(scale(torque, -1.0f), get3(&row->arm_b), back))));
    push_body(
        s, get_index(row->a), v->linear_a, force,
        add(v->angular_a, spin_gained(s, row, a, add_cross(torque, get3(&row->arm_a), force))));
}

STAGE void warm_start_row(const State *s, uint first)
{
    __global const Row *row = row_at(s, first);
    const Velocities velocities = load_velocities(s, row);
    apply_impulse(s, row, &velocities, total_impulse(s, row));
}

/* A spring that has been made stiffer takes back only slowly an overlap that its load no longer
 * explains, unless it is deep. Otherwise a stack would leap up. */
INLINE Real push_speed(const State *s, __global const Row *row, __global const RowPoint *point,
                       bool is_plain, Real overlap)
{
    const Real speed = s->stepping.push_rate * overlap;
    if (is_plain || !WITH_LOADS || !is_stiffened(&s->stepping))
        return lesser(speed, *row->push_limit);
    const Real borne = *row->softness * *point->impulse.z / (*point->normal_mass + TINY);
    const Real surplus = speed - borne;
    const Real deep = s->stepping.substep_share * (surplus - SLOW_DEPTH * s->stepping.push_rate *
                                                                 step_length(s) * *row->push_limit);
    const Real slow = SLOW_RECOVERY * s->stepping.substep_share * surplus;
    return lesser(speed, borne + lesser(greater(slow, deep), *row->push_limit));
}

/* Returns the change of impulse. */
INLINE Vec3 solve_normals(const State *s, __global Row *row, enum Pass pass, bool is_plain,
                          Real most, Vec3 moved, Vec3 *press)
{
    const float per_substep = 1.0f / substep_length(s);
    const Sym3 mobility = mobility_of(s, row).press;
    Vec3 total = zero3();
    Real deepest = 0.0f;
    FOR_EACH_POINT (k, row) {
        __global RowPoint *point = row->point + k;
        const Vec3 jacobian = normal_jacobian(*point->x, *point->y);
        const Real separation = *point->separation + dot3(jacobian, moved);
        const Real old = *point->impulse.z;

        Real least_speed = -per_substep * greater(separation, 0.0f);
        Real firmness = 1.0f;
        if (pass == PASS_PUSH) {
            const Real felt = greater(-separation, 0.0f) +
                              KNEE_STIFFENING * greater(-separation - *row->knee, 0.0f);
            least_speed += push_speed(s, row, point, is_plain, felt);
            firmness = choose(separation < 0.0f, *row->firmness, 1.0f);
        } else if (!is_plain && s->stepping.has_restitution) {
            const Real rebound = rebound_speed(row, point);
            const Mask was_parting = WITH_LOADS ? *point->rebound < 0.0f : (Mask)0;
            least_speed =
                choose(*point->rebound != 0.0f,
                       choose(was_parting, lesser(rebound, least_speed), rebound), least_speed);
        }
        const Real mass = firmness * *point->normal_mass;
        Real impulse =
            greater((firmness * old + mass * least_speed) - mass * dot3(jacobian, *press), 0.0f);
        if (pass == PASS_RELAX) {
            if (!is_plain && s->stepping.has_restitution)
                impulse = lesser(impulse, most);
            deepest = lesser(deepest, choose(impulse > 0.0f, separation, 0.0f));
        }
        *press = add_scaled(*press, sym_times(mobility, jacobian), impulse - old);
        total = add_scaled(total, jacobian, impulse - old);
        *point->impulse.z = impulse;
    }
    if (pass == PASS_RELAX)
        *row->deepest = lesser(*row->deepest, deepest);
    return total;
}

INLINE Vec3 solve_friction(const State *s, __global Row *row, Vec3 *slide)
{
    const Sym3 mobility = mobility_of(s, row).slide;
    Vec3 total = zero3();
    FOR_EACH_POINT (k, row) {
        __global RowPoint *point = row->point + k;
        const Real x = *point->x, y = *point->y;
        const Vec3 old = get3(&point->impulse);
        if (k > 0 && !any_lane(old.z + magnitude(old.x) + magnitude(old.y) > 0.0f))
            continue;
        const Real first = old.x - *point->tangent_mass * (slide->x - y * slide->z);
        const Real second = old.y - *point->tangent_mass * (slide->y + x * slide->z);
        const Real share =
            lesser(*row->friction * old.z *
                       rough_inverse_root(first * first + (second * second + FLT_MIN)),
                   1.0f);
        const Vec3 change = slide_impulse(x, y, first * share - old.x, second * share - old.y);
        *slide = add(*slide, sym_times(mobility, change));
        total = add(total, change);
        *point->impulse.x = first * share;
        *point->impulse.y = second * share;
    }
    return total;
}

INLINE Mask bears_load(__global const Row *row)
{
    Real sum = 0.0f;
    FOR_EACH_POINT (k, row) {
        const Vec3 impulse = magnitudes(get3(&row->point[k].impulse));
        sum += impulse.x + impulse.y + impulse.z;
    }
    return sum > 0.0f;
}

INLINE void fetch_next_bodies(const State *s, __global const Row *row, uint first)
{
    if (can_fetch_block(s, first, 1))
        FOR_EACH_LANE (lane) {
            fetch_to_write(s->motion + row_after(s, row)->a[lane]);
            fetch_to_write(s->motion + row_after(s, row)->moved[lane]);
        }
}

INLINE void visit_row(const State *s, uint first, enum Pass pass, uint substep, bool is_plain)
{
    __global Row *row = row_at(s, first);
    const bool is_rich = !is_plain && has_rich_friction(s);
    Vec3 moved = pass == PASS_RELAX || substep > 0 ? press_moved(s, row) : zero3();
    const Velocities v = load_velocities(s, row);
    const Mat3 coupling = mobility_of(s, row).slide_per_press;
    Twist twist = relative_twist(row, v.linear_a.xyz, v.angular_a, v.linear_b.xyz, v.angular_b);
    Twist total = {zero3(), zero3()};
    const Real most = !is_plain && s->stepping.has_restitution ? most_impulse(row, &v) : FAR;
    if (is_rich)
        twist.slide = add(twist.slide, vec3(*row->rich.belt_x, *row->rich.belt_y, 0.0f));
    if (WITH_LOADS && any_lane(*row->carrier != 0.0f))
        follow_carrier(s, row, &v, pass, substep, &twist, &moved);
    ROLLED
    for (uint sweep = 0; sweep < SWEEPS_PER_VISIT; sweep++) {
        /* Found anew, or a GPU would keep the address of each member in registers. */
        if (WIDTH == 1)
            row = row_at(s, first);
        fetch_next_rows(s, row, 2 * sweep);
        const Vec3 pressed = solve_normals(s, row, pass, is_plain, most, moved, &twist.press);
        /* With no impulse before or now, the rest would change nothing. */
        if (sweep == 0 && !any_lane(pressed.z != 0.0f) &&
            (is_plain || !(s->stepping.has_restitution || is_rich)) && !any_lane(bears_load(row))) {
            fetch_next_bodies(s, row, first);
            return;
        }
        twist.slide = add(twist.slide, transform(coupling, pressed));
        fetch_next_rows(s, row, 2 * sweep + 1);
        if (sweep == 0)
            fetch_next_bodies(s, row, first);
        const Vec3 rubbed = solve_friction(s, row, &twist.slide);
        twist.press = add(twist.press, transform_back(coupling, rubbed));
        total = (Twist){add(total.press, pressed), add(total.slide, rubbed)};
        if (is_rich)
            resist_turning(s, row, &twist, &total);
    }
    /* A GPU reads them again, which leaves it registers. */
    const Velocities same = WIDTH == 1 ? load_velocities(s, row) : v;
    apply_impulse(s, row, &same, total);
    if (!is_plain && may_have_dashpots(s) && any_lane(*row->lead > 0.0f))
        apply_dashpot(s, row, &same, total);
}

/* A CPU gets copies for the worlds that need nothing more, which then keep to its registers. */
STAGE void solve_row(const State *s, uint first, const SolverSweep *sweep, uint substep)
{
    const enum Pass pass = sweep->pass;
    const bool gauges = (s->stepping.has_restitution || s->stepping.iterations) &&
                        sweep->closes_relax && is_gauged(s);
    const Real before = gauges ? normal_impulse(row_at(s, first)) : 0.0f;
    const bool is_plain = WIDTH > 1 && !s->stepping.has_restitution && !has_rich_friction(s) &&
                          !is_stiffened(&s->stepping);
    if (WITH_LOADS && sweep->opens_push && substep > 0 &&
        any_lane(*row_at(s, first)->carrier != 0.0f))
        turn_load(s, row_at(s, first), substep);
    if (is_plain && pass == PASS_PUSH)
        visit_row(s, first, PASS_PUSH, substep, true);
    else if (is_plain)
        visit_row(s, first, PASS_RELAX, substep, true);
    else
        visit_row(s, first, pass, substep, false);
    if (s->stepping.has_restitution && sweep->closes_push)
        confirm_rebounds(s, row_at(s, first));
    if (gauges)
        gauge_residual(s, row_at(s, first), before);
}
