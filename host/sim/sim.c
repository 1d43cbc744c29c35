#include "shoal/sim.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "sim/batch.h"
#include "sim/draft.h"
#include "sim/readout.h"

/* Chains of contacts need these even where gravity asks for none. */
enum {
    FEWEST_SUBSTEPS = 4
};

struct ShoalSim {
    Batch *batch;
    uint32_t body_count;
};

static uint32_t choose_substeps(const ShoalScene *scene)
{
    if (scene->substeps > 0)
        return (uint32_t)scene->substeps;
    double smallest = INFINITY;
    for (size_t i = 0; i < scene->body_count; i++)
        if (!scene->bodies[i].is_static)
            smallest = fmin(smallest, collider_inner_radius(&scene->bodies[i].collider));
    const double gravity = hypot(hypot(scene->gravity[0], scene->gravity[1]), scene->gravity[2]);
    const uint32_t wanted = substeps_for(scene->timestep, gravity, smallest);
    return wanted > FEWEST_SUBSTEPS ? wanted : FEWEST_SUBSTEPS;
}

static bool has_restitution(const ShoalScene *scene)
{
    bool found = scene->has_ground && scene->ground.restitution > 0.0;
    for (size_t i = 0; i < scene->body_count; i++)
        found |= scene->bodies[i].material.restitution > 0.0;
    return found;
}

static void draft_scene(const Draft *draft, const Stepping *stepping, const ShoalScene *scene)
{
    const WorldPlan plan = {
        .gravity = {scene->gravity[0], scene->gravity[1], scene->gravity[2]},
        .linear_damping = scene->linear_damping,
        .angular_damping = scene->angular_damping,
        .body_count = (uint32_t)scene->body_count,
        .boundary_count = scene->has_ground,
        .last_step = BATCH_MAX_STEPS,
    };
    draft_world(draft, stepping, 0, &plan);
    draft_scenery(draft, 0, SCENERY_FLOOR, (Float4){0}, (Float4){.z = 1.0f}, scene->ground);
    for (uint32_t i = 0; i < plan.body_count; i++)
        draft_body(draft, 0, i, &scene->bodies[i]);
}

ShoalSim *shoal_sim_create(const ShoalScene *scene, ShoalDevice *device, ShoalError *error)
{
    const BatchPlan plan = {
        .run_count = 1,
        .body_count = (uint32_t)scene->body_count,
        .stepping = stepping_for(scene->timestep, choose_substeps(scene), has_restitution(scene)),
    };
    Draft draft;
    ShoalSim *sim = allocate(1, sizeof *sim, error);
    if (sim && (sim->batch = batch_create(device, &plan, &draft, error))) {
        sim->body_count = plan.body_count;
        draft_scene(&draft, &plan.stepping, scene);
        if (batch_start(sim->batch, error))
            return sim;
    }
    shoal_sim_free(sim);
    return NULL;
}

void shoal_sim_free(ShoalSim *sim)
{
    if (sim)
        batch_free(sim->batch);
    free(sim);
}

bool shoal_sim_step(ShoalSim *sim, uint64_t steps, ShoalError *error)
{
    if (steps > BATCH_MAX_STEPS - sim->batch->step)
        return BAD_INPUT(error, "a scene can take %u steps at most; use a longer timestep",
                         BATCH_MAX_STEPS);
    return batch_step(sim->batch, steps, error);
}

ShoalSimInfo shoal_sim_info(const ShoalSim *sim)
{
    const WorldState *world = sim->batch->worlds;
    return (ShoalSimInfo){
        .steps = world->step,
        .substeps = sim->batch->stepping.substeps,
        .wall_seconds = sim->batch->wall_seconds,
        .max_penetration = float_from_bits(world->last_overlap),
        .peak_penetration = float_from_bits(world->peak_overlap),
    };
}

bool shoal_sim_read(const ShoalSim *sim, ShoalBodyState *states, ShoalError *error)
{
    return readout_states(&sim->batch->storage, 0, sim->body_count, states, error);
}

bool shoal_sim_state_hash(const ShoalSim *sim, uint64_t *hash, ShoalError *error)
{
    return readout_hash(&sim->batch->storage, 0, sim->body_count, hash, error);
}
