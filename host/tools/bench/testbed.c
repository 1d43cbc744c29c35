#include "tools/bench/testbed.h"

#include <math.h>

static const double wall_edges = 2;

/* Each wall runs past the corners, so that the bin has no crack there. */
Wall testbed_wall(const Testbed *testbed, int index)
{
    const int across = index / 2, along = 1 - across;
    const double thickness = wall_edges * testbed->edge;
    Wall wall = {.centre = {0, 0, 0.5 * testbed->height}, .size = {0, 0, testbed->height}};
    wall.centre[across] = (index % 2 ? 1 : -1) * (testbed->half_extent[across] + 0.5 * thickness);
    wall.size[across] = thickness;
    wall.size[along] = 2 * (testbed->half_extent[along] + thickness);
    return wall;
}

static double beyond_sides(const Testbed *testbed, const double point[3])
{
    if (testbed->enclosure == ENCLOSURE_CYLINDER)
        return sqrt(point[0] * point[0] + point[1] * point[1]) - testbed->half_extent[0];
    return fmax(fabs(point[0]) - testbed->half_extent[0], fabs(point[1]) - testbed->half_extent[1]);
}

bool testbed_holds(const Testbed *testbed, const double point[3])
{
    return isfinite(point[0] + point[1]) && beyond_sides(testbed, point) <= 0 && point[2] >= 0 &&
           point[2] <= testbed->height;
}

double testbed_depth_outside(const Testbed *testbed, const double point[3])
{
    double depth = -point[2];
    if (testbed->enclosure != ENCLOSURE_NONE)
        depth = fmax(depth, beyond_sides(testbed, point));
    if (testbed->enclosure == ENCLOSURE_CYLINDER)
        depth = fmax(depth, point[2] - testbed->height);
    return depth;
}
