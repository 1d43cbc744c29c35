#include "model/tank.h"

#include <math.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/error.h"
#include "model/tank_timestep.h"

static const double reference_edge = 0.01;
/* The reference tank would hold thousands of smaller cubes, so it shrinks with them. */
static const double least_edge_for_reference_tank = 0.002;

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
    tank->gravity = TANK_GRAVITY;
    tank->given = 0;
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

static uint64_t bit_of(size_t member_offset)
{
    size_t row = 0;
    while (tank_parameters.rows[row].offset != member_offset)
        row++;
    return (uint64_t)1 << row;
}

void tank_mark_given(ShoalTank *tank, size_t member_offset)
{
    tank->given |= bit_of(member_offset);
}

bool tank_is_given(const ShoalTank *tank, size_t member_offset)
{
    return tank->given & bit_of(member_offset);
}

#define IS_GIVEN(tank, member) tank_is_given(tank, offsetof(ShoalTank, member))

bool shoal_tank_set(ShoalTank *tank, const char *key, const char *value, ShoalError *error)
{
    if (!parameter_table_set(&tank_parameters, tank, key, value, error))
        return false;
    tank_mark_given(tank, parameter_table_find(&tank_parameters, key, error)->offset);
    return true;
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

Vector tank_cell(const ShoalTank *tank)
{
    return (Vector){{tank->cube_length > 0 ? tank->cube_length : tank->cube_size, tank->cube_size,
                     tank->cube_height > 0 ? tank->cube_height : tank->cube_size}};
}

Vector tank_part(const ShoalTank *tank)
{
    return vector_scale(tank_cell(tank), 1 - tank->clearance);
}

double tank_shortest_edge(const ShoalTank *tank)
{
    return vector_least(tank_cell(tank));
}

double tank_longest_edge(const ShoalTank *tank)
{
    return vector_largest(tank_cell(tank));
}

Container tank_container(const ShoalTank *tank)
{
    const double length = tank->tank_length > 0 ? tank->tank_length : tank->tank_width;
    return (Container){length > 0 ? 0 : tank->tank_radius,
                       length,
                       tank->tank_width > 0 ? tank->tank_width : length,
                       tank->tank_height,
                       {.friction = tank->friction, .restitution = tank->restitution}};
}

static double cell_volume(const ShoalTank *tank)
{
    const Vector cell = tank_cell(tank);
    return cell.at[0] * cell.at[1] * cell.at[2];
}

static double cube_volume(const ShoalTank *tank)
{
    return cell_volume(tank) * pow(1 - tank->clearance, 3);
}

static double tank_volume(const ShoalTank *tank)
{
    const Container own = tank_container(tank);
    return (M_PI * own.radius * own.radius + own.length * own.width) * own.height;
}

double tank_cube_mass(const ShoalTank *tank)
{
    return tank->cube_density * cube_volume(tank);
}

/* The drag force is -12 viscosity edge velocity. */
double tank_linear_damping(const ShoalTank *tank)
{
    return 12 * tank->viscosity * cbrt(cube_volume(tank)) / tank_cube_mass(tank);
}

double tank_cube_inertia(const ShoalTank *tank)
{
    return tank_cube_mass(tank) * pow(cube_volume(tank), 2.0 / 3) / 6;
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
    const ShoalTank fitted = tank_fitted(tank);
    return tank->free_cubes ? tank->free_cubes
                            : round(tank->concentration * tank_volume(&fitted) / cell_volume(tank));
}

static bool check_extent(const ShoalTank *tank, const char *key, double extent, ShoalError *error)
{
    const double least = min_tank_extent * tank_longest_edge(tank);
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
                     100 * tank->concentration, 100 * cell_volume(tank) / tank_volume(tank));
}

double tank_rms_speed(const ShoalTank *tank)
{
    return sqrt(2 * tank->agitation / tank_cube_mass(tank));
}

double tank_net_gravity(const ShoalTank *tank)
{
    return tank->gravity * (1 - tank->fluid_density / tank->cube_density);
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
    return fmax(least_burst_depth, snap + burst_margin) * tank_longest_edge(tank);
}

/* The flow's speed stays, and so do the depths of the sink's well and of the near field's, in kT.
 */
static const struct {
    size_t offset;
    double power; /* Of the size. */
} scalings[] = {
    {offsetof(ShoalTank, sink_radius), 1},    {offsetof(ShoalTank, agitation), 2},
    {offsetof(ShoalTank, near_field), 1},     {offsetof(ShoalTank, weight_offset), 1},
    {offsetof(ShoalTank, cycle_period), 1.5}, {offsetof(ShoalTank, clearing_time), 1.5}};

