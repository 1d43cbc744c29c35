#include "simulation/placed.h"

#include "engine/readout.h"
#include "features/assembly/lattice.h"
#include "features/assembly/parts.h"
#include "features/assembly/tank_scene.h"
#include "simulation/sim.h"

AssemblyRun assembly_run_of_tank(const ShoalAssembly *assembly, uint32_t run)
{
    return (AssemblyRun){assembly, assembly->scene, assembly->batch, NULL, run};
}

AssemblyRun assembly_run_of_world(const ShoalSim *sim, uint32_t world, const ShoalScene *scene)
{
    const SimWorld *own = &sim->worlds[world];
    return (AssemblyRun){scene_assembly(scene), scene, own->design->batch, &own->design->colliders,
                         own->run};
}

AssemblyRun assembly_run_of_sim(const ShoalSim *sim, const ShoalScene *scene)
{
    return assembly_run_of_world(sim, 0, scene);
}

uint32_t placed_kind_count(const ShoalAssembly *assembly, const ShoalScene *scene)
{
    return bodies_in_part(assembly, scene) + (uint32_t)assembly->parts.species_count;
}

SceneBody placed_kind(const ShoalAssembly *assembly, const ShoalScene *scene, uint32_t kind)
{
    const Parts *parts = &assembly->parts;
    if (parts->first_module)
        return scene->bodies[parts->first_body + kind];
    return (SceneBody){.collider = scene->bodies[parts->first_body].collider,
                       .appearance.colour = kind ? parts->species[kind - 1].colour : 0};
}

static uint32_t species_at(const ShoalAssembly *assembly, const int cell[3])
{
    const Stage *stage = last_stage(&assembly->blueprint);
    if (!assembly->parts.wanted || stage_cell(stage, cell) == SHOAL_CELL_EMPTY)
        return 0;
    return assembly->parts
        .wanted[shape_index(stage->shape->size, cell[0] - stage->corner[0],
                            cell[1] - stage->corner[1], cell[2] - stage->corner[2])];
}

PlacedBody placed_part(const ShoalAssembly *assembly, const Layout *layout, Lock lock)
{
    const Float4 origin = lattice_origin(&assembly->blueprint, &assembly->tank);
    const Vector edges = tank_cell(&assembly->tank);
    int cell[3];
    lattice_coordinates(layout, lock.cell, cell);
    Vector centre = {{origin.x, origin.y, origin.z}};
    for (int axis = 0; axis < 3; axis++)
        centre.at[axis] += cell[axis] * edges.at[axis];
    return (PlacedBody){lock, species_at(assembly, cell), .pose = {centre, {.w = 1}}};
}

/* No module leaves the structure or is replaced, so the absent ones are in the order of locking. */
static bool list_modules(const AssemblyRun *run, const Lock *locks, uint32_t count,
                         PlacedBodies *list, ShoalError *error)
{
    Storage *storage = &run->batch->storage;
    const uint32_t world = batch_world(run->batch, run->run);
    const uint32_t *absent = storage_fetch(storage, FIELD_absent_cubes, error);
    for (uint32_t i = 0; absent && i < count; i++)
        for (uint32_t kind = 0; kind < bodies_in_part(run->assembly, run->scene); kind++) {
            const uint32_t body = absent[(size_t)world * storage->layout.body_slots + i] + kind;
            ShoalBodyState state;
            if (!readout_body(storage, world, body, &state, error))
                return false;
            colliders_restore_frames(run->colliders, body, 1, &state);
            ARRAY_ADD(list, (PlacedBody){locks[i], kind, body,
                                         pose_of(state.position, state.orientation)});
        }
    return absent && array_check(&list->any, error);
}

bool placed_list(const AssemblyRun *run, PlacedBodies *list, ShoalError *error)
{
    Storage *storage = &run->batch->storage;
    const TankState *tank = storage_fetch(storage, FIELD_tanks, error);
    const Lock *locks = tank ? storage_fetch(storage, FIELD_locks, error) : NULL;
    if (!locks)
        return false;
    const size_t world = batch_world(run->batch, run->run);
    const uint32_t count = tank[world].release_step ? 0 : tank[world].placed;
    locks += world * storage->layout.target_cubes;
    if (run->assembly->parts.first_module)
        return list_modules(run, locks, count, list, error);
    for (uint32_t i = 0; i < count; i++) {
        PlacedBody part = placed_part(run->assembly, &storage->layout, locks[i]);
        part.number = run->batch->body_count + i;
        ARRAY_ADD(list, part);
    }
    return array_check(&list->any, error);
}
