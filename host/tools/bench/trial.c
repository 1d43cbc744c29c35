#include "tools/bench/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"

static bool start_scene(Trial *trial, ShoalDevice *device, ShoalError *error)
{
    ShoalScene *scene = workload_scene(trial->workload, error);
    if (!scene)
        return false;
    if (!workload_has_particles(trial->workload->request.kind))
        trial->other_bodies = shoal_scene_info(scene).bodies - trial->workload->testbed.cubes;
    trial->sim =
        shoal_sim_create_with(scene, device, (ShoalSimOptions){.forgets_scene = true}, error);
    const bool ok = trial->sim && (!workload_has_robots(trial->workload->request.kind) ||
                                   linkage_create(&trial->linkage, scene_share(scene), error));
    shoal_scene_free(scene);
    return ok;
}

static bool start_tanks(Trial *trial, ShoalDevice *device, ShoalError *error)
{
    const Workload *workload = trial->workload;
    ShoalAssemblyOptions options = shoal_assembly_default_options();
    options.runs = workload->worlds;
    ShoalShape *target = workload->request.kind == WORKLOAD_DILUTE
                             ? shoal_shape_parse("#", "one cube", error)
                             : shoal_shape_load("wrench", error);
    ShoalTank *tank = target ? workload_tank(workload, error) : NULL;
    if (tank)
        trial->assembly = shoal_assembly_create(target, tank, &options, device, error);
    shoal_tank_free(tank);
    shoal_shape_free(target);
    return trial->assembly != NULL;
}

bool trial_start(Trial *trial, const Workload *workload, ShoalDevice *device, ShoalError *error)
{
    *trial = (Trial){.workload = workload};
    if (!(workload_is_tank(workload->request.kind) ? start_tanks : start_scene)(trial, device,
                                                                                error))
        return false;
    trial->states =
        allocate(trial->other_bodies + workload->testbed.cubes, sizeof *trial->states, error);
    return trial->states != NULL;
}

void trial_free(Trial *trial)
{
    shoal_sim_free(trial->sim);
    shoal_assembly_free(trial->assembly);
    linkage_free(&trial->linkage);
    free(trial->states);
}

bool trial_step(Trial *trial, uint64_t steps, ShoalError *error)
{
    return trial->sim ? shoal_sim_step(trial->sim, steps, error)
                      : shoal_assembly_step(trial->assembly, steps, error);
}

ShoalUsage trial_usage(const Trial *trial)
{
    return trial->sim ? shoal_sim_usage(trial->sim) : shoal_assembly_usage(trial->assembly);
}

bool trial_hash(const Trial *trial, uint64_t *hash, ShoalError *error)
{
    if (trial->sim)
        return shoal_sim_state_hash(trial->sim, hash, error);
    *hash = HASH_START;
    for (uint32_t world = 0; world < trial->workload->worlds; world++) {
        ShoalRun run;
        if (!shoal_assembly_run(trial->assembly, world, &run, error))
            return false;
        *hash = hash_bytes(*hash, &run.state_hash, sizeof run.state_hash);
    }
    return true;
}

static bool read_particles(Trial *trial, ShoalError *error)
{
    const size_t count = shoal_sim_info(trial->sim).particles;
    if (count != trial->workload->testbed.cubes)
        return BAD_INPUT(error, "particle_spacing: this scene has its own; use --sizes instead");
    ShoalParticleState *particles = allocate(count, sizeof *particles, error);
    const bool ok = particles && shoal_sim_read_particles(trial->sim, particles, error);
    for (size_t i = 0; ok && i < count; i++) {
        memcpy(trial->states[i].position, particles[i].position, sizeof particles->position);
        memcpy(trial->states[i].velocity, particles[i].velocity, sizeof particles->velocity);
    }
    free(particles);
    return ok;
}

const ShoalBodyState *trial_read(Trial *trial, uint32_t world, Testbed *testbed, ShoalError *error)
{
    *testbed = trial->workload->testbed;
    if (workload_has_particles(trial->workload->request.kind))
        return read_particles(trial, error) ? trial->states : NULL;
    if (trial->sim)
        return shoal_sim_read(trial->sim, trial->states, error)
                   ? trial->states + trial->other_bodies
                   : NULL;
    ShoalRun run;
    if (!shoal_assembly_run(trial->assembly, world, &run, error) ||
        !shoal_assembly_read_cubes(trial->assembly, world, trial->states, error))
        return NULL;
    testbed->cubes = run.free_cubes;
    return trial->states;
}
