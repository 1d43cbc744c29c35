/* The examples with particles run to their end, and hold their goals there. */
#include <stdio.h>

#include "support/matter.h"

static Workshop *run_example(const char *name)
{
    char path[512];
    snprintf(path, sizeof path, SOURCE_DIR "/examples/%s.json", name);
    ShoalError error;
    ShoalScene *scene = shoal_scene_load(path, &error);
    assert_succeeds(scene, error);
    const uint64_t steps = shoal_scene_info(scene).steps;
    Workshop *shop = workshop_open(scene, 1);
    workshop_step(shop, 10);
    assert_false(shoal_sim_info(shop->sim).goal_reached);
    workshop_step(shop, steps - 10);
    assert_true(shoal_sim_info(shop->sim).goal_reached);
    assert_above(cloud_of(shop, ALL_GROUPS).low.at[2], 0);
    return shop;
}

static void snake_swims_clear_of_the_floor(UNUSED void **state)
{
    Workshop *shop = run_example("swimming-snake");
    assert_above(workshop_body(shop, "snake.2.end_a").position[2], 0.08);
    workshop_close(shop);
}

static void rover_crosses_sand_without_sinking_to_the_floor(UNUSED void **state)
{
    Workshop *shop = run_example("rover-in-sand");
    assert_above(workshop_body(shop, "rover.rear_left_wheel").position[2], 0.06);
    workshop_close(shop);
}

static void snake_crawls_with_the_cloth_over_it(UNUSED void **state)
{
    Workshop *shop = run_example("under-a-cloth");
    const ShoalBodyState middle = workshop_body(shop, "snake.2.end_b");
    const Cloud cloth = cloud_of(shop, 0);
    size_t overhead = 0;
    for (size_t i = 0; i < cloth.count; i++) {
        const Vector apart =
            vector_sub(vector_of(cloth.particles[i].position), vector_of(middle.position));
        overhead += hypot(apart.at[0], apart.at[1]) < 0.042 && apart.at[2] > 0.042;
    }
    assert_above((double)overhead, 3);
    workshop_close(shop);
}

static void rover_drags_a_crate_by_a_taut_rope(UNUSED void **state)
{
    Workshop *shop = run_example("rope-pull");
    const Cloud rope = cloud_of(shop, 0);
    assert_relative(
        distance_between(rope.particles[0].position, rope.particles[rope.count - 1].position), 0.53,
        0.03);
    workshop_close(shop);
}

static void jelly_rides_the_rover_over_a_bump(UNUSED void **state)
{
    Workshop *shop = run_example("soft-carry");
    assert_near(cloud_of(shop, 0).centre.at[0], workshop_body(shop, "rover.chassis").position[0],
                0.06);
    assert_above(cloud_of(shop, 0).low.at[2], 0.09);
    workshop_close(shop);
}

static void light_cubes_rise_and_heavy_ones_sink_in_stirred_water(UNUSED void **state)
{
    Workshop *shop = run_example("stirred-cubes");
    assert_above(workshop_body(shop, "light-1").position[2],
                 workshop_body(shop, "heavy-1").position[2] + 0.07);
    const Cloud water = cloud_of(shop, 0);
    double swirl = 0;
    for (size_t i = 0; i < water.count; i++)
        swirl += vector_cross(vector_of(water.particles[i].position),
                              vector_of(water.particles[i].velocity))
                     .at[2];
    /* A twentieth of what it would have if it turned with the paddle, out to the paddle's tips. */
    assert_above(swirl / (double)water.count, 6 * 0.08 * 0.08 / 2 / 20);
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snake_swims_clear_of_the_floor),
        cmocka_unit_test(rover_crosses_sand_without_sinking_to_the_floor),
        cmocka_unit_test(snake_crawls_with_the_cloth_over_it),
        cmocka_unit_test(rover_drags_a_crate_by_a_taut_rope),
        cmocka_unit_test(jelly_rides_the_rover_over_a_bump),
        cmocka_unit_test(light_cubes_rise_and_heavy_ones_sink_in_stirred_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
