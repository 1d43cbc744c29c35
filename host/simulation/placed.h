/* The parts that stand in an assembly's lattice, as bodies to show or record. */
#ifndef SHOAL_SIMULATION_PLACED_H
#define SHOAL_SIMULATION_PLACED_H

#include "base/array.h"
#include "engine/draft_colliders.h"
#include "features/assembly/assembly.h"
#include "geometry/pose.h"
#include "shoal/sim.h"

/* One run of an assembly: a tank of a batch, or a scene's world. */
typedef struct AssemblyRun {
    const ShoalAssembly *assembly;
    const ShoalScene *scene; /* That has its parts' bodies. */
    Batch *batch;
    const Colliders *colliders; /* NULL for a tank. */
    uint32_t run;
} AssemblyRun;

typedef struct PlacedBody {
    Lock lock;
    uint32_t kind;   /* See placed_kind. */
    uint32_t number; /* A module's body keeps its own. Plain parts follow the world's bodies. */
    Pose pose;
} PlacedBody;

typedef ARRAY_OF(PlacedBody) PlacedBodies;

AssemblyRun assembly_run_of_tank(const ShoalAssembly *assembly, uint32_t run);
/* Its `assembly` is NULL if the scene has none. */
AssemblyRun assembly_run_of_world(const ShoalSim *sim, uint32_t world, const ShoalScene *scene);
AssemblyRun assembly_run_of_sim(const ShoalSim *sim, const ShoalScene *scene);

/* The kinds are a module's bodies, or else a part of no known species and then each species. */
uint32_t placed_kind_count(const ShoalAssembly *assembly, const ShoalScene *scene);
SceneBody placed_kind(const ShoalAssembly *assembly, const ShoalScene *scene, uint32_t kind);

/* A plain part, with no number. */
PlacedBody placed_part(const ShoalAssembly *assembly, const Layout *layout, Lock lock);
/* Appends them by age. There are none after a release. */
bool placed_list(const AssemblyRun *run, PlacedBodies *list, ShoalError *error);

#endif
