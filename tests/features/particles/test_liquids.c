/* Liquids against hydrostatics, measurements and closed forms. */
#include "base/count_of.h"
#include "support/matter.h"

#define G 9.81

static void liquid_at_rest_keeps_its_volume_and_stays_in_its_tank(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'ground': {}, 'bodies': [%s], 'particles': [{'type': 'water', "
                              "'shape': {'box': [0.2, 0.2, 0.3]}, 'position': [0.1, 0.1, 0.15]}]}",
                              walls_round(0.2, 0.2));
    workshop_run(shop, 2);
    const Cloud water = cloud_of(shop, 0);
    assert_relative(water.mass, 12, 1e-6);
    assert_relative(water.centre.at[2], 0.15, 0.02);
    for (int axis = 0; axis < 3; axis++)
        assert_between(water.low.at[axis], 0.008, 0.012);
    assert_below(fmax(water.high.at[0], water.high.at[1]), 0.192);
    assert_below(water.top_speed, 0.05 * sqrt(G * 0.3));
    workshop_close(shop);
}

static void box_of_half_the_density_floats_half_under(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'ground': {}, 'bodies': [{'name': 'raft', 'shape': {'box': [0.24, "
                              "0.24, 0.16]}, 'density': 500, 'position': [0.2, 0.2, 0.245]}, %s], "
                              "'particles': [{'type': 'water', 'viscosity': 2, 'shape': {'box': "
                              "[0.4, 0.4, 0.16]}, 'position': [0.2, 0.2, 0.08]}]}",
                              walls_round(0.4, 0.4));
    workshop_run(shop, 1.2);
    double bottom = 0;
    for (int i = 0; i < 70; i++) {
        workshop_step(shop, 1);
        bottom += (workshop_body(shop, "raft").position[2] - 0.08) / 70;
    }
    /* The level follows from the water's volume and the depth that the box takes up. */
    assert_relative((0.16 - bottom) / (1 - 0.24 * 0.24 / (0.4 * 0.4)), 0.08, 0.1);
    workshop_close(shop);
}

/* Martin and Moyce, Phil. Trans. R. Soc. A 244 (1952), figure 3, as digitised for PySPH: a column
 * 2.25 inches wide and twice as tall. Time is in roots of a / 2g, and the front in widths. */
static void dam_break_follows_the_measured_front(UNUSED void **state)
{
    static const double measured[][2] = {{0.832, 1.217}, {1.219, 1.474}, {1.997, 2.292},
                                         {2.547, 2.995}, {3.345, 4.134}, {4.034, 4.944},
                                         {4.418, 5.881}, {5.091, 6.980}, {5.685, 7.945}};
    const double width = 0.05715, spacing = width / 16, depth = 6 * spacing;
    Workshop *shop = WORKSHOP(
        "{'timestep': 0.001, 'particle_spacing': %.9g, 'ground': {}, 'bodies': [%s], 'particles': "
        "[{'type': 'water', "
        "'shape': {'box': [%.9g, %.9g, %.9g]}, 'position': [%.9g, %.9g, %.9g]}]}",
        spacing, walls_round(1, depth), width, depth, 2 * width, width / 2, depth / 2, width);
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        workshop_run(shop, measured[i][0] * sqrt(width / (2 * G)) -
                               0.001 * (double)shoal_sim_info(shop->sim).steps);
        assert_relative((cloud_of(shop, 0).high.at[0] + spacing / 2) / width, measured[i][1], 0.15);
    }
    workshop_close(shop);
}

/* They start side by side. */
static void oil_ends_up_on_water(UNUSED void **state)
{
    Workshop *shop = WORKSHOP(
        "{'ground': {}, 'bodies': [%s], 'particles': [{'type': 'oil', 'shape': {'box': [0.2, 0.06, "
        "0.2]}, 'position': [0.1, 0.03, 0.1]}, "
        "{'type': 'water', 'shape': {'box': [0.2, 0.06, 0.2]}, 'position': [0.3, 0.03, 0.1]}]}",
        walls_round(0.4, 0.06));
    workshop_run(shop, 6);
    const Cloud oil = cloud_of(shop, 0);
    double on_top = 0;
    for (size_t i = 0; i < oil.count; i++)
        on_top += oil.particles[i].position[2] > 0.1;
    assert_above(on_top / (double)oil.count, 0.8);
    workshop_close(shop);
}

/* Between walls, its mean speed is g w^2 / 12 nu. The lattice that it starts on shears more
 * easily along its axes than a liquid that has been stirred. */
static void thick_liquid_runs_down_a_slot_as_its_viscosity_says(UNUSED void **state)
{
    for (int viscosity = 10; viscosity <= 20; viscosity += 10) {
        Workshop *shop =
            WORKSHOP("{'particle_spacing': 0.005, 'timestep': 0.002, 'bodies': [{'shape': {'box': "
                     "[0.1, 1, 2]}, 'position': [-0.07, 0, 0], 'static': true}, "
                     "{'shape': {'box': [0.1, 1, 2]}, 'position': [0.07, 0, 0], 'static': true}], "
                     "'particles': [{'type': 'liquid', 'viscosity': %d, 'shape': {'box': [0.04, "
                     "0.06, 0.06]}}]}",
                     viscosity);
        workshop_run(shop, 0.08);
        const Cloud goo = cloud_of(shop, 0);
        assert_between(-goo.momentum.at[2] / goo.mass / (G * 0.04 * 0.04 * 1000 / (12 * viscosity)),
                       1, 1.5);
        workshop_close(shop);
    }
}

/* That slug is short, and its free ends slip. In a long one, the walls rule. */
static void long_slug_runs_at_the_speed_of_an_endless_one(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'particle_spacing': 0.005, 'timestep': 0.002, 'bodies': [{'shape': {'box': "
                 "[0.1, 1, 2]}, 'position': [-0.07, 0, 0], 'static': true}, "
                 "{'shape': {'box': [0.1, 1, 2]}, 'position': [0.07, 0, 0], 'static': true}], "
                 "'particles': [{'type': 'liquid', 'viscosity': 10, 'shape': {'box': [0.04, 0.24, "
                 "0.24]}}]}");
    workshop_run(shop, 0.08);
    const Cloud goo = cloud_of(shop, 0);
    assert_relative(-goo.momentum.at[2] / goo.mass, G * 0.04 * 0.04 * 1000 / (12 * 10), 0.15);
    workshop_close(shop);
}

static void surface_tension_draws_a_weightless_bar_together(UNUSED void **state)
{
    for (int tension = 0; tension <= 5; tension += 5) {
        Workshop *shop = WORKSHOP(
            "{'gravity': [0, 0, 0], 'particle_spacing': 0.01, 'particles': [{'type': 'liquid', "
            "'viscosity': 0.1, 'surface_tension': %d, 'shape': {'box': [0.12, 0.06, 0.06]}}]}",
            tension);
        workshop_run(shop, 1);
        const Cloud drop = cloud_of(shop, 0);
        const Vector size = vector_sub(drop.high, drop.low);
        assert_between(2 * size.at[0] / (size.at[1] + size.at[2]), tension ? 0.8 : 2,
                       tension ? 1.75 : 2.4);
        workshop_close(shop);
    }
}

/* That of the ball which has the cloud's second moment along `way`. */
static double radius_along(const Cloud *cloud, Vector way)
{
    double sum = 0;
    for (size_t i = 0; i < cloud->count; i++)
        sum += pow(
            vector_dot(vector_sub(vector_of(cloud->particles[i].position), cloud->centre), way), 2);
    return sqrt(5 * sum / (double)cloud->count);
}

static void weightless_block_of_water_rounds_to_a_ball_and_keeps_its_momentum(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'gravity': [0, 0, 0], 'particle_spacing': 0.01, 'particles': "
                              "[{'type': 'water', 'shape': {'box': [0.12, 0.06, 0.06]}}]}");
    workshop_run(shop, 30);
    const Cloud drop = cloud_of(shop, 0);
    double radius = 0;
    for (int axis = 0; axis < 3; axis++)
        radius += radius_along(&drop, (Vector){{axis == 0, axis == 1, axis == 2}}) / 3;
    assert_relative(radius, cbrt(0.12 * 0.06 * 0.06 * 3 / (4 * M_PI)), 0.05);
    for (int i = 0; i < 100; i++) {
        const double z = (i + 0.5) / 100, across = sqrt(1 - z * z);
        const Vector way = {{across * cos(2.4 * i), across * sin(2.4 * i), z}};
        assert_relative(radius_along(&drop, way), radius, 0.05);
    }
    assert_below(vector_length(drop.momentum) / drop.mass, 1e-5 * sqrt(0.072 / (1000 * radius)));
    workshop_close(shop);
}

static void cohesion_holds_together_two_halves_that_would_part(UNUSED void **state)
{
    for (int cohesion = 0; cohesion <= 2000; cohesion += 2000) {
        Workshop *shop =
            WORKSHOP("{'gravity': [0, 0, 0], 'particles': [{'type': 'goo', 'viscosity': 1, "
                     "'cohesion': %d, 'shape': {'box': [0.1, 0.1, 0.1]}, 'position': [-0.05, 0, "
                     "0], 'velocity': [-0.3, 0, 0]}, "
                     "{'type': 'goo', 'viscosity': 1, 'cohesion': %d, 'shape': {'box': [0.1, 0.1, "
                     "0.1]}, 'position': [0.05, 0, 0], 'velocity': [0.3, 0, 0]}]}",
                     cohesion, cohesion);
        workshop_run(shop, 0.3);
        assert_int_equal(cloud_of(shop, 1).low.at[0] -
                         cloud_of(shop, 0).high.at[0]<0.03, cohesion> 0);
        workshop_close(shop);
    }
}

/* Liquid that does not wet its floor stands 2 sqrt(tension / density g) deep. */
static void puddle_is_as_deep_as_its_tension_allows(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'ground': {}, 'particle_spacing': 0.01, 'bodies': [%s], 'particles': [{'type': "
                 "'liquid', 'viscosity': 1, 'surface_tension': 4, "
                 "'shape': {'box': [0.2, 0.1, 0.06]}, 'position': [0.1, 0.05, 0.03]}]}",
                 walls_round(1, 0.1));
    workshop_run(shop, 1.5);
    assert_relative(2 * cloud_of(shop, 0).centre.at[2], 2 * sqrt(4 / (1000 * G)), 0.2);
    workshop_close(shop);
}

/* A small one is rounded, so its centre is at only `share` of half that depth. Those come from
 * integrating the Young-Laplace equation for a drop of its volume. */
static void free_puddle_spreads_to_that_depth_at_any_spacing(UNUSED void **state)
{
    static const struct {
        double depth, width, height, viscosity, share;
    } puddles[] = {{0.04, 0.14, 0.06, 1, 0.92}, {0.08, 0.2, 0.12, 3, 0.885}};
    for (size_t i = 0; i < COUNT_OF(puddles); i++) {
        Workshop *shop = WORKSHOP(
            "{'ground': {}, 'particle_spacing': 0.01, 'particles': [{'type': 'liquid', "
            "'viscosity': %g, 'surface_tension': %g, 'shape': {'box': [%g, %g, %g]}, 'position': "
            "[0, 0, %g]}]}",
            puddles[i].viscosity, 1000 * G * pow(puddles[i].depth / 2, 2), puddles[i].width,
            puddles[i].width, puddles[i].height, puddles[i].height / 2);
        workshop_run(shop, 1.5);
        assert_relative(2 * cloud_of(shop, 0).centre.at[2], puddles[i].share * puddles[i].depth,
                        0.1);
        workshop_close(shop);
    }
}

static void emitter_pours_at_its_rate_and_a_drain_takes_it_away(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'particles': [{'type': 'water', 'position': [0, 0, 1], 'velocity': [0, 0, -1], "
                 "'emitter': {'radius': 0.09, 'start': 0.1, 'duration': 0.4}}], "
                 "'drains': [{'min': [-1, -1, -1], 'max': [1, 1, 0]}]}");
    workshop_run(shop, 0.09);
    assert_int_equal(cloud_of(shop, 0).count, 0);
    workshop_run(shop, 0.3);
    assert_relative(cloud_of(shop, 0).mass, 1000 * M_PI * 0.09 * 0.09 * 0.3, 0.1);
    workshop_run(shop, 0.3);
    assert_above(cloud_of(shop, 0).low.at[2], 0);
    workshop_run(shop, 0.3);
    assert_int_equal(cloud_of(shop, 0).count, 0);
    workshop_close(shop);
}

static void liquid_makes_way_for_the_groups_inside_it(UNUSED void **state)
{
    Workshop *shop = WORKSHOP("{'gravity': [0, 0, 0], 'particles': [{'type': 'oil', 'shape': "
                              "{'box': [0.08, 0.08, 0.08]}, 'position': [-0.06, 0, 0]}, {'type': "
                              "'water', 'shape': {'box': [0.24, 0.12, 0.12]}}, {'type': 'soft', "
                              "'shape': {'box': [0.06, 0.06, 0.06]}, 'position': [0.06, 0, 0]}]}");
    assert_int_equal(cloud_of(shop, 0).count, 64);
    assert_int_equal(cloud_of(shop, 1).count, 12 * 6 * 6 - 64 - 64);
    workshop_step(shop, 2);
    assert_below(cloud_of(shop, ALL_GROUPS).top_speed, 0.2);
    workshop_close(shop);
}

static void floating_chain_of_bodies_throws_up_no_drops(UNUSED void **state)
{
    Workshop *shop =
        WORKSHOP("{'ground': {}, 'particle_spacing': 0.035, 'bodies': [%s], 'particles': [{'type': "
                 "'water', 'shape': {'box': [0.56, 0.28, 0.14]}, 'position': [0.28, 0.14, 0.07]}], "
                 "'robots': [{'type': 'superbot', 'modules': 2, 'chain': {'a': 'front', 'b': "
                 "'back'}, 'position': [0.2, 0.14, 0.115]}]}",
                 walls_round(0.56, 0.28));
    for (int i = 0; i < 10; i++) {
        workshop_step(shop, 10);
        assert_below(cloud_of(shop, 0).high.at[2], 0.14 + 0.035);
    }
    workshop_close(shop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(liquid_at_rest_keeps_its_volume_and_stays_in_its_tank),
        cmocka_unit_test(box_of_half_the_density_floats_half_under),
        cmocka_unit_test(dam_break_follows_the_measured_front),
        cmocka_unit_test(oil_ends_up_on_water),
        cmocka_unit_test(thick_liquid_runs_down_a_slot_as_its_viscosity_says),
        cmocka_unit_test(long_slug_runs_at_the_speed_of_an_endless_one),
        cmocka_unit_test(surface_tension_draws_a_weightless_bar_together),
        cmocka_unit_test(weightless_block_of_water_rounds_to_a_ball_and_keeps_its_momentum),
        cmocka_unit_test(cohesion_holds_together_two_halves_that_would_part),
        cmocka_unit_test(puddle_is_as_deep_as_its_tension_allows),
        cmocka_unit_test(free_puddle_spreads_to_that_depth_at_any_spacing),
        cmocka_unit_test(emitter_pours_at_its_rate_and_a_drain_takes_it_away),
        cmocka_unit_test(liquid_makes_way_for_the_groups_inside_it),
        cmocka_unit_test(floating_chain_of_bodies_throws_up_no_drops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
