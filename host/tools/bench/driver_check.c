#include "tools/bench/driver_check.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/count_of.h"
#include "base/error.h"
#include "base/hash.h"
#include "device/device.h"
#include "shoal/assembly.h"
#include "shoal/sim.h"

#define G 9.81
#define HEIGHT offsetof(ShoalBodyState, position[2])
#define TRAVEL offsetof(ShoalBodyState, position[0])
#define SPEED offsetof(ShoalBodyState, velocity[0])
#define CUBE "\"shape\": {\"box\": [1, 1, 1]}"
#define BALL "\"shape\": {\"sphere\": 0.1}"

/* One more than fills the widest vector twice. */
enum {
    BATCH = 33
};

typedef struct Problem {
    const char *name, *unit;
    const char *scene; /* NULL for the tank. */
    uint32_t worlds;
    uint32_t first_body; /* Of those that count. With particles, the last of them does. */
    size_t quantity;     /* Its offset in a body's state. */
    double expected, tolerance;
    bool tries_grid; /* False where that would take one more program to compile. */
} Problem;

typedef struct Outcome {
    double value;
    uint64_t hash;
} Outcome;

/* Those that share a compiled program are together. */
static Problem problem_at(size_t index)
{
    const double swing = 0.1, pace = sqrt(G / (1 + 0.4 * 0.1 * 0.1)) * (1 - swing * swing / 16);
    const double landing = sqrt(2 / G), since = 0.7 - landing;
    const Problem problems[DRIVER_CHECKS] = {
        {"Free flight", "m", "{\"duration\": 1, \"bodies\": [{" BALL ", \"velocity\": [0, 0, 3]}]}",
         BATCH, 0, HEIGHT, 3 - G / 2, 1e-3, true},
        {"Bounce", "m",
         "{\"duration\": 0.7, \"timestep\": 0.001, \"ground\": {}, \"bodies\": [{" BALL
         ", \"position\": [0, 0, 1.1], \"restitution\": 0.5}]}",
         BATCH, 0, HEIGHT, 0.1 + 0.5 * G * landing * since - G * since * since / 2, 0.005, true},
        {"Sliding to rest", "m",
         "{\"duration\": 1, \"ground\": {}, \"bodies\": [{" CUBE
         ", \"position\": [0, 0, 0.5], \"velocity\": [3, 0, 0]}]}",
         BATCH, 0, TRAVEL, 3 * 3 / (2 * 0.5 * G), 0.02, true},
        {"Elastic collision", "m/s",
         "{\"duration\": 1, \"gravity\": [0, 0, 0], \"bodies\": [{" BALL
         ", \"mass\": 3, \"velocity\": [1, 0, 0], \"restitution\": 1}, {" BALL
         ", \"mass\": 1, \"position\": [0.5, 0, 0]}]}",
         BATCH, 1, SPEED, 2.0 * 3 / (3 + 1), 0.01, true},
        {"Tumbling cubes at rest", "m",
         "{\"duration\": 4, \"bodies\": [{\"shape\": {\"box\": [60, 60, 2]}, \"static\": true, "
         "\"position\": [0, 0, -1]}], \"generators\": [{\"grid\": {\"count\": [3, 3, 1], "
         "\"spacing\": [6, 6, 6]}, \"random_orientation\": true, \"body\": {" CUBE
         ", \"position\": [0, 0, 1.2]}}]}",
         1, 1, HEIGHT, 0.5, 0.005, true},
        {"Tank's energy over agitation", "", NULL, 5, 0, 0, 1, 0.06, false},
        {"Pendulum", "m",
         "{\"duration\": 1.3, \"timestep\": 0.002, \"bodies\": [{" BALL
         ", \"position\": [0.0998334, 0, -0.9950042]}], \"joints\": [{\"type\": \"hinge\", "
         "\"a\": \"world\", \"b\": \"body0\", \"anchor\": [0, 0, 0], \"axis\": [0, 1, 0]}]}",
         BATCH, 0, TRAVEL, sin(swing * cos(pace * 1.3)), 1e-3, false},
        {"2,500 stacks at rest", "m",
         "{\"duration\": 0.5, \"ground\": {}, \"generators\": ["
         "{\"grid\": {\"count\": [50, 50, 1], \"spacing\": [2, 2, 2]}, \"body\": {" CUBE
         ", \"position\": [0, 0, 0.5]}}, "
         "{\"grid\": {\"count\": [50, 50, 1], \"spacing\": [2, 2, 2]}, \"body\": {" CUBE
         ", \"position\": [0.1, 0, 1.55]}}]}",
         1, 2500, HEIGHT, 1.5, 0.005, false},
        {"End of a hanging rope", "m",
         "{\"duration\": 1, \"particles\": [{\"type\": \"rope\", \"to\": [0, 0, -1], "
         "\"density\": 0.2, \"stiffness\": 20, \"drag\": 20, \"pins\": [{\"at\": [0, 0, 0]}]}]}",
         1, 0, HEIGHT, -1 - 0.2 * G / (2 * 20), 0.003, false},
    };
    return problems[index];
}

