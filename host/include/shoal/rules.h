/* The states of modules under a scene's "rules". */
#ifndef SHOAL_SHOAL_RULES_H
#define SHOAL_SHOAL_RULES_H

#include "shoal/sim.h"

/* States are numbered from 0, as the world's scene lists them. NULL past the last, or with no
 * rules. */
const char *shoal_sim_state_name(const ShoalSim *sim, uint32_t world, size_t state);

/* Fills in a state for each of the `modules` of the world's info: states[i] is that of module
 * i + 1. Fails if the scene has no rules. */
bool shoal_sim_read_states(const ShoalSim *sim, uint32_t world, uint32_t *states,
                           ShoalError *error);

#endif
