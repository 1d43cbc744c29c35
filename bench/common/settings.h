/* The tank's parameters in SI units, read through libshoal so that all engines get the same. */
#ifndef BENCH_COMMON_SETTINGS_H
#define BENCH_COMMON_SETTINGS_H

#include "shoal/tank.h"

#define TANK_KEYS(KEY)                                                                             \
    KEY(agitation)                                                                                 \
    KEY(flow)                                                                                      \
    KEY(sink_gain)                                                                                 \
    KEY(sink_radius)                                                                               \
    KEY(concentration)                                                                             \
    KEY(friction)                                                                                  \
    KEY(restitution)                                                                               \
    KEY(near_field)                                                                                \
    KEY(weight_offset)                                                                             \
    KEY(viscosity)                                                                                 \
    KEY(fluid_density)                                                                             \
    KEY(cube_density)                                                                              \
    KEY(cube_size)                                                                                 \
    KEY(tank_radius)                                                                               \
    KEY(tank_height)                                                                               \
    KEY(lock_distance)                                                                             \
    KEY(lock_angle)                                                                                \
    KEY(replenish)                                                                                 \
    KEY(timestep)                                                                                  \
    KEY(reverse_period)                                                                            \
    KEY(reverse_fraction)                                                                          \
    KEY(cycle_period)                                                                              \
    KEY(stall_time)

typedef struct Settings {
#define DECLARE_KEY(key) double key;
    TANK_KEYS(DECLARE_KEY)
#undef DECLARE_KEY
    double cube_volume;
    double cube_mass;
    double cube_reach; /* From the centre to a corner. */
    double wait_guess; /* Seconds from lock to lock. */
    size_t free_cubes;
} Settings;

bool settings_read(Settings *settings, const ShoalTank *tank, ShoalError *error);

#endif
