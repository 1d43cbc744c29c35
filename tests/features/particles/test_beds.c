/* Beds of sand under a liquid, against Terzaghi's effective stress and against dry ones. */
#include "support/matter.h"
#include "support/property.h"
#include "support/trial.h"

#define SAND 1600.0

/* How far the lowest grains are pressed into the floor, in all. That is in proportion to what they
 * bear, since the walls are smooth. `more` has a comma before each group. */
static double dent_under_bed(int seed, double height, const char *more)
{
    Workshop *shop = WORKSHOP(
        "{'seed': %d, 'timestep': 0.01, 'substeps': 40, 'ground': {}, 'bodies': [%s], 'particles': "
        "[{'type': 'sand', 'shape': {'box': [0.1, 0.1, %g]}, 'position': [0.05, 0.05, %g]}%s]}",
        seed, walls_round(0.1, 0.1), height, height / 2 + 0.003, more);
    workshop_run(shop, 1.2);
    double dent = 0;
    for (int i = 0; i < 20; i++) {
        workshop_step(shop, 1);
        const Cloud sand = cloud_of(shop, 0);
        for (const ShoalParticleState *p = sand.particles; p < sand.particles + sand.count; p++)
            dent += fmax(p->radius - p->position[2], 0);
    }
    workshop_close(shop);
    return dent;
}

/* A drop of oil makes the lightest liquid of the scene differ from that in the bed. */
static void bed_bears_only_its_buoyant_weight_at_any_depth(Dice *dice)
{
    const int seed = dice_roll(dice, 1000);
    const double height = dice_between(dice, 0.16, 0.24),
                 depth = height + dice_scale(dice, 0.06, 0.5);
    Text water = {0};
    text_printf(&water,
                ", {'type': 'water', 'shape': {'box': [0.1, 0.1, %g]}, 'position': [0.05, 0.05, "
                "%g]}, {'type': 'oil', 'shape': {'sphere': 0.01}, 'position': [0.05, 0.05, %g]}",
                depth, depth / 2, depth + 0.02);
    assert_relative(dent_under_bed(seed, height, water.data) / dent_under_bed(seed, height, ""),
                    1 - 1000 / SAND, 0.07);
    text_free(&water);
}

static void only_a_light_box_leaves_a_bed(Dice *dice)
{
    for (int is_light = 0; is_light < 2; is_light++) {
        const double density = is_light ? dice_between(dice, 200, 700) : 2000;
        Workshop *shop = WORKSHOP(
            "{'seed': %d, 'ground': {}, 'bodies': [{'name': 'b', 'shape': {'box': [0.08, 0.08, "
            "0.06]}, 'density': %g, 'position': [0.08, 0.08, 0.075]}, %s], 'particles': [{'type': "
            "'sand', 'shape': {'box': [0.14, 0.14, 0.07]}, 'position': [0.08, 0.08, 0.037]}, "
            "{'type': 'water', 'shape': {'box': [0.16, 0.16, 0.24]}, 'position': [0.08, 0.08, "
            "0.12]}]}",
            dice_roll(dice, 1000), density, walls_round(0.16, 0.16));
        workshop_run(shop, 1);
        assert_between(workshop_body(shop, "b").position[2], is_light ? 0.14 : 0.03,
                       is_light ? 0.3 : 0.08);
        workshop_close(shop);
    }
}

/* In degrees, of the wedge against the wall that has the same centre of mass. */
static double slope_after_slump(int seed, double depth)
{
    Text water = {0};
    text_printf(
        &water,
        ", {'type': 'water', 'shape': {'box': [0.4, 0.1, %g]}, 'position': [0.2, 0.05, %g]}", depth,
        depth / 2);
    Workshop *shop =
        WORKSHOP("{'seed': %d, 'ground': {'friction': 2}, 'bodies': [%s], 'particles': [{'type': "
                 "'sand', 'shape': {'box': [0.116, 0.093, 0.28]}, 'position': [0.059, 0.05, "
                 "0.141]}%s]}",
                 seed, walls_round(0.4, 0.1), depth > 0 ? water.data : "");
    workshop_run(shop, 2);
    const Vector centre = cloud_of(shop, 0).centre;
    workshop_close(shop);
    text_free(&water);
    return atan(centre.at[2] / centre.at[0]) * 180 / M_PI;
}

static void column_slumps_as_a_dry_one_does_at_any_depth(Dice *dice)
{
    skip_if_in_a_hurry();
    const int seed = dice_roll(dice, 1000);
    const double dry = slope_after_slump(seed, 0);
    assert_near(slope_after_slump(seed, 0.34), dry, 5);
    assert_near(slope_after_slump(seed, 0.8), dry, 5);
}

int main(UNUSED int count, char **arguments)
{
    static const Property properties[] = {
        PROPERTY(bed_bears_only_its_buoyant_weight_at_any_depth, 1),
        PROPERTY(only_a_light_box_leaves_a_bed, 1),
        PROPERTY(column_slumps_as_a_dry_one_does_at_any_depth, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
