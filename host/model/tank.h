/* A tank's settings as plain data, in SI units. */
#ifndef SHOAL_MODEL_TANK_H
#define SHOAL_MODEL_TANK_H

#include <stdint.h>

#include "model/scene.h"
#include "shoal/tank.h"

struct ShoalTank {
    const char *preset; /* Static text. */
    uint64_t given; /* A bit for each key that was set, and so does not follow the cubes' size. */
    double gravity; /* Downward. */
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
    double timestep;   /* 0 chooses it from the agitation and the forces. */
    double stall_time; /* 0 leaves it to each run's own waits. */
    double agitation_torque;
    double reverse_period;
    double reverse_fraction;
    double cycle_period;
    double probe_distance;
    double probe_angle;
    double clearing_time;
    double misplace_rate;
    double dead_module_rate;
    double damage;
    double clearance;
    double bevel;
    double cube_length, cube_height; /* 0 is cube_size. */
    double tank_length, tank_width;  /* Both 0 for a cylinder. */
    double strategy_parameter;
    int substeps;   /* 0 chooses them from the net gravity. */
    int open_cells; /* 0 lets the planned strategy choose. */
    int free_cubes; /* 0 leaves it to the concentration. */
    int release_slots;
    bool replenish;
    bool grow_first;
    bool extra_seeds;
};

#define TANK_GRAVITY 9.81

extern const ParameterTable tank_parameters;

/* NULL past the last one. */
const char *tank_preset_name(size_t index);

/* For a key that is stored otherwise than by shoal_tank_set. */
void tank_mark_given(ShoalTank *tank, size_t member_offset);
bool tank_is_given(const ShoalTank *tank, size_t member_offset);
/* False for one that a rival overrules, as free_cubes does concentration. */
bool tank_uses_key(const ShoalTank *tank, size_t member_offset);
/* A copy in which the pump, the stirring and the like fit the cubes, unless they were given. */
ShoalTank tank_fitted(const ShoalTank *tank);
/* Stops that from shrinking the tank itself. */
void tank_keep_vessel(ShoalTank *tank);
/* Whether it can change the key. */
bool tank_follows_size(size_t member_offset);
/* The same, with the edges, the lock distance and the timestep filled in too. */
ShoalTank tank_resolved(const ShoalTank *tank);
/* The edges of a cell of the lattice, and those of a cube less its clearance. */
Vector tank_cell(const ShoalTank *tank);
Vector tank_part(const ShoalTank *tank);
double tank_shortest_edge(const ShoalTank *tank);
double tank_longest_edge(const ShoalTank *tank);
Container tank_container(const ShoalTank *tank);
/* The next five are those of a cube with the part's volume. */
double tank_cube_mass(const ShoalTank *tank);
double tank_cube_inertia(const ShoalTank *tank);
/* The rates at which drag slows a cube, in 1/s. */
double tank_linear_damping(const ShoalTank *tank);
double tank_angular_damping(const ShoalTank *tank);
/* Of a free cube that never collides. */
double tank_rms_speed(const ShoalTank *tank);
/* Downward, with buoyancy. */
double tank_net_gravity(const ShoalTank *tank);
/* The speed of the flow into a lone sink, times the squared distance. */
double tank_sink_strength(const ShoalTank *tank);
/* Seconds from one lock to the next, for a run that has no record of its own yet. */
double tank_wait_guess(const ShoalTank *tank);
/* At the start of each period of reverse flow; 0 if there is none. */
double tank_forward_time(const ShoalTank *tank);
/* A run with a deeper overlap than this has burst. The tank is a resolved one. */
double tank_burst_depth(const ShoalTank *tank);
/* A whole number, which may be too large for any integer type that counts cubes. */
double tank_free_cubes(const ShoalTank *tank);

/* Finds conflicts between keys. Each key's own range was checked when it was set. */
bool tank_check(const ShoalTank *given, ShoalError *error);
/* The part of that which asks for room for a cube. */
bool tank_check_vessel(const ShoalTank *tank, ShoalError *error);

#endif
