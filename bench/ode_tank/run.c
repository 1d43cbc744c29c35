#include "run.h"

#include <time.h>

#include "common/allocate.h"
#include "contacts.h"
#include "docking.h"
#include "features/assembly/patience.h"
#include "fluid.h"

enum {
    STARTING_ATTEMPTS = 100000,
    REPLACEMENT_ATTEMPTS = 32 /* A crowded top is tried again on the next step. */
};

typedef struct Run {
    const Settings *settings;
    Random random;
    World world;
    Fluid fluid;
    Structure structure;
    Approach *approaches;  /* For each open cell. */
    double *lock_seconds;  /* For each placed cube. */
    double opened_seconds; /* Of the sink that cycling has open. */
    uint64_t steps;
    uint64_t cube_steps;
    double speed_squared_sum; /* Over the cube-steps. */
    double stall_time;
} Run;

static double simulated_seconds(const Run *run)
{
    return (double)run->steps * run->settings->timestep;
}

/* Clear of the walls at any orientation. */
static void draw_position(Run *run, bool at_top, dVector3 position)
{
    const Settings *settings = run->settings;
    const double radius = settings->tank_radius - settings->cube_reach;
    const double middle = 0.5 * settings->tank_height;
    const double distance = radius * sqrt(fabs(random_signed(&run->random)));
    const double bearing = M_PI * random_signed(&run->random);
    const double height = at_top ? 1 : random_signed(&run->random);
    position[0] = distance * cos(bearing);
    position[1] = distance * sin(bearing);
    position[2] = middle + height * (middle - settings->cube_reach);
}

static dBodyID add_cube(Run *run, bool at_top, int attempts)
{
    dBodyID cube = NULL;
    for (int attempt = 0; attempt < attempts && !cube; attempt++) {
        dVector3 position;
        draw_position(run, at_top, position);
        dQuaternion orientation;
        for (int i = 0; i < 4; i++)
            orientation[i] = random_normal(&run->random);
        dNormalize4(orientation);
        cube = world_try_add_cube(&run->world, position, orientation);
    }
    return cube;
}

static bool scatter_cubes(Run *run)
{
    while (run->world.cube_count < run->settings->free_cubes) {
        dBodyID cube = add_cube(run, false, STARTING_ATTEMPTS);
        if (!cube)
            return false;
        dVector3 velocity;
        for (int axis = 0; axis < 3; axis++)
            velocity[axis] = run->fluid.agitation.thermal_speed * random_normal(&run->random);
        dBodySetLinearVel(cube, velocity[0], velocity[1], velocity[2]);
    }
    return true;
}

static bool lock_one_cube(Run *run)
{
    Structure *structure = &run->structure;
    for (size_t cell = 0; cell < structure->open_count; cell++) {
        if (!docking_can_lock(&run->world, run->approaches[cell]))
            continue;
        run->opened_seconds = run->lock_seconds[structure->placed] = simulated_seconds(run);
        world_lock_cube(&run->world, run->approaches[cell].cube, structure->open[cell].centre);
        structure_fill(structure, cell);
        return true;
    }
    return false;
}

static void record_energy(Run *run)
{
    for (size_t i = 0; i < run->world.cube_count; i++)
        run->speed_squared_sum += dCalcVectorLengthSquare3(dBodyGetLinearVel(run->world.cubes[i]));
    run->cube_steps += run->world.cube_count;
}

static void run_timers(Run *run)
{
    const Settings *settings = run->settings;
    const double now = simulated_seconds(run) + 0.5 * settings->timestep;
    const double period = settings->reverse_period;
    run->fluid.is_reversed =
        period > 0 && fmod(now, period) > (1 - settings->reverse_fraction) * period;
    if (run->structure.strategy == STRATEGY_CYCLING && settings->cycle_period > 0 &&
        now - run->opened_seconds > settings->cycle_period) {
        run->opened_seconds = simulated_seconds(run);
        structure_time_out(&run->structure);
        docking_find_approaches(&run->world, &run->structure, run->approaches);
    }
}

