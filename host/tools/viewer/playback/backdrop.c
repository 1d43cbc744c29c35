#include "tools/viewer/playback/backdrop.h"

/* In radii, between the axes of neighbours. */
#define COLUMN_PITCH 2.7
/* In heights. Rows are further apart by this, so that each shows over the last. */
#define ROW_GAP 1.8
#define COLUMNS_PER_ROW 2.5
/* Scenery this many times as large as the bodies, such as a floor, is not framed. */
#define DWARFING 4.0
/* Walls show where the bodies can go, so they are framed from further. */
#define WALLED_DWARFING 12.0

void bounds_include(Bounds *bounds, Vector centre, double radius)
{
    for (int axis = 0; axis < 3; axis++) {
        bounds->low.at[axis] = fmin(bounds->low.at[axis], centre.at[axis] - radius);
        bounds->high.at[axis] = fmax(bounds->high.at[axis], centre.at[axis] + radius);
    }
}

void bounds_include_collider(Bounds *bounds, const Collider *collider, double scale,
                             Vector position, Rotation turn)
{
    for (int axis = 0; axis < 3; axis++) {
        const Vector up = rotation_apply(rotation_inverse(turn), vector_axis(axis));
        const double below = scale * collider_reach(collider, vector_scale(up, -1).at);
        const double above = scale * collider_reach(collider, up.at);
        bounds->low.at[axis] = fmin(bounds->low.at[axis], position.at[axis] - below);
        bounds->high.at[axis] = fmax(bounds->high.at[axis], position.at[axis] + above);
    }
}

static bool is_empty(Bounds bounds)
{
    return !(bounds.low.at[0] <= bounds.high.at[0] && isfinite(bounds_radius(bounds)));
}

Backdrop backdrop_of_tanks(uint32_t count, Container tank, double body_size)
{
    const Vector reach = {
        {tank.radius + 0.5 * tank.length, tank.radius + 0.5 * tank.width, tank.height}};
    Backdrop backdrop = {.has_ground = tank.height > 0,
                         .tank_count = tank.height > 0 ? count : 0,
                         .tank_reach = reach,
                         .tank_radius = tank.radius,
                         .body_size = body_size,
                         .bounds = NO_BOUNDS,
                         .scenery = NO_BOUNDS};
    for (uint32_t run = 0; run < backdrop.tank_count; run++) {
        const Vector place = backdrop_place(&backdrop, run);
        bounds_include(&backdrop.bounds, vector_add(place, reach), 0);
        bounds_include(&backdrop.bounds, vector_sub(place, (Vector){{reach.at[0], reach.at[1]}}),
                       0);
    }
    return backdrop;
}

Vector backdrop_place(const Backdrop *backdrop, uint32_t run)
{
    const double count = fmax(backdrop->tank_count, 1);
    const double columns = ceil(count / fmax(round(sqrt(count / COLUMNS_PER_ROW)), 1));
    const double row = floor(run / columns), column = run - row * columns;
    const double *reach = backdrop->tank_reach.at;
    return (Vector){{column * (COLUMN_PITCH * reach[0]),
                     row * (COLUMN_PITCH * reach[1] + ROW_GAP * reach[2]), 0}};
}

uint32_t backdrop_nearest_tank(const Backdrop *backdrop, Vector point)
{
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t run = 0; run < backdrop->tank_count; run++) {
        const double distance = vector_length(vector_sub(point, backdrop_place(backdrop, run)));
        nearest = distance < least ? run : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

/* A wall may stand far higher than what it holds. */
void backdrop_add_scenery(Backdrop *backdrop, Bounds body, bool is_wall)
{
    body.high.at[2] = is_wall ? body.low.at[2] : body.high.at[2];
    bounds_include(&backdrop->scenery, body.low, 0);
    bounds_include(&backdrop->scenery, body.high, 0);
    backdrop->has_walls |= is_wall;
}

void backdrop_enclose(Backdrop *backdrop, Bounds bodies)
{
    if (backdrop->tank_count > 0)
        return;
    const Bounds scenery = backdrop->scenery;
    const double dwarfing = backdrop->has_walls ? WALLED_DWARFING : DWARFING;
    if (!is_empty(scenery) &&
        (is_empty(bodies) || bounds_radius(scenery) <
                                 dwarfing * fmax(bounds_radius(bodies), 3 * backdrop->body_size))) {
        bounds_include(&bodies, scenery.low, 0);
        bounds_include(&bodies, scenery.high, 0);
    }
    if (is_empty(bodies)) {
        bodies = NO_BOUNDS;
        bounds_include(&bodies, (Vector){{0}}, backdrop->body_size);
    }
    if (backdrop->has_ground && bodies.high.at[2] > 0)
        bodies.low.at[2] = 0;
    backdrop->bounds = bodies;
}