bool tank_follows_size(size_t member_offset)
{
    for (size_t i = 0; i < COUNT_OF(scalings); i++)
        if (scalings[i].offset == member_offset)
            return true;
    return member_offset == offsetof(ShoalTank, tank_radius) ||
           member_offset == offsetof(ShoalTank, tank_height);
}

static void scale_unless_given(ShoalTank *tank, size_t offset, double factor)
{
    if (!tank_is_given(tank, offset))
        *(double *)((char *)tank + offset) *= factor;
    tank_mark_given(tank, offset);
}

void tank_keep_vessel(ShoalTank *tank)
{
    tank_mark_given(tank, offsetof(ShoalTank, tank_height));
    if (tank_container(tank).radius > 0)
        tank_mark_given(tank, offsetof(ShoalTank, tank_radius));
}

ShoalTank tank_fitted(const ShoalTank *tank)
{
    ShoalTank fitted = *tank;
    const Vector cell = tank_cell(tank);
    const double size = tank->cube_size *
                        cbrt(cell.at[0] / cell.at[1] * (cell.at[2] / cell.at[1])) / reference_edge;
    for (size_t i = 0; i < COUNT_OF(scalings); i++)
        scale_unless_given(&fitted, scalings[i].offset, pow(size, scalings[i].power));
    const double shrinking = tank_longest_edge(tank) < least_edge_for_reference_tank
                                 ? tank_longest_edge(tank) / reference_edge
                                 : 1;
    if (tank->tank_length + tank->tank_width == 0)
        scale_unless_given(&fitted, offsetof(ShoalTank, tank_radius), shrinking);
    scale_unless_given(&fitted, offsetof(ShoalTank, tank_height), shrinking);
    return fitted;
}

ShoalTank tank_resolved(const ShoalTank *tank)
{
    ShoalTank resolved = tank_fitted(tank);
    resolved.cube_length = tank_cell(tank).at[0];
    resolved.cube_height = tank_cell(tank).at[2];
    resolved.lock_distance =
        tank->lock_distance > 0 ? tank->lock_distance : default_lock_distance * tank->cube_size;
    resolved.timestep = tank->timestep > 0 ? tank->timestep : tank_automatic_timestep(&resolved);
    return resolved;
}

bool tank_uses_key(const ShoalTank *tank, size_t member_offset)
{
    switch (member_offset) {
    case offsetof(ShoalTank, concentration):
        return !tank->free_cubes;
    case offsetof(ShoalTank, free_cubes):
        return tank->free_cubes;
    case offsetof(ShoalTank, tank_radius):
        return tank_container(tank).radius > 0;
    case offsetof(ShoalTank, tank_length):
        return tank->tank_length > 0;
    case offsetof(ShoalTank, tank_width):
        return tank->tank_width > 0;
    default:
        return true;
    }
}

bool tank_check_vessel(const ShoalTank *tank, ShoalError *error)
{
    const Container own = tank_container(tank);
    return check_extent(tank, "tank_height", own.height, error) &&
           (own.radius > 0 ? check_extent(tank, "tank_radius", own.radius, error)
                           : check_extent(tank, "tank_length", own.length, error) &&
                                 check_extent(tank, "tank_width", own.width, error));
}

static bool check_rivals(const ShoalTank *tank, ShoalError *error)
{
    if (tank->free_cubes && IS_GIVEN(tank, concentration))
        return BAD_INPUT(
            error, "free_cubes and concentration both say how many cubes there are; keep one");
    return !IS_GIVEN(tank, tank_radius) || tank->tank_length + tank->tank_width == 0 ||
           BAD_INPUT(error, "tank_radius is for a cylinder, and tank_length and tank_width are for "
                            "a box; keep one kind");
}

bool tank_check(const ShoalTank *given, ShoalError *error)
{
    const ShoalTank fitted = tank_fitted(given), *tank = &fitted;
    return check_rivals(given, error) && tank_check_vessel(tank, error) &&
           check_has_free_cubes(tank, error) &&
           check_within_cube(tank, "lock_distance", tank->lock_distance, max_lock_distance,
                             error) &&
           check_within_cube(tank, "weight_offset", tank->weight_offset, max_weight_offset,
                             error) &&
           tank_check_timestep(tank, error);
}