/* The same rule as shoal's, or the two would stop their runs at different times. */
static double find_stall_time(const Run *run)
{
    Waits waits = {.guess = (float)run->settings->wait_guess,
                   .count = (float)run->structure.placed};
    for (size_t i = 0; i < run->structure.placed; i++) {
        waits.longest = fmaxf(waits.longest, (float)run->lock_seconds[i] - waits.total);
        waits.total = (float)run->lock_seconds[i];
    }
    return run->settings->stall_time > 0 ? run->settings->stall_time : patience_after(waits);
}

static void step(Run *run)
{
    run_timers(run);
    fluid_act(&run->fluid, &run->world, &run->structure, &run->random);
    if (!run->fluid.is_reversed)
        docking_align(&run->world, &run->structure, run->approaches);
    contacts_create(&run->world);
    world_step(&run->world);
    run->steps++;
    record_energy(run);
    do
        docking_find_approaches(&run->world, &run->structure, run->approaches);
    while (!run->fluid.is_reversed && lock_one_cube(run));
    if (run->settings->replenish != 0 && run->world.cube_count < run->settings->free_cubes)
        add_cube(run, true, REPLACEMENT_ATTEMPTS);
}

static bool has_ended(const Run *run, double duration)
{
    const size_t placed = run->structure.placed;
    const double last_lock = placed ? run->lock_seconds[placed - 1] : 0;
    const double end = duration > 0 ? duration : last_lock + run->stall_time;
    return placed == run->structure.info.cubes ||
           simulated_seconds(run) + 0.5 * run->settings->timestep >= end;
}

static double wall_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static RunResult step_to_end(Run *run, double duration)
{
    const double start = wall_clock();
    docking_find_approaches(&run->world, &run->structure, run->approaches);
    run->stall_time = find_stall_time(run);
    while (!has_ended(run, duration)) {
        const size_t before = run->structure.placed;
        step(run);
        if (run->structure.placed != before)
            run->stall_time = find_stall_time(run);
    }
    const size_t placed = run->structure.placed;
    const size_t timed = (95 * placed + 99) / 100;
    return (RunResult){.placed = placed,
                       .steps = run->steps,
                       .wall_seconds = wall_clock() - start,
                       .simulated_seconds = simulated_seconds(run),
                       .completion = (double)placed / (double)run->structure.info.cubes,
                       .seconds_per_cube =
                           timed ? run->lock_seconds[timed - 1] / (double)timed : NAN,
                       .mean_kinetic_energy = 0.5 * run->settings->cube_mass *
                                              run->speed_squared_sum / (double)run->cube_steps,
                       .peak_penetration = run->world.peak_penetration};
}

bool run_tank(const Experiment *experiment, uint64_t seed, RunResult *result)
{
    const Settings *settings = &experiment->settings;
    const size_t target_cubes = shoal_shape_info(experiment->shape).cubes;
    Run run = {.settings = settings,
               .random = {.state = seed},
               .world = world_create(settings, experiment->broad_phase),
               .fluid = fluid_create(settings),
               .structure =
                   structure_create(experiment->shape, experiment->strategy, settings->cube_size),
               .approaches = allocate_zeroed(target_cubes, sizeof(Approach)),
               .lock_seconds = allocate_zeroed(target_cubes, sizeof(double))};
    dRandSetSeed((uint32_t)seed); /* QuickStep shuffles its rows with ODE's global generator. */
    const bool scattered = scatter_cubes(&run);
    if (scattered) {
        *result = step_to_end(&run, experiment->duration);
        result->seed = seed;
    }
    world_free(&run.world);
    fluid_free(&run.fluid);
    structure_free(&run.structure);
    free(run.approaches);
    free(run.lock_seconds);
    return scattered;
}
