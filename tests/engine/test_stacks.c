/* Bodies at rest on one another. */
#include <string.h>

#include "support/random_solid.h"
#include "support/rig.h"

/* Nothing sinks in by more than `share` of `edge`, and nothing wanders or trembles. */
static void assert_stands(Rig *rig, double seconds, double edge, double share)
{
    Solid start[RIG_CAPACITY];
    memcpy(start, rig->bodies, sizeof start);
    rig_run(rig, seconds);
    double drift = 0, tilt = 0;
    for (size_t i = 0; i < rig->count; i++) {
        const Vec moved = minus(rig->bodies[i].position, start[i].position);
        drift = fmax(drift, hypot(moved.x, moved.y));
        tilt = fmax(tilt, rig->bodies[i].radius > 0 ? 0 : solid_tilt(&rig->bodies[i]));
    }
    assert_below(drift / edge, 0.05);
    assert_below(tilt / DEGREE, 1);
    assert_below(rig_deepest_overlap(rig) / edge, share);
    assert_below(rig_top_speed(rig) / sqrt(GRAVITY * edge), 2e-3);
    rig_free(rig);
}

/* With a `disorder` of 1, each cube is up to a tenth of an edge off centre and twisted any way. */
static void check_stack_of_ten(double edge, double disorder)
{
    Dice dice = {10};
    Rig *rig = rig_on_ground();
    for (int level = 0; level < 10; level++) {
        const Vec off = times(random_vec(&dice, -1, 1), disorder);
        Solid *cube =
            rig_add(rig, solid_cube(edge, times(vec(0.1 * off.x, 0.1 * off.y, level + 0.5), edge)));
        cube->orientation = rotation(basis(2), off.z * 45 * DEGREE);
    }
    assert_stands(rig, 30, edge, 0.01);
}

static void stack_of_ten_metre_cubes_stays_up(UNUSED void **state)
{
    check_stack_of_ten(1, 0);
    check_stack_of_ten(1, 1);
}

static void stack_of_ten_decimetre_cubes_stays_up(UNUSED void **state)
{
    check_stack_of_ten(0.1, 0);
    check_stack_of_ten(0.1, 1);
}

static void stack_of_ten_centimetre_cubes_stays_up(UNUSED void **state)
{
    check_stack_of_ten(0.01, 0);
    check_stack_of_ten(0.01, 1);
}

static void stack_of_ten_half_millimetre_cubes_stays_up(UNUSED void **state)
{
    check_stack_of_ten(0.0005, 0);
    check_stack_of_ten(0.0005, 1);
}

static void light_box_carries_a_heavy_one(UNUSED void **state)
{
    for (int ratio = 10; ratio <= 100; ratio *= 10) {
        Rig *rig = rig_on_ground();
        rig_add(rig, solid_cube(1, vec(0, 0, 0.5)));
        rig_add(rig, solid_cube(1, vec(0.05, 0.02, 1.5)))->mass *= ratio;
        assert_stands(rig, 10, 1, 0.02);
    }
}

static void pyramid_stays_up(UNUSED void **state)
{
    const int base = 8;
    Rig *rig = rig_on_ground();
    for (int level = 0; level < base; level++)
        for (int i = 0; i < base - level; i++)
            rig_add(rig, solid_cube(1, vec(1.05 * (i + 0.5 * level), 0, level + 0.5)));
    assert_stands(rig, 10, 1, 0.01);
}

/* The plate has more contacts than a 32-bit mask has colours. */
static void plate_rests_on_sixty_four_loose_bodies(UNUSED void **state)
{
    for (int on_balls = 0; on_balls < 2; on_balls++) {
        Rig *rig = rig_on_ground();
        for (int row = 0; row < 8; row++)
            for (int column = 0; column < 8; column++) {
                const Vec at = {0.75 * (column - 3.5), 0.75 * (row - 3.5), 0.25};
                rig_add(rig, on_balls ? solid_ball(0.25, at) : solid_cube(0.5, at));
            }
        rig_add(rig, solid_box(vec(6.5, 6.5, 0.5), vec(0, 0, 0.75)));
        assert_stands(rig, 5, 0.5, 0.01);
    }
}

static double tilt_at_table_edge(double overhang)
{
    Rig *rig = rig_on_ground();
    rig_add_static(rig, solid_box(vec(4, 4, 10), vec(-2, 0, 5)));
    const Solid *box = rig_add(rig, solid_box(vec(1, 0.6, 0.3), vec(overhang, 0, 10.15)));
    rig_run(rig, 1.5);
    const double tilt = solid_tilt(box);
    rig_free(rig);
    return tilt;
}

static void box_tips_once_its_centre_passes_the_edge(UNUSED void **state)
{
    assert_below(tilt_at_table_edge(-0.01), 0.5 * DEGREE);
    assert_above(tilt_at_table_edge(0.01), 20 * DEGREE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stack_of_ten_metre_cubes_stays_up),
        cmocka_unit_test(stack_of_ten_decimetre_cubes_stays_up),
        cmocka_unit_test(stack_of_ten_centimetre_cubes_stays_up),
        cmocka_unit_test(stack_of_ten_half_millimetre_cubes_stays_up),
        cmocka_unit_test(light_box_carries_a_heavy_one),
        cmocka_unit_test(pyramid_stays_up),
        cmocka_unit_test(plate_rests_on_sixty_four_loose_bodies),
        cmocka_unit_test(box_tips_once_its_centre_passes_the_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
