/* Making a simulation: a design for each scene, and a batch for each kind of design. */
#include "simulation/sim.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "device/job_size.h"
#include "model/identity.h"
#include "simulation/host_state.h"

enum {
    MOST_WORLDS = 1 << 20
};

/* A scene that is listed again keeps its design. */
static Design *design_for(ShoalSim *sim, const ShoalScene *scene, ShoalError *error)
{
    for (size_t i = sim->design_count; i-- > 0;)
        if (sim->designs[i].shared == scene)
            return &sim->designs[i];
    if (sim->design_count && scene->timestep != sim->designs->scene.timestep) {
        error_set(error, SHOAL_BAD_INPUT,
                  "%s has a timestep of %g s, but the first scene has %g s; give all the same",
                  scene->name, scene->timestep, sim->designs->scene.timestep);
        return NULL;
    }
    Design *design = &sim->designs[sim->design_count++];
    return (!scene->population.behaviours || script_check_syntax(scene, error)) &&
                   design_plan(design, scene, error)
               ? design
               : NULL;
}

/* Each world's `run` counts within its design for now. */
static bool deal_worlds(ShoalSim *sim, const ShoalScene *const *scenes, size_t count,
                        ShoalError *error)
{
    for (uint32_t i = 0; i < sim->world_count; i++) {
        Design *design =
            i < count ? design_for(sim, scenes[i], error) : sim->worlds[i % count].design;
        if (!design) {
            if (count > 1)
                error_prefix(error, "scene %u", i);
            return false;
        }
        sim->worlds[i] = (SimWorld){design, .run = design->run_count++};
        if (design->scene.body_count > sim->most_bodies)
            sim->most_bodies = (uint32_t)design->scene.body_count;
    }
    return true;
}

static bool describe(ShoalSim *sim, ShoalError *error)
{
    identity_of_scene(&sim->identity, &sim->designs->scene);
    uint64_t hash = HASH_START;
    bool ok = true;
    for (size_t i = 1; ok && i < sim->design_count; i++) {
        uint64_t own;
        ok = identity_hash_scene(&sim->designs[i].scene, &own, error);
        hash = hash_bytes(hash, &own, sizeof own);
    }
    for (uint32_t i = 0; i < sim->world_count; i++) {
        const uint32_t number = (uint32_t)(sim->worlds[i].design - sim->designs);
        hash = hash_bytes(hash, &number, sizeof number);
    }
    if (sim->design_count > 1)
        text_printf(&sim->identity, "other scenes=%zu, with the hash %016llx\n",
                    sim->design_count - 1, (unsigned long long)hash);
    return ok && text_check(&sim->identity, error);
}

static bool is_of_kind(const uint64_t *kinds, size_t design, size_t first)
{
    return design == first || (kinds[first] && kinds[design] == kinds[first]);
}

/* For one design and the later ones of its kind. */
static bool start_batch(ShoalSim *sim, ShoalDevice *device, const uint64_t *kinds, size_t first,
                        ShoalError *error)
{
    BatchPlan plan = sim->designs[first].plan.batch;
    for (size_t i = first; i < sim->design_count; i++) {
        Design *design = &sim->designs[i];
        if (is_of_kind(kinds, i, first)) {
            design->first_run = plan.run_count;
            plan.run_count += design->run_count;
        }
    }
    Draft draft;
    Batch *batch = batch_create(device, &plan, &draft, error);
    if (!batch)
        return false;
    sim->batches[sim->batch_count++] = batch;
    batch->outlives_failures = true;
    for (size_t i = first; i < sim->design_count; i++) {
        Design *design = &sim->designs[i];
        const Drafting drafting = {&design->scene, &design->colliders, &design->plan,
                                   .seed = (uint64_t)design->scene.seed};
        if (!is_of_kind(kinds, i, first))
            continue;
        design->batch = batch;
        if (i > first)
            storage_blank_tables(&batch->storage);
        if (!scene_draft(drafting, batch, design->first_run, design->run_count, error))
            return false;
    }
    return batch_start(batch, error);
}

static bool start_designs(ShoalSim *sim, ShoalDevice *given, ShoalError *error)
{
    const JobSize size = {sim->world_count,
                          (uint64_t)sim->most_bodies + seed_count(&sim->designs->swarms.seeding)};
    uint64_t *kinds = allocate(sim->design_count, sizeof *kinds, error);
    ShoalDevice *device = kinds ? device_share_for_job(given, size, error) : NULL;
    bool ok = device;
    for (size_t i = 0; ok && sim->design_count > 1 && i < sim->design_count; i++)
        ok = design_kind(&sim->designs[i], &kinds[i], error);
    for (size_t i = 0; ok && i < sim->design_count; i++)
        ok = (sim->designs[i].batch || start_batch(sim, device, kinds, i, error)) &&
             design_start(&sim->designs[i], sim_script_options(sim), error);
    shoal_device_close(device);
    free(kinds);
    return ok;
}

