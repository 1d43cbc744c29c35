/* One scene of a simulation, and what the worlds that are made from it share. */
#ifndef SHOAL_SIMULATION_DESIGN_H
#define SHOAL_SIMULATION_DESIGN_H

#include "control/modules/controllers.h"
#include "engine/world_image.h"
#include "features/particles/swarms.h"
#include "features/scene_batch.h"
#include "simulation/strategist.h"

/* Starts zeroed, and needs freeing even after a failure, before its batch. */
typedef struct Design {
    ShoalScene *shared; /* Which keeps what `scene` points to. NULL once it has been forgotten. */
    ShoalScene scene;   /* With the settings that it had, since the user may change those. */
    Colliders colliders;
    ScenePlan plan;
    uint32_t particle_substeps;
    bool *is_kinematic; /* By body. */
    Batch *batch;       /* Which scenes of one kind share. */
    uint32_t first_run, run_count;
    Controllers controllers;
    Swarms swarms;
    Strategist *strategist;     /* Of its assembly, or NULL. */
    RayCaster caster;           /* For a user's rays. */
    WorldImage *tables, *start; /* Of a world before its seed. Made when first needed. */
} Design;

bool design_plan(Design *design, const ShoalScene *scene, ShoalError *error);
/* Equal for designs that can share a batch, with the bits that each gives alone. 0 for one that
 * needs its own. */
bool design_kind(const Design *design, uint64_t *kind, ShoalError *error);
/* Once its batch has started. */
bool design_start(Design *design, ScriptOptions options, ShoalError *error);
/* Lets the scene go, unless its minds need it. */
void design_forget_scene(Design *design);
void design_free(Design *design);

bool design_check_scene(const Design *design, ShoalError *error);
/* Makes `tables` and `start`. */
bool design_draft(Design *design, ShoalError *error);
/* The start of a world whose scene differs in what a batch lets differ. */
WorldImage *design_draft_variant(Design *design, const ShoalScene *variant, ShoalError *error);
/* A copy of either, with a seed. */
WorldImage *design_seed(const Design *design, const WorldImage *start, uint32_t seed,
                        ShoalError *error);

#endif
