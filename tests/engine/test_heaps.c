/* Many bodies in disorder, checked by brute force. */
#include "support/random_solid.h"
#include "support/rig.h"

static const double size = 0.5;
static const double bin_width = 2.7;

static void add_bin(Rig *rig)
{
    for (int wall = 0; wall < 4; wall++) {
        const Quat turn = rotation(basis(2), wall * 90 * DEGREE);
        const Vec centre = rotate(turn, vec(bin_width / 2 + 0.5, 0, 5));
        rig_add_static(rig, solid_box(vec(1, 5, 10), centre))->orientation = turn;
    }
}

/* Layers of nine, about to fall into a bin. */
static Rig *rig_with_heap(uint64_t seed, int layers)
{
    const double pitch = bin_width / 3;
    Dice dice = {seed};
    Rig *rig = rig_on_ground();
    rig->angular_damping = 2; /* An ideal ball would roll for ever. */
    for (int z = 0; z < layers; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++)
                rig_add(rig, random_solid(&dice, size, times(vec(x, y, z + 0.5), pitch)));
    add_bin(rig);
    return rig;
}

static void assert_all_in_the_bin(const Rig *rig)
{
    for (const Solid *body = rig->bodies; !body->is_static; body++)
        assert_below(fmax(fabs(body->position.x), fabs(body->position.y)), bin_width / 2);
}

static void heap_comes_to_rest_without_overlap(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        Rig *rig = rig_with_heap(seed, 9);
        rig_run(rig, 25);
        const double overlap = rig_deepest_overlap(rig);
        rig_step(rig, 1);
        assert_all_in_the_bin(rig);
        assert_below(rig_top_speed(rig), 0.001);
        assert_below(overlap / size, 0.01);
        assert_near(shoal_sim_info(rig->sim).max_penetration / size, overlap / size, 1e-3);
        rig_free(rig);
    }
}

static void slide_until_overlap_is(double depth, const Solid *fixed, Solid *moved, Vec way)
{
    double near = 0, far = 2;
    for (int halving = 0; halving < 40; halving++) {
        moved->position = times(way, (near + far) / 2);
        *(solid_overlap(fixed, moved) > depth ? &near : &far) = (near + far) / 2;
    }
}

static void reported_penetration_is_the_true_overlap(UNUSED void **state)
{
    const double depth = 0.01;
    Dice dice = {3};
    for (int trial = 0; trial < 100; trial++) {
        Rig *rig = rig_in_space();
        const Solid *a = rig_add(rig, random_solid(&dice, 1, vec(0, 0, 0)));
        Solid *b = rig_add(rig, random_solid(&dice, 1, vec(0, 0, 0)));
        slide_until_overlap_is(depth, a, b, random_direction(&dice));
        rig_step(rig, 1);
        assert_relative(shoal_sim_info(rig->sim).max_penetration, depth, 0.25);
        rig_step(rig, 100);
        assert_below(shoal_sim_info(rig->sim).max_penetration, 0.1 * depth);
        assert_above(shoal_sim_info(rig->sim).peak_penetration, 0.75 * depth);
        rig_free(rig);
    }
}

static uint64_t hash_of_heap_stepped_by(uint64_t stride)
{
    Rig *rig = rig_with_heap(4, 10);
    for (uint64_t done = 0; done < 210; done += stride)
        rig_step(rig, stride);
    const uint64_t hash = rig_hash(rig);
    rig_free(rig);
    return hash;
}

/* The heap starts with no contact and ends with several to a body, so its buffers grow on the way.
 */
static void growing_heap_is_the_same_however_steps_are_split(UNUSED void **state)
{
    const uint64_t whole = hash_of_heap_stepped_by(210);
    assert_int_equal(hash_of_heap_stepped_by(1), whole);
    assert_int_equal(hash_of_heap_stepped_by(35), whole);
}

/* Each inner cube touches 26 others, far more than the buffers first allow for. */
static void solid_block_of_cubes_loses_no_contact(UNUSED void **state)
{
    Rig *rig = rig_on_ground();
    for (int z = 0; z < 5; z++)
        for (int y = 0; y < 5; y++)
            for (int x = 0; x < 5; x++)
                rig_add(rig, solid_cube(1, vec(x, y, z + 0.5)));
    rig_run(rig, 3);
    assert_below(rig_deepest_overlap(rig), 0.01);
    assert_below(distance(rig->bodies[rig->count - 1].position, vec(4, 4, 4.5)), 0.05);
    assert_below(rig_top_speed(rig), 0.001);
    rig_free(rig);
}

static void empty_scene_steps(UNUSED void **state)
{
    for (int has_ground = 0; has_ground < 2; has_ground++) {
        Rig *rig = has_ground ? rig_on_ground() : rig_in_space();
        rig_step(rig, 100);
        assert_int_equal(shoal_sim_info(rig->sim).steps, 100);
        assert_near(shoal_sim_info(rig->sim).peak_penetration, 0, 0);
        rig_hash(rig);
        rig_free(rig);
    }
}

static void static_bodies_ignore_gravity_and_each_other(UNUSED void **state)
{
    const Vec low = {0, 0, 0.25}, high = {0.5, 0, 1};
    Rig *rig = rig_on_ground();
    const Solid *cube = rig_add_static(rig, solid_cube(1, low));
    const Solid *ball = rig_add_static(rig, solid_ball(0.5, high));
    rig_step(rig, 100);
    assert_near(distance(cube->position, low) + distance(ball->position, high), 0, 0);
    assert_near(rig_top_speed(rig), 0, 0);
    assert_near(shoal_sim_info(rig->sim).peak_penetration, 0, 0);
    rig_free(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_comes_to_rest_without_overlap),
        cmocka_unit_test(reported_penetration_is_the_true_overlap),
        cmocka_unit_test(growing_heap_is_the_same_however_steps_are_split),
        cmocka_unit_test(solid_block_of_cubes_loses_no_contact),
        cmocka_unit_test(empty_scene_steps),
        cmocka_unit_test(static_bodies_ignore_gravity_and_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
