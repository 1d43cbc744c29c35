/* Bodies that touch nothing. */
#include "support/rig.h"

static void thrown_body_follows_a_parabola(UNUSED void **state)
{
    const Vec start = {1, 2, 3}, velocity = {3, -1, 8};
    Rig *rig = rig_in_space();
    rig->gravity = vec(0.5, 0, -GRAVITY);
    Solid *box = rig_add(rig, solid_box(vec(0.1, 0.2, 0.3), start));
    box->velocity = velocity;
    for (int t = 1; t <= 3; t++) {
        rig_run(rig, 1);
        const Vec gained = times(rig->gravity, t);
        const Vec expected = plus(start, times(plus(velocity, times(gained, 0.5)), t));
        assert_below(distance(box->position, expected), 1e-4 * t * length(gained));
        assert_below(distance(box->velocity, plus(velocity, gained)), 1e-4 * length(gained));
    }
    rig_free(rig);
}

static void damped_fall_reaches_terminal_velocity(UNUSED void **state)
{
    const double damping = 4, terminal = GRAVITY / damping;
    Rig *rig = rig_in_space();
    rig->gravity.z = -GRAVITY;
    rig->linear_damping = damping;
    const Solid *ball = rig_add(rig, solid_ball(0.1, vec(0, 0, 0)));
    rig_run(rig, 1 / damping);
    assert_relative(-ball->velocity.z, terminal * (1 - exp(-1)), 1e-3);
    rig_run(rig, 5);
    assert_relative(-ball->velocity.z, terminal, 1e-3);
    const double height = ball->position.z;
    rig_run(rig, 1);
    assert_relative(height - ball->position.z, terminal, 0.01);
    rig_free(rig);
}

static void damped_spin_decays_exponentially(UNUSED void **state)
{
    Rig *rig = rig_in_space();
    rig->angular_damping = 0.7;
    Solid *cube = rig_add(rig, solid_cube(1, vec(0, 0, 0)));
    cube->spin = vec(2, -3, 6);
    rig_run(rig, 2);
    assert_relative(length(cube->spin), 7 * exp(-1.4), 1e-3);
    rig_free(rig);
}

/* Equal x and z parts would lie on the separatrix, where rounding sets the time of a flip. */
static const Vec tumble = {0.02, 5, 0.1};

/* Its own axes are the world's at the start; y is the middle one. */
static Solid spinning_brick(Vec spin)
{
    Solid brick = solid_box(vec(0.1, 0.2, 0.4), vec(0, 0, 0));
    brick.spin = spin;
    return brick;
}

static Vec euler_rate(Vec inertia, Vec spin)
{
    const Vec torque = cross(times_each(inertia, spin), spin);
    return vec(torque.x / inertia.x, torque.y / inertia.y, torque.z / inertia.z);
}

static Vec euler_step(Vec inertia, Vec spin, double h)
{
    const Vec k1 = euler_rate(inertia, spin);
    const Vec k2 = euler_rate(inertia, plus(spin, times(k1, h / 2)));
    const Vec k3 = euler_rate(inertia, plus(spin, times(k2, h / 2)));
    const Vec k4 = euler_rate(inertia, plus(spin, times(k3, h)));
    return plus(spin, times(plus(plus(k1, k4), times(plus(k2, k3), 2)), h / 6));
}

/* A flip is a change of sign of the spin about the brick's own middle axis. */
static double exact_time_of_flip(const Solid *brick, int flip)
{
    const double h = 1e-4;
    Vec spin = brick->spin;
    for (int step = 0;; step++) {
        const Vec next = euler_step(solid_inertia(brick), spin, h);
        if (next.y * spin.y < 0 && --flip == 0)
            return h * (step + spin.y / (spin.y - next.y));
        spin = next;
    }
}

static double run_to_next_flip(Rig *rig)
{
    const Solid *brick = rig->bodies;
    for (int step = 0; step < 1000; step++) {
        const double before = dot(brick->spin, solid_axis(brick, 1));
        rig_step(rig, 1);
        const double after = dot(brick->spin, solid_axis(brick, 1));
        if (before * after < 0)
            return rig->timestep *
                   ((double)shoal_sim_info(rig->sim).steps - after / (after - before));
    }
    return NAN;
}

static void box_spun_about_its_middle_axis_flips_on_time(UNUSED void **state)
{
    const Solid start = spinning_brick(tumble);
    Rig *rig = rig_in_space();
    rig_add(rig, start);
    for (int flip = 1; flip <= 3; flip++) {
        const double expected = exact_time_of_flip(&start, flip);
        assert_relative(run_to_next_flip(rig), expected, 0.01);
    }
    rig_free(rig);
}

static void tumbling_keeps_angular_momentum_and_energy(UNUSED void **state)
{
    const Solid start = spinning_brick(tumble);
    const Vec momentum = solid_angular_momentum(&start);
    Rig *rig = rig_in_space();
    const Solid *brick = rig_add(rig, start);
    for (int second = 0; second < 60; second++) {
        rig_run(rig, 1);
        assert_below(distance(solid_angular_momentum(brick), momentum) / length(momentum), 0.01);
        assert_relative(solid_kinetic_energy(brick) / solid_kinetic_energy(&start), 1.0, 0.01);
    }
    rig_free(rig);
}

static void spin_about_the_other_axes_is_stable(UNUSED void **state)
{
    for (int axis = 0; axis < 3; axis += 2) {
        Rig *rig = rig_in_space();
        const Solid *brick =
            rig_add(rig, spinning_brick(plus(times(basis(axis), 5), vec(0.05, 0.05, 0.05))));
        for (int sample = 0; sample < 100; sample++) {
            rig_run(rig, 0.3);
            assert_below(angle_between(solid_axis(brick, axis), basis(axis)), 10 * DEGREE);
        }
        rig_free(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thrown_body_follows_a_parabola),
        cmocka_unit_test(damped_fall_reaches_terminal_velocity),
        cmocka_unit_test(damped_spin_decays_exponentially),
        cmocka_unit_test(box_spun_about_its_middle_axis_flips_on_time),
        cmocka_unit_test(tumbling_keeps_angular_momentum_and_energy),
        cmocka_unit_test(spin_about_the_other_axes_is_stable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
