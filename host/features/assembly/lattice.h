/* A blueprint as cells in a tank: centred on its axis and standing on its floor. */
#ifndef SHOAL_ASSEMBLY_LATTICE_H
#define SHOAL_ASSEMBLY_LATTICE_H

#include "features/assembly/blueprint.h"
#include "model/tank.h"
#include "shared/world.h"

bool lattice_check_fit(const Blueprint *blueprint, const ShoalTank *tank, ShoalError *error);
/* Gives the tank the radius and height that leave cubes room to pass the structure. */
void lattice_fit_tank(const Blueprint *blueprint, ShoalTank *tank);
/* Fills the layout's lattice members. */
bool lattice_plan(const Blueprint *blueprint, Layout *layout, ShoalError *error);

/* The centre of cell 0. */
Float4 lattice_origin(const Blueprint *blueprint, const ShoalTank *tank);
/* With `is_built`, the first stage stands complete. */
void lattice_fill(const Blueprint *blueprint, const Layout *layout, bool is_built, uint32_t *cells);
void lattice_coordinates(const Layout *layout, uint32_t cell, int coordinates[3]);
uint32_t lattice_cell(const Layout *layout, const int coordinates[3]);

#endif
