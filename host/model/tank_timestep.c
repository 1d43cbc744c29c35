#include "model/tank_timestep.h"

#include <math.h>

#include "base/count_of.h"
#include "base/error.h"

static const double longest_timestep = 0.02;
static const double shortest_timestep = 1e-7;

/* The most that one step may hold. */
static const double step_travel = 0.1;      /* In edges. */
static const double step_fall = 0.2;        /* Likewise, at the fastest of a fall. */
static const double step_docking = 0.2;     /* In radians of the motion in the near field. */
static const double step_suction = 0.1;     /* Likewise at a sink, where cubes press in a crowd. */
static const double step_rocking = 0.7;     /* Likewise for a weighted cube. */
static const double step_drag = 0.4;        /* In decay times; diffusion is then 1.3% high. */
static const double step_of_timer = 0.1;    /* Of a time that is rounded to whole steps. */
static const double most_step_travel = 1.5; /* In edges, for a timestep that the user sets. */
static const double most_cost_of_wide_sink = 16;

/* Friction's impulse in a step, over the agitation's kick. Below `resolved`, a pressed cube creeps
 * as it does at any shorter step. Above `held`, it stays put at this step and at much shorter. */
typedef struct Grip {
    double resolved, held;
} Grip;
static const Grip grip_at_sink = {2, 16};
static const Grip grip_on_floor = {0.5, 3}; /* Every cube feels it, all of the time. */

static double round_down_to_one_digit(double value)
{
    const double decade = pow(10, floor(log10(value)));
    return floor(value / decade) * decade;
}

/* Of the fluid at the centre of a cube on a lone sink. */
static double flow_at_sink(const ShoalTank *tank)
{
    return tank_sink_strength(tank) / pow(0.5 * tank_shortest_edge(tank), 2);
}

/* Each of these gives the steps that a second needs. */

static double stirring_rate(const ShoalTank *tank)
{
    const double speed = tank_rms_speed(tank) * fmax(1, sqrt(tank->agitation_torque));
    return speed / (step_travel * tank_shortest_edge(tank));
}

static double docking_rate(const ShoalTank *tank)
{
    return sqrt(4 * tank->near_field / (tank_cube_mass(tank) * tank_shortest_edge(tank))) /
           step_docking;
}

/* Drag never carries a cube faster than the fluid. */
static double suction_rate(const ShoalTank *tank)
{
    const double crossings = flow_at_sink(tank) / tank_shortest_edge(tank);
    return fmin(sqrt(tank_linear_damping(tank) * crossings), crossings) / step_suction;
}

static double sinking_rate(const ShoalTank *tank)
{
    const double gravity = fabs(tank_net_gravity(tank));
    const double speed =
        fmin(gravity / tank_linear_damping(tank), sqrt(2 * gravity * tank->tank_height));
    return speed / (step_fall * tank_shortest_edge(tank));
}

static double rocking_rate(const ShoalTank *tank)
{
    return sqrt(6 * fabs(tank->gravity) * tank->weight_offset) / (step_rocking * tank->cube_size);
}

/* The spin's drag counts only if something stirs the spin. */
static double drag_rate(const ShoalTank *tank)
{
    return (tank->agitation_torque > 0 ? tank_angular_damping(tank) : tank_linear_damping(tank)) /
           step_drag;
}

/* 0 if the flow never turns. */
static double shorter_part_of_reversal(const ShoalTank *tank)
{
    return tank->reverse_period * fmin(tank->reverse_fraction, 1 - tank->reverse_fraction);
}

static double timer_rate(const ShoalTank *tank)
{
    const double times[] = {shorter_part_of_reversal(tank), tank->cycle_period,
                            tank->clearing_time};
    double rate = 0;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        rate = times[i] > 0 ? fmax(rate, 1 / (step_of_timer * times[i])) : rate;
    return rate;
}

static double halved_for(double timestep, double rate)
{
    while (exceeds(timestep * rate, 1) && timestep / 2 >= shortest_timestep)
        timestep /= 2;
    return timestep;
}

static double fastest_rate(const ShoalTank *tank)
{
    const double rates[] = {stirring_rate(tank), docking_rate(tank), suction_rate(tank),
                            sinking_rate(tank),  rocking_rate(tank), drag_rate(tank),
                            timer_rate(tank)};
    double fastest = 0;
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        fastest = fmax(fastest, rates[i]);
    return fastest;
}

