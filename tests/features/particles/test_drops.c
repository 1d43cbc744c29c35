/* Drops and films of a liquid, which must flow under the least stress. */
#include "support/matter.h"
#include "support/property.h"
#include "support/trial.h"

#define TENSION 0.072
#define DENSITY 1000.0

/* Along x, over its width, less 1. Both are from its second moments. */
static double elongation_of(Workshop *shop)
{
    const Cloud drop = cloud_of(shop, 0);
    double squares[3] = {0};
    for (const ShoalParticleState *p = drop.particles; p < drop.particles + drop.count; p++)
        for (int axis = 0; axis < 3; axis++)
            squares[axis] += pow(p->position[axis] - drop.centre.at[axis], 2);
    return sqrt(2 * squares[0] / (squares[1] + squares[2])) - 1;
}

/* It is too thick to be shaken into shape. */
static void thick_weightless_drop_ends_round(Dice *dice)
{
    Workshop *shop = WORKSHOP("{'seed': %d, 'timestep': 0.02, 'gravity': [0, 0, 0], "
                              "'particle_spacing': 0.01, 'particles': [{'type': 'water', "
                              "'viscosity': 0.5, 'shape': {'box': [0.14, 0.08, 0.08]}}]}",
                              dice_roll(dice, 1000));
    workshop_run(shop, 16);
    assert_near(elongation_of(shop), 0, 0.02);
    workshop_close(shop);
}

static void film_of_oil_leaves_the_floor(Dice *dice)
{
    const double d = dice_scale(dice, 0.01, 0.04);
    Workshop *shop = WORKSHOP(
        "{'seed': %d, 'particle_spacing': %g, 'ground': {}, 'bodies': [%s], 'particles': [{'type': "
        "'oil', 'shape': {'box': [%g, %g, %g]}, 'position': [%g, %g, %g]}, {'type': 'water', "
        "'shape': {'box': [%g, %g, %g]}, 'position': [%g, %g, %g]}]}",
        dice_roll(dice, 1000), d, walls_round(10 * d, 6 * d), 10 * d, 6 * d, d, 5 * d, 3 * d, d / 2,
        10 * d, 6 * d, 7 * d, 5 * d, 3 * d, 4.5 * d);
    workshop_run(shop, 100 * sqrt(d / 9.81));
    assert_above(cloud_of(shop, 0).low.at[2] / d, 2);
    workshop_close(shop);
}

/* Half of Rayleigh's period is from one time at which it is round to the next. */
static void drop_swings_at_the_period_of_its_tension(Dice *dice)
{
    skip_if_in_a_hurry();
    Workshop *shop =
        WORKSHOP("{'seed': %d, 'gravity': [0, 0, 0], 'particle_spacing': 0.005, 'particles': "
                 "[{'type': 'water', 'shape': {'capsule': {'radius': 0.05, 'length': 0.025}}, "
                 "'orientation': [1, 0, 1, 0]}]}",
                 dice_roll(dice, 1000));
    const double cubed_radius = cloud_of(shop, 0).mass / DENSITY * 3 / (4 * M_PI),
                 period = 2 * M_PI * sqrt(DENSITY * cubed_radius / (8 * TENSION));
    assert_above(elongation_of(shop), 0.1);
    double flat = 0;
    for (int i = 0; i < period / shop->timestep; i++) {
        workshop_step(shop, 1);
        flat += elongation_of(shop) < 0 ? shop->timestep : 0;
    }
    assert_relative(2 * flat, period, 0.12);
    workshop_close(shop);
}

int main(UNUSED int count, char **arguments)
{
    static const Property properties[] = {
        PROPERTY(thick_weightless_drop_ends_round, 1),
        PROPERTY(film_of_oil_leaves_the_floor, 1),
        PROPERTY(drop_swings_at_the_period_of_its_tension, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
