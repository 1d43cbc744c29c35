/* A point magnet. */
#ifndef SHOAL_LAWS_DIPOLE_H
#define SHOAL_LAWS_DIPOLE_H

#include "features/forces/laws.h"

typedef struct Dipole {
    double moment[3], position[3], radius;
} Dipole;

extern const ForceLaw dipole_law;

/* How fast a force's body swings in a field, in radians a second; 0 unless it is a dipole that
 * moves. */
double dipole_swing_rate(const ShoalScene *scene, const PlacedForce *force, double field);

#endif
