/* Weighing a solid by the stretches of parallel rays that lie in it. */
#ifndef SHOAL_GEOMETRY_COLUMNS_H
#define SHOAL_GEOMETRY_COLUMNS_H

#include "geometry/moments.h"

/* Rays along `axis`, through a box. */
typedef struct Columns {
    Vector low, high;
    int axis;
    size_t count;
} Columns;

/* Where a ray crosses 0 on its axis. The golden ratio leaves no two in a row, so a face that lies
 * along an axis is found to one part in `count`, where a grid would find it to the root of that. */
static inline Vector column_foot(const Columns *columns, size_t index)
{
    const double from_middle = (double)index - 0.5 * (double)(columns->count - 1);
    const double wound = 0.5 + from_middle * 0.5 * (sqrt(5) - 1);
    const double shares[2] = {0.5 + from_middle / (double)columns->count, wound - floor(wound)};
    Vector foot = {{0}};
    for (int i = 0; i < 2; i++) {
        const int across = (columns->axis + 1 + i) % 3;
        foot.at[across] = columns->low.at[across] +
                          shares[i] * (columns->high.at[across] - columns->low.at[across]);
    }
    return foot;
}

static inline Moments column_moments(const Columns *columns, Vector foot, double from, double to)
{
    const Vector size = vector_sub(columns->high, columns->low);
    const int axis = columns->axis;
    const double area = size.at[(axis + 1) % 3] * size.at[(axis + 2) % 3] / (double)columns->count;
    Moments moments = {.volume = area * (to - from), .centre = foot};
    moments.centre.at[axis] = 0.5 * (from + to);
    moments.spread[axis][axis] = (to - from) * (to - from) / 12;
    return moments;
}

#endif
