#include "support/random_solid.h"

enum {
    STEPS = 1 << 30
};

double random_between(Dice *dice, double low, double high)
{
    return low + (high - low) * (dice_roll(dice, STEPS) + 0.5) / STEPS;
}

Vec random_vec(Dice *dice, double low, double high)
{
    const double x = random_between(dice, low, high);
    const double y = random_between(dice, low, high);
    return vec(x, y, random_between(dice, low, high));
}

Vec random_direction(Dice *dice)
{
    const double z = random_between(dice, -1, 1);
    const double bearing = random_between(dice, 0, 2 * M_PI);
    return vec(sqrt(1 - z * z) * cos(bearing), sqrt(1 - z * z) * sin(bearing), z);
}

Solid random_solid(Dice *dice, double size, Vec position)
{
    const Vec edges = random_vec(dice, size / 2, size);
    const Vec axis = random_direction(dice);
    Solid solid =
        dice_roll(dice, 3) ? solid_box(edges, position) : solid_ball(edges.x / 2, position);
    solid.orientation = rotation(axis, random_between(dice, 0, M_PI));
    return solid;
}
