#include "simulation/scene_batch.h"

#include <math.h>

#include "base/error.h"
#include "engine/draft.h"
#include "engine/hubs.h"
#include "features/joints/draft_joints.h"
#include "features/joints/joint_substeps.h"
#include "model/materials.h"
#include "model/overlap.h"

static uint32_t choose_substeps(const ShoalScene *scene, double smallest)
{
    if (scene->substeps > 0)
        return (uint32_t)scene->substeps;
    const double gravity = hypot(hypot(scene->gravity[0], scene->gravity[1]), scene->gravity[2]);
    const double for_joints = ceil(scene->timestep / joints_longest_substep(scene, gravity));
    return (uint32_t)fmax(fmax(substeps_for(scene->timestep, gravity, smallest), FEWEST_SUBSTEPS),
                          fmin(for_joints, MOST_SUBSTEPS));
}

static bool has_restitution(const ShoalScene *scene)
{
    bool found = scene->has_ground && scene->ground.restitution > 0.0;
    for (size_t i = 0; i < scene->body_count; i++)
        for (size_t k = 0; k < body_material_count(&scene->bodies[i]); k++)
            found |= body_materials(&scene->bodies[i])[k].restitution > 0.0;
    return found;
}

static bool resists_turning(Material material)
{
    return material.rolling_friction > 0.0 || material.twisting_friction > 0.0;
}

static bool is_conveyor(const SceneBody *body)
{
    return vector_length(vector_of(body->surface_velocity)) > 0.0;
}

static bool is_loose(const ShoalScene *scene, size_t body)
{
    for (size_t i = 0; i < scene->mechanism.joint_count; i++)
        if (scene->mechanism.joints[i].a == body || scene->mechanism.joints[i].b == body)
            return false;
    return true;
}

/* Fewer balls cannot make a heap. */
#define HEAP_BALLS 12

/* Whether a round body could come to rest on one that gives way. A pile wedges its own. */
static bool may_roll_on_give(const ShoalScene *scene)
{
    size_t moving = 0;
    bool has_round = false, has_support = false, has_loose = false;
    for (size_t i = 0; i < scene->body_count && scene->body_count < PILE_BODIES; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (body->is_static)
            continue;
        moving++;
        has_round |= collider_rolling_radius(&body->collider) > 0.0;
        has_support |= body->collider.kind != COLLIDER_SPHERE;
        has_loose = has_loose || is_loose(scene, i);
    }
    return moving > 1 && has_round && has_loose && (has_support || moving >= HEAP_BALLS);
}

static bool has_rich_friction(const ShoalScene *scene)
{
    bool found = (scene->has_ground && resists_turning(scene->ground)) || may_roll_on_give(scene);
    for (size_t i = 0; i < scene->body_count; i++) {
        found |= is_conveyor(&scene->bodies[i]);
        for (size_t k = 0; k < body_material_count(&scene->bodies[i]); k++)
            found |= resists_turning(body_materials(&scene->bodies[i])[k]);
    }
    return found;
}

/* A sleeper would not feel a kinematic body that came to it. */
static bool can_sleep(const ShoalScene *scene)
{
    bool found = scene->sleep;
    for (size_t i = 0; i < scene->body_count; i++)
        found &= !scene->bodies[i].is_kinematic && !is_conveyor(&scene->bodies[i]);
    return found;
}

/* For each body. One that lands has a contact, and those that land on each other have three. They
 * do if there are more of them than could lie side by side on the area that they start over. */
static double contacts_once_settled(const ShoalScene *scene)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, footprints = 0.0;
    bool has_floor = scene->has_ground;
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        has_floor |= body->is_static;
        if (body->is_static)
            continue;
        const double side = cbrt(collider_volume(&body->collider));
        footprints += side * side;
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], body->state.position[axis]);
            high[axis] = fmax(high[axis], body->state.position[axis]);
        }
    }
    if (!has_floor || scene->gravity[2] >= 0.0)
        return 0.0;
    return footprints > (high[0] - low[0]) * (high[1] - low[1]) ? 3.0 : 1.0;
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
    Stepping slice = *stepping;
    for (uint32_t halvings = 0; halvings <= MOST_HALVINGS; halvings++, slice.timestep /= 2)
        draft->sliced[halvings] = world_settings(&slice, &plan);
    draft_scenery(draft, 0, SCENERY_FLOOR, (Float4){0}, (Float4){.z = 1.0f}, scene->ground);
}

static void copy_first_world(Batch *batch, const Draft *draft, uint32_t run)
{
    const uint32_t world = batch_world(batch, run);
    const uint32_t bodies = draft->layout.body_slots, hubs = draft->layout.hub_slots;
    storage_copy_world(&batch->storage, 0, world);
    draft->worlds[world].noise_seed += draft->layout.joint_slots ? run : 0;
    for (uint32_t slot = world * bodies; slot < (world + 1) * bodies; slot++)
        draft->world_of[slot] = world;
    for (uint32_t hub = world * hubs; hub < (world + 1) * hubs; hub++) {
        draft->hub_bodies[hub] += world * bodies;
        draft->hub_of[draft->hub_bodies[hub]] = hub + 1;
    }
}

Batch *scene_batch_create(const ShoalScene *scene, ShoalDevice *device, uint32_t run_count,
                          uint32_t particle_substeps, Colliders *colliders, ShoalError *error)
{
    if (!overlap_check_start(scene, error)) {
        error_prefix(error, "%s", scene->name);
        return NULL;
    }
    BatchPlan plan = {
        .run_count = run_count,
        .body_count = (uint32_t)scene->body_count,
        .layout = {.hub_slots = hubs_count(scene),
                   .can_sleep = can_sleep(scene) && !particle_substeps,
                   .has_rich_friction = has_rich_friction(scene)},
        .table_lengths[FIELD_sliced] = MOST_HALVINGS + 1,
        .has_companion = particle_substeps > 0,
        .contacts_per_body = contacts_once_settled(scene),
    };
    if (!colliders_create(colliders, scene, &plan, error))
        return NULL;
    joints_plan(scene, &plan);
    const uint32_t substeps = choose_substeps(scene, colliders->least_inner_radius);
    plan.stepping =
        stepping_for(scene->timestep, substeps > particle_substeps ? substeps : particle_substeps,
                     has_restitution(scene));
    plan.stepping.tolerance = (float)scene->tolerance;
    Draft draft;
    Batch *batch = batch_create(device, &plan, &draft, error);
    if (!batch)
        return NULL;
    draft_scene(&draft, &plan.stepping, scene);
    colliders_draft(colliders, scene, &draft);
    hubs_draft(scene, &draft);
    const bool ok = joints_draft(scene, colliders, &draft, error);
    for (uint32_t run = 1; run < run_count; run++)
        copy_first_world(batch, &draft, run);
    if (ok && batch_start(batch, error))
        return batch;
    batch_free(batch);
    return NULL;
}
