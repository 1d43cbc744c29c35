/* A tank's settings as plain data, in SI units. */
#ifndef SHOAL_MODEL_TANK_H
#define SHOAL_MODEL_TANK_H

#include "shoal/tank.h"

struct ShoalTank {
    const char *preset; /* Static text. */
    double agitation;
    double flow;
    double sink_gain;
    double sink_radius;
    double concentration;
    double friction;
    double restitution;
    double near_field;
    double weight_offset;
    double viscosity;
    double fluid_density;
    double cube_density;
    double cube_size;
    double tank_radius;
    double tank_height;
    double lock_distance; /* 0 means the default share of cube_size. */
    double lock_angle;
    bool replenish;
    double timestep;
    int substeps;
    double stall_time;
};

#endif
