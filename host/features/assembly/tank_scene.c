#include "features/assembly/tank_scene.h"

#include "features/assembly/parts.h"
#include "features/forces/fluid.h"
#include "features/scene_batch.h"

bool scene_add_vessel(ShoalScene *scene, const ShoalTank *tank, ShoalError *error)
{
    if (scene->container.height == 0) {
        scene->container = tank_container(tank);
        scene->ground = scene->has_ground ? scene->ground : scene->container.material;
        scene->has_ground = true;
    }
    const SceneFluid fluid = {tank->fluid_density, tank->viscosity, tank->agitation,
                              tank->agitation_torque, 0};
    return scene_set_fluid(scene, fluid, error);
}

typedef struct Compiled {
    ShoalScene *scene;
    Colliders colliders;
    ScenePlan plan;
} Compiled;

/* `compiled` starts zeroed, and needs freeing even after a failure. */
static bool compile(const ShoalAssembly *assembly, Compiled *compiled, ShoalError *error)
{
    ShoalScene *scene = compiled->scene = scene_create("the tank", error);
    ShoalAssembly *record =
        scene ? scene_add_record(scene, &assembly_feature, sizeof *record, error) : NULL;
    if (!record)
        return false;
    *record = *assembly;
    scene->timestep = assembly->tank.timestep;
    scene->substeps = assembly->tank.substeps;
    scene->tolerance = 0;
    return scene_add_vessel(scene, &assembly->tank, error) &&
           parts_add_bodies(record, scene, false, error) &&
           scene_plan(scene, 0, &compiled->plan, &compiled->colliders, error);
}

static void free_compiled(Compiled *compiled)
{
    batch_plan_free(&compiled->plan.batch);
    colliders_free(&compiled->colliders);
    shoal_scene_free(compiled->scene);
}

static bool draft_runs(const ShoalAssembly *assembly, const Compiled *compiled, uint32_t first,
                       uint32_t count, ShoalError *error)
{
    const Drafting drafting = {compiled->scene, &compiled->colliders, &compiled->plan,
                               .seed = assembly->options.seed};
    return scene_draft(drafting, assembly->batch, first, count, error);
}

bool tanks_create(ShoalAssembly *assembly, ShoalDevice *device, ShoalError *error)
{
    Compiled compiled = {0};
    Draft draft;
    bool ok = compile(assembly, &compiled, error);
    compiled.plan.batch.run_count = assembly->options.runs;
    ok = ok &&
         (assembly->batch = scene_open_batch(device, &compiled.plan.batch, 0, &draft, error)) &&
         draft_runs(assembly, &compiled, 0, assembly->options.runs, error);
    if (ok) {
        assembly->scene = scene_share(compiled.scene);
        assembly->scene->body_count = 1;
        ok = scene_reserve(assembly->scene, 1, error);
    }
    free_compiled(&compiled);
    return ok && batch_start(assembly->batch, error);
}

bool tanks_draft_run(const ShoalAssembly *guest, uint32_t run, ShoalError *error)
{
    Compiled compiled = {0};
    const bool ok = compile(guest, &compiled, error) && draft_runs(guest, &compiled, run, 1, error);
    free_compiled(&compiled);
    return ok;
}

/* The tanks are drafted afresh, and only what never changes in a run is sent. */
bool tanks_retune(const ShoalAssembly *assembly, ShoalError *error)
{
    Storage *storage = &assembly->batch->storage;
    Compiled compiled = {0};
    Draft draft;
    bool ok = compile(assembly, &compiled, error) &&
              batch_set_stepping(assembly->batch, compiled.plan.batch.stepping, error) &&
              storage_redraft(storage, &draft, error);
    if (ok)
        storage_blank_world(storage, batch_world(assembly->batch, 0));
    ok = ok && draft_runs(assembly, &compiled, 0, assembly->options.runs, error);
    for (Field field = 0; ok && field < FIELD_COUNT; field++)
        ok = field_info[field].lifetime != GIVEN || storage_send(storage, field, error);
    storage_outdate_copies(storage);
    free_compiled(&compiled);
    return ok;
}
