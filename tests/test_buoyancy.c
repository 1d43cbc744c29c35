/* Bodies and liquids that are a little lighter or heavier than the water round them. */
#include <stdlib.h>

#include "base/count_of.h"
#include "support/dice.h"
#include "support/matter.h"

#define G 9.81

/* `body` lacks its braces and its place. Lengths are in spacings. */
static Workshop *tank_with(double spacing, double width, double depth, const char *body,
                           double height)
{
    const double side = width * spacing;
    return WORKSHOP("{'ground': {}, 'particle_spacing': %.9g, 'bodies': [{'name': 'b', %s, "
                    "'position': [%.9g, %.9g, %.9g]}, %s], 'particles': [{'type': 'water', "
                    "'shape': {'box': [%.9g, %.9g, %.9g]}, 'position': [%.9g, %.9g, %.9g]}]}",
                    spacing, body, 0.51 * side, 0.5 * side, height * spacing,
                    walls_round(side, side), side, side, depth * spacing, side / 2, side / 2,
                    depth * spacing / 2);
}

static double height_of(Workshop *shop)
{
    return workshop_body(shop, "b").position[2];
}

/* With an added mass of half the water's and no drag, each would go 5 spacings. It also
 * settles as the water closes round it. */
static void body_five_percent_off_the_density_rises_or_sinks(UNUSED void **state)
{
    Dice dice = {15};
    for (int i = 0; i < 4; i++) {
        const double spacing = 0.01 * (1 + dice_roll(&dice, 5)),
                     size = spacing * (3 + 0.25 * dice_roll(&dice, 5)), way = i % 2 ? 1 : -1;
        Text body = {0};
        text_printf(&body, i < 2 ? "'shape': {'sphere': %g}" : "'shape': {'box': [%g, %g, %g]}",
                    i < 2 ? 0.6 * size : size, size, size);
        text_printf(&body, ", 'density': %g", 1000 - 50 * way);
        const double start = 6.5 - 1.5 * way;
        Workshop *shop = tank_with(spacing, 10, 13, body.data, start);
        workshop_run(shop, sqrt(2 * 5 * spacing * 1.5 / (0.05 * G)));
        assert_between(way * (height_of(shop) / spacing - start), 1.25, 6);
        workshop_close(shop);
        text_free(&body);
    }
}

/* It takes a minute, so it runs only if SHOAL_TEST_SLOW is set. */
static void ball_six_spacings_wide_reaches_the_speed_of_the_drag_law(UNUSED void **state)
{
    if (!getenv("SHOAL_TEST_SLOW"))
        skip();
    for (int way = -1; way <= 1; way += 2) {
        Workshop *shop = tank_with(0.02, 18, 50,
                                   way > 0 ? "'shape': {'sphere': 0.06}, 'density': 950"
                                           : "'shape': {'sphere': 0.06}, 'density': 1050",
                                   25 - 18.5 * way);
        while (way * (height_of(shop) - 0.5) < 0.15 && shoal_sim_info(shop->sim).steps < 500)
            workshop_step(shop, 5);
        const double before = height_of(shop);
        workshop_run(shop, 0.4);
        assert_relative(way * (height_of(shop) - before) / 0.4,
                        sqrt(4 * G * 0.12 * 0.05 / (3 * 0.44)), 0.25);
        workshop_close(shop);
    }
}

static void only_a_light_box_leaves_the_floor(UNUSED void **state)
{
    static const struct {
        const char *body;
        double depth, low, high;
    } cases[] = {{"'shape': {'box': [0.08, 0.08, 0.08]}, 'density': 200", 3, 0.055, 0.1},
                 {"'shape': {'box': [0.08, 0.08, 0.08]}, 'density': 950", 9, 0.06, 0.18},
                 {"'shape': {'box': [0.08, 0.08, 0.08]}, 'density': 1100", 9, 0.039, 0.041}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Workshop *shop = tank_with(0.02, 10, cases[i].depth, cases[i].body, 2);
        workshop_run(shop, 0.7);
        assert_between(height_of(shop), cases[i].low, cases[i].high);
        workshop_close(shop);
    }
}

/* The floor is four slabs round a square hole. */
static void light_lid_over_a_hole_is_held_down(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'bodies': [{'name': 'b', 'shape': {'box': [0.12, 0.12, 0.04]}, 'density': 700, "
        "'position': [0.1, 0.1, 0.02]}, {'static': true, 'position': [0.1, 0.1, -0.05], 'shape': "
        "{'compound': [{'shape': {'box': [0.06, 0.2, 0.1]}, 'position': [-0.07, 0, 0]}, {'shape': "
        "{'box': [0.06, 0.2, "
        "0.1]}, 'position': [0.07, 0, 0]}, {'shape': {'box': [0.08, 0.06, 0.1]}, 'position': [0, "
        "-0.07, 0]}, "
        "{'shape': {'box': [0.08, 0.06, 0.1]}, 'position': [0, 0.07, 0]}]}}, %s], 'particles': "
        "[{'type': "
        "'water', 'shape': {'box': [0.2, 0.2, 0.12]}, 'position': [0.1, 0.1, 0.06]}]}",
        walls_round(0.2, 0.2));
    workshop_run(shop, 0.5);
    assert_near(height_of(shop), 0.02, 0.001);
    workshop_close(shop);
}

static void level_oil_under_water_overturns(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'ground': {}, 'bodies': [%s], 'particles': [{'type': 'oil', 'shape': {'box': [0.24, "
        "0.08, "
        "0.1]}, 'position': [0.12, 0.04, 0.05]}, {'type': 'water', 'shape': {'box': [0.24, 0.08, "
        "0.1]}, 'position': [0.12, 0.04, 0.15]}]}",
        walls_round(0.24, 0.08));
    workshop_run(shop, 6);
    assert_relative(cloud_of(shop, 0).centre.at[2], 0.15, 0.1);
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(body_five_percent_off_the_density_rises_or_sinks),
        cmocka_unit_test(ball_six_spacings_wide_reaches_the_speed_of_the_drag_law),
        cmocka_unit_test(only_a_light_box_leaves_the_floor),
        cmocka_unit_test(light_lid_over_a_hole_is_held_down),
        cmocka_unit_test(level_oil_under_water_overturns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
