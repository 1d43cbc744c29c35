/* The feature "assembly": a target on a lattice, which sinks and a strategy fill with free parts.
 */
#include "base/hash.h"
#include "features/assembly/assembly_json.h"
#include "features/assembly/lattice.h"
#include "features/assembly/parts.h"
#include "features/assembly/tank_draft.h"
#include "model/tank_timestep.h"

enum {
    PARTS_PER_SPAWN_SITE = 32,
    MOST_SPAWN_SITES = 64
};

/* The scene's timestep may have been set since it was read. */
static ShoalAssembly as_of_now(const ShoalScene *scene)
{
    ShoalAssembly assembly = *scene_assembly(scene);
    assembly.tank.timestep = scene->timestep;
    return assembly;
}

static double longest_timestep(const ShoalScene *scene)
{
    return scene_assembly(scene) ? tank_automatic_timestep(&scene_assembly(scene)->tank) : INFINITY;
}

static void size_arrays(const ShoalScene *scene, const Layout *layout, size_t *lengths)
{
    const ShoalAssembly *assembly = scene_assembly(scene);
    const uint32_t module = assembly->parts.first_module;
    const size_t orders = (size_t)assembly->order_kinds * layout->stage_count;
    lengths[FIELD_absent_cubes] = lengths[FIELD_health] = lengths[FIELD_pulls] =
        lengths[FIELD_requests] = lengths[FIELD_captures] = 1;
    lengths[FIELD_tank_settings] = lengths[FIELD_tanks] = lengths[FIELD_agendas] = 1;
    lengths[FIELD_cells] = lengths[FIELD_cell_claims] = layout->cell_slots;
    lengths[FIELD_cell_species] = assembly->parts.wanted ? layout->cell_slots : 0;
    lengths[FIELD_postures] = module ? bodies_in_part(assembly, scene) : 0;
    lengths[FIELD_part_docking] =
        module ? module_mechanism(&scene->population.modules[module])->connector_count : 0;
    lengths[FIELD_cell_orders] = orders * layout->target_cubes;
    lengths[FIELD_cell_ranks] = orders * layout->cell_slots;
    lengths[FIELD_sink_queue] = lengths[FIELD_sifted] = 3 * (size_t)layout->target_cubes;
    lengths[FIELD_sinks] = layout->tree_slots ? 0 : lengths[FIELD_sink_queue];
    lengths[FIELD_sink_tree] = layout->tree_slots;
    lengths[FIELD_locks] = layout->target_cubes;
    lengths[FIELD_spawn_sites] = layout->spawn_site_slots;
    lengths[FIELD_controls] = has_controls(assembly->strategy);
    lengths[FIELD_wishes] = assembly->strategy == STRATEGY_MANUAL ? layout->cell_slots : 0;
}

static bool plan_assembly(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    const ShoalAssembly *assembly = scene_assembly(scene);
    Layout *layout = &plan->batch.layout;
    if (!assembly)
        return true;
    if (!lattice_plan(&assembly->blueprint, layout, error))
        return false;
    /* A sphere meets a cell as convex parts do. */
    for (size_t i = 0; i < scene->body_count; i++)
        plan->batch.has_convex |= scene->bodies[i].collider.kind == COLLIDER_SPHERE;
    /* The tree measures distance in cells. */
    if (tank_shortest_edge(&assembly->tank) < tank_longest_edge(&assembly->tank))
        layout->tree_slots = 0;
    layout->spawn_site_slots = (uint32_t)fmin(
        2.0 + floor((double)assembly->free_cubes / PARTS_PER_SPAWN_SITE), MOST_SPAWN_SITES);
    size_arrays(scene, layout, plan->batch.lengths);
    plan->batch.has_hook[HOOK_AFTER_STEP] = true;
    plan->needs_loads = assembly->sequel == SEQUEL_RELEASE;
    plan->world.last_step = assembly->last_step;
    plan_option(&plan->batch, "WITH_ASSEMBLY");
    if (has_controls(assembly->strategy))
        plan_option(&plan->batch, "WITH_CONTROLS");
    if (assembly->strategy == STRATEGY_OPENCL)
        strategy_file_plan(assembly->file, &plan->batch);
    return true;
}

static bool draft(const Drafting *drafting, ShoalError *error)
{
    if (!scene_assembly(drafting->scene))
        return true;
    const ShoalAssembly assembly = as_of_now(drafting->scene);
    return draft_assembly(&assembly, drafting, error);
}

static bool seed(const Drafting *drafting, ShoalError *error)
{
    const ShoalAssembly *assembly = scene_assembly(drafting->scene);
    return !assembly || draft_start(assembly, drafting, error);
}

static const TankState *fetch_tank(const Survey *survey, ShoalError *error)
{
    const TankState *tanks = storage_fetch(&survey->batch->storage, FIELD_tanks, error);
    return tanks ? tanks + batch_world(survey->batch, survey->run) : NULL;
}

static bool measure(const Survey *survey, ShoalMeasures *measures, ShoalError *error)
{
    const ShoalAssembly *assembly = scene_assembly(survey->scene);
    const TankState *tank = assembly ? fetch_tank(survey, error) : NULL;
    if (!tank)
        return !assembly;
    const double timestep = survey->scene->timestep;
    measures_add(measures, "placed", "Parts placed", tank->correct);
    measures_add(measures, "completion", "Completion",
                 tank->correct / (double)assembly->shape->cubes);
    measures_add(measures, "last_lock_seconds", "Last lock, seconds",
                 tank->last_lock_step ? tank->last_lock_step * timestep : NAN);
    if (assembly->sequel == SEQUEL_RELEASE)
        measures_add(measures, "release_seconds", "Release, seconds",
                     tank->release_step ? tank->release_step * timestep : NAN);
    return true;
}

static bool hash_locks(const Survey *survey, uint64_t *hash, ShoalError *error)
{
    Storage *storage = &survey->batch->storage;
    if (!scene_assembly(survey->scene))
        return true;
    const TankState *tank = fetch_tank(survey, error);
    const Lock *locks = tank ? storage_fetch(storage, FIELD_locks, error) : NULL;
    if (locks)
        *hash = hash_bytes(*hash,
                           locks + (size_t)batch_world(survey->batch, survey->run) *
                                       storage->layout.target_cubes,
                           tank->placed * sizeof *locks);
    return locks;
}

const Feature assembly_feature = {.key = "assembly",
                                  .read_early = assembly_read_early,
                                  .read = assembly_read_late,
                                  .longest_timestep = longest_timestep,
                                  .plan = plan_assembly,
                                  .draft = draft,
                                  .seed = seed,
                                  .measure = measure,
                                  .hash = hash_locks};
