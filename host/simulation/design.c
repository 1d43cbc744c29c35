#include "simulation/design.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "features/assembly/tank_scene.h"
#include "model/overlap.h"

static bool has_particles(const ShoalScene *scene)
{
    return scene->particles.group_count > 0;
}

static bool needs_controllers(const ShoalScene *scene)
{
    const Population *all = &scene->population;
    return all->module_count > 1 || all->behaviours || has_particles(scene) || scene->records ||
           all->joint_count + all->connector_count + scene->mechanism.sensor_count > 0;
}

bool design_plan(Design *design, const ShoalScene *scene, ShoalError *error)
{
    design->shared = scene_share(scene);
    memcpy(&design->scene, scene, sizeof *scene);
    if ((scene_assembly(scene) && !strategist_check_file(scene_assembly(scene)->file, error)) ||
        !(design->is_kinematic = allocate(scene->body_count, sizeof(bool), error)) ||
        (has_particles(scene) &&
         !swarms_choose_substeps(&design->swarms, scene, &design->particle_substeps, error)))
        return false;
    for (size_t i = 0; i < scene->body_count; i++)
        design->is_kinematic[i] = scene->bodies[i].is_kinematic;
    if (overlap_check_start(scene, error) &&
        scene_plan(scene, design->particle_substeps, &design->plan, &design->colliders, error))
        return true;
    error_prefix(error, "%s", scene->name);
    return false;
}

/* A world and its tables, on the host. */
typedef struct Sketch {
    WorldImage *rows, *tables;
} Sketch;

static bool sketch(Drafting drafting, const Layout *layout, Sketch *made, ShoalError *error)
{
    const size_t *lengths = drafting.plan->batch.lengths;
    if (!(made->rows = image_create(layout, lengths, false, error)) ||
        !(made->tables = image_create(layout, lengths, true, error)))
        return false;
    const Draft draft = image_draft(made->rows, made->tables, layout);
    drafting.draft = &draft;
    return scene_draft_unseeded(&drafting, error);
}

static uint64_t hash_tables(uint64_t hash, const WorldImage *tables)
{
    return hash_bytes(hash, tables->bytes, tables->starts[FIELD_COUNT]);
}

/* All that the worlds of a batch must have in common, but for their tables. */
static uint64_t hash_plan(const BatchPlan *plan)
{
    const Layout layout = batch_plan_layout(plan, 1);
    const uint32_t traits[] = {plan->body_count, plan->has_convex, plan->has_companion};
    uint64_t hash = hash_bytes(HASH_START, &layout, sizeof layout);
    hash = hash_bytes(hash, traits, sizeof traits);
    hash = hash_bytes(hash, &plan->stepping, sizeof plan->stepping);
    hash = hash_bytes(hash, plan->has_hook, sizeof plan->has_hook);
    hash = hash_bytes(hash, plan->lengths, sizeof plan->lengths);
    hash = hash_bytes(hash, plan->prelude.data, plan->prelude.length);
    return hash_bytes(hash, plan->postlude.data, plan->postlude.length);
}

static Drafting drafting_of(const Design *design)
{
    return (Drafting){&design->scene, &design->colliders, &design->plan, .seed = 0};
}

bool design_kind(const Design *design, uint64_t *kind, ShoalError *error)
{
    *kind = 0;
    if (has_particles(&design->scene) || scene_assembly(&design->scene))
        return true;
    const Layout layout = batch_plan_layout(&design->plan.batch, 1);
    Sketch made = {0};
    const bool ok = sketch(drafting_of(design), &layout, &made, error);
    if (ok)
        *kind = hash_tables(hash_plan(&design->plan.batch), made.tables) | 1;
    free(made.rows);
    free(made.tables);
    return ok;
}

bool design_start(Design *design, ScriptOptions options, ShoalError *error)
{
    const ShoalScene *scene = &design->scene;
    if (scene_assembly(scene)) {
        design->strategist =
            strategist_create(scene_assembly(scene), design->batch, options, error);
        if (!design->strategist)
            return false;
        design->strategist->panel.timestep = scene->timestep;
    }
    return (!has_particles(scene) ||
            swarms_start(&design->swarms, scene, design->batch, &design->colliders, error)) &&
           (!needs_controllers(scene) ||
            controllers_create(&design->controllers, design->shared, &design->colliders,
                               design->batch, design->first_run, design->run_count, error));
}

void design_forget_scene(Design *design)
{
    if (design->controllers.teams)
        return;
    shoal_scene_free(design->shared);
    design->shared = NULL;
}

void design_free(Design *design)
{
    strategist_free(design->strategist);
    controllers_free(&design->controllers);
    swarms_free(&design->swarms);
    caster_free(&design->caster);
    colliders_free(&design->colliders);
    batch_plan_free(&design->plan.batch);
    shoal_scene_free(design->shared);
    free(design->is_kinematic);
    free(design->tables);
    free(design->start);
}

bool design_check_scene(const Design *design, ShoalError *error)
{
    return design->shared ||
           BAD_INPUT(error, "this needs the scene; make the simulation without forgets_scene");
}

bool design_draft(Design *design, ShoalError *error)
{
    if (design->start)
        return true;
    Sketch made = {0};
    if (design_check_scene(design, error) &&
        sketch(drafting_of(design), &design->batch->storage.layout, &made, error)) {
        design->start = made.rows;
        design->tables = made.tables;
        return true;
    }
    free(made.rows);
    free(made.tables);
    return false;
}

static bool refuse_variant(ShoalError *error)
{
    return BAD_INPUT(error, "that changes what the worlds of one scene share, such as whether the "
                            "bodies in a fluid are all alike; give the world a scene of its own");
}

WorldImage *design_draft_variant(Design *design, const ShoalScene *variant, ShoalError *error)
{
    ScenePlan plan = {0};
    Colliders colliders = {0};
    Sketch made = {0};
    bool ok = design_draft(design, error) &&
              scene_plan(variant, design->particle_substeps, &plan, &colliders, error);
    plan.batch.stepping = design->plan.batch.stepping;
    ok = ok &&
         (hash_plan(&plan.batch) == hash_plan(&design->plan.batch) || refuse_variant(error)) &&
         sketch((Drafting){variant, &colliders, &plan, .seed = 0}, &design->batch->storage.layout,
                &made, error) &&
         (!memcmp(made.tables->bytes, design->tables->bytes, made.tables->starts[FIELD_COUNT]) ||
          refuse_variant(error));
    batch_plan_free(&plan.batch);
    colliders_free(&colliders);
    free(made.tables);
    if (!ok)
        free(made.rows);
    return ok ? made.rows : NULL;
}

WorldImage *design_seed(const Design *design, const WorldImage *start, uint32_t seed,
                        ShoalError *error)
{
    WorldImage *image = image_copy(start, error);
    if (!image)
        return NULL;
    const Draft draft = image_draft(image, design->tables, &design->batch->storage.layout);
    Drafting drafting = drafting_of(design);
    drafting.draft = &draft;
    drafting.seed = seed;
    if (scene_draft_seed(&drafting, error))
        return image;
    free(image);
    return NULL;
}
