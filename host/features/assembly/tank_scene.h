/* A tank as a scene: a container, a fluid, free parts and this feature. */
#ifndef SHOAL_ASSEMBLY_TANK_SCENE_H
#define SHOAL_ASSEMBLY_TANK_SCENE_H

#include "features/assembly/assembly.h"
#include "features/feature.h"

extern const Feature assembly_feature;

/* NULL if it has none. */
static inline const ShoalAssembly *scene_assembly(const ShoalScene *scene)
{
    return scene_record(scene, &assembly_feature);
}

/* Gives it the tank's fluid, and its container unless it has one. */
bool scene_add_vessel(ShoalScene *scene, const ShoalTank *tank, ShoalError *error);

/* Makes the batch of a prepared assembly. */
bool tanks_create(ShoalAssembly *assembly, ShoalDevice *device, ShoalError *error);
/* Writes one run in a draft of the batch, with the settings and the seed of `guest`. */
bool tanks_draft_run(const ShoalAssembly *guest, uint32_t run, ShoalError *error);
/* Sends the assembly's present settings to its running tanks. */
bool tanks_retune(const ShoalAssembly *assembly, ShoalError *error);

#endif
