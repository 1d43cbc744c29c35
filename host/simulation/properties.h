/* The masses, frictions, gravity and motor ratings in which a world differs from its scene. It has
 * a number for every item of every property, which is NaN where the scene's holds. */
#ifndef SHOAL_SIMULATION_PROPERTIES_H
#define SHOAL_SIMULATION_PROPERTIES_H

#include "shoal/worlds.h"
#include "simulation/sim.h"

#define PROPERTY_COUNT (SHOAL_MOTOR_GAIN + 1)

size_t property_items(const Design *design, ShoalProperty property);
size_t property_index(const Design *design, ShoalProperty property, size_t item);
bool property_check(const Design *design, ShoalProperty property, size_t item, double value,
                    ShoalError *error);

/* For the caller to free. */
double *properties_copy(const SimWorld *world, ShoalError *error);
/* The world takes over both, either of which may be NULL. */
void properties_replace(SimWorld *world, double *properties, WorldImage *start);
Vector properties_gravity(const SimWorld *world);

/* The world at its start, for the caller to free. */
WorldImage *properties_start(SimWorld *world, uint32_t seed, ShoalError *error);
/* Makes the device's arrays follow the worlds' properties and seeds. */
bool properties_send(ShoalSim *sim, const uint32_t *worlds, size_t count, bool wakes,
                     ShoalError *error);

#endif