/* Friction's impulse grows as the step and a kick only as its root, so a long step holds a cube
 * that the agitation would shake loose, and clogs that should clear never do. */
static double creep_rate(const ShoalTank *tank, double acceleration, Grip grip, double timestep)
{
    const double kick = tank_rms_speed(tank) * sqrt(2 * tank_linear_damping(tank) * timestep / 3);
    const double hold = tank->friction * acceleration * timestep;
    return hold < grip.held * kick ? pow(hold / (grip.resolved * kick), 2) / timestep : 0;
}

double tank_automatic_timestep(const ShoalTank *tank)
{
    const double pull = tank_linear_damping(tank) * flow_at_sink(tank);
    const double timestep = halved_for(longest_timestep, fastest_rate(tank));
    return halved_for(
        timestep, fmax(creep_rate(tank, pull, grip_at_sink, timestep),
                       creep_rate(tank, fabs(tank_net_gravity(tank)), grip_on_floor, timestep)));
}

double tank_shorter_timestep(const ShoalTank *tank)
{
    return fmin(tank_automatic_timestep(tank), 0.25 * tank->timestep);
}

/* Shrinking the cubes and not their sinks is a slip, and the run would take days. */
static bool check_sink_fits(const ShoalTank *tank, ShoalError *error)
{
    ShoalTank unpumped = *tank;
    unpumped.flow = 0;
    const double cost = tank_automatic_timestep(&unpumped) * suction_rate(tank);
    return !exceeds(2 * tank->sink_radius, tank->cube_size) || cost <= most_cost_of_wide_sink ||
           BAD_INPUT(
               error,
               "sink_radius: an opening of radius %gm is wider than a cube of %gm, and pulls "
               "so hard that a step must be %.2g s; lower the flow, or try --set sink_radius=%gm",
               tank->sink_radius, tank->cube_size, 1 / suction_rate(tank), 0.1 * tank->cube_size);
}

static bool check_agitation(const ShoalTank *tank, double timestep, ShoalError *error)
{
    const double edges = tank_rms_speed(tank) * timestep / tank_shortest_edge(tank);
    if (exceeds(edges * shortest_timestep / timestep, most_step_travel))
        return BAD_INPUT(
            error,
            "agitation: too strong for cubes this light at any timestep; try --set agitation=%gJ",
            round_down_to_one_digit(tank->agitation * pow(step_travel / edges, 2)));
    return !exceeds(edges, most_step_travel) ||
           BAD_INPUT(error,
                     "timestep: this agitation carries a cube %.3g edges in one step, and "
                     "the limit is %g; lower agitation, or try --set timestep=%gs",
                     edges, most_step_travel,
                     round_down_to_one_digit(timestep * most_step_travel / edges));
}

static bool check_reversal(const ShoalTank *tank, double timestep, ShoalError *error)
{
    const double part = shorter_part_of_reversal(tank);
    return part == 0 || !exceeds(timestep, part) ||
           BAD_INPUT(error,
                     "reverse_period: each of its two parts must last a step of %g s; try --set "
                     "reverse_period=%gs",
                     timestep, timestep * tank->reverse_period / part);
}

static bool check_resolvable(const ShoalTank *tank, double timestep, ShoalError *error)
{
    return !exceeds(timestep * fastest_rate(tank), 1) ||
           BAD_INPUT(error,
                     "timestep: these settings need a step of %.2g s, and the shortest is %g s; "
                     "weaken the forces, or use larger cubes",
                     1 / fastest_rate(tank), shortest_timestep);
}

bool tank_check_timestep(const ShoalTank *tank, ShoalError *error)
{
    const double timestep = tank_resolved(tank).timestep;
    return check_agitation(tank, timestep, error) && check_reversal(tank, timestep, error) &&
           (tank->timestep > 0 ||
            (check_sink_fits(tank, error) && check_resolvable(tank, timestep, error)));
}

void tank_warn_of_timestep(const ShoalTank *tank, const char *prefix, Text *warnings)
{
    const double automatic = tank_automatic_timestep(tank);
    if (exceeds(tank->timestep, automatic))
        text_printf(warnings,
                    "%sThe timestep of %g s is longer than the automatic %g s, so the results may "
                    "depend on it.\n",
                    prefix, tank->timestep, automatic);
}
