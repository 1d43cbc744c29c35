/* The target as cells in a tank: centred on its axis and standing on its floor. */
#ifndef SHOAL_ASSEMBLY_LATTICE_H
#define SHOAL_ASSEMBLY_LATTICE_H

#include "model/tank.h"
#include "shape/shape.h"
#include "shared/world.h"

/* Checks that the shape fits the tank, and fills the layout's lattice members. */
bool lattice_plan(const ShoalShape *shape, const ShoalTank *tank, Layout *layout,
                  ShoalError *error);

/* The centre of cell 0. */
Float4 lattice_origin(const ShoalShape *shape, const ShoalTank *tank);
void lattice_fill(const ShoalShape *shape, const Layout *layout, uint32_t *cells);
void lattice_coordinates(const Layout *layout, uint32_t cell, int coordinates[3]);

#endif
