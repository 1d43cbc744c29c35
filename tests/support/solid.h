/* Boxes and balls: their mechanics, and how deeply they overlap, by brute force. */
#ifndef SHOAL_TESTS_SOLID_H
#define SHOAL_TESTS_SOLID_H

#include <stdbool.h>

#include "shoal/body.h"
#include "support/geometry.h"

#define GRAVITY 9.81

enum {
    BOX_CORNERS = 8
};

typedef struct Solid {
    Vec edges;     /* Zero for a ball. */
    double radius; /* Zero for a box. */
    double mass;
    double friction;
    double restitution;
    bool is_static;
    Vec position;
    Quat orientation;
    Vec velocity;
    Vec spin;
} Solid;

/* At rest and unturned, as dense as water, with a friction of 0.5. */
Solid solid_box(Vec edges, Vec position);
Solid solid_cube(double edge, Vec position);
Solid solid_ball(double radius, Vec position);

void solid_take_state(Solid *solid, const ShoalBodyState *state);

Vec solid_axis(const Solid *solid, int axis);
Vec solid_corner(const Solid *box, int corner);
/* Of its own z axis from the world's. */
double solid_tilt(const Solid *solid);
/* How far it extends from its centre along a unit vector. */
double solid_reach(const Solid *solid, Vec direction);

/* The principal moments. */
Vec solid_inertia(const Solid *solid);
/* About the origin. */
Vec solid_angular_momentum(const Solid *solid);
double solid_kinetic_energy(const Solid *solid);

/* The shortest move that parts the two. Negative when they are apart. */
double solid_overlap(const Solid *a, const Solid *b);

#endif
