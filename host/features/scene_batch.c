#include "features/scene_batch.h"

#include <math.h>

#include "base/error.h"
#include "engine/hubs.h"
#include "engine/scene_traits.h"
#include "engine/world_image.h"

static uint32_t choose_substeps(const ShoalScene *scene, const ScenePlan *plan, double smallest)
{
    if (scene->substeps > 0)
        return (uint32_t)scene->substeps;
    const double gravity = vector_length(vector_of(plan->world.gravity));
    const double fewest = plan->batch.layout.bears_loads ? FEWEST_SUBSTEPS : 1;
    const double wanted = ceil(scene->timestep / plan->longest_substep);
    return (uint32_t)fmax(fmax(substeps_for(scene->timestep, gravity, smallest), fewest),
                          fmin(wanted, MOST_SUBSTEPS));
}

static ScenePlan plan_of_bodies(const ShoalScene *scene, bool has_particles)
{
    return (ScenePlan){
        .batch = {.body_count = (uint32_t)scene->body_count,
                  .layout = {.hub_slots = hubs_count(scene),
                             .bears_loads = true,
                             .has_fine_positions = true,
                             .can_sleep = scene_can_sleep(scene) && !has_particles,
                             .has_rich_friction = scene_has_rich_friction(scene)},
                  .has_companion = has_particles,
                  .contacts_per_body = scene_contacts_once_settled(scene)},
        .world = {.gravity = {scene->gravity[0], scene->gravity[1], scene->gravity[2]},
                  .linear_damping = scene->linear_damping,
                  .angular_damping = scene->angular_damping,
                  .body_count = (uint32_t)scene->body_count,
                  .boundary_count = boundary_count(scene),
                  .last_step = BATCH_MAX_STEPS},
        .longest_substep = INFINITY};
}

bool scene_plan(const ShoalScene *scene, uint32_t particle_substeps, ScenePlan *plan,
                Colliders *colliders, ShoalError *error)
{
    *plan = plan_of_bodies(scene, particle_substeps > 0);
    if (!colliders_create(colliders, scene, &plan->batch, error))
        return false;
    FOR_EACH_FEATURE (feature)
        if (feature->plan && !feature->plan(scene, plan, error))
            return false;
    plan->batch.lengths[FIELD_sliced] = plan->batch.layout.bears_loads ? MOST_HALVINGS + 1 : 0;
    const uint32_t substeps = choose_substeps(scene, plan, colliders->least_inner_radius);
    plan->batch.stepping =
        stepping_for(scene->timestep, substeps > particle_substeps ? substeps : particle_substeps,
                     scene_has_restitution(scene));
    plan->batch.stepping.tolerance = (float)scene->tolerance;
    return true;
}

bool scene_draft_unseeded(const Drafting *drafting, ShoalError *error)
{
    const Draft *draft = drafting->draft;
    const ScenePlan *plan = drafting->plan;
    Stepping slice = plan->batch.stepping;
    draft_world(draft, &slice, 0, &plan->world);
    for (uint32_t halvings = 0; halvings < plan->batch.lengths[FIELD_sliced];
         halvings++, slice.timestep /= 2)
        draft->sliced[halvings] = world_settings(&slice, &plan->world);
    draft_boundaries(draft, drafting->scene);
    colliders_draft(drafting->colliders, drafting->scene, draft);
    hubs_draft(drafting->scene, draft);
    FOR_EACH_FEATURE (feature)
        if (feature->draft && !feature->draft(drafting, error))
            return false;
    return true;
}

bool scene_draft_seed(const Drafting *drafting, ShoalError *error)
{
    FOR_EACH_FEATURE (feature)
        if (feature->seed && !feature->seed(drafting, error))
            return false;
    return true;
}

/* From the numbers that world 0 would have. */
static void renumber(const Draft *draft, uint32_t world)
{
    const Layout *layout = &draft->layout;
    const size_t bodies = layout->body_slots * sizeof(uint32_t),
                 hubs = layout->hub_slots * sizeof(uint32_t);
    image_renumber(layout, FIELD_world_of, draft->world_of, bodies, world);
    image_renumber(layout, FIELD_hub_of, draft->hub_of, hubs ? bodies : 0, world);
    image_renumber(layout, FIELD_hub_bodies, draft->hub_bodies, hubs, world);
}

bool scene_draft(Drafting drafting, Batch *batch, uint32_t first, uint32_t count, ShoalError *error)
{
    Storage *storage = &batch->storage;
    Draft draft = storage_world_draft(storage, batch_world(batch, first));
    drafting.draft = &draft;
    if (!scene_draft_unseeded(&drafting, error))
        return false;
    for (uint32_t run = first + 1; run < first + count; run++)
        storage_copy_world(storage, batch_world(batch, first), batch_world(batch, run));
    for (uint32_t run = first; run < first + count; run++, drafting.seed++) {
        draft = storage_world_draft(storage, batch_world(batch, run));
        renumber(&draft, batch_world(batch, run));
        if (!scene_draft_seed(&drafting, error))
            return false;
    }
    return true;
}

Batch *scene_open_batch(ShoalDevice *device, const BatchPlan *plan, uint32_t particles,
                        Draft *draft, ShoalError *error)
{
    const JobSize size = {plan->run_count, (uint64_t)plan->body_count + particles};
    ShoalDevice *chosen = device_share_for_job(device, size, error);
    Batch *batch = chosen ? batch_create(chosen, plan, draft, error) : NULL;
    shoal_device_close(chosen);
    return batch;
}
