/* A force and a torque along the axes of the world. */
#include "features/forces/laws/load.h"

static const Parameter keys[] = {
    PARAMETER_ROW(Load, force, VECTOR, "N", "0,0,0", -1e15, 1e15,
                  "At the centre of mass, in world coordinates"),
    PARAMETER_ROW(Load, torque, VECTOR, "N.m", "0,0,0", -1e15, 1e15, "In world coordinates"),
    PARAMETER_ROW(Load, acceleration, VECTOR, "m/s2", "0,0,0", -1e4, 1e4,
                  "A further force of this times the mass"),
};

const ForceLaw load_law = {.name = "load", .keys = FORCE_KEYS(keys)};
