/* What stands around the bodies in a picture, and the scales to draw them by. */
#ifndef SHOAL_PLAYBACK_BACKDROP_H
#define SHOAL_PLAYBACK_BACKDROP_H

#include <stdbool.h>
#include <stdint.h>

#include "model/scene.h"

/* Empty while `low` is above `high`. */
typedef struct Bounds {
    Vector low, high;
} Bounds;

#define NO_BOUNDS ((Bounds){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

typedef struct Backdrop {
    bool has_ground;
    uint32_t tank_count; /* They stand in rows. A scene's container is one. */
    Vector tank_reach;   /* From the centre of a tank's floor, along each axis. */
    double tank_radius;  /* 0 for boxes. */
    double body_size;    /* The edge of a typical body. */
    double sink_force;   /* The forces whose arrows are that long. */
    double contact_force;
    Bounds bounds;  /* Of the tanks, or else of the bodies. */
    Bounds scenery; /* Of the static bodies, with only the feet of walls. */
    bool has_walls;
} Backdrop;

void bounds_include(Bounds *bounds, Vector centre, double radius);

void bounds_include_collider(Bounds *bounds, const Collider *collider, double scale,
                             Vector position, Rotation turn);

static inline Vector bounds_centre(Bounds bounds)
{
    return vector_scale(vector_add(bounds.low, bounds.high), 0.5);
}

static inline double bounds_radius(Bounds bounds)
{
    return 0.5 * vector_length(vector_sub(bounds.high, bounds.low));
}

/* There are none if the container has no height. */
Backdrop backdrop_of_tanks(uint32_t count, Container tank, double body_size);
/* The centre of a tank's floor; the origin if there are no tanks. */
Vector backdrop_place(const Backdrop *backdrop, uint32_t run);
uint32_t backdrop_nearest_tank(const Backdrop *backdrop, Vector point);
void backdrop_add_scenery(Backdrop *backdrop, Bounds body, bool is_wall);
/* From the bounds of the bodies that move, with the ground below them and any scenery that does not
 * dwarf them. Tanks keep their own. */
void backdrop_enclose(Backdrop *backdrop, Bounds bodies);

#endif
