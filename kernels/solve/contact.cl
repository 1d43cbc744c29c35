/* Gauss-Seidel visits to a row of contacts, with soft normal impulses and Coulomb friction. */
#include "motion/integrate.cl"
#include "solve/row.cl"

#ifndef SWEEPS_PER_VISIT
#define SWEEPS_PER_VISIT 2
#endif

typedef enum Pass {
    PASS_PUSH,   /* Before bodies move: a damped spring undoes overlaps. */
    PASS_RELAX,  /* After: takes back the speed that the spring gave, so it adds no energy. */
    PASS_BOUNCE, /* When the step ends: struck points leave at their rebound speed. */
} Pass;

typedef struct Velocities {
    Vec4 linear_a, linear_b; /* w is the inverse mass. */
    Vec3 angular_a, angular_b;
} Velocities;

INLINE Velocities load_velocities(const State *s, __global const Row *row)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    return (Velocities){gather_member(s->motion, velocity, a), gather_member(s->motion, velocity, b),
                        gather_member(s->motion, spin, a).xyz, gather_member(s->motion, spin, b).xyz};
}

INLINE void push_body(const State *s, Index body, Vec4 linear, Vec3 angular, Sym3 inverse_inertia,
                      Vec3 arm, Vec3 force, Vec3 torque)
{
    const Vec3 spin = add(angular, sym_times(inverse_inertia, add_cross(torque, arm, force)));
    scatter_member(s->motion, velocity, body, vec4(add_scaled(linear.xyz, force, linear.w), linear.w));
    scatter_member(s->motion, spin, body, vec4(spin, 0.0f));
}

/* A static b is shared by many rows and must not be written: its result goes to a's slot, where
 * a's own then replaces it. */
INLINE void apply_impulse(const State *s, __global const Row *row, const Velocities *v, Twist impulse)
{
    const Mat3 frame = get_mat3(&row->frame);
    const Vec3 force = transform(frame, vec3(impulse.slide.x, impulse.slide.y, impulse.press.z));
    const Vec3 torque = transform(frame, vec3(impulse.press.x, impulse.press.y, impulse.slide.z));
    push_body(s, get_index(row->moved), v->linear_b, v->angular_b, get_sym3(&row->inverse_inertia_b),
              get3(&row->arm_b), scale(force, -1.0f), scale(torque, -1.0f));
    push_body(s, get_index(row->a), v->linear_a, v->angular_a, get_sym3(&row->inverse_inertia_a),
              get3(&row->arm_a), force, torque);
}

INLINE Vec3 slide_impulse(Real x, Real y, Real first, Real second)
{
    return vec3(first, second, x * second - y * first);
}

STAGE void warm_start_row(const State *s, uint first)
{
    __global const Row *row = row_at(s, first);
    Twist total = {zero3(), zero3()};
    for (uint k = 0; k < *row->point_count; k++) {
        __global const RowPoint *point = row->point + k;
        const Vec3 impulse = get3(&point->impulse);
        total.press = add_scaled(total.press, normal_jacobian(*point->x, *point->y), impulse.z);
        total.slide = add(total.slide, slide_impulse(*point->x, *point->y, impulse.x, impulse.y));
    }
    const Velocities velocities = load_velocities(s, row);
    apply_impulse(s, row, &velocities, total);
}

/* Returns the change of impulse. `moved` is how the press coordinates changed since the step began. */
INLINE Vec3 solve_normals(const State *s, __global Row *row, Pass pass, Vec3 moved, Vec3 *press)
{
    const float per_substep = 1.0f / substep_length(s);
    const Sym3 mobility = get_sym3(&row->press_mobility);
    Vec3 total = zero3();
    for (uint k = 0; k < *row->point_count; k++) {
        __global RowPoint *point = row->point + k;
        const Vec3 jacobian = normal_jacobian(*point->x, *point->y);
        const Real separation = *point->separation + dot3(jacobian, moved);
        const Real old = *point->impulse.z;

        Real least_speed = -per_substep * greater(separation, 0.0f);
        Real firmness = 1.0f, least_impulse = 0.0f;
        if (pass == PASS_PUSH) {
            least_speed += lesser(-s->stepping.push_rate * lesser(separation, 0.0f), *row->push_limit);
            firmness = choose(separation < 0.0f, 1.0f - s->stepping.softness, 1.0f);
        } else if (pass == PASS_BOUNCE) {
            const Mask bounces = (*point->step_impulse > 0.0f) & (*point->rebound != 0.0f);
            least_speed = choose(bounces, *point->rebound, least_speed);
            least_impulse = choose(bounces, -*point->earlier_impulse, 0.0f);
        }
        const Real mass = firmness * *point->normal_mass;
        const Real impulse = greater((firmness * old + mass * least_speed) - mass * dot3(jacobian, *press), least_impulse);
        *press = add_scaled(*press, sym_times(mobility, jacobian), impulse - old);
        total = add_scaled(total, jacobian, impulse - old);
        *point->impulse.z = impulse;
    }
    return total;
}

INLINE Vec3 solve_friction(__global Row *row, Vec3 *slide)
{
    const Sym3 mobility = get_sym3(&row->slide_mobility);
    Vec3 total = zero3();
    for (uint k = 0; k < *row->point_count; k++) {
        __global RowPoint *point = row->point + k;
        const Real x = *point->x, y = *point->y;
        const Vec3 old = get3(&point->impulse);
        const Real first = old.x - *point->tangent_mass * (slide->x - y * slide->z);
        const Real second = old.y - *point->tangent_mass * (slide->y + x * slide->z);
        const Real share = lesser(*row->friction * greater(old.z, 0.0f) * rough_inverse_root(first * first + (second * second + FLT_MIN)), 1.0f);
        const Vec3 change = slide_impulse(x, y, first * share - old.x, second * share - old.y);
        *slide = add(*slide, sym_times(mobility, change));
        total = add(total, change);
        *point->impulse.x = first * share;
        *point->impulse.y = second * share;
    }
    return total;
}

INLINE Vec3 press_moved(const State *s, __global const Row *row)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    return relative_twist(row, gather_member(s->motion, shift, a).xyz, gather_member(s->motion, turn, a).xyz,
                          gather_member(s->motion, shift, b).xyz, gather_member(s->motion, turn, b).xyz).press;
}

STAGE void solve_row(const State *s, uint first, Pass pass)
{
    __global Row *row = row_at(s, first);
    const Vec3 moved = press_moved(s, row);
    const Velocities v = load_velocities(s, row);
    const Mat3 coupling = get_mat3(&row->slide_per_press);
    Twist twist = relative_twist(row, v.linear_a.xyz, v.angular_a, v.linear_b.xyz, v.angular_b);
    Twist total = {zero3(), zero3()};
    for (uint sweep = 0; sweep < SWEEPS_PER_VISIT; sweep++) {
        const Vec3 pressed = solve_normals(s, row, pass, moved, &twist.press);
        twist.slide = add(twist.slide, transform(coupling, pressed));
        const Vec3 rubbed = solve_friction(row, &twist.slide);
        twist.press = add(twist.press, transform_back(coupling, rubbed));
        total = (Twist){add(total.press, pressed), add(total.slide, rubbed)};
    }
    apply_impulse(s, row, &v, total);

    if (s->stepping.bounce_passes && pass == PASS_RELAX)
        for (uint k = 0; k < *row->point_count; k++) {
            *row->point[k].earlier_impulse = *row->point[k].step_impulse;
            *row->point[k].step_impulse += *row->point[k].impulse.z;
        }
}
