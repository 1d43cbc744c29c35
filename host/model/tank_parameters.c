/* The tank's keys. The defaults are the "reference" preset. */
#include <math.h>

#include "base/count_of.h"
#include "model/tank.h"

#define KEY(...) PARAMETER_ROW(ShoalTank, __VA_ARGS__)

static const Parameter rows[] = {
    KEY(agitation, NUMBER, "J", "4e-4mJ", 0, 1,
        "Mean kinetic energy that stirring gives a free cube"),
    KEY(flow, NUMBER, "m/s", "700cm/s", 0, 1000, "Speed of the fluid in a lone sink"),
    KEY(sink_gain, NUMBER, "", "1", 0, 1000, "Factor on the pull of every sink"),
    KEY(sink_radius, NUMBER, "m", "0.1cm", 1e-7, 1, "Radius of a sink's opening"),
    KEY(concentration, NUMBER, "", "1%", 1e-8, 0.4,
        "Share of the tank's volume that free cubes fill"),
    KEY(friction, NUMBER, "", "0.95", 0, 10, "Coulomb friction of cubes and walls"),
    KEY(restitution, NUMBER, "", "0", 0, 1, "Bounciness of cubes and walls"),
    KEY(near_field, NUMBER, "N", "7e-3mN", 0, 1,
        "Aligning force on each corner of a cube at a sink"),
    KEY(weight_offset, NUMBER, "m", "0mm", 0, 0.5, "How far below a cube's centre its weight acts"),
    KEY(viscosity, NUMBER, "Pa.s", "1mPa.s", 1e-6, 100, "Dynamic viscosity of the fluid"),
    KEY(fluid_density, NUMBER, "kg/m3", "1000kg/m3", 0, 25000, "Density of the fluid"),
    KEY(cube_density, NUMBER, "kg/m3", "1000kg/m3", 1, 25000, "Density of a cube"),
    KEY(cube_size, NUMBER, "m", "1cm", 1e-5, 1, "Edge of a cube"),
    KEY(tank_radius, NUMBER, "m", "6cm", 2e-5, 100, "Inner radius of the cylindrical tank"),
    KEY(tank_height, NUMBER, "m", "16cm", 2e-5, 100, "Inner height of the tank"),
    KEY(lock_distance, NUMBER, "m", PARAMETER_AUTO, 1e-8, 0.4,
        "How near its cell a cube locks; auto is 0.15 edges"),
    KEY(lock_angle, NUMBER, "rad", "15deg", M_PI / 18000, M_PI / 4,
        "How near a lattice orientation a cube locks"),
    KEY(replenish, SWITCH, "", "true", 0, 1, "Add a cube at the top for each one that locks"),
    KEY(timestep, NUMBER, "s", PARAMETER_AUTO, 1e-7, 10,
        "Length of a step; auto is 0.02 s, or less where the forces need it"),
    KEY(substeps, INTEGER, "", PARAMETER_AUTO, 0, 256, "Solver passes in each step; 0 is auto"),
    KEY(stall_time, NUMBER, "s", PARAMETER_AUTO, 0, 1e9,
        "Time with no lock that ends a run with no duration; 0 is auto, from the run's own waits"),
    KEY(agitation_torque, NUMBER, "", "0", 0, 100,
        "Rotational energy that stirring gives, over the translational"),
    KEY(reverse_period, NUMBER, "s", "0s", 0, 1e9, "Period of reverse flow; 0 is none"),
    KEY(reverse_fraction, NUMBER, "", "20%", 0, 0.99,
        "Last part of each reverse_period, in which sinks are sources"),
    KEY(cycle_period, NUMBER, "s", "160s", 0, 1e9,
        "Time that cycling gives a sink; 0 is no time-out"),
    KEY(grow_first, SWITCH, "", "false", 0, 1,
        "Grow the shape to reconfigure from, instead of starting with it"),
    KEY(probe_distance, NUMBER, "m", "0cm", 0, 100,
        "Start just one cube, this far from the top of the structure; 0 is off"),
    KEY(probe_angle, NUMBER, "rad", "0deg", 0, M_PI / 2,
        "Where that cube starts, from the vertical"),
    KEY(open_cells, INTEGER, "", PARAMETER_AUTO, 0, 1e6,
        "Most cells that planned opens at once; 0 is auto"),
    KEY(clearing_time, NUMBER, "s", "2s", 0, 1e6,
        "Reverse flow that planned gives a stuck cell; 0 is none"),
    KEY(extra_seeds, SWITCH, "", "true", 0, 1, "Let a plan add sinks in the floor"),
    KEY(misplace_rate, NUMBER, "", "0%", 0, 1,
        "Chance that a new cube leaks, and draws one into a wrong cell"),
    KEY(dead_module_rate, NUMBER, "", "0%", 0, 1, "Share of cubes whose valves do not open"),
    KEY(damage, NUMBER, "", "0%", 0, 1,
        "Share of the structure that is taken away when it is first complete"),
};
_Static_assert(COUNT_OF(rows) <= PARAMETER_MAX_ROWS, "raise PARAMETER_MAX_ROWS");

const ParameterTable tank_parameters = {rows, COUNT_OF(rows)};
