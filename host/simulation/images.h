/* The images of a list of a simulation's worlds, in whichever batches they are. */
#ifndef SHOAL_SIMULATION_IMAGES_H
#define SHOAL_SIMULATION_IMAGES_H

#include "simulation/sim.h"

/* One for each of the list, or NULL. */
WorldImage **images_capture(const ShoalSim *sim, const uint32_t *worlds, size_t count,
                            ShoalError *error);
bool images_replace(ShoalSim *sim, const uint32_t *worlds, size_t count, WorldImage *const *images,
                    ShoalError *error);
void images_free(WorldImage **images, size_t count);

#endif
