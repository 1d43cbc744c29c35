/* Bodies far lighter than the liquid round them, which ring faster than it does. */
#include <stdio.h>

#include "support/matter.h"
#include "support/property.h"
#include "support/trial.h"

#define SIDE 0.16
#define DEPTH 0.18
#define BED 0.06

typedef struct Float {
    char shape[64];
    double density, half_height;
} Float;

/* A cube, a plate or a ball, of foam or of wood. */
static Float any_float(Dice *dice)
{
    Float body = {.density = dice_scale(dice, 20, 700)};
    const double width = dice_between(dice, 0.06, 0.09);
    const int kind = dice_roll(dice, 3);
    body.half_height = kind == 1 ? dice_between(dice, 0.005, 0.01) : width / 2;
    if (kind == 2)
        snprintf(body.shape, sizeof body.shape, "{'sphere': %g}", width / 2);
    else
        snprintf(body.shape, sizeof body.shape, "{'box': [%g, %g, %g]}", width, width,
                 2 * body.half_height);
    return body;
}

/* It floats once its top is within a spacing of the water's. `bed` ends with a comma. */
static void assert_surfaces(Dice *dice, const Float *body, double underside, const char *bed)
{
    Workshop *shop = WORKSHOP(
        "{'seed': %d, 'ground': {}, 'bodies': [{'name': 'b', 'shape': %s, 'density': %g, "
        "'position': [0.081, 0.08, %g]}, %s], 'particles': [%s {'type': 'water', 'shape': {'box': "
        "[%g, %g, %g]}, 'position': [0.08, 0.08, %g]}]}",
        dice_roll(dice, 1000), body->shape, body->density, underside + body->half_height,
        walls_round(SIDE, SIDE), bed, SIDE, SIDE, DEPTH, DEPTH / 2);
    double top = 0;
    for (int look = 0; look < 40 && top < DEPTH - 0.02; look++) {
        workshop_run(shop, 0.05);
        top = workshop_body(shop, "b").position[2] + body->half_height;
    }
    assert_above(top, DEPTH - 0.02);
    /* Buoyancy alone could not throw it faster than a fall through that depth, twice over. */
    assert_below(vector_length(vector_of(workshop_body(shop, "b").velocity)),
                 2 * sqrt(2 * 9.81 * DEPTH));
    workshop_close(shop);
}

static void float_leaves_the_floor(Dice *dice)
{
    const Float body = any_float(dice);
    assert_surfaces(dice, &body, 0, "");
}

static void float_rises_from_mid_water(Dice *dice)
{
    const Float body = any_float(dice);
    assert_surfaces(dice, &body, 0.04, "");
}

/* The first layer of particles that gets under it must not hold it there. */
static void plate_five_percent_light_gets_clear_of_the_floor(Dice *dice)
{
    const double width = dice_between(dice, 0.06, 0.12), height = dice_scale(dice, 0.012, 0.04);
    Workshop *shop = WORKSHOP(
        "{'seed': %d, 'ground': {}, 'bodies': [{'name': 'b', 'shape': {'box': [%g, %g, %g]}, "
        "'density': 950, 'position': [0.111, 0.11, %g]}, %s], 'particles': [{'type': 'water', "
        "'shape': {'box': [0.22, 0.22, 0.18]}, 'position': [0.11, 0.11, 0.09]}]}",
        dice_roll(dice, 1000), width, width, height, height / 2, walls_round(0.22, 0.22));
    for (int look = 0; look < 40 && workshop_body(shop, "b").position[2] < 0.09; look++)
        workshop_run(shop, 0.1);
    assert_above(workshop_body(shop, "b").position[2], 0.09);
    workshop_close(shop);
}

#define SAND_BED                                                                                   \
    "{'type': 'sand', 'shape': {'box': [0.14, 0.14, 0.06]}, 'position': [0.08, 0.08, 0.032]},"

static void float_leaves_a_bed(Dice *dice)
{
    const Float body = any_float(dice);
    assert_surfaces(dice, &body, BED - dice_between(dice, 0, fmin(body.half_height, 0.02)),
                    SAND_BED);
}

static void plate_of_foam_leaves_a_bed_that_it_is_sunk_in(Dice *dice)
{
    const Float plate = {"{'box': [0.1, 0.1, 0.02]}", 50, 0.01};
    assert_surfaces(dice, &plate, BED - 0.02, SAND_BED);
}

int main(UNUSED int count, char **arguments)
{
    static const Property properties[] = {
        PROPERTY(float_leaves_the_floor, 2),
        PROPERTY(float_rises_from_mid_water, 2),
        PROPERTY(plate_five_percent_light_gets_clear_of_the_floor, 2),
        PROPERTY(float_leaves_a_bed, 2),
        PROPERTY(plate_of_foam_leaves_a_bed_that_it_is_sunk_in, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
