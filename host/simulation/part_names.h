/* Finding a module and its part by the names that a user gave. */
#ifndef SHOAL_SIMULATION_PART_NAMES_H
#define SHOAL_SIMULATION_PART_NAMES_H

#include "shoal/channels.h"
#include "simulation/sim.h"

bool design_find_module(const Design *design, ShoalPartName name, size_t *number,
                        ShoalError *error);

/* It serves only for looking up and checking parts. */
static inline ShoalModule design_module(const Design *design, size_t number)
{
    return (ShoalModule){.plan = &design->scene.population.modules[number]};
}

/* Says which world it was about, where their scenes differ. It is false. */
bool sim_blame_scene(const ShoalSim *sim, uint32_t world, ShoalError *error);

#endif
