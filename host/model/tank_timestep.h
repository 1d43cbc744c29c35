/* The timestep that a tank's settings need. docs/physics.md gives the rules. */
#ifndef SHOAL_MODEL_TANK_TIMESTEP_H
#define SHOAL_MODEL_TANK_TIMESTEP_H

#include "base/text.h"
#include "model/tank.h"

/* Whatever the tank's own timestep is. */
double tank_automatic_timestep(const ShoalTank *tank);
/* Refuses a timestep that cannot work, and settings for which no automatic one would. */
bool tank_check_timestep(const ShoalTank *tank, ShoalError *error);
/* A step to try after a run has burst at this tank's. */
double tank_shorter_timestep(const ShoalTank *tank);
/* Appends a line, which starts with `prefix`, if the tank's step is longer than the automatic one.
 */
void tank_warn_of_timestep(const ShoalTank *tank, const char *prefix, Text *warnings);

#endif
