/* A tank's settings, turned into the constants and first state that the kernels take. */
#ifndef SHOAL_ASSEMBLY_TANK_DRAFT_H
#define SHOAL_ASSEMBLY_TANK_DRAFT_H

#include "features/assembly/assembly.h"
#include "features/assembly/sites.h"
#include "features/feature.h"

/* Where the free parts of every run can start. */
typedef struct Opening {
    Sites sites;
    ShoalBodyState probe;
} Opening;

/* At least one, unless the time is 0. */
uint32_t steps_of(const ShoalTank *tank, double seconds);
/* They keep clear of the scene's other bodies. `scene` may be NULL. */
bool opening_find(const ShoalAssembly *assembly, const ShoalScene *scene, Opening *opening,
                  ShoalError *error);
/* Puts the scene's own bodies where its seed starts them. */
bool parts_scatter(const ShoalAssembly *assembly, ShoalScene *scene, ShoalError *error);

bool draft_assembly(const ShoalAssembly *assembly, const Drafting *drafting, ShoalError *error);
bool draft_start(const ShoalAssembly *assembly, const Drafting *drafting, ShoalError *error);

#endif
