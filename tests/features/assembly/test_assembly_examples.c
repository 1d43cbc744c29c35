/* What the examples of a lab's own hardware come to. */
#include "support/check.h"
#include "support/workshop.h"

static Workshop *open_example(const char *path, uint32_t worlds)
{
    ShoalError error;
    ShoalScene *scene = shoal_scene_load(path, &error);
    assert_succeeds(scene, error);
    return workshop_open(scene, worlds);
}

static void superbots_assemble_are_released_and_crawl(UNUSED void **state)
{
    Workshop *shop = open_example(SOURCE_DIR "/examples/assemble-and-crawl.json", 1);
    for (int i = 0; i < 1800 && isnan(workshop_measure(shop, "release_seconds")); i++) {
        assert_int_equal(workshop_measure(shop, "bonds"), 0);
        workshop_run(shop, 1);
    }
    workshop_run(shop, 10);
    assert_int_equal(workshop_measure(shop, "largest_cluster"), 4);
    assert_int_equal(workshop_measure(shop, "bonds"), 3);
    assert_true(shoal_sim_info(shop->sim).goal_reached);
    assert_above(shoal_sim_info(shop->sim).score, 0.25);
    workshop_close(shop);
}

static void check_every_world_completes(const char *path, double seconds, int cells)
{
    Workshop *shop = open_example(path, 4);
    workshop_run(shop, seconds);
    for (shop->world = 0; shop->world < 4; shop->world++) {
        assert_int_equal(workshop_measure(shop, "placed"), cells);
        assert_true(shoal_sim_world_info(shop->sim, shop->world).has_ended);
    }
    workshop_close(shop);
}

static void target_of_two_materials_is_completed(UNUSED void **state)
{
    check_every_world_completes(SOURCE_DIR "/examples/two-materials.json", 3 * 3600, 22);
}

static void half_millimetre_tiles_make_a_frame_in_a_box(UNUSED void **state)
{
    check_every_world_completes(SOURCE_DIR "/examples/micro-tiles.json", 120, 14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(superbots_assemble_are_released_and_crawl),
        cmocka_unit_test(target_of_two_materials_is_completed),
        cmocka_unit_test(half_millimetre_tiles_make_a_frame_in_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
