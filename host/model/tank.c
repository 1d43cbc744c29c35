#include "model/tank.h"

#include <math.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/error.h"
#include "model/tank_timestep.h"

/* In cube edges. */
static const double default_lock_distance = 0.15;
static const double max_lock_distance = 0.4;
static const double max_weight_offset = 0.5;
static const double min_tank_extent = 2;
static const double least_burst_depth = 0.5;
static const double burst_margin = 0.1; /* Beyond how far a cube can jump as it locks. */

/* A lone sink in the reference tank waits about 160 s, or 20 times as long as drag takes to stop a
 * cube, and one arrival in five locks. */
static const double usual_wait = 200;
static const double usual_wait_in_drag_times = 25;
static const double arrivals_per_lock = 5;
static const double longest_wait_guess = 1e4; /* So that a nearly still tank comes to an end. */

enum {
    MAX_PRESET_CHANGES = 3
};

/* Each lists the keys and values in which it differs from the defaults. */
static const struct Preset {
    const char *name;
    const char *changes[MAX_PRESET_CHANGES][2];
} presets[] = {
    {"reference", {{NULL}}},
    {"recommended", {{"concentration", "4%"}, {"friction", "0.5"}, {"weight_offset", "1.5mm"}}},
    {"as-printed", {{"near_field", "7e-4mN"}}},
};

const char *tank_preset_name(size_t index)
{
    return index < COUNT_OF(presets) ? presets[index].name : NULL;
}

static const struct Preset *find_preset(const char *name, ShoalError *error)
{
    const char *names[COUNT_OF(presets)];
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        names[i] = presets[i].name;
    size_t index;
    return choice_find("preset", name, names, COUNT_OF(names), &index, error) ? &presets[index]
                                                                              : NULL;
}

static bool apply_preset(ShoalTank *tank, const struct Preset *preset, ShoalError *error)
{
    tank->preset = preset->name;
    bool ok = parameter_table_set_defaults(&tank_parameters, tank, error);
    for (size_t i = 0; ok && i < MAX_PRESET_CHANGES && preset->changes[i][0]; i++)
        ok = shoal_tank_set(tank, preset->changes[i][0], preset->changes[i][1], error);
    return ok;
}

ShoalTank *shoal_tank_create(const char *preset, ShoalError *error)
{
    const struct Preset *chosen = preset ? find_preset(preset, error) : &presets[0];
    ShoalTank *tank = chosen ? allocate(1, sizeof *tank, error) : NULL;
    if (tank && apply_preset(tank, chosen, error))
        return tank;
    free(tank);
    return NULL;
}

void shoal_tank_free(ShoalTank *tank)
{
    free(tank);
}

const ShoalParameter *shoal_tank_parameter(size_t index)
{
    return parameter_table_about(&tank_parameters, index);
}

bool shoal_tank_set(ShoalTank *tank, const char *key, const char *value, ShoalError *error)
{
    return parameter_table_set(&tank_parameters, tank, key, value, error);
}

bool shoal_tank_get(const ShoalTank *tank, const char *key, double *value, ShoalError *error)
{
    const Parameter *parameter = parameter_table_find(&tank_parameters, key, error);
    if (!parameter)
        return false;
    const ShoalTank resolved = tank_resolved(tank);
    *value = parameter_load(parameter, &resolved);
    return true;
}

static double cube_volume(const ShoalTank *tank)
{
    return tank->cube_size * tank->cube_size * tank->cube_size;
}

static double tank_volume(const ShoalTank *tank)
{
    return M_PI * tank->tank_radius * tank->tank_radius * tank->tank_height;
}

double tank_cube_mass(const ShoalTank *tank)
{
    return tank->cube_density * cube_volume(tank);
}

/* The drag force is -12 viscosity edge velocity. */
double tank_linear_damping(const ShoalTank *tank)
{
    return 12 * tank->viscosity * tank->cube_size / tank_cube_mass(tank);
}

double tank_cube_inertia(const ShoalTank *tank)
{
    return tank_cube_mass(tank) * tank->cube_size * tank->cube_size / 6;
}

/* The drag torque is -7.2 viscosity edge^3 spin. */
double tank_angular_damping(const ShoalTank *tank)
{
    return 7.2 * tank->viscosity * cube_volume(tank) / tank_cube_inertia(tank);
}