static bool start_worlds(ShoalSim *sim, ShoalError *error)
{
    for (uint32_t i = 0; i < sim->world_count; i++) {
        SimWorld *world = &sim->worlds[i];
        world->run += world->design->first_run;
        world->seed = world_usual_seed(world);
        if (!host_restart(sim, i, error))
            return false;
    }
    sim->batch = sim->designs->batch;
    sim->swarm = world_swarm(sim->worlds);
    for (size_t i = 0; sim->options.forgets_scene && i < sim->design_count; i++)
        design_forget_scene(&sim->designs[i]);
    return sim_flush(sim, error);
}

static bool start(ShoalSim *sim, const ShoalScene *const *scenes, size_t count, ShoalDevice *device,
                  ShoalError *error)
{
    static atomic_uint_least64_t serials;
    const size_t worlds = sim->options.worlds ? sim->options.worlds : count;
    if (count == 0)
        return BAD_INPUT(error, "a simulation needs at least one scene");
    if (worlds > MOST_WORLDS)
        return BAD_INPUT(error, "a simulation holds %d worlds at most", MOST_WORLDS);
    if (worlds < count)
        return BAD_INPUT(error, "%zu scenes need at least as many worlds, not %zu", count, worlds);
    sim->serial = ++serials;
    if (!(sim->designs = allocate(count, sizeof *sim->designs, error)) ||
        !(sim->batches = allocate(count, sizeof(Batch *), error)) ||
        !(sim->worlds = allocate(worlds, sizeof *sim->worlds, error)) ||
        !(sim->scripts = allocate(worlds, sizeof(Script *), error)))
        return false;
    sim->world_count = (uint32_t)worlds;
    return deal_worlds(sim, scenes, count, error) && describe(sim, error) &&
           start_designs(sim, device, error) && start_worlds(sim, error);
}

ShoalSim *shoal_sim_create_from(const ShoalScene *const *scenes, size_t count, ShoalDevice *device,
                                ShoalSimOptions options, ShoalError *error)
{
    ShoalSim *sim = allocate(1, sizeof *sim, error);
    if (!sim)
        return NULL;
    sim->options = options;
    if (start(sim, scenes, count, device, error))
        return sim;
    shoal_sim_free(sim);
    return NULL;
}

ShoalSim *shoal_sim_create_with(const ShoalScene *scene, ShoalDevice *device,
                                ShoalSimOptions options, ShoalError *error)
{
    return shoal_sim_create_from(&scene, 1, device, options, error);
}

ShoalSim *shoal_sim_create(const ShoalScene *scene, ShoalDevice *device, ShoalError *error)
{
    return shoal_sim_create_with(scene, device, (ShoalSimOptions){0}, error);
}

void shoal_sim_free(ShoalSim *sim)
{
    if (!sim)
        return;
    for (uint32_t i = 0; i < sim->world_count; i++) {
        script_free(sim->scripts[i]);
        free(sim->worlds[i].failure);
        free(sim->worlds[i].properties);
        free(sim->worlds[i].start);
    }
    for (size_t i = 0; i < sim->design_count; i++)
        design_free(&sim->designs[i]);
    for (size_t i = 0; i < sim->batch_count; i++)
        batch_free(sim->batches[i]);
    free(sim->scripts);
    free(sim->worlds);
    free(sim->designs);
    free(sim->batches);
    text_free(&sim->identity);
    free(sim);
}

bool sim_check_world(const ShoalSim *sim, uint32_t world, ShoalError *error)
{
    return world < sim->world_count ||
           BAD_INPUT(error, "there is no world %u; they are numbered from 0 to %u", world,
                     sim->world_count - 1);
}

bool sim_check_worlds(const ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalError *error)
{
    bool *is_listed = allocate(sim->world_count, sizeof *is_listed, error), ok = is_listed;
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t world = chosen_world(worlds, i);
        ok = sim_check_world(sim, world, error) &&
             (!is_listed[world] || BAD_INPUT(error, "world %u is listed twice", world));
        if (ok)
            is_listed[world] = true;
    }
    free(is_listed);
    return ok;
}

bool sim_flush(const ShoalSim *sim, ShoalError *error)
{
    for (size_t i = 0; i < sim->batch_count; i++)
        if (!storage_flush(&sim->batches[i]->storage, error))
            return false;
    return true;
}
