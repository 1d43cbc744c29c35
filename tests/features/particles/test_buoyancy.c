/* Bodies and liquids that are a little lighter or heavier than the water round them. */
#include "base/count_of.h"
#include "support/dice.h"
#include "support/matter.h"
#include "support/property.h"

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

static void ball_six_spacings_wide_reaches_the_speed_of_the_drag_law(UNUSED void **state)
{
    skip_if_in_a_hurry();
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

static void flat_box_sinks_through_the_last_layer(UNUSED void **state)
{
    Workshop *shop =
        tank_with(0.02, 10, 9, "'shape': {'box': [0.12, 0.12, 0.04]}, 'density': 1500", 3);
    workshop_run(shop, 1.2);
    assert_near(height_of(shop), 0.02, 0.001);
    workshop_close(shop);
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

/* `solid` lacks its braces and its place. The water is 8 spacings wide. */
static Workshop *tank_round(size_t seed, const char *solid, double height, double depth)
{
    return WORKSHOP(
        "{'seed': %zu, 'ground': {}, 'bodies': [%s], 'particles': [{%s, 'position': [0.081, 0.08, "
        "%g]}, "
        "{'type': 'water', 'shape': {'box': [0.16, 0.16, %g]}, 'position': [0.08, 0.08, %g]}]}",
        seed, walls_round(0.16, 0.16), solid, height, depth, depth / 2);
}

/* With so much drag of its own, each goes at its net weight over that drag. */
static void solid_particles_are_buoyed_by_their_true_volume(UNUSED void **state)
{
    static const struct {
        const char *keys;
        double thickness;
    } solids[] = {
        {"'type': 'soft', 'shape': {'box': [0.04, 0.04, 0.06]}", 1},
        {"'type': 'sand', 'shape': {'box': [0.05, 0.05, 0.05]}", 1},
        {"'type': 'cloth', 'length': 0.04, 'width': 0.04, 'orientation': [1, 1, 0, 0]", 0.02}};
    for (size_t run = 0; run < 2 * COUNT_OF(solids) * (size_t)seeds_or(1); run++) {
        const size_t i = run % (2 * COUNT_OF(solids)), seed = 1 + run / (2 * COUNT_OF(solids));
        const double density = i % 2 ? 950 : 1050;
        Text solid = {0};
        text_printf(&solid, "%s, 'density': %g, 'drag': 100", solids[i / 2].keys,
                    density * solids[i / 2].thickness);
        Workshop *shop = tank_round(seed, solid.data, 0.1, 0.22);
        workshop_run(shop, 0.3);
        const double before = cloud_of(shop, 0).centre.at[2];
        workshop_run(shop, 0.4);
        assert_near((cloud_of(shop, 0).centre.at[2] - before) / 0.4 * 100 / G, 1000 / density - 1,
                    0.02);
        workshop_run(shop, 0.6);
        assert_near((cloud_of(shop, 0).centre.at[2] - before) * 100 / G, 1000 / density - 1, 0.02);
        workshop_close(shop);
        text_free(&solid);
    }
}

static void light_soft_body_and_debris_leave_the_floor(UNUSED void **state)
{
    static const char *const solids[] = {
        "'type': 'soft', 'density': 200, 'shape': {'box': [0.06, 0.06, 0.04]}",
        "'type': 'debris', 'shape': {'box': [0.07, 0.07, 0.05]}"};
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        Workshop *shop = tank_round(1, solids[i], 0.03, 0.14);
        workshop_run(shop, 0.8);
        assert_above(cloud_of(shop, 0).centre.at[2], 0.1);
        workshop_close(shop);
    }
}

static void water_comes_to_rest_on_a_bed_of_sand(UNUSED void **state)
{
    Workshop *shop =
        tank_round(1, "'type': 'sand', 'shape': {'box': [0.16, 0.16, 0.07]}", 0.035, 0.18);
    workshop_run(shop, 1.5);
    const Cloud water = cloud_of(shop, 1);
    double squares = 0;
    for (const ShoalParticleState *p = water.particles; p < water.particles + water.count; p++)
        squares += pow(vector_length(vector_of(p->velocity)), 2);
    assert_below(sqrt(squares / (double)water.count), 0.02 * sqrt(G * 0.18));
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(body_five_percent_off_the_density_rises_or_sinks),
        cmocka_unit_test(ball_six_spacings_wide_reaches_the_speed_of_the_drag_law),
        cmocka_unit_test(only_a_light_box_leaves_the_floor),
        cmocka_unit_test(flat_box_sinks_through_the_last_layer),
        cmocka_unit_test(light_lid_over_a_hole_is_held_down),
        cmocka_unit_test(level_oil_under_water_overturns),
        cmocka_unit_test(solid_particles_are_buoyed_by_their_true_volume),
        cmocka_unit_test(light_soft_body_and_debris_leave_the_floor),
        cmocka_unit_test(water_comes_to_rest_on_a_bed_of_sand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