double tank_free_cubes(const ShoalTank *tank)
{
    if (tank->probe_distance > 0)
        return 1;
    return round(tank->concentration * tank_volume(tank) / cube_volume(tank));
}

static bool check_extent(const ShoalTank *tank, const char *key, double extent, ShoalError *error)
{
    const double least = min_tank_extent * tank->cube_size;
    return !exceeds(least, extent) ||
           BAD_INPUT(error, "%s: must be at least %g cube edges (%gm), got %gm", key,
                     min_tank_extent, least, extent);
}

static bool check_within_cube(const ShoalTank *tank, const char *key, double length,
                              double max_edges, ShoalError *error)
{
    const double most = max_edges * tank->cube_size;
    return !exceeds(length, most) ||
           BAD_INPUT(error, "%s: must be at most %g cube edges (%gm), got %gm", key, max_edges,
                     most, length);
}

static bool check_has_free_cubes(const ShoalTank *tank, ShoalError *error)
{
    return tank_free_cubes(tank) >= 1 ||
           BAD_INPUT(error,
                     "concentration: %g%% of this tank is less than one cube; try --set "
                     "concentration=%.2g%%",
                     100 * tank->concentration, 100 * cube_volume(tank) / tank_volume(tank));
}

double tank_rms_speed(const ShoalTank *tank)
{
    return sqrt(2 * tank->agitation / tank_cube_mass(tank));
}

double tank_net_gravity(const ShoalTank *tank)
{
    return TANK_GRAVITY * (1 - tank->fluid_density / tank->cube_density);
}

double tank_sink_strength(const ShoalTank *tank)
{
    return 0.5 * tank->sink_gain * tank->flow * tank->sink_radius * tank->sink_radius;
}

/* How long a cube takes to come to one sink: stirred there or drawn there. */
static double arrival_time(const ShoalTank *tank)
{
    const double edge = tank->cube_size, speed = tank_rms_speed(tank);
    const double volume_per_cube = tank_volume(tank) / fmax(tank_free_cubes(tank), 1);
    const double diffusivity = speed * speed / (3 * tank_linear_damping(tank));
    const double stirred =
        speed > 0 ? 1 / (1 / (edge * edge * speed) + 1 / (4 * M_PI * edge * diffusivity)) : 0;
    /* The pump counts for little unless its well, one edge away, is as deep as kT. */
    const double well = tank_sink_strength(tank) / edge;
    const double drawn =
        2 * M_PI * tank_sink_strength(tank) * (well < diffusivity ? pow(well / diffusivity, 2) : 1);
    return stirred + drawn > 0 ? volume_per_cube / fmax(stirred, drawn) : 0;
}

double tank_wait_guess(const ShoalTank *tank)
{
    return fmax(fmin(usual_wait, usual_wait_in_drag_times / tank_linear_damping(tank)),
                fmin(arrivals_per_lock * arrival_time(tank), longest_wait_guess));
}

double tank_forward_time(const ShoalTank *tank)
{
    return tank->reverse_period * (1.0 - tank->reverse_fraction);
}

double tank_burst_depth(const ShoalTank *tank)
{
    const double snap =
        tank->lock_distance / tank->cube_size + sqrt(3) * sin(0.5 * tank->lock_angle);
    return fmax(least_burst_depth, snap + burst_margin) * tank->cube_size;
}

ShoalTank tank_resolved(const ShoalTank *tank)
{
    ShoalTank resolved = *tank;
    resolved.lock_distance =
        tank->lock_distance > 0 ? tank->lock_distance : default_lock_distance * tank->cube_size;
    resolved.timestep = tank->timestep > 0 ? tank->timestep : tank_automatic_timestep(tank);
    return resolved;
}

bool tank_check(const ShoalTank *tank, ShoalError *error)
{
    return check_extent(tank, "tank_radius", tank->tank_radius, error) &&
           check_extent(tank, "tank_height", tank->tank_height, error) &&
           check_has_free_cubes(tank, error) &&
           check_within_cube(tank, "lock_distance", tank->lock_distance, max_lock_distance,
                             error) &&
           check_within_cube(tank, "weight_offset", tank->weight_offset, max_weight_offset,
                             error) &&
           tank_check_timestep(tank, error);
}
