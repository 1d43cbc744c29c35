/* A tank's settings, turned into the constants and first state that the kernels take. */
#ifndef SHOAL_ASSEMBLY_TANK_DRAFT_H
#define SHOAL_ASSEMBLY_TANK_DRAFT_H

#include "features/assembly/assembly.h"
#include "features/assembly/sites.h"

/* Where the free cubes of every run can start. */
typedef struct Opening {
    Sites sites;
    ShoalBodyState probe;
} Opening;

Stepping tank_stepping(const ShoalTank *tank);
/* At least one, unless the time is 0. */
uint32_t steps_of(const ShoalTank *tank, double seconds);

bool opening_find(const ShoalAssembly *assembly, Opening *opening, ShoalError *error);
/* The order of cells that the assembly's strategy wants, for each stage. */
bool draft_orders(const Draft *draft, const ShoalAssembly *assembly, ShoalError *error);
void draft_tank(const Draft *draft, const ShoalAssembly *assembly, const Opening *opening,
                uint32_t run, uint64_t seed);
/* Sends the assembly's present settings to its running tanks. */
bool redraft_tanks(const ShoalAssembly *assembly, ShoalError *error);

#endif