static bool measure_bodies(const Problem *problem, const ShoalSim *sim, size_t count,
                           Outcome *outcome, ShoalError *error)
{
    ShoalBodyState *states = allocate(count, sizeof *states, error);
    const bool ok = states && shoal_sim_read_world(sim, problem->worlds - 1, states, error);
    outcome->value = problem->expected;
    for (size_t i = problem->first_body; ok && i < count; i++) {
        const double value = *(const double *)((const char *)&states[i] + problem->quantity);
        if (isnan(value) ||
            fabs(value - problem->expected) > fabs(outcome->value - problem->expected))
            outcome->value = value;
    }
    outcome->hash = ok ? hash_bytes(HASH_START, states, count * sizeof *states) : 0;
    free(states);
    return ok;
}

static bool measure_particles(const ShoalSim *sim, Outcome *outcome, ShoalError *error)
{
    const size_t count = shoal_sim_info(sim).particles;
    ShoalParticleState *states = allocate(count, sizeof *states, error);
    const bool ok = states && shoal_sim_read_particles(sim, states, error) &&
                    shoal_sim_state_hash(sim, &outcome->hash, error);
    outcome->value = ok ? states[count - 1].position[2] : NAN;
    free(states);
    return ok;
}

static bool run_scene(const Problem *problem, ShoalDevice *device, Outcome *outcome,
                      ShoalError *error)
{
    const ShoalSimOptions options = {.worlds = problem->worlds};
    ShoalScene *scene = shoal_scene_parse(problem->scene, problem->name, error);
    ShoalSim *sim = scene ? shoal_sim_create_with(scene, device, options, error) : NULL;
    const bool ok =
        sim && shoal_sim_step(sim, shoal_scene_info(scene).steps, error) &&
        (shoal_sim_info(sim).particles
             ? measure_particles(sim, outcome, error)
             : measure_bodies(problem, sim, shoal_scene_info(scene).bodies, outcome, error));
    shoal_sim_free(sim);
    shoal_scene_free(scene);
    return ok;
}

/* Its 212 cubes hardly ever lose energy to a wall or to each other. */
static ShoalTank *make_vast_tank(double *agitation, ShoalError *error)
{
    static const char *const settings[][2] = {{"flow", "0"},
                                              {"tank_radius", "15"},
                                              {"tank_height", "30"},
                                              {"concentration", "1e-8"},
                                              {"timestep", "0.1"}};
    ShoalTank *tank = shoal_tank_create(NULL, error);
    bool ok = tank && shoal_tank_get(tank, "agitation", agitation, error);
    for (size_t i = 0; ok && i < COUNT_OF(settings); i++)
        ok = shoal_tank_set(tank, settings[i][0], settings[i][1], error);
    if (!ok)
        shoal_tank_free(tank);
    return ok ? tank : NULL;
}

/* The last run has the same seed in any batch. */
static bool run_tank(const Problem *problem, ShoalDevice *device, Outcome *outcome,
                     ShoalError *error)
{
    const ShoalAssemblyOptions options = {.strategy = "greedy",
                                          .runs = problem->worlds,
                                          .seed = BATCH - problem->worlds,
                                          .duration = 200};
    ShoalShape *shape = shoal_shape_load("wrench", error);
    double agitation = NAN;
    ShoalTank *tank = shape ? make_vast_tank(&agitation, error) : NULL;
    ShoalAssembly *assembly =
        tank ? shoal_assembly_create(shape, tank, &options, device, error) : NULL;
    ShoalRun run = {.seed = 0};
    const bool ok = assembly && shoal_assembly_step(assembly, UINT64_MAX, error) &&
                    shoal_assembly_run(assembly, options.runs - 1, &run, error);
    *outcome = (Outcome){run.mean_kinetic_energy / agitation, run.state_hash};
    shoal_assembly_free(assembly);
    shoal_tank_free(tank);
    shoal_shape_free(shape);
    return ok;
}

const char *driver_check_name(size_t index)
{
    return problem_at(index).name;
}

DriverCheck driver_check_run(size_t index, ShoalDevice *device)
{
    const Problem batch = problem_at(index);
    Problem lone = batch;
    lone.worlds = 1;
    DriverCheck check = {.name = batch.name,
                         .unit = batch.unit,
                         .expected = batch.expected,
                         .tolerance = batch.tolerance,
                         .measured = NAN};
    const double start = clock_seconds();
    Outcome first, second;
    ShoalError *problem = &check.problem;
    bool ran = (batch.scene ? run_scene : run_tank)(&lone, device, &first, problem);
    device_prefer_grid(device, batch.tries_grid);
    ran = ran && (batch.scene ? run_scene : run_tank)(&batch, device, &second, problem);
    device_prefer_grid(device, false);
    if (ran) {
        check.measured = first.value;
        check.passed = (fabs(first.value - batch.expected) <= batch.tolerance ||
                        FAILURE(problem, "it is not within the tolerance")) &&
                       (first.hash == second.hash ||
                        FAILURE(problem, "a second run%s gave other bits, and %.9g",
                                batch.tries_grid ? ", on the other schedule," : "", second.value));
    }
    check.seconds = clock_seconds() - start;
    return check;
}
